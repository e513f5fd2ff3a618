/* A folder beside an index, in which it or a part of it is made before it takes its place. Nothing
 * reads a workshop. One whose maker has died is cleared away by the next. */
#pragma once

#include <glib.h>

typedef struct {
    char *folder;
    int lock;
} WeftWorkshop;

/* Errors name @index, the folder that is to be. */
WeftWorkshop *weft_workshop_new(const char *index, GError **error);

/* Removes what is left in it. */
void weft_workshop_free(WeftWorkshop *workshop);

/* Makes the whole of it the folder @index, in place of any that is there. */
gboolean weft_workshop_publish(WeftWorkshop *workshop, const char *index, GError **error);

void weft_workshops_sweep(const char *index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftWorkshop, weft_workshop_free)
