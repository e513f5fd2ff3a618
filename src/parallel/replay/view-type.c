#include "config.h"

#include "parallel/replay/view-type.h"

#include <string.h>

enum {
    /* MPI lists every piece of a view in memory. */
    MAX_PIECES = 1 << 26,
};

/* A constructor's arguments, as MPI_Type_get_contents gives them. */
typedef struct {
    int *integers;
    gsize n_integers;
    const MPI_Aint *addresses;
    gsize n_addresses;
    const MPI_Datatype *types;
    gsize n_types;
} Contents;

MPI_Datatype
weft_view_type_new_basic(guint32 size)
{
    MPI_Datatype known[] = {MPI_BYTE, MPI_INT16_T, MPI_INT32_T, MPI_INT64_T, MPI_C_DOUBLE_COMPLEX};
    MPI_Datatype type;

    for (guint i = 0; i < G_N_ELEMENTS(known); i++) {
        if (size == 1U << i)
            return known[i];
    }
    WEFT_CHECK(MPI_Type_contiguous((int)size, MPI_BYTE, &type));
    WEFT_CHECK(MPI_Type_commit(&type));
    return type;
}

void
weft_view_type_free(MPI_Datatype type)
{
    int counts[3];
    int combiner = MPI_COMBINER_NAMED;

    if (type != MPI_DATATYPE_NULL)
        MPI_Type_get_envelope(type, &counts[0], &counts[1], &counts[2], &combiner);
    if (combiner != MPI_COMBINER_NAMED)
        MPI_Type_free(&type);
}

static gboolean
is_call(const char *name, const Contents *contents, const char *wanted, gsize n_integers,
        gsize n_addresses, gsize n_types)
{
    return g_str_equal(name, wanted) && contents->n_integers == n_integers &&
           contents->n_addresses == n_addresses && contents->n_types == n_types;
}

static int
get_order(const Contents *contents)
{
    return contents->integers[contents->n_integers - 1] ? MPI_ORDER_FORTRAN : MPI_ORDER_C;
}

static int
build_distributed(const Contents *contents, gsize n, MPI_Datatype *type)
{
    const int distributions[] = {MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_NONE};
    int *sizes = contents->integers + 3;
    int *kinds = sizes + n;
    int *blocks = kinds + n;

    for (gsize i = 0; i < n; i++) {
        kinds[i] = distributions[(guint)kinds[i] % G_N_ELEMENTS(distributions)];
        blocks[i] = blocks[i] > 0 ? blocks[i] : MPI_DISTRIBUTE_DFLT_DARG;
        /* Some MPIs divide by these before they look at them. */
        if (blocks[n + i] < 1)
            return MPI_ERR_ARG;
    }
    return MPI_Type_create_darray(contents->integers[0], contents->integers[1], (int)n, sizes,
                                  kinds, blocks, blocks + n, get_order(contents),
                                  contents->types[0], type);
}

static int
build(const char *name, const Contents *contents, MPI_Datatype *type)
{
    const int *integers = contents->integers;
    const MPI_Aint *addresses = contents->addresses;
    const int count = contents->n_integers > 0 ? integers[0] : 0;
    const gsize n = (gsize)MAX(count, 0);
    const gsize n_dimensions = contents->n_integers > 2 ? (gsize)MAX(integers[2], 0) : 0;
    MPI_Datatype item = contents->types[0];

    if (is_call(name, contents, "dup", 0, 0, 1))
        return MPI_Type_dup(item, type);
    if (is_call(name, contents, "contiguous", 1, 0, 1))
        return MPI_Type_contiguous(count, item, type);
    if (is_call(name, contents, "vector", 3, 0, 1))
        return MPI_Type_vector(count, integers[1], integers[2], item, type);
    if (is_call(name, contents, "hvector", 2, 1, 1))
        return MPI_Type_create_hvector(count, integers[1], addresses[0], item, type);
    if (is_call(name, contents, "indexed", 1 + 2 * n, 0, 1))
        return MPI_Type_indexed(count, integers + 1, integers + 1 + n, item, type);
    if (is_call(name, contents, "hindexed", 1 + n, n, 1))
        return MPI_Type_create_hindexed(count, integers + 1, addresses, item, type);
    if (is_call(name, contents, "indexed_block", 2 + n, 0, 1))
        return MPI_Type_create_indexed_block(count, integers[1], integers + 2, item, type);
    if (is_call(name, contents, "hindexed_block", 2, n, 1))
        return MPI_Type_create_hindexed_block(count, integers[1], addresses, item, type);
    if (is_call(name, contents, "struct", 1 + n, n, n))
        return MPI_Type_create_struct(count, integers + 1, addresses, contents->types, type);
    if (is_call(name, contents, "subarray", 2 + 3 * n, 0, 1))
        return MPI_Type_create_subarray(count, integers + 1, integers + 1 + n, integers + 1 + 2 * n,
                                        get_order(contents), item, type);
    if (is_call(name, contents, "darray", 4 + 4 * n_dimensions, 0, 1))
        return build_distributed(contents, n_dimensions, type);
    if (is_call(name, contents, "resized", 0, 2, 1))
        return MPI_Type_create_resized(item, addresses[0], addresses[1], type);
    return MPI_ERR_TYPE;
}

