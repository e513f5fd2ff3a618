/* Drains the spool of a process that was killed before it could. */
#pragma once

/* Does nothing unless the journal has a spool on this host whose process is dead. The spool stays
 * if the journal cannot take it. */
void weft_salvage_spool(const char *journal_path);
