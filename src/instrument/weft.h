/* Names the parts of a program for Weft's traces.
 *
 * This header is all that is needed: without the recorder these functions do nothing, and the
 * program does not depend on Weft. Any thread may call them. Names are copied.
 *
 *     weft_phase_begin("solve");
 *     ...
 *     weft_phase_end();
 */
#ifndef WEFT_H
#define WEFT_H

#include <dlfcn.h>
#include <string.h>

enum {
    WEFT_ANNOTATE_PHASE_BEGIN,
    WEFT_ANNOTATE_PHASE_END,
    WEFT_ANNOTATE_MARKER
};

typedef void (*WeftAnnotator)(int action, const char *name);

static __inline__ void
weft_annotate_nothing(int action, const char *name)
{
    (void)action;
    (void)name;
}

static __inline__ void
weft_annotate(int action, const char *name)
{
    static WeftAnnotator known;
    WeftAnnotator annotator = __atomic_load_n(&known, __ATOMIC_RELAXED);

    if (!annotator) {
        void *program = dlopen(NULL, RTLD_LAZY);
        void *symbol = program ? dlsym(program, "weft_recorder_annotate") : NULL;

        annotator = weft_annotate_nothing;
        if (symbol)
            memcpy(&annotator, &symbol, sizeof annotator);
        else
            dlerror();
        __atomic_store_n(&known, annotator, __ATOMIC_RELAXED);
    }
    annotator(action, name);
}

/* Phases nest, and enclose the MPI calls that their thread makes in them. */
static __inline__ void
weft_phase_begin(const char *name)
{
    weft_annotate(WEFT_ANNOTATE_PHASE_BEGIN, name);
}

/* Ends the innermost phase of this thread. */
static __inline__ void
weft_phase_end(void)
{
    weft_annotate(WEFT_ANNOTATE_PHASE_END, NULL);
}

/* Marks a moment. */
static __inline__ void
weft_marker(const char *name)
{
    weft_annotate(WEFT_ANNOTATE_MARKER, name);
}

#endif
