#include "config.h"

#include "analysis/chrome-trace.h"

#include "trace/files.h"

#include <errno.h>
#include <math.h>

enum {
    NS_PER_US = 1000,
    BUFFER_BYTES = 1 << 16,
};

typedef struct {
    const WeftScope *scope;
    const WeftModel *model;
    FILE *file;
    GString *text;
    int error_number;
    guint64 n_events;
    guint64 n_flows;
} Writer;

static void
flush(Writer *writer)
{
    if (writer->error_number == 0 &&
        fwrite(writer->text->str, 1, writer->text->len, writer->file) != writer->text->len)
        writer->error_number = errno;
    if (writer->error_number == 0 && weft_scope_is_cancelled(writer->scope))
        writer->error_number = ECANCELED;
    g_string_truncate(writer->text, 0);
}

/* The model's names are UTF-8, and have no control characters. */
static void
add_text(const Writer *writer, const char *before, const char *text)
{
    g_string_append_c(g_string_append(writer->text, before), '"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            g_string_append_c(writer->text, '\\');
        g_string_append_c(writer->text, *text);
    }
    g_string_append_c(writer->text, '"');
}

static void
add_count(const Writer *writer, const char *before, guint64 count)
{
    g_string_append_printf(writer->text, "%s%" G_GUINT64_FORMAT, before, count);
}

/* Ends are rounded, not lengths, so that calls stay nested. */
static gint64
to_nanoseconds(const Writer *writer, WeftTicks time)
{
    return llround(
        CLAMP(weft_model_to_seconds(writer->model, time) * 1e9, 0, (double)WEFT_MAX_TICKS));
}

static void
add_microseconds(const Writer *writer, const char *before, gint64 nanoseconds)
{
    g_string_append_printf(writer->text, "%s%" G_GINT64_FORMAT ".%03d", before,
                           nanoseconds / NS_PER_US, (int)(nanoseconds % NS_PER_US));
}

/* Perfetto takes an id of 0 for the kernel's idle task, and a thread's id as unique in the run. */
static void
begin_event(Writer *writer, const char *phase, const char *name, WeftLocationId id)
{
    if (writer->text->len > BUFFER_BYTES)
        flush(writer);
    add_text(writer, writer->n_events++ ? "},\n{\"ph\":" : "{\"ph\":", phase);
    add_text(writer, ",\"name\":", name);
    add_count(writer, ",\"pid\":",
              writer->model->processes[writer->model->locations[id].process].first_location + 1ULL);
    add_count(writer, ",\"tid\":", id + 1ULL);
}

static void
add_names(Writer *writer, WeftLocationId id, gboolean is_first)
{
    const WeftModel *model = writer->model;
    g_autofree char *process = weft_model_dup_process_label(model, model->locations[id].process);
    g_autofree char *thread = weft_model_dup_thread_label(model, id);

    if (is_first) {
        begin_event(writer, "M", "process_name", id);
        add_text(writer, ",\"args\":{\"name\":", process);
        g_string_append_c(writer->text, '}');
    }
    begin_event(writer, "M", "thread_name", id);
    add_text(writer, ",\"args\":{\"name\":", thread);
    g_string_append_c(writer->text, '}');
}

static void
add_calls(Writer *writer, WeftLocationId id)
{
    const WeftModel *model = writer->model;
    g_auto(WeftCallWalk) walk = weft_call_walk_begin(writer->scope, id);

    for (WeftCall call; writer->error_number == 0 && weft_call_walk_next(&walk, &call);) {
        const WeftSpan span = weft_span_cut(call.span, writer->scope->span);

        begin_event(writer, "X", weft_model_get_region_name(model, call.region), id);
        add_text(writer, ",\"cat\":", weft_category_get_key(call.category));
        add_microseconds(writer, ",\"ts\":", to_nanoseconds(writer, span.start));
        add_microseconds(writer, ",\"dur\":",
                         to_nanoseconds(writer, span.end) - to_nanoseconds(writer, span.start));
        if (call.site < model->n_sites) {
            add_text(writer, ",\"args\":{\"function\":",
                     weft_model_get_name(model, model->sites[call.site].function));
            if (model->sites[call.site].line > 0) {
                add_text(writer,
                         ",\"file\":", weft_model_get_name(model, model->sites[call.site].file));
                add_count(writer, ",\"line\":", model->sites[call.site].line);
            }
            g_string_append_c(writer->text, '}');
        }
    }
}

