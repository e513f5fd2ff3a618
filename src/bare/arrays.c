/* Memory, errors, and what grows at its end. */
#include "config.h"

#include "bare/glib.h"

#include <stdio.h>

struct GBytes {
    gpointer data;
    gsize size;
};

gpointer
weft_bare_check(gpointer memory)
{
    if (!memory) {
        fputs("weft: out of memory\n", stderr);
        abort();
    }
    return memory;
}

gpointer
weft_bare_steal(gpointer address)
{
    gpointer pointer;

    memcpy(&pointer, address, sizeof pointer);
    memset(address, 0, sizeof pointer);
    return pointer;
}

void
weft_bare_free_at(gpointer address)
{
    free(weft_bare_steal(address));
}

void
g_set_error(GError **error, GQuark domain, int code, const char *format, ...)
{
    va_list arguments;

    if (!error || *error)
        return;
    va_start(arguments, format);
    *error = g_new(GError, 1);
    **error = (GError){domain, code, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
}

void
g_propagate_error(GError **error, GError *source)
{
    if (error && !*error)
        *error = source;
    else
        g_error_free(source);
}

GError *
g_error_copy(const GError *error)
{
    GError *copy = NULL;

    g_set_error_literal(&copy, error->domain, error->code, error->message);
    return copy;
}

void
g_error_free(GError *error)
{
    free(error->message);
    free(error);
}

static gpointer
make_room(gpointer data, gsize *room, gsize needed)
{
    if (data && needed <= *room)
        return data;
    *room = MAX(needed, 2 * *room) + 1;
    return weft_bare_check(realloc(data, *room));
}

GArray *
g_array_new(gboolean is_terminated, gboolean is_cleared, guint element_size)
{
    GArray *array = g_new0(GArray, 1);

    array->element_size = element_size;
    return array;
}

GArray *
g_array_append_vals(GArray *array, gconstpointer values, guint count)
{
    const gsize size = array->element_size;

    array->data = make_room(array->data, &array->room, ((gsize)array->len + count) * size);
    if (count > 0)
        memcpy(array->data + array->len * size, values, count * size);
    array->len += count;
    return array;
}

/* Stable, as GLib's is. */
static void
merge_sort(char *items, char *spare, gsize count, gsize size, GCompareFunc compare)
{
    const gsize half = count / 2;

    if (count < 2)
        return;
    merge_sort(items, spare, half, size, compare);
    merge_sort(items + half * size, spare, count - half, size, compare);
    for (gsize left = 0, right = half, next = 0; next < count; next++) {
        const gboolean takes_left =
            right == count ||
            (left < half && compare(items + left * size, items + right * size) <= 0);

        memcpy(spare + next * size, items + (takes_left ? left++ : right++) * size, size);
    }
    memcpy(items, spare, count * size);
}

void
g_array_sort(GArray *array, GCompareFunc compare)
{
    g_autofree char *spare = g_malloc((gsize)array->len * array->element_size);

    merge_sort(array->data, spare, array->len, array->element_size, compare);
}

void
g_array_unref(GArray *array)
{
    free(array->data);
    free(array);
}

GPtrArray *
g_ptr_array_new_with_free_func(GDestroyNotify destroy)
{
    GPtrArray *array = g_new0(GPtrArray, 1);

    array->destroy = destroy;
    return array;
}

void
g_ptr_array_add(GPtrArray *array, gpointer item)
{
    array->pdata = make_room(array->pdata, &array->room, ((gsize)array->len + 1) * sizeof item);
    array->pdata[array->len++] = item;
}

gboolean
g_ptr_array_find_with_equal_func(GPtrArray *array, gconstpointer item, GEqualFunc equal,
                                 guint *position)
{
    guint at = 0;

    while (at < array->len && !equal(array->pdata[at], item))
        at++;
    if (position && at < array->len)
        *position = at;
    return at < array->len;
}

void
g_ptr_array_sort(GPtrArray *array, GCompareFunc compare)
{
    g_array_sort(&(GArray){(char *)array->pdata, array->len, sizeof(gpointer)}, compare);
}

void
g_ptr_array_unref(GPtrArray *array)
{
    for (guint i = 0; array->destroy && i < array->len; i++)
        array->destroy(array->pdata[i]);
    free(array->pdata);
    free(array);
}

GString *
g_string_new(const char *text)
{
    return g_string_append(g_new0(GString, 1), text ? text : "");
}

GString *
g_string_append_len(GString *string, const char *bytes, gssize length)
{
    string->str = make_room(string->str, &string->room, string->len + (gsize)length + 1);
    memcpy(string->str + string->len, bytes, (gsize)length);
    string->len += (gsize)length;
    string->str[string->len] = '\0';
    return string;
}

GString *
g_string_append(GString *string, const char *text)
{
    return g_string_append_len(string, text, (gssize)strlen(text));
}

void
g_string_append_printf(GString *string, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_string_append(string, text);
    va_end(arguments);
}

GString *
g_string_truncate(GString *string, gsize length)
{
    string->len = MIN(string->len, length);
    string->str[string->len] = '\0';
    return string;
}

char *
g_string_free(GString *string, gboolean frees_text)
{
    char *text = string->str;

    free(string);
    if (!frees_text)
        return text;
    free(text);
    return NULL;
}

GBytes *
weft_bare_bytes_new(gpointer data, gsize size)
{
    GBytes *bytes = g_new(GBytes, 1);

    *bytes = (GBytes){data, size};
    return bytes;
}

gconstpointer
g_bytes_get_data(GBytes *bytes, gsize *size)
{
    if (size)
        *size = bytes->size;
    return bytes->data;
}

gsize
g_bytes_get_size(GBytes *bytes)
{
    return bytes->size;
}

void
g_bytes_unref(GBytes *bytes)
{
    if (bytes) {
        free(bytes->data);
        free(bytes);
    }
}
