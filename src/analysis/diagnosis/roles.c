#include "config.h"

#include "analysis/diagnosis/roles.h"

static const struct {
    const char *name;
    WeftRoles role;
} names[] = {
    {"Init", WEFT_ROLE_INIT},
    {"Init_thread", WEFT_ROLE_INIT},
    {"Finalize", WEFT_ROLE_FINALIZE},
    {"Test", WEFT_ROLE_POLL},
    {"Testall", WEFT_ROLE_POLL},
    {"Testany", WEFT_ROLE_POLL},
    {"Testsome", WEFT_ROLE_POLL},
    {"Iprobe", WEFT_ROLE_POLL},
    {"Improbe", WEFT_ROLE_POLL},
    {"Request_get_status", WEFT_ROLE_POLL},
    {"Request_free", WEFT_ROLE_POLL},
    {"Win_test", WEFT_ROLE_POLL},
    {"Probe", WEFT_ROLE_PROBE},
    {"Mprobe", WEFT_ROLE_PROBE},
    {"Waitany", WEFT_ROLE_ANY},
    {"Waitsome", WEFT_ROLE_ANY},
    {"Ssend", WEFT_ROLE_SYNCHRONOUS},
    {"Issend", WEFT_ROLE_SYNCHRONOUS},
    {"Bsend", WEFT_ROLE_BUFFERED},
    {"Ibsend", WEFT_ROLE_BUFFERED},
    /* The trace does not tell the mode of a persistent send. */
    {"Start", WEFT_ROLE_BUFFERED},
    {"Startall", WEFT_ROLE_BUFFERED},
};

guint8 *
weft_roles_list(const WeftModel *model)
{
    static const char prefix[] = "MPI_";
    guint8 *roles = g_new0(guint8, model->n_regions + 1);

    for (WeftRegionId region = 0; region < model->n_regions; region++) {
        const char *name = weft_model_get_region_name(model, region);

        if (!g_str_has_prefix(name, prefix))
            continue;
        roles[region] = WEFT_ROLE_MPI;

        /* A call for large counts is like the usual one. */
        g_autofree char *stem = g_strdup(name + strlen(prefix));
        if (g_str_has_suffix(stem, "_c"))
            stem[strlen(stem) - strlen("_c")] = '\0';
        for (guint i = 0; i < G_N_ELEMENTS(names); i++)
            roles[region] |= g_str_equal(stem, names[i].name) ? (guint8)names[i].role : 0;
    }
    return roles;
}

gboolean
weft_region_has_telling_name(const WeftModel *model, WeftRegionId region)
{
    const char *name = region == WEFT_NONE ? "main" : weft_model_get_region_name(model, region);

    return !g_str_equal(name, "main") && !g_str_equal(name, "MAIN__") &&
           !g_str_has_prefix(name, "int main(");
}
