/* What there is to say about a subject, as plain text: for tooltips, and for the panel that shows
 * the selection. */
#pragma once

#include "layout/view.h"

typedef struct {
    const char *label; /* NULL for a sentence */
    const char *value;
} WeftFact;

/* Something related, to go to. */
typedef struct {
    const char *text;
    WeftSubject subject;
    gboolean is_indented; /* It belongs to the link above. */
} WeftLink;

typedef struct {
    const WeftModel *model;
    GStringChunk *texts;
    const char *title; /* NULL if there is nothing to say. */
    GArray *facts;
    GArray *links;
    WeftSiteId site;                 /* or WEFT_NONE */
    WeftCommunicatorId communicator; /* The chosen one, if the caller sets it: for coordinates. */
    /* Along the flow of data: where it comes from, and where it goes. */
    WeftSubject backward;
    WeftSubject forward;
    const WeftDiagnosis *diagnosis; /* If the caller sets it, a call tells how long it waited. */
} WeftDetails;

WeftDetails *weft_details_new(const WeftModel *model);
void weft_details_free(WeftDetails *details);

/* Of a subject of the model. A location is told of as it is at @time. */
void weft_details_describe(WeftDetails *details, WeftSubject subject, WeftTicks time);

/* Of the members of a query, and what they add up to if @total is known. */
void weft_details_describe_set(WeftDetails *details, const WeftQuery *query,
                               const WeftTraffic *total);

/* Of the time that the user has selected. */
void weft_details_describe_range(WeftDetails *details, const WeftScope *scope);

/* Of what @scene shows for @subject, with the pointer at @x. */
void weft_details_describe_shape(WeftDetails *details, const WeftRequest *request,
                                 const WeftScene *scene, WeftSubject subject, double x);

/* The title, then a line for each fact; or NULL. */
char *weft_details_dup_text(const WeftDetails *details);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftDetails, weft_details_free)
