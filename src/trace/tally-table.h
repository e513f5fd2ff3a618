/* The tallies of all locations together, for a run that kept only totals. */
#pragma once

#include "trace/global-definitions.h"
#include "trace/report.h"

/* Whether the run kept only totals, in any version. */
gboolean weft_tally_table_is_declared(const WeftGlobalDefinitions *definitions);

/* Fails if they are of a newer version. */
gboolean weft_tally_table_check_version(const WeftGlobalDefinitions *definitions, const char *path,
                                        GError **error);

/* The last step of a load: sets the model's totals and backlogs. Fails if a location's rows are
 * damaged, since any sum would then be wrong without showing it. */
gboolean weft_tally_table_finish(WeftModel *model, const WeftReport *reports, const char *path,
                                 GError **error);

/* For what needs events: fails if the run at @path kept only totals. */
gboolean weft_tally_table_refuse(const WeftModel *model, const char *path, GError **error);

/* Whether a message to @receiver was sent and not received. @sender may be WEFT_NONE for any. */
gboolean weft_tally_table_has_backlog(const WeftModel *model, WeftBacklog channel);

/* Sums over the threads of a process. */
guint64 weft_tally_table_count_begun(const WeftModel *model, WeftProcessId process,
                                     WeftCommunicatorId communicator);
guint64 weft_tally_table_count_forgotten(const WeftModel *model, WeftProcessId process);

/* The collectives of each communicator that any of the chosen locations had a part in. Without
 * @is_chosen, all count. */
guint64 *weft_tally_table_count_collectives(const WeftModel *model, const guint8 *is_chosen);
