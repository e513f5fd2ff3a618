#include "config.h"

#include "layout/settings/saved-view.h"

#include "analysis/values.h"
#include "layout/settings/fields.h"
#include "trace/error.h"
#include "trace/files.h"
#include "trace/text.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

#define MAIN_GROUP "Weft View"
#define REGIONS_PREFIX "Regions "
#define BOOKMARK_PREFIX "Bookmark "

enum {
    FORMAT_VERSION = 1,
    MAX_FILE_BYTES = 16 << 20,
    COLOUR_DIGITS = 6,
};

struct WeftSavedView {
    char *path;
    GKeyFile *keys;
};

void
weft_saved_view_free(WeftSavedView *saved)
{
    g_key_file_unref(saved->keys);
    g_free(saved->path);
    g_free(saved);
}

/* Values are taken as they stand: a backslash in a name is a backslash. */
static char *
dup_value(const WeftSavedView *saved, const char *group, const char *key)
{
    g_autofree char *value = g_key_file_get_value(saved->keys, group, key, NULL);

    return value ? weft_text_dup_printable(g_strstrip(value)) : NULL;
}

static char *
dup_required(const WeftSavedView *saved, const char *group, const char *key, GError **error)
{
    char *value = dup_value(saved, group, key);

    if (!value)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE, _("[%s] has no “%s”."), group, key);
    return value;
}

static const char *
get_name(const WeftSavedView *saved, const char *group)
{
    g_autofree char *name = dup_value(saved, group, "name");
    g_autofree char *own = weft_text_dup_printable(strchr(group, ' ') + 1);

    return g_intern_string(name ? name : own);
}

static gboolean
read_region_group(const WeftSavedView *saved, const char *group, WeftSettings *settings,
                  GError **error)
{
    g_autofree char *patterns = dup_required(saved, group, "regions", error);
    g_autofree char *text = patterns ? dup_required(saved, group, "colour", error) : NULL;
    guint64 colour;

    if (!text)
        return FALSE;
    if (text[0] != '#' || strlen(text + 1) != COLOUR_DIGITS ||
        !g_ascii_string_to_unsigned(text + 1, 16, 0, G_MAXUINT32, &colour, NULL)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                    _("[%s] takes a colour such as #2ec27e, not “%s”."), group, text);
        return FALSE;
    }
    if (weft_settings_count(settings->region_groups) == WEFT_N_OWN_INKS) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                    _("There can be at most %d groups of regions."), WEFT_N_OWN_INKS);
        return FALSE;
    }
    weft_settings_set_region_group(
        settings, G_MAXUINT,
        &(WeftRegionGroup){get_name(saved, group), g_intern_string(patterns), (WeftColour)colour});
    return TRUE;
}

static gboolean
read_bookmark(const WeftSavedView *saved, const char *group, WeftSettings *settings, GError **error)
{
    g_autofree char *from = dup_required(saved, group, "from", error);
    g_autofree char *to = dup_value(saved, group, "to");
    WeftBookmark bookmark = {get_name(saved, group)};

    if (!from || !weft_values_parse_time("from", from, &bookmark.from_s, error) ||
        !weft_values_parse_time("to", to ? to : from, &bookmark.to_s, error))
        return FALSE;
    if (bookmark.to_s < bookmark.from_s) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE, _("[%s] ends before it starts."),
                    group);
        return FALSE;
    }
    weft_settings_set_bookmark(settings, G_MAXUINT, &bookmark);
    return TRUE;
}

static void
warn(const WeftSavedView *saved, GPtrArray *warnings, const char *cause)
{
    g_autofree char *text = g_strdup_printf(_("In “%s”, this is left out: %s"), saved->path, cause);

    if (warnings)
        g_ptr_array_add(warnings, weft_text_dup_printable(text));
}

static void
warn_of_unknown(const WeftSavedView *saved, GPtrArray *warnings, const char *word)
{
    g_autofree char *cause = g_strdup_printf(_("“%s” is not known."), word);

    warn(saved, warnings, cause);
}

