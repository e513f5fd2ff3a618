/* The members of a tree that one process runs: one rank at the end of a run, or any number in a
 * recovery. Bundles go up it and answers come down, in waves that all members make in turn.
 *
 * A failure travels in place of a letter, so a wave always ends. A member holds its own bundle
 * merged with its children's, and nothing of the rest of the tree. */
#pragma once

#include "journal/bundle.h"
#include "trace/collection/transport.h"

typedef struct WeftTree WeftTree;

/* Adds the entries of one member to an empty bundle. */
typedef gboolean (*WeftContribution)(gpointer data, guint member, WeftBundle *bundle,
                                     GError **error);

/* @places has each member after all beneath it, and must last. With @is_threaded the members share
 * the cores, and the transport must allow that. */
WeftTree *weft_tree_new(WeftTransport *transport, const WeftTreePlace *places, guint n_places,
                        gboolean is_threaded);
void weft_tree_free(WeftTree *tree);

gboolean weft_tree_has_root(const WeftTree *tree);

/* Where the root is, @merged becomes the bundle of all, or this fails if any member did. Elsewhere
 * only the next scatter tells. */
gboolean weft_tree_gather(WeftTree *tree, WeftContribution contribute, gpointer data,
                          WeftBundle *merged, GError **error);

/* Follows a gather. Where the root is, it takes a part for each entry of that one's bundle, or
 * none, or the failure that *@error is set to. Elsewhere *@error must be unset. */
gboolean weft_tree_scatter(WeftTree *tree, const WeftBytes *answers, GError **error);

/* By the entries that the member contributed before the last scatter. They are for its next
 * contribution, and end with that. Free the array. */
WeftByteReader *weft_tree_dup_answers(const WeftTree *tree, guint member);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftTree, weft_tree_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftBundle, weft_bundle_clear)
