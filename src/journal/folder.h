/* The names inside a recording's folder. */
#pragma once

/* The finished archive is DIR/traces.otf2, DIR/traces.def and DIR/traces/. */
#define WEFT_ARCHIVE_NAME "traces"

/* DIR/journals/ exists only while the recording is unfinished. */
#define WEFT_JOURNALS_FOLDER "journals"
#define WEFT_JOURNAL_SUFFIX ".journal"

/* What has been converted of a journal has its name and this. */
#define WEFT_PART_SUFFIX ".part"

/* The journals' folder gets this once the trace is in place, and is then removed. */
#define WEFT_SPENT_SUFFIX ".spent"

/* Under `mpirun weft record` the journals and notes of each host lie in such a folder, so that no
 * rank has to list those of all. */
#define WEFT_HOST_SUFFIX ".host"

/* One through which the ranks of a launch collect their trace, and a link in it that says that they
 * have given that up. */
#define WEFT_TREE_SUFFIX ".tree"
#define WEFT_ABANDONED_NAME "abandoned"

/* A folder in which the hosts of one launch agree to compare their clocks. */
#define WEFT_CLOCKS_SUFFIX ".clocks"

/* One in which its ranks agree to slow their network. */
#define WEFT_SLOWED_SUFFIX ".slowed"

/* A link whose text is the nanoseconds between a rank's MPI_Init and its MPI_Finalize. Its name
 * begins with its launch and a hyphen. */
#define WEFT_SPAN_SUFFIX ".span"

/* Under --hang-after: a file that any rank touches while it gets on; and one that says that none
 * has for too long, and that is no longer empty once that has been reported. */
#define WEFT_PROGRESS_NAME "progress"
#define WEFT_HUNG_NAME "hung"

/* A line of text from a process that could not record: a word from below, a space, and a detail. */
#define WEFT_NOTE_SUFFIX ".note"
#define WEFT_NOTE_UNKNOWN_MPI "unknown-mpi"
#define WEFT_NOTE_NO_ADAPTER "no-adapter"
#define WEFT_NOTE_BROKEN_ADAPTER "broken-adapter"
#define WEFT_NOTE_NO_JOURNAL "no-journal"
#define WEFT_NOTE_NO_SCRATCH "no-scratch"

/* What `weft record` tells the recorder: the absolute path of the journals' folder, and how the
 * names of this command's journals begin. */
#define WEFT_VARIABLE_JOURNALS "WEFT_JOURNALS"
#define WEFT_VARIABLE_OWNER "WEFT_OWNER"
/* For ranks that are to collect their trace themselves: the fan-out, the host of `weft record` and
 * the path of `weft`, with a space after the first two. Empty if they are not. */
#define WEFT_VARIABLE_COLLECTOR "WEFT_COLLECTOR"
/* Bytes, for the journals of a launch together. */
#define WEFT_VARIABLE_MAX_SIZE "WEFT_MAX_SIZE"
/* As --counters and --functions. The other two are "no" for --no-muting and --no-openmp. */
#define WEFT_VARIABLE_COUNTERS "WEFT_COUNTERS"
#define WEFT_VARIABLE_FUNCTIONS "WEFT_FUNCTIONS"
#define WEFT_VARIABLE_MUTING "WEFT_MUTING"
#define WEFT_VARIABLE_OPENMP "WEFT_OPENMP"
/* "summary" or "exact" for --pack, and "totals" for --summary. */
#define WEFT_VARIABLE_PACK "WEFT_PACK"
/* Nanoseconds for --add-latency, and bytes a second for --limit-bandwidth. Either, even as 0, puts
 * the slower network in place. */
#define WEFT_VARIABLE_LATENCY "WEFT_LATENCY"
#define WEFT_VARIABLE_BANDWIDTH "WEFT_BANDWIDTH"
#define WEFT_MAX_LATENCY_NS 60000000000ULL
/* "yes" for each rank to leave its span. */
#define WEFT_VARIABLE_TIMED "WEFT_TIMED"
/* As --scratch and --exclude. */
#define WEFT_VARIABLE_SCRATCH "WEFT_SCRATCH"
#define WEFT_VARIABLE_EXCLUDE "WEFT_EXCLUDE"
/* Bytes for --keep-last; and nanoseconds for the others, the last being the period of --sample. */
#define WEFT_VARIABLE_KEEP_LAST "WEFT_KEEP_LAST"
#define WEFT_VARIABLE_START_AFTER "WEFT_START_AFTER"
#define WEFT_VARIABLE_DURATION "WEFT_DURATION"
#define WEFT_VARIABLE_HANG_AFTER "WEFT_HANG_AFTER"
#define WEFT_VARIABLE_SAMPLE "WEFT_SAMPLE"
/* What `weft record` has started, for the trace to tell. */
#define WEFT_VARIABLE_COMMAND "WEFT_COMMAND"
/* The user's folder of recorders that `weft add-mpi` has built. */
#define WEFT_VARIABLE_RECORDERS "WEFT_RECORDERS"

/* The folder for a program that is linked to the recorder, and runs without `weft record`. */
#define WEFT_VARIABLE_OUTPUT "WEFT_OUTPUT"
#define WEFT_DEFAULT_FOLDER "weft-trace"

/* A file among the journals, last changed when the run was last seen alive. It is not empty if the
 * run had ended by itself then: its processes may have died sooner. */
#define WEFT_PULSE_NAME "pulse"
