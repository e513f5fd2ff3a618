/* Loads one trace in the background. Its "progress" signal, with the fraction done, comes a few
 * times a second in the main context that started the load. So does its "notice" signal, with a
 * sentence, if the trace is indexed first. */
#pragma once

#include "trace/excerpt.h"
#include "trace/trace.h"

#include <gio/gio.h>

#define WEFT_TYPE_LOADER (weft_loader_get_type())
G_DECLARE_FINAL_TYPE(WeftLoader, weft_loader, WEFT, LOADER, GObject)

/* Either of the last two may be NULL. */
WeftLoader *weft_loader_new(const char *path, const WeftExcerpt *excerpt, const char *index_folder);

void weft_loader_load_async(WeftLoader *loader, GCancellable *cancellable,
                            GAsyncReadyCallback callback, gpointer user_data);

/* A cancelled load fails with G_IO_ERROR_CANCELLED. */
WeftTrace *weft_loader_load_finish(WeftLoader *loader, GAsyncResult *result, GError **error);
