#include "config.h"

#include "journal/failure.h"

#include <stdio.h>

bool
weft_fail(WeftFailure *failure, WeftFailureKind kind, int error_number, const char *path)
{
    failure->kind = kind;
    failure->error_number = error_number;
    snprintf(failure->path, sizeof failure->path, "%s", path);
    return false;
}
