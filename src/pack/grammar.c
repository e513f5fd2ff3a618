#include "config.h"

#include "pack/grammar.h"

#include "base/memory.h"

#include <stdlib.h>

/* The lowest bits of an item's first number. */
typedef enum {
    FORM_ONCE,
    FORM_RUN,
    FORM_LOOP,
    FORM_WIDE_RUN, /* The number leaves no room for these bits, and follows. */
    N_FORMS,
} Form;

unsigned
weft_grammar_measure_depth(const WeftGrammar *grammar, const WeftItem *items, size_t n_items)
{
    unsigned inner = 0;

    for (const WeftItem *item = items; item < items + n_items; item++) {
        if (item->is_loop && grammar->bodies[item->symbol].depth > inner)
            inner = grammar->bodies[item->symbol].depth;
    }
    return inner + 1;
}

/* Makes a body of the items from @first on. */
static void
end_body(WeftGrammar *grammar, size_t first)
{
    WeftBody body = {first, grammar->n_items};

    body.depth = weft_grammar_measure_depth(grammar, grammar->items + first, body.end - first);
    for (size_t i = first; i < body.end; i++)
        body.length += grammar->items[i].length;
    *WEFT_APPEND(grammar->bodies, grammar->n_bodies) = body;
}

void
weft_grammar_add_body(WeftGrammar *grammar, const WeftItem *items, size_t n_items)
{
    for (size_t i = 0; i < n_items; i++)
        *WEFT_APPEND(grammar->items, grammar->n_items) = items[i];
    end_body(grammar, grammar->n_items - n_items);
}

static void
write_item(WeftItem item, bool is_last, WeftBytes *bytes)
{
    const uint64_t number = item.is_loop ? item.symbol : weft_zigzag(item.symbol);
    Form form = item.length == 1 || is_last ? FORM_ONCE : FORM_RUN;

    if (item.is_loop)
        form = FORM_LOOP;
    if (number > UINT64_MAX / N_FORMS) {
        form = FORM_WIDE_RUN;
        weft_bytes_put_number(bytes, form);
        weft_bytes_put_number(bytes, number);
    } else {
        weft_bytes_put_number(bytes, number * N_FORMS + form);
    }
    if (form != FORM_ONCE && !is_last)
        weft_bytes_put_number(bytes, item.length);
}

void
weft_grammar_write(const WeftGrammar *grammar, const WeftItem *items, size_t n_items, WeftItem last,
                   WeftBytes *bytes)
{
    const size_t n_bodies = grammar ? grammar->n_bodies : 0;

    if (n_items == 0 && !last.is_loop && last.symbol == 0) {
        weft_bytes_put_number(bytes, 0);
        return;
    }
    weft_bytes_put_number(bytes, (n_items + 1) * 2 + (n_bodies > 0));
    if (n_bodies > 0)
        weft_bytes_put_number(bytes, n_bodies);
    for (size_t i = 0; i < n_bodies; i++) {
        const WeftBody *body = &grammar->bodies[i];

        weft_bytes_put_number(bytes, body->end - body->first);
        for (size_t item = body->first; item < body->end; item++)
            write_item(grammar->items[item], false, bytes);
    }
    for (size_t i = 0; i < n_items; i++)
        write_item(items[i], false, bytes);
    write_item(last, true, bytes);
}

static WeftItem
read_item(WeftByteReader *reader, size_t n_bodies, bool is_last)
{
    const uint64_t head = weft_read_number(reader);
    const Form form = head % N_FORMS;
    const uint64_t number = form == FORM_WIDE_RUN ? weft_read_number(reader) : head / N_FORMS;
    uint64_t length = is_last ? WEFT_ENDLESS : 1;

    if (form != FORM_ONCE && !is_last)
        length = weft_read_bounded(reader, WEFT_ENDLESS);
    if (length == 0 || (form == FORM_LOOP && number >= n_bodies)) {
        weft_byte_reader_fail(reader);
        return (WeftItem){0, 1};
    }
    return (WeftItem){form == FORM_LOOP ? number : weft_unzigzag(number), length & WEFT_ENDLESS,
                      form == FORM_LOOP};
}

static void
read_body(WeftGrammar *grammar, WeftByteReader *reader, uint64_t n_items, bool is_sequence)
{
    const size_t first = grammar->n_items;

    for (uint64_t i = 0; i < n_items && !reader->is_damaged; i++)
        *WEFT_APPEND(grammar->items, grammar->n_items) =
            read_item(reader, grammar->n_bodies, is_sequence && i + 1 == n_items);
    if (grammar->n_items == first) {
        weft_byte_reader_fail(reader);
        return;
    }
    end_body(grammar, first);
    if (grammar->bodies[grammar->n_bodies - 1].depth > WEFT_MAX_LOOP_DEPTH + (unsigned)is_sequence)
        weft_byte_reader_fail(reader);
}

WeftWalk
weft_walk_read(WeftByteReader *reader)
{
    const uint64_t head = weft_read_number(reader);
    WeftWalk walk = {0, UINT64_MAX};

    if (head == 2)
        walk.symbol = read_item(reader, 0, true).symbol;
    if (head == 0 || head == 2)
        return walk;

    walk.grammar = weft_allocate(1, sizeof *walk.grammar);
    for (size_t n_left = head % 2 ? weft_read_count(reader) : 0; n_left > 0 && !reader->is_damaged;
         n_left--)
        read_body(walk.grammar, reader, weft_read_number(reader), false);
    read_body(walk.grammar, reader, head / 2, true);
    if (reader->is_damaged)
        weft_walk_clear(&walk);
    else
        weft_walk_enter(&walk, walk.grammar->n_bodies - 1);
    return walk;
}

void
weft_walk_clear(WeftWalk *walk)
{
    if (walk->grammar) {
        free(walk->grammar->items);
        free(walk->grammar->bodies);
        free(walk->grammar);
    }
    *walk = (WeftWalk){0, UINT64_MAX};
}

static inline struct WeftLoopFrame
make_frame(const WeftGrammar *grammar, size_t position, uint64_t length)
{
    const WeftItem *first = grammar->items + grammar->bodies[position].first;

    return (struct WeftLoopFrame){first, first, grammar->items + grammar->bodies[position].end,
                                  length};
}

void
weft_walk_enter(WeftWalk *walk, size_t body)
{
    WeftGrammar *grammar = walk->grammar;

    grammar->innermost = grammar->frames;
    *grammar->innermost = make_frame(grammar, body, UINT64_MAX);
    walk->run = 0;
}

void
weft_walk_advance(WeftWalk *walk)
{
    WeftGrammar *grammar = walk->grammar;
    struct WeftLoopFrame *frame = grammar->innermost;

    /* Nobody walks 2^64 numbers, so the outermost frame never ends. */
    while (frame->left == 0)
        frame--;
    for (;;) {
        const WeftItem item = *frame->next;
        const uint64_t length = item.length < frame->left ? item.length : frame->left;

        frame->next = frame->next + 1 == frame->end ? frame->first : frame->next + 1;
        frame->left -= length;
        if (!item.is_loop) {
            grammar->innermost = frame;
            walk->symbol = item.symbol;
            walk->run = length;
            return;
        }
        *++frame = make_frame(grammar, item.symbol, length);
    }
}

WeftProgressionWalk
weft_progression_walk_read(WeftByteReader *reader)
{
    const uint64_t first = weft_unzigzag(weft_read_number(reader));

    return (WeftProgressionWalk){first, weft_walk_read(reader)};
}
