#include "config.h"

#include "analysis/preparation.h"

#include "analysis/diagnosis/stored.h"

gboolean
weft_preparation_run(const WeftModel *model, WeftProgress *progress, GError **error)
{
    g_autoptr(WeftDiagnosis) diagnosis = weft_diagnosis_new(model, WEFT_DIAGNOSE_ALL, progress);

    /* It has tried already, but has had nobody to tell of a failure. */
    return weft_diagnosis_store(diagnosis, error);
}
