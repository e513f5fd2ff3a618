/* Who waits for whom where a trace ends, and how that is told. */
#include "config.h"

#include "layout/findings/findings.h"
#include "support/script.h"

typedef struct {
    const char *name;
    guint32 n_ranks;
    const char *script;
    const char *cycle; /* or NULL */
    const char *told;
} Case;

static const Case cases[] = {
    {"ring", 3,
     "0: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Recv @source=1 @tag=0 @communicator=1\n"
     "1: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Recv @source=2 @tag=0 @communicator=1\n"
     "2: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Recv @source=0 @tag=0 "
     "@communicator=1\n",
     "0 1 2", "Rank 2 waits in MPI_Recv for rank 0."},
    {"missing", 3,
     "0: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Barrier; 100 begin @operation=0 "
     "@communicator=1\n"
     "1: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Barrier; 100 begin @operation=0 "
     "@communicator=1\n"
     "2: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Recv @source=0 @tag=0 "
     "@communicator=1\n",
     "0 2", "Rank 2 is missing from the collective on world."},
    {"order", 2,
     "0: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Barrier; 100 begin @operation=0 "
     "@communicator=1\n"
     "1: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Allreduce; 100 begin @operation=11 "
     "@communicator=1\n",
     "0 1", "rank 0 calls MPI_Barrier where rank 1 calls MPI_Allreduce"},
    {"roots", 2,
     "0: 100 enter MPI_Bcast; 100 begin @operation=1 @communicator=1 @root=1\n"
     "1: 100 enter MPI_Bcast; 100 begin @operation=1 @communicator=1 @root=0",
     "0 1", "Rank 0 and rank 1 name different roots."},
    {"skipped", 2,
     "0: 100 enter MPI_Barrier; 100 begin @operation=0 @communicator=1\n"
     "1: 100 enter MPI_Finalize",
     "0 1", "Rank 1 is missing from the collective"},
    {"two-communicators", 2,
     "0: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Barrier; 100 begin @operation=0 "
     "@communicator=1\n"
     "1: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Barrier; 100 begin @operation=0 "
     "@communicator=0\n",
     "0 1", "in different orders"},
    {"tag", 2,
     "0: 0 enter MPI_Init; 10 leave MPI_Init; 20 enter MPI_Send; 20 send 1 1 5 8; 30 leave "
     "MPI_Send; 100 enter MPI_Recv @source=1 @tag=0 @communicator=1\n"
     "1: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Recv @source=0 @tag=6 "
     "@communicator=1\n",
     "0 1", "Rank 0 sent a message with tag 5, but rank 1 asks for tag 6."},
    {"communicator", 2,
     "0: 0 enter MPI_Init; 10 leave MPI_Init; 20 enter MPI_Send; 20 send 0 0 5 8; 30 leave "
     "MPI_Send; 100 enter MPI_Recv @source=1 @tag=0 @communicator=1\n"
     "1: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Recv @source=0 @tag=5 "
     "@communicator=1\n",
     "0 1", "but rank 1 asks for one on world"},
    {"wildcard-with-runner", 3,
     "0: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Recv @source=-1 @tag=0 "
     "@communicator=1\n"
     "1: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Recv @source=0 @tag=0 @communicator=1\n"
     "2: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter solve; 900 enter inner\n",
     NULL, "Rank 2 is still running"},
    {"wildcard-without", 3,
     "0: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Recv @source=-1 @tag=0 "
     "@communicator=1\n"
     "1: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Recv @source=0 @tag=0 @communicator=1\n"
     "2: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Recv @source=0 @tag=0 "
     "@communicator=1\n",
     "0 1", "The run is in a deadlock."},
    {"waitany-with-runner", 3,
     "0: 0 enter MPI_Init; 10 leave MPI_Init; 50 enter MPI_Irecv; 50 post 1 @source=1 @tag=0 "
     "@communicator=1; 50 post 2 @source=2 @tag=0 @communicator=1; 60 leave MPI_Irecv; 100 enter "
     "MPI_Waitany; 100 test 1; 100 test 2\n"
     "1: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Recv @source=0 @tag=0 @communicator=1\n"
     "2: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter solve; 900 enter inner\n",
     NULL, "Rank 2 is still running"},
    {"waitall-with-runner", 3,
     "0: 0 enter MPI_Init; 10 leave MPI_Init; 50 enter MPI_Irecv; 50 post 1 @source=1 @tag=0 "
     "@communicator=1; 50 post 2 @source=2 @tag=0 @communicator=1; 60 leave MPI_Irecv; 100 enter "
     "MPI_Waitall; 100 test 1; 100 test 2\n"
     "1: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Recv @source=0 @tag=0 @communicator=1\n"
     "2: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter solve; 900 enter inner\n",
     "0 1", "The run is in a deadlock."},
    {"runner", 3,
     "0: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Barrier; 100 begin @operation=0 "
     "@communicator=1\n"
     "1: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Barrier; 100 begin @operation=0 "
     "@communicator=1\n"
     "2: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter solve; 900 enter inner\n",
     NULL, "Ranks 0, 1 wait in MPI_Barrier for rank 2. Rank 2 is still running, in inner."},
    {"finished", 2,
     "0: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Recv @source=1 @tag=0 @communicator=1\n"
     "1: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Finalize; 900 leave MPI_Finalize\n",
     NULL, "Rank 1 has finished."},
    {"on-its-way", 2,
     "0: 0 enter MPI_Init; 10 leave MPI_Init; 20 enter MPI_Send; 20 send 1 1 0 8; 30 leave "
     "MPI_Send; 100 enter MPI_Recv @source=1 @tag=0 @communicator=1\n"
     "1: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Recv @source=0 @tag=0 "
     "@communicator=1\n",
     NULL, "not in a deadlock"},
    {"not-told", 2,
     "0: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Recv\n"
     "1: 0 enter MPI_Init; 10 leave MPI_Init; 100 enter MPI_Recv; 200 leave MPI_Recv; 300 enter "
     "MPI_Recv\n",
     NULL, "does not say"},
};

static void
test_case(gconstpointer data)
{
    const Case *one = data;
    g_autoptr(WeftModel) model = weft_script_load(one->n_ranks, one->script);
    g_autoptr(WeftDiagnosis) diagnosis = weft_diagnosis_new(model, WEFT_DIAGNOSE_ALL, NULL);
    g_autoptr(GArray) findings = weft_findings_list(diagnosis);
    const GArray *ranks = diagnosis->hang.cycle;
    g_autoptr(GString) cycle = g_string_new(NULL);

    for (guint i = 0; ranks && i < ranks->len; i++)
        g_string_append_printf(cycle, "%s%u", i ? " " : "", g_array_index(ranks, WeftRank, i));
    g_assert_cmpstr(ranks ? cycle->str : NULL, ==, one->cycle);
    g_assert_cmpuint(findings->len, >, 0);
    weft_assert_contains(g_array_index(findings, WeftFinding, 0).text, one->told);
}

int
main(int argc, char **argv)
{
    weft_test_init(&argc, &argv);
    for (const Case *one = cases; one < cases + G_N_ELEMENTS(cases); one++) {
        g_autofree char *path = g_strconcat("/hangs/", one->name, NULL);

        g_test_add_data_func(path, one, test_case);
    }
    return weft_test_finish();
}
