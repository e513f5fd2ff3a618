/* What Weft's MPI programs do for themselves, on a communicator of their own and hidden from any
 * recording. Every function here that talks is collective. This header needs no MPI. */
#pragma once

#include "trace/types.h"

enum {
    WEFT_WORLD_EXIT_USAGE = 2,
};

void weft_world_start(gboolean asks_for_threads);

/* Ends the world, and returns the status to exit with. Rank 0 tells of @error, which may be NULL.
 */
int weft_world_conclude(const GError *error);

WeftRank weft_world_get_rank(void);
guint32 weft_world_get_size(void);
gint32 weft_world_get_largest_tag(void);

guint weft_world_count_on_host(void);

/* Whether this host has more ranks than cores. */
gboolean weft_world_is_crowded(void);

/* MPI calls between these two are not recorded. They nest. */
void weft_world_hide(void);
void weft_world_reveal(void);

typedef enum {
    WEFT_COMBINE_MAX,
    WEFT_COMBINE_SUM,
    WEFT_COMBINE_OR,
} WeftCombination;

void weft_world_combine(guint64 *numbers, gsize count, WeftCombination combination);
gboolean weft_world_any(gboolean is_so);
void weft_world_meet(void);

/* @all gets @size bytes of each rank. */
void weft_world_gather(gconstpointer own, gpointer all, gsize size);

/* Returns the @text of @root, which may be NULL. */
char *weft_world_dup_shared_text(const char *text, WeftRank root);

/* Returns FALSE if any rank has an error, and gives all that of the lowest such rank. */
gboolean weft_world_agree(GError **error);

/* For each rank a GArray of guint64, or NULL. */
typedef GPtrArray WeftMail;

WeftMail *weft_mail_new(void);
void weft_mail_add(WeftMail *mail, WeftRank rank, gconstpointer words, gsize size);

/* Takes what this rank has for the others, and returns what they had for it. */
WeftMail *weft_world_take_mail(WeftMail *mail);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftMail, g_ptr_array_unref)
