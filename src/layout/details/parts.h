/* What the files of this folder share. Those that take a text free it, and pass over NULL. */
#pragma once

#include "analysis/operations.h"
#include "layout/details/details.h"

void weft_details_take_title(WeftDetails *details, char *title);
void weft_details_take_fact(WeftDetails *details, const char *label, char *value);
void weft_details_take_link(WeftDetails *details, WeftSubject subject, gboolean is_indented,
                            char *text);
void weft_details_add_sentence(WeftDetails *details, const char *sentence);

/* With the digits that suit something as long as @span. */
char *weft_details_dup_time(const WeftModel *model, WeftTicks time, WeftSpan span);
char *weft_details_dup_duration(const WeftModel *model, WeftTicks ticks);
void weft_details_add_span(WeftDetails *details, WeftSpan span);
void weft_details_add_site(WeftDetails *details, WeftSubject call);

/* A link to a call, whose name goes into @format. Nothing for time outside all calls. */
void weft_details_link_call(WeftDetails *details, WeftSubject call, gboolean is_indented,
                            const char *format);

void weft_details_describe_call(WeftDetails *details, WeftSubject subject);
void weft_details_describe_location(WeftDetails *details, WeftLocationId id, WeftTicks time);
void weft_details_describe_message(WeftDetails *details, WeftSubject subject);
void weft_details_describe_collective(WeftDetails *details, const WeftCollective *collective);
void weft_details_describe_communicator(WeftDetails *details, WeftCommunicatorId id);

/* What a call that made it should tell of a message or a collective: in full, and in a line. */
void weft_details_add_operation(WeftDetails *details, WeftSubject subject);
char *weft_details_dup_operation(const WeftModel *model, WeftSubject subject);
