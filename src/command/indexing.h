/* The work of `weft index`, for the command itself and for the MPI program that it may become. */
#pragma once

#include "command/loading.h"
#include "trace/index/crew.h"

typedef struct {
    char *path;
    char *mpi;
    gboolean reports;
    gboolean only_plans;
    gboolean force;
    gboolean removes;
} WeftIndexing;

/* Complains and returns FALSE if they are wrong. */
gboolean weft_indexing_parse(WeftIndexing *indexing, const WeftCommand *command, char **arguments);
void weft_indexing_clear(WeftIndexing *indexing);

/* All ranks of @crew make sure that there is an index. Rank 0 alone speaks. */
gboolean weft_indexing_build(const WeftIndexing *indexing, WeftCrew *crew, WeftWatch *watch,
                             GError **error);

/* Then one process stores the report if that is asked for, and says where the index is. */
WeftExit weft_indexing_conclude(const WeftIndexing *indexing);

WeftExit weft_indexing_remove(const WeftIndexing *indexing);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftIndexing, weft_indexing_clear)
