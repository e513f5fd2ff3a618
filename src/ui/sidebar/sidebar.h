/* The pages beside the views. Each is a box that fills itself from the session and follows it. */
#pragma once

#include "ui/finder.h"

#include <gtk/gtk.h>

/* Of the session's diagnosis, with the efficiencies of the selected range. */
void weft_findings_page_bind(GtkBox *box, WeftSession *session);

/* Of the selected thing, the selected set and the selected range. */
void weft_details_page_bind(GtkBox *box, WeftSession *session, WeftFinder *finder);

/* The source around a call site. It stays hidden unless the file is found. */
GtkWidget *weft_source_box_new(WeftSession *session, WeftSiteId site);

void weft_communicator_choice_bind(GtkComboBoxText *choice, WeftSession *session);
void weft_region_groups_bind(GtkBox *box, GtkButton *add, WeftSession *session);
void weft_bookmarks_bind(GtkBox *box, WeftSession *session);
