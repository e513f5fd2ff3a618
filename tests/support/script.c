#include "config.h"

#include "support/script.h"

#include "base/registry.h"
#include "journal/output.h"
#include "support/script-threads.h"

enum {
    FIRST_TIME = 1000000,
    FIRST_REGION = 1500000000,
    UNDEFINED_REGION = 77,
    N_CONTEXTS = 4,
    FIRST_DEFINED_GROUP = 7,
    MAX_ARGUMENTS = WEFT_SCRIPT_MAX_ARGUMENTS,
};

typedef struct {
    OTF2_Archive *archive;
    guint32 n_ranks;
    WeftRegistry names;
    WeftRegistry locations;
    GPtrArray *communicators; /* Their lines, after "comm". */
    GPtrArray *topologies;    /* Their whole lines. */
    WeftRegistry attributes;
    GPtrArray *metrics;
    gboolean has_file;
} Script;

static OTF2_RegionRef
get_region(Script *script, const char *name, guint32 rank)
{
    g_assert_nonnull(name);
    if (g_strcmp0(name, "undefined") == 0)
        return UNDEFINED_REGION;
    return FIRST_REGION + weft_registry_add_text(&script->names, name) * script->n_ranks + rank;
}

static gboolean
write_message_event(OTF2_EvtWriter *events, OTF2_AttributeList *attributes, OTF2_TimeStamp time,
                    const char *word, const guint64 *n)
{
    if (g_str_equal(word, "send"))
        OTF2_EvtWriter_MpiSend(events, attributes, time, (guint32)n[0], (guint32)n[1],
                               (guint32)n[2], n[3]);
    else if (g_str_equal(word, "recv"))
        OTF2_EvtWriter_MpiRecv(events, attributes, time, (guint32)n[0], (guint32)n[1],
                               (guint32)n[2], n[3]);
    else if (g_str_equal(word, "isend"))
        OTF2_EvtWriter_MpiIsend(events, attributes, time, (guint32)n[0], (guint32)n[1],
                                (guint32)n[2], n[3], n[4]);
    else if (g_str_equal(word, "irecv"))
        OTF2_EvtWriter_MpiIrecv(events, attributes, time, (guint32)n[0], (guint32)n[1],
                                (guint32)n[2], n[3], n[4]);
    else if (g_str_equal(word, "post"))
        OTF2_EvtWriter_MpiIrecvRequest(events, attributes, time, n[0]);
    else if (g_str_equal(word, "sent"))
        OTF2_EvtWriter_MpiIsendComplete(events, attributes, time, n[0]);
    else if (g_str_equal(word, "cancel"))
        OTF2_EvtWriter_MpiRequestCancelled(events, attributes, time, n[0]);
    else if (g_str_equal(word, "test"))
        OTF2_EvtWriter_MpiRequestTest(events, attributes, time, n[0]);
    else if (g_str_equal(word, "put"))
        OTF2_EvtWriter_RmaPut(events, attributes, time, 0, (guint32)n[0], n[1], n[2]);
    else if (g_str_equal(word, "get"))
        OTF2_EvtWriter_RmaGet(events, attributes, time, 0, (guint32)n[0], n[1], n[2]);
    else if (g_str_equal(word, "done"))
        OTF2_EvtWriter_RmaOpCompleteNonBlocking(events, attributes, time, 0, n[0]);
    else if (g_str_equal(word, "share"))
        OTF2_EvtWriter_ParameterUnsignedInt(events, attributes, time, 0, n[0]);
    else
        return FALSE;
    return TRUE;
}

