/* Tells an exchange that repeats from traffic that only happens to join the same ranks. */
#pragma once

#include "analysis/patterns/web.h"

gboolean weft_web_is_steady(const WeftWeb *web);
