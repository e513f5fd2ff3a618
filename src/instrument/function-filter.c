#include "config.h"

#include "instrument/function-filter.h"

#include "base/symbol-table.h"
#include "instrument/options.h"
#include "instrument/recorder.h"
#include "journal/exclusion.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

typedef struct Table {
    struct Table *next;
    uintptr_t bias;
    WeftSymbolTable symbols;
} Table;

static const char *
find_name(const WeftModule *module, uintptr_t address)
{
    static Table *tables;
    Table *table = tables;

    while (table && table->bias != module->bias)
        table = table->next;
    if (!table && (table = malloc(sizeof *table))) {
        *table = (Table){tables, module->bias, weft_symbol_table_read(module->path)};
        tables = table;
    }

    const char *name =
        table ? weft_symbol_table_find(&table->symbols, address - module->bias) : NULL;
    return name ? name : "";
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
static bool
is_chosen(const char *name, const char *plain)
{
    char *patterns = strdup(weft_options.functions);
    bool passes = weft_options.functions[strspn(weft_options.functions, ", ")] == '!';

    for (char *rest = patterns, *pattern; (pattern = strsep(&rest, ", "));) {
        const bool excludes = *pattern == '!';

        if (*pattern && (fnmatch(pattern + excludes, name, 0) == 0 ||
                         fnmatch(pattern + excludes, plain, 0) == 0))
            passes = !excludes;
    }
    free(patterns);
    return passes;
}

static bool
is_excluded(const char *name, const char *plain)
{
    if (!weft_exclusion_has(weft_options.excluded, name) &&
        !weft_exclusion_has(weft_options.excluded, plain))
        return false;
    weft_recorder_note_omission(WEFT_OMISSION_EXCLUDED, plain);
    return true;
}

bool
weft_function_filter_passes(const WeftModule *module, uintptr_t address)
{
    if (!weft_options.functions && !weft_options.excluded)
        return true;

    const char *name = find_name(module, address);
    char *plain = dup_plain(name);
    const bool passes = (!weft_options.functions || is_chosen(name, plain ? plain : name)) &&
                        (!weft_options.excluded || !is_excluded(name, plain ? plain : name));

    free(plain);
    return passes;
}
