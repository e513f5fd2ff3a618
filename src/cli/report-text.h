/* The report for people, on standard output. */
#pragma once

#include "analysis/diagnosis/diagnosis.h"

/* @range names the time that @efficiency is of, unless that is the main phase. */
void weft_report_print_text(const WeftDiagnosis *diagnosis, const WeftEfficiency *efficiency,
                            const char *range);

/* Only where the ranks stand at the end. */
void weft_report_print_hang(const WeftDiagnosis *diagnosis);
