#include "snapshot/codec.h"

#include "document/words.h"
#include "manifest/karmada/placement.h"
#include "member/members.h"
#include "snapshot/saved.h"

#include <math.h>
#include <string.h>

bool saved_check(Restoring *restoring, bool condition, const char *format, ...)
{
    if (!condition && !restoring->damage) {
        va_list arguments;
        va_start(arguments, format);
        restoring->damage = g_strdup_vprintf(format, arguments);
        va_end(arguments);
    }
    return !restoring->damage;
}

typedef LIST(char) AnyList;

static int64_t number_at(const void *place, size_t size)
{
    if (size == sizeof(int16_t))
        return *(const int16_t *)place;
    return size == sizeof(int32_t) ? *(const int32_t *)place : *(const int64_t *)place;
}

static void save_word(JsonWriter *json, const char *key, const char *words, int64_t position)
{
    for (; position > 0; position--)
        words = strchr(words, ' ') + 1;
    char word[32];
    g_strlcpy(word, words, MIN(strcspn(words, " ") + 1, sizeof word));
    json_string(json, key, word);
}

static void save_struct(Saving *saving, const char *key, const SavedForm *form, const void *item)
{
    json_begin_object(&saving->json, key);
    fields_save(saving, form, item, NULL);
    json_end_object(&saving->json);
}

static void save_time(JsonWriter *json, const char *key, Time time)
{
    if (time == NO_TIME)
        json_null(json, key);
    else if (time == NEVER)
        json_string(json, key, "never");
    else
        json_integer(json, key, time);
}

static void save_texts(JsonWriter *json, const char *key, Syms texts)
{
    json_begin_list(json, key);
    FOR_EACH (text, texts)
        json_string(json, NULL, *text);
    json_end_list(json);
}

static void save_labels(JsonWriter *json, const char *key, Labels labels)
{
    json_begin_object(json, key);
    FOR_EACH (label, labels)
        json_string(json, label->key, label->value);
    json_end_object(json);
}

static void save_amounts(JsonWriter *json, const char *key, Amounts amounts)
{
    json_begin_object(json, key);
    FOR_EACH (amount, amounts)
        json_integer(json, amount->resource, amount->value);
    json_end_object(json);
}

/* Labels and Amounts are both lists of pairs. */
typedef union {
    Labels labels;
    Amounts amounts;
} SetMap;
typedef LIST(SetMap) SetMaps;

static void save_by_set(JsonWriter *json, const SavedField *field, const void *place)
{
    static const SetMap none;
    SetMaps maps;
    memcpy(&maps, place, sizeof maps);
    bool is_list = maps.count > 1;
    if (is_list)
        json_begin_list(json, field->key);
    FOR_EACH (map, maps.count > 0 ? maps : ((SetMaps){&none, 1})) {
        if (field->type == FIELD_FLAVORS)
            save_labels(json, is_list ? NULL : field->key, map->labels);
        else
            save_amounts(json, is_list ? NULL : field->key, map->amounts);
    }
    if (is_list)
        json_end_list(json);
}

static void save_pointer(Saving *saving, const SavedField *field, const void *target)
{
    JsonWriter *json = &saving->json;
    if (!target)
        json_null(json, field->key);
    else if (field->type == FIELD_TEXT)
        json_string(json, field->key, target);
    else if (field->type == FIELD_STRUCT)
        save_struct(saving, field->key, field->form, target);
    else if (field->type == FIELD_CLUSTER)
        json_string(json, field->key, ((const Cluster *)target)->name);
    else if (field->type == FIELD_SHAPE)
        json_integer(json, field->key, shared_save(saving, RECORD_SHAPE, target));
    else if (field->type == FIELD_MANIFEST)
        json_integer(json, field->key, shared_save(saving, RECORD_MANIFEST, target));
    else if (field->type == FIELD_PLACEMENT)
        json_raw(json, field->key, ((const Placement *)target)->json);
    else
        reference_save(saving, field->key, target);
}

static void save_field(Saving *saving, const SavedField *field, const void *place)
{
    JsonWriter *json = &saving->json;
    const void *target;
    AnyList list;
    switch (field->type) {
    case FIELD_FLAG:
        json_bool(json, field->key, *(const bool *)place);
        break;
    case FIELD_INTEGER:
    case FIELD_COUNT:
        json_integer(json, field->key, number_at(place, field->size));
        break;
    case FIELD_REAL:
        json_double(json, field->key, *(const double *)place);
        break;
    case FIELD_TIME:
        save_time(json, field->key, *(const Time *)place);
        break;
    case FIELD_TEXTS:
        save_texts(json, field->key, *(const Syms *)place);
        break;
    case FIELD_LABELS:
        save_labels(json, field->key, *(const Labels *)place);
        break;
    case FIELD_FLAVORS:
    case FIELD_SET_AMOUNTS:
        save_by_set(json, field, place);
        break;
    case FIELD_AMOUNTS:
        save_amounts(json, field->key, *(const Amounts *)place);
        break;
    case FIELD_WORD:
        save_word(json, field->key, field->words, number_at(place, field->size));
        break;
    case FIELD_LIST:
        memcpy(&list, place, sizeof list);
        items_save(saving, field->key, field->form, list.at, list.count);
        break;
    default:
        memcpy(&target, place, sizeof target);
        save_pointer(saving, field, target);
    }
}

