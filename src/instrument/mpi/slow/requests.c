#include "config.h"

#include "instrument/mpi/slow/requests.h"

#include <stdlib.h>
#include <string.h>

#define NEXT(slow, name) ((__typeof__(weft_mpi.name))(slow)->next)

enum {
    FEW_REQUESTS = 16,
};

typedef struct {
    WeftSlowDelay *delay; /* or NULL */
    MPI_Request request;  /* Its handle, while the program's is hidden. */
    bool is_hidden;
} Claim;

/* The delays of a call's requests are out of the table meanwhile: once MPI has freed a handle,
 * another thread may get it. */
typedef struct {
    MPI_Request *requests;
    int count; /* 0 if there was no memory; the call is then not slowed. */
    Claim *items;
    Claim few[FEW_REQUESTS];
} Claims;

static WeftHandleMap delays;

/* A collective's companion may still write to it. */
static void
discard(WeftSlowDelay *delay)
{
    weft_peers_release(delay->peers);
    if (!delay->awaits_entries)
        free(delay);
}

/* Open MPI has one handle for all small sends that are done at once, and the latest is due last. */
void
weft_slow_track(MPI_Request request, WeftSlowDelay *delay)
{
    delay->entry.handle = WEFT_HANDLE(request);
    weft_link_lock();

    WeftSlowDelay *earlier = (WeftSlowDelay *)weft_handle_map_remove(&delays, delay->entry.handle);
    const bool is_added = weft_handle_map_add(&delays, &delay->entry);
    weft_link_unlock();
    if (earlier)
        discard(earlier);
    if (!is_added)
        discard(delay);
}

static void
claim(Claims *claims, int count, MPI_Request *requests)
{
    claims->requests = requests;
    claims->items = count <= FEW_REQUESTS ? claims->few : malloc((size_t)count * sizeof(Claim));
    claims->count = claims->items && requests && count > 0 ? count : 0;
    weft_link_lock();
    for (int i = 0; i < claims->count; i++)
        claims->items[i] =
            (Claim){(WeftSlowDelay *)weft_handle_map_remove(&delays, WEFT_HANDLE(requests[i]))};
    weft_link_unlock();
}

static void
release(Claims *claims)
{
    for (int i = 0; i < claims->count; i++) {
        WeftSlowDelay *delay = claims->items[i].delay;

        if (delay && claims->requests[i] == MPI_REQUEST_NULL)
            discard(delay);
        else if (delay)
            weft_slow_track(claims->requests[i], delay);
    }
    if (claims->items != claims->few)
        free(claims->items);
}

static WeftSlowDelay *
get_active(const Claims *claims, int position)
{
    WeftSlowDelay *delay =
        position >= 0 && position < claims->count ? claims->items[position].delay : NULL;

    return delay && delay->is_active ? delay : NULL;
}

static bool
settle(WeftSlowDelay *delay, const MPI_Status *status, bool may_block)
{
    int is_cancelled = 0;

    if (delay->awaits_stamp && weft_mpi.Test_cancelled(status, &is_cancelled) == MPI_SUCCESS &&
        is_cancelled)
        delay->awaits_stamp = false;
    return weft_delay_settle(delay, status, may_block);
}

/* For one that MPI has completed. Returns when it is due. */
static WeftLinkTime
finish(const Claims *claims, int position, const MPI_Status *status)
{
    WeftSlowDelay *delay = get_active(claims, position);

    if (!delay)
        return 0;
    delay->is_active = false;
    settle(delay, status, true);
    return delay->due;
}

/* After 4.0, MPICH makes a persistent request inactive when it is only asked about it. */
static bool
is_spoilt_by_asking(const WeftSlowDelay *delay)
{
    static atomic_int answer = -1;

    if (delay->is_persistent && answer < 0) {
        char version[MPI_MAX_LIBRARY_VERSION_STRING] = "";
        int length;

        weft_mpi.Get_library_version(version, &length);
        answer = !strstr(version, "Open MPI") &&
                 strverscmp(version + strcspn(version, "0123456789"), "4.1") >= 0;
    }
    return delay->is_persistent && answer;
}

/* Whether the program may learn of its completion. That also keeps MPI going. */
static bool
is_due(const Claims *claims, int position)
{
    WeftSlowDelay *delay = get_active(claims, position);
    MPI_Status status = {.MPI_SOURCE = MPI_PROC_NULL};
    int is_complete = 0;

    if (delay && is_spoilt_by_asking(delay))
        return delay->due <= weft_link_now();
    if (!delay || weft_mpi.Request_get_status(claims->requests[position], &is_complete, &status) !=
                      MPI_SUCCESS)
        return true;
    return is_complete && settle(delay, &status, false) && delay->due <= weft_link_now();
}

static bool
are_all_due(const Claims *claims)
{
    for (int i = 0; i < claims->count; i++) {
        if (!is_due(claims, i))
            return false;
    }
    return true;
}

/* Returns whether it hid any. */
static bool
hide_early(Claims *claims)
{
    bool has_hidden = false;

    for (int i = 0; i < claims->count; i++) {
        Claim *item = &claims->items[i];

        item->request = claims->requests[i];
        item->is_hidden = !is_due(claims, i);
        if (item->is_hidden)
            claims->requests[i] = MPI_REQUEST_NULL;
        has_hidden |= item->is_hidden;
    }
    return has_hidden;
}

static void
reveal(const Claims *claims)
{
    for (int i = 0; i < claims->count; i++) {
        if (claims->items[i].is_hidden)
            claims->requests[i] = claims->items[i].request;
    }
}

