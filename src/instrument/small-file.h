/* Reads what the kernel tells in a short file. */
#pragma once

#include <fcntl.h>
#include <stddef.h>
#include <unistd.h>

/* Returns the length of what fits in @size with a zero after it; 0 if it cannot be read. */
static inline size_t
weft_small_file_read(const char *path, char *text, size_t size)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t count = descriptor < 0 ? 0 : read(descriptor, text, size - 1);
    const size_t length = count > 0 ? (size_t)count : 0;

    if (descriptor >= 0)
        close(descriptor);
    text[length] = '\0';
    return length;
}
