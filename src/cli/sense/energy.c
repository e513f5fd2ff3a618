#include "config.h"

#include "cli/sense/energy.h"

#include "trace/files.h"

#include <math.h>
#include <string.h>

#define ZONE_PREFIX "intel-rapl:"
#define JOULES_PER_COUNT 1e-6

typedef struct {
    char *folder;
    double range;
    double last;
} Zone;

struct WeftEnergyMeter {
    GArray *zones;
    double joules;
};

static char *
dup_content(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;

    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

static double
read_number(const char *folder, const char *name)
{
    g_autofree char *text = dup_content(folder, name);

    return g_ascii_isdigit(*text) ? g_ascii_strtod(text, NULL) : NAN;
}

/* Packages and their memory. Cores are a part of the first, and the platform holds them all. */
WeftEnergyMeter *
weft_energy_meter_new(void)
{
    const char *root = g_getenv(WEFT_VARIABLE_POWERCAP);
    g_autoptr(GPtrArray) folders =
        weft_files_list(root ? root : "/sys/class/powercap", ZONE_PREFIX, "");
    WeftEnergyMeter *meter = g_new0(WeftEnergyMeter, 1);

    meter->zones = g_array_new(FALSE, FALSE, sizeof(Zone));
    for (guint i = 0; i < folders->len; i++) {
        const char *folder = folders->pdata[i];
        g_autofree char *name = dup_content(folder, "name");

        if (g_str_has_prefix(name, "package") || g_str_has_prefix(name, "dram"))
            g_array_append_vals(meter->zones,
                                &(Zone){g_strdup(folder),
                                        read_number(folder, "max_energy_range_uj"),
                                        read_number(folder, "energy_uj")},
                                1);
    }
    meter->joules = meter->zones->len > 0 ? 0 : NAN;
    return meter;
}

double
weft_energy_meter_read(WeftEnergyMeter *meter)
{
    for (guint i = 0; i < meter->zones->len; i++) {
        Zone *zone = &g_array_index(meter->zones, Zone, i);
        const double count = read_number(zone->folder, "energy_uj");

        meter->joules +=
            (count - zone->last + (count < zone->last ? zone->range : 0)) * JOULES_PER_COUNT;
        zone->last = count;
    }
    return meter->joules;
}

void
weft_energy_meter_free(WeftEnergyMeter *meter)
{
    for (guint i = 0; i < meter->zones->len; i++)
        g_free(g_array_index(meter->zones, Zone, i).folder);
    g_array_unref(meter->zones);
    g_free(meter);
}
