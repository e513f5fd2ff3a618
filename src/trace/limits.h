/* What a trace may hold, far above any real one. docs/limits.md lists these. */
#pragma once

enum {
    WEFT_MAX_LOCATIONS = 1 << 22,
    WEFT_MAX_NESTING = 1 << 20,
    WEFT_MAX_NAME_BYTES = 1 << 22,
};
