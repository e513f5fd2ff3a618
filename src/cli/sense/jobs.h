/* The launches that make up one run of an experiment: the program, and the loads beside it. */
#pragma once

#include <glib.h>

/* How far a load had come when this process heard of it. */
typedef struct {
    gint64 heard; /* on the real-time clock, in microseconds */
    double seconds;
    double rounds;
} WeftLoadMark;

typedef struct {
    GPid process;
    gboolean has_ended;
    int status; /* As a shell gives it. */
    int output; /* For a load, which tells its progress there; else -1. */
    GString *line;
    GArray *marks;
} WeftSenseJob;

/* Once, before any job. From then on the signals that end a process only interrupt. */
void weft_sense_jobs_prepare(void);

/* That signal, or 0. */
int weft_sense_jobs_get_interruption(void);

/* What it prints goes to @log, apart from a load's progress. It has no input. */
gboolean weft_sense_job_start(WeftSenseJob *job, GStrv command, GStrv environment, int log,
                              gboolean is_load, GError **error);

/* Waits a moment, and takes in what they have to say. Those that were not started are all zeros. */
void weft_sense_jobs_watch(WeftSenseJob *jobs, guint n_jobs);

/* Ends them and whatever they have started, and makes them all zeros. */
void weft_sense_jobs_end(WeftSenseJob *jobs, guint n_jobs);

/* The rounds a second of a load between two times, or NAN if it told too little of that stretch. */
double weft_sense_job_find_rate(const WeftSenseJob *load, gint64 from, gint64 to);
