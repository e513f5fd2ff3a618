/* The symbols of the timing graph. Each fills one line. */
#pragma once

#include "layout/graph/lines.h"

#define WEFT_GRAPH_LINE_HEIGHT 24.0
#define WEFT_GRAPH_SYMBOL_WIDTH 52.0

void weft_timing_graph_add_symbol(const WeftLine *line, WeftPoint centre, WeftInk ink,
                                  WeftScene *scene);
