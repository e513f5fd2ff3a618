/* The bar at the top of a window, for warnings, errors and news. */
#pragma once

#include <gtk/gtk.h>

#define WEFT_TYPE_NOTICE (weft_notice_get_type())
G_DECLARE_FINAL_TYPE(WeftNotice, weft_notice, WEFT, NOTICE, GtkInfoBar)

/* Any bytes may be in @text. */
void weft_notice_show(WeftNotice *notice, GtkMessageType type, const char *text);

/* The first few; the rest are a click away. Nothing, if there are none. */
void weft_notice_show_warnings(WeftNotice *notice, const GPtrArray *warnings);
