#include "config.h"

#include "command/guest.h"

#include "analysis/values.h"
#include "trace/allowance.h"
#include "trace/error.h"

#include <glib/gi18n.h>
#include <unistd.h>

#define JOBS_VARIABLE "WEFT_JOBS"
#define MEMORY_VARIABLE "WEFT_MEMORY"
#define FOLDER_VARIABLE "WEFT_INDEX_DIR"

enum {
    MOST_JOBS = 1 << 16,
    LEAST_MEMORY = 1 << 20,
};

static const char *
get_variable(const char *name)
{
    const char *text = g_getenv(name);

    return text && *text ? text : NULL;
}

static gboolean
limit_jobs(const char *name, const char *text, GError **error)
{
    guint32 count = 0;

    if (text && !weft_values_parse_count(name, text, 1, MOST_JOBS, &count, error))
        return FALSE;
    weft_allowance_limit_threads(count);
    return TRUE;
}

static gboolean
limit_memory(const char *name, const char *text, GError **error)
{
    guint64 bytes = 0;

    if (text && !weft_values_parse_bytes(name, text, &bytes, error))
        return FALSE;
    if (text && bytes < LEAST_MEMORY) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                    _("%s must be at least 1MiB, and takes a unit, as in 8GB."), name);
        return FALSE;
    }
    weft_allowance_limit_memory(bytes);
    return TRUE;
}

static gboolean
take_jobs(const char *name, const char *text, gpointer data, GError **error)
{
    return limit_jobs(name, text, error) && g_setenv(JOBS_VARIABLE, text, TRUE);
}

static gboolean
take_memory(const char *name, const char *text, gpointer data, GError **error)
{
    return limit_memory(name, text, error) && g_setenv(MEMORY_VARIABLE, text, TRUE);
}

static gboolean
take_folder(const char *name, const char *text, gpointer data, GError **error)
{
    if (!*text)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE, _("%s needs the name of a folder."),
                    name);
    return *text && g_setenv(FOLDER_VARIABLE, text, TRUE);
}

/* GLib takes the function as a pointer to data, which ISO C does not allow for. */
#define CALLBACK(function) (G_GNUC_EXTENSION(gpointer)(function))

const GOptionEntry *
weft_guest_get_entries(void)
{
    static const GOptionEntry entries[] = {
        {"jobs", 'j', 0, G_OPTION_ARG_CALLBACK, CALLBACK(take_jobs),
         N_("Use no more threads than this"), N_("NUMBER")},
        {"memory", 0, 0, G_OPTION_ARG_CALLBACK, CALLBACK(take_memory),
         N_("Plan for no more memory than this, such as 8GB"), N_("SIZE")},
        {"index-dir", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, CALLBACK(take_folder),
         N_("Keep an index here, and not beside its trace"), N_("DIR")},
        {0},
    };

    return entries;
}

gboolean
weft_guest_settle(GError **error)
{
    return limit_jobs(JOBS_VARIABLE, get_variable(JOBS_VARIABLE), error) &&
           limit_memory(MEMORY_VARIABLE, get_variable(MEMORY_VARIABLE), error);
}

void
weft_guest_share_host(guint count)
{
    const guint fair = MAX((guint)sysconf(_SC_NPROCESSORS_ONLN) / count, 1);

    if (!get_variable(JOBS_VARIABLE))
        weft_allowance_limit_threads(fair);
    if (!get_variable(MEMORY_VARIABLE))
        weft_allowance_limit_memory(weft_allowance_get_memory() / count);
}

const char *
weft_guest_get_index_folder(void)
{
    return get_variable(FOLDER_VARIABLE);
}
