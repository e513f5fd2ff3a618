/* Writes the trace of a made-up stencil code through libotf2: nested functions, a halo swap with
 * four neighbours, and an Allreduce every few steps, with uneven times.
 *
 *   generate FOLDER RANKS EVENTS [undeclared] [--per-node N] [--outlier RANK] [--split]
 *
 * The outlier computes much longer before each Allreduce, in which all others wait for it. With
 * --split, each row and each column of the grid has a communicator, and reduces on it. */
#include "config.h"

#include "journal/folder.h"
#include "journal/output.h"
#include "trace/files.h"
#include "trace/workers.h"

#include <glib/gstdio.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    N_NEIGHBOURS = 4,
    STEPS_PER_REDUCTION = 5,
    EVENTS_PER_STEP = 8 + 6 * N_NEIGHBOURS + 2 * N_NEIGHBOURS,
    STEP_NS = 100000,
    CALL_NS = 400,
    /* Shares of a step, in hundredths, at which its parts end at the latest. */
    POSTED = 10,
    COMPUTED = 75,
    EXCHANGED = 85,
    REDUCED = 98,
    LARGEST_HALO_BYTES = 32768,
    OUTLIER_DELAY_NS = 2 * STEP_NS,
    /* The steps between two reductions of all in which the rows and the columns have theirs. */
    ROW_STEP = 1,
    COLUMN_STEP = 2,
    USUAL_RANKS_PER_NODE = 128,
    /* libotf2 searches a list of an archive's locations for each new one, so each of these many
     * ranks get an archive of their own, from which their files are moved. */
    MAX_RANKS_PER_BATCH = 256,
    MIN_BATCHES = 16,
    WORLD = 0,
};

typedef enum {
    MAIN,
    STEP,
    EXCHANGE,
    SOLVE,
    IRECV,
    ISEND,
    WAITALL,
    ALLREDUCE,
    N_REGIONS,
} Region;

static const char *const region_names[N_REGIONS] = {
    "main", "step", "exchange", "solve", "MPI_Irecv", "MPI_Isend", "MPI_Waitall", "MPI_Allreduce"};

typedef struct {
    const char *folder;
    guint32 n_ranks;
    guint32 row_length;
    guint32 ranks_per_node;
    guint32 ranks_per_batch;
    gint outlier; /* or -1 */
    gboolean is_split;
    gboolean is_declared;
    guint64 least_events; /* of each rank */
    atomic_uint_fast64_t events_per_rank;
    atomic_bool has_failed;
} Run;

typedef struct {
    const Run *run;
    guint32 id;
    OTF2_EvtWriter *events;
    GRand *random;
    OTF2_TimeStamp time;
    guint64 last_request;
    guint32 neighbours[N_NEIGHBOURS];
} Rank;

static OTF2_TimeStamp
tick(Rank *rank)
{
    return rank->time += (guint64)g_rand_int_range(rank->random, CALL_NS / 8, CALL_NS);
}

static void
pass_until(Rank *rank, OTF2_TimeStamp step_start, int earliest, int latest)
{
    OTF2_TimeStamp time =
        step_start +
        (guint64)g_rand_int_range(rank->random, earliest * STEP_NS / 100, latest * STEP_NS / 100);

    rank->time = MAX(rank->time, time);
}

static void
enter(Rank *rank, Region region)
{
    OTF2_EvtWriter_Enter(rank->events, NULL, tick(rank), region);
}

static void
leave(Rank *rank, Region region)
{
    OTF2_EvtWriter_Leave(rank->events, NULL, tick(rank), region);
}

static guint64
get_halo_bytes(guint32 tag)
{
    return LARGEST_HALO_BYTES >> (tag / 2);
}

static guint32
count_rows(const Run *run)
{
    return (run->n_ranks + run->row_length - 1) / run->row_length;
}

static OTF2_TimeStamp
get_step_start(const Run *run, guint64 step)
{
    const guint64 n_reductions = (step + STEPS_PER_REDUCTION - 1) / STEPS_PER_REDUCTION;

    return step * STEP_NS + (run->outlier < 0 ? 0 : n_reductions * OUTLIER_DELAY_NS);
}

/* It ends just before the next step. */
static void
reduce(Rank *rank, guint64 step, OTF2_CommRef communicator, guint32 n_members)
{
    enter(rank, ALLREDUCE);
    OTF2_EvtWriter_MpiCollectiveBegin(rank->events, NULL, tick(rank));
    pass_until(rank, get_step_start(rank->run, step + 1) - STEP_NS, REDUCED - 2, REDUCED);
    OTF2_EvtWriter_MpiCollectiveEnd(rank->events, NULL, tick(rank), OTF2_COLLECTIVE_OP_ALLREDUCE,
                                    communicator, OTF2_COLLECTIVE_ROOT_NONE,
                                    n_members * sizeof(double), n_members * sizeof(double));
    leave(rank, ALLREDUCE);
}

