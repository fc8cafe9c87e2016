#include "util/json_writer.h"

#include <math.h>
#include <string.h>

/* Those that stand for themselves in a string. */
__extension__ static const bool plain_bytes[256] = {
    [' ' ... '!'] = true, ['#' ... '['] = true, [']' ... '~'] = true};

static inline void put(GString *out, const char *bytes, size_t length)
{
    if (G_UNLIKELY(out->len + length >= out->allocated_len)) {
        g_string_append_len(out, bytes, (gssize)length);
        return;
    }
    memcpy(out->str + out->len, bytes, length);
    out->len += length;
    out->str[out->len] = '\0';
}

/* Writes one character that is not plain ASCII, and returns its length. */
static size_t put_special(GString *out, const char *text)
{
    static const char named[] = "\"\\\n\r\t", names[] = "\"\\nrt";
    const char *name = strchr(named, *text);
    if (name) {
        g_string_append_c(out, '\\');
        g_string_append_c(out, names[name - named]);
        return 1;
    }
    gunichar character = g_utf8_get_char_validated(text, -1);
    if (!g_unichar_validate(character)) {
        g_string_append(out, "\\ufffd");
        return 1;
    }
    if (g_unichar_iscntrl(character))
        g_string_append_printf(out, "\\u%04x", character);
    else
        g_string_append_unichar(out, character);
    return (size_t)(g_utf8_next_char(text) - text);
}

static void put_escaped(GString *out, const char *text)
{
    g_string_append_c(out, '"');
    for (;;) {
        const unsigned char *end = (const unsigned char *)text;
        while (plain_bytes[*end])
            end++;
        put(out, text, (size_t)((const char *)end - text));
        text = (const char *)end;
        if (!*text)
            break;
        text += put_special(out, text);
    }
    g_string_append_c(out, '"');
}

/* The next few functions write at a cursor, and leave the length of `out` behind until commit(). */
enum { SHORT_TEXT = 64, FEW_MARKS = 8 };

static inline void commit(GString *out, char *to)
{
    out->len = (size_t)(to - out->str);
    *to = '\0';
}

/* Makes room for a short text and a few marks. */
static inline char *reserve(GString *out, char *to)
{
    size_t length = (size_t)(to - out->str), room = SHORT_TEXT + FEW_MARKS;
    if (G_LIKELY(length + room < out->allocated_len))
        return to;
    commit(out, to);
    return g_string_set_size(out, length + room)->str + length;
}

/* Most text is short and plain: it is copied while it is checked. Leaves room for a mark. */
static inline char *write_quoted(GString *out, char *to, const char *text)
{
    to = reserve(out, to);
    size_t length = 0;
    for (; length < SHORT_TEXT && plain_bytes[(unsigned char)text[length]]; length++)
        to[length + 1] = text[length];
    if (G_LIKELY(!text[length])) {
        to[0] = to[length + 1] = '"';
        return to + length + 2;
    }
    commit(out, to);
    put_escaped(out, text);
    return reserve(out, out->str + out->len);
}

static char *write_tree(GString *out, char *to, const Value *value);

static inline char *write_value(GString *out, char *to, const Value *value)
{
    if (value->type == VALUE_STRING)
        return write_quoted(out, to, value->text);
    if (value->type == VALUE_LIST || value->type == VALUE_MAP)
        return write_tree(out, to, value);
    const char *word = value->type == VALUE_NULL ? "null" : value->text;
    commit(out, to);
    put(out, word, strlen(word));
    return reserve(out, out->str + out->len);
}

static char *write_tree(GString *out, char *to, const Value *value)
{
    bool keyed = value->type == VALUE_MAP;
    to = reserve(out, to);
    *to++ = keyed ? '{' : '[';
    VALUE_FOR_EACH (child, value) {
        if (keyed) {
            to = write_quoted(out, to, child->key);
            *to++ = ':';
        }
        to = write_value(out, to, child);
        if (child->next)
            *to++ = ',';
    }
    *to++ = keyed ? '}' : ']';
    return reserve(out, to);
}

static inline void put_quoted(GString *out, const char *text)
{
    commit(out, write_quoted(out, out->str + out->len, text));
}

static void put_digits(GString *out, uint64_t number)
{
    char digits[20], *first = digits + sizeof digits;
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    put(out, first, (size_t)(digits + sizeof digits - first));
}

/* Returns the magnitude. */
static uint64_t put_sign(GString *out, int64_t number)
{
    if (number >= 0)
        return (uint64_t)number;
    g_string_append_c(out, '-');
    return -(uint64_t)number;
}

static inline void begin_value(JsonWriter *json, const char *key)
{
    if (json->needs_comma)
        g_string_append_c(json->out, ',');
    json->needs_comma = true;
    if (key) {
        put_quoted(json->out, key);
        g_string_append_c(json->out, ':');
    }
}

static void begin_container(JsonWriter *json, const char *key, char bracket)
{
    begin_value(json, key);
    g_string_append_c(json->out, bracket);
    json->needs_comma = false;
}

static void end_container(JsonWriter *json, char bracket)
{
    g_string_append_c(json->out, bracket);
    json->needs_comma = true;
}

void json_begin_object(JsonWriter *json, const char *key)
{
    begin_container(json, key, '{');
}

void json_end_object(JsonWriter *json)
{
    end_container(json, '}');
}

void json_begin_list(JsonWriter *json, const char *key)
{
    begin_container(json, key, '[');
}

void json_end_list(JsonWriter *json)
{
    end_container(json, ']');
}

void json_string(JsonWriter *json, const char *key, const char *text)
{
    if (!text) {
        json_null(json, key);
        return;
    }
    begin_value(json, key);
    put_quoted(json->out, text);
}

void json_integer(JsonWriter *json, const char *key, int64_t number)
{
    begin_value(json, key);
    put_digits(json->out, put_sign(json->out, number));
}

void json_thousandths(JsonWriter *json, const char *key, int64_t thousandths)
{
    begin_value(json, key);
    uint64_t magnitude = put_sign(json->out, thousandths);
    put_digits(json->out, magnitude / 1000);
    if (magnitude % 1000)
        g_string_append_c(json->out, '.');
    for (uint64_t rest = magnitude % 1000; rest; rest = rest % 100 * 10)
        g_string_append_c(json->out, (char)('0' + rest / 100));
}

void json_seconds(JsonWriter *json, const char *key, Time time)
{
    if (time == NO_TIME || time == NEVER)
        json_null(json, key);
    else
        json_thousandths(json, key, time);
}

void json_double(JsonWriter *json, const char *key, double number)
{
    if (!isfinite(number)) {
        json_null(json, key);
        return;
    }
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.15g", number);
    if (g_ascii_strtod(text, NULL) != number)
        g_ascii_dtostr(text, sizeof text, number);
    json_raw(json, key, text);
}

void json_bool(JsonWriter *json, const char *key, bool truth)
{
    json_raw(json, key, truth ? "true" : "false");
}

void json_null(JsonWriter *json, const char *key)
{
    json_raw(json, key, "null");
}

void json_raw(JsonWriter *json, const char *key, const char *text)
{
    begin_value(json, key);
    put(json->out, text, strlen(text));
}

void json_value(JsonWriter *json, const char *key, const Value *value)
{
    if (!value) {
        json_null(json, key);
        return;
    }
    begin_value(json, key);
    GString *out = json->out;
    commit(out, write_value(out, out->str + out->len, value));
}

char *value_to_json(const Value *value)
{
    JsonWriter json = {.out = g_string_new(NULL)};
    json_value(&json, NULL, value);
    return g_string_free(json.out, FALSE);
}
