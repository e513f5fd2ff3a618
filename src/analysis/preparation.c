#include "config.h"

#include "analysis/preparation.h"

#include "analysis/diagnosis/stored.h"
#include "analysis/histograms.h"
#include "analysis/profile.h"

gboolean
weft_preparation_run(const WeftModel *model, WeftProgress *progress, GError **error)
{
    g_autoptr(WeftDiagnosis) diagnosis = weft_diagnosis_new(model, WEFT_DIAGNOSE_ALL, progress);
    const WeftFilter all = WEFT_NO_FILTER;
    g_auto(WeftScope) scope = weft_scope_begin(model, (WeftSpan){0, model->duration}, &all, NULL);

    /* It has tried already, but has had nobody to tell of a failure. */
    return weft_diagnosis_store(diagnosis, error) && weft_profile_prepare(&scope, error) &&
           weft_traffic_prepare(&scope, error) && weft_histograms_prepare(&scope, error);
}
