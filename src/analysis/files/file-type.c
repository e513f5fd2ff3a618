#include "config.h"

#include "analysis/files/file-type.h"

#include <string.h>

/* No number or offset is larger, so that sums of a few never overflow. */
#define MAX_BYTES 0x1p60

enum {
    MAX_STRIPES = 1 << 17,
    MAX_DEPTH = 64,
    /* As the shape spells them. */
    DISTRIBUTE_CYCLIC = 1,
    DISTRIBUTE_NONE = 2,
};

/* A constructor's arguments, as MPI_Type_get_contents gives them. */
typedef struct {
    GArray *integers; /* of gint64, like the next */
    GArray *addresses;
    GPtrArray *types;
} Contents;

static WeftFileType *
new_type(void)
{
    WeftFileType *type = g_new0(WeftFileType, 1);

    type->stripes = g_array_new(FALSE, FALSE, sizeof(WeftStripe));
    return type;
}

void
weft_file_type_free(WeftFileType *type)
{
    if (type)
        g_array_unref(type->stripes);
    g_free(type);
}

void
weft_stripes_append(GArray *stripes, guint first, WeftStripe next)
{
    WeftStripe *last =
        stripes->len > first ? &g_array_index(stripes, WeftStripe, stripes->len - 1) : NULL;

    if (next.count > 1 && next.stride == next.length)
        next = (WeftStripe){next.offset, next.length * next.count, 0, 1};
    if (next.count == 0 || next.length == 0)
        return;
    if (last && last->count == 1 && next.count == 1 && weft_stripe_get_end(last) == next.offset) {
        last->length += next.length;
        return;
    }
    if (last && last->length == next.length && next.offset > weft_stripe_get_end(last)) {
        const guint64 gap = next.offset - (weft_stripe_get_end(last) - last->length);

        if ((last->count == 1 || last->stride == gap) && (next.count == 1 || next.stride == gap)) {
            *last = (WeftStripe){last->offset, last->length, gap, last->count + next.count};
            return;
        }
    }
    g_array_append_val(stripes, next);
}

/* Appends @count copies of the stripes of @item, @stride apart. FALSE once there are more than
 * @most from @first on. */
static gboolean
repeat(GArray *stripes, guint first, guint most, const WeftFileType *item, WeftStripe places)
{
    const WeftStripe *own = (const WeftStripe *)(gconstpointer)item->stripes->data;

    if (item->stripes->len == 0)
        return TRUE;
    if (item->stripes->len == 1 && (own->count == 1 || own->count * own->stride == places.stride)) {
        weft_stripes_append(stripes, first,
                            (WeftStripe){places.offset + own->offset, own->length,
                                         own->count == 1 ? places.stride : own->stride,
                                         own->count * places.count});
        return stripes->len - first <= most;
    }
    if (places.count > MAX_STRIPES)
        return FALSE;
    for (guint64 copy = 0; copy < places.count && stripes->len - first <= most; copy++) {
        for (guint i = 0; i < item->stripes->len; i++)
            weft_stripes_append(stripes, first,
                                (WeftStripe){places.offset + copy * places.stride + own[i].offset,
                                             own[i].length, own[i].stride, own[i].count});
    }
    return stripes->len - first <= most;
}

/* Adds @count of @item to @type, from @offset and @stride apart. A view never goes backwards. */
static gboolean
add(WeftFileType *type, const WeftFileType *item, double offset, double count, double stride)
{
    const double reach =
        offset + MAX(count - 1, 0) * stride + (double)item->lower_bound + (double)item->extent;

    if (count == 0)
        return TRUE;
    if (offset < 0 || count < 0 || stride < 0 || reach > MAX_BYTES ||
        (double)type->size + count * (double)item->size > MAX_BYTES)
        return FALSE;

    const gboolean is_first = type->basic_size == 0;
    const gint64 start = (gint64)offset + item->lower_bound;
    const gint64 end =
        is_first ? (gint64)reach : MAX((gint64)reach, type->lower_bound + (gint64)type->extent);
    type->lower_bound = is_first ? start : MIN(start, type->lower_bound);
    type->extent = (guint64)(end - type->lower_bound);
    type->size += (guint64)count * item->size;
    type->basic_size = MAX(MAX(type->basic_size, item->basic_size), 1);
    return repeat(type->stripes, 0, MAX_STRIPES, item,
                  (WeftStripe){(guint64)offset, 0, (guint64)stride, (guint64)count});
}

