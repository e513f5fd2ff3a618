#include "config.h"

#include "journal/place.h"

#include "base/memory.h"

void
weft_tree_place_join(WeftTreePlace *place, const WeftTreeAddress *peers, size_t n_peers,
                     size_t position, uint32_t fan_out)
{
    for (uint64_t step = 1; step < n_peers; step *= fan_out) {
        const uint64_t first = position - position % (step * fan_out);

        if (position != first) {
            place->parent = peers[first];
            return;
        }
        for (uint64_t child = first + step; child < first + step * fan_out && child < n_peers;
             child += step)
            *WEFT_APPEND(place->children, place->n_children) = peers[child];
    }
}
