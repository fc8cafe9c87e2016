/* command_source.c - a command back in the form that it is read from, for logs and replays. */
#include "manifest/fields/metadata.h"
#include "manifest/kubernetes/source.h"
#include "manifest/scenario/command.h"
#include "manifest/scenario/input.h"

#include <string.h>

static const char *name_of(Arena *arena, CommandType type)
{
    const char *name = COMMAND_NAMES;
    for (CommandType passed = 0; passed < type; passed++)
        name += strcspn(name, " ") + 1;
    return arena_text(arena, name, strcspn(name, " "));
}

static void add_text(Arena *arena, Value *map, const char *key, const char *text)
{
    if (text)
        value_add(map, key, value_new_string(arena, text));
}

static Value *new_command(Arena *arena, CommandType type, Value *arguments, Sym cluster)
{
    Value *map = value_new(arena, VALUE_MAP);
    value_add(map, name_of(arena, type), arguments);
    add_text(arena, map, "cluster", cluster);
    return map;
}

/* The member of an object, unless its own label says so. */
static Sym unstated_member(const Object *object)
{
    FOR_EACH (label, object->labels)
        if (label->value == object->cluster && strcmp(label->key, CLUSTER_LABEL) == 0)
            return NULL;
    return object->cluster;
}

/* One `cluster` holds for a whole apply, so objects that need different ones make a batch. */
static Value *apply_source(Arena *arena, ObjectList objects)
{
    Value *batch = value_new(arena, VALUE_LIST), *list = NULL;
    FOR_EACH (object, objects) {
        Sym member = unstated_member(*object);
        if (!list || member != unstated_member(object[-1])) {
            list = value_new(arena, VALUE_LIST);
            value_append(batch, new_command(arena, COMMAND_APPLY, list, member));
        }
        value_append(list, object_source(arena, *object));
    }
    if (batch->length != 1)
        return new_command(arena, list ? COMMAND_BATCH : COMMAND_APPLY, batch, NULL);
    batch->first->parent = NULL;
    return batch->first;
}

static Value *map_of_arguments(Arena *arena, const Command *command)
{
    Value *map = value_new(arena, VALUE_MAP);
    if (command->type == COMMAND_PATCH) {
        add_text(arena, map, "target", target_text(arena, &command->target));
        value_add(map, "merge", value_copy(arena, command->fields));
        return map;
    }
    add_text(arena, map, "binding", command->binding);
    add_text(arena, map, command->type == COMMAND_UNGATE ? "gate" : "name", command->name);
    if (command->type == COMMAND_CHECK) {
        add_text(arena, map, "state", check_state_name(command->state));
        add_text(arena, map, "message", command->message);
        if (command->attempt)
            value_add(map, "attempt", value_new_integer(arena, command->attempt));
    }
    return map;
}

static Value *arguments_of(Arena *arena, const Command *command)
{
    switch (command->type) {
    case COMMAND_PATCH:
    case COMMAND_UNGATE:
    case COMMAND_CHECK:
        return map_of_arguments(arena, command);
    case COMMAND_DELETE:
    case COMMAND_FAIL:
    case COMMAND_RECOVER:
    case COMMAND_DRAIN:
        return value_new_string(arena, target_text(arena, &command->target));
    case COMMAND_ADVANCE:
        return value_new_string(
            arena, command->duration == NEVER ? "next" : duration_text(command->duration).text);
    case COMMAND_EXPECT:
        return value_copy(arena, command->fields);
    default:
        return value_new_string(arena, command->binding);
    }
}

Value *command_source(Arena *arena, const Command *command)
{
    if (command->type == COMMAND_APPLY)
        return apply_source(arena, command->objects);
    if (command->type != COMMAND_BATCH) {
        Value *map = new_command(arena, command->type, arguments_of(arena, command),
                                 command->target.cluster);
        if (command->out_of_service)
            value_add(map, "outOfService", value_new_bool(arena, true));
        if (command->is_eviction)
            value_add(map, "eviction", value_new_bool(arena, true));
        return map;
    }
    Value *list = value_new(arena, VALUE_LIST);
    FOR_EACH (part, command->batch)
        value_append(list, command_source(arena, part));
    return new_command(arena, COMMAND_BATCH, list, NULL);
}
