/* From the totals that a trace keeps of a collective back to the sizes that MPI was given. */
#pragma once

#include "parallel/replay/part.h"

/* The bytes for one peer, where all get the same. */
typedef struct {
    guint64 sent;
    guint64 received;
} WeftBlocks;

/* Where counts are listed, a rank's trace tells only its own. It has to tell these ranks one each,
 * and to hear one from each of those. A rank may be WEFT_NONE. */
typedef struct {
    WeftRankList told;
    WeftRankList heard;
} WeftSizePartners;

static inline WeftOperation
weft_collective_sizes_get_operation(const WeftAction *action)
{
    return action->operation & ~(guint)WEFT_OPERATION_AMONG_NEIGHBOURS;
}

gboolean weft_collective_sizes_are_listed(const WeftAction *action);
WeftBlocks weft_collective_sizes_get_blocks(const WeftReplayMembership *membership,
                                            const WeftAction *action);

/* The size that all members must agree on, or 0 if there is none. If they may not, as in some
 * producers' traces, one of them tells the others. */
guint64 weft_collective_sizes_get_common(const WeftReplayMembership *membership,
                                         const WeftAction *action);

WeftSizePartners weft_collective_sizes_list_partners(const WeftReplayMembership *membership,
                                                     const WeftAction *action);

/* Fills in @count sizes: those that this rank tells. */
void weft_collective_sizes_list_own(const WeftReplayMembership *membership,
                                    const WeftReplayCall *call, const WeftAction *action,
                                    guint64 *sizes, guint32 count);

/* How many blocks this rank's larger buffer holds. */
guint32 weft_collective_sizes_count_blocks(const WeftReplayMembership *membership,
                                           const WeftAction *action);