/* What is missing reads as a number that no constructor takes. */
static double
get(const GArray *numbers, double position)
{
    return position >= 0 && position < numbers->len
               ? (double)g_array_index(numbers, gint64, (guint)position)
               : -1;
}

static gboolean
add_vector(WeftFileType *type, const WeftFileType *item, WeftStripe blocks)
{
    g_autoptr(WeftFileType) block = new_type();

    return add(block, item, 0, (double)blocks.length, (double)item->extent) &&
           add(type, block, (double)blocks.offset, (double)blocks.count, (double)blocks.stride);
}

static gboolean
build_listed(WeftFileType *type, const char *name, const Contents *contents)
{
    const double count = get(contents->integers, 0);
    const gboolean is_struct = g_str_equal(name, "struct");
    const gboolean has_one_length = g_str_has_suffix(name, "_block");

    for (guint i = 0; i < count; i++) {
        const WeftFileType *item =
            contents->types->pdata[is_struct ? MIN(i, contents->types->len - 1) : 0];
        const double extent = (double)item->extent;
        const double offset =
            is_struct || *name == 'h'
                ? get(contents->addresses, i)
                : get(contents->integers, 1 + (has_one_length ? 1 : count) + i) * extent;
        const double length = get(contents->integers, has_one_length ? 1 : 1 + i);

        if (i > contents->integers->len + contents->addresses->len ||
            !add(type, item, offset, length, extent))
            return FALSE;
        if (is_struct && item->array.layout)
            type->array = item->array;
    }
    return TRUE;
}

/* Along one dimension of that size: blocks of elements, of which the last may be cut short. */
static gboolean
add_dimension(WeftFileType **type, double size, const double blocks[3])
{
    const double first = blocks[0];
    const double length = blocks[1];
    const double stride = MAX(blocks[2], 1);
    const double extent = (double)(*type)->extent;
    g_autoptr(WeftFileType) item = g_steal_pointer(type);

    *type = new_type();
    if (size < 1 || first < 0 || length < 0 ||
        MAX(MAX(size, stride), first + length) * MAX(extent, 1) > MAX_BYTES)
        return FALSE;

    const guint64 n_whole =
        first + length <= size ? (guint64)((size - first - length) / stride) + 1 : 0;
    const double rest = first + (double)n_whole * stride;
    const gboolean is_valid =
        add_vector(*type, item,
                   (WeftStripe){(guint64)(first * extent), (guint64)length,
                                (guint64)(stride * extent), n_whole}) &&
        add(*type, item, rest * extent, CLAMP(size - rest, 0, length), extent);
    (*type)->lower_bound = 0;
    (*type)->extent = (guint64)(size * extent);
    return is_valid;
}

/* Fills in the first block, its length and the stride; returns how that dimension is dealt out. */
static WeftArrayLayout
distribute(const GArray *integers, guint dimension, double blocks[3])
{
    const double n = get(integers, 2);
    const double size = get(integers, 3 + dimension);
    const double kind = get(integers, 3 + n + dimension);
    const double argument = get(integers, 3 + 2 * n + dimension);
    const guint64 n_ranks = (guint64)MAX(get(integers, 3 + 3 * n + dimension), 1);
    guint64 rank = (guint64)MAX(get(integers, 1), 0);

    for (guint i = dimension + 1; i < n; i++)
        rank /= (guint64)MAX(get(integers, 3 + 3 * n + i), 1);
    blocks[1] = kind == DISTRIBUTE_NONE ? size
                : argument > 0          ? argument
                : kind == DISTRIBUTE_CYCLIC
                    ? 1
                    : (double)(guint64)MAX((size + (double)n_ranks - 1) / (double)n_ranks, 0);
    blocks[0] = (double)(rank % n_ranks) * blocks[1];
    blocks[2] = (double)n_ranks * blocks[1];
    if (n_ranks == 1 || kind == DISTRIBUTE_NONE)
        return WEFT_ARRAY_UNKNOWN;
    if (kind != DISTRIBUTE_CYCLIC)
        return WEFT_ARRAY_BLOCK;
    return blocks[1] == 1 ? WEFT_ARRAY_CYCLIC : WEFT_ARRAY_BLOCK_CYCLIC;
}