/* A flow is tied to the slice around its end, which must therefore not lie on a border. */
static gint64
find_inside(const Writer *writer, WeftLocationId id, WeftTicks time, gboolean is_ending)
{
    const WeftCallTable *table = &writer->model->locations[id].calls;
    const WeftSpan step =
        weft_span_cut(weft_call_table_get_step_span(
                          table, weft_call_table_find_step_of_event(table, time, is_ending, 0)),
                      writer->scope->span);
    const gint64 start = to_nanoseconds(writer, step.start);
    const gint64 end = to_nanoseconds(writer, step.end);

    return end - start < 2 ? start : CLAMP(to_nanoseconds(writer, time), start + 1, end - 1);
}

static void
add_messages(Writer *writer, WeftLocationId id)
{
    WeftMessageWalk walk = weft_message_walk_begin(writer->scope, id);

    for (WeftMessage message;
         writer->error_number == 0 && weft_message_walk_next(&walk, &message);) {
        if (message.received > writer->scope->span.end ||
            message.received < writer->scope->span.start)
            continue;
        writer->n_flows++;
        for (gboolean is_end = FALSE; is_end <= TRUE; is_end++) {
            const WeftLocationId location = is_end ? message.receiver : message.sender;

            begin_event(writer, is_end ? "f" : "s",
                        message.send.side == WEFT_TRANSFERS ? "transfer" : "message", location);
            add_count(writer, ",\"cat\":\"message\",\"bp\":\"e\",\"id\":", writer->n_flows);
            add_microseconds(
                writer, ",\"ts\":",
                find_inside(writer, location, is_end ? message.received : message.sent, is_end));
            if (is_end)
                continue;
            add_count(writer, ",\"args\":{\"bytes\":", message.bytes);
            if (message.send.side != WEFT_TRANSFERS)
                add_count(writer, ",\"tag\":", message.tag);
            add_text(writer, ",\"communicator\":",
                     weft_model_get_communicator_name(writer->model, message.communicator));
            g_string_append_c(writer->text, '}');
        }
    }
}

static void
add_markers(Writer *writer, WeftLocationId id)
{
    const WeftLocation *location = &writer->model->locations[id];

    for (const WeftMarker *marker = location->markers;
         marker < location->markers + location->n_markers; marker++) {
        const WeftTicks time = location->calls.span.start + marker->time;

        if (weft_span_overlaps((WeftSpan){time, time}, writer->scope->span)) {
            begin_event(writer, "i", weft_model_get_name(writer->model, marker->name), id);
            add_microseconds(writer, ",\"s\":\"t\",\"ts\":", to_nanoseconds(writer, time));
        }
    }
}

gboolean
weft_chrome_trace_write(const WeftScope *scope, const char *path, GError **error)
{
    g_autoptr(GString) text = g_string_new("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
    WeftProcessId last = WEFT_NONE;
    WeftDraft draft;

    if (!weft_draft_open(&draft, path, error))
        return FALSE;

    Writer writer = {scope, scope->model, draft.file, text};
    for (guint i = 0; i < scope->locations->len && writer.error_number == 0; i++) {
        const WeftLocationId id = weft_scope_get_location(scope, i);

        if (scope->model->locations[id].n_events == 0)
            continue;
        add_names(&writer, id, scope->model->locations[id].process != last);
        last = scope->model->locations[id].process;
        add_calls(&writer, id);
        add_messages(&writer, id);
        add_markers(&writer, id);
        if (scope->progress)
            weft_progress_add(scope->progress, 1.0 / scope->locations->len);
    }
    g_string_append(text, writer.n_events > 0 ? "}\n]}\n" : "]}\n");
    flush(&writer);
    return weft_draft_close(&draft, writer.error_number, error);
}
