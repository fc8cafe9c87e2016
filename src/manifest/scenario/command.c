#include "manifest/scenario/command.h"

#include "manifest/fields/definitions.h"
#include "manifest/fields/fields.h"
#include "manifest/scenario/awaiting.h"
#include "manifest/scenario/expectation.h"
#include "manifest/scenario/input.h"
#include "manifest/scenario/secrets.h"

#include <string.h>

/* An unknown field is an error here: with `gate` misspelt, every gate would be removed. */
static bool refuse_unknown(Decoder *decoder, const Value *map, const char *known)
{
    VALUE_FOR_EACH (field, map) {
        if (word_position(field->key, known) >= 0)
            continue;
        Sym guess = nearest_word(decoder->pool, field->key, known);
        if (guess)
            field_error(decoder, field, NULL, "unknown field; did you mean \"%s\"?", guess);
        else
            field_error(decoder, field, NULL, "unknown field; here may stand: %s", known);
        return true;
    }
    return false;
}

static Value *read_arguments(Decoder *decoder, Value *field, const char *known)
{
    Value *map = field_map(decoder, field, NULL);
    return map && !refuse_unknown(decoder, map, known) ? map : NULL;
}

static const char *read_text(Decoder *decoder, Arena *arena, Value *map, const char *key)
{
    const char *text = field_text(decoder, map, key);
    return text ? arena_text(arena, text, strlen(text)) : NULL;
}

/* "namespace/name", from that, from a name in `default`, or from "binding/namespace/name". */
static const char *read_binding(Decoder *decoder, Arena *arena, Value *map, const char *key)
{
    const char *text = field_require(decoder, map, key) ? field_text(decoder, map, key) : NULL;
    if (!text)
        return NULL;
    g_auto(GStrv) parts = g_strsplit(text, "/", 4);
    guint count = g_strv_length(parts);
    if (count > (strcmp(parts[0], "binding") == 0 ? 3 : 2) ||
        g_strv_contains((const char *const *)parts, "")) {
        field_invalid(decoder, map, key, "must be namespace/name, such as default/web-deployment");
        return NULL;
    }
    g_autofree char *name =
        g_strconcat(count > 1 ? parts[count - 2] : SYM_DEFAULT, "/", parts[count - 1], NULL);
    return arena_text(arena, name, strlen(name));
}

static void read_target(Decoder *decoder, Value *map, const char *key, Command *command)
{
    const char *text = field_require(decoder, map, key) ? field_text(decoder, map, key) : NULL;
    if (!text)
        return;
    g_autoptr(GError) error = NULL;
    Sym cluster = command->target.cluster;
    Target *target = &command->target;
    if (!target_parse(decoder->pool, text, target, &error))
        field_error(decoder, map, key, "%s", error->message);
    else if (command->type == COMMAND_DRAIN && target->kind != KIND_NODE)
        field_invalid(decoder, map, key, "must be node/NAME");
    else if ((command->type == COMMAND_FAIL || command->type == COMMAND_RECOVER) &&
             target->kind != KIND_NODE && target->kind != KIND_CLUSTER)
        field_invalid(decoder, map, key, "must be cluster/NAME or node/NAME");
    target->cluster = cluster;
    if (command->type == COMMAND_PATCH && kind_is_definition(target->kind))
        definitions_doubt(decoder, target);
}

const Object *decode_plain_object(Decoder *decoder, Value *document)
{
    const KindInfo *info = kind_find(value_text(value_get(document, "apiVersion")),
                                     value_text(value_get(document, "kind")));
    if (info && (info->kind == KIND_SCENARIO || info->kind == KIND_TRACE)) {
        field_error(decoder, document, "kind", "a %s can only stand by itself in an input file",
                    info->name);
        return NULL;
    }
    const Object *object = decode_object(decoder, document);
    if (object && kind_is_definition(object->kind))
        definitions_learn(decoder, object);
    return object;
}

static const Object *read_applied(Decoder *decoder, Value *item)
{
    if (item->type == VALUE_MAP)
        return decode_plain_object(decoder, item);
    /* The error is given here, where the message can name the Scenario and the step. */
    field_error(decoder, item, NULL, "an object must be a map with apiVersion and kind%s",
                item->type == VALUE_STRING ? ", not the name of a file" : "");
    return NULL;
}

