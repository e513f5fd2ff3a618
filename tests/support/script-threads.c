#include "config.h"

#include "support/script-threads.h"

enum {
    /* Teams are communicators, apart from MPI's. */
    FIRST_TEAM = 5000,
    DEPEND_OUT = 1,
};

static void
write_metric(OTF2_EvtWriter *events, OTF2_TimeStamp time, const guint64 *n, guint count)
{
    OTF2_Type types[WEFT_SCRIPT_MAX_ARGUMENTS] = {0};
    OTF2_MetricValue values[WEFT_SCRIPT_MAX_ARGUMENTS] = {0};

    /* The members take the three types in turn. */
    for (guint i = 0; i + 1 < count; i++) {
        types[i] = (OTF2_Type[]){OTF2_TYPE_INT64, OTF2_TYPE_UINT64, OTF2_TYPE_DOUBLE}[i % 3];
        values[i].unsigned_int = n[i + 1];
        if (types[i] == OTF2_TYPE_DOUBLE)
            values[i].floating_point = (double)(gint64)n[i + 1];
    }
    OTF2_EvtWriter_Metric(events, NULL, time, (guint32)n[0], (guint8)(count - 1), types, values);
}

gboolean
weft_script_write_thread_event(OTF2_EvtWriter *events, OTF2_TimeStamp time, const char *word,
                               const guint64 *n, guint count)
{
    const guint32 team = FIRST_TEAM + (guint32)n[0];

    if (g_str_equal(word, "fork"))
        OTF2_EvtWriter_ThreadFork(events, NULL, time, OTF2_PARADIGM_OPENMP, 2);
    else if (g_str_equal(word, "join"))
        OTF2_EvtWriter_ThreadJoin(events, NULL, time, OTF2_PARADIGM_OPENMP);
    else if (g_str_equal(word, "team"))
        OTF2_EvtWriter_ThreadTeamBegin(events, NULL, time, team);
    else if (g_str_equal(word, "part"))
        OTF2_EvtWriter_ThreadTeamEnd(events, NULL, time, team);
    else if (g_str_equal(word, "acquire"))
        OTF2_EvtWriter_ThreadAcquireLock(events, NULL, time, OTF2_PARADIGM_OPENMP, (guint32)n[0],
                                         (guint32)n[1]);
    else if (g_str_equal(word, "release"))
        OTF2_EvtWriter_ThreadReleaseLock(events, NULL, time, OTF2_PARADIGM_OPENMP, (guint32)n[0],
                                         (guint32)n[1]);
    else if (g_str_equal(word, "spawn"))
        OTF2_EvtWriter_ThreadTaskCreate(events, NULL, time, team, 0, (guint32)n[1]);
    else if (g_str_equal(word, "switch"))
        OTF2_EvtWriter_ThreadTaskSwitch(events, NULL, time, team, 0, (guint32)n[1]);
    else if (g_str_equal(word, "complete"))
        OTF2_EvtWriter_ThreadTaskComplete(events, NULL, time, team, 0, (guint32)n[1]);
    else if (g_str_equal(word, "depend"))
        OTF2_EvtWriter_ParameterUnsignedInt(events, NULL, time, DEPEND_OUT, n[0]);
    else if (g_str_equal(word, "metric"))
        write_metric(events, time, n, count);
    else
        return FALSE;
    return TRUE;
}

gboolean
weft_script_defines_metric(const char *line)
{
    return g_str_has_prefix(line, "counter ") || g_str_has_prefix(line, "class ") ||
           g_str_has_prefix(line, "instance ");
}

void
weft_script_write_metrics(OTF2_GlobalDefWriter *writer, const GPtrArray *lines, WeftRegistry *names)
{
    guint32 n_members = 0;
    guint32 n_metrics = 0;

    OTF2_GlobalDefWriter_WriteParameter(writer, DEPEND_OUT,
                                        weft_registry_add_text(names, "weft::depend_out"),
                                        OTF2_PARAMETER_TYPE_UINT64);
    for (guint i = 0; i < lines->len; i++) {
        g_auto(GStrv) words = g_strsplit(lines->pdata[i], " ", -1);
        const guint count = MIN(g_strv_length(words) - 1, WEFT_SCRIPT_MAX_ARGUMENTS);
        guint32 n[WEFT_SCRIPT_MAX_ARGUMENTS] = {0};

        for (guint j = 0; j < count; j++)
            n[j] = (guint32)g_ascii_strtoll(words[j + 1], NULL, 10);
        if (g_str_equal(*words, "counter"))
            OTF2_GlobalDefWriter_WriteMetricMember(
                writer, n_members++, weft_registry_add_text(names, words[count]),
                OTF2_UNDEFINED_STRING, OTF2_METRIC_TYPE_OTHER, (OTF2_MetricMode)n[0],
                OTF2_TYPE_INT64, OTF2_BASE_DECIMAL, (gint32)n[1], OTF2_UNDEFINED_STRING);
        else if (g_str_equal(*words, "class"))
            OTF2_GlobalDefWriter_WriteMetricClass(writer, n_metrics++, (guint8)count, n,
                                                  OTF2_METRIC_ASYNCHRONOUS, OTF2_RECORDER_KIND_CPU);
        else
            OTF2_GlobalDefWriter_WriteMetricInstance(writer, n_metrics++, n[0], 0,
                                                     (OTF2_MetricScope)n[1], n[2]);
    }
}

OTF2_RegionRole
weft_script_get_role(const char *name)
{
    static const struct {
        const char *start;
        OTF2_RegionRole role;
    } roles[] = {{"!$omp parallel", OTF2_REGION_ROLE_PARALLEL},
                 {"!$omp barrier", OTF2_REGION_ROLE_BARRIER},
                 {"!$omp taskwait", OTF2_REGION_ROLE_TASK_WAIT},
                 {"!$omp task", OTF2_REGION_ROLE_TASK}};

    for (guint i = 0; i < G_N_ELEMENTS(roles); i++) {
        if (g_str_has_prefix(name, roles[i].start))
            return roles[i].role;
    }
    return OTF2_REGION_ROLE_FUNCTION;
}

OTF2_Paradigm
weft_script_get_paradigm(const char *name)
{
    if (g_str_has_prefix(name, "!$omp") || g_str_has_prefix(name, "omp_"))
        return OTF2_PARADIGM_OPENMP;
    return g_str_has_prefix(name, "cuda") ? OTF2_PARADIGM_CUDA : OTF2_PARADIGM_USER;
}
