/* json.c - strict JSON, with positions and with numbers as they were written. */
#include "document/text/parsers.h"
#include "document/text/splitter.h"

typedef struct {
    Builder *builder;
    TextStream *stream;
    const char *expected;
} Parser;

static void *expect(Parser *parser, const char *expected)
{
    parser->expected = expected;
    return NULL;
}

ALWAYS_INLINE Position here(const Parser *parser)
{
    return (Position){parser->stream->line, stream_column(parser->stream)};
}

ALWAYS_INLINE char peek(Parser *parser)
{
    TextStream *stream = parser->stream;
    const unsigned char *at = (const unsigned char *)stream->at;
    if (at[0] > ' ')
        return (char)at[0];
    if (at[0] == ' ' && at[1] > ' ')
        return *++stream->at;
    return stream_skip_space(stream);
}

ALWAYS_INLINE bool accept(Parser *parser, char wanted)
{
    if (*parser->stream->at != wanted && peek(parser) != wanted)
        return false;
    parser->stream->at++;
    return true;
}

/* The lowest bit set is in the first quote, backslash or control character. A subtraction sets the
 * top bit of each byte that was too small, and its borrow only disturbs later bytes. */
ALWAYS_INLINE uint64_t special_bytes(uint64_t word)
{
    uint64_t quote_or_control = (word ^ EACH_BYTE('"' ^ ' ')) - EACH_BYTE(' ' + 1);
    uint64_t backslash = (word ^ EACH_BYTE('\\')) - EACH_BYTE(1);
    return (quote_or_control | backslash) & ~word & EACH_BYTE(0x80);
}

ALWAYS_INLINE const char *find_special(const char *at)
{
    uint64_t found;
    while (!(found = special_bytes(load_word(at))))
        at += 8;
    return at + (unsigned)__builtin_ctzll(found) / 8;
}

/* Whether the token that reaches the window's end may be scanned again, with more text. */
static bool extend_token(Parser *parser)
{
    Builder *builder = parser->builder;
    size_t length = (size_t)(parser->stream->end - parser->stream->at);
    if (length <= builder->size_limit)
        return stream_fill(parser->stream);
    builder->size = length;
    builder_refuse_excess(builder, here(parser));
    return false;
}

/* Brings the whole string into the window, and returns its closing quote. */
static const char *find_string_end(Parser *parser)
{
    const char *at;
    do {
        at = find_special(parser->stream->at + 1);
        while (*at == '\\')
            at = find_special(at + (at[1] ? 2 : 1));
        if (*at == '"')
            return at;
    } while (at == parser->stream->end && extend_token(parser));
    return expect(parser, "a string that ends on its line");
}

/* "\uXXXX"; 0x110000, which is no character, for anything else. */
static gunichar unicode_escape(const char *at)
{
    enum { NONE = 0x110000 };
    if (at[0] != '\\' || at[1] != 'u')
        return NONE;
    gunichar unit = 0;
    for (int i = 2; i < 6; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return NONE;
        unit = unit << 4 | (gunichar)g_ascii_xdigit_value(at[i]);
    }
    return unit;
}

