/* Reads the global definitions of an archive or of a packed run, and the texts of its anchor. */
#pragma once

#include "pack/definition.h"
#include "trace/archive.h"

/* The field types of definitions.def are those of events, and this one. */
#define WEFT_FIELD_VALUE OTF2_AttributeValue

/* Adds to *@n_unknown, if that is given, the definitions of a newer OTF2 that it passed over. */
gboolean weft_definition_reader_run(const WeftArchive *archive, WeftDefinitionSink *sink,
                                    guint64 *n_unknown, GError **error);
