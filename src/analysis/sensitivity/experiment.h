/* What `weft sense` was asked to run, and the runs that are done. It is one key file in the
 * experiment's folder, which is written anew after each run. */
#pragma once

#include <glib.h>

#define WEFT_EXPERIMENT_FILE "experiment"

/* Their keys are stored. */
typedef enum {
    WEFT_TRIAL_QUIET,
    WEFT_TRIAL_EMULATED,  /* Through the slower network, which adds nothing. */
    WEFT_TRIAL_LATENCY,   /* Its level is in seconds, */
    WEFT_TRIAL_BANDWIDTH, /* this one's in bytes a second, */
    WEFT_TRIAL_LOAD,      /* and these two's an intensity. */
    WEFT_TRIAL_CONTROL,
    WEFT_TRIAL_REFERENCE,         /* The program beside the reference load, */
    WEFT_TRIAL_REFERENCE_CONTROL, /* and a stand-in that only computes. */
    WEFT_N_TRIAL_KINDS,
} WeftTrialKind;

typedef struct {
    WeftTrialKind kind;
    double level;
} WeftCondition;

/* What was not measured is NAN. */
typedef struct {
    WeftCondition condition;
    guint round;          /* from 0 */
    char *failure;        /* Why it has no figures, as a word or a status; or NULL. */
    double seconds;       /* from MPI_Init to MPI_Finalize */
    double whole_seconds; /* with the launches */
    double joules;
    double reference_slowdown;
} WeftTrial;

typedef struct {
    char *name;
    GStrv command;
    GStrv load_launcher; /* Empty if no load can be started. */
    GStrv load_options;
    guint32 seed;
    guint n_rounds;
    GArray *conditions; /* Those of one kind stand together, the mildest first. */
    GArray *trials;
} WeftExperiment;

WeftExperiment *weft_experiment_new(void);
void weft_experiment_free(WeftExperiment *experiment);

WeftExperiment *weft_experiment_read(const char *folder, GError **error);
gboolean weft_experiment_write(const WeftExperiment *experiment, const char *folder,
                               GError **error);

/* Whether the runs of one count for the other. The name and the number of rounds may differ. */
gboolean weft_experiment_is_same(const WeftExperiment *one, const WeftExperiment *other);

/* For JSON and CSV too: never translated. */
const char *weft_trial_kind_get_key(WeftTrialKind kind);

/* Of the trials that went well, the doubles at that offset in a WeftTrial that were measured. */
GArray *weft_experiment_list(const WeftExperiment *experiment, WeftCondition condition,
                             gsize offset);

/* The runs that are still to do, as trials, in their order. The first round rises, so that a level
 * is left out where a milder one has slowed the program enough; the others are shuffled. */
GArray *weft_experiment_plan(const WeftExperiment *experiment);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftExperiment, weft_experiment_free)
