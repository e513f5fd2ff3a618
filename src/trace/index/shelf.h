/* Results that are kept with an index, each in a file of its own, so that they are worked out once.
 * One that is missing, damaged or of another index is simply not there. */
#pragma once

#include "trace/index/tape.h"
#include "trace/model.h"

typedef struct {
    const char *name;
    /* The sizes of what is stored, summed; it tells builds with other layouts apart. */
    gsize layout;
    void (*pass)(WeftTape *tape, const WeftModel *model, gpointer result);
} WeftShelfItem;

/* NULL if it is not there. @result may have been begun even then, and must be cleared. Rows in it
 * last as long as the file that is returned. */
GMappedFile *weft_shelf_recall(const WeftModel *model, const WeftShelfItem *item, gpointer result);

/* It does nothing for a model without an index. */
gboolean weft_shelf_store(const WeftModel *model, const WeftShelfItem *item, gpointer result,
                          GError **error);

gboolean weft_shelf_has(const WeftModel *model, const WeftShelfItem *item);
