/* Single messages, from the posting of their receives to the fading of their trails. */
#include "config.h"

#include "layout/animation/show.h"

#define WIDTH_PER_SIZE 0.34
#define HEAD_PER_SIZE 1.3
#define LEAST_HEAD 2.5
#define WAY_OPACITY 0.2
#define TAIL_OPACITY 0.7
#define TRAIL_OPACITY 0.6
/* For trails that pass between small seats. */
#define CROSSING_OPACITY 0.25
#define POSTED_OPACITY 0.8
#define SOCKET_SIZE 0.2
#define QUEUE_PITCH 3.0
#define QUEUE_GAP 7.0
/* Of a seat's radius: how far the ring of an arrival spreads. */
#define RIPPLE_SIZE 0.6
/* Smaller seats do without ripples, and without the faint way between neighbours. */
#define MIN_ROOMY_RADIUS 9.0

enum {
    /* More would lie on top of each other. */
    MAX_PER_PAIR = 12,
};

typedef struct {
    const WeftExchange *exchange;
    WeftSign sign;
    WeftRoute route;
    WeftInk ink;
    double size;
    gboolean is_stray;
    gboolean is_selected;
    WeftSubject subject;
    double progress;
} Parcel;

static WeftSign
choose_sign(const WeftExchange *exchange, WeftTicks now)
{
    static const WeftSign signs[] = {
        [WEFT_PHASE_AWAITED] = WEFT_SIGN_POSTED,
        [WEFT_PHASE_EARLY] = WEFT_SIGN_EARLY,
        [WEFT_PHASE_SENDING] = WEFT_SIGN_SENDING,
        [WEFT_PHASE_IN_FLIGHT] = WEFT_SIGN_IN_FLIGHT,
        [WEFT_PHASE_UNRECEIVED] = WEFT_SIGN_UNRECEIVED,
        [WEFT_PHASE_COMPLETED] = WEFT_SIGN_COMPLETED,
    };
    const WeftSign sign = signs[weft_exchange_get_phase(exchange, now)];

    if (exchange->end.side == WEFT_TRANSFERS && sign == WEFT_SIGN_IN_FLIGHT)
        return exchange->tag == WEFT_GET ? WEFT_SIGN_GET : WEFT_SIGN_PUT;
    return sign;
}

/* Those that wait on one way queue up. */
static double
get_progress(const WeftShow *show, const Parcel *parcel, guint64 n_ahead)
{
    const WeftExchange *exchange = parcel->exchange;
    const double place =
        (QUEUE_PITCH * parcel->size + QUEUE_GAP) / MAX(weft_route_get_length(&parcel->route), 1);

    return weft_show_get_progress(show, (WeftSpan){exchange->sent, exchange->received},
                                  exchange->posted,
                                  MAX(WEFT_DOORSTEP - (double)n_ahead * place, 0));
}

static void
add_way(const WeftShow *show, const Parcel *parcel, WeftScene *scene)
{
    const WeftExchange *exchange = parcel->exchange;
    WeftStroke stroke = {parcel->is_stray ? WEFT_INK_STRAY : parcel->ink, 1, WAY_OPACITY,
                         .subject = parcel->subject};

    if (parcel->is_selected)
        weft_route_add(&parcel->route, 1, &(WeftStroke){WEFT_INK_SELECTION, parcel->size + 2, 0.5},
                       scene);
    if (parcel->sign == WEFT_SIGN_POSTED) {
        weft_route_add(&parcel->route, 1,
                       &(WeftStroke){weft_sign_get_ink(WEFT_SIGN_POSTED), MAX(parcel->size / 3, 1),
                                     POSTED_OPACITY, WEFT_DASH, .subject = parcel->subject},
                       scene);
        return;
    }
    if (parcel->sign == WEFT_SIGN_COMPLETED) {
        stroke.width = parcel->size * WIDTH_PER_SIZE;
        stroke.opacity =
            (show->stage->radius < MIN_ROOMY_RADIUS && parcel->route.is_curved ? CROSSING_OPACITY
                                                                               : TRAIL_OPACITY) *
            weft_show_get_freshness(show, exchange->received);
        stroke.head = LEAST_HEAD + parcel->size * HEAD_PER_SIZE;
        stroke.sign = WEFT_SIGN_COMPLETED;
        weft_route_add(&parcel->route, 1, &stroke, scene);
        return;
    }
    if (parcel->is_stray) {
        stroke.opacity = TAIL_OPACITY;
        stroke.sign = WEFT_SIGN_STRAY;
    }
    if (parcel->is_stray || show->stage->radius >= MIN_ROOMY_RADIUS || parcel->route.is_curved)
        weft_route_add(&parcel->route, 1, &stroke, scene);

    /* The sender holds on to it until its send completes. */
    if (show->now < exchange->send_completed)
        weft_route_add(&parcel->route, parcel->progress,
                       &(WeftStroke){parcel->ink, parcel->size * WIDTH_PER_SIZE, TAIL_OPACITY,
                                     .subject = parcel->subject},
                       scene);
}

