/* The transport between the ranks of this world, for a squad. Only one thread may use it, and a
 * failure of MPI ends the launch. Freeing it waits until all that was sent is received. */
#pragma once

#include "trace/collection/transport.h"

WeftTransport *weft_post_new(void);
