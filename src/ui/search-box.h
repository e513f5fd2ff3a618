/* The search entry, with a count of the results and buttons to step through them. */
#pragma once

#include "ui/finder.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_SEARCH_BOX (weft_search_box_get_type())
G_DECLARE_FINAL_TYPE(WeftSearchBox, weft_search_box, WEFT, SEARCH_BOX, GtkBox)

/* Once. It adds its actions to those of its window. */
void weft_search_box_bind(WeftSearchBox *box, WeftSession *session, WeftFinder *finder,
                          GActionMap *actions);
