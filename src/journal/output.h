/* An OTF2 archive to write into, set up as all of Weft's are. */
#pragma once

#include "journal/failure.h"

#include <otf2/otf2.h>

/* The location of a thread of a rank, numbered as Score-P does. */
static inline OTF2_LocationRef
weft_output_get_location(uint32_t rank, uint32_t thread)
{
    return (uint64_t)thread << 32 | rank;
}

/* libotf2 would print each step of a failure. After this it prints nothing. */
void weft_output_silence_library(void);

/* Creates @folder/traces.otf2 and its companions. The largest definition must fit in a chunk. */
OTF2_Archive *weft_output_open(const char *folder, uint64_t definition_chunk_size,
                               WeftFailure *failure);

/* Opens one that another thread or process has created, to write the files of some locations. */
OTF2_Archive *weft_output_join(const char *folder, uint64_t definition_chunk_size,
                               WeftFailure *failure);

/* The size of a chunk with room for that many bytes, or the largest. */
uint32_t weft_output_fit_chunk(uint64_t size);

/* False if anything failed on this thread since the archive was opened. */
bool weft_output_close(OTF2_Archive *archive, const char *folder, WeftFailure *failure);
