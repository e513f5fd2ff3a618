/* Writes the events of one location through libotf2. */
#pragma once

#include "pack/event.h"

#include <otf2/otf2.h>

typedef struct {
    WeftEventOutput output;
    OTF2_Archive *archive;
    OTF2_EvtWriter *writer;
    OTF2_AttributeList *attributes;
} WeftEventFile;

/* Failures show when the archive is closed. */
bool weft_event_file_open(WeftEventFile *file, OTF2_Archive *archive, OTF2_LocationRef location);

/* Returns the number of events. */
uint64_t weft_event_file_close(WeftEventFile *file);

/* Between a value of libotf2 and its bits, which are zero-extended from the width of the type. */
uint64_t weft_value_to_bits(OTF2_Type type, OTF2_AttributeValue value);
OTF2_AttributeValue weft_value_from_bits(OTF2_Type type, uint64_t bits);
