/* What the files share that each translate one family of events. */
#pragma once

#include "parallel/replay/event-translator.h"

/* One event on its way. */
typedef struct {
    WeftEventTranslator *translator;
    WeftReplayPart *part;
    WeftCallDraft *draft;
    WeftReplayCall *call;
    const WeftEvent *event;
    WeftEventValues values;
} WeftTranslation;

static inline guint64
weft_translation_get(const WeftTranslation *item, WeftAttribute attribute, guint64 otherwise)
{
    return weft_catalog_get_attribute(item->part->catalog, item->values, attribute, otherwise);
}

/* A call that repeats the last from its site does not say it again. */
static inline guint32
weft_translation_take_type_size(const WeftTranslation *item, gboolean is_receive)
{
    WeftIdMap *sizes = &item->translator->type_sizes;
    const guint64 key = item->draft->site << 1 | (is_receive ? 1U : 0U);
    guint64 size = weft_translation_get(item, WEFT_ATTRIBUTE_TYPE_SIZE, 0);

    if (size == 0)
        size = weft_id_map_lookup(sizes, key);
    else if (size <= G_MAXINT32)
        weft_id_map_insert(sizes, key, size);
    return size <= G_MAXINT32 ? (guint32)size : 0;
}

static inline WeftAction *
weft_translation_add_completion(const WeftTranslation *item, WeftRequestSort sort, guint64 request)
{
    return weft_action_set_request(
        weft_replay_call_add(item->call, WEFT_ACTION_COMPLETE, WEFT_NONE), sort, request);
}

/* Each passes over the events of other families. */
void weft_file_actions_add(const WeftTranslation *item);
void weft_window_actions_add(const WeftTranslation *item);
