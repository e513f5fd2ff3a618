/* The dynamic linker knows only exported names, and a library for reading ELF would be loaded into
 * the user's program. So this reads the table of symbols itself. */
#include "config.h"

#include "instrument/function-filter.h"

#include "instrument/options.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef ElfW(Sym) Symbol;

typedef struct Table {
    struct Table *next;
    uintptr_t bias;
    Symbol *symbols; /* by address */
    size_t n_symbols;
    char *names;
    size_t names_size;
} Table;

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
read_table(Table *table, int descriptor)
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

static const char *
find_name(const WeftModule *module, uintptr_t address)
{
    static Table *tables;
    Table *table = tables;

    while (table && table->bias != module->bias)
        table = table->next;
    if (!table && (table = calloc(1, sizeof *table))) {
        const int descriptor = open(module->path, O_RDONLY | O_CLOEXEC);

        *table = (Table){tables, module->bias};
        tables = table;
        if (descriptor >= 0) {
            read_table(table, descriptor);
            close(descriptor);
        }
    }

    const Symbol *symbol =
        table && table->n_symbols > 0
            ? bsearch(&(Symbol){.st_value = address - module->bias}, table->symbols,
                      table->n_symbols, sizeof(Symbol), compare_symbols)
            : NULL;
    return symbol ? table->names + symbol->st_name : "";
}

/* It is there if the program has C++. */
extern char *cxa_demangle(const char *name, char *buffer, size_t *size,
                          int *status) __asm__("__cxa_demangle") __attribute__((weak));

/* A C++ name without its parameters; a Fortran name without its module and its underscore. */
static char *
dup_plain(const char *name)
{
    const char *inner = strstr(name, "_MOD_");
    char *plain = cxa_demangle && strncmp(name, "_Z", 2) == 0
                      ? cxa_demangle(name, NULL, NULL, &(int){0})
                      : NULL;
    size_t length = strlen(name);

    if (!plain)
        return inner ? strdup(inner + strlen("_MOD_"))
                     : strndup(name, length - (length > 0 && name[length - 1] == '_'));

    const char *last = strrchr(plain, ')');
    length = last ? (size_t)(last - plain) + 1 : 0;
    for (int depth = 0; length-- > 0;) {
        depth += (plain[length] == ')') - (plain[length] == '(');
        if (depth == 0) {
            plain[length] = '\0';
            break;
        }
    }
    return plain;
}

/* The last pattern that matches decides. If none does, it is the opposite of the first. */
bool
weft_function_filter_passes(const WeftModule *module, uintptr_t address)
{
    if (!weft_options.functions)
        return true;

    const char *name = find_name(module, address);
    char *plain = dup_plain(name);
    char *patterns = strdup(weft_options.functions);
    bool passes = weft_options.functions[strspn(weft_options.functions, ", ")] == '!';

    for (char *rest = plain ? patterns : NULL, *pattern; (pattern = strsep(&rest, ", "));) {
        const bool excludes = *pattern == '!';

        if (*pattern && (fnmatch(pattern + excludes, name, 0) == 0 ||
                         fnmatch(pattern + excludes, plain, 0) == 0))
            passes = !excludes;
    }
    free(patterns);
    free(plain);
    return passes;
}
