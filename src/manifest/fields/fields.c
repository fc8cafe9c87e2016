/* fields.c - scalars, maps and lists. A trace's cell is given the type that it is read as, so that
 * the object's source says what was understood. */
#include "manifest/fields/fields.h"

#include "manifest/fields/decoder_state.h"

#include <inttypes.h>
#include <string.h>

enum { FEW_ITEMS = 16, MOST_ENTRIES = 4096 };

Value *field_any(Value *map, const char *key)
{
    Value *value = key ? value_get(map, key) : map;
    if (!value)
        return NULL;
    value->read = true;
    return value->type == VALUE_NULL ? NULL : value;
}

Value *field_require(Decoder *decoder, Value *map, const char *key)
{
    Value *value = field_any(map, key);
    if (value && !(value->type == VALUE_STRING && value->text[0] == '\0'))
        return value;
    field_error(decoder, map, key, "Required value");
    return NULL;
}

static void wrong_type(Decoder *decoder, const Value *value, const char *wanted)
{
    static const char *const names[] = {
        [VALUE_NULL] = "null",       [VALUE_BOOL] = "a boolean", [VALUE_NUMBER] = "a number",
        [VALUE_STRING] = "a string", [VALUE_LIST] = "a list",    [VALUE_MAP] = "a map",
    };
    char why[96];
    g_snprintf(why, sizeof why, "must be %s, not %s", wanted, names[value->type]);
    field_invalid(decoder, value, NULL, why);
}

static Value *field_of_type(Decoder *decoder, Value *map, const char *key, ValueType type,
                            const char *wanted)
{
    Value *value = field_any(map, key);
    if (!value || value->type == type)
        return value;
    wrong_type(decoder, value, wanted);
    return NULL;
}

Value *field_map(Decoder *decoder, Value *map, const char *key)
{
    return field_of_type(decoder, map, key, VALUE_MAP, "a map");
}

bool field_item(Decoder *decoder, Value *item)
{
    return field_require(decoder, item, NULL) && field_map(decoder, item, NULL);
}

Value *field_section(Decoder *decoder, Value *map, const char *key)
{
    Value *section = field_map(decoder, map, key);
    if (section)
        return section;
    section = SCRATCH_NEW(decoder, Value, 1);
    *section = (Value){.type = VALUE_MAP, .key = key, .parent = map};
    return section;
}

Value *field_list(Decoder *decoder, Value *map, const char *key)
{
    return field_of_type(decoder, map, key, VALUE_LIST, "a list");
}

Value *field_bounded(Decoder *decoder, Value *container)
{
    if (!container || container->length <= MOST_ENTRIES)
        return container;
    field_error(decoder, container, NULL, "over the limit of %d entries", MOST_ENTRIES);
    return NULL;
}

const char *field_text(Decoder *decoder, Value *map, const char *key)
{
    Value *value = field_any(map, key);
    if (!value)
        return NULL;
    if (value->flexible)
        value->type = VALUE_STRING;
    if (value->type == VALUE_STRING)
        return value->text[0] != '\0' ? value->text : NULL;
    wrong_type(decoder, value, value_text(value) ? "a string (put it in quotes)" : "a string");
    return NULL;
}

Sym field_sym(Decoder *decoder, Value *map, const char *key)
{
    const char *text = field_text(decoder, map, key);
    return text ? pool_sym(decoder->pool, text) : NULL;
}

Sym field_required_sym(Decoder *decoder, Value *map, const char *key)
{
    return field_sym(decoder, field_require(decoder, map, key), NULL);
}

Sym field_name(Decoder *decoder, Value *map, const char *key, NameForm form)
{
    Sym name = field_sym(decoder, map, key);
    const char *fault = name ? name_fault(form, name) : NULL;
    if (fault)
        field_invalid(decoder, map, key, fault);
    return name;
}

Sym field_required_name(Decoder *decoder, Value *map, const char *key, NameForm form)
{
    return field_name(decoder, field_require(decoder, map, key), NULL, form);
}

const void *field_items(Decoder *decoder, Value *list, size_t size, ItemReader *read)
{
    if (!list || list->length == 0)
        return NULL;
    char *items = SCRATCH_NEW(decoder, char, size * list->length);
    char *out = items;
    VALUE_FOR_EACH (item, list) {
        read(decoder, item, out);
        out += size;
    }
    return pool_share(decoder->pool, items, size * list->length);
}

