#pragma once

#include "analysis/diagnosis/hang.h"

/* Fills in each rank's last stand and what it wants there, as if none were deadlocked. */
void weft_wants_find(WeftHang *hang, const guint8 *roles);
