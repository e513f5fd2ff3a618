/* The space that a journal takes, and how much it may. */
#pragma once

#include "journal/writer.h"

size_t weft_room_round_to_pages(size_t size);

/* UINT64_MAX if the disk does not tell. */
uint64_t weft_room_get_free_bytes(int descriptor);

/* How much the journal may still grow; @error says what stops it then. */
uint64_t weft_room_find(const WeftJournalWriter *journal, uint64_t free_now, int *error);

/* Appends zeros to a file that has @length bytes, and maps them. Returns 0 or an errno. */
int weft_room_extend(int descriptor, uint64_t length, size_t size, void **bytes);
