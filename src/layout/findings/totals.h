/* The findings and figures of a run that kept only totals. */
#pragma once

#include "layout/details/details.h"
#include "layout/findings/writer.h"

/* After the finding of a run that did not finish, if there is one. */
void weft_writer_add_totals(const WeftWriter *writer);

/* The flat profile of MPI's functions between MPI_Init and MPI_Finalize: an array of
 * WeftProfileRow, the dearest first. */
GArray *weft_totals_list_mpi(const WeftDiagnosis *diagnosis);

/* It adds nothing for any other run. */
void weft_totals_describe_mpi(WeftDetails *details, const WeftDiagnosis *diagnosis);