static void read_apply(Decoder *decoder, Arena *arena, Value *field, Command *command)
{
    if (g_strcmp0(value_text(value_get(field, "kind")), "List") == 0)
        field = field_list(decoder, field, "items");
    if (!field)
        return;
    bool several = field->type == VALUE_LIST;
    Sym outer_cluster = decoder->cluster;
    decoder->cluster = command->target.cluster ? command->target.cluster : outer_cluster;
    g_auto(Manifests) manifests;
    manifests_init(&manifests, decoder, read_applied);
    for (Value *item = several ? field->first : field; item; item = several ? item->next : NULL)
        manifests_add(&manifests, item, NULL);
    GPtrArray *objects = manifests_finish(&manifests);
    decoder->cluster = outer_cluster;
    command->objects = (ObjectList){
        arena_copy(arena, objects->pdata, objects->len * sizeof(ObjectRef)), objects->len};
}

static void read_patch(Decoder *decoder, Arena *arena, Value *field, Command *command)
{
    if (!read_arguments(decoder, field, "target merge"))
        return;
    read_target(decoder, field, "target", command);
    if (field_require(decoder, field, "merge"))
        command->fields = value_copy(arena, field_map(decoder, field, "merge"));
}

static void read_ungate(Decoder *decoder, Arena *arena, Value *field, Command *command)
{
    if (field->type == VALUE_STRING) {
        command->binding = read_binding(decoder, arena, field, NULL);
    } else if (read_arguments(decoder, field, "binding gate")) {
        command->binding = read_binding(decoder, arena, field, "binding");
        if (field_any(field, "gate") && field_require(decoder, field, "gate"))
            command->name = read_text(decoder, arena, field, "gate");
    }
}

static void read_check(Decoder *decoder, Arena *arena, Value *field, Command *command)
{
    if (!read_arguments(decoder, field, "binding name state message attempt"))
        return;
    command->binding = read_binding(decoder, arena, field, "binding");
    if (field_require(decoder, field, "name"))
        command->name = read_text(decoder, arena, field, "name");
    if (field_require(decoder, field, "state"))
        command->state = CHECK_READY + field_choice(decoder, field, "state", VERDICT_NAMES, 0);
    command->message = read_text(decoder, arena, field, "message");
    command->attempt = field_integer(decoder, field, "attempt", 1, INT64_MAX, 0);
}

/* Beside `pod`, `binding` is a field to compare. */
static void read_expect(Decoder *decoder, Arena *arena, Value *field, Command *command)
{
    if (!field_map(decoder, field, NULL))
        return;
    size_t errors = fields_error_count(decoder);
    if (value_get(field, "summary") && field->length > 1)
        field_error(decoder, field, NULL, "nothing may stand beside summary; use two steps");
    else if (value_get(field, "summary") && field_require(decoder, field, "summary"))
        field_map(decoder, field, "summary");
    else if (value_get(field, "pod"))
        field_required_sym(decoder, field, "pod");
    else if (value_get(field, "binding"))
        command->binding = read_binding(decoder, arena, field, "binding");
    else if (!value_get(field, "summary"))
        field_error(decoder, field, NULL, "needs one of binding, pod and summary");
    if (fields_error_count(decoder) == errors && !decoder->restores)
        expectation_check_types(decoder, field);
    command->fields = value_copy(arena, field);
}

static void read_in_cluster(Decoder *decoder, Arena *arena, Value *field, Sym cluster,
                            Command *command);

/* A batch inside a batch is spliced into it. */
static void read_batch(Decoder *decoder, Arena *arena, Value *field, Command *command)
{
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Command));
    Value *list = field_list(decoder, field, NULL);
    VALUE_FOR_EACH (item, list) {
        Value *inner = command_find(decoder, item, "");
        if (!inner)
            continue;
        Command part;
        read_in_cluster(decoder, arena, inner, command->target.cluster, &part);
        if (part.type == COMMAND_ADVANCE || part.type == COMMAND_EXPECT)
            field_error(decoder, inner, NULL, "is not allowed inside a batch");
        else if (part.type == COMMAND_BATCH)
            g_array_append_vals(parts, part.batch.at, (guint)part.batch.count);
        else
            g_array_append_val(parts, part);
    }
    command->batch.at = arena_copy(arena, parts->data, parts->len * sizeof(Command));
    command->batch.count = parts->len;
}

