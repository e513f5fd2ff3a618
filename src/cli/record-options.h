/* The options of `weft record`. */
#pragma once

#include "cli/preload.h"
#include "command/command.h"

typedef enum {
    WEFT_GIVEN_FOLDER,
    WEFT_GIVEN_TIMEOUT,
    WEFT_GIVEN_MAX_SIZE,
    WEFT_GIVEN_COUNTERS,
    WEFT_GIVEN_FUNCTIONS,
    WEFT_GIVEN_TIMING,
    WEFT_GIVEN_LATENCY,
    WEFT_GIVEN_BANDWIDTH,
    WEFT_GIVEN_FAN_OUT,
    WEFT_GIVEN_SCRATCH,
    WEFT_GIVEN_START_AFTER,
    WEFT_GIVEN_DURATION,
    WEFT_GIVEN_KEEP_LAST,
    WEFT_GIVEN_HANG_AFTER,
    WEFT_GIVEN_SAMPLE,
    WEFT_GIVEN_FIT,
    WEFT_GIVEN_EXCLUDE,
    WEFT_N_GIVEN,
} WeftGiven;

typedef struct {
    char *texts[WEFT_N_GIVEN]; /* NULL for those that were not given. */
    GStrv command;
    WeftPreload preload;
    double timeout_s;
    guint64 size_to_fit;
    guint32 fan_out;
    gboolean force;
    gboolean defers;
    gboolean packs;
    gboolean summarises;
} WeftRecordOptions;

/* Complains and returns FALSE if they are wrong. */
gboolean weft_record_options_parse(WeftRecordOptions *options, const WeftCommand *command,
                                   char **arguments);

/* Of what is allowed, but hardly meant. */
void weft_record_options_warn(const WeftRecordOptions *options);
void weft_record_options_clear(WeftRecordOptions *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftRecordOptions, weft_record_options_clear)
