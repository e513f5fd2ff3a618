/* What joins the threads of a process: forks and joins, locks that change hands, and tasks. Where
 * they are dense, one is drawn every so many pixels. */
#include "config.h"

#include "layout/timeline/frame.h"

#include "layout/geometry.h"
#include "trace/team-table.h"

#define TEAM_SPACING 36.0
#define LINK_SPACING 18.0
#define LEAST_PITCH 5.0
#define OPACITY 0.8
#define HEAD 5.0
#define DASH 3.0F
#define LOOP_RISE 16.0

enum {
    /* So many are all drawn, however close. */
    FEW = 40,
    /* In rows from the picture. Those beyond are not even looked up. */
    FURTHEST_MASTER = 1024,
};

/* NULL for one that has no row of its own. */
static const WeftSlot *
find_slot(const WeftTimelineFrame *frame, WeftLocationId id)
{
    const WeftSlot *slot = weft_timeline_frame_find_slot(frame, id, WEFT_NONE);

    return slot && !weft_rows_is_folded(&frame->rows, slot->first_row) ? slot : NULL;
}

/* NULL if nothing of it is seen. */
static WeftShape *
add_line(const WeftTimelineFrame *frame, WeftLocationId source, WeftLocationId destination,
         WeftSpan span, WeftScene *scene)
{
    const WeftSlot *tail = find_slot(frame, source);
    const WeftSlot *head = find_slot(frame, destination);

    if (!tail || !head)
        return NULL;

    WeftPoint from = weft_timeline_frame_locate(frame, tail, span.start);
    WeftPoint to = weft_timeline_frame_locate(frame, head, span.end);
    if (!weft_box_clip_line(MIN(tail->first_row, head->first_row) < frame->rows.n_pinned
                                ? frame->axis.area
                                : frame->rows_area,
                            &from, &to))
        return NULL;

    const WeftPoint above = {(from.x + to.x) / 2, MAX(from.y - LOOP_RISE, frame->axis.area.y)};
    WeftShape *shape = tail == head ? weft_scene_add_curve(scene, WEFT_INK_FORK, from, above, to)
                                    : weft_scene_add_line(scene, WEFT_INK_FORK, from, to);
    shape->opacity = OPACITY;
    return shape;
}

static gboolean
add_team(const WeftTimelineFrame *frame, const WeftTeam *team, WeftScene *scene)
{
    const WeftTeamMember *members = weft_team_get_members(frame->request->model, team);
    const guint first_shape = scene->shapes->len;

    for (const WeftTeamMember *worker = members + 1; worker < members + team->n_members; worker++) {
        WeftShape *shape = add_line(frame, members->location, worker->location,
                                    (WeftSpan){team->span.start, worker->span.start}, scene);

        if (shape)
            shape->sign = WEFT_SIGN_FORK;
        /* A worker may notice the end only after its master has gone on. */
        shape = add_line(frame, worker->location, members->location,
                         (WeftSpan){MIN(worker->span.end, team->span.end), team->span.end}, scene);
        if (shape)
            shape->sign = WEFT_SIGN_JOIN;
    }
    return scene->shapes->len > first_shape;
}

static void
add_teams(const WeftTimelineFrame *frame, WeftLocationId master, WeftFrameCounts *tally,
          WeftScene *scene)
{
    const WeftModel *model = frame->request->model;
    const WeftSpan span = frame->scope->span;
    const WeftRow end = weft_team_table_find_after(model, master, span.end);
    WeftRow row = weft_team_table_find_after(model, master, span.start);

    /* Those that are under way as the range begins. */
    for (guint n_back = 0; row > model->locations[master].teams.first && n_back < FEW; n_back++) {
        if (model->teams[--row].depth == 0)
            break;
    }

    const WeftTicks spacing =
        end - row > FEW ? weft_timeline_frame_to_ticks(frame, TEAM_SPACING) : 0;
    while (row < end) {
        const WeftRow next =
            spacing
                ? weft_team_table_find_after(model, master, model->teams[row].span.start + spacing)
                : row + 1;

        tally->drawn += (guint)add_team(frame, &model->teams[row], scene);
        tally->is_thinned |= MIN(next, end) > row + 1;
        row = next;
    }
}

