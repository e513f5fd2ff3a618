/* Where a member stands in the tree through which a launch is collected.
 *
 * The members of a host form a tree, and the roots of those form another. In each, the first of a
 * group of so many members leads it, and is a member of a group on the next level. So the first of
 * N members hears (fan-out - 1) * log N others, and most hear none. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* What it means is the transport's affair. */
typedef uint64_t WeftTreeAddress;

#define WEFT_NO_ADDRESS UINT64_MAX

enum {
    /* From the study in docs/collection.md. */
    WEFT_DEFAULT_FAN_OUT = 4,
    WEFT_MIN_FAN_OUT = 2,
};

/* Free the children. */
typedef struct {
    WeftTreeAddress self;
    WeftTreeAddress parent;    /* WEFT_NO_ADDRESS for the root */
    WeftTreeAddress *children; /* Those with the least beneath them first. */
    size_t n_children;
} WeftTreePlace;

/* Adds what follows from being at @position in the tree of @peers. Only the first of those stays
 * without a parent. */
void weft_tree_place_join(WeftTreePlace *place, const WeftTreeAddress *peers, size_t n_peers,
                          size_t position, uint32_t fan_out);