static void
add_load(const WeftShow *show, const Parcel *parcel, WeftScene *scene)
{
    const double radius = show->stage->radius;
    WeftMark mark = {parcel->sign, parcel->ink, parcel->route.to, parcel->size, 1, parcel->subject};

    if (parcel->sign == WEFT_SIGN_COMPLETED) {
        const double freshness = weft_show_get_freshness(show, parcel->exchange->received);

        if (radius >= MIN_ROOMY_RADIUS && freshness > 0.5) {
            WeftShape *ripple =
                weft_scene_add_disc(scene, parcel->ink, mark.centre,
                                    parcel->size + RIPPLE_SIZE * radius * 2 * (1 - freshness));

            ripple->disc.outline = 1;
            ripple->opacity = TRAIL_OPACITY * (2 * freshness - 1);
        }
        return;
    }
    if (parcel->sign == WEFT_SIGN_POSTED)
        mark = (WeftMark){mark.sign,   weft_sign_get_ink(mark.sign),
                          mark.centre, MAX(radius * SOCKET_SIZE, 1.5),
                          1,           mark.subject};
    else
        mark.centre = weft_route_get_point(&parcel->route, parcel->progress);
    weft_sign_add(mark, scene);
}

/* A wildcard names no source, so no way is drawn even where the trace knows who will send. Returns
 * whether that was all there is to draw. */
static gboolean
add_open_receive(WeftShow *show, const WeftExchange *exchange, WeftScene *scene)
{
    const WeftSeat *seat = &show->stage->seats[show->stage->seat_of_location[exchange->receiver]];
    const WeftEndTraits traits = exchange->traits[WEFT_RECEIVES];
    const gboolean is_wild = (traits & (WEFT_END_ANY_SOURCE | WEFT_END_ANY_TAG)) != 0;
    const WeftSign sign = is_wild ? WEFT_SIGN_WILDCARD : WEFT_SIGN_POSTED;
    WeftMark mark = {sign,
                     weft_sign_get_ink(sign),
                     seat->centre,
                     seat->radius,
                     1,
                     weft_subject_for_end(exchange->end)};

    if (!is_wild && exchange->sender != WEFT_NONE)
        return FALSE;
    if (!is_wild) {
        mark.size = MAX(seat->radius * SOCKET_SIZE, 1.5);
        mark.centre.y -= seat->radius + mark.size;
    }
    show->tally.signs[WEFT_SIGN_WILDCARD] += (guint)is_wild;
    weft_sign_add(mark, scene);
    return traits & WEFT_END_ANY_SOURCE || exchange->sender == WEFT_NONE;
}

static WeftInk
choose_ink(const WeftShow *show, const WeftExchange *exchange, WeftSign sign, gboolean is_stray)
{
    if (sign == WEFT_SIGN_EARLY || sign == WEFT_SIGN_UNRECEIVED ||
        exchange->communicator == WEFT_NONE)
        return weft_sign_get_ink(sign);
    return weft_colours_get_communicator_ink(show->colours, exchange->communicator,
                                             exchange->end.side == WEFT_TRANSFERS
                                                 ? WEFT_INK_TRANSFER
                                             : is_stray ? WEFT_INK_STRAY
                                                        : WEFT_INK_MESSAGE);
}