static gboolean
build_array(WeftFileType **type, gboolean is_distributed, const Contents *contents)
{
    const GArray *integers = contents->integers;
    const guint first_size = is_distributed ? 3 : 1;
    const double n = get(integers, first_size - 1);
    const gboolean is_fortran = get(integers, (double)integers->len - 1) == 1;
    WeftArrayShape array = {is_distributed ? WEFT_ARRAY_BLOCK : WEFT_ARRAY_SUBARRAY};

    if (n < 1 || n > WEFT_MAX_ARRAY_DIMENSIONS || !add(*type, contents->types->pdata[0], 0, 1, 0))
        return FALSE;
    array.n_dimensions = (guint)n;
    for (guint i = 0; i < array.n_dimensions; i++) {
        const guint dimension = is_fortran ? i : array.n_dimensions - 1 - i;
        const double size = get(integers, first_size + dimension);
        double blocks[3] = {get(integers, 1 + 2 * n + dimension), get(integers, 1 + n + dimension),
                            size};

        if (is_distributed) {
            const WeftArrayLayout layout = distribute(integers, dimension, blocks);

            array.layout = MAX(array.layout, layout);
        }
        if (!add_dimension(type, size, blocks))
            return FALSE;
        array.sizes[dimension] = (guint64)size;
        array.row_bytes = i == 0 ? (*type)->extent : array.row_bytes;
    }
    (*type)->array = array;
    return TRUE;
}

static gboolean
build(WeftFileType **type, const char *name, const Contents *contents)
{
    const WeftFileType *item = contents->types->pdata[0];
    const double extent = (double)item->extent;
    const double count = get(contents->integers, 0);

    if (g_str_has_suffix(name, "array"))
        return build_array(type, *name == 'd', contents);
    if (strstr(name, "indexed") || g_str_equal(name, "struct"))
        return build_listed(*type, name, contents);
    (*type)->array = item->array;
    if (g_str_equal(name, "contiguous"))
        return add(*type, item, 0, count, extent);
    if (g_str_has_suffix(name, "vector")) {
        const double length = get(contents->integers, 1);
        const double stride =
            *name == 'h' ? get(contents->addresses, 0) : get(contents->integers, 2) * extent;

        return count >= 0 && length >= 0 && stride >= 0 && stride <= MAX_BYTES &&
               add_vector(*type, item,
                          (WeftStripe){0, (guint64)length, (guint64)stride, (guint64)count});
    }
    if (!add(*type, item, 0, 1, 0))
        return FALSE;
    if (!g_str_equal(name, "resized"))
        return g_str_equal(name, "dup");
    (*type)->lower_bound = (gint64)get(contents->addresses, 0);
    (*type)->extent = (guint64)MAX(get(contents->addresses, 1), 0);
    return TRUE;
}

static gboolean
read_number(const char **text, gint64 *number)
{
    char *end = NULL;

    *number = g_ascii_strtoll(*text, &end, 10);
    if (end == *text || ABS((double)*number) > MAX_BYTES)
        return FALSE;
    *text = end;
    return TRUE;
}

static gboolean
read_numbers(const char **text, GArray *numbers)
{
    for (gint64 number; read_number(text, &number);)
        g_array_append_val(numbers, number);
    return **text == ';' && ++*text;
}

static WeftFileType *
read_type(const char **text, guint depth)
{
    g_autoptr(WeftFileType) type = new_type();
    gint64 size;

    if (read_number(text, &size)) {
        type->size = type->extent = type->basic_size = (guint64)MAX(size, 0);
        weft_stripes_append(type->stripes, 0, (WeftStripe){0, type->size, 0, 1});
        return g_steal_pointer(&type);
    }

    g_autofree char *name = g_strndup(*text, strspn(*text, "abcdefghijklmnopqrstuvwxyz_"));
    g_autoptr(GArray) integers = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GPtrArray) types =
        g_ptr_array_new_with_free_func((GDestroyNotify)weft_file_type_free);
    *text += strlen(name);
    if (depth > MAX_DEPTH || *(*text)++ != '(' || !read_numbers(text, integers) ||
        !read_numbers(text, addresses))
        return NULL;
    do {
        WeftFileType *item = read_type(text, depth + 1);

        if (!item)
            return NULL;
        g_ptr_array_add(types, item);
    } while (*(*text)++ == ' ');
    return (*text)[-1] == ')' && build(&type, name, &(Contents){integers, addresses, types})
               ? g_steal_pointer(&type)
               : NULL;
}