static void
write_step(Rank *rank, guint64 step)
{
    const Run *run = rank->run;
    const OTF2_TimeStamp start = get_step_start(run, step);
    const guint64 first_request = rank->last_request + 1;

    pass_until(rank, start, 1, 2);
    enter(rank, STEP);
    enter(rank, EXCHANGE);
    for (guint32 side = 0; side < N_NEIGHBOURS; side++) {
        enter(rank, IRECV);
        OTF2_EvtWriter_MpiIrecvRequest(rank->events, NULL, tick(rank), ++rank->last_request);
        leave(rank, IRECV);
        enter(rank, ISEND);
        OTF2_EvtWriter_MpiIsend(rank->events, NULL, tick(rank), rank->neighbours[side], 0, side,
                                get_halo_bytes(side), ++rank->last_request);
        leave(rank, ISEND);
    }
    leave(rank, EXCHANGE);
    enter(rank, SOLVE);
    pass_until(rank, start, POSTED + (int)(step / 256 + rank->neighbours[0]) % 48, COMPUTED);
    if ((gint)rank->id == run->outlier && step % STEPS_PER_REDUCTION == 0)
        pass_until(rank, start + OUTLIER_DELAY_NS, COMPUTED, EXCHANGED);
    leave(rank, SOLVE);

    enter(rank, WAITALL);
    pass_until(rank, start, COMPUTED, EXCHANGED);
    for (guint32 side = 0; side < N_NEIGHBOURS; side++) {
        guint64 request = first_request + 2 * (guint64)side;

        OTF2_EvtWriter_MpiIrecv(rank->events, NULL, tick(rank), rank->neighbours[side], 0, side ^ 1,
                                get_halo_bytes(side), request);
        OTF2_EvtWriter_MpiIsendComplete(rank->events, NULL, tick(rank), request + 1);
    }
    leave(rank, WAITALL);

    if (step % STEPS_PER_REDUCTION == 0)
        reduce(rank, step, WORLD, run->n_ranks);
    else if (run->is_split && step % STEPS_PER_REDUCTION == ROW_STEP)
        reduce(rank, step, 1 + rank->id / run->row_length, run->row_length);
    else if (run->is_split && step % STEPS_PER_REDUCTION == COLUMN_STEP)
        reduce(rank, step, 1 + count_rows(run) + rank->id % run->row_length, count_rows(run));
    leave(rank, STEP);
}

/* One that divides the ranks, if that leaves the grid near to a square. */
static guint32
choose_row_length(guint32 n_ranks)
{
    guint64 side = 1;

    while (side * side < n_ranks)
        side++;
    for (guint64 length = side; length <= 2 * side; length++) {
        if (n_ranks % length == 0)
            return (guint32)length;
    }
    return (guint32)side;
}

static gboolean
is_torus(const Run *run)
{
    return run->n_ranks % run->row_length == 0;
}

/* Off a torus, the rows run on into each other. */
static guint32
get_next_in_row(const Run *run, guint32 id, int direction)
{
    const guint32 row = run->row_length;

    if (!is_torus(run))
        return (id + (direction > 0 ? 1 : run->n_ranks - 1)) % run->n_ranks;
    return id / row * row + (id + (direction > 0 ? 1 : row - 1)) % row;
}

static guint64
write_rank(OTF2_Archive *archive, const Run *run, guint32 id)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(id);
    const guint32 n_ranks = run->n_ranks;
    const guint32 row = run->row_length;
    guint64 n_written = 0;

    Rank rank = {run,
                 id,
                 OTF2_Archive_GetEvtWriter(archive, id),
                 random,
                 0,
                 0,
                 {get_next_in_row(run, id, 1), get_next_in_row(run, id, -1), (id + row) % n_ranks,
                  (id + n_ranks - row % n_ranks) % n_ranks}};
    if (!rank.events)
        return 0;
    enter(&rank, MAIN);
    for (guint64 step = 0; n_written < run->least_events; step++) {
        write_step(&rank, step);
        OTF2_EvtWriter_GetNumberOfEvents(rank.events, &n_written);
    }
    leave(&rank, MAIN);
    OTF2_Archive_CloseEvtWriter(archive, rank.events);
    OTF2_Archive_CloseDefWriter(archive, OTF2_Archive_GetDefWriter(archive, id));
    return n_written + 1;
}

static gboolean
move_file(const char *from, const char *to, guint32 rank, const char *suffix)
{
    g_autofree char *source = g_strdup_printf("%s/" WEFT_ARCHIVE_NAME "/%u.%s", from, rank, suffix);
    g_autofree char *target = g_strdup_printf("%s/" WEFT_ARCHIVE_NAME "/%u.%s", to, rank, suffix);

    return g_rename(source, target) == 0;
}

