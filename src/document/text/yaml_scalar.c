#include "document/text/yaml_scalar.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

Tag yaml_scalar_tag(const char *written, bool plain)
{
    static const char prefix[] = "tag:yaml.org,2002:";
    static const char *const names[] = {
        [TAG_NULL] = "null",   [TAG_BOOL] = "bool",     [TAG_INTEGER] = "int",
        [TAG_FLOAT] = "float", [TAG_BINARY] = "binary", [TAG_MERGE] = "merge"};
    if (!written)
        return plain ? TAG_IMPLIED : TAG_STRING;
    for (Tag tag = TAG_NULL; g_str_has_prefix(written, prefix) && tag <= TAG_MERGE; tag++)
        if (strcmp(written + strlen(prefix), names[tag]) == 0)
            return tag;
    return TAG_STRING;
}

typedef struct {
    ValueType type;
    char text[G_ASCII_DTOSTR_BUF_SIZE]; /* of a bool or a number; empty if JSON cannot hold it */
    bool is_integer;
} Meaning;

/* A word counts in lower case, capitalised, and in upper case. */
static bool spells(const char *text, const char *word)
{
    if (g_ascii_tolower(*text) != *word || g_ascii_strcasecmp(text, word) != 0)
        return false;
    if (strcmp(text + 1, word + 1) == 0)
        return true;
    while (g_ascii_isupper(*text))
        text++;
    return !*text;
}

static Meaning word_meaning(const char *text)
{
    if (spells(text, "true") || spells(text, "yes") || spells(text, "y") || spells(text, "on"))
        return (Meaning){.type = VALUE_BOOL, .text = "true"};
    if (spells(text, "false") || spells(text, "no") || spells(text, "n") || spells(text, "off"))
        return (Meaning){.type = VALUE_BOOL, .text = "false"};
    bool null = !*text || strcmp(text, "~") == 0 || spells(text, "null");
    return (Meaning){.type = null ? VALUE_NULL : VALUE_STRING};
}

static bool convert_integer(const char *text, Meaning *meaning)
{
    bool negative = *text == '-';
    text += negative || *text == '+';
    guint base = *text == '0' ? 8 : 10;
    if (*text == '0' && text[1] && strchr("xXoObB", text[1])) {
        char letter = g_ascii_tolower(text[1]);
        base = letter == 'x' ? 16 : letter == 'o' ? 8 : 2;
        text += 2;
    }
    guint64 magnitude, most = negative ? UINT64_C(1) << 63 : UINT64_MAX;
    if (!*text || text[strspn(text, "0123456789abcdefABCDEF")] ||
        !g_ascii_string_to_unsigned(text, base, 0, most, &magnitude, NULL))
        return false;
    snprintf(meaning->text, sizeof meaning->text, "%s%" PRIu64, negative && magnitude ? "-" : "",
             (uint64_t)magnitude);
    return true;
}

/* kubectl passes a float through a double, and writes the shortest text that gives it back. */
static bool convert_float(const char *text, Meaning *meaning)
{
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    if (text[strspn(text, "0123456789.eE+-")])
        return false;
    char *end;
    double number = g_ascii_strtod(text, &end);
    if (*end || end == text || !isfinite(number))
        return false;
    bool whole = number == trunc(number) && fabs(number) < 1e21;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_ascii_formatd(meaning->text, sizeof meaning->text, whole ? "%.0f" : formats[i], number);
        if (g_ascii_strtod(meaning->text, NULL) == number)
            break;
    }
    return true;
}

static bool is_not_finite(const char *text)
{
    const char *bare = text + (*text == '+' || *text == '-');
    return (*bare == '.' && spells(bare + 1, "inf")) || strcmp(text, ".nan") == 0 ||
           strcmp(text, ".NaN") == 0 || strcmp(text, ".NAN") == 0;
}

static Meaning bare_number_meaning(const char *text)
{
    Meaning meaning = {.type = VALUE_NUMBER};
    meaning.is_integer = convert_integer(text, &meaning);
    if (!meaning.is_integer && !convert_float(text, &meaning) && !is_not_finite(text))
        meaning.type = VALUE_STRING;
    return meaning;
}

static Meaning number_meaning(const char *text)
{
    if (!strchr(text, '_') || g_str_has_prefix(text, "._"))
        return bare_number_meaning(text);
    g_autoptr(GString) bare = g_string_new(NULL);
    for (; *text; text++)
        if (*text != '_')
            g_string_append_c(bare, *text);
    return bare_number_meaning(bare->str);
}

static Meaning meaning_of(const char *text, size_t length)
{
    if (g_ascii_isdigit(*text) || *text == '-' || *text == '+' || *text == '.')
        return number_meaning(text);
    return length <= strlen("false") ? word_meaning(text) : (Meaning){.type = VALUE_STRING};
}

static Value *string_value(Builder *builder, Position position, const char *text, size_t length)
{
    const char *copy = builder_unsafe_text(builder, position, text, &length);
    return builder_value(builder, position, 0, VALUE_STRING, copy, length);
}

static Value *binary_value(Builder *builder, Position position, const char *text)
{
    for (const char *at = text; *at; at++)
        if (!g_ascii_isalnum(*at) && !strchr("+/= \n", *at))
            return builder_fail(builder, position, "a !!binary value must be base64");
    gsize length;
    g_autofree guchar *bytes = g_base64_decode(text, &length);
    g_autofree char *valid = g_utf8_make_valid((const char *)bytes, (gssize)length);
    return string_value(builder, position, valid, strlen(valid));
}

static bool suits(Tag tag, const Meaning *meaning)
{
    return tag == TAG_IMPLIED || (tag == TAG_NULL && meaning->type == VALUE_NULL) ||
           (tag == TAG_BOOL && meaning->type == VALUE_BOOL) ||
           (meaning->type == VALUE_NUMBER &&
            (tag == TAG_FLOAT || (tag == TAG_INTEGER && meaning->is_integer)));
}

Value *yaml_scalar_value(Builder *builder, Position position, Tag tag, const char *text,
                         size_t length)
{
    if (tag == TAG_BINARY)
        return binary_value(builder, position, text);
    if (tag == TAG_STRING || tag == TAG_MERGE)
        return string_value(builder, position, text, length);
    Meaning meaning = meaning_of(text, length);
    if (!suits(tag, &meaning))
        return builder_fail(builder, position, "\"%.60s\" is not of the type that its tag names",
                            text);
    if (meaning.type == VALUE_STRING)
        return string_value(builder, position, text, length);
    if (meaning.type == VALUE_NULL)
        return builder_value(builder, position, 0, VALUE_NULL, NULL, 0);
    if (!*meaning.text)
        return builder_fail(builder, position,
                            "%.60s is not a finite number; quote it if it is text", text);
    length = strlen(meaning.text);
    return builder_value(builder, position, 0, meaning.type,
                         builder_text(builder, meaning.text, length), length);
}
