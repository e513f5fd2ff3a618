#include "config.h"

#include "pack/definition.h"

#include "base/memory.h"
#include "base/registry.h"
#include "pack/event.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A definition is a row in the table of its kind. After its fields come the position of its text
 * and 1 more than the number that ends that, or the length of its array. Each item of an array is a
 * row too; in a coordinate, each dimension has a table of its own. */
enum {
    ITEM_TABLE = 7,
    FIRST_COORDINATE_TABLE = 40,
    N_COORDINATE_TABLES = 8,
    MAX_DIGITS = 9,
    MAX_ROW = WEFT_DEFINITION_MAX_FIELDS + 2,
};

_Static_assert((int)WEFT_N_DEFINITION_KINDS <= FIRST_COORDINATE_TABLE, "a new kind needs a number");

typedef struct {
    uint8_t n_fields;
    uint16_t wide; /* A bit for each field that has 64. */
    bool has_text;
    bool has_items;
} Layout;

#define IS_WIDE_BYTE 0
#define IS_WIDE_U32 0
#define IS_WIDE_U64 1
#define IS_WIDE_I64 1
#define IS_WIDE_VALUE 1
#define MARK_FIELD(position, TYPE) | IS_WIDE_##TYPE << (position)

static const Layout layouts[WEFT_N_DEFINITION_KINDS] = {
    [WEFT_DEFINITION_STRING] = {1, .has_text = true},
    [WEFT_DEFINITION_ANCHOR] = {1, .has_text = true},
    [WEFT_DEFINITION_GROUP] = {5, .has_items = true},
    [WEFT_DEFINITION_METRIC_CLASS] = {3, .has_items = true},
    [WEFT_DEFINITION_TOPOLOGY] = {3, .has_items = true},
    [WEFT_DEFINITION_COORDINATE] = {2, .has_items = true},
    [WEFT_DEFINITION_IO_PARADIGM] = {5, .has_items = true},
#define WEFT_DEFINITION_KIND(Name, KIND, number, n_fields, fields)                                 \
    [number] = {n_fields, 0 WEFT_EACH_FIELD(n_fields, fields, MARK_FIELD)},
#include "pack/definitions.def"
#undef WEFT_DEFINITION_KIND
};

struct WeftDefinitionPacker {
    WeftRowWriter rows;
    WeftRegistry texts;
    uint64_t n_text_bytes;
};

static size_t
get_item_table(WeftDefinitionKind kind, size_t position)
{
    return kind == WEFT_DEFINITION_COORDINATE
               ? FIRST_COORDINATE_TABLE + position % N_COORDINATE_TABLES
               : ITEM_TABLE;
}

WeftDefinitionPacker *
weft_definition_packer_new(void)
{
    return weft_allocate(1, sizeof(WeftDefinitionPacker));
}

/* Where the number begins that ends @text. It has no leading zero, so that it prints as it was. */
static size_t
find_number(const char *text, size_t length)
{
    size_t start = length;

    while (start > 0 && length - start < MAX_DIGITS && text[start - 1] >= '0' &&
           text[start - 1] <= '9')
        start--;
    while (start + 1 < length && text[start] == '0')
        start++;
    return start;
}

void
weft_definition_packer_add(WeftDefinitionPacker *packer, const WeftDefinition *definition)
{
    const Layout *layout = &layouts[definition->kind];
    uint64_t row[MAX_ROW];
    size_t length = 0;

    for (; length < layout->n_fields; length++)
        row[length] = layout->wide >> length & 1 ? definition->field[length]
                                                 : weft_widen(definition->field[length]);
    if (layout->has_text) {
        const char *text = definition->text;
        const size_t start = find_number(text, strlen(text));

        row[length++] = weft_registry_add(&packer->texts, text, start);
        row[length++] = text[start] ? strtoull(text + start, NULL, 10) + 1 : 0;
        packer->n_text_bytes += start;
    }
    if (layout->has_items)
        row[length++] = definition->n_items;
    weft_row_writer_add(&packer->rows, definition->kind, row, length);
    for (size_t i = 0; layout->has_items && i < definition->n_items; i++)
        weft_row_writer_add(&packer->rows, get_item_table(definition->kind, i),
                            &definition->items[i], 1);
}

/* A text ends in a line feed, as in the vocabulary. One that holds any is a zero and a part. */
static void
put_text(WeftBytes *bytes, const WeftRegistered *text)
{
    if (memchr(text->bytes, '\n', text->size)) {
        weft_bytes_put_number(bytes, 0);
        weft_bytes_put_part(bytes, text->bytes, text->size);
    } else {
        weft_bytes_put(bytes, text->bytes, text->size);
        weft_bytes_put(bytes, "\n", 1);
    }
}

static WeftByteReader
read_text(WeftByteReader *bytes)
{
    if (bytes->at < bytes->end && *bytes->at == 0) {
        bytes->at++;
        return weft_read_part(bytes);
    }

    const uint8_t *end =
        bytes->at < bytes->end ? memchr(bytes->at, '\n', weft_byte_reader_get_left(bytes)) : NULL;
    const WeftByteReader text = weft_read_bytes(bytes, end ? (size_t)(end - bytes->at) : SIZE_MAX);

    weft_read_bytes(bytes, 1);
    return text;
}

