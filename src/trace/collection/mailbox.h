/* The transport within one process. Any thread may use it, and it never fails. */
#pragma once

#include "trace/collection/transport.h"

WeftTransport *weft_mailbox_new(void);

/* Whether receiving would return at once. */
gboolean weft_mailbox_has_letter(WeftTransport *mailbox, WeftTreeAddress from, WeftTreeAddress to);