static gboolean
read_main_group(const WeftSavedView *saved, const WeftModel *model, WeftSettings *settings,
                WeftFigure *figure, GPtrArray *warnings, GError **error)
{
    g_auto(GStrv) given = g_key_file_get_keys(saved->keys, MAIN_GROUP, NULL, NULL);
    const char *key;

    for (guint i = 0; (key = weft_figure_get_key(i)); i++) {
        g_autofree char *text = dup_value(saved, MAIN_GROUP, key);

        if (text && !weft_figure_set(figure, key, key, text, error))
            return FALSE;
    }
    for (guint i = 0; (key = weft_fields_get_key(i)); i++) {
        g_autofree char *text = dup_value(saved, MAIN_GROUP, key);
        g_autoptr(GError) misfit = NULL;

        if (text && !weft_fields_set(settings, model, key, key, text, model ? &misfit : error) &&
            !model)
            return FALSE;
        if (misfit)
            warn(saved, warnings, misfit->message);
    }
    for (char **name = given; *name; name++) {
        if (!weft_fields_have_key(*name) && !weft_figure_have_key(*name) &&
            !g_str_equal(*name, "version") && !g_str_equal(*name, "trace"))
            warn_of_unknown(saved, warnings, *name);
    }
    return TRUE;
}

static gboolean
read_groups(const WeftSavedView *saved, const WeftModel *model, WeftSettings *settings,
            WeftFigure *figure, GPtrArray *warnings, GError **error)
{
    g_auto(GStrv) groups = g_key_file_get_groups(saved->keys, NULL);
    gboolean is_fine = TRUE;

    for (char **group = groups; *group && is_fine; group++) {
        if (g_str_equal(*group, MAIN_GROUP))
            is_fine = read_main_group(saved, model, settings, figure, warnings, error);
        else if (g_str_has_prefix(*group, REGIONS_PREFIX))
            is_fine = read_region_group(saved, *group, settings, error);
        else if (g_str_has_prefix(*group, BOOKMARK_PREFIX))
            is_fine = read_bookmark(saved, *group, settings, error);
        else
            warn_of_unknown(saved, warnings, *group);
    }
    return is_fine;
}

static gboolean
check(const WeftSavedView *saved, GError **error)
{
    g_autofree char *version = dup_value(saved, MAIN_GROUP, "version");
    g_auto(WeftSettings) settings = weft_settings_for_whole_run(NULL);
    WeftFigure figure = {0};

    if (!g_key_file_has_group(saved->keys, MAIN_GROUP)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE, _("It has no line [%s]."), MAIN_GROUP);
        return FALSE;
    }
    if (version && g_ascii_strtoull(version, NULL, 10) != FORMAT_VERSION) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE,
                    _("It has version %s, and this Weft reads up to %d."), version, FORMAT_VERSION);
        return FALSE;
    }
    if (!read_groups(saved, NULL, &settings, &figure, NULL, error))
        return FALSE;
    if (g_key_file_has_key(saved->keys, MAIN_GROUP, "to", NULL) &&
        !weft_range_is_wide_enough(settings.from_s, settings.to_s)) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_VALUE, _("[%s] ends before it starts."),
                    MAIN_GROUP);
        return FALSE;
    }
    return TRUE;
}

WeftSavedView *
weft_saved_view_read(const char *path, GError **error)
{
    g_autoptr(WeftSavedView) saved = g_new(WeftSavedView, 1);
    g_autoptr(GError) cause = NULL;
    g_autofree char *text = weft_files_read_text(path, MAX_FILE_BYTES, &cause);

    *saved = (WeftSavedView){g_strdup(path), g_key_file_new()};
    if (text &&
        g_key_file_load_from_data(saved->keys, text, strlen(text), G_KEY_FILE_NONE, &cause) &&
        check(saved, &cause))
        return g_steal_pointer(&saved);
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNREADABLE, _("Cannot read the saved view “%s”: %s"),
                path, cause->message);
    return NULL;
}

char *
weft_saved_view_dup_trace(const WeftSavedView *saved)
{
    g_autofree char *trace = dup_value(saved, MAIN_GROUP, "trace");
    g_autofree char *folder = g_path_get_dirname(saved->path);

    if (!trace || g_path_is_absolute(trace))
        return g_steal_pointer(&trace);
    return g_build_filename(folder, trace, NULL);
}

