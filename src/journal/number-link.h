/* Links that hold a number, by which processes agree without locks: only one of all who try can
 * create a link, also on NFS. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define WEFT_NUMBER_LINK_SIZE sizeof "-9223372036854775808"

static inline bool
weft_number_link_create(const char *path, long long number)
{
    char text[WEFT_NUMBER_LINK_SIZE];

    snprintf(text, sizeof text, "%lld", number);
    return symlink(text, path) == 0;
}

static inline long long
weft_number_link_read(const char *path, long long if_absent)
{
    char text[WEFT_NUMBER_LINK_SIZE] = "";

    return readlink(path, text, sizeof text - 1) > 0 ? strtoll(text, NULL, 10) : if_absent;
}
