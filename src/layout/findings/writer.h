/* What the files that word findings share. */
#pragma once

#include "layout/findings/findings.h"

#define WEFT_NO_INSTANCE ((WeftInstance){WEFT_NONE})

typedef struct {
    const WeftDiagnosis *diagnosis;
    const WeftModel *model;
    double length; /* of the run, in ticks */
    double whole;  /* The same, summed over ranks. */
    GArray *findings;
} WeftWriter;

/* Takes its text and its function. Without advice it gets its kind's. */
void weft_writer_add(const WeftWriter *writer, WeftFinding finding);

/* Whether that many ticks are worth a finding. */
gboolean weft_writer_cares(const WeftWriter *writer, double cost);

/* "4.1 s (38% of all ranks’ time)"; for one rank alone, of the run. */
char *weft_writer_dup_cost(const WeftWriter *writer, double cost, gboolean is_of_one);

/* The function that samples blame for @work, or NULL. analysis/diagnosis/sampled.h tells of @ranks.
 */
char *weft_writer_dup_sampled(const WeftWriter *writer, WeftInstance work, const GArray *ranks);
void weft_writer_tell_sampled(GString *text, const char *function);

void weft_writer_add_causes(const WeftWriter *writer);
void weft_writer_add_hang(const WeftWriter *writer);
void weft_writer_add_faults(const WeftWriter *writer);
void weft_writer_add_threads(const WeftWriter *writer);
void weft_writer_add_outliers(const WeftWriter *writer);

/* After the causes, whose findings it replaces or adds to. */
void weft_writer_add_pattern_faults(const WeftWriter *writer);

/* After all others: it takes the place of those that only tell its effects. */
void weft_writer_add_placement(const WeftWriter *writer);