static void
write_other_event(OTF2_EvtWriter *events, OTF2_AttributeList *attributes, OTF2_TimeStamp time,
                  const char *word, const guint64 *n)
{
    if (g_str_equal(word, "begin"))
        OTF2_EvtWriter_MpiCollectiveBegin(events, attributes, time);
    else if (g_str_equal(word, "end"))
        OTF2_EvtWriter_MpiCollectiveEnd(events, attributes, time, (guint8)n[0], (guint32)n[1],
                                        (guint32)n[2], n[3], n[4]);
    else if (g_str_equal(word, "ibegin"))
        OTF2_EvtWriter_NonBlockingCollectiveRequest(events, attributes, time, n[0]);
    else if (g_str_equal(word, "iend"))
        OTF2_EvtWriter_NonBlockingCollectiveComplete(events, attributes, time, (guint8)n[0],
                                                     (guint32)n[1], (guint32)n[2], n[3], 0, n[4]);
    else if (g_str_equal(word, "on") || g_str_equal(word, "off"))
        OTF2_EvtWriter_MeasurementOnOff(events, attributes, time,
                                        g_str_equal(word, "on") ? OTF2_MEASUREMENT_ON
                                                                : OTF2_MEASUREMENT_OFF);
    else if (g_str_equal(word, "create"))
        OTF2_EvtWriter_CommCreate(events, attributes, time, (guint32)n[0]);
    else if (g_str_equal(word, "destroy"))
        OTF2_EvtWriter_CommDestroy(events, attributes, time, (guint32)n[0]);
    else if (g_str_equal(word, "sample"))
        OTF2_EvtWriter_CallingContextSample(events, attributes, time, (guint32)n[0], (guint32)n[1],
                                            0);
    else if (g_str_equal(word, "push"))
        OTF2_EvtWriter_CallingContextEnter(events, attributes, time, (guint32)n[0], (guint32)n[1]);
    else if (g_str_equal(word, "pop"))
        OTF2_EvtWriter_CallingContextLeave(events, attributes, time, (guint32)n[0]);
    else
        g_error("no such event: %s", word);
}

