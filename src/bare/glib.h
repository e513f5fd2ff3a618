/* Stands in for GLib in a recorder-only build, so that `weft record` and `weft recover` are the
 * same code with and without it. It has only what they use, and each function does what GLib's
 * manual says for the arguments that they give. Like GLib, it aborts when memory runs out. */
#pragma once

#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

#define WEFT_BARE 1

typedef int gboolean;
typedef unsigned guint;
typedef unsigned long gulong;
typedef uint8_t guint8;
typedef int32_t gint32;
typedef uint32_t guint32;
typedef int64_t gint64;
typedef uint64_t guint64;
typedef uintptr_t guintptr;
typedef size_t gsize;
typedef ssize_t gssize;
typedef void *gpointer;
typedef const void *gconstpointer;
typedef uint32_t gunichar;
typedef char **GStrv;
typedef const char *GQuark;
typedef void (*GDestroyNotify)(gpointer data);
typedef int (*GCompareFunc)(gconstpointer a, gconstpointer b);
typedef gboolean (*GEqualFunc)(gconstpointer a, gconstpointer b);
typedef guint (*GHashFunc)(gconstpointer key);

#define FALSE 0
#define TRUE 1
#define G_MAXINT INT_MAX
#define G_MAXINT32 INT32_MAX
#define G_MAXINT64 INT64_MAX
#define G_MAXUINT32 UINT32_MAX
#define G_MAXUINT64 UINT64_MAX
#define G_GINT64_CONSTANT INT64_C
#define G_GUINT64_CONSTANT UINT64_C
#define G_GUINT64_FORMAT PRIu64
#define G_GINT64_MODIFIER "l"
#define G_USEC_PER_SEC 1000000
#define G_CSET_a_2_z "abcdefghijklmnopqrstuvwxyz"
#define G_CSET_A_2_Z "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define G_CSET_DIGITS "0123456789"
#define G_GNUC_NORETURN __attribute__((noreturn))
#define G_GNUC_PRINTF(text, first) __attribute__((format(printf, text, first)))
#define G_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define G_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define G_STATIC_ASSERT(condition) _Static_assert(condition, #condition)
#define G_STMT_START do
#define G_STMT_END while (0)
#define G_N_ELEMENTS(array) (sizeof(array) / sizeof *(array))
#define GPOINTER_TO_UINT(pointer) ((guint)(uintptr_t)(pointer))
#define GUINT_TO_POINTER(number) ((gpointer)(uintptr_t)(number))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, least, most) MIN(MAX(value, least), most)

/* Memory */

gpointer weft_bare_check(gpointer memory);

/* For no bytes, malloc may give NULL. */
static inline gsize
weft_bare_at_least_one(gsize count)
{
    return count ? count : 1;
}

gpointer weft_bare_steal(gpointer address);
void weft_bare_free_at(gpointer address);

#define g_free free
#define g_try_malloc malloc
#define g_malloc(size) weft_bare_check(malloc(weft_bare_at_least_one(size)))
#define g_malloc0(size) weft_bare_check(calloc(weft_bare_at_least_one(size), 1))
#define g_new0(Type, count)                                                                        \
    ((Type *)weft_bare_check(calloc(weft_bare_at_least_one(count), sizeof(Type))))
#define g_new g_new0
#define g_steal_pointer(address) ((__typeof__(*(address)))weft_bare_steal(address))
#define g_clear_pointer(address, destroy) (*(address) ? destroy(g_steal_pointer(address)) : (void)0)

#define g_autofree __attribute__((cleanup(weft_bare_free_at)))
#define g_autoptr(Type) __attribute__((cleanup(weft_bare_drop_##Type))) Type *
#define g_auto(Type) __attribute__((cleanup(weft_bare_clear_##Type))) Type
#define G_DEFINE_AUTOPTR_CLEANUP_FUNC(Type, destroy)                                               \
    static inline void weft_bare_drop_##Type(Type **pointer)                                       \
    {                                                                                              \
        g_clear_pointer(pointer, destroy);                                                         \
    }
#define G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Type, clear)                                              \
    static inline void weft_bare_clear_##Type(Type *value)                                         \
    {                                                                                              \
        clear(value);                                                                              \
    }

/* Errors */

typedef struct {
    GQuark domain;
    int code;
    char *message;
} GError;

#define G_DEFINE_QUARK(name, prefix)                                                               \
    GQuark prefix##_quark(void)                                                                    \
    {                                                                                              \
        return #prefix;                                                                            \
    }
#define g_set_error_literal(error, domain, code, text) g_set_error(error, domain, code, "%s", text)
#define g_clear_error(error) g_clear_pointer(error, g_error_free)

