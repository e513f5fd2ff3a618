/* The functions of a program or library. The dynamic linker knows only exported names; and a
 * library for reading ELF must neither be loaded into the user's program, nor be needed on a
 * cluster. */
#pragma once

#include <link.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    ElfW(Sym) * symbols; /* by address */
    size_t n_symbols;
    char *names;
    size_t names_size;
} WeftSymbolTable;

/* Empty if the file cannot be read, or memory runs out. */
WeftSymbolTable weft_symbol_table_read(const char *path);
void weft_symbol_table_clear(WeftSymbolTable *table);

/* The function that has that address of the file, or NULL. */
const char *weft_symbol_table_find(const WeftSymbolTable *table, uint64_t address);
