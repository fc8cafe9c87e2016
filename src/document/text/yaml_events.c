#include "document/text/yaml_events.h"

#include "document/text/limits.h"
#include "document/text/parsers.h"

enum { LOOKAHEAD = sizeof BYTE_ORDER_MARK "---" };

static bool at_separator(const TextStream *stream)
{
    const char *at = stream->at;
    return (*at == '-' || *at == BYTE_ORDER_MARK[0]) && stream_column(stream) == 1 &&
           (g_str_has_prefix(at, "---") || g_str_has_prefix(at, BYTE_ORDER_MARK "---"));
}

/* Passes up to `most` bytes of the document, and returns them; none at its end. */
static const char *take_lines(TextStream *stream, size_t most, size_t *length)
{
    bool more = true;
    while (more && stream->end - stream->at <= LOOKAHEAD)
        more = stream_fill(stream);
    const char *start = stream->at;
    const char *end = start + MIN(most, (size_t)(stream->end - start) - (more ? LOOKAHEAD : 0));
    while (stream->at < end && !at_separator(stream)) {
        const char *newline = memchr(stream->at, '\n', (size_t)(end - stream->at));
        stream->at = newline ? newline + 1 : end;
        if (newline)
            stream_count_line(stream);
    }
    *length = (size_t)(stream->at - start);
    return start;
}

void skip_yaml(TextStream *stream)
{
    for (size_t length = 1; length;)
        take_lines(stream, SIZE_MAX, &length);
}

/* libyaml gathers a scalar whole before it gives an event. */
static bool is_stuck_in_token(const YamlEvents *events)
{
    return events->bytes_fed - events->bytes_fed_at_event > 2 * OBJECT_SIZE_LIMIT;
}

static Position position_in_feed(const YamlEvents *events, size_t index)
{
    Position position = events->latest_feed.position;
    for (size_t i = 0; i < index; i++)
        position = events->latest_feed.text[i] == '\n'
                       ? (Position){position.line + 1, 1}
                       : (Position){position.line, position.column + 1};
    return position;
}

/* Text pasted from a web page has no-break spaces. libyaml takes one for a letter, and fails
 * there or a line later. */
static void note_no_break_space(YamlEvents *events, size_t length)
{
    const char *text = events->latest_feed.text, *end = text + length;
    for (const char *at = text;
         !events->no_break_line && (at = memchr(at, '\xc2', (size_t)(end - at))); at++)
        if (at[1] == '\xa0')
            events->no_break_line = position_in_feed(events, (size_t)(at - text)).line;
}

static int feed(void *data, unsigned char *buffer, size_t size, size_t *length)
{
    YamlEvents *events = data;
    events->latest_feed.position = (Position){events->stream->line, stream_column(events->stream)};
    events->latest_feed.offset = events->bytes_fed;
    events->latest_feed.text = take_lines(events->stream, size, length);
    note_no_break_space(events, *length);
    memcpy(buffer, events->latest_feed.text, *length);
    events->bytes_fed += *length;
    return !is_stuck_in_token(events);
}

void yaml_events_open(YamlEvents *events, Builder *builder, TextStream *stream)
{
    *events = (YamlEvents){.builder = builder, .stream = stream, .first_line = stream->line};
    if (!yaml_parser_initialize(&events->parser))
        g_error("out of memory");
    yaml_parser_set_encoding(&events->parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input(&events->parser, feed, events);
}

void yaml_events_close(YamlEvents *events)
{
    yaml_event_delete(&events->event);
    yaml_parser_delete(&events->parser);
}

static Position position_of(const YamlEvents *events, yaml_mark_t mark)
{
    return (Position){events->first_line + (uint32_t)mark.line, (uint32_t)mark.column + 1};
}

Position yaml_events_position(const YamlEvents *events)
{
    return position_of(events, events->event.start_mark);
}

static void report_bad_character(YamlEvents *events)
{
    size_t offset = events->parser.problem_offset;
    Position position = position_in_feed(events, offset - MIN(offset, events->latest_feed.offset));
    int character = events->parser.problem_value;
    g_autofree char *message = g_strdup_printf(
        "the control character U+%04X is not allowed%s", (unsigned)character,
        character ? "" : " (is this a binary file, or UTF-16 without a byte order mark?)");
    builder_give_up(events->builder, position, message);
}

static const char *hint_for(const YamlEvents *events)
{
    const yaml_parser_t *parser = &events->parser;
    uint32_t line = position_of(events, parser->problem_mark).line, odd = events->no_break_line;
    if (odd && (line == odd || line == odd + 1))
        return "; this line or the one before has a no-break space, which is no space to YAML";
    if (parser->error == YAML_SCANNER_ERROR && *parser->buffer.pointer == '\t')
        return "; indent with spaces, not tabs";
    if (g_str_has_prefix(parser->problem, "mapping values are not allowed"))
        return "; check the indentation, and quote text that holds \": \"";
    if (strcmp(parser->problem, "found unknown escape character") == 0)
        return parser->buffer.pointer[1] == '\'' ? "; write ' without the backslash"
                                                 : "; write a backslash twice";
    return "";
}

static void report_error(YamlEvents *events)
{
    const yaml_parser_t *parser = &events->parser;
    Position position = position_of(events, parser->problem_mark);
    if (is_stuck_in_token(events))
        builder_give_up(events->builder, position_of(events, parser->mark),
                        OBJECT_SIZE_LIMIT_MESSAGE);
    else if (parser->error == YAML_MEMORY_ERROR)
        builder_give_up(events->builder, position, "out of memory");
    else if (parser->error == YAML_READER_ERROR)
        report_bad_character(events);
    else if (parser->context)
        builder_fail(events->builder, position, "%s (%s from line %u)%s", parser->problem,
                     parser->context, position_of(events, parser->context_mark).line,
                     hint_for(events));
    else
        builder_fail(events->builder, position, "%s%s", parser->problem, hint_for(events));
}

bool yaml_events_next(YamlEvents *events)
{
    yaml_event_delete(&events->event);
    events->bytes_fed_at_event = events->bytes_fed;
    if (yaml_parser_parse(&events->parser, &events->event))
        return true;
    report_error(events);
    return false;
}
