/* The symbols of the timing graph. Each fills one line. */
#pragma once

#include "layout/graph/lines.h"
#include "layout/heat.h"

#define WEFT_GRAPH_LINE_HEIGHT 24.0
#define WEFT_GRAPH_SYMBOL_WIDTH 52.0
#define WEFT_GRAPH_PATH_WIDTH 4.0

/* The most lines that the key takes for the symbols, and for the scale of misses. */
enum {
    WEFT_GRAPH_KEY_LINES = 8,
    WEFT_GRAPH_SCALE_LINES = 6,
};

void weft_timing_graph_add_symbol(const WeftLine *line, WeftPoint centre, WeftInk ink,
                                  WeftScene *scene);

/* @gauge is NULL unless the symbols are coloured by misses. */
void weft_timing_graph_add_key(const WeftRequest *request, const WeftGauge *gauge,
                               const WeftHeat *heat, WeftScene *scene, WeftBox area);
