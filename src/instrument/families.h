/* The MPI libraries that share a recorder, and a symbol that only each has. */
#pragma once

static const struct {
    const char *symbol;
    const char *adapter;
} weft_families[] = {
    {"ompi_mpi_comm_world", "openmpi"},
    {"MPIR_Dup_fn", "mpich"},
};

/* The library that has it is the MPI. No tool stands in for it. */
#define WEFT_MPI_SYMBOL "PMPI_Get_version"
