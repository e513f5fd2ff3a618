/* The regions, merged by name and each given its category. */
#include "config.h"

#include "trace/catalog.h"

#include "trace/mpi-names.h"

/* Only OTF2 3.1 names it. */
enum {
    PARADIGM_OPENMP_TARGET = 25,
};

static WeftCategory
classify_by_role(OTF2_RegionRole role, WeftCategory otherwise)
{
    switch (role) {
    case OTF2_REGION_ROLE_FILE_IO:
    case OTF2_REGION_ROLE_FILE_IO_METADATA:
        return WEFT_CATEGORY_IO;
    case OTF2_REGION_ROLE_POINT2POINT:
        return WEFT_CATEGORY_POINT_TO_POINT;
    case OTF2_REGION_ROLE_COLL_ONE2ALL:
    case OTF2_REGION_ROLE_COLL_ALL2ONE:
    case OTF2_REGION_ROLE_COLL_ALL2ALL:
    case OTF2_REGION_ROLE_COLL_OTHER:
        return WEFT_CATEGORY_COLLECTIVE;
    case OTF2_REGION_ROLE_BARRIER:
    case OTF2_REGION_ROLE_IMPLICIT_BARRIER:
    case OTF2_REGION_ROLE_TASK_WAIT:
    case OTF2_REGION_ROLE_THREAD_WAIT:
        return WEFT_CATEGORY_WAITING;
    default:
        return otherwise;
    }
}

static WeftTeamRole
get_team_role(const WeftRegionDefinition *region, const char *name)
{
    if (region->paradigm != OTF2_PARADIGM_OPENMP && !g_str_has_prefix(name, "!$omp"))
        return WEFT_TEAM_ROLE_NONE;
    switch (region->role) {
    case OTF2_REGION_ROLE_PARALLEL:
        return WEFT_TEAM_ROLE_PARALLEL;
    case OTF2_REGION_ROLE_BARRIER:
    case OTF2_REGION_ROLE_IMPLICIT_BARRIER:
        return WEFT_TEAM_ROLE_BARRIER;
    case OTF2_REGION_ROLE_TASK_WAIT:
        return WEFT_TEAM_ROLE_TASK_WAIT;
    case OTF2_REGION_ROLE_TASK:
    case OTF2_REGION_ROLE_TASK_UNTIED:
        return WEFT_TEAM_ROLE_TASK;
    case OTF2_REGION_ROLE_CRITICAL:
    case OTF2_REGION_ROLE_ORDERED:
        return WEFT_TEAM_ROLE_LOCK;
    default:
        return g_str_has_prefix(name, "omp_set_lock") || g_str_has_prefix(name, "omp_set_nest_lock")
                   ? WEFT_TEAM_ROLE_LOCK
                   : WEFT_TEAM_ROLE_NONE;
    }
}

/* The roles do not tell a call that waits from any other, so the APIs' names have to. */
static WeftCategory
classify_for_device(OTF2_RegionRole role, const char *name)
{
    static const char *const waits[] = {"Synchronize", "clFinish", "clWaitForEvents", "acc_wait",
                                        "fence"};
    static const char *const copies[] = {"Memcpy",     "memcpy", "ReadBuffer", "WriteBuffer",
                                         "CopyBuffer", "upload", "download"};

    if (g_str_equal(name, "COMPUTE IDLE"))
        return WEFT_CATEGORY_IDLE;
    if (role == OTF2_REGION_ROLE_FUNCTION && !g_str_has_prefix(name, "cu") &&
        !g_str_has_prefix(name, "hip") && !g_str_has_prefix(name, "cl"))
        return WEFT_CATEGORY_KERNEL;
    for (guint i = 0; i < G_N_ELEMENTS(waits); i++) {
        if (strstr(name, waits[i]) ||
            classify_by_role(role, WEFT_CATEGORY_DEVICE) == WEFT_CATEGORY_WAITING)
            return WEFT_CATEGORY_DEVICE_WAITING;
    }
    for (guint i = 0; i < G_N_ELEMENTS(copies); i++) {
        if (strstr(name, copies[i]) || role == OTF2_REGION_ROLE_DATA_TRANSFER)
            return WEFT_CATEGORY_COPY;
    }
    return WEFT_CATEGORY_DEVICE;
}

