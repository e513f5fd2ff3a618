#include "config.h"

#include "trace/category.h"

#include <glib/gi18n.h>

static const struct {
    const char *key;
    const char *label;
} categories[WEFT_N_CATEGORIES] = {
    [WEFT_CATEGORY_COMPUTE] = {"compute", N_("Computing")},
    [WEFT_CATEGORY_OPENMP] = {"openmp", N_("OpenMP")},
    [WEFT_CATEGORY_DEVICE] = {"device", N_("GPU call")},
    [WEFT_CATEGORY_KERNEL] = {"kernel", N_("GPU kernel")},
    [WEFT_CATEGORY_COPY] = {"copy", N_("GPU copy")},
    [WEFT_CATEGORY_DEVICE_WAITING] = {"device-waiting", N_("Waiting for the GPU")},
    [WEFT_CATEGORY_IO] = {"io", N_("File I/O")},
    [WEFT_CATEGORY_POINT_TO_POINT] = {"point-to-point", N_("Point-to-point")},
    [WEFT_CATEGORY_WAITING] = {"waiting", N_("Waiting")},
    [WEFT_CATEGORY_COLLECTIVE] = {"collective", N_("Collective")},
    [WEFT_CATEGORY_MPI_OTHER] = {"mpi-other", N_("Other MPI")},
    [WEFT_CATEGORY_UNRECORDED] = {"unrecorded", N_("Not recorded")},
    [WEFT_CATEGORY_IDLE] = {"idle", N_("Idle")},
};

const char *
weft_category_get_key(WeftCategory category)
{
    return categories[category].key;
}

const char *
weft_category_get_label(WeftCategory category)
{
    return _(categories[category].label);
}
