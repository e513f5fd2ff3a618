/* Shapes name roles, not colours, so that one scene serves every theme. */
#pragma once

#include "trace/category.h"

enum {
    WEFT_N_SERIES = 10,
    WEFT_N_OWN_INKS = 16,
    WEFT_N_HEAT_LEVELS = 64,
};

/* The first inks are the categories. Those below WEFT_N_FILLS can fill a call. */
typedef enum {
    WEFT_INK_FIRST_SERIES = WEFT_N_CATEGORIES,             /* For regions or communicators. */
    WEFT_INK_REST = WEFT_INK_FIRST_SERIES + WEFT_N_SERIES, /* Those that got none of their own. */
    WEFT_INK_FIRST_OWN,                                    /* The user's groups of regions. */
    WEFT_N_FILLS = WEFT_INK_FIRST_OWN + WEFT_N_OWN_INKS,

    WEFT_INK_BACKGROUND = WEFT_N_FILLS,
    WEFT_INK_SHADE, /* Barely apart from the background. */
    WEFT_INK_GRID,
    WEFT_INK_TEXT,
    WEFT_INK_DIM_TEXT,
    WEFT_INK_MESSAGE,
    WEFT_INK_COLLECTIVE_LINK,
    WEFT_INK_TRANSFER,
    WEFT_INK_FORK,
    WEFT_INK_HAND_OVER,
    WEFT_INK_TASK,
    WEFT_INK_STRAY, /* Off the declared topology. */
    WEFT_INK_MARKER,
    WEFT_INK_PLAYHEAD,
    WEFT_INK_SELECTION,
    WEFT_INK_BAR,
    WEFT_INK_OTHER_BAR,
    WEFT_INK_FIRST_HEAT, /* From little to much. */
    WEFT_N_INKS = WEFT_INK_FIRST_HEAT + WEFT_N_HEAT_LEVELS,
} WeftInk;

/* 0xRRGGBB */
typedef guint32 WeftColour;

static inline WeftInk
weft_ink_for_category(WeftCategory category)
{
    return (WeftInk)category;
}

/* @share runs from 0 to 1. */
static inline WeftInk
weft_ink_for_heat(double share)
{
    return WEFT_INK_FIRST_HEAT + (guint)(CLAMP(share, 0, 1) * (WEFT_N_HEAT_LEVELS - 1) + 0.5);
}
