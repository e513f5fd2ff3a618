#include "config.h"

#include "parallel/replay/view.h"

static const WeftStripe *
get_stripe(const WeftReplayView *view, guint position)
{
    return &g_array_index(view->type->stripes, WeftStripe, position);
}

void
weft_replay_view_forget_gaps(WeftReplayView *view)
{
    g_clear_pointer(&view->type, weft_file_type_free);
    g_clear_pointer(&view->before, g_free);
    view->shape = NULL;
}

void
weft_replay_view_clear(WeftReplayView *view)
{
    weft_replay_view_forget_gaps(view);
    *view = (WeftReplayView){0};
}

void
weft_replay_view_set(WeftReplayView *view, const WeftReplayPart *part, const WeftAction *action)
{
    const char *shape = weft_global_definitions_get_string(part->definitions, action->shape);

    if (shape != view->shape) {
        weft_replay_view_forget_gaps(view);
        view->shape = shape;
        view->type = weft_file_type_parse(shape);
        view->before = view->type ? g_new0(guint64, view->type->stripes->len + 1) : NULL;
        for (guint i = 0; view->type && i < view->type->stripes->len; i++)
            view->before[i + 1] =
                view->before[i] + get_stripe(view, i)->length * get_stripe(view, i)->count;
    }
    view->displacement = action->offset > G_MAXINT64 ? 0 : action->offset;
    view->element_size = action->type_size;
    view->position = 0;
    if (view->type && (view->type->stripes->len == 0 ||
                       view->type->size % weft_replay_view_get_element_size(view) != 0))
        weft_replay_view_forget_gaps(view);
}

/* The last stripe that starts at or before @value: a byte of the type, or a position in it. */
static guint
find_stripe(const WeftReplayView *view, guint64 value, gboolean is_position)
{
    guint low = 0;

    for (guint high = view->type->stripes->len; high - low > 1;) {
        const guint middle = low + (high - low) / 2;

        if ((is_position ? view->before[middle] : get_stripe(view, middle)->offset) <= value)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static guint64
to_position(const WeftReplayView *view, guint64 byte)
{
    const guint64 first = view->type ? get_stripe(view, 0)->offset : 0;

    if (byte < view->displacement + first)
        return 0;
    byte -= view->displacement;
    if (!view->type)
        return byte;

    const guint64 n_whole = (byte - first) / view->type->extent;
    const guint64 rest = byte - n_whole * view->type->extent;
    const guint position = find_stripe(view, rest, FALSE);
    const WeftStripe *stripe = get_stripe(view, position);
    const guint64 piece =
        stripe->count > 1 ? MIN((rest - stripe->offset) / stripe->stride, stripe->count - 1) : 0;

    return n_whole * view->type->size + view->before[position] + piece * stripe->length +
           MIN(rest - stripe->offset - piece * stripe->stride, stripe->length);
}

guint64
weft_replay_view_to_byte(const WeftReplayView *view, guint64 position)
{
    if (!view->type)
        return weft_size_add(view->displacement, position);

    const guint64 rest = position % view->type->size;
    const guint number = find_stripe(view, rest, TRUE);
    const WeftStripe *stripe = get_stripe(view, number);
    const guint64 inner = rest - view->before[number];

    return weft_size_add(weft_size_multiply(position / view->type->size, view->type->extent),
                         view->displacement + stripe->offset +
                             inner / stripe->length * stripe->stride + inner % stripe->length);
}

guint64
weft_replay_view_place(WeftReplayView *view, const WeftAction *access)
{
    const guint64 position =
        access->offset == WEFT_NO_OFFSET ? view->position : to_position(view, access->offset);

    view->position = weft_size_add(position, access->received);
    return position;
}

void
weft_replay_view_seek(WeftReplayView *view, const WeftAction *seek)
{
    const guint64 steps = seek->argument < 0 ? -(guint64)seek->argument : (guint64)seek->argument;
    const guint64 distance = weft_size_multiply(steps, weft_replay_view_get_element_size(view));
    const guint64 origin = seek->whence == WEFT_SEEK_FROM_START ? 0 : view->position;

    view->position =
        seek->argument < 0 ? origin - MIN(distance, origin) : weft_size_add(origin, distance);
}
