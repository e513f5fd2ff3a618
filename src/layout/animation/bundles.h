/* Traffic between patches of a stage, for when its ranks are too many to tell apart. */
#pragma once

#include "layout/animation/signs.h"
#include "layout/heat.h"

typedef struct {
    guint32 from; /* patches */
    guint32 to;
    WeftTraffic traffic;
    double strength; /* The most that any of its parts was added with. */
    gboolean is_stray;
    WeftPoint wrap; /* Which way it leaves a grid to come back on the other side; or zeros. */
} WeftMessageBundle;

typedef struct {
    guint32 *of_seat; /* WEFT_NONE out of view */
    double size;
    WeftSeat *seats; /* Each as one seat, in the middle of its own. */
} WeftPatches;

typedef struct {
    const WeftStage *stage;
    WeftPatches patches;
    GArray *owner;      /* of those, in the memo */
    gboolean may_stray; /* Unset it if all are known to keep to the topology. */
    GArray *bundles;
    WeftIdMap positions;
} WeftBundles;

WeftBundles weft_bundles_begin(const WeftStage *stage);
void weft_bundles_clear(WeftBundles *bundles);

/* From one seat to another. */
void weft_bundles_add(WeftBundles *bundles, guint32 from, guint32 to, const WeftTraffic *traffic,
                      double strength);

/* The heaviest, as arrows; what stays within a patch is a ring. With a @heat, which gets their
 * scale, they are the sums of a range; else what has just been sent. */
void weft_bundles_draw(WeftBundles *bundles, WeftHeat *heat, WeftScene *scene);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftBundles, weft_bundles_clear)
