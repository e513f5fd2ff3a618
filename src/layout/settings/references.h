/* The things of a trace as texts that do not depend on how Weft numbers them, so that a saved view
 * stays right. What a trace does not have fails with WEFT_ERROR_NOT_FOUND. Errors name @option. */
#pragma once

#include "analysis/bounds.h"
#include "analysis/subject.h"

typedef enum {
    WEFT_REFERENCE_PROCESS,      /* "3" */
    WEFT_REFERENCE_LOCATION,     /* "3", or "3.1" for its thread 1 */
    WEFT_REFERENCE_NODE,         /* its name */
    WEFT_REFERENCE_COMMUNICATOR, /* its number in the archive, or its name */
} WeftReferenceKind;

gboolean weft_reference_parse(const WeftModel *model, WeftReferenceKind kind, const char *option,
                              const char *text, guint32 *id, GError **error);
char *weft_reference_dup_text(const WeftModel *model, WeftReferenceKind kind, guint32 id);

/* A list between commas, with ranges of ranks; or "all". If some are missing, the set still gets
 * the rest. */
gboolean weft_reference_parse_set(const WeftModel *model, WeftReferenceKind kind,
                                  const char *option, const char *text, WeftIdSet **set,
                                  GError **error);
char *weft_reference_dup_set(const WeftModel *model, WeftReferenceKind kind, const WeftIdSet *set);

/* A kind, a location and a row: "send 3.1 17". */
gboolean weft_reference_parse_subject(const WeftModel *model, const char *option, const char *text,
                                      WeftSubject *subject, GError **error);
char *weft_reference_dup_subject(const WeftModel *model, WeftSubject subject);
