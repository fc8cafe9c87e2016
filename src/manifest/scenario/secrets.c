#include "manifest/scenario/secrets.h"

#include "document/words.h"

#include <string.h>

bool names_secrets(const char *kind)
{
    if (!kind || g_ascii_strncasecmp(kind, "secret", strlen("secret")) != 0)
        return false;
    const char *rest = kind + strlen("secret");
    rest += g_ascii_tolower(*rest) == 's';
    return !*rest || *rest == '/' || *rest == '.';
}

static void keep_only(Value *map, const char *keys)
{
    for (Value *field = map ? map->first : NULL, *next; field; field = next) {
        next = field->next;
        if (!field->key || word_position(field->key, keys) < 0)
            value_remove(field);
    }
}

static void erase_in_objects(Value *value)
{
    const char *kind = value_text(value_get(value, "kind"));
    if (names_secrets(kind) || g_strcmp0(kind, "SecretList") == 0) {
        keep_only(value, "apiVersion kind metadata");
        keep_only(value_get(value, "metadata"), "name generateName namespace");
    }
    const Value *list = value->type == VALUE_LIST ? value : value_get(value, "items");
    VALUE_FOR_EACH (item, list)
        erase_in_objects(item);
}

void secrets_erase(Value *command)
{
    Value *objects = value_get(command, "apply"), *patch = value_get(command, "patch");
    if (objects)
        erase_in_objects(objects);
    if (names_secrets(value_text(value_get(patch, "target"))))
        VALUE_FOR_EACH (field, patch)
            keep_only(field, "");
    const Value *batch = value_get(command, "batch");
    VALUE_FOR_EACH (part, batch)
        secrets_erase(part);
}