/* Up to a semicolon, and past it. */
static GArray *
read_numbers(const char **text, gboolean are_addresses)
{
    GArray *numbers = g_array_new(TRUE, FALSE, are_addresses ? sizeof(MPI_Aint) : sizeof(int));

    while (**text != ';') {
        char *end = NULL;
        const gint64 number = g_ascii_strtoll(*text, &end, 10);
        const MPI_Aint address = (MPI_Aint)number;
        const int integer = (int)CLAMP(number, G_MININT, G_MAXINT);

        g_array_append_vals(numbers, are_addresses ? (gconstpointer)&address : &integer, 1);
        *text = end;
    }
    ++*text;
    return numbers;
}

/* The syntax and the depth have been checked by weft_file_type_parse. */
static MPI_Datatype
read_type(const char **text)
{
    char *end = NULL;
    const gint64 size = g_ascii_strtoll(*text, &end, 10);

    if (end != *text) {
        *text = end;
        return weft_view_type_new_basic((guint32)CLAMP(size, 0, G_MAXINT));
    }

    g_autofree char *name = g_strndup(*text, strcspn(*text, "("));
    *text += strlen(name) + 1;

    g_autoptr(GArray) integers = read_numbers(text, FALSE);
    g_autoptr(GArray) addresses = read_numbers(text, TRUE);
    g_autoptr(GArray) types = g_array_new(FALSE, FALSE, sizeof(MPI_Datatype));
    MPI_Datatype type = MPI_DATATYPE_NULL;
    gboolean is_whole = TRUE;
    do {
        MPI_Datatype item = read_type(text);

        is_whole &= item != MPI_DATATYPE_NULL;
        g_array_append_val(types, item);
    } while (*(*text)++ == ' ');

    const Contents contents = {(gpointer)integers->data,  integers->len,
                               (gpointer)addresses->data, addresses->len,
                               (gpointer)types->data,     types->len};
    if (!is_whole || build(name, &contents, &type) != MPI_SUCCESS)
        type = MPI_DATATYPE_NULL;
    for (guint i = 0; i < types->len; i++)
        weft_view_type_free(contents.types[i]);
    return type;
}

static guint64
count_pieces(const WeftFileType *type)
{
    guint64 count = 0;

    for (guint i = 0; i < type->stripes->len; i++)
        count = weft_size_add(count, g_array_index(type->stripes, WeftStripe, i).count);
    return count;
}

/* MPI pads a structure, which a shape does not show; and it no longer has the markers of bounds. */
static MPI_Datatype
agree_on_extent(MPI_Datatype type, WeftFileType *flat)
{
    MPI_Datatype resized = MPI_DATATYPE_NULL;
    MPI_Count start = 0;
    MPI_Count extent = 0;

    MPI_Type_get_extent_x(type, &start, &extent);
    if (extent >= (MPI_Count)flat->extent) {
        flat->extent = (guint64)extent;
        return type;
    }
    WEFT_CHECK(MPI_Type_create_resized(type, (MPI_Aint)flat->lower_bound, (MPI_Aint)flat->extent,
                                       &resized));
    weft_view_type_free(type);
    return resized;
}

MPI_Datatype
weft_view_type_new(WeftReplayView *view)
{
    const char *text = view->shape;
    MPI_Datatype type =
        view->type && count_pieces(view->type) <= MAX_PIECES ? read_type(&text) : MPI_DATATYPE_NULL;
    MPI_Count size = 0;

    if (type != MPI_DATATYPE_NULL)
        MPI_Type_size_x(type, &size);
    if (size <= 0 || (guint64)size != view->type->size) {
        weft_view_type_free(type);
        weft_replay_view_forget_gaps(view);
        return MPI_DATATYPE_NULL;
    }
    type = agree_on_extent(type, view->type);
    WEFT_CHECK(MPI_Type_commit(&type));
    return type;
}
