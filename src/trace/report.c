#include "config.h"

#include "trace/report.h"

#include "trace/impostors.h"

#include <glib/gi18n.h>

enum {
    /* More files with the same trouble are only counted. */
    MAX_NAMED_FILES = 8,
};

static const char *const oddity_texts[WEFT_N_ODDITIES] = {
    [WEFT_ODDITY_BACKWARD_TIME] =
        N_("Events earlier than the one before them, shown at that one’s time"),
    [WEFT_ODDITY_LEFT_OUT_OF_ORDER] =
        N_("Calls still open when their caller returned, shown as ending with it"),
    [WEFT_ODDITY_STRAY_LEAVE] = N_("Returns from a call that was not open, ignored"),
    [WEFT_ODDITY_NEVER_LEFT] = N_("Calls that never return, shown as lasting to the end"),
    [WEFT_ODDITY_UNDEFINED_REGION] = N_("Calls of a region that the trace does not define"),
    [WEFT_ODDITY_UNKNOWN_PEER] =
        N_("Sends and receives whose peer or communicator the trace does not define, left out"),
    [WEFT_ODDITY_UNKNOWN_COMMUNICATOR] =
        N_("Collectives on a communicator that the trace does not define, left out"),
    [WEFT_ODDITY_UNKNOWN_RECORD] = N_("Records of an unknown kind, skipped"),
    [WEFT_ODDITY_ABSURD_TIME] = N_("Events with an absurd time, shown at that of their neighbour"),
    [WEFT_ODDITY_ABSURD_SIZE] = N_("Absurd sizes, counted as no bytes"),
};

static void
warn_of_oddity(const WeftReport *reports, WeftModel *model, WeftOddity oddity)
{
    WeftLocationId first = WEFT_NONE;
    guint64 count = 0;

    for (WeftLocationId id = model->n_locations; id-- > 0;) {
        count += reports[id].oddities[oddity];
        first = reports[id].oddities[oddity] ? id : first;
    }
    if (count > 0) {
        g_autofree char *label = weft_model_dup_location_label(model, first);

        /* Translators: what is odd, how often, and where, such as "rank 3". */
        weft_model_warn(model, _("%s: %lu, first on %s."), _(oddity_texts[oddity]), (gulong)count,
                        label);
    }
}

static const char *
describe_status(const char *path, WeftReadStatus status, int error_number)
{
    if (weft_impostors_is_lfs_pointer(path))
        return _("the file is only a pointer of Git LFS, which “git lfs pull” would fetch");
    switch (status) {
    case WEFT_READ_NO_FILE:
        return _("the file is missing");
    case WEFT_READ_UNREADABLE:
        return g_strerror(error_number);
    case WEFT_READ_CUT:
        return _("the file is cut short");
    default:
        return _("the file is damaged");
    }
}

static void
warn_of_event_files(const WeftReport *reports, const WeftArchive *archive, WeftModel *model)
{
    guint64 count = 0;

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        const WeftLocation *location = &model->locations[id];

        if (reports[id].read.events == WEFT_READ_WHOLE || count++ >= MAX_NAMED_FILES)
            continue;

        g_autofree char *path = weft_archive_dup_events_path(archive, location->archive_id);
        g_autofree char *label = weft_model_dup_location_label(model, id);
        const char *cause =
            describe_status(path, reports[id].read.events, reports[id].read.error_number);

        if (location->n_events == 0)
            weft_model_warn(model, _("“%s”: %s, so %s has no events."), path, cause, label);
        else
            weft_model_warn(model, _("“%s”: %s, so %s ends early."), path, cause, label);
    }
    if (count > MAX_NAMED_FILES)
        weft_model_warn(model, _("More event files that are missing or damaged: %lu."),
                        (gulong)(count - MAX_NAMED_FILES));
}

/* Many producers write no local definitions at all. A missing file is a loss only where the
 * other locations needed theirs. */
static void
warn_of_definition_files(const WeftReport *reports, const WeftArchive *archive, WeftModel *model)
{
    gboolean are_needed = FALSE;
    guint64 count = 0;

    for (WeftLocationId id = 0; id < model->n_locations; id++)
        are_needed |= reports[id].read.has_mappings;

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        WeftReadStatus status = reports[id].read.definitions;

        if (status == WEFT_READ_WHOLE || (status == WEFT_READ_NO_FILE && !are_needed) ||
            model->locations[id].n_events == 0 || count++ >= MAX_NAMED_FILES)
            continue;

        g_autofree char *path =
            weft_archive_dup_local_definitions_path(archive, model->locations[id].archive_id);
        g_autofree char *label = weft_model_dup_location_label(model, id);

        weft_model_warn(model, _("“%s”: %s, so the names and times of %s may be wrong."), path,
                        describe_status(path, status, reports[id].read.error_number), label);
    }
    if (count > MAX_NAMED_FILES)
        weft_model_warn(model, _("More definition files that are missing or damaged: %lu."),
                        (gulong)(count - MAX_NAMED_FILES));
}

static void
warn_of_packed_flaws(const WeftReport *reports, WeftModel *model)
{
    g_autofree char *label = NULL;
    guint64 count = 0;

    for (WeftLocationId id = 0; id < model->n_locations; id++) {
        if ((reports[id].read.events != WEFT_READ_WHOLE ||
             reports[id].read.definitions != WEFT_READ_WHOLE) &&
            count++ == 0)
            label = weft_model_dup_location_label(model, id);
    }
    if (count > 0)
        weft_model_warn(model, _("%s: %lu, first on %s."),
                        _("Locations whose files were missing or damaged when the run was packed"),
                        (gulong)count, label);
}

void
weft_reports_warn(const WeftReport *reports, const WeftArchive *archive, WeftModel *model)
{
    const guint64 *unmatched = model->totals.unmatched;

    if (archive->pack) {
        warn_of_packed_flaws(reports, model);
    } else {
        warn_of_event_files(reports, archive, model);
        warn_of_definition_files(reports, archive, model);
    }
    for (WeftOddity oddity = 0; oddity < WEFT_N_ODDITIES; oddity++)
        warn_of_oddity(reports, model, oddity);
    /* Its few sends and receives are only those that were left open. */
    if (model->has_only_totals)
        return;
    if (unmatched[WEFT_SENDS] > 0)
        weft_model_warn(model, _("Sends without a matching receive, not shown as messages: %lu."),
                        (gulong)unmatched[WEFT_SENDS]);
    if (unmatched[WEFT_RECEIVES] > 0)
        weft_model_warn(model, _("Receives without a matching send, not shown as messages: %lu."),
                        (gulong)unmatched[WEFT_RECEIVES]);
}