WeftFileType *
weft_file_type_parse(const char *shape)
{
    g_autoptr(WeftFileType) type = read_type(&shape, 0);
    guint64 end = 0;

    for (guint i = 0; type && i < type->stripes->len; i++) {
        const WeftStripe *stripe = &g_array_index(type->stripes, WeftStripe, i);

        if (stripe->offset < end || (stripe->count > 1 && stripe->stride < stripe->length))
            return NULL;
        end = weft_stripe_get_end(stripe);
    }
    return type && !*shape && type->size > 0 && type->extent >= type->size ? g_steal_pointer(&type)
                                                                           : NULL;
}

/* Appends the bytes in @wanted of one copy of @type, which lies at @origin. */
static void
add_part(const WeftFileType *type, guint64 origin, WeftRowRange wanted, guint first,
         GArray *stripes)
{
    guint64 before = 0;

    for (guint i = 0; i < type->stripes->len && wanted.first < wanted.end; i++) {
        const WeftStripe *own = &g_array_index(type->stripes, WeftStripe, i);
        const guint64 end = MIN(before + own->length * own->count, wanted.end);

        while (wanted.first < end) {
            const guint64 inner = (wanted.first - before) % own->length;
            const guint64 length = MIN(own->length - inner, end - wanted.first);
            const guint64 count = length == own->length ? (end - wanted.first) / length : 1;

            weft_stripes_append(
                stripes, first,
                (WeftStripe){origin + own->offset +
                                 (wanted.first - before) / own->length * own->stride + inner,
                             length, own->stride, count});
            wanted.first += length * count;
        }
        before += own->length * own->count;
    }
}

/* How many of its bytes lie before @offset; G_MAXUINT64 if that is none of them. */
static guint64
count_before(const WeftFileType *type, guint64 offset)
{
    guint64 before = 0;

    for (guint i = 0; i < type->stripes->len; i++) {
        const WeftStripe *own = &g_array_index(type->stripes, WeftStripe, i);

        if (offset >= own->offset && offset < weft_stripe_get_end(own)) {
            const guint64 piece = own->count > 1 ? (offset - own->offset) / own->stride : 0;
            const guint64 inner = offset - own->offset - piece * own->stride;

            return inner < own->length ? before + piece * own->length + inner : G_MAXUINT64;
        }
        before += own->length * own->count;
    }
    return G_MAXUINT64;
}

gboolean
weft_file_type_locate(const WeftFileType *type, guint64 displacement, guint64 offset, guint64 bytes,
                      guint most, GArray *stripes)
{
    const guint64 start = g_array_index(type->stripes, WeftStripe, 0).offset;
    const guint first = stripes->len;

    if (displacement > offset || offset - displacement < start ||
        (double)offset + ((double)bytes / (double)type->size + 2) * (double)type->extent >
            MAX_BYTES)
        return FALSE;

    guint64 origin = displacement + (offset - displacement - start) / type->extent * type->extent;
    const guint64 skipped = count_before(type, offset - origin);
    if (skipped == G_MAXUINT64)
        return FALSE;

    const guint64 head = skipped > 0 ? MIN(type->size - skipped, bytes) : 0;
    const guint64 n_whole = (bytes - head) / type->size;
    add_part(type, origin, (WeftRowRange){skipped, skipped + head}, first, stripes);
    origin += skipped > 0 ? type->extent : 0;

    const gboolean fits =
        repeat(stripes, first, most, type, (WeftStripe){origin, 0, type->extent, n_whole});
    add_part(type, origin + n_whole * type->extent, (WeftRowRange){0, (bytes - head) % type->size},
             first, stripes);
    if (fits && stripes->len - first <= most)
        return TRUE;
    g_array_set_size(stripes, first);
    return FALSE;
}
