#include "config.h"

#include "trace/collection/squad.h"

#include "journal/reader.h"
#include "trace/collection/mailbox.h"
#include "trace/collection/plan.h"
#include "trace/files.h"

/* An order begins with one of these. Each but the last gets a reply. */
typedef enum {
    ORDER_READ_HEADERS,
    ORDER_COLLECT,
    ORDER_REMOVE,
    ORDER_LEAVE,
} OrderKind;

/* Appends what follows the kind in the order for @process. */
typedef void (*OrderWriter)(const WeftSquad *squad, guint32 process, gconstpointer data,
                            WeftBytes *order);

typedef struct {
    const WeftCollection *collection;
    const WeftTreePlan *plan;
} PlannedCollection;

/* Orders go between these, which no member has. */
static WeftTreeAddress
get_office(guint32 process)
{
    return (WeftTreeAddress)process << 32 | G_MAXUINT32;
}

static void
send_to(const WeftSquad *squad, guint32 from, guint32 to, WeftBytes *bytes)
{
    squad->transport->send(squad->transport, get_office(from), get_office(to),
                           weft_letter_new_take(bytes), NULL);
}

static GBytes *
receive_from(const WeftSquad *squad, guint32 from, guint32 to)
{
    return squad->transport->receive(squad->transport, get_office(from), get_office(to), NULL);
}

static void
read_header(const char *path, WeftBytes *reply)
{
    WeftReadHeader read = {0};
    WeftFailure failure;

    read.is_read = weft_journal_read_header(path, &read.header, &failure);
    if (!read.is_read) {
        read.failure = failure.kind;
        read.error_number = failure.error_number;
    }
    weft_bytes_put(reply, &read, sizeof read);
}

static void
write_collection(const WeftSquad *squad, guint32 process, gconstpointer data, WeftBytes *order)
{
    const PlannedCollection *planned = data;
    const WeftCollection *collection = planned->collection;
    const GArray *members = planned->plan->shares->pdata[process];

    weft_bytes_put_number(order, collection->key);
    weft_bytes_put_number(order, collection->world_size);
    weft_bytes_put_number(order, collection->n_journals);
    weft_bytes_put_number(order, collection->pulse.realtime_ns);
    weft_bytes_put_number(order, collection->pulse.has_ended);
    weft_bytes_put_text(order, collection->work_folder);
    weft_bytes_put_text(order, collection->staging);
    weft_bytes_put_number(order, members->len);
    for (guint i = 0; i < members->len; i++) {
        const guint member = g_array_index(members, guint, i);
        const WeftTreePlace *place = &planned->plan->places[member];

        weft_bytes_put_text(order, collection->journals[member]);
        weft_bytes_put_number(order, place->self);
        weft_bytes_put_number(order, place->parent);
        weft_bytes_put_number(order, place->n_children);
        for (gsize child = 0; child < place->n_children; child++)
            weft_bytes_put_number(order, place->children[child]);
    }
}

static void
read_place(WeftByteReader *order, WeftTreePlace *place)
{
    place->self = weft_read_number(order);
    place->parent = weft_read_number(order);
    place->n_children = weft_read_count(order);
    place->children = g_new(WeftTreeAddress, place->n_children);
    for (gsize child = 0; child < place->n_children; child++)
        place->children[child] = weft_read_number(order);
}

static void
collect(const WeftSquad *squad, WeftByteReader *order, GError **error)
{
    g_autoptr(WeftTransport) mailbox = squad->transport ? NULL : weft_mailbox_new();
    WeftCollection collection = {.is_threaded = !squad->transport};

    collection.key = weft_read_number(order);
    collection.world_size = (guint32)weft_read_number(order);
    collection.n_journals = (guint32)weft_read_number(order);
    collection.pulse.realtime_ns = weft_read_number(order);
    collection.pulse.has_ended = weft_read_number(order) != 0;
    collection.work_folder = weft_read_text(order);
    collection.staging = weft_read_text(order);
    collection.n_members = (guint)weft_read_count(order);

    g_autofree const char **journals = g_new(const char *, collection.n_members);
    g_autofree WeftTreePlace *places = g_new(WeftTreePlace, collection.n_members);
    for (guint i = 0; i < collection.n_members; i++) {
        journals[i] = weft_read_text(order);
        read_place(order, &places[i]);
    }
    collection.journals = journals;

    WeftTree *tree = weft_tree_new(mailbox ? mailbox : squad->transport, places,
                                   collection.n_members, collection.is_threaded);
    weft_collector_run(&collection, tree, error);
    weft_tree_free(tree);
    for (guint i = 0; i < collection.n_members; i++)
        g_free(places[i].children);
}

