/* The environment in which a command is recorded. */
#pragma once

#include <glib.h>

#define WEFT_RECORDER_LIBRARY "libweft-recorder.so"

/* This process's environment, with the recorder added to what the user preloads already. */
GStrv weft_preload_dup_environment(const char *library, const char *journals, const char *owner,
                                   GError **error);
