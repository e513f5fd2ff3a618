/* A thread that computes with all signals blocked has the sampler's pending afterwards. The calls
 * that wait for signals, or let them in, must not be woken by that. */
#pragma once

/* @discard takes it away. It is called before each of those. */
void weft_waits_divert(void (*discard)(void));
