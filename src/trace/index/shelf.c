#include "config.h"

#include "trace/index/shelf.h"

#include "trace/files.h"
#include "trace/index/index.h"
#include "trace/index/workshop.h"

#include <errno.h>
#include <glib/gstdio.h>

static GMappedFile *
open_item(const WeftModel *model, const WeftShelfItem *item, WeftTape *tape)
{
    if (!model->index)
        return NULL;

    g_autofree char *path = g_build_filename(model->index->folder, item->name, NULL);
    g_autoptr(GMappedFile) file = NULL;
    WeftIndexId id = model->index->id;
    guint64 layout = 0;

    if (weft_sealed_file_open(path, &id, FALSE, &file) != WEFT_INDEX_FRESH)
        return NULL;
    *tape = weft_tape_of_file(file);
    weft_tape_pass(tape, &layout);
    return layout == item->layout ? g_steal_pointer(&file) : NULL;
}

gboolean
weft_shelf_has(const WeftModel *model, const WeftShelfItem *item)
{
    g_autoptr(GMappedFile) file = open_item(model, item, &(WeftTape){0});

    return file != NULL;
}

GMappedFile *
weft_shelf_recall(const WeftModel *model, const WeftShelfItem *item, gpointer result)
{
    WeftTape tape;
    g_autoptr(GMappedFile) file = open_item(model, item, &tape);

    if (file)
        item->pass(&tape, model, result);
    return file && !tape.has_failed ? g_steal_pointer(&file) : NULL;
}

gboolean
weft_shelf_store(const WeftModel *model, const WeftShelfItem *item, gpointer result, GError **error)
{
    if (!model->index)
        return TRUE;

    g_autofree char *path = g_build_filename(model->index->folder, item->name, NULL);
    g_autoptr(WeftWorkshop) workshop = weft_files_check_target(path, error)
                                           ? weft_workshop_new(model->index->folder, error)
                                           : NULL;
    if (!workshop)
        return FALSE;

    g_autofree char *draft = g_build_filename(workshop->folder, item->name, NULL);
    g_autoptr(WeftSealedWriter) writer = weft_sealed_writer_new(draft, model->index->id);
    WeftTape tape = {writer};
    weft_tape_pass(&tape, &(guint64){item->layout});
    item->pass(&tape, model, result);

    int error_number = weft_sealed_writer_seal(writer);
    if (error_number == 0 && g_rename(draft, path) != 0)
        error_number = errno;
    return error_number == 0 || weft_files_fail_to_write(path, g_strerror(error_number), error);
}