void g_set_error(GError **error, GQuark domain, int code, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void g_propagate_error(GError **error, GError *source);
GError *g_error_copy(const GError *error);
void g_error_free(GError *error);

/* Arrays */

typedef struct {
    char *data;
    guint len;
    guint element_size;
    gsize room;
} GArray;

typedef struct {
    gpointer *pdata;
    guint len;
    gsize room;
    GDestroyNotify destroy;
} GPtrArray;

typedef struct {
    char *str;
    gsize len;
    gsize room;
} GString;

typedef struct GBytes GBytes;

#define g_array_append_val(array, value) g_array_append_vals(array, &(value), 1)
#define g_array_index(array, Type, position) (((Type *)(gpointer)(array)->data)[position])
#define g_bytes_new_take(data, size) weft_bare_bytes_new(data, size)
#define g_bytes_new_with_free_func(data, size, destroy, same) weft_bare_bytes_new(data, size)

GArray *g_array_new(gboolean is_terminated, gboolean is_cleared, guint element_size);
GArray *g_array_append_vals(GArray *array, gconstpointer values, guint count);
void g_array_sort(GArray *array, GCompareFunc compare);
void g_array_unref(GArray *array);
GPtrArray *g_ptr_array_new_with_free_func(GDestroyNotify destroy);
void g_ptr_array_add(GPtrArray *array, gpointer item);
gboolean g_ptr_array_find_with_equal_func(GPtrArray *array, gconstpointer item, GEqualFunc equal,
                                          guint *position);
void g_ptr_array_sort(GPtrArray *array, GCompareFunc compare);
void g_ptr_array_unref(GPtrArray *array);
GString *g_string_new(const char *text);
GString *g_string_append(GString *string, const char *text);
GString *g_string_append_len(GString *string, const char *bytes, gssize length);
void g_string_append_printf(GString *string, const char *format, ...) G_GNUC_PRINTF(2, 3);
GString *g_string_truncate(GString *string, gsize length);
char *g_string_free(GString *string, gboolean frees_text);
/* It takes memory from malloc. */
GBytes *weft_bare_bytes_new(gpointer data, gsize size);
gconstpointer g_bytes_get_data(GBytes *bytes, gsize *size);
gsize g_bytes_get_size(GBytes *bytes);
void g_bytes_unref(GBytes *bytes);

/* Queues and tables */

typedef struct WeftBareLink WeftBareLink;
typedef struct {
    WeftBareLink *head;
    WeftBareLink *tail;
    guint length;
} GQueue;

typedef struct GHashTable GHashTable;

#define G_QUEUE_INIT                                                                               \
    {                                                                                              \
        NULL, NULL, 0                                                                              \
    }
#define g_hash_table_new(hash, equal) g_hash_table_new_full(hash, equal, NULL, NULL)
#define g_hash_table_add(table, key) g_hash_table_insert(table, key, key)

void g_queue_push_tail(GQueue *queue, gpointer item);
gpointer g_queue_pop_head(GQueue *queue);
GHashTable *g_hash_table_new_full(GHashFunc hash, GEqualFunc equal, GDestroyNotify free_key,
                                  GDestroyNotify free_value);
void g_hash_table_insert(GHashTable *table, gpointer key, gpointer value);
gpointer g_hash_table_lookup(GHashTable *table, gconstpointer key);
void g_hash_table_remove(GHashTable *table, gconstpointer key);
void g_hash_table_unref(GHashTable *table);

/* Texts */

#define g_ascii_isdigit(letter) ((letter) >= '0' && (letter) <= '9')
#define g_ascii_strcasecmp(a, b) g_ascii_strncasecmp(a, b, SIZE_MAX)
#define g_ascii_strtoull strtoull
#define g_strerror strerror
#define g_utf8_next_char(text) ((text) + weft_bare_measure_character(text))
#define g_unichar_iscntrl(character)                                                               \
    ((character) < ' ' || ((character) >= 0x7F && (character) < 0xA0))

char g_ascii_tolower(char letter);
int g_ascii_strncasecmp(const char *a, const char *b, gsize most);
double g_ascii_strtod(const char *text, char **end);
gboolean g_ascii_string_to_unsigned(const char *text, guint base, guint64 least, guint64 most,
                                    guint64 *number, GError **error);
gboolean g_str_equal(gconstpointer a, gconstpointer b);
guint g_str_hash(gconstpointer text);
gboolean g_str_has_prefix(const char *text, const char *prefix);
gboolean g_str_has_suffix(const char *text, const char *suffix);
int g_strcmp0(const char *a, const char *b);
char *g_strrstr(const char *text, const char *part);
char *g_strchomp(char *text);
char *g_strdelimit(char *text, const char *delimiters, char replacement);
gsize g_strlcpy(char *destination, const char *text, gsize size);
char *g_strdup(const char *text);
char *g_strndup(const char *text, gsize most);
char *g_strdup_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);
char *g_strdup_vprintf(const char *format, va_list arguments) G_GNUC_PRINTF(1, 0);
#define g_strconcat(...) g_strjoin("", __VA_ARGS__)
char *g_strjoin(const char *separator, ...);
char *g_strjoinv(const char *separator, GStrv texts);
GStrv g_strsplit(const char *text, const char *separator, int most);
GStrv g_strdupv(GStrv texts);
guint g_strv_length(GStrv texts);
void g_strfreev(GStrv texts);
char *g_shell_quote(const char *text);
char *g_format_size(guint64 bytes);