/* For one that was found due, as far as that could be told. */
static void
deactivate(const Claims *claims, int position, const MPI_Status *status)
{
    WeftSlowDelay *delay = get_active(claims, position);

    if (delay && status && is_spoilt_by_asking(delay))
        weft_link_hold(finish(claims, position, status));
    else if (delay)
        delay->is_active = delay->awaits_stamp = false;
}

/* Lets the requests that the program does not know of go on, such as another's stamps. */
static void
keep_going(void)
{
    int flag;

    weft_mpi.Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
}

int
weft_slow_start(WeftSlowCall *slow, int count, MPI_Request *requests, bool is_single)
{
    Claims claims;

    claim(&claims, count, requests);
    for (int i = 0; i < claims.count; i++) {
        WeftSlowDelay *delay = claims.items[i].delay;

        if (!delay || !delay->is_persistent)
            continue;
        delay->is_active = true;
        delay->awaits_stamp = !delay->is_send;
        delay->due =
            delay->is_send ? weft_link_send(delay->destination, delay->tag, delay->bytes) : 0;
    }

    const int result =
        is_single ? NEXT(slow, Start)(requests) : NEXT(slow, Startall)(count, requests);
    release(&claims);
    return result;
}

int
weft_slow_one(WeftSlowCall *slow, MPI_Request *request, int *flag, MPI_Status *status)
{
    Claims claims;
    int result = MPI_SUCCESS;

    claim(&claims, 1, request);
    if (flag && !are_all_due(&claims)) {
        *flag = 0;
        keep_going();
    } else {
        result = flag ? NEXT(slow, Test)(request, flag, status) : NEXT(slow, Wait)(request, status);
        if (!flag || *flag)
            weft_link_hold(finish(&claims, 0, status));
    }
    release(&claims);
    return result;
}

static void
finish_all(const Claims *claims, int result, const MPI_Status *statuses)
{
    WeftLinkTime latest = 0;

    for (int i = 0; i < claims->count; i++) {
        /* After an error, only those are complete that are gone. */
        const WeftLinkTime due = result == MPI_SUCCESS || claims->requests[i] == MPI_REQUEST_NULL
                                     ? finish(claims, i, &statuses[i])
                                     : 0;

        latest = due > latest ? due : latest;
    }
    weft_link_hold(latest);
}

int
weft_slow_all(WeftSlowCall *slow, int count, MPI_Request *requests, int *flag, MPI_Status *statuses)
{
    Claims claims;
    int result = MPI_SUCCESS;

    claim(&claims, count, requests);

    MPI_Status *own = statuses == MPI_STATUSES_IGNORE && claims.count > 0
                          ? calloc((size_t)count, sizeof *own)
                          : NULL;
    statuses = own ? own : statuses;
    if (flag && !are_all_due(&claims)) {
        *flag = 0;
        keep_going();
    } else {
        result = flag ? NEXT(slow, Testall)(count, requests, flag, statuses)
                      : NEXT(slow, Waitall)(count, requests, statuses);
        if ((!flag || *flag) && statuses != MPI_STATUSES_IGNORE)
            finish_all(&claims, result, statuses);
    }
    free(own);
    release(&claims);
    return result;
}

int
weft_slow_any(WeftSlowCall *slow, int count, MPI_Request *requests, int *position, int *flag,
              MPI_Status *status)
{
    Claims claims;
    int own_flag = 0;
    int *is_done = flag ? flag : &own_flag;
    int result;

    claim(&claims, count, requests);
    do {
        const bool has_hidden = hide_early(&claims);

        own_flag = 1;
        if (flag)
            result = NEXT(slow, Testany)(count, requests, position, flag, status);
        else if (has_hidden)
            result = weft_mpi.Testany(count, requests, position, &own_flag, status);
        else
            result = NEXT(slow, Waitany)(count, requests, position, status);
        reveal(&claims);
        if (result == MPI_SUCCESS && has_hidden && *position == MPI_UNDEFINED) {
            *is_done = 0;
            keep_going();
        }
    } while (!flag && !own_flag && result == MPI_SUCCESS);
    if (position && *is_done)
        deactivate(&claims, *position, status == MPI_STATUS_IGNORE ? NULL : status);
    release(&claims);
    return result;
}

int
weft_slow_some(WeftSlowCall *slow, int count, MPI_Request *requests, int *n_done, int *positions,
               MPI_Status *statuses, bool waits)
{
    Claims claims;
    int result;

    claim(&claims, count, requests);
    do {
        const bool has_hidden = hide_early(&claims);

        result = (waits && has_hidden ? weft_mpi.Testsome : NEXT(slow, Testsome))(
            count, requests, n_done, positions, statuses);
        reveal(&claims);
        if (result == MPI_SUCCESS && has_hidden && *n_done == MPI_UNDEFINED) {
            *n_done = 0;
            keep_going();
        }
    } while (waits && result == MPI_SUCCESS && *n_done == 0);
    for (int i = 0; result == MPI_SUCCESS && i < *n_done; i++)
        deactivate(&claims, positions[i], statuses == MPI_STATUSES_IGNORE ? NULL : &statuses[i]);
    release(&claims);
    return result;
}

int
weft_slow_get_status(WeftSlowCall *slow, MPI_Request request, int *flag, MPI_Status *status)
{
    Claims claims;
    int result = MPI_SUCCESS;

    claim(&claims, 1, &request);
    if (flag && !are_all_due(&claims)) {
        *flag = 0;
        keep_going();
    } else {
        result = NEXT(slow, Request_get_status)(request, flag, status);
    }
    release(&claims);
    return result;
}

/* A receive that has its message takes its stamp along, or the next would get that one. */
int
weft_slow_free(WeftSlowCall *slow, MPI_Request *request)
{
    Claims claims;

    claim(&claims, 1, request);
    are_all_due(&claims);

    const int result = NEXT(slow, Request_free)(request);
    release(&claims);
    return result;
}