static void read_advance(Decoder *decoder, Value *field, Command *command)
{
    if (g_strcmp0(value_text(field), "next") == 0)
        command->duration = NEVER;
    else if (!duration_parse(value_text(field), &command->duration))
        field_invalid(decoder, field, NULL, "must be a duration such as 5m, or next");
}

static void read_options(Decoder *decoder, Value *map, Command *command)
{
    command->out_of_service = field_bool(decoder, map, "outOfService", false);
    if (field_any(map, "outOfService") &&
        (command->type != COMMAND_FAIL || command->target.kind == KIND_CLUSTER))
        field_error(decoder, map, "outOfService", "may stand only beside `fail: node/NAME`");
    command->is_eviction = field_bool(decoder, map, "eviction", false);
    if (field_any(map, "eviction") &&
        (command->type != COMMAND_DELETE || command->target.kind != KIND_POD))
        field_error(decoder, map, "eviction", "may stand only beside `delete: pod/NAME`");
}

static void read_in_cluster(Decoder *decoder, Arena *arena, Value *field, Sym cluster,
                            Command *command)
{
    const Value *map = field->parent;
    Sym own_cluster = field_sym(decoder, field->parent, "cluster");
    *command = (Command){.type = (CommandType)word_position(field->key, COMMAND_NAMES),
                         .place = {map->line ? decoder->file : NULL, map->line, map->column},
                         .target.cluster = own_cluster ? own_cluster : cluster};
    if (!field_require(decoder, field, NULL))
        return;
    switch (command->type) {
    case COMMAND_APPLY:
        read_apply(decoder, arena, field, command);
        break;
    case COMMAND_PATCH:
        read_patch(decoder, arena, field, command);
        break;
    case COMMAND_DELETE:
    case COMMAND_FAIL:
    case COMMAND_RECOVER:
    case COMMAND_DRAIN:
        read_target(decoder, field, NULL, command);
        break;
    case COMMAND_SUSPEND:
    case COMMAND_RELEASE:
    case COMMAND_FINISH:
    case COMMAND_REBALANCE:
        command->binding = read_binding(decoder, arena, field, NULL);
        break;
    case COMMAND_UNGATE:
        read_ungate(decoder, arena, field, command);
        break;
    case COMMAND_CHECK:
        read_check(decoder, arena, field, command);
        break;
    case COMMAND_BATCH:
        read_batch(decoder, arena, field, command);
        break;
    case COMMAND_ADVANCE:
        read_advance(decoder, field, command);
        break;
    case COMMAND_EXPECT:
        read_expect(decoder, arena, field, command);
        break;
    }
    read_options(decoder, field->parent, command);
}

void command_read(Decoder *decoder, Arena *arena, Value *field, Command *command)
{
    secrets_erase(field->parent);
    read_in_cluster(decoder, arena, field, NULL, command);
}

Value *command_find(Decoder *decoder, Value *map, const char *others)
{
    if (map->type != VALUE_MAP) {
        field_invalid(decoder, map, NULL, "a command is a map, such as {release: default/a-job}");
        return NULL;
    }
    g_autofree char *known = g_strconcat(others, *others ? " " : "",
                                         "cluster outOfService eviction " COMMAND_NAMES, NULL);
    if (refuse_unknown(decoder, map, known))
        return NULL;
    Value *found = NULL;
    VALUE_FOR_EACH (field, map) {
        if (word_position(field->key, COMMAND_NAMES) < 0)
            continue;
        if (found) {
            field_error(decoder, field, NULL, "a second command, beside %s; use a batch",
                        found->key);
            return NULL;
        }
        found = field;
    }
    if (!found)
        field_error(decoder, map, NULL, "needs a command: " COMMAND_NAMES);
    return found;
}
