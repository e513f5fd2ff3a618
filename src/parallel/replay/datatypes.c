#include "config.h"

#include "parallel/replay/datatypes.h"

enum {
    MAX_KEPT = 1024,
    HUGE_PIECE = 1 << 30,
};

static MPI_Datatype
make(guint64 size)
{
    MPI_Datatype type;

    if (size <= G_MAXINT) {
        WEFT_CHECK(MPI_Type_contiguous((int)size, MPI_BYTE, &type));
    } else {
        const int lengths[] = {(int)(size / HUGE_PIECE), (int)(size % HUGE_PIECE)};
        const MPI_Aint offsets[] = {0, (MPI_Aint)(size - size % HUGE_PIECE)};
        MPI_Datatype parts[] = {make(HUGE_PIECE), MPI_BYTE};

        WEFT_CHECK(MPI_Type_create_struct(2, lengths, offsets, parts, &type));
        MPI_Type_free(&parts[0]);
    }
    WEFT_CHECK(MPI_Type_commit(&type));
    return type;
}

/* One element of that size. It is valid until the next trim. */
static MPI_Datatype
get_type(WeftDatatypes *datatypes, guint64 size)
{
    /* MPI has faster paths for its own types, and the program's were mostly such. */
    if (size > 0 && weft_datatypes_find_unit(size) == size)
        return size == 1 ? MPI_BYTE : weft_datatypes_get_integer((guint32)size);

    guint64 position = weft_id_map_lookup(&datatypes->positions, size);
    if (position == WEFT_ID_ABSENT) {
        MPI_Datatype type = make(size);

        if (!datatypes->types)
            datatypes->types = g_array_new(FALSE, FALSE, sizeof(MPI_Datatype));
        position = datatypes->types->len;
        g_array_append_val(datatypes->types, type);
        weft_id_map_insert(&datatypes->positions, size, position);
    }
    return g_array_index(datatypes->types, MPI_Datatype, position);
}

WeftElements
weft_datatypes_describe(WeftDatatypes *datatypes, guint64 bytes, guint32 type_size)
{
    guint64 size = type_size > 0 && bytes % type_size == 0 ? type_size : 1;

    if (bytes / size > G_MAXINT)
        size = bytes;
    return (WeftElements){(int)(bytes / size), get_type(datatypes, size)};
}

void
weft_datatypes_clear(WeftDatatypes *datatypes)
{
    for (guint i = 0; datatypes->types && i < datatypes->types->len; i++)
        MPI_Type_free(&g_array_index(datatypes->types, MPI_Datatype, i));
    g_clear_pointer(&datatypes->types, g_array_unref);
    weft_id_map_clear(&datatypes->positions);
}

void
weft_datatypes_trim(WeftDatatypes *datatypes)
{
    if (datatypes->positions.length > MAX_KEPT)
        weft_datatypes_clear(datatypes);
}

guint32
weft_datatypes_find_unit(guint64 bytes)
{
    const guint64 bits = bytes | sizeof(guint64);

    return (guint32)(bits & -bits);
}

MPI_Datatype
weft_datatypes_get_integer(guint32 unit)
{
    if (unit == sizeof(guint64))
        return MPI_UINT64_T;
    if (unit == sizeof(guint32))
        return MPI_UINT32_T;
    return unit == sizeof(guint16) ? MPI_UINT16_T : MPI_UINT8_T;
}

WeftElements
weft_datatypes_describe_integers(guint64 bytes)
{
    const guint32 unit = weft_datatypes_find_unit(bytes);

    /* MPI refuses the negative count. */
    return (WeftElements){bytes / unit > G_MAXINT ? -1 : (int)(bytes / unit),
                          weft_datatypes_get_integer(unit)};
}