static gboolean
is_selected(const WeftShow *show, const WeftExchange *exchange)
{
    const WeftSubject selection = show->request->settings.selection;
    WeftMessage message;

    return selection.kind == WEFT_SUBJECT_MESSAGE &&
           (selection.location == exchange->sender || selection.location == exchange->receiver) &&
           weft_subject_equal(
               weft_subject_for_end(exchange->end),
               weft_message_table_get(show->model, weft_subject_get_end(selection), &message)
                   ? weft_subject_for_end(message.send)
                   : selection);
}

/* FALSE if it has no way of its own to be drawn on. */
static gboolean
wrap(WeftShow *show, const WeftExchange *exchange, WeftIdMap *crowds, Parcel *parcel)
{
    const WeftStage *stage = show->stage;
    const WeftSign sign = choose_sign(exchange, show->now);
    const guint32 from = stage->seat_of_location[exchange->sender];
    const guint32 to = stage->seat_of_location[exchange->receiver];
    const guint64 key = weft_id_pair(from, to) * 2 + (sign == WEFT_SIGN_POSTED);
    const guint64 n_before = weft_id_map_lookup(crowds, key) + 1;
    const gboolean is_chosen = is_selected(show, exchange);
    /* Between small seats, a trail would only blot the message that follows it. */
    const gboolean stands_alone = sign == WEFT_SIGN_POSTED ||
                                  (sign == WEFT_SIGN_COMPLETED && stage->radius < MIN_ROOMY_RADIUS);

    if (n_before >= (stands_alone ? 1 : MAX_PER_PAIR) && !is_chosen)
        return FALSE;
    weft_id_map_insert(crowds, key, n_before);

    const gboolean is_stray = weft_stage_is_stray(stage, from, to);
    *parcel =
        (Parcel){exchange,
                 sign,
                 weft_route_find(stage, from, to),
                 choose_ink(show, exchange, sign, is_stray),
                 weft_sign_weigh(stage, sign == WEFT_SIGN_POSTED ? 0 : (double)exchange->bytes),
                 is_stray,
                 is_chosen,
                 weft_subject_for_end(exchange->end),
                 1};
    if (sign != WEFT_SIGN_POSTED && sign != WEFT_SIGN_COMPLETED)
        parcel->progress = get_progress(show, parcel, n_before);
    return weft_show_admit(show, &parcel->route) || is_chosen;
}

GArray *
weft_show_add_ways(WeftShow *show, const GArray *exchanges, WeftScene *scene)
{
    GArray *parcels = g_array_sized_new(FALSE, FALSE, sizeof(Parcel), exchanges->len);
    const double room = show->room;
    g_auto(WeftIdMap) crowds = {0};

    /* Those under way come first, where there is not room for all. */
    for (guint i = 0; i < 2 * exchanges->len; i++) {
        const WeftExchange *exchange =
            &g_array_index(exchanges, WeftExchange, i < exchanges->len ? i : i - exchanges->len);
        Parcel parcel;

        if ((exchange->received <= show->now) != (i >= exchanges->len))
            continue;

        const WeftSign sign = choose_sign(exchange, show->now);
        show->tally.signs[sign]++;
        if ((sign != WEFT_SIGN_POSTED || !add_open_receive(show, exchange, scene)) &&
            wrap(show, exchange, &crowds, &parcel)) {
            add_way(show, &parcel, scene);
            g_array_append_val(parcels, parcel);
        }
    }
    show->room = room;
    return parcels;
}

void
weft_show_add_loads(const WeftShow *show, const GArray *parcels, WeftScene *scene)
{
    for (guint i = 0; i < parcels->len; i++)
        add_load(show, &g_array_index(parcels, Parcel, i), scene);
}
