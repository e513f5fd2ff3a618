#include "config.h"

#include "trace/error.h"

G_DEFINE_QUARK(weft - error - quark, weft_error)