static gboolean
write_batch(Run *run, guint32 first)
{
    const guint32 end = MIN(first + run->ranks_per_batch, run->n_ranks);
    g_autofree char *folder = g_strdup_printf("%s/batch-%u", run->folder, first);
    WeftFailure failure;
    OTF2_Archive *archive = weft_output_open(folder, OTF2_CHUNK_SIZE_MIN, &failure);

    if (!archive)
        return FALSE;
    OTF2_Archive_OpenEvtFiles(archive);
    OTF2_Archive_OpenDefFiles(archive);
    for (guint32 rank = first; rank < end; rank++)
        run->events_per_rank = write_rank(archive, run, rank);
    OTF2_Archive_CloseDefFiles(archive);
    OTF2_Archive_CloseEvtFiles(archive);

    gboolean is_written = weft_output_close(archive, folder, &failure);
    for (guint32 rank = first; rank < end && is_written; rank++)
        is_written = move_file(folder, run->folder, rank, "evt") &&
                     move_file(folder, run->folder, rank, "def");
    weft_files_remove_tree(folder);
    return is_written;
}

static void
write_batches(WeftTasks *tasks, gpointer shared)
{
    Run *run = shared;

    for (gsize batch; weft_tasks_take(tasks, &batch) && !run->has_failed;) {
        if (!write_batch(run, (guint32)batch * run->ranks_per_batch))
            run->has_failed = TRUE;
    }
}

typedef struct {
    OTF2_GlobalDefWriter *writer;
    OTF2_StringRef n_strings;
} Definitions;

static OTF2_StringRef G_GNUC_PRINTF(2, 3)
    write_string(Definitions *definitions, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    OTF2_GlobalDefWriter_WriteString(definitions->writer, definitions->n_strings, text);
    return definitions->n_strings++;
}

/* A run on one node has only the root. */
static void
write_system(Definitions *definitions, const Run *run)
{
    OTF2_GlobalDefWriter *writer = definitions->writer;
    const OTF2_StringRef thread = write_string(definitions, "Master thread");
    const gboolean has_nodes = run->n_ranks > run->ranks_per_node;
    const OTF2_StringRef kind = has_nodes ? write_string(definitions, "node") : MAIN;

    OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, MAIN, MAIN,
                                             OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    for (guint32 node = 0; has_nodes && node <= (run->n_ranks - 1) / run->ranks_per_node; node++)
        OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 1 + node,
                                                 write_string(definitions, "n%u", node), kind, 0);
    for (guint32 rank = 0; rank < run->n_ranks; rank++) {
        OTF2_GlobalDefWriter_WriteLocationGroup(
            writer, rank, write_string(definitions, "MPI Rank %u", rank),
            OTF2_LOCATION_GROUP_TYPE_PROCESS, has_nodes ? 1 + rank / run->ranks_per_node : 0,
            OTF2_UNDEFINED_LOCATION_GROUP);
        OTF2_GlobalDefWriter_WriteLocation(writer, rank, thread, OTF2_LOCATION_TYPE_CPU_THREAD,
                                           run->events_per_rank, rank);
    }
}

/* Of the ranks from @first up to @end, at a distance of @stride. */
static void
write_group(OTF2_GlobalDefWriter *writer, OTF2_GroupRef id, OTF2_StringRef name, guint32 first,
            guint32 end, guint32 stride)
{
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(guint64));

    for (guint64 rank = first; rank < end; rank += stride)
        g_array_append_val(members, rank);
    OTF2_GlobalDefWriter_WriteGroup(
        writer, id, name, id == 0 ? OTF2_GROUP_TYPE_COMM_LOCATIONS : OTF2_GROUP_TYPE_COMM_GROUP,
        OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, members->len,
        (const guint64 *)(gconstpointer)members->data);
}

static void
write_communicators(Definitions *definitions, const Run *run, OTF2_StringRef world)
{
    OTF2_GlobalDefWriter *writer = definitions->writer;
    const guint32 n_rows = count_rows(run);

    write_group(writer, 0, world, 0, run->n_ranks, 1);
    write_group(writer, 1 + WORLD, world, 0, run->n_ranks, 1);
    OTF2_GlobalDefWriter_WriteComm(writer, WORLD, world, 1 + WORLD, OTF2_UNDEFINED_COMM,
                                   OTF2_COMM_FLAG_NONE);
    if (!run->is_split)
        return;

    const OTF2_StringRef unnamed = write_string(definitions, "%s", "");
    for (guint32 line = 0; line < n_rows + run->row_length; line++) {
        if (line < n_rows)
            write_group(writer, 2 + line, unnamed, line * run->row_length,
                        MIN((line + 1) * run->row_length, run->n_ranks), 1);
        else
            write_group(writer, 2 + line, unnamed, line - n_rows, run->n_ranks, run->row_length);
        OTF2_GlobalDefWriter_WriteComm(writer, 1 + line, unnamed, 2 + line, WORLD,
                                       OTF2_COMM_FLAG_NONE);
    }
}