void
weft_saved_view_apply(const WeftSavedView *saved, const WeftModel *model, WeftSettings *settings,
                      WeftFigure *figure, GPtrArray *warnings)
{
    const gboolean has_from = g_key_file_has_key(saved->keys, MAIN_GROUP, "from", NULL);
    const gboolean has_to = g_key_file_has_key(saved->keys, MAIN_GROUP, "to", NULL);

    if (has_from || has_to) {
        settings->from_s = 0;
        settings->to_s = weft_settings_for_whole_run(model).to_s;
    }
    g_clear_pointer(&settings->region_groups, g_array_unref);
    g_clear_pointer(&settings->bookmarks, g_array_unref);
    read_groups(saved, model, settings, figure, warnings, NULL);
    /* It starts past the end of this run, which the picture will say. */
    if (!weft_range_is_wide_enough(settings->from_s, settings->to_s))
        settings->to_s = 2 * settings->from_s;
}

static void
take_value(GKeyFile *keys, const char *group, const char *key, char *text)
{
    if (*text)
        g_key_file_set_value(keys, group, key, text);
    g_free(text);
}

static void
add_lists(GKeyFile *keys, const WeftSettings *settings)
{
    for (guint i = 0; i < weft_settings_count(settings->region_groups); i++) {
        const WeftRegionGroup *item = &g_array_index(settings->region_groups, WeftRegionGroup, i);
        g_autofree char *group = g_strdup_printf(REGIONS_PREFIX "%u", i + 1);

        g_key_file_set_value(keys, group, "name", item->name);
        g_key_file_set_value(keys, group, "regions", item->patterns);
        take_value(keys, group, "colour", g_strdup_printf("#%06x", item->colour));
    }
    for (guint i = 0; i < weft_settings_count(settings->bookmarks); i++) {
        const WeftBookmark *item = &g_array_index(settings->bookmarks, WeftBookmark, i);
        g_autofree char *group = g_strdup_printf(BOOKMARK_PREFIX "%u", i + 1);

        g_key_file_set_value(keys, group, "name", item->name);
        take_value(keys, group, "from", weft_values_dup_number(item->from_s));
        take_value(keys, group, "to", weft_values_dup_number(item->to_s));
    }
}

/* Relative if it lies beside the file or below, so that the two can move together. */
static char *
dup_trace_path(const char *path, const char *trace)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GFile) folder = g_file_get_parent(file);
    g_autoptr(GFile) target = g_file_new_for_path(trace);
    g_autofree char *relative = folder ? g_file_get_relative_path(folder, target) : NULL;
    g_autofree char *absolute = g_file_get_path(target);

    return weft_text_dup_printable(relative ? relative : absolute);
}

gboolean
weft_saved_view_write(const char *path, const char *trace, const WeftModel *model,
                      const WeftSettings *settings, const WeftFigure *figure, GError **error)
{
    g_autoptr(GKeyFile) keys = g_key_file_new();
    const WeftSettings plain = weft_settings_for_whole_run(model);
    const char *key;
    gsize length;

    g_key_file_set_integer(keys, MAIN_GROUP, "version", FORMAT_VERSION);
    if (trace)
        take_value(keys, MAIN_GROUP, "trace", dup_trace_path(path, trace));
    for (guint i = 0; (key = weft_figure_get_key(i)); i++)
        take_value(keys, MAIN_GROUP, key, weft_figure_dup_text(figure, key));
    for (guint i = 0; (key = weft_fields_get_key(i)); i++) {
        g_autofree char *text = weft_fields_dup_text(settings, model, key);
        g_autofree char *usual = weft_fields_dup_text(&plain, model, key);

        if (!g_str_equal(text, usual) || g_str_equal(key, "from") || g_str_equal(key, "to"))
            g_key_file_set_value(keys, MAIN_GROUP, key, text);
    }
    add_lists(keys, settings);

    g_autofree char *text = g_key_file_to_data(keys, &length, NULL);
    return weft_files_write(path, text, length, error);
}