/* Every failure reaches the root, which the first process has. */
static void
obey(const WeftSquad *squad, WeftByteReader order, WeftBytes *reply, GError **error)
{
    const OrderKind kind = (OrderKind)weft_read_number(&order);

    if (kind == ORDER_COLLECT)
        collect(squad, &order, error);
    while (kind == ORDER_READ_HEADERS && order.at < order.end)
        read_header(weft_read_text(&order), reply);
    while (kind == ORDER_REMOVE && order.at < order.end)
        weft_files_remove_tree(weft_read_text(&order));
}

void
weft_squad_serve(const WeftSquad *squad, guint32 process)
{
    for (;;) {
        g_autoptr(GBytes) order = receive_from(squad, 0, process);
        WeftByteReader kind = weft_letter_open(order);
        WeftBytes reply = {0};

        if (weft_read_number(&kind) == ORDER_LEAVE)
            return;
        obey(squad, weft_letter_open(order), &reply, NULL);
        send_to(squad, process, 0, &reply);
    }
}

void
weft_squad_dismiss(const WeftSquad *squad)
{
    for (guint32 process = 1; process <= squad->n_others; process++) {
        WeftBytes order = {0};

        weft_bytes_put_number(&order, ORDER_LEAVE);
        send_to(squad, 0, process, &order);
    }
}

/* Returns the replies one after the other. */
static WeftBytes
give_orders(const WeftSquad *squad, OrderKind kind, OrderWriter write, gconstpointer data,
            GError **error)
{
    WeftBytes replies = {0};

    for (guint32 process = squad->n_others + 1; process-- > 0;) {
        g_auto(WeftBytes) order = {0};

        weft_bytes_put_number(&order, kind);
        write(squad, process, data, &order);
        if (process > 0)
            send_to(squad, 0, process, &order);
        else
            obey(squad, weft_byte_reader_of(order.data, order.length), &replies, error);
    }
    for (guint32 process = 1; process <= squad->n_others; process++) {
        g_autoptr(GBytes) reply = receive_from(squad, process, 0);

        weft_bytes_put(&replies, g_bytes_get_data(reply, NULL), g_bytes_get_size(reply));
    }
    return replies;
}

static void
write_paths(const WeftSquad *squad, guint32 process, gconstpointer data, WeftBytes *order)
{
    const GPtrArray *paths = data;
    const guint64 size = (guint64)squad->n_others + 1;

    for (guint64 i = (guint64)paths->len * process / size;
         i < (guint64)paths->len * (process + 1) / size; i++)
        weft_bytes_put_text(order, paths->pdata[i]);
}

WeftReadHeader *
weft_squad_read_headers(const WeftSquad *squad, const GPtrArray *journals)
{
    return (gpointer)give_orders(squad, ORDER_READ_HEADERS, write_paths, journals, NULL).data;
}

gboolean
weft_squad_collect(const WeftSquad *squad, const WeftCollection *collection, const guint64 *hosts,
                   guint32 fan_out, GError **error)
{
    g_autoptr(WeftTreePlan) plan =
        weft_tree_plan_new(hosts, collection->n_members, fan_out, squad->n_others + 1);
    GError *failure = NULL;

    free(give_orders(squad, ORDER_COLLECT, write_collection, &(PlannedCollection){collection, plan},
                     &failure)
             .data);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

void
weft_squad_remove(const WeftSquad *squad, const GPtrArray *paths)
{
    free(give_orders(squad, ORDER_REMOVE, write_paths, paths, NULL).data);
}
