/* The peer for loading: libotf2 reads every event in its fastest way, one location at a time on
 * one thread, and builds nothing. Prints the number of events.
 *
 *   read-otf2 ANCHOR */
#include "config.h"

#include <inttypes.h>
#include <otf2/otf2.h>
#include <stdio.h>
#include <stdlib.h>

int
main(int argc, char **argv)
{
    OTF2_Reader *reader = argc == 2 ? OTF2_Reader_Open(argv[1]) : NULL;
    uint64_t n_locations = 0;
    uint64_t n_events = 0;
    uint64_t count = 0;

    if (!reader)
        return EXIT_FAILURE;
    OTF2_Reader_SetSerialCollectiveCallbacks(reader);
    OTF2_Reader_GetNumberOfLocations(reader, &n_locations);
    OTF2_Reader_ReadAllGlobalDefinitions(reader, OTF2_Reader_GetGlobalDefReader(reader), &count);

    /* The generator numbers its locations from 0. */
    for (OTF2_LocationRef location = 0; location < n_locations; location++)
        OTF2_Reader_SelectLocation(reader, location);
    OTF2_Reader_OpenEvtFiles(reader);
    for (OTF2_LocationRef location = 0; location < n_locations; location++) {
        OTF2_EvtReader *events = OTF2_Reader_GetEvtReader(reader, location);

        if (OTF2_Reader_ReadAllLocalEvents(reader, events, &count) != OTF2_SUCCESS)
            return EXIT_FAILURE;
        n_events += count;
        OTF2_Reader_CloseEvtReader(reader, events);
    }
    OTF2_Reader_Close(reader);
    printf("%" PRIu64 "\n", n_events);
    return EXIT_SUCCESS;
}