void fields_save(Saving *saving, const SavedForm *form, const void *item, const void *usual)
{
    static const char zeros[sizeof(Syms)];
    FOR_EACH (field, *form) {
        const char *place = (const char *)item + field->offset;
        const char *other = usual ? (const char *)usual + field->offset : zeros;
        if (field->required || (field->type == FIELD_WORD && !usual) ||
            memcmp(place, other, field->size) != 0)
            save_field(saving, field, place);
    }
}

void items_save(Saving *saving, const char *key, const SavedForm *form, const void *items,
                size_t count)
{
    if (count == 0)
        return;
    json_begin_list(&saving->json, key);
    for (size_t i = 0; i < count; i++)
        save_struct(saving, NULL, form, (const char *)items + i * form->size);
    json_end_list(&saving->json);
}

static bool put_number(void *place, size_t size, int64_t number)
{
    if (size == sizeof(int16_t))
        *(int16_t *)place = (int16_t)number;
    else if (size == sizeof(int32_t))
        *(int32_t *)place = (int32_t)number;
    else
        *(int64_t *)place = number;
    return number_at(place, size) == number;
}

static bool restore_time(const Value *value, Time *time)
{
    *time = value->type == VALUE_NULL ? NO_TIME : NEVER;
    if (value->type == VALUE_NUMBER)
        return value_integer(value, time) && *time > -LARGEST_SAVED && *time < LARGEST_SAVED;
    return value->type == VALUE_NULL || g_strcmp0(value_text(value), "never") == 0;
}

static const void *restore_struct(Restoring *restoring, const Value *value, const SavedForm *form)
{
    void *item = g_alloca0(form->size);
    return fields_restore(restoring, value, form, item)
               ? pool_share(restoring->pool, item, form->size)
               : NULL;
}

static GArray *restore_items(Restoring *restoring, const Value *list, const SavedForm *form)
{
    g_autoptr(GArray) items = g_array_sized_new(FALSE, TRUE, (guint)form->size, list->length);
    char *item = g_array_set_size(items, list->length)->data;
    VALUE_FOR_EACH (child, list) {
        if (!fields_restore(restoring, child, form, item))
            return NULL;
        item += form->size;
    }
    return g_steal_pointer(&items);
}

static bool restore_list(Restoring *restoring, const Value *value, const SavedForm *form,
                         void *place)
{
    g_autoptr(GArray) items = restore_items(restoring, value, form);
    if (!items)
        return false;
    AnyList list = {pool_share(restoring->pool, items->data, items->len * form->size), items->len};
    memcpy(place, &list, sizeof list);
    return true;
}

static Sym restore_text(Restoring *restoring, const Value *value)
{
    return value->type == VALUE_STRING ? pool_sym(restoring->pool, value->text) : NULL;
}

static bool restore_texts(Restoring *restoring, const Value *list, Syms *texts)
{
    Sym *items = ARENA_NEW(restoring->arena, Sym, list->length), *item = items;
    VALUE_FOR_EACH (child, list)
        if (!(*item++ = restore_text(restoring, child)))
            return false;
    *texts = (Syms)LIST_SHARE(restoring->pool, items, list->length);
    return true;
}

static bool restore_labels(Restoring *restoring, const Value *map, Labels *labels)
{
    Pool *pool = restoring->pool;
    Label *items = ARENA_NEW(restoring->arena, Label, map->length), *item = items;
    VALUE_FOR_EACH (child, map) {
        *item = (Label){pool_sym(pool, child->key), restore_text(restoring, child)};
        if (!item++->value)
            return false;
    }
    *labels = labels_share(pool, items, map->length);
    return true;
}

static bool restore_amounts(Restoring *restoring, const Value *map, Amounts *amounts)
{
    Pool *pool = restoring->pool;
    Amount *items = ARENA_NEW(restoring->arena, Amount, map->length), *item = items;
    VALUE_FOR_EACH (child, map) {
        item->resource = pool_sym(pool, child->key);
        if (!value_integer(child, &item->value) || item++->value < 0)
            return false;
    }
    *amounts = amounts_share(pool, items, map->length);
    return true;
}

