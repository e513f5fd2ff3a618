#include "config.h"

#include "instrument/mpi/shape.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_ITEMS = 100000,
    MAX_DEPTH = 64,
};

typedef struct {
    int n_integers;
    int n_addresses;
    int n_types;
    int combiner;
} Envelope;

static Envelope
get_envelope(MPI_Datatype type)
{
    Envelope envelope = {.combiner = MPI_COMBINER_NAMED};

    weft_mpi.Type_get_envelope(type, &envelope.n_integers, &envelope.n_addresses, &envelope.n_types,
                               &envelope.combiner);
    return envelope;
}

/* NULL for a basic type. */
static const char *
name_constructor(int combiner)
{
    static const struct {
        int combiner;
        const char *name;
    } names[] = {
        {MPI_COMBINER_DUP, "dup"},
        {MPI_COMBINER_CONTIGUOUS, "contiguous"},
        {MPI_COMBINER_VECTOR, "vector"},
        {MPI_COMBINER_HVECTOR, "hvector"},
        {MPI_COMBINER_INDEXED, "indexed"},
        {MPI_COMBINER_HINDEXED, "hindexed"},
        {MPI_COMBINER_INDEXED_BLOCK, "indexed_block"},
        {MPI_COMBINER_HINDEXED_BLOCK, "hindexed_block"},
        {MPI_COMBINER_STRUCT, "struct"},
        {MPI_COMBINER_SUBARRAY, "subarray"},
        {MPI_COMBINER_DARRAY, "darray"},
        {MPI_COMBINER_RESIZED, "resized"},
    };

    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (names[i].combiner == combiner)
            return names[i].name;
    }
    return NULL;
}

/* Orders and distributions have other values in each MPI. Here C's order is 0 and Fortran's 1;
 * block is 0, cyclic 1 and none 2; and a default block size is -1. */
static void
translate_constants(const Envelope *envelope, int *integers)
{
    if (envelope->combiner == MPI_COMBINER_SUBARRAY || envelope->combiner == MPI_COMBINER_DARRAY)
        integers[envelope->n_integers - 1] =
            integers[envelope->n_integers - 1] == MPI_ORDER_FORTRAN;
    for (int i = 0; envelope->combiner == MPI_COMBINER_DARRAY && i < integers[2]; i++) {
        int *distribution = &integers[3 + integers[2] + i];
        int *block = distribution + integers[2];

        *distribution =
            *distribution == MPI_DISTRIBUTE_NONE ? 2 : *distribution == MPI_DISTRIBUTE_CYCLIC;
        *block = *block == MPI_DISTRIBUTE_DFLT_DARG ? -1 : *block;
    }
}

/* Takes the number of its items from *budget, and returns false once that is spent. */
static bool
describe(FILE *text, MPI_Datatype type, int depth, long *budget)
{
    const Envelope envelope = get_envelope(type);
    const char *name = name_constructor(envelope.combiner);

    *budget -= (long)envelope.n_integers + envelope.n_addresses + envelope.n_types;
    if (!name)
        return fprintf(text, "%" PRIu64, weft_mpi_get_type_size(1, type)) > 0;
    if (*budget < 0 || depth > MAX_DEPTH)
        return false;

    int *integers = calloc((size_t)envelope.n_integers + 1, sizeof *integers);
    MPI_Aint *addresses = calloc((size_t)envelope.n_addresses + 1, sizeof *addresses);
    MPI_Datatype *types = calloc((size_t)envelope.n_types + 1, sizeof(MPI_Datatype));
    bool is_whole =
        integers && addresses && types &&
        weft_mpi.Type_get_contents(type, envelope.n_integers, envelope.n_addresses,
                                   envelope.n_types, integers, addresses, types) == MPI_SUCCESS;

    if (is_whole) {
        translate_constants(&envelope, integers);
        fprintf(text, "%s(", name);
        for (int i = 0; i < envelope.n_integers; i++)
            fprintf(text, i ? " %d" : "%d", integers[i]);
        fputc(';', text);
        for (int i = 0; i < envelope.n_addresses; i++)
            fprintf(text, i ? " %jd" : "%jd", (intmax_t)addresses[i]);
        for (int i = 0; i < envelope.n_types; i++) {
            fputc(i ? ' ' : ';', text);
            is_whole &= describe(text, types[i], depth + 1, budget);
            if (name_constructor(get_envelope(types[i]).combiner))
                weft_mpi.Type_free(&types[i]);
        }
        fputc(')', text);
    }
    free(integers);
    free(addresses);
    free(types);
    return is_whole;
}

char *
weft_shape_dup(MPI_Datatype type)
{
    char *shape = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&shape, &size);
    long budget = MAX_ITEMS;

    if (!text)
        return NULL;

    bool is_whole = describe(text, type, 0, &budget);
    if (fclose(text) == 0 && is_whole)
        return shape;
    free(shape);
    return NULL;
}