/* Cuts them off @text. */
static OTF2_AttributeList *
take_attributes(Script *script, char *text)
{
    OTF2_AttributeList *attributes = OTF2_AttributeList_New();

    for (char *mark; (mark = strrchr(text, '@')); *mark = '\0') {
        g_auto(GStrv) parts = g_strsplit(mark + 1, "=", 2);
        g_autofree char *name = g_strconcat("weft::", parts[0], NULL);

        OTF2_AttributeList_AddUint32(attributes, weft_registry_add_text(&script->attributes, name),
                                     (guint32)g_ascii_strtoll(parts[1], NULL, 10));
    }
    return attributes;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(OTF2_AttributeList, OTF2_AttributeList_Delete)

static void
write_access(Script *script, OTF2_EvtWriter *events, OTF2_AttributeList *attributes,
             OTF2_TimeStamp time, const char *word, const guint64 *n)
{
    script->has_file = TRUE;
    if (g_str_equal(word, "accessed")) {
        OTF2_EvtWriter_IoOperationComplete(events, attributes, time, 0, n[0], 1);
        return;
    }
    if (n[2] != G_MAXUINT64)
        OTF2_AttributeList_AddUint64(attributes,
                                     weft_registry_add_text(&script->attributes, "Offset"), n[2]);
    OTF2_EvtWriter_IoOperationBegin(
        events, attributes, time, 0,
        n[0] ? OTF2_IO_OPERATION_MODE_WRITE : OTF2_IO_OPERATION_MODE_READ,
        n[3] ? OTF2_IO_OPERATION_FLAG_COLLECTIVE : OTF2_IO_OPERATION_FLAG_NONE, n[1], 1);
}

static void
write_event(Script *script, OTF2_EvtWriter *events, guint32 rank, char *text)
{
    g_autoptr(OTF2_AttributeList) attributes = take_attributes(script, text);
    g_auto(GStrv) words = g_strsplit(g_strstrip(text), " ", 3);
    guint64 numbers[MAX_ARGUMENTS] = {0};

    if (!words[0])
        return;

    OTF2_TimeStamp time = FIRST_TIME + g_ascii_strtoull(words[0], NULL, 10);
    char *rest = words[2];
    guint count = 0;
    for (; rest && *rest && count < MAX_ARGUMENTS; count++)
        numbers[count] = (guint64)g_ascii_strtoll(rest, &rest, 10);

    if (g_str_equal(words[1], "enter"))
        OTF2_EvtWriter_Enter(events, attributes, time, get_region(script, words[2], rank));
    else if (g_str_equal(words[1], "leave"))
        OTF2_EvtWriter_Leave(events, attributes, time, get_region(script, words[2], rank));
    else if (g_str_has_prefix(words[1], "access"))
        write_access(script, events, attributes, time, words[1], numbers);
    else if (!write_message_event(events, attributes, time, words[1], numbers) &&
             !weft_script_write_thread_event(events, time, words[1], numbers, count))
        write_other_event(events, attributes, time, words[1], numbers);
}

static OTF2_EvtWriter *
get_writer(Script *script, guint32 rank, guint32 thread)
{
    OTF2_LocationRef location = weft_output_get_location(rank, thread);

    weft_registry_add(&script->locations, &location, sizeof location);
    return OTF2_Archive_GetEvtWriter(script->archive, location);
}

static void
write_line(Script *script, char *line)
{
    char *rest = line;
    guint32 rank = (guint32)g_ascii_strtoull(rest, &rest, 10);
    guint32 thread = *rest == '.' ? (guint32)g_ascii_strtoull(rest + 1, &rest, 10) : 0;

    if (g_str_has_prefix(line, "comm "))
        g_ptr_array_add(script->communicators, line + strlen("comm "));
    if (g_str_has_prefix(line, "grid ") || g_str_has_prefix(line, "graph "))
        g_ptr_array_add(script->topologies, line);
    if (weft_script_defines_metric(line))
        g_ptr_array_add(script->metrics, line);
    if (*rest != ':')
        return;

    g_auto(GStrv) events = g_strsplit(rest + 1, ";", -1);
    OTF2_EvtWriter *writer = get_writer(script, rank, thread);
    for (char **event = events; *event; event++)
        write_event(script, writer, rank, *event);
}

static void
write_group(OTF2_GlobalDefWriter *writer, OTF2_GroupRef id, OTF2_GroupType type,
            OTF2_Paradigm paradigm, gint64 first, gint64 stride, guint32 count)
{
    g_autofree guint64 *members = g_new0(guint64, count + 1);

    for (guint32 i = 0; i < count; i++)
        members[i] = (guint64)(first + i * stride);
    OTF2_GlobalDefWriter_WriteGroup(writer, id, OTF2_UNDEFINED_STRING, type, paradigm,
                                    OTF2_GROUP_FLAG_NONE, count, members);
}

static void
write_communicators(Script *script, OTF2_GlobalDefWriter *writer)
{
    const guint32 n = script->n_ranks;

    OTF2_GlobalDefWriter_WriteComm(writer, WEFT_SCRIPT_REVERSED, OTF2_UNDEFINED_STRING, 3,
                                   OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
    OTF2_GlobalDefWriter_WriteComm(writer, WEFT_SCRIPT_WORLD,
                                   weft_registry_add_text(&script->names, "world"), 2,
                                   OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
    OTF2_GlobalDefWriter_WriteComm(writer, WEFT_SCRIPT_SELF,
                                   weft_registry_add_text(&script->names, "self"), 4,
                                   OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
    OTF2_GlobalDefWriter_WriteInterComm(writer, WEFT_SCRIPT_INTER,
                                        weft_registry_add_text(&script->names, "inter"), 5, 6,
                                        OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
    write_group(writer, 0, OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_OPENMP, n - 1, -1, n);
    write_group(writer, 2, OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI, 0, 1, n);
    write_group(writer, 2, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, 0, 1, n);
    write_group(writer, 3, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, n - 1, -1, n);
    write_group(writer, 4, OTF2_GROUP_TYPE_COMM_SELF, OTF2_PARADIGM_MPI, 0, 0, 0);
    write_group(writer, 5, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, 0, 2, (n + 1) / 2);
    write_group(writer, 6, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, 1, 2, n / 2);
}

static void
write_defined_communicators(Script *script, OTF2_GlobalDefWriter *writer)
{
    g_autofree guint64 *members = g_new(guint64, script->n_ranks);

    for (guint i = 0; i < script->communicators->len; i++) {
        char *rest = script->communicators->pdata[i];
        const OTF2_CommRef parent = (OTF2_CommRef)g_ascii_strtoull(rest, &rest, 10);
        guint32 count = 0;

        for (rest++; *rest; count++)
            members[count] = g_ascii_strtoull(rest, &rest, 10);
        OTF2_GlobalDefWriter_WriteGroup(writer, FIRST_DEFINED_GROUP + i, OTF2_UNDEFINED_STRING,
                                        OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI,
                                        OTF2_GROUP_FLAG_NONE, count, members);
        OTF2_GlobalDefWriter_WriteComm(writer, WEFT_SCRIPT_DEFINED + i, OTF2_UNDEFINED_STRING,
                                       FIRST_DEFINED_GROUP + i, parent, OTF2_COMM_FLAG_NONE);
    }
}

static void
write_hosts(Script *script, OTF2_GlobalDefWriter *writer)
{
    for (guint32 host = 0; 2 * host < script->n_ranks; host++) {
        g_autofree char *name = g_strdup_printf("host%u", host);

        OTF2_GlobalDefWriter_WriteString(writer, FIRST_REGION + host, name);
        OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 1 + host, FIRST_REGION + host, 0, 0);
    }
}

static void
write_grid(OTF2_GlobalDefWriter *writer, guint32 id, OTF2_CommRef communicator, char *rest)
{
    OTF2_CartDimensionRef dimensions[MAX_ARGUMENTS] = {0};
    guint8 count = 0;

    for (; *rest; count++) {
        const guint32 size = (guint32)g_ascii_strtoull(rest, &rest, 10);

        dimensions[count] = id * MAX_ARGUMENTS + count;
        OTF2_GlobalDefWriter_WriteCartDimension(
            writer, dimensions[count], OTF2_UNDEFINED_STRING, size,
            *rest == 'p' ? OTF2_CART_PERIODIC_TRUE : OTF2_CART_PERIODIC_FALSE);
        rest += *rest == 'p';
    }
    OTF2_GlobalDefWriter_WriteCartTopology(writer, id, OTF2_UNDEFINED_STRING, communicator, count,
                                           dimensions);
}

static void
write_extras(Script *script, OTF2_GlobalDefWriter *writer)
{
    for (guint32 i = 0; i < script->attributes.length; i++)
        OTF2_GlobalDefWriter_WriteAttribute(
            writer, i, weft_registry_add_text(&script->names, script->attributes.entries[i]->bytes),
            OTF2_UNDEFINED_STRING, OTF2_TYPE_UINT32);
    OTF2_GlobalDefWriter_WriteString(writer, FIRST_REGION - 1, "weft::share");
    OTF2_GlobalDefWriter_WriteParameter(writer, 0, FIRST_REGION - 1, OTF2_PARAMETER_TYPE_UINT64);
    OTF2_GlobalDefWriter_WriteRmaWin(writer, 0, OTF2_UNDEFINED_STRING, WEFT_SCRIPT_WORLD,
                                     OTF2_RMA_WIN_FLAG_NONE);
    if (script->has_file) {
        OTF2_GlobalDefWriter_WriteIoRegularFile(
            writer, 0, weft_registry_add_text(&script->names, WEFT_SCRIPT_FILE), 0);
        OTF2_GlobalDefWriter_WriteIoHandle(writer, 0, OTF2_UNDEFINED_STRING, 0, 0,
                                           OTF2_IO_HANDLE_FLAG_NONE, WEFT_SCRIPT_WORLD,
                                           OTF2_UNDEFINED_IO_HANDLE);
    }
    for (guint i = 0; i < script->topologies->len; i++) {
        char *rest = strchr(script->topologies->pdata[i], ' ');
        const guint32 number = (guint32)g_ascii_strtoull(rest, &rest, 10);

        if (g_str_has_prefix(script->topologies->pdata[i], "grid"))
            write_grid(writer, i, number, rest + 1);
        else
            OTF2_GlobalDefWriter_WriteLocationGroupProperty(
                writer, number, weft_registry_add_text(&script->names, "weft::neighbours"),
                OTF2_TYPE_STRING,
                (OTF2_AttributeValue){.stringRef =
                                          weft_registry_add_text(&script->names, rest + 2)});
    }
}

static void
write_definitions(Script *script, OTF2_GlobalDefWriter *writer)
{
    write_communicators(script, writer);
    write_defined_communicators(script, writer);
    write_hosts(script, writer);
    write_extras(script, writer);
    weft_script_write_metrics(writer, script->metrics, &script->names);
    for (guint32 context = 0; context < N_CONTEXTS; context++) {
        const char name[] = {'c', (char)('0' + context), '\0'};

        OTF2_GlobalDefWriter_WriteCallingContext(writer, context, get_region(script, name, 0),
                                                 OTF2_UNDEFINED_SOURCE_CODE_LOCATION, context - 1);
    }
    for (guint32 i = script->locations.length; i-- > 0;) {
        OTF2_LocationRef location = *(const OTF2_LocationRef *)script->locations.entries[i]->bytes;

        OTF2_GlobalDefWriter_WriteLocation(writer, location, OTF2_UNDEFINED_STRING,
                                           OTF2_LOCATION_TYPE_CPU_THREAD, 2, (guint32)location);
    }
    for (guint32 rank = script->n_ranks; rank-- > 0;)
        OTF2_GlobalDefWriter_WriteLocationGroup(writer, rank, OTF2_UNDEFINED_STRING,
                                                OTF2_LOCATION_GROUP_TYPE_PROCESS, 1 + rank / 2,
                                                OTF2_UNDEFINED_LOCATION_GROUP);
    for (guint32 name = 0; name < script->names.length; name++) {
        for (guint32 rank = 0; rank < script->n_ranks; rank++)
            OTF2_GlobalDefWriter_WriteRegion(
                writer, FIRST_REGION + name * script->n_ranks + rank, name, name, name,
                weft_script_get_role(script->names.entries[name]->bytes),
                weft_script_get_paradigm(script->names.entries[name]->bytes), OTF2_REGION_FLAG_NONE,
                name, 0, 0);
        OTF2_GlobalDefWriter_WriteString(writer, name, script->names.entries[name]->bytes);
    }
    for (int twice = 0; twice < 2; twice++)
        OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, 0, 0, 0);
    OTF2_GlobalDefWriter_WriteClockProperties(writer, 1000000000, 0, 1, OTF2_UNDEFINED_TIMESTAMP);
}

char *
weft_script_write(guint32 n_ranks, const char *text)
{
    char *folder = weft_test_dup_fresh_name();
    WeftFailure failure;
    g_autoptr(GPtrArray) communicators = g_ptr_array_new();
    g_autoptr(GPtrArray) topologies = g_ptr_array_new();
    g_autoptr(GPtrArray) metrics = g_ptr_array_new();
    Script script = {weft_output_open(folder, OTF2_CHUNK_SIZE_MIN, &failure), n_ranks,
                     .communicators = communicators, .topologies = topologies, .metrics = metrics};
    g_auto(GStrv) lines = g_strsplit_set(text, "\n", -1);

    OTF2_Archive_OpenEvtFiles(script.archive);
    for (guint32 rank = 0; rank < n_ranks; rank++)
        get_writer(&script, rank, 0);
    for (char **line = lines; *line; line++)
        write_line(&script, *line);
    for (guint32 i = 0; i < script.locations.length; i++)
        OTF2_Archive_CloseEvtWriter(
            script.archive,
            OTF2_Archive_GetEvtWriter(
                script.archive, *(const OTF2_LocationRef *)script.locations.entries[i]->bytes));
    OTF2_Archive_CloseEvtFiles(script.archive);
    write_definitions(&script, OTF2_Archive_GetGlobalDefWriter(script.archive));
    g_assert_true(weft_output_close(script.archive, folder, &failure));
    weft_registry_clear(&script.names);
    weft_registry_clear(&script.attributes);
    weft_registry_clear(&script.locations);
    return folder;
}

WeftModel *
weft_script_load(guint32 n_ranks, const char *script)
{
    g_autofree char *folder = weft_script_write(n_ranks, script);

    return weft_test_load(folder);
}
