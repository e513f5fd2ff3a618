/* The steps from an archive to its model. They are the same whether it is built in memory or into
 * an index, whole or in part, by one process or by several that each take some of its processes. */
#pragma once

#include "trace/catalog.h"
#include "trace/excerpt.h"
#include "trace/index/far-ends.h"
#include "trace/index/vault.h"
#include "trace/progress.h"
#include "trace/report.h"

typedef struct {
    const WeftArchive *archive;
    WeftGlobalDefinitions *definitions;
    WeftCatalog *catalog;
    WeftModel *model;
    WeftReport *reports; /* by location */
    WeftProgress *progress;

    /* These may be set before the first step. */
    WeftRowRange own;      /* Its processes. At first, all. */
    WeftVault *vault;      /* Where finished arrays go; without one they stay in memory. */
    WeftExcerpt excerpt;   /* What lies outside may be left out, so it must be cut afterwards. */
    gboolean spares_cache; /* As in trace/event-source.h. */

    const WeftFarEnds *far_ends; /* This may be set before the matching. */
} WeftAssembly;

/* Reads the definitions. */
WeftAssembly *weft_assembly_new(const WeftArchive *archive, WeftProgress *progress, GError **error);
void weft_assembly_free(WeftAssembly *assembly);

/* The steps, in their order. All but the last are about its own processes. */
gboolean weft_assembly_read(WeftAssembly *assembly, GError **error);

/* It needs the reports of all locations. */
void weft_assembly_place(WeftAssembly *assembly);
void weft_assembly_match(WeftAssembly *assembly);

/* It needs the totals of all unmatched messages. */
gboolean weft_assembly_index(WeftAssembly *assembly, GError **error);

/* It needs all locations. */
void weft_assembly_finish(WeftAssembly *assembly);

/* All steps. */
WeftModel *weft_assembly_run(WeftAssembly *assembly, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftAssembly, weft_assembly_free)
