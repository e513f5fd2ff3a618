/* The finished trace in a folder that Weft writes into: an archive, or a packed run. */
#pragma once

#include <glib.h>
#include <time.h>

gboolean weft_trace_folder_has_trace(const char *folder);

/* When that was written, or 0. */
time_t weft_trace_folder_get_time(const char *folder);

/* Any that an archive would replace. */
gboolean weft_trace_folder_has_archive_files(const char *folder);

/* Only what a trace has: the folder may hold files of the user's too. */
void weft_trace_folder_remove_trace(const char *folder);
void weft_trace_folder_remove_pack(const char *folder);

/* Each replaces the archive in @to_folder, which it makes if need be. The first leaves a packed run
 * there, since it may be the source. */
gboolean weft_trace_folder_move_archive(const char *from_folder, const char *to_folder,
                                        GError **error);
gboolean weft_trace_folder_move_pack(const char *from_folder, const char *to_folder,
                                     GError **error);

char *weft_trace_folder_dup_pack_path(const char *folder);
