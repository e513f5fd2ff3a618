/* The energy that this host's processors use, where Linux shows it through RAPL. */
#pragma once

#include <glib.h>

/* A folder laid out as /sys/class/powercap is, to read in its place. */
#define WEFT_VARIABLE_POWERCAP "WEFT_POWERCAP"

typedef struct WeftEnergyMeter WeftEnergyMeter;

/* It counts from now. */
WeftEnergyMeter *weft_energy_meter_new(void);
void weft_energy_meter_free(WeftEnergyMeter *meter);

/* The joules so far, or NAN. The counters go round in minutes, so read it more often than that. */
double weft_energy_meter_read(WeftEnergyMeter *meter);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftEnergyMeter, weft_energy_meter_free)