/* Returns the escape's length, or 0 if it is wrong. */
static size_t append_escape(GString *out, const char *at)
{
    static const char names[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *name = strchr(names, at[1]);
    if (name) {
        g_string_append_c(out, meanings[name - names]);
        return 2;
    }
    gunichar character = unicode_escape(at);
    if (character > 0xffff)
        return 0;
    gunichar low = unicode_escape(at + 6);
    bool pair = character >> 10 == 0x36 && low >> 10 == 0x37;
    if (pair)
        character = 0x10000 + ((character & 0x3ff) << 10 | (low & 0x3ff));
    /* Go's encoding/json reads half a surrogate pair as U+FFFD. */
    g_string_append_unichar(out, g_unichar_validate(character) ? character : 0xfffd);
    return pair ? 12 : 6;
}

static const char *parse_awkward_string(Parser *parser, size_t *length)
{
    const char *end = find_string_end(parser);
    if (!end)
        return NULL;
    g_autoptr(GString) text = g_string_sized_new((size_t)(end - parser->stream->at));
    for (const char *at = parser->stream->at + 1; at < end;) {
        size_t step = (size_t)(find_special(at) - at);
        if (step)
            g_string_append_len(text, at, (gssize)step);
        else
            step = append_escape(text, at);
        if (!step)
            return expect(parser, "a string with valid escapes");
        at += step;
    }
    *length = text->len;
    const char *copy = builder_unsafe_text(parser->builder, here(parser), text->str, length);
    parser->stream->at = end + 1;
    return copy;
}

/* Most strings are short, and the window has padding: whole words are quicker than memcpy. */
ALWAYS_INLINE const char *copy_words(Builder *builder, const char *text, size_t length)
{
    char *copy = builder_alloc(builder, length + 1);
    size_t done = 0;
    do
        memcpy(copy + done, text + done, 8);
    while ((done += 8) < length);
    copy[length] = '\0';
    builder->size += length + 2;
    return copy;
}

ALWAYS_INLINE const char *parse_string(Parser *parser, size_t *length)
{
    const char *start = parser->stream->at + 1, *end = find_special(start);
    if (G_UNLIKELY(*end != '"')) {
        size_t unescaped = 0;
        const char *text = parse_awkward_string(parser, &unescaped);
        *length = unescaped;
        return text;
    }
    parser->stream->at = end + 1;
    *length = (size_t)(end - start);
    return copy_words(parser->builder, start, *length);
}

static bool skip_digits(const char **at)
{
    const char *start = *at;
    while (g_ascii_isdigit(**at))
        ++*at;
    return *at > start;
}

static bool skip_number(const char **at)
{
    *at += **at == '-';
    if (**at == '0')
        ++*at;
    else if (!skip_digits(at))
        return false;
    if (**at == '.') {
        ++*at;
        if (!skip_digits(at))
            return false;
    }
    if (**at != 'e' && **at != 'E')
        return true;
    *at += (*at)[1] == '+' || (*at)[1] == '-' ? 2 : 1;
    return skip_digits(at);
}

static Value *parse_number(Parser *parser, Position position)
{
    TextStream *stream = parser->stream;
    size_t length;
    bool valid;
    do {
        const char *end = stream->at;
        valid = skip_number(&end);
        length = (size_t)(end - stream->at);
    } while (stream->at + length == stream->end && extend_token(parser));
    if (!valid || parser->builder->gave_up)
        return expect(parser, "a value");
    const char *text = builder_text(parser->builder, stream->at, length);
    stream->at += length;
    return builder_value(parser->builder, position, 0, VALUE_NUMBER, text, length);
}

static Value *parse_word(Parser *parser, Position position, ValueType type, const char *word)
{
    if (!stream_skip_prefix(parser->stream, word))
        return expect(parser, "a value");
    bool null = type == VALUE_NULL;
    return builder_value(parser->builder, position, 0, type, null ? NULL : word,
                         null ? 0 : strlen(word));
}

static Value *parse_bare(Parser *parser)
{
    switch (*parser->stream->at) {
    case 't':
        return parse_word(parser, here(parser), VALUE_BOOL, "true");
    case 'f':
        return parse_word(parser, here(parser), VALUE_BOOL, "false");
    case 'n':
        return parse_word(parser, here(parser), VALUE_NULL, "null");
    default:
        return parse_number(parser, here(parser));
    }
}

static Value *parse_list(Parser *parser, int depth, const Value *root);
static Value *parse_map(Parser *parser, int depth, bool is_root);

ALWAYS_INLINE Value *parse_value(Parser *parser, int depth)
{
    char first = peek(parser);
    if (first == '{')
        return parse_map(parser, depth, false);
    if (first != '"')
        return first == '[' ? parse_list(parser, depth, NULL) : parse_bare(parser);
    Position position = here(parser);
    size_t length;
    const char *text = parse_string(parser, &length);
    return text ? builder_value(parser->builder, position, 0, VALUE_STRING, text, length) : NULL;
}

ALWAYS_INLINE Value *open_container(Parser *parser, int depth, ValueType type)
{
    Value *container = builder_value(parser->builder, here(parser), depth, type, NULL, 0);
    parser->stream->at++;
    return container;
}

/* With a `root`, these are its items, and go to the splitter. */
static Value *parse_list(Parser *parser, int depth, const Value *root)
{
    Splitter *splitter = root ? parser->builder->splitter : NULL;
    Value *list = open_container(parser, depth, VALUE_LIST);
    if (!list || accept(parser, ']'))
        return list;
    if (splitter && !splitter_begin_items(splitter, root, list))
        return NULL;
    do {
        Value *item = parse_value(parser, splitter ? 0 : depth + 1);
        if (!item || (splitter && !splitter_add_item(splitter, list, item)))
            return NULL;
        if (!splitter)
            value_append(list, item);
    } while (accept(parser, ','));
    if (splitter)
        splitter_end_items(splitter);
    return accept(parser, ']') ? list : expect(parser, "',' or ']'");
}

/* A server's history is one Scenario, with a step for each command that it ever took. */
static Value *parse_scenario_spec(Parser *parser)
{
    Builder *builder = parser->builder;
    size_t size = builder->size, size_limit = builder->size_limit;
    builder->size_limit = builder->scenario_size_limit;
    Value *spec = parse_value(parser, 1);
    builder->size_limit = size_limit;
    builder->size = size;
    return spec;
}

static Value *parse_top_field(Parser *parser, const Value *object, const char *key, bool is_root)
{
    const Builder *builder = parser->builder;
    if (is_root && peek(parser) == '[' && splitter_wants(builder->splitter, object, key))
        return parse_list(parser, 1, object);
    if (builder->scenario_size_limit && *key == 's' && strcmp(key, "spec") == 0 &&
        g_strcmp0(value_text(value_get(object, "kind")), "Scenario") == 0)
        return parse_scenario_spec(parser);
    return parse_value(parser, 1);
}

static Value *parse_map(Parser *parser, int depth, bool is_root)
{
    g_auto(OpenMap) open = {.map = open_container(parser, depth, VALUE_MAP)};
    if (!open.map || accept(parser, '}'))
        return open.map;
    do {
        if (peek(parser) != '"')
            return expect(parser, "a key in double quotes");
        Key key = {.position = here(parser)};
        key.text = parse_string(parser, &key.length);
        if (!key.text)
            return NULL;
        if (!accept(parser, ':'))
            return expect(parser, "':'");
        Value *value = depth ? parse_value(parser, depth + 1)
                             : parse_top_field(parser, open.map, key.text, is_root);
        if (!value)
            return NULL;
        builder_put(parser->builder, &open, key, value);
    } while (accept(parser, ','));
    return accept(parser, '}') ? open.map : expect(parser, "',' or '}'");
}

Value *parse_json(Builder *builder, TextStream *stream, const char **expected)
{
    Parser parser = {builder, stream, NULL};
    Value *root = peek(&parser) == '{' ? parse_map(&parser, 0, true) : parse_value(&parser, 0);
    *expected = builder->gave_up ? NULL : parser.expected;
    return root;
}
