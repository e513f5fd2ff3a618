/* The teams of a run, and the links between its threads. */
#pragma once

#include "trace/model.h"

/* From the locations' thread events, once their spans are known. */
void weft_team_table_build(WeftModel *model);

static inline const WeftTeamMember *
weft_team_get_members(const WeftModel *model, const WeftTeam *team)
{
    return &model->team_members[team->first_member];
}

/* The innermost parallel region on a stack, or NULL. */
const WeftPath *weft_team_table_find_region(const WeftModel *model, const WeftCallTable *table,
                                            const WeftPath *path);

/* How many teams, of all, lie before the first that @master forks after @time. */
WeftRow weft_team_table_find_after(const WeftModel *model, WeftLocationId master, WeftTicks time);

/* The same for the first link to @location that ends after @time. */
WeftRow weft_team_table_find_link_after(const WeftModel *model, WeftLocationId location,
                                        WeftTicks time);
