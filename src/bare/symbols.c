/* Names call sites without libdw: by their functions, and without lines. */
#include "config.h"

#include "trace/symbols.h"

#include "base/hash.h"
#include "base/symbol-table.h"

typedef struct {
    WeftSiteResolver resolver;
    GHashTable *tables; /* by module */
    char *function;
} Symbols;

static void
free_table(gpointer table)
{
    weft_symbol_table_clear(table);
    g_free(table);
}

static const WeftSymbolTable *
get_table(Symbols *symbols, const char *path)
{
    WeftSymbolTable *table = g_hash_table_lookup(symbols->tables, path);

    if (!table) {
        table = g_new(WeftSymbolTable, 1);
        *table = weft_symbol_table_read(path);
        g_hash_table_insert(symbols->tables, g_strdup(path), table);
    }
    return table;
}

static WeftSiteName
resolve(WeftSiteResolver *resolver, const char *path, uint64_t stamp, uint64_t address,
        bool is_entry)
{
    Symbols *symbols = (Symbols *)resolver;
    const gboolean is_unchanged = stamp != 0 && weft_hash_file_stamp(path) == stamp &&
                                  g_file_test(path, G_FILE_TEST_IS_REGULAR);

    g_free(symbols->function);
    symbols->function = weft_symbols_dup_name(
        is_unchanged ? weft_symbol_table_find(get_table(symbols, path), address - !is_entry) : NULL,
        path, address);
    return (WeftSiteName){symbols->function};
}

WeftSiteResolver *
weft_symbols_new(void)
{
    Symbols *symbols = g_new0(Symbols, 1);

    symbols->resolver.resolve = resolve;
    symbols->tables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_table);
    return &symbols->resolver;
}

void
weft_symbols_free(WeftSiteResolver *resolver)
{
    Symbols *symbols = (Symbols *)resolver;

    g_hash_table_unref(symbols->tables);
    g_free(symbols->function);
    g_free(symbols);
}