static void read_sym(Decoder *decoder, Value *item, void *out)
{
    Sym sym = field_sym(decoder, item, NULL);
    *(Sym *)out = sym ? sym : SYM_EMPTY;
}

Syms field_syms(Decoder *decoder, Value *map, const char *key)
{
    Value *list = field_list(decoder, map, key);
    return (Syms)READ_LIST(decoder, list, Sym, read_sym);
}

static bool repeats_earlier(const char *items, size_t index, size_t size, size_t compared)
{
    for (size_t earlier = 0; earlier < index; earlier++)
        if (memcmp(items + earlier * size, items + index * size, compared) == 0)
            return true;
    return false;
}

Value *fields_repeat(Value *list, const void *items, size_t size, size_t compared)
{
    if (!list || list->length < 2)
        return NULL;
    g_autoptr(Pool) seen = list->length > FEW_ITEMS ? pool_new() : NULL;
    g_autoptr(GHashTable) copies = seen ? g_hash_table_new(NULL, NULL) : NULL;
    size_t index = 0;
    VALUE_FOR_EACH (item, list) {
        const char *bytes = (const char *)items + index * size;
        if (seen ? !g_hash_table_add(copies, (void *)pool_share(seen, bytes, compared))
                 : repeats_earlier(items, index, size, compared))
            return item;
        index++;
    }
    return NULL;
}

static void retype(Value *cell, ValueType type, const char *text)
{
    cell->type = (uint8_t)type;
    cell->text = text;
    cell->length = (uint32_t)strlen(text);
}

static void cell_to_bool(Value *cell)
{
    static const char *const words[] = {"false", "true", "no", "yes", "0", "1"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strcasecmp(cell->text, words[i]) == 0) {
            retype(cell, VALUE_BOOL, words[i % 2]);
            return;
        }
}

bool field_bool(Decoder *decoder, Value *map, const char *key, bool fallback)
{
    Value *value = field_any(map, key);
    if (!value)
        return fallback;
    if (value->flexible)
        cell_to_bool(value);
    value = field_of_type(decoder, value, NULL, VALUE_BOOL, "true or false");
    return value ? value->text[0] == 't' : fallback;
}

/* Spreadsheets write 3 as "3.0" or "03" too. */
static void cell_to_integer(Pool *pool, Value *cell)
{
    size_t length = strlen(cell->text);
    const char *point = strchr(cell->text, '.');
    if (point && point[1 + strspn(point + 1, "0")] == '\0')
        length = (size_t)(point - cell->text);
    char digits[24];
    gint64 number;
    if (length >= sizeof digits)
        return;
    g_strlcpy(digits, cell->text, length + 1);
    if (!g_ascii_string_to_signed(digits, 10, INT64_MIN, INT64_MAX, &number, NULL))
        return;
    g_snprintf(digits, sizeof digits, "%" PRId64, (int64_t)number);
    retype(cell, VALUE_NUMBER, pool_sym(pool, digits));
}

int64_t field_integer(Decoder *decoder, Value *map, const char *key, int64_t least, int64_t most,
                      int64_t fallback)
{
    Value *value = field_any(map, key);
    if (!value)
        return fallback;
    if (value->flexible)
        cell_to_integer(decoder->pool, value);
    if (!field_of_type(decoder, value, NULL, VALUE_NUMBER, "an integer"))
        return fallback;
    int64_t number;
    char why[96];
    if (!value_integer(value, &number))
        g_strlcpy(why, "must be an integer of at most 64 bits", sizeof why);
    else if (number >= least && number <= most)
        return number;
    else if (number < least && most >= INT32_MAX)
        g_snprintf(why, sizeof why, "must be greater than or equal to %" PRId64, least);
    else
        g_snprintf(why, sizeof why, "must be between %" PRId64 " and %" PRId64 ", inclusive", least,
                   most);
    field_invalid(decoder, value, NULL, why);
    return fallback;
}

