#include "config.h"

#include "analysis/patterns/stored.h"

#include "trace/index/index.h"

/* Pointers to visits are stored as they are, with where the visits of their file began. */
typedef struct {
    WeftTape *tape;
    const WeftFile *file;
    guintptr stored_first;
} Passage;

/* Each element of @array, which may be NULL, begins with such a pointer. */
static GArray *
pass_visits(const Passage *passage, GArray *array, guint element_size)
{
    array = weft_tape_pass_optional_array(passage->tape, array, element_size);
    for (guint i = 0; array && i < array->len && weft_tape_is_read(passage->tape); i++) {
        gpointer element = array->data + (gsize)i * element_size;
        guintptr stored;

        memcpy(&stored, element, sizeof stored);

        const gsize position = (stored - passage->stored_first) / sizeof(WeftVisit);
        if (passage->file && position < passage->file->visits->len)
            *(const WeftVisit **)element = weft_file_get_visit(passage->file, (guint)position);
        else
            passage->tape->has_failed = TRUE;
    }
    return array;
}

static Passage
pass_use(WeftTape *tape, const WeftFileMap *files, WeftFileUse *use)
{
    const gboolean is_read = weft_tape_is_read(tape);
    Passage passage = {tape, is_read ? NULL : use->file};
    guint position =
        passage.file ? (guint)(passage.file - weft_file_map_get_file(files, 0)) : WEFT_NONE;

    passage.stored_first = passage.file ? (guintptr)passage.file->visits->data : 0;
    weft_tape_pass(tape, &position);
    weft_tape_pass(tape, &passage.stored_first);
    use->file = passage.file =
        position < files->files->len ? weft_file_map_get_file(files, position) : NULL;
    use->records = pass_visits(&passage, use->records, sizeof(WeftStreamRecord));
    use->rounds = weft_tape_pass_optional_array(tape, use->rounds, sizeof(WeftRound));
    for (guint i = 0; use->rounds && i < use->rounds->len; i++) {
        WeftRound *round = &g_array_index(use->rounds, WeftRound, i);

        round->visits = pass_visits(&passage, round->visits, sizeof(const WeftVisit *));
        tape->has_failed |= !round->visits;
    }
    return passage;
}

static void
pass_pattern(WeftTape *tape, const WeftFileMap *files, WeftPattern *pattern)
{
    weft_tape_pass(tape, pattern);
    pattern->name = weft_tape_pass_text(tape, pattern->name);
    pattern->pauses = weft_tape_pass_array(tape, pattern->pauses, sizeof(WeftSpan));
    pattern->parts = weft_tape_pass_array(tape, pattern->parts, sizeof(WeftPart));
    pattern->borders = weft_tape_pass_array(tape, pattern->borders, sizeof(WeftBorder));

    const Passage passage = pass_use(tape, files, &pattern->use);
    for (guint i = 0; i < pattern->parts->len; i++) {
        WeftPart *part = weft_pattern_get_part(pattern, i);

        part->tasks = weft_tape_pass_optional_array(tape, part->tasks, sizeof(WeftTask));
        part->visits = pass_visits(&passage, part->visits, sizeof(const WeftVisit *));
        part->name = weft_tape_pass_text(tape, part->name);
    }
    for (guint i = 0; i < pattern->borders->len; i++) {
        WeftWay *way = &weft_pattern_get_border(pattern, i)->way;

        if (weft_tape_is_read(tape))
            way->posts = g_new0(WeftPosts, 1);
        weft_tape_pass(tape, &way->posts->len);
        weft_tape_pass_rows(tape, &way->posts->rows, way->posts->len);
    }
    if (weft_tape_is_read(tape))
        weft_pattern_own_arrays(pattern);
}

void
weft_patterns_pass(WeftTape *tape, const WeftFileMap *files, WeftPatterns *patterns)
{
    const gboolean is_read = weft_tape_is_read(tape);
    g_autofree char *language = is_read ? NULL : g_strdup(weft_index_get_language());

    if (is_read)
        *patterns = weft_patterns_new();

    const guint64 count = weft_tape_pass_count(tape, patterns->list->len, sizeof(WeftPattern));
    for (guint i = 0; i < count; i++) {
        if (is_read)
            g_ptr_array_add(patterns->list, g_new0(WeftPattern, 1));
        pass_pattern(tape, files, patterns->list->pdata[i]);
    }
    weft_tape_pass_texts(tape, patterns->doubts);
    language = weft_tape_pass_text(tape, language);
    tape->has_failed |=
        patterns->doubts->len > 0 && g_strcmp0(language, weft_index_get_language()) != 0;
}
