/* Gives the events of one location of a packed run, in order, straight from the folded form. It
 * needs memory for one block, however long the run is. */
#pragma once

#include "pack/event.h"
#include "pack/pack.h"

typedef struct WeftUnfolder WeftUnfolder;

/* Valid until the unfolder is next used. */
typedef struct {
    WeftEvent event;
    WeftEventValues values;
    /* Of the time since the event before, where only statistics are kept; else NULL. */
    const WeftStatistic *statistic;
} WeftUnfolded;

/* @location is a position in pack->locations. */
WeftUnfolder *weft_unfolder_new(const WeftPack *pack, size_t location);
void weft_unfolder_free(WeftUnfolder *unfolder);

/* NULL at the end, and where the file turns out to be damaged. */
const WeftUnfolded *weft_unfolder_next(WeftUnfolder *unfolder);
bool weft_unfolder_is_damaged(const WeftUnfolder *unfolder);

typedef struct WeftUnfoldedOutput WeftUnfoldedOutput;
struct WeftUnfoldedOutput {
    void (*put)(WeftUnfoldedOutput *output, const WeftUnfolded *unfolded);
};

/* Gives all events of a location to @output. False after damage. */
bool weft_unfolder_pour(const WeftPack *pack, size_t location, WeftUnfoldedOutput *output);
