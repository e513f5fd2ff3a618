/* How the threads of a process work together. */
#pragma once

#include "trace/types.h"

typedef enum {
    WEFT_THREAD_FORK,
    WEFT_THREAD_JOIN,
    WEFT_THREAD_TEAM_BEGIN, /* key: the archive's id of the team */
    WEFT_THREAD_TEAM_END,
    WEFT_THREAD_ACQUIRE, /* key: the lock */
    WEFT_THREAD_RELEASE,
    WEFT_THREAD_TASK_CREATE, /* key: the task's creator and generation */
    WEFT_THREAD_TASK_SWITCH,
    WEFT_THREAD_TASK_COMPLETE,
    WEFT_THREAD_DEPEND_IN, /* key: the address; of the task that was last created */
    WEFT_THREAD_DEPEND_OUT,
    WEFT_THREAD_DEPEND_SET,
} WeftThreadEventKind;

/* As recorded. Teams and links are made from these, and again when the times change. */
typedef struct {
    WeftTicks time; /* from its location's start */
    guint64 key;
    guint32 order; /* among the holders of a lock */
    WeftThreadEventKind kind;
} WeftThreadEvent;

G_STATIC_ASSERT(sizeof(WeftThreadEvent) == 24);

/* One run of a parallel region. */
typedef struct {
    WeftSpan span;        /* from fork to join */
    WeftRow first_member; /* The master is the first. */
    guint32 n_members;
    guint32 depth; /* How many teams its master is in already. */
} WeftTeam;

typedef struct {
    WeftSpan span;
    WeftLocationId location;
} WeftTeamMember;

typedef enum {
    WEFT_THREAD_LINK_LOCK,       /* From its release to the next holder. */
    WEFT_THREAD_LINK_TASK,       /* From its creation to its start. */
    WEFT_THREAD_LINK_DEPENDENCE, /* From a task's end to the start of one that needs it. */
    WEFT_THREAD_LINK_COMPLETION, /* From a task's end to the thread that created it. */
} WeftThreadLinkKind;

/* Only a dependence may stay on one thread. */
typedef struct {
    WeftSpan span;
    WeftLocationId source;
    WeftThreadLinkKind kind;
} WeftThreadLink;