static void
write_topology(OTF2_GlobalDefWriter *writer, const Run *run)
{
    OTF2_GlobalDefWriter_WriteCartDimension(writer, 0, OTF2_UNDEFINED_STRING, count_rows(run),
                                            OTF2_CART_PERIODIC_TRUE);
    OTF2_GlobalDefWriter_WriteCartDimension(writer, 1, OTF2_UNDEFINED_STRING, run->row_length,
                                            OTF2_CART_PERIODIC_TRUE);
    OTF2_GlobalDefWriter_WriteCartTopology(writer, 0, OTF2_UNDEFINED_STRING, WORLD, 2,
                                           (const OTF2_CartDimensionRef[]){0, 1});
}

static void
write_definitions(OTF2_GlobalDefWriter *writer, const Run *run)
{
    Definitions definitions = {writer};

    OTF2_GlobalDefWriter_WriteClockProperties(
        writer, 1000000000, 0, get_step_start(run, run->events_per_rank / EVENTS_PER_STEP + 1),
        OTF2_UNDEFINED_TIMESTAMP);
    for (Region region = 0; region < N_REGIONS; region++) {
        write_string(&definitions, "%s", region_names[region]);
        OTF2_GlobalDefWriter_WriteRegion(
            writer, region, region, region, region, OTF2_REGION_ROLE_FUNCTION,
            region >= IRECV ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_COMPILER, OTF2_REGION_FLAG_NONE,
            region, 0, 0);
    }

    const OTF2_StringRef world = write_string(&definitions, "MPI_COMM_WORLD");
    write_system(&definitions, run);
    write_communicators(&definitions, run, world);
    if (run->is_declared && is_torus(run))
        write_topology(writer, run);
}

static gboolean
parse_arguments(Run *run, int argc, char **argv)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    gint ranks_per_node = USUAL_RANKS_PER_NODE;
    guint64 n_ranks = 0;
    guint64 n_events = 0;
    const GOptionEntry options[] = {{"per-node", 0, 0, G_OPTION_ARG_INT, &ranks_per_node},
                                    {"outlier", 0, 0, G_OPTION_ARG_INT, &run->outlier},
                                    {"split", 0, 0, G_OPTION_ARG_NONE, &run->is_split},
                                    {NULL}};

    g_option_context_add_main_entries(context, options, NULL);
    if (!g_option_context_parse(context, &argc, &argv, NULL) || argc < 4 || argc > 5 ||
        (argc == 5 && !g_str_equal(argv[4], "undeclared")) ||
        !g_ascii_string_to_unsigned(argv[2], 10, 1, G_MAXINT32, &n_ranks, NULL) ||
        !g_ascii_string_to_unsigned(argv[3], 10, 1, G_MAXINT64, &n_events, NULL) ||
        ranks_per_node < 1 || run->outlier >= (gint)n_ranks)
        return FALSE;
    run->folder = argv[1];
    run->n_ranks = (guint32)n_ranks;
    run->row_length = choose_row_length(run->n_ranks);
    run->ranks_per_node = (guint32)ranks_per_node;
    run->ranks_per_batch = CLAMP(run->n_ranks / MIN_BATCHES, 1, MAX_RANKS_PER_BATCH);
    run->is_declared = argc == 4;
    run->least_events = n_events / MAX(n_ranks, 1);
    return TRUE;
}

int
main(int argc, char **argv)
{
    Run run = {.outlier = -1};
    WeftFailure failure;

    if (!parse_arguments(&run, argc, argv)) {
        fputs("usage: generate FOLDER RANKS EVENTS [undeclared] [--per-node N] [--outlier RANK] "
              "[--split]\n",
              stderr);
        return 2;
    }

    OTF2_Archive *archive = weft_output_open(
        run.folder, OTF2_CHUNK_SIZE_MIN * (1 + (guint64)run.n_ranks * 10 / OTF2_CHUNK_SIZE_MIN),
        &failure);
    if (archive) {
        weft_workers_run((run.n_ranks - 1) / run.ranks_per_batch + 1, write_batches, &run);
        write_definitions(OTF2_Archive_GetGlobalDefWriter(archive), &run);
    }
    if (archive && weft_output_close(archive, run.folder, &failure) && !run.has_failed)
        return EXIT_SUCCESS;
    fprintf(stderr, "generate: cannot write %s\n", run.folder);
    return EXIT_FAILURE;
}
