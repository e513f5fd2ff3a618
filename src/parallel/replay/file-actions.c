/* The events of MPI-IO. */
#include "config.h"

#include "parallel/replay/translation.h"

/* NULL unless the event is the MPI function's own, and not of what that calls in turn. */
static WeftAction *
add_on_file(const WeftTranslation *item, WeftActionKind kind, guint64 handle)
{
    const WeftOpenFileId file = weft_part_find_open_file(item->part, handle);

    if (weft_replay_call_get_family(item->call) != WEFT_FAMILY_FILE || item->draft->n_inner > 0 ||
        file == WEFT_NONE)
        return NULL;
    return weft_replay_call_add(item->call, kind, file);
}

static void
add_argument(const WeftTranslation *item, guint64 handle, guint64 argument, guint64 whence)
{
    WeftAction *action =
        whence <= WEFT_SEEK_FROM_END ? add_on_file(item, WEFT_ACTION_ARGUMENT, handle) : NULL;

    if (action) {
        action->argument = (gint64)argument;
        action->whence = (WeftWhence)whence;
    }
}

static void
add_parameter(const WeftTranslation *item)
{
    const OTF2_ParameterRef *known = item->part->catalog->parameters;
    const guint64 id = item->event->parameter.id;
    const guint64 value = item->event->parameter.value;
    const guint64 handle = weft_translation_get(item, WEFT_ATTRIBUTE_FILE, G_MAXUINT64);
    WeftAction *view;

    if (id == known[WEFT_PARAMETER_FILE_ARGUMENT]) {
        add_argument(item, handle, value,
                     weft_translation_get(item, WEFT_ATTRIBUTE_WHENCE, WEFT_SEEK_FROM_START));
    } else if (id == known[WEFT_PARAMETER_DELETED_FILE]) {
        const guint32 file = weft_part_find_file(item->part, (OTF2_StringRef)value);

        if (file != WEFT_NONE)
            weft_replay_call_add(item->call, WEFT_ACTION_DELETE, file);
    } else if (id == known[WEFT_PARAMETER_VIEW] &&
               (view = add_on_file(item, WEFT_ACTION_VIEW, handle))) {
        view->shape = (OTF2_StringRef)value;
        view->offset = weft_translation_get(item, WEFT_ATTRIBUTE_OFFSET, WEFT_NO_OFFSET);
        view->type_size = weft_translation_take_type_size(item, FALSE);
    }
}

static void
add_open(const WeftTranslation *item)
{
    const guint64 *field = item->event->field;
    WeftAction *action = add_on_file(item, WEFT_ACTION_OPEN, field[0]);

    if (action)
        action->flags =
            (field[1] == OTF2_IO_ACCESS_MODE_WRITE_ONLY ? 0 : WEFT_FILE_READS) |
            (field[1] == OTF2_IO_ACCESS_MODE_READ_ONLY ? 0 : WEFT_FILE_WRITES) |
            (field[2] & OTF2_IO_CREATION_FLAG_CREATE ? WEFT_FILE_CREATES : 0) |
            (field[3] & OTF2_IO_STATUS_FLAG_APPEND ? WEFT_FILE_APPENDS : 0) |
            (field[3] & OTF2_IO_STATUS_FLAG_DELETE_ON_CLOSE ? WEFT_FILE_DELETES_ON_CLOSE : 0);
}

static void
add_access(const WeftTranslation *item)
{
    const WeftEvent *event = item->event;
    const WeftReplayFunction function = item->call->function;

    if (event->access.mode == OTF2_IO_OPERATION_MODE_FLUSH) {
        add_argument(item, event->access.handle, 0, WEFT_SEEK_FROM_START);
        return;
    }

    WeftAction *action = add_on_file(item, WEFT_ACTION_ACCESS, event->access.handle);
    if (!action)
        return;
    action->flags =
        (event->access.mode == OTF2_IO_OPERATION_MODE_READ ? WEFT_FILE_READS : WEFT_FILE_WRITES) |
        (weft_functions_has(function, WEFT_IS_COLLECTIVE) ? WEFT_FILE_COLLECTIVE : 0) |
        (weft_functions_has(function, WEFT_IS_SHARED) ? WEFT_FILE_SHARED : 0);
    action->offset = weft_translation_get(item, WEFT_ATTRIBUTE_OFFSET, WEFT_NO_OFFSET);
    if (weft_catalog_find_attribute(item->part->catalog, item->values,
                                    WEFT_ATTRIBUTE_SHARED_START)) {
        action->flags |= WEFT_FILE_SHARED_ANEW;
        action->offset = weft_translation_get(item, WEFT_ATTRIBUTE_SHARED_START, WEFT_NO_OFFSET);
    }
    action->bytes = action->received = event->access.bytes;
    action->type_size = weft_translation_take_type_size(item, FALSE);
    if (weft_functions_has(function, WEFT_GIVES_REQUEST | WEFT_IS_SPLIT))
        weft_action_set_request(action, WEFT_REQUEST_OF_ACCESS, event->access.id);
}

static void
end_access(const WeftTranslation *item)
{
    WeftAction *own = weft_replay_call_find(item->call, WEFT_ACTION_ACCESS);

    if (item->call->function == WEFT_CALL_UNNAMED || item->draft->n_inner > 0)
        return;
    if (own && !own->has_request)
        own->received = MIN(item->event->field[1], own->bytes);
    else
        weft_translation_add_completion(item, WEFT_REQUEST_OF_ACCESS, item->event->field[2])
            ->received = item->event->field[1];
}

void
weft_file_actions_add(const WeftTranslation *item)
{
    const WeftEvent *event = item->event;

    switch (event->kind) {
    case WEFT_EVENT_PARAMETER_STRING:
    case WEFT_EVENT_PARAMETER_INT:
        add_parameter(item);
        break;
    case WEFT_EVENT_IO_CREATE_HANDLE:
        add_open(item);
        break;
    case WEFT_EVENT_IO_DESTROY_HANDLE:
        add_on_file(item, WEFT_ACTION_CLOSE, event->field[0]);
        break;
    case WEFT_EVENT_IO_SEEK:
        add_argument(item, event->field[0], event->field[1], event->field[2]);
        break;
    case WEFT_EVENT_IO_OPERATION_BEGIN:
        add_access(item);
        break;
    case WEFT_EVENT_IO_OPERATION_COMPLETE:
        end_access(item);
        break;
    default:
        break;
    }
}
