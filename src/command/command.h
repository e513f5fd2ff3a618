/* What the subcommands of `weft` share. */
#pragma once

#include <glib.h>

typedef enum {
    WEFT_EXIT_SUCCESS,
    WEFT_EXIT_FAILURE,
    WEFT_EXIT_USAGE,
} WeftExit;

typedef struct WeftCommand WeftCommand;
struct WeftCommand {
    const char *name;
    /* These three are to be translated. */
    const char *operands;
    const char *summary;
    const char *example;
    /* @arguments start with the subcommand's name, and end in NULL. Returns the exit status. */
    int (*run)(const WeftCommand *command, char **arguments);
    gboolean reads_traces; /* It also takes the options of guest.h. */
};

/* Each prints one line to standard error, with control characters made harmless. The first two
 * return the status to exit with. */
WeftExit weft_command_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);
WeftExit weft_command_fail_usage(const char *format, ...) G_GNUC_PRINTF(1, 2);
void weft_command_warn(const char *format, ...) G_GNUC_PRINTF(1, 2);
void weft_command_tell(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Takes the options, and returns the operands; or complains and returns NULL. With
 * @takes_command, options end at the first operand. */
GStrv weft_command_parse(const WeftCommand *command, char **arguments, const GOptionEntry *options,
                         gboolean takes_command);

/* The same for a command with exactly one operand, a path. */
char *weft_command_parse_path(const WeftCommand *command, char **arguments,
                              const GOptionEntry *options);

/* For --timing, whose @text may be NULL. The second complains if it is wrong. */
GOptionEntry weft_command_get_timing_option(char **text);
gboolean weft_command_parse_timing(const char *text, gboolean *is_exact);

/* For the signals that would end the process. One that is ignored, as under nohup, stays so. */
void weft_command_catch_endings(void (*handler)(int signal));
