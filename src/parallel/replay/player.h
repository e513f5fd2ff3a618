/* The state of a replay under way, and the files that each issue one family of calls. */
#pragma once

#include "parallel/replay/datatypes.h"
#include "parallel/replay/payload.h"
#include "parallel/replay/replay.h"

typedef struct WeftPersistentRequest WeftPersistentRequest;
typedef struct WeftReplayWindow WeftReplayWindow;
typedef struct WeftReplayFile WeftReplayFile;

typedef struct {
    MPI_Request handle;
    WeftAction action;    /* that started it */
    gboolean is_done;     /* A poll found it so sooner than in the recorded run. */
    gboolean is_in_vain;  /* It is a receive that nothing can match, and is yet to be cancelled. */
    gboolean has_message; /* A probe has matched one, which is yet to be received. */
    MPI_Message message;
    WeftPersistentRequest *persistent;
    gpointer memory; /* that MPI uses until it ends */
} WeftPendingRequest;

typedef struct {
    WeftIdMap pending; /* From the reader's ids to WeftPendingRequest pointers. */
    GQueue in_vain;    /* Those that the program will cancel. */
    GQueue matched;    /* Those that it will start with MPI_Imrecv. */
    GArray *nulls;     /* of MPI_Request: those to MPI_PROC_NULL, whose ends leave no events */
    GQueue idle;       /* of WeftPersistentRequest, oldest first */
    /* Those of the call at hand. */
    GPtrArray *batch;
    GArray *handles;
    GArray *positions;
} WeftRequests;

typedef struct {
    WeftPlan *plan;
    WeftReplayPart *part;
    const WeftScratch *scratch;
    WeftReplayTotals totals;
    /* All sends share one buffer, and all receives another. */
    WeftPayload sent;
    WeftPayload received;
    WeftPayload exposed;  /* in windows */
    WeftPayload attached; /* for buffered sends */
    gboolean is_attached;
    WeftDatatypes datatypes;
    WeftRequests requests;
    MPI_Group world_group;
    MPI_Comm *communicators; /* MPI_COMM_NULL while one does not exist */
    GHashTable *orders;      /* Of the neighbours in each graph. */
    WeftReplayWindow **windows;
    WeftReplayFile **files;
    WeftIdMap split_accesses; /* From a request to its open file. */
} WeftPlayer;

/* messages.c */
void weft_messages_send(WeftPlayer *player, const WeftReplayCall *call, const WeftAction *send);
void weft_messages_receive(WeftPlayer *player, const WeftReplayCall *call,
                           const WeftAction *receive);
/* Returns FALSE if the call's actions have to be issued one by one. */
gboolean weft_messages_exchange(WeftPlayer *player, const WeftReplayCall *call);
void weft_messages_address_nobody(WeftPlayer *player, const WeftReplayCall *call);
/* Returns whether there is nothing left to wait for. */
gboolean weft_messages_probe(WeftPlayer *player, const WeftReplayCall *call);
void weft_messages_attach(WeftPlayer *player);
void weft_messages_detach(WeftPlayer *player);

/* What MPI is given for a send or receive. */
typedef struct {
    WeftElements elements;
    int peer;
    int tag;
    MPI_Comm comm;
    WeftSendMode mode;
    gboolean is_in_vain;
} WeftEnvelope;

/* Returns FALSE if nothing is to be issued. Counts the message. */
gboolean weft_messages_address(WeftPlayer *player, const WeftAction *action,
                               WeftEnvelope *envelope);

/* persistent-requests.c */
void weft_persistent_requests_start(WeftPlayer *player, const WeftReplayCall *call);
void weft_persistent_requests_put_back(WeftPlayer *player, WeftPendingRequest *request);
/* Returns whether there was one to free. */
gboolean weft_persistent_requests_free_one(WeftPlayer *player);

/* requests.c */
void weft_requests_init(WeftRequests *requests);
WeftPendingRequest *weft_requests_add(WeftPlayer *player, const WeftAction *action);
void weft_requests_set_in_vain(WeftPlayer *player, WeftPendingRequest *request);
MPI_Request *weft_requests_add_null(WeftPlayer *player);
void weft_requests_cancel(WeftPlayer *player);
void weft_requests_receive_matched(WeftPlayer *player);
/* Ends those that the call ended, however long that takes. */
void weft_requests_complete(WeftPlayer *player, const WeftReplayCall *call);
/* Makes a poll that found nothing. Returns whether there is nothing left to wait for. */
gboolean weft_requests_poll(WeftPlayer *player, const WeftReplayCall *call);
void weft_requests_finish(WeftPlayer *player);

/* collectives.c */
void weft_collectives_issue(WeftPlayer *player, const WeftReplayCall *call,
                            const WeftAction *action);

/* communicators.c */
void weft_communicators_start(WeftPlayer *player);
void weft_communicators_make(WeftPlayer *player, const WeftReplayCall *call,
                             const WeftAction *action);
void weft_communicators_free(WeftPlayer *player, const WeftReplayCall *call,
                             const WeftAction *action);
/* From @parent, with the members of @made, which may be WEFT_NONE. */
MPI_Comm weft_communicators_split(WeftPlayer *player, MPI_Comm parent, WeftCommunicatorId made);

/* topologies.c */
MPI_Comm weft_topologies_make(WeftPlayer *player, WeftReplayFunction function,
                              const WeftAction *action);
/* Takes a communicator with the right members, and returns one with the topology too. */
MPI_Comm weft_topologies_impose(WeftPlayer *player, WeftCommunicatorId id, MPI_Comm plain);

/* For each of MPI's neighbours in a graph, its place in the membership's list; or -1. */
typedef struct {
    int n_sources;
    int n_destinations;
    int places[]; /* The sources come first. */
} WeftNeighbourOrder;

const WeftNeighbourOrder *weft_topologies_get_order(WeftPlayer *player, WeftCommunicatorId id);

/* windows.c */
void weft_windows_issue(WeftPlayer *player, const WeftReplayCall *call, const WeftAction *action);
/* At a pause, which may hold the end of a lock, or the start of another kind of epoch. */
void weft_windows_suspend(WeftPlayer *player);
/* Ends this rank's access, which others may be waiting for. */
void weft_windows_let_go(WeftPlayer *player);
void weft_windows_finish(WeftPlayer *player);

/* file-calls.c */
void weft_file_calls_issue(WeftPlayer *player, const WeftReplayCall *call,
                           const WeftAction *action);
void weft_file_calls_end_split(WeftPlayer *player, const WeftAction *completion);
void weft_file_calls_finish(WeftPlayer *player);