/* A lock that was last held before the latest fork only changes hands in name. */
static gboolean
is_worth_drawing(const WeftModel *model, WeftLocationId id, const WeftThreadLink *link)
{
    const WeftLocationId first = id - model->locations[id].thread;

    if (link->kind != WEFT_THREAD_LINK_LOCK)
        return link->kind != WEFT_THREAD_LINK_COMPLETION;

    const WeftRow next = weft_team_table_find_after(model, first, link->span.start);
    return next == model->locations[first].teams.end || model->teams[next].depth > 0 ||
           model->teams[next].span.start > link->span.end;
}

static void
add_links(const WeftTimelineFrame *frame, WeftLocationId id, WeftThreadTallies *tallies,
          WeftScene *scene)
{
    const WeftModel *model = frame->request->model;
    const WeftRow end = weft_team_table_find_link_after(model, id, frame->scope->span.end);
    WeftRow row = weft_team_table_find_link_after(model, id, frame->scope->span.start - 1);
    const WeftTicks spacing =
        end - row > FEW ? weft_timeline_frame_to_ticks(frame, LINK_SPACING) : 0;

    for (guint n_passed = 0; row < end;) {
        const WeftThreadLink *link = &model->links[row++];
        const gboolean is_lock = link->kind == WEFT_THREAD_LINK_LOCK;
        WeftShape *shape = is_worth_drawing(model, id, link)
                               ? add_line(frame, link->source, id, link->span, scene)
                               : NULL;

        if (shape) {
            shape->ink = is_lock ? WEFT_INK_HAND_OVER : WEFT_INK_TASK;
            shape->sign = is_lock                               ? WEFT_SIGN_HAND_OVER
                          : link->kind == WEFT_THREAD_LINK_TASK ? WEFT_SIGN_TASK
                                                                : WEFT_SIGN_DEPENDENCE;
            shape->dash = link->kind == WEFT_THREAD_LINK_DEPENDENCE ? DASH : 0;
            shape->line.head = HEAD;
            (is_lock ? &tallies->locks : &tallies->tasks)->drawn++;
        }
        if (spacing > 0 && (shape || ++n_passed % FEW == 0)) {
            const WeftRow next =
                weft_team_table_find_link_after(model, id, link->span.end + spacing);

            (is_lock ? &tallies->locks : &tallies->tasks)->is_thinned |= MIN(next, end) > row;
            row = next;
        }
    }
}

WeftThreadTallies
weft_timeline_lay_out_threads(const WeftTimelineFrame *frame, WeftScene *scene)
{
    const WeftScope *scope = frame->scope;
    const gboolean is_thin = frame->pitch < LEAST_PITCH;
    WeftThreadTallies tallies = {
        {.is_thinned = is_thin}, {.is_thinned = is_thin}, {.is_thinned = is_thin}};

    for (guint i = 0; i < scope->locations->len && scope->model->n_teams > 0 && !is_thin; i++) {
        const WeftLocationId id = weft_scope_get_location(scope, i);
        const WeftSlot *slot = find_slot(frame, id);

        if (!slot || ABS(slot->top) > FURTHEST_MASTER * slot->height + scene->height)
            continue;

        const WeftProcess *process = &scope->model->processes[scope->model->locations[id].process];
        const double reach = process->n_locations * slot->height;

        if (slot->top + reach > 0 && slot->top - reach < scene->height)
            add_teams(frame, id, &tallies.teams, scene);
        if (weft_timeline_frame_shows(frame, slot))
            add_links(frame, id, &tallies, scene);
    }
    return tallies;
}
