/* The recorder's side of weft.h. */
#include "config.h"

#include "instrument/recorder.h"
#include "instrument/weft.h"

#include <errno.h>

enum {
    MAX_NAME = 1024,
};

WEFT_EXPORT void weft_recorder_annotate(int action, const char *name);

void
weft_recorder_annotate(int action, const char *name)
{
    static const WeftRecordType types[] = {
        [WEFT_ANNOTATE_PHASE_BEGIN] = WEFT_RECORD_PHASE_BEGIN,
        [WEFT_ANNOTATE_PHASE_END] = WEFT_RECORD_PHASE_END,
        [WEFT_ANNOTATE_MARKER] = WEFT_RECORD_MARKER,
    };
    WeftThread *thread = &weft_thread;
    char kept[MAX_NAME];

    /* A callback that MPI runs lies inside a call, where a phase has no place. */
    if (!weft_recorder_is_wanted || (uintptr_t)__builtin_frame_address(0) < thread->frame ||
        action < 0 || action > WEFT_ANNOTATE_MARKER)
        return;
    if ((!thread->stream.journal && !weft_recorder_attach_thread()) ||
        thread->stream.journal->is_stopped)
        return;

    const int program_errno = errno;
    WeftTimeRecord record = {{.type = (uint8_t)types[action]},
                             weft_stopwatch_read(&thread->stopwatch)};
    if (action != WEFT_ANNOTATE_PHASE_END) {
        const size_t length = name ? strnlen(name, sizeof kept - 1) : 0;

        memcpy(kept, name ? name : "", length);
        kept[length] = '\0';
        record.head.value = weft_recorder_intern(kept, action == WEFT_ANNOTATE_PHASE_BEGIN);
    }
    weft_stream_writer_append(&thread->stream, &record.head, sizeof record);
    errno = program_errno;
}
