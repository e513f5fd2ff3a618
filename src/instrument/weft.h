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
#include <stdio.h>
#include <string.h>

enum {
    WEFT_ANNOTATE_PHASE_BEGIN,
    WEFT_ANNOTATE_PHASE_END,
    WEFT_ANNOTATE_MARKER,
    WEFT_ANNOTATE_DECLARATION,
    WEFT_ANNOTATE_TASK_BEGIN,
    WEFT_ANNOTATE_TASK_END
};

enum {
    WEFT_MAX_GRID_DIMENSIONS = 4,
    WEFT_MAX_DECLARATION = 640
};

/* With -finstrument-functions, these are not among the program's functions. */
#define WEFT_INLINE static __inline__ __attribute__((no_instrument_function))

typedef void (*WeftAnnotator)(int action, const char *name);

WEFT_INLINE void
weft_annotate_nothing(int action, const char *name)
{
    (void)action;
    (void)name;
}

WEFT_INLINE void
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
WEFT_INLINE void
weft_phase_begin(const char *name)
{
    weft_annotate(WEFT_ANNOTATE_PHASE_BEGIN, name);
}

/* Ends the innermost phase of this thread. */
WEFT_INLINE void
weft_phase_end(void)
{
    weft_annotate(WEFT_ANNOTATE_PHASE_END, NULL);
}

/* Marks a moment. */
WEFT_INLINE void
weft_marker(const char *name)
{
    weft_annotate(WEFT_ANNOTATE_MARKER, name);
}

/* Weft finds a program's patterns without the next five. They make its picture exact, and give it
 * the program's own names. A rank's declaration holds until its next of that kind and name. */

/* Every rank of a regular decomposition: of an array with those @extents, it holds @counts cells
 * from @starts, and a halo that is @halo_width cells deep. Each list has @n_dimensions numbers. */
WEFT_INLINE void
weft_declare_grid(const char *name, int n_dimensions, const int *extents, const int *starts,
                  const int *counts, int halo_width)
{
    char text[WEFT_MAX_DECLARATION];
    int length = sprintf(text, "grid %d", halo_width);
    int i;

    if (n_dimensions < 1 || n_dimensions > WEFT_MAX_GRID_DIMENSIONS || !extents || !starts ||
        !counts)
        return;
    for (i = 0; i < n_dimensions; i++)
        length += sprintf(text + length, " %d %d %d", extents[i], starts[i], counts[i]);
    sprintf(text + length, ";%.200s", name ? name : "");
    weft_annotate(WEFT_ANNOTATE_DECLARATION, text);
}

/* Every rank of a mesh: its part has @n_cells, and its middle lies at (@x, @y). If all give the
 * same point, Weft places the parts. */
WEFT_INLINE void
weft_declare_mesh_part(const char *name, const char *part_name, long n_cells, double x, double y)
{
    char text[WEFT_MAX_DECLARATION];

    sprintf(text, "mesh %ld %.9e %.9e;%.200s;%.200s", n_cells, x, y, name ? name : "",
            part_name ? part_name : "");
    weft_annotate(WEFT_ANNOTATE_DECLARATION, text);
}

/* The source of a task farm, before it hands out work. */
WEFT_INLINE void
weft_declare_farm(const char *name)
{
    char text[WEFT_MAX_DECLARATION];

    sprintf(text, "farm;%.200s", name ? name : "");
    weft_annotate(WEFT_ANNOTATE_DECLARATION, text);
}

/* A worker, around its work on one task. Tasks do not nest. */
WEFT_INLINE void
weft_task_begin(long id)
{
    char text[sizeof "-9223372036854775808"];

    sprintf(text, "%ld", id);
    weft_annotate(WEFT_ANNOTATE_TASK_BEGIN, text);
}

WEFT_INLINE void
weft_task_end(void)
{
    weft_annotate(WEFT_ANNOTATE_TASK_END, NULL);
}

#endif
