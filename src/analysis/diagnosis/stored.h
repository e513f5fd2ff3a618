/* A diagnosis on the shelf of its model's index, in three items: the turns with the waits, the
 * logical time, and the rest. Hangs and the map of files cost little, and are not stored. */
#pragma once

#include "analysis/diagnosis/diagnosis.h"

/* Fills in those of its parts that are there, which may be more, and returns them. */
WeftDiagnosisParts weft_diagnosis_recall(WeftDiagnosis *diagnosis, WeftProgress *progress);

/* Each item that it has whole, and that is not there yet. */
gboolean weft_diagnosis_store(WeftDiagnosis *diagnosis, GError **error);

/* Whether to find its waits would hold a picture up for long, though its index opens at once. */
gboolean weft_diagnosis_is_far_off(const WeftModel *model);
