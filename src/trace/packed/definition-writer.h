/* Writes the definitions of a packed run into an OTF2 archive. */
#pragma once

#include "trace/archive.h"

/* The size of chunk that the largest of them needs. */
guint64 weft_definition_writer_measure(const WeftPack *pack);

/* Failures show when the archive is closed. */
void weft_definition_writer_run(const WeftPack *pack, OTF2_Archive *archive);
