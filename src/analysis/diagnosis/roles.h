/* What the analyses need to know of a call beyond its category. It goes by MPI's names. */
#pragma once

#include "trace/model.h"

typedef enum {
    WEFT_ROLE_MPI = 1 << 0,
    WEFT_ROLE_INIT = 1 << 1,
    WEFT_ROLE_FINALIZE = 1 << 2,
    WEFT_ROLE_POLL = 1 << 3,        /* It returns at once. */
    WEFT_ROLE_PROBE = 1 << 4,       /* It blocks for a message that a later call receives. */
    WEFT_ROLE_ANY = 1 << 5,         /* One of its requests is enough. */
    WEFT_ROLE_BUFFERED = 1 << 6,    /* A send that never waits for its receiver. */
    WEFT_ROLE_SYNCHRONOUS = 1 << 7, /* One that always does. */
} WeftRoles;

/* For each region. */
guint8 *weft_roles_list(const WeftModel *model);

/* Whether it says more about a place than the main program or no region would. */
gboolean weft_region_has_telling_name(const WeftModel *model, WeftRegionId region);

/* The program does not count as in a call while it works between polls, or is not recorded. */
static inline WeftRoles
weft_roles_of_path(const guint8 *roles, const WeftPath *path)
{
    return path->region == WEFT_NONE || path->category == WEFT_CATEGORY_COMPUTE ||
                   path->category == WEFT_CATEGORY_UNRECORDED
               ? 0
               : roles[path->region];
}

/* The program's own work, as far as MPI is concerned. */
static inline gboolean
weft_path_is_useful(const guint8 *roles, const WeftPath *path)
{
    return !weft_roles_of_path(roles, path) && path->category != WEFT_CATEGORY_IDLE;
}
