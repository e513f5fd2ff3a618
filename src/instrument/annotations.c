/* The recorder's side of weft.h. */
#include "config.h"

#include "instrument/counters.h"
#include "instrument/pause.h"
#include "instrument/watchdog.h"
#include "instrument/weft.h"

#include <errno.h>
#include <stdlib.h>

enum {
    MAX_NAME = 1024,
};

WEFT_EXPORT void weft_recorder_annotate(int action, const char *name);

/* A declaration holds from then on, and so does a phase that lasts into the window. */
static bool
is_left_out(WeftThread *thread, int action)
{
    if (action == WEFT_ANNOTATE_PHASE_END)
        return weft_pause_absorb_phase(thread);
    return weft_gate_get() & WEFT_GATE_OUTSIDE_WINDOW && action != WEFT_ANNOTATE_PHASE_BEGIN &&
           action != WEFT_ANNOTATE_DECLARATION;
}

void
weft_recorder_annotate(int action, const char *name)
{
    static const WeftRecordType types[] = {
        [WEFT_ANNOTATE_PHASE_BEGIN] = WEFT_RECORD_PHASE_BEGIN,
        [WEFT_ANNOTATE_PHASE_END] = WEFT_RECORD_PHASE_END,
        [WEFT_ANNOTATE_MARKER] = WEFT_RECORD_MARKER,
        [WEFT_ANNOTATE_DECLARATION] = WEFT_RECORD_DECLARATION,
        [WEFT_ANNOTATE_TASK_BEGIN] = WEFT_RECORD_TASK,
        [WEFT_ANNOTATE_TASK_END] = WEFT_RECORD_TASK,
    };
    WeftThread *thread =
        action >= 0 && action <= WEFT_ANNOTATE_TASK_END ? weft_recorder_enter() : NULL;
    char kept[MAX_NAME];

    if (!thread)
        return;
    weft_watchdog_note_progress();
    if (is_left_out(thread, action)) {
        weft_recorder_leave(thread);
        return;
    }

    const int program_errno = errno;
    WeftTaskRecord record = {
        {{.type = (uint8_t)types[action], .small = action == WEFT_ANNOTATE_TASK_END},
         weft_stopwatch_read(&thread->stopwatch)}};
    if (action == WEFT_ANNOTATE_TASK_BEGIN) {
        record.id = name ? strtoll(name, NULL, 10) : 0;
    } else if (action != WEFT_ANNOTATE_PHASE_END && action != WEFT_ANNOTATE_TASK_END) {
        const size_t length = name ? strnlen(name, sizeof kept - 1) : 0;

        memcpy(kept, name ? name : "", length);
        kept[length] = '\0';
        record.timed.head.value = weft_recorder_intern(kept, action == WEFT_ANNOTATE_PHASE_BEGIN);
    }
    if (action <= WEFT_ANNOTATE_PHASE_END)
        weft_counters_write(thread);
    weft_stream_writer_append(&thread->stream, &record.timed.head,
                              types[action] == WEFT_RECORD_TASK ? sizeof record
                                                                : sizeof record.timed);
    if (action == WEFT_ANNOTATE_PHASE_BEGIN)
        weft_pause_note_phase(thread);
    weft_recorder_leave(thread);
    errno = program_errno;
}
