/* All reads and writes by the name of their file, each with the bytes that it touched. */
#pragma once

#include "analysis/files/file-type.h"
#include "analysis/subject.h"
#include "trace/progress.h"

/* How an access finds its place in the file. */
typedef enum {
    WEFT_POINTER_OWN, /* or an explicit offset */
    WEFT_POINTER_SHARED,
    WEFT_POINTER_ORDERED,
} WeftPointerKind;

/* One access. */
typedef struct {
    const WeftAccess *access;
    const WeftFileType *type; /* Of its view; NULL without one that is known. */
    WeftSpan span;            /* One that never completed lasts to its location's end. */
    WeftLocationId location;
    WeftRank rank;
    guint32 first_stripe;
    guint32 n_stripes; /* 0 if it is not known where it lay. */
    WeftRank rival;    /* Another rank that writes some of the same bytes, or WEFT_NONE. */
    guint8 pointer;    /* a WeftPointerKind */
    guint8 is_rough;   /* Only its first byte is known: its view is too intricate. */
} WeftVisit;

typedef struct {
    const char *name;
    GArray *visits; /* of WeftVisit, by their starts */
    double bytes;
} WeftFile;

typedef struct {
    GArray *files; /* of WeftFile, with most bytes first */
    GArray *stripes;
    GHashTable *types; /* by their shapes */
    guint64 n_visits;
    double bytes;
} WeftFileMap;

WeftFileMap weft_file_map_build(const WeftModel *model, WeftProgress *progress);
void weft_file_map_clear(WeftFileMap *map);

static inline const WeftFile *
weft_file_map_get_file(const WeftFileMap *map, guint position)
{
    return &g_array_index(map->files, WeftFile, position);
}

static inline const WeftVisit *
weft_file_get_visit(const WeftFile *file, guint position)
{
    return &g_array_index(file->visits, WeftVisit, position);
}

static inline const WeftStripe *
weft_file_map_get_stripes(const WeftFileMap *map, const WeftVisit *visit)
{
    return &g_array_index(map->stripes, WeftStripe, visit->first_stripe);
}

/* The call in which it begins. */
WeftSubject weft_visit_get_subject(const WeftModel *model, const WeftVisit *visit);

/* From its first byte to after its last. It must have stripes. */
static inline WeftRowRange
weft_file_map_get_reach(const WeftFileMap *map, const WeftVisit *visit)
{
    const WeftStripe *stripes = weft_file_map_get_stripes(map, visit);

    return (WeftRowRange){stripes->offset, weft_stripe_get_end(&stripes[visit->n_stripes - 1])};
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftFileMap, weft_file_map_clear)
