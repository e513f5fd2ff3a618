#include "config.h"

#include "trace/mpi-names.h"

#include <string.h>

/* Patterns for the lower-case name after "mpi_". The first group that matches counts. */
static const struct {
    WeftCategory category;
    const char *patterns;
} families[] = {
    {WEFT_CATEGORY_WAITING,
     "wait waitall waitany waitsome test testall testany testsome probe iprobe mprobe improbe "
     "request_get_status* parrived win_wait win_test win_complete win_flush* win_unlock*"},
    {WEFT_CATEGORY_POINT_TO_POINT,
     "send bsend rsend ssend isend ibsend irsend issend recv irecv mrecv imrecv sendrecv "
     "sendrecv_replace isendrecv* start startall "
     "pready* put get accumulate get_accumulate rput rget raccumulate rget_accumulate fetch_and_op "
     "compare_and_swap"},
    {WEFT_CATEGORY_MPI_OTHER, "neighbor_*_init"},
    {WEFT_CATEGORY_COLLECTIVE, "barrier bcast gather gatherv scatter scatterv allgather allgatherv "
                               "alltoall alltoallv alltoallw reduce allreduce "
                               "reduce_scatter reduce_scatter_block scan exscan neighbor_* "
                               "ibarrier ibcast igather igatherv iscatter iscatterv "
                               "iallgather iallgatherv ialltoall ialltoallv ialltoallw ireduce "
                               "iallreduce ireduce_scatter ireduce_scatter_block "
                               "iscan iexscan ineighbor_* win_fence"},
    {WEFT_CATEGORY_IO, "file_*"},
    {WEFT_CATEGORY_MPI_OTHER,
     "init init_thread initialized finalize finalized abort cancel pcontrol wtime wtick pack "
     "pack_* unpack unpack_* "
     "send_init ?send_init recv_init alloc_mem free_mem dims_create reduce_local query_thread "
     "is_thread_main topo_test "
     "test_cancelled get_address get_count get_elements* get_version get_library_version "
     "get_processor_name "
     "buffer_attach buffer_detach request_free attr_* cart_* cartdim_get comm_* dist_graph_* "
     "errhandler_* graph_* "
     "graphdims_get group_* info_* intercomm_* keyval_* op_* status_* type_* win_*"},
};

static gboolean
find_family(const char *word, WeftCategory *category)
{
    for (guint i = 0; i < G_N_ELEMENTS(families); i++) {
        g_auto(GStrv) patterns = g_strsplit(families[i].patterns, " ", -1);

        for (char **pattern = patterns; *pattern; pattern++) {
            if (g_pattern_match_simple(*pattern, word)) {
                *category = families[i].category;
                return TRUE;
            }
        }
    }
    return FALSE;
}

static void
strip_suffix(char *word, const char *suffix)
{
    if (g_str_has_suffix(word, suffix))
        word[strlen(word) - strlen(suffix)] = '\0';
}

char *
weft_mpi_name_dup_canonical(const char *name, WeftCategory *category)
{
    static const char prefix[] = "MPI_";
    static const char *const fortran_suffixes[] = {"_", "_", "_f08ts", "_f08", "_fts", "_f"};

    if (g_ascii_strncasecmp(name, prefix, strlen(prefix)) != 0)
        return NULL;

    const char *rest = name + strlen(prefix);
    g_autofree char *word = g_ascii_strdown(rest, -1);
    if (word[strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789_")] != '\0')
        return NULL;
    for (guint i = 0; i < G_N_ELEMENTS(fortran_suffixes); i++)
        strip_suffix(word, fortran_suffixes[i]);

    /* The variants for large counts belong to the same families. */
    g_autofree char *stem = g_strdup(word);
    strip_suffix(stem, "_c");
    if (find_family(stem, category)) {
        word[0] = g_ascii_toupper(word[0]);
        return g_strconcat(prefix, word, NULL);
    }

    /* The standard reserves its own spelling; "mpi_helper" may be the user's. */
    if (!g_str_has_prefix(name, prefix) || !g_ascii_isupper(rest[0]))
        return NULL;
    *category = WEFT_CATEGORY_MPI_OTHER;
    return g_strdup(name);
}