/* In bytes; 0 if no valid one starts there. */
guint weft_bare_measure_character(const char *text);
gunichar g_utf8_get_char(const char *text);
gboolean g_utf8_validate(const char *text, gssize length, const char **end);
char *g_utf8_make_valid(const char *text, gssize length);
GString *g_string_append_unichar(GString *string, gunichar character);

/* Files */

typedef enum {
    G_FILE_TEST_EXISTS,
    G_FILE_TEST_IS_REGULAR,
    G_FILE_TEST_IS_DIR,
    G_FILE_TEST_IS_SYMLINK,
} GFileTest;

typedef struct GDir GDir;

char *g_build_filename(const char *first, ...);
char *g_path_get_basename(const char *path);
char *g_path_get_dirname(const char *path);
char *g_get_current_dir(void);
char *g_find_program_in_path(const char *name);
/* None of these sets its error. */
gboolean g_file_test(const char *path, GFileTest test);
gboolean g_file_get_contents(const char *path, char **contents, gsize *length, GError **error);
gboolean g_file_set_contents(const char *path, const char *contents, gssize length, GError **error);
char *g_file_read_link(const char *path, GError **error);
int g_mkdir_with_parents(const char *path, int mode);
int g_mkstemp_full(char *pattern, int flags, int mode);
GDir *g_dir_open(const char *path, guint flags, GError **error);
const char *g_dir_read_name(GDir *folder);
void g_dir_close(GDir *folder);

/* The process */

typedef struct GThread GThread;
typedef struct GAsyncQueue GAsyncQueue;

#define g_getenv getenv

GStrv g_get_environ(void);
const char *g_environ_getenv(GStrv environment, const char *name);
GStrv g_environ_setenv(GStrv environment, const char *name, const char *value, gboolean replaces);
const char *g_get_home_dir(void);
const char *g_get_user_data_dir(void);
gint64 g_get_real_time(void);
gint64 g_get_monotonic_time(void);
void g_usleep(gulong microseconds);
guint32 g_random_int(void);
GThread *g_thread_try_new(const char *name, gpointer (*work)(gpointer data), gpointer data,
                          GError **error);
void g_thread_join(GThread *thread);
/* It holds one item. */
GAsyncQueue *g_async_queue_new(void);
void g_async_queue_push(GAsyncQueue *queue, gpointer item);
gpointer g_async_queue_timeout_pop(GAsyncQueue *queue, guint64 microseconds);
void g_async_queue_unref(GAsyncQueue *queue);

/* Options */

typedef enum {
    G_OPTION_ARG_NONE,
    G_OPTION_ARG_STRING,
    G_OPTION_ARG_FILENAME,
    G_OPTION_ARG_STRING_ARRAY,
} GOptionArg;

typedef struct {
    const char *long_name;
    char short_name;
    int flags;
    GOptionArg arg;
    gpointer arg_data;
    const char *description;
    const char *arg_description;
} GOptionEntry;

typedef struct GOptionContext GOptionContext;

#define G_OPTION_FLAG_HIDDEN 1
#define G_OPTION_ERROR weft_bare_option_quark()

GQuark weft_bare_option_quark(void);
void g_set_prgname(const char *name);
GOptionContext *g_option_context_new(const char *operands);
/* These three keep the pointers. There is only one list of entries. */
void g_option_context_set_summary(GOptionContext *context, const char *summary);
void g_option_context_set_description(GOptionContext *context, const char *description);
void g_option_context_add_main_entries(GOptionContext *context, const GOptionEntry *entries,
                                       const char *domain);
void g_option_context_set_strict_posix(GOptionContext *context, gboolean is_strict);
gboolean g_option_context_parse_strv(GOptionContext *context, GStrv *arguments, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GArray, g_array_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GBytes, g_bytes_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GDir, g_dir_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GError, g_error_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GOptionContext, free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GPtrArray, g_ptr_array_unref)

static inline void
weft_bare_clear_GStrv(GStrv *texts)
{
    g_strfreev(*texts);
}
