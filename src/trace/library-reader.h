/* Reads events through libotf2: the fallback for archives that the decoder does not know, and the
 * reference that the decoder is tested against. Use one reader per thread. */
#pragma once

#include "trace/archive.h"
#include "trace/event.h"

typedef struct WeftLibraryReader WeftLibraryReader;

WeftLibraryReader *weft_library_reader_new(const WeftArchive *archive);
void weft_library_reader_free(WeftLibraryReader *reader);

WeftReadResult weft_library_reader_read(WeftLibraryReader *reader, OTF2_LocationRef location,
                                        WeftEventSink *sink);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftLibraryReader, weft_library_reader_free)