static bool restore_by_set(Restoring *restoring, const Value *value, FieldType type, void *place)
{
    bool is_list = value->type == VALUE_LIST;
    size_t count = is_list ? value->length : 1;
    SetMap *maps = ARENA_NEW(restoring->arena, SetMap, count);
    const Value *map = is_list ? value->first : value;
    for (size_t set = 0; set < count; set++, map = map->next)
        if (map->type != VALUE_MAP ||
            !(type == FIELD_FLAVORS ? restore_labels(restoring, map, &maps[set].labels)
                                    : restore_amounts(restoring, map, &maps[set].amounts)))
            return false;
    if (type == FIELD_FLAVORS)
        *(SetFlavors *)place = flavors_share(restoring->pool, &maps->labels, count);
    else
        *(SetAmounts *)place = (SetAmounts)LIST_SHARE(restoring->pool, &maps->amounts, count);
    return count <= MOST_POD_SETS;
}

static const Placement *restore_placement(Restoring *restoring, const Value *value)
{
    g_autofree char *text = value_to_json(value);
    const Placement *placement = g_hash_table_lookup(restoring->placements, text);
    if (placement)
        return placement;
    placement = placement_read(restoring->engine->decoder, text);
    g_hash_table_insert(restoring->placements, g_steal_pointer(&text), (void *)placement);
    return placement;
}

static const void *restore_pointer(Restoring *restoring, const Value *value,
                                   const SavedField *field)
{
    FieldType type = field->type;
    int64_t id;
    if (type == FIELD_STRUCT)
        return restore_struct(restoring, value, field->form);
    if (type == FIELD_TEXT)
        return restore_text(restoring, value);
    if (type == FIELD_SHAPE)
        return value_integer(value, &id) ? shared_restore(restoring, RECORD_SHAPE, id) : NULL;
    if (type == FIELD_MANIFEST)
        return value_integer(value, &id) ? shared_restore(restoring, RECORD_MANIFEST, id) : NULL;
    if (type == FIELD_PLACEMENT)
        return restore_placement(restoring, value);
    if (type == FIELD_OBJECT)
        return reference_restore(restoring, value);
    const Member *member = members_find(restoring->engine, restore_text(restoring, value));
    return member ? member->cluster : NULL;
}

static bool restore_field(Restoring *restoring, const Value *value, const SavedField *field,
                          void *place)
{
    int64_t number;
    const void *target;
    switch (field->type) {
    case FIELD_FLAG:
        *(bool *)place = value->type == VALUE_BOOL && value->text[0] == 't';
        return value->type == VALUE_BOOL;
    case FIELD_INTEGER:
        return value_integer(value, &number) && put_number(place, field->size, number);
    case FIELD_COUNT:
        return value_integer(value, &number) && number >= 0 && number < LARGEST_SAVED &&
               put_number(place, field->size, number);
    case FIELD_REAL:
        *(double *)place = value->type == VALUE_NUMBER ? g_ascii_strtod(value->text, NULL) : NAN;
        return isfinite(*(double *)place);
    case FIELD_TIME:
        return restore_time(value, place) && (value->type == VALUE_NUMBER || !field->required);
    case FIELD_TEXTS:
        return value->type == VALUE_LIST && restore_texts(restoring, value, place);
    case FIELD_LABELS:
        return value->type == VALUE_MAP && restore_labels(restoring, value, place);
    case FIELD_FLAVORS:
    case FIELD_SET_AMOUNTS:
        return restore_by_set(restoring, value, field->type, place);
    case FIELD_AMOUNTS:
        return value->type == VALUE_MAP && restore_amounts(restoring, value, place);
    case FIELD_LIST:
        return value->type == VALUE_LIST && restore_list(restoring, value, field->form, place);
    case FIELD_WORD:
        number = value->type == VALUE_STRING ? word_position(value->text, field->words) : -1;
        return number >= 0 && put_number(place, field->size, number);
    default:
        target = value->type == VALUE_NULL ? NULL : restore_pointer(restoring, value, field);
        memcpy(place, &target, sizeof target);
        return target || (value->type == VALUE_NULL && !field->required);
    }
}

bool fields_restore(Restoring *restoring, const Value *map, const SavedForm *form, void *item)
{
    if (!saved_check(restoring, value_is(map, VALUE_MAP), "a part of it is not a map"))
        return false;
    FOR_EACH (field, *form) {
        const Value *value = value_get(map, field->key);
        bool is_sound = value ? restore_field(restoring, value, field, (char *)item + field->offset)
                              : !field->required;
        if (!is_sound)
            return saved_check(restoring, false, "%s: %s", field->key,
                               value ? "not a value that it can have" : "missing");
    }
    return !restoring->damage;
}

const Value *saved_list(Restoring *restoring, const Value *map, const char *key)
{
    const Value *list = value_get(map, key);
    bool is_list = !list || list->type == VALUE_LIST;
    return saved_check(restoring, is_list, "%s: not a list", key) ? list : NULL;
}

GArray *items_restore(Restoring *restoring, const Value *map, const char *key,
                      const SavedForm *form)
{
    const Value *list = saved_list(restoring, map, key);
    return list && list->length > 0 ? restore_items(restoring, list, form) : NULL;
}