IntOrPercent field_int_or_percent(Decoder *decoder, Value *map, const char *key,
                                  IntOrPercent fallback)
{
    Value *value = field_any(map, key);
    if (!value)
        return fallback;
    if (value->flexible)
        cell_to_integer(decoder->pool, value);
    if (value->type != VALUE_STRING)
        return (IntOrPercent){(int32_t)field_integer(decoder, value, NULL, 0, INT32_MAX, 0), false};
    size_t digits = strspn(value->text, "0123456789");
    if (digits > 0 && digits < 10 && strcmp(value->text + digits, "%") == 0)
        return (IntOrPercent){(int32_t)g_ascii_strtoll(value->text, NULL, 10), true};
    field_invalid(decoder, value, NULL,
                  "a valid percent string must be a numeric string followed by an ending '%'");
    return fallback;
}

IntOrPercent field_portion(Decoder *decoder, Value *map, const char *key, IntOrPercent fallback)
{
    IntOrPercent portion = field_int_or_percent(decoder, map, key, fallback);
    if (portion.is_percent && portion.value > 100)
        field_invalid(decoder, map, key, "must not be greater than 100%");
    return portion;
}

int field_choice(Decoder *decoder, Value *map, const char *key, const char *names, int fallback)
{
    const char *text = field_text(decoder, map, key);
    int position = text ? word_position(text, names) : fallback;
    if (!text || position >= 0)
        return position;
    g_auto(GStrv) words = g_strsplit(names, " ", -1);
    g_autofree char *supported = g_strjoinv("\", \"", words);
    g_autofree char *shown = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), 100));
    field_error(decoder, map, key, "Unsupported value: \"%s\": supported values: \"%s\"", shown,
                supported);
    return fallback;
}

Time field_seconds(Decoder *decoder, Value *map, const char *key, int64_t least, Time fallback)
{
    if (!field_any(map, key))
        return fallback;
    int64_t seconds = field_integer(decoder, map, key, least, INT64_MAX, 0);
    return CLAMP(seconds, 0, LONGEST_TIME / SECOND) * SECOND;
}

Time field_duration(Decoder *decoder, Value *map, const char *key, Time fallback)
{
    const Value *value = field_any(map, key);
    Time duration = fallback;
    if (!value || (value_text(value) && duration_parse(value->text, &duration)))
        return duration;
    field_invalid(decoder, value, NULL,
                  "must be a duration such as 90s, 1h30m or 2d, from 0 to 1000 years");
    return fallback;
}

Time field_timestamp(Decoder *decoder, Value *map, const char *key)
{
    const char *text = field_text(decoder, map, key);
    Time time = NO_TIME;
    if (!text || timestamp_parse(text, &time))
        return time;
    field_invalid(decoder, map, key, "must be a time such as 2025-01-31T12:00:00Z");
    return NO_TIME;
}

Quantity field_quantity(Decoder *decoder, Value *map, const char *key, Quantity fallback)
{
    const Value *value = field_any(map, key);
    Quantity quantity;
    if (!value)
        return fallback;
    if (!value_text(value) || !quantity_parse(value->text, &quantity))
        field_invalid(decoder, value, NULL,
                      "must be a quantity such as 2, 500m, 1.5G or 64Mi (the suffixes are "
                      "n u m k M G T P E and Ki Mi Gi Ti Pi Ei)");
    else if (quantity < 0)
        field_invalid(decoder, value, NULL, "must be greater than or equal to 0");
    else
        return quantity;
    return fallback;
}

int64_t field_amount(Decoder *decoder, Value *map, const char *key, Sym resource, int64_t fallback)
{
    Quantity quantity = field_quantity(decoder, map, key, -1);
    return quantity < 0 ? fallback : quantity_amount(resource, quantity);
}

Amounts field_amounts(Decoder *decoder, Value *map, const char *key)
{
    Value *entries = field_bounded(decoder, field_map(decoder, map, key));
    if (!entries || entries->length == 0)
        return (Amounts){0};
    Amount *amounts = SCRATCH_NEW(decoder, Amount, entries->length);
    size_t count = 0;
    VALUE_FOR_EACH (entry, entries) {
        Sym resource = pool_sym(decoder->pool, entry->key);
        amounts[count++] = (Amount){resource, field_amount(decoder, entry, NULL, resource, 0)};
    }
    return amounts_share(decoder->pool, amounts, count);
}

const Value *status_condition(const Value *status, const char *type)
{
    const Value *conditions = value_get(status, "conditions");
    VALUE_FOR_EACH (condition, conditions)
        if (g_strcmp0(value_text(value_get(condition, "type")), type) == 0 &&
            g_strcmp0(value_text(value_get(condition, "status")), "True") == 0)
            return condition;
    return NULL;
}
