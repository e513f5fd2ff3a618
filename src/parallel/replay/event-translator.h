/* Turns the events inside a call into its actions. What cannot be replayed, such as a message on a
 * communicator that this rank is not in, becomes none; so later stages can trust every id. */
#pragma once

#include "parallel/replay/part.h"

/* A call whose events are being read. */
typedef struct {
    WeftReplayCall call;
    guint64 region;
    guint n_inner; /* Other regions that are open within it. */
    guint64 site;
    gboolean has_capacity; /* These tell of a blocking receive. */
    guint64 capacity;
    guint32 type_size;
    WeftCommunicatorId made;
} WeftCallDraft;

typedef struct {
    WeftReplayPart *part;
    WeftIdMap type_sizes; /* The last of each site, for receives and for all else. */
} WeftEventTranslator;

/* Takes the attributes of the call's Enter. */
void weft_event_translator_begin(WeftEventTranslator *translator, WeftCallDraft *draft,
                                 WeftEventValues values);
void weft_event_translator_add(WeftEventTranslator *translator, WeftCallDraft *draft,
                               const WeftEvent *event, WeftEventValues values);
