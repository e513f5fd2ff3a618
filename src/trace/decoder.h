/* Weft's own reader of OTF2 event files, several times as fast as libotf2's.
 *
 * It holds one chunk and one descriptor at a time. Use one decoder per thread. */
#pragma once

#include "trace/archive.h"
#include "trace/event.h"

typedef struct WeftDecoder WeftDecoder;

WeftDecoder *weft_decoder_new(const WeftArchive *archive);
void weft_decoder_free(WeftDecoder *decoder);

void weft_decoder_spare_cache(WeftDecoder *decoder);

WeftReadResult weft_decoder_read(WeftDecoder *decoder, OTF2_LocationRef location,
                                 WeftEventSink *sink);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftDecoder, weft_decoder_free)
