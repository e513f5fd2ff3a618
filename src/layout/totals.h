/* What the views can show of a run that kept only totals. */
#pragma once

#include "layout/view.h"

/* Whether it has anything to show of such a run. */
gboolean weft_totals_suffice_for(const WeftView *view);

/* Why the view cannot show what is asked for; NULL if it can, as with any other run. */
const char *weft_totals_explain_lack(const WeftView *view, const WeftRequest *request);
