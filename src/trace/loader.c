#include "config.h"

#include "trace/loader.h"

#include "trace/model-reader.h"

enum {
    PROGRESS_INTERVAL_MS = 50,
};

struct _WeftLoader {
    GObject parent;
    char *path;
    char *index_folder;
    GArray *ranks;
    WeftReading reading;
    WeftProgress progress;
    _Atomic(char *) notice;
};

G_DEFINE_TYPE(WeftLoader, weft_loader, G_TYPE_OBJECT)

static guint progress_signal;
static guint notice_signal;

static void
finalize(GObject *object)
{
    WeftLoader *loader = WEFT_LOADER(object);

    g_free(loader->path);
    g_free(loader->index_folder);
    g_free(loader->notice);
    g_clear_pointer(&loader->ranks, g_array_unref);
    G_OBJECT_CLASS(weft_loader_parent_class)->finalize(object);
}

static void
weft_loader_class_init(WeftLoaderClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    progress_signal = g_signal_new("progress", WEFT_TYPE_LOADER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 1, G_TYPE_DOUBLE);
    notice_signal = g_signal_new("notice", WEFT_TYPE_LOADER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
weft_loader_init(WeftLoader *loader)
{
}

static void
tell(WeftReading *reading, const char *sentence)
{
    WeftLoader *loader = G_STRUCT_MEMBER_P(reading, -G_STRUCT_OFFSET(WeftLoader, reading));

    g_free(atomic_exchange(&loader->notice, g_strdup(sentence)));
}

WeftLoader *
weft_loader_new(const char *path, const WeftExcerpt *excerpt, const char *index_folder)
{
    WeftLoader *loader = g_object_new(WEFT_TYPE_LOADER, NULL);

    loader->path = g_strdup(path);
    loader->index_folder = g_strdup(index_folder);
    loader->reading =
        (WeftReading){excerpt ? *excerpt : WEFT_WHOLE_RUN, loader->index_folder, TRUE, tell};
    if (excerpt && excerpt->ranks)
        loader->reading.excerpt.ranks = loader->ranks =
            g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(WeftRowRange)),
                                excerpt->ranks->data, excerpt->ranks->len);
    return loader;
}

static void
on_cancelled(GCancellable *cancellable, WeftLoader *loader)
{
    weft_progress_cancel(&loader->progress);
}

static void
load_in_thread(GTask *task, gpointer source, gpointer task_data, GCancellable *cancellable)
{
    WeftLoader *loader = source;
    gulong handler =
        cancellable ? g_cancellable_connect(cancellable, G_CALLBACK(on_cancelled), loader, NULL)
                    : 0;
    GError *error = NULL;
    WeftModel *model =
        weft_model_read_as(loader->path, &loader->reading, &loader->progress, &error);

    g_cancellable_disconnect(cancellable, handler);
    if (model)
        g_task_return_pointer(task, weft_trace_new_take(model), g_object_unref);
    else
        g_task_return_error(task, error);
}

static gboolean
report_progress(gpointer task)
{
    WeftLoader *loader = g_task_get_source_object(task);

    if (g_task_get_completed(task) || weft_progress_is_cancelled(&loader->progress))
        return G_SOURCE_REMOVE;

    g_autofree char *notice = atomic_exchange(&loader->notice, NULL);
    if (notice)
        g_signal_emit(loader, notice_signal, 0, notice);
    g_signal_emit(loader, progress_signal, 0, weft_progress_get(&loader->progress));
    return G_SOURCE_CONTINUE;
}

void
weft_loader_load_async(WeftLoader *loader, GCancellable *cancellable, GAsyncReadyCallback callback,
                       gpointer user_data)
{
    g_autoptr(GTask) task = g_task_new(loader, cancellable, callback, user_data);
    g_autoptr(GSource) timer = g_timeout_source_new(PROGRESS_INTERVAL_MS);

    g_source_set_callback(timer, report_progress, g_object_ref(task), g_object_unref);
    g_source_attach(timer, g_task_get_context(task));
    g_task_run_in_thread(task, load_in_thread);
}

WeftTrace *
weft_loader_load_finish(WeftLoader *loader, GAsyncResult *result, GError **error)
{
    return g_task_propagate_pointer(G_TASK(result), error);
}
