#include "config.h"

#include "pack/sieve.h"

#include <stddef.h>

static const WeftEventValue *
find(WeftEventValues values, uint32_t attribute)
{
    for (const WeftEventValue *value = values.first; value < values.end; value++) {
        if (value->attribute == attribute)
            return value;
    }
    return NULL;
}

static void
restore_size(WeftSieve *sieve, const WeftEvent *event, WeftEventValues *values)
{
    struct WeftSievedSize *last =
        &sieve->sizes[sieve->site % WEFT_SIEVE_SITES][sieve->position - 1];
    const WeftEventValue *size = find(*values, sieve->type_size_attribute);
    const ptrdiff_t n_values = values->end - values->first;

    if (size) {
        *last = (struct WeftSievedSize){sieve->site, event->kind, *size};
    } else if (last->site == sieve->site && last->kind == event->kind &&
               n_values < WEFT_SIEVE_VALUES) {
        for (ptrdiff_t i = 0; i < n_values; i++)
            sieve->values[i] = values->first[i];
        sieve->values[n_values] = last->size;
        *values = (WeftEventValues){sieve->values, sieve->values + n_values + 1};
    }
}

bool
weft_sieve_pass(WeftSieve *sieve, const WeftEvent *event, WeftEventValues *values)
{
    const bool is_border = event->kind == WEFT_EVENT_ENTER || event->kind == WEFT_EVENT_LEAVE;

    if (event->kind == WEFT_EVENT_BUFFER_FLUSH ||
        (is_border && event->region == sieve->stall_region))
        return false;
    if (is_border) {
        const WeftEventValue *site = find(*values, sieve->site_attribute);

        sieve->site = site ? site->bits : 0;
        sieve->position = site != NULL;
    }
    if (sieve->position > 0) {
        restore_size(sieve, event, values);
        sieve->position = (sieve->position + 1) % (WEFT_SIEVE_EVENTS + 1);
    }
    return true;
}
