#include "config.h"

#include "base/symbol-table.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

typedef ElfW(Sym) Symbol;

/* With a zero after it. NULL if the file ends sooner. */
static void *
read_part(int descriptor, uint64_t offset, uint64_t size)
{
    char *bytes = size < SSIZE_MAX ? calloc(size + 1, 1) : NULL;

    if (bytes && pread(descriptor, bytes, size, (off_t)offset) == (ssize_t)size)
        return bytes;
    free(bytes);
    return NULL;
}

static int
compare_symbols(const void *left, const void *right)
{
    const Symbol *a = left;
    const Symbol *b = right;

    return (a->st_value > b->st_value) - (a->st_value < b->st_value);
}

static void
read_table(WeftSymbolTable *table, int descriptor)
{
    ElfW(Ehdr) header = {0};
    ElfW(Shdr) *sections =
        pread(descriptor, &header, sizeof header, 0) == sizeof header
            ? read_part(descriptor, header.e_shoff, header.e_shnum * sizeof *sections)
            : NULL;
    const ElfW(Shdr) *chosen = NULL;

    for (size_t i = 0; sections && i < header.e_shnum; i++) {
        if (sections[i].sh_link < header.e_shnum &&
            (sections[i].sh_type == SHT_SYMTAB || (sections[i].sh_type == SHT_DYNSYM && !chosen)))
            chosen = &sections[i];
    }
    if (chosen) {
        table->symbols = read_part(descriptor, chosen->sh_offset, chosen->sh_size);
        table->names_size = sections[chosen->sh_link].sh_size;
        table->names =
            read_part(descriptor, sections[chosen->sh_link].sh_offset, table->names_size);
    }
    for (size_t i = 0; table->symbols && table->names && i < chosen->sh_size / sizeof(Symbol);
         i++) {
        if (ELF64_ST_TYPE(table->symbols[i].st_info) == STT_FUNC &&
            table->symbols[i].st_name < table->names_size)
            table->symbols[table->n_symbols++] = table->symbols[i];
    }
    if (table->n_symbols > 0)
        qsort(table->symbols, table->n_symbols, sizeof(Symbol), compare_symbols);
    free(sections);
}

WeftSymbolTable
weft_symbol_table_read(const char *path)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    WeftSymbolTable table = {0};

    if (descriptor >= 0) {
        read_table(&table, descriptor);
        close(descriptor);
    }
    return table;
}

void
weft_symbol_table_clear(WeftSymbolTable *table)
{
    free(table->symbols);
    free(table->names);
}

const char *
weft_symbol_table_find(const WeftSymbolTable *table, uint64_t address)
{
    size_t n_before = 0;

    for (size_t end = table->n_symbols; n_before < end;) {
        const size_t middle = n_before + (end - n_before) / 2;

        if (table->symbols[middle].st_value <= address)
            n_before = middle + 1;
        else
            end = middle;
    }

    const Symbol *symbol = n_before > 0 ? &table->symbols[n_before - 1] : NULL;
    return symbol && (address == symbol->st_value || address - symbol->st_value < symbol->st_size)
               ? table->names + symbol->st_name
               : NULL;
}
