#include "config.h"

#include "trace/symbols.h"

#include "base/hash.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <stdlib.h>

typedef struct {
    WeftSiteResolver resolver;
    GHashTable *sessions; /* By module; each has that one, at the addresses of its file. */
    char *function;
    char *file;
} Symbols;

/* libdw's own search would also ask the servers that DEBUGINFOD_URLS names, and could take minutes.
 */
static int
find_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                const char *file, const char *link, GElf_Word checksum, char **found)
{
    const unsigned char *id = NULL;
    GElf_Addr address;
    const int length = dwfl_module_build_id(module, &id, &address);
    g_autoptr(GString) path = g_string_new("/usr/lib/debug/.build-id/");
    g_autofree char *folder = g_path_get_dirname(name);
    g_autofree char *beside = g_build_filename(folder, link, NULL);

    for (int i = 0; i < length; i++)
        g_string_append_printf(path, i ? "%02x" : "%02x/", id[i]);
    g_string_append(path, ".debug");

    int descriptor = open(path->str, O_RDONLY | O_CLOEXEC);
    return descriptor < 0 && link ? open(beside, O_RDONLY | O_CLOEXEC) : descriptor;
}

static Dwfl *
get_session(Symbols *symbols, const char *module)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_debug_file,
                                             .section_address = dwfl_offline_section_address};
    Dwfl *session = g_hash_table_lookup(symbols->sessions, module);

    if (!session && (session = dwfl_begin(&callbacks))) {
        dwfl_report_elf(session, module, module, -1, 0, TRUE);
        dwfl_report_end(session, NULL, NULL);
        g_hash_table_insert(symbols->sessions, g_strdup(module), session);
    }
    return session;
}

/* Clang writes no table of its units' addresses, which is all that libdw looks at. */
static Dwarf_Die *
find_unit(Dwfl_Module *module, Dwarf_Addr address, Dwarf_Addr *bias)
{
    Dwarf_Die *unit = dwfl_module_addrdie(module, address, bias);

    if (unit && dwarf_haspc(unit, address - *bias) > 0)
        return unit;
    for (unit = NULL; (unit = dwfl_module_nextcu(module, unit, bias));) {
        if (dwarf_haspc(unit, address - *bias) > 0)
            break;
    }
    return unit;
}

/* The innermost function, also if it was inlined: the line is in that one. */
static char *
dup_function(Dwarf_Die *unit, Dwarf_Addr address)
{
    Dwarf_Die *scopes = NULL;
    const int n_scopes = dwarf_getscopes(unit, address, &scopes);
    char *name = NULL;

    for (int i = 0; i < n_scopes && !name; i++) {
        Dwarf_Attribute attribute;

        if (dwarf_tag(&scopes[i]) != DW_TAG_subprogram &&
            dwarf_tag(&scopes[i]) != DW_TAG_inlined_subroutine)
            continue;

        const char *linked =
            dwarf_formstring(dwarf_attr_integrate(&scopes[i], DW_AT_linkage_name, &attribute));
        name = linked ? weft_symbols_dup_demangled(linked) : NULL;
        name = name ? name : g_strdup(dwarf_diename(&scopes[i]));
    }
    free(scopes);
    return name;
}

/* A function's first statement may have the same address as its head. */
static Dwarf_Line *
find_first_line(Dwarf_Die *unit, Dwarf_Addr address)
{
    Dwarf_Lines *lines = NULL;
    size_t count = 0;

    dwarf_getsrclines(unit, &lines, &count);
    for (size_t i = 0; i < count; i++) {
        Dwarf_Line *line = dwarf_onesrcline(lines, i);
        Dwarf_Addr own = 0;
        bool is_end = true;

        if (dwarf_lineaddr(line, &own) == 0 && own == address &&
            dwarf_lineendsequence(line, &is_end) == 0 && !is_end)
            return line;
    }
    return dwarf_getsrc_die(unit, address);
}

static guint32
read_debugging_information(Symbols *symbols, Dwfl_Module *module, Dwarf_Addr address,
                           gboolean is_entry)
{
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = find_unit(module, address, &bias);
    Dwarf_Line *line = !unit      ? NULL
                       : is_entry ? find_first_line(unit, address - bias)
                                  : dwarf_getsrc_die(unit, address - bias);
    const char *file = line ? dwarf_linesrc(line, NULL, NULL) : NULL;
    Dwarf_Attribute attribute;
    int number = 0;

    if (!file)
        return 0;

    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    symbols->function = is_entry ? NULL : dup_function(unit, address - bias);
    symbols->file =
        folder && !g_path_is_absolute(file) ? g_build_filename(folder, file, NULL) : g_strdup(file);
    dwarf_lineno(line, &number);
    return (guint32)number;
}

static WeftSiteName
resolve(WeftSiteResolver *resolver, const char *path, uint64_t stamp, uint64_t return_address,
        bool is_entry)
{
    Symbols *symbols = (Symbols *)resolver;
    /* The call itself lies just before where it returns to. */
    const Dwarf_Addr address = return_address - !is_entry;
    const gboolean is_unchanged = stamp != 0 && weft_hash_file_stamp(path) == stamp &&
                                  g_file_test(path, G_FILE_TEST_IS_REGULAR);
    Dwfl *session = is_unchanged ? get_session(symbols, path) : NULL;
    Dwfl_Module *module = session ? dwfl_addrmodule(session, address) : NULL;

    g_clear_pointer(&symbols->function, g_free);
    g_clear_pointer(&symbols->file, g_free);

    const guint32 line =
        module ? read_debugging_information(symbols, module, address, is_entry) : 0;
    GElf_Off offset = 0;
    GElf_Sym symbol = {0};
    const char *name =
        module && !symbols->function
            ? dwfl_module_addrinfo(module, address, &offset, &symbol, NULL, NULL, NULL)
            : NULL;

    if (!symbols->function)
        symbols->function =
            weft_symbols_dup_name(offset < symbol.st_size ? name : NULL, path, return_address);
    return (WeftSiteName){symbols->function, symbols->file, line};
}

WeftSiteResolver *
weft_symbols_new(void)
{
    Symbols *symbols = g_new0(Symbols, 1);

    symbols->resolver.resolve = resolve;
    symbols->sessions =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)dwfl_end);
    return &symbols->resolver;
}

void
weft_symbols_free(WeftSiteResolver *resolver)
{
    Symbols *symbols = (Symbols *)resolver;

    g_hash_table_unref(symbols->sessions);
    g_free(symbols->function);
    g_free(symbols->file);
    g_free(symbols);
}
