#include "document/reader.h"

#include "document/limits.h"
#include "document/text/parsers.h"
#include "document/text/splitter.h"

static Position here(const TextStream *stream)
{
    return (Position){stream->line, stream_column(stream)};
}

static char peek(TextStream *stream)
{
    if (stream->at == stream->end)
        stream_fill(stream);
    return *stream->at;
}

static bool at_end(TextStream *stream)
{
    return !peek(stream) && stream->at == stream->end;
}

static void skip_rest_of_separator(Builder *builder, TextStream *stream)
{
    while (peek(stream) == ' ' || peek(stream) == '\t')
        stream->at++;
    if (strchr("#\r\n", peek(stream)))
        return;
    builder_fail(builder, here(stream), "only a comment may follow the separator \"---\"");
    skip_yaml(stream);
}

/* Passes separators and the byte order marks of joined files. Returns false at the end, and else
 * stops on the document's first character, with a mark before its indentation. */
static bool find_document(Builder *builder, TextStream *stream)
{
    for (;;) {
        stream_mark(stream);
        stream_skip_space(stream);
        if (stream_skip_prefix(stream, BYTE_ORDER_MARK))
            stream_set_column(stream, 1);
        else if (stream_column(stream) == 1 && stream_skip_prefix(stream, "---"))
            skip_rest_of_separator(builder, stream);
        else
            return !at_end(stream);
    }
}

/* What looks like JSON but is not may be YAML, unless its items have begun to flow. */
static Value *parse_document(Splitter *splitter)
{
    Builder *builder = splitter->builder;
    TextStream *stream = splitter->stream;
    splitter_begin_document(splitter);
    if (*stream->at != '{') {
        stream_rewind(stream);
        return parse_yaml(builder, stream);
    }
    const char *expected;
    Value *root = parse_json(builder, stream, &expected);
    if (root || !expected)
        return root;
    if (stream_has_prefix(stream, "//") || stream_has_prefix(stream, "/*"))
        return builder_fail(builder, here(stream), "invalid JSON: it has no comments");
    if (at_end(stream) || !stream_rewind(stream))
        return builder_fail(builder, here(stream), "invalid JSON: expected %s%s", expected,
                            at_end(stream) ? ", but the input ends here" : "");
    splitter_begin_document(splitter);
    return parse_yaml(builder, stream);
}

static bool read_stream(const char *name, TextStream *stream, Problems *problems, DocumentFn *each,
                        void *context)
{
    Builder builder = builder_start(name, stream, problems);
    g_auto(Splitter)
        splitter = {.builder = &builder, .stream = stream, .each = each, .context = context};
    builder.splitter = &splitter;
    builder.scenario_size_limit = stream->file ? SCENARIO_SIZE_LIMIT : 0;
    stream_begin(stream);
    while (!builder.gave_up && find_document(&builder, stream)) {
        Value *root = parse_document(&splitter);
        stream_unmark(stream);
        if (stream->error)
            break;
        if (root)
            splitter_end_document(&splitter, root);
        else if (!builder.gave_up)
            skip_yaml(stream);
    }
    if (stream->error)
        stream_report_error(stream, name, problems);
    return !builder.malformed && !stream->error;
}

bool read_documents(const char *name, const char *text, size_t length, Problems *problems,
                    DocumentFn *each, void *context)
{
    g_auto(TextStream) stream = {.bytes = text, .byte_count = length};
    return read_stream(name, &stream, problems, each, context);
}

bool read_file_documents(const char *name, FILE *file, Problems *problems, DocumentFn *each,
                         void *context)
{
    g_auto(TextStream) stream = {.file = file};
    return read_stream(name, &stream, problems, each, context);
}

static Value *parse_sole_json(Builder *builder, TextStream *stream)
{
    const char *expected;
    Value *value = parse_json(builder, stream, &expected);
    return value && !stream_skip_space(stream) && at_end(stream) && !stream->error ? value : NULL;
}

Value *read_value(Arena *arena, const char *name, const char *text, size_t length,
                  Problems *problems)
{
    g_auto(TextStream) json = {.bytes = text, .byte_count = length}, yaml = json;
    Builder builder = builder_start(name, &yaml, problems);
    builder_use_arena(&builder, arena);
    stream_begin(&json);
    Value *value = parse_sole_json(&builder, &json);
    if (value || builder.gave_up)
        return value;

    builder.size = 0;
    stream_begin(&yaml);
    find_document(&builder, &yaml);
    stream_rewind(&yaml);
    value = parse_yaml(&builder, &yaml);
    if (value && find_document(&builder, &yaml))
        builder_fail(&builder, here(&yaml), "expected one document, but here is a second");
    if (yaml.error)
        stream_report_error(&yaml, name, problems);
    return builder.malformed || yaml.error ? NULL : value;
}

Value *read_json(Arena *arena, const char *text)
{
    /* berth wraps whole objects in commands and records of its own. */
    Builder builder = {.size_limit = UINT32_MAX, .nesting_limit = 2 * NESTING_LIMIT};
    builder_use_arena(&builder, arena);
    g_auto(TextStream) stream = {.bytes = text, .byte_count = text ? strlen(text) : 0};
    stream_begin(&stream);
    return parse_sole_json(&builder, &stream);
}
