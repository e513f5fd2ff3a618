/* Drains the spool when the process is about to die by a signal, or by _exit.
 *
 * Its handler stands only where the default action would, and then lets that happen. The program's
 * own handlers go to the kernel as they are, and the program is told that the others are the
 * default. */
#pragma once

void weft_farewell_start(void);

/* For the libraries that have been loaded since. */
void weft_farewell_renew(void);

/* Puts the default actions back. */
void weft_farewell_stop(void);
