/* Reads the events of one location after another, by the fastest means that there is for the
 * archive: Weft's decoder, libotf2, or the unfolder of a packed run. Use one source per thread. */
#pragma once

#include "trace/clock.h"
#include "trace/packed/schedule.h"

typedef struct WeftEventSource WeftEventSource;

/* @schedule is for a packed run with summary timing, and else NULL. */
WeftEventSource *weft_event_source_new(const WeftArchive *archive, const WeftSchedule *schedule);
void weft_event_source_free(WeftEventSource *source);

/* For a trace that would push all else out of the system's cache, and then itself. */
void weft_event_source_spare_cache(WeftEventSource *source);

WeftReadResult weft_event_source_read(WeftEventSource *source, OTF2_LocationRef location,
                                      WeftEventSink *sink);

/* The same, one by one. It counts @share to @progress as it goes, and stops if that is cancelled.
 */
WeftReadResult weft_event_source_pour(WeftEventSource *source, OTF2_LocationRef location,
                                      WeftEventOutput *output, WeftProgress *progress,
                                      double share);

/* From now on, pouring gives an event with an absurd time that of its neighbour, as a model does.
 */
void weft_event_source_mend_times(WeftEventSource *source, const WeftClock *clock);
guint64 weft_event_source_count_mended(const WeftEventSource *source);

/* Between how the files of a location read and the flaws that a packed run keeps of that. */
guint32 weft_read_result_to_flaws(WeftReadResult result);
WeftReadResult weft_read_result_from_flaws(guint32 flaws);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftEventSource, weft_event_source_free)