static WeftCategory
classify(const WeftRegionDefinition *region, const char *name)
{
    OTF2_RegionRole role = (OTF2_RegionRole)region->role;

    switch (region->paradigm) {
    case OTF2_PARADIGM_MPI:
        return classify_by_role(role, WEFT_CATEGORY_MPI_OTHER);
    case OTF2_PARADIGM_OPENMP:
        return get_team_role(region, name) == WEFT_TEAM_ROLE_LOCK
                   ? WEFT_CATEGORY_WAITING
                   : classify_by_role(role, WEFT_CATEGORY_OPENMP);
    case OTF2_PARADIGM_CUDA:
    case OTF2_PARADIGM_OPENACC:
    case OTF2_PARADIGM_OPENCL:
    case OTF2_PARADIGM_HIP:
    case OTF2_PARADIGM_KOKKOS:
    case PARADIGM_OPENMP_TARGET:
        return classify_for_device(role, name);
    case OTF2_PARADIGM_MEASUREMENT_SYSTEM:
        /* Score-P also gives this paradigm to the region that spans the whole program. */
        if (g_str_equal(name, WEFT_STALL_REGION_NAME) || g_str_equal(name, "MEASUREMENT OFF"))
            return WEFT_CATEGORY_UNRECORDED;
        return WEFT_CATEGORY_COMPUTE;
    default:
        return classify_by_role(role, g_str_has_prefix(name, "!$omp") ? WEFT_CATEGORY_OPENMP
                                                                      : WEFT_CATEGORY_COMPUTE);
    }
}

static WeftRegionId
add_region(WeftCatalog *catalog, GArray *regions, const char *name, WeftCategory category,
           WeftTeamRole role)
{
    WeftRegion region = {weft_catalog_add_text(catalog, name), category, role};

    g_array_append_val(regions, region);
    return regions->len - 1;
}

void
weft_catalog_add_regions(WeftCatalog *catalog)
{
    const WeftGlobalDefinitions *definitions = catalog->definitions;
    g_autoptr(GArray) regions = g_array_new(FALSE, FALSE, sizeof(WeftRegion));
    /* From each spelling to 1 + the region. */
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint32 i = 0; i < weft_global_definitions_count(definitions, WEFT_DEFINED_REGIONS); i++) {
        const WeftRegionDefinition *region =
            WEFT_DEFINITION(definitions, WEFT_DEFINED_REGIONS, WeftRegionDefinition, i);
        const char *spelling = weft_global_definitions_get_string(definitions, region->name);
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(known, spelling));

        if (number == 0) {
            WeftCategory category = classify(region, spelling);
            g_autofree char *canonical = weft_mpi_name_dup_canonical(spelling, &category);
            const char *name = canonical ? canonical : spelling;

            number = GPOINTER_TO_UINT(g_hash_table_lookup(known, name));
            if (number == 0) {
                number =
                    1 + add_region(catalog, regions, name, category, get_team_role(region, name));
                g_array_index(regions, WeftRegion, number - 1).is_sampled = !canonical;
            }
            g_hash_table_insert(known, g_strdup(name), GUINT_TO_POINTER(number));
            g_hash_table_insert(known, g_strdup(spelling), GUINT_TO_POINTER(number));
        }
        g_array_index(regions, WeftRegion, number - 1).is_sampled &=
            region->paradigm == OTF2_PARADIGM_SAMPLING;
        weft_id_map_insert(&catalog->regions, region->id, number - 1);
    }

    catalog->undefined_region = add_region(catalog, regions, "(undefined region)",
                                           WEFT_CATEGORY_COMPUTE, WEFT_TEAM_ROLE_NONE);
    catalog->model->n_regions = regions->len;
    catalog->model->regions = weft_store_copy_array(catalog->model->store, WeftRegion, regions);
}

WeftRegionId
weft_catalog_find_region(const WeftCatalog *catalog, guint64 archive_id)
{
    guint64 region = weft_id_map_lookup(&catalog->regions, archive_id);

    return region == WEFT_ID_ABSENT ? catalog->undefined_region : (WeftRegionId)region;
}
