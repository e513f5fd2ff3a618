/* weft-view, which `weft` executes to open the window. */
#include "config.h"

#include "command/installation.h"
#include "trace/text.h"
#include "ui/application.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <stdlib.h>

int
main(int argc, char **argv)
{
    weft_installation_set_up_locale();
    if (g_strcmp0(argv[1], "--version") == 0) {
        puts("weft " PACKAGE_VERSION);
        return EXIT_SUCCESS;
    }
    g_set_prgname(WEFT_APPLICATION_ID);
    g_set_application_name("Weft");
    /* Over ssh there is seldom an accessibility bus, and GTK would complain of that. */
    if (!g_getenv("DBUS_SESSION_BUS_ADDRESS"))
        g_setenv("NO_AT_BRIDGE", "1", FALSE);

    gtk_disable_setlocale();
    if (!gtk_init_check(NULL, NULL)) {
        g_autofree char *display =
            weft_text_dup_printable(g_getenv("DISPLAY") ? g_getenv("DISPLAY") : "");

        fprintf(
            stderr,
            _("weft: Cannot open the display “%s”; “weft export” writes a picture without one.\n"),
            display);
        return EXIT_FAILURE;
    }

    g_autofree char *schemas = weft_installation_dup_schema_folder();
    g_autoptr(GtkApplication) application = weft_application_new(schemas);
    return g_application_run(G_APPLICATION(application), argc, argv);
}
