/* FNV-1a, for identities that different processes must work out alike. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

#define WEFT_HASH_START UINT64_C(0xCBF29CE484222325)

static inline uint64_t
weft_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001B3);
    return hash;
}

static inline uint64_t
weft_hash_number(uint64_t hash, uint64_t number)
{
    return weft_hash_bytes(hash, &number, sizeof number);
}

static inline uint64_t
weft_hash_text(uint64_t hash, const char *text)
{
    return weft_hash_bytes(hash, text, strlen(text));
}

/* Changes when a file does. 0 if there is none. */
static inline uint64_t
weft_hash_file_stamp(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0
               ? weft_hash_number(weft_hash_number(WEFT_HASH_START, (uint64_t)status.st_size),
                                  (uint64_t)status.st_mtime)
               : 0;
}
