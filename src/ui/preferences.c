#include "config.h"

#include "ui/preferences.h"

#define G_SETTINGS_ENABLE_BACKEND
#include <gio/gsettingsbackend.h>

static GSettingsSchema *schema;
static GSettings *settings;

static GSettingsSchema *
find_schema(const char *folder, const char *id)
{
    GSettingsSchemaSource *system = g_settings_schema_source_get_default();
    GSettingsSchemaSource *own =
        folder ? g_settings_schema_source_new_from_directory(folder, system, FALSE, NULL) : NULL;
    GSettingsSchema *found =
        own || system ? g_settings_schema_source_lookup(own ? own : system, id, TRUE) : NULL;

    g_clear_pointer(&own, g_settings_schema_source_unref);
    return found;
}

/* Over ssh there is seldom a session bus, without which dconf cannot write. */
static gboolean
has_desktop(void)
{
    return g_getenv("DBUS_SESSION_BUS_ADDRESS") || g_getenv("GSETTINGS_BACKEND");
}

void
weft_preferences_open(const char *schema_folder)
{
    g_autofree char *file = g_build_filename(g_get_user_config_dir(), "weft", "settings.ini", NULL);

    schema = find_schema(schema_folder, WEFT_APPLICATION_ID);
    if (!schema)
        return;

    GSettingsBackend *backend =
        has_desktop() ? NULL : g_keyfile_settings_backend_new(file, WEFT_RESOURCE_PATH "/", "Weft");
    settings = g_settings_new_full(schema, backend, NULL);
    g_clear_object(&backend);
}

void
weft_preferences_close(void)
{
    if (settings && has_desktop())
        g_settings_sync();
    g_clear_object(&settings);
    g_clear_pointer(&schema, g_settings_schema_unref);
}

GVariant *
weft_preferences_get(const char *key)
{
    return settings && g_settings_schema_has_key(schema, key) ? g_settings_get_value(settings, key)
                                                              : NULL;
}

double
weft_preferences_get_number(const char *key, double fallback)
{
    g_autoptr(GVariant) value = weft_preferences_get(key);

    return value && g_variant_get_double(value) > 0 ? g_variant_get_double(value) : fallback;
}

void
weft_preferences_set(const char *key, GVariant *value)
{
    g_autoptr(GVariant) wanted = g_variant_ref_sink(value);
    g_autoptr(GVariant) kept = weft_preferences_get(key);

    if (kept && !g_variant_equal(kept, wanted))
        g_settings_set_value(settings, key, wanted);
}

static void
keep_state(GAction *action)
{
    g_autoptr(GVariant) state = g_action_get_state(action);

    weft_preferences_set(g_action_get_name(action), state);
}

void
weft_preferences_keep_action(GAction *action)
{
    g_autoptr(GVariant) kept = weft_preferences_get(g_action_get_name(action));

    if (kept)
        g_action_change_state(action, kept);
    g_signal_connect(action, "notify::state", G_CALLBACK(keep_state), NULL);
}

GSettings *
weft_preferences_new_desktop(void)
{
    GSettingsSchema *desktop =
        has_desktop() ? find_schema(NULL, "org.gnome.desktop.interface") : NULL;
    GSettings *found = desktop && g_settings_schema_has_key(desktop, "color-scheme")
                           ? g_settings_new_full(desktop, NULL, NULL)
                           : NULL;

    g_clear_pointer(&desktop, g_settings_schema_unref);
    return found;
}