bool
weft_definition_packer_finish(WeftDefinitionPacker *packer, WeftBytes *bytes)
{
    uint64_t *firsts = weft_allocate(packer->rows.n_columns, sizeof *firsts);
    const bool fits = packer->rows.n_rows <= WEFT_PACK_MAX_DEFINITIONS &&
                      packer->n_text_bytes <= WEFT_PACK_MAX_TEXT_BYTES;

    weft_bytes_put_number(bytes, packer->texts.length);
    for (uint32_t i = 0; i < packer->texts.length; i++)
        put_text(bytes, packer->texts.entries[i]);
    weft_row_writer_write(&packer->rows, bytes, firsts);
    for (size_t i = 0; i < packer->rows.n_columns; i++)
        weft_bytes_put_number(bytes, weft_zigzag(firsts[i]));
    free(firsts);
    weft_row_writer_clear(&packer->rows);
    weft_registry_clear(&packer->texts);
    free(packer);
    return fits;
}

typedef struct {
    WeftRowReader rows;
    WeftByteReader *texts;
    size_t n_texts;
    uint64_t n_text_bytes;
    WeftBytes text;
    uint64_t *items;
} Unfolding;

static bool
unfold_text(Unfolding *unfolding, uint64_t position, uint64_t number, WeftDefinition *definition)
{
    char digits[sizeof "18446744073709551615"] = "";

    if (position >= unfolding->n_texts)
        return false;
    if (number > 0)
        snprintf(digits, sizeof digits, "%" PRIu64, number - 1);

    const size_t length = weft_byte_reader_get_left(&unfolding->texts[position]);
    unfolding->text.length = 0;
    weft_bytes_put(&unfolding->text, unfolding->texts[position].at, length);
    weft_bytes_put_text(&unfolding->text, digits);
    definition->text = (const char *)unfolding->text.data;
    unfolding->n_text_bytes += length;
    return unfolding->n_text_bytes <= WEFT_PACK_MAX_TEXT_BYTES;
}

static bool
unfold_items(Unfolding *unfolding, uint64_t count, WeftDefinition *definition)
{
    WeftRowPlace row;

    if (count > unfolding->rows.n_left)
        return false;
    unfolding->items = weft_reallocate(unfolding->items, count, sizeof *unfolding->items);
    for (size_t i = 0; i < count; i++) {
        if (!weft_row_reader_next(&unfolding->rows, &row) ||
            row.table != get_item_table(definition->kind, i) || row.n_columns != 1)
            return false;
        unfolding->items[i] = weft_progression_walk_next(row.columns);
    }
    definition->items = unfolding->items;
    definition->n_items = count;
    return true;
}

static bool
unfold_one(Unfolding *unfolding, WeftDefinition *definition)
{
    uint64_t values[MAX_ROW] = {0};
    WeftRowPlace row;

    if (!weft_row_reader_next(&unfolding->rows, &row) || row.table >= WEFT_N_DEFINITION_KINDS)
        return false;

    const Layout *layout = &layouts[row.table];
    const uint64_t *rest = values + layout->n_fields;
    if (layout->n_fields == 0 ||
        row.n_columns != layout->n_fields + 2U * layout->has_text + layout->has_items)
        return false;

    *definition = (WeftDefinition){(WeftDefinitionKind)row.table};
    for (size_t i = 0; i < row.n_columns; i++)
        values[i] = weft_progression_walk_next(&row.columns[i]);
    for (size_t i = 0; i < layout->n_fields; i++)
        definition->field[i] = layout->wide >> i & 1 ? values[i] : (uint32_t)values[i];
    if (layout->has_text)
        return unfold_text(unfolding, rest[0], rest[1], definition);
    return !layout->has_items || unfold_items(unfolding, rest[0], definition);
}

bool
weft_definitions_unfold(WeftByteReader bytes, WeftDefinitionSink *sink)
{
    Unfolding unfolding = {0};
    WeftDefinition definition;

    for (size_t n_left = weft_read_count(&bytes); n_left > 0 && !bytes.is_damaged; n_left--)
        *WEFT_APPEND(unfolding.texts, unfolding.n_texts) = read_text(&bytes);
    weft_row_reader_open(&unfolding.rows, &bytes);
    for (size_t i = 0; i < unfolding.rows.n_columns; i++)
        unfolding.rows.columns[i].next = weft_unzigzag(weft_read_number(&bytes));

    bool is_whole = !bytes.is_damaged && unfolding.rows.n_left <= WEFT_PACK_MAX_DEFINITIONS;
    while (is_whole && unfolding.rows.n_left > 0) {
        is_whole = unfold_one(&unfolding, &definition);
        if (is_whole)
            sink->take(sink, &definition);
    }
    weft_row_reader_clear(&unfolding.rows);
    weft_bytes_clear(&unfolding.text);
    free(unfolding.texts);
    free(unfolding.items);
    return is_whole;
}
