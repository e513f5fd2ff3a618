/* Cuts the messages and collectives of an excerpt. Each belongs to the time at which it begins. */
#pragma once

#include "trace/model.h"

/* For a @model whose locations are some of those of @source; @origins has the id of each there. It
 * also sets the totals of messages. */
void weft_excerpt_cut_messages(WeftModel *model, const WeftModel *source,
                               const WeftLocationId *origins);

/* It leaves them to be joined. */
void weft_excerpt_cut_parts(WeftModel *model, const WeftModel *source,
                            const WeftLocationId *origins);
