/* yaml.c - YAML events to values: anchors, aliases and merge keys.
 *
 * The events of anchored nodes are recorded, and an alias plays them again. So an anchor outlives
 * the List item that holds it, and what an alias makes is charged to the limits like any other
 * text. */
#include "document/text/parsers.h"
#include "document/text/splitter.h"
#include "document/text/yaml_events.h"
#include "document/text/yaml_scalar.h"

#define NOWHERE SIZE_MAX

typedef struct {
    yaml_event_type_t type;
    Tag tag;
    Position position;
    const char *text; /* of a scalar */
    size_t length;
    size_t target; /* of an alias: where its node starts in the recording */
} Event;

typedef struct {
    Builder *builder;
    YamlEvents events;
    Event event;
    const char *anchor; /* of the event, unless that is played again */

    Arena *arena;      /* for the recording's texts and the anchors' names */
    GArray *recording; /* Event */
    GTree *anchors;    /* name to 1 + the start of its node in the recording */
    int open_anchors;
    size_t replay; /* the next event to play again, or NOWHERE */
} Parser;

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

static void start_recording(Parser *parser)
{
    parser->arena = arena_new();
    parser->recording = g_array_new(FALSE, FALSE, sizeof(Event));
    parser->anchors = g_tree_new(compare_names);
}

static void parser_clear(Parser *parser)
{
    yaml_events_close(&parser->events);
    g_clear_pointer(&parser->recording, g_array_unref);
    g_clear_pointer(&parser->anchors, g_tree_unref);
    arena_free(parser->arena);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parser, parser_clear)

static void record(Parser *parser)
{
    if (!parser->recording)
        start_recording(parser);
    Event event = parser->event;
    if (event.text)
        event.text = arena_text(parser->arena, event.text, event.length);
    g_array_append_val(parser->recording, event);
}

static bool find_anchor(Parser *parser, const char *name)
{
    size_t found = parser->anchors ? GPOINTER_TO_SIZE(g_tree_lookup(parser->anchors, name)) : 0;
    parser->event.target = found - 1;
    return found || builder_fail(parser->builder, parser->event.position,
                                 "unknown anchor \"%.100s\": it must be complete before its "
                                 "alias, in the same document",
                                 name);
}

static bool advance(Parser *parser)
{
    parser->anchor = NULL;
    if (parser->replay != NOWHERE) {
        parser->event = g_array_index(parser->recording, Event, parser->replay++);
        return true;
    }
    if (!yaml_events_next(&parser->events))
        return false;
    const yaml_event_t *raw = &parser->events.event;
    Event *event = &parser->event;
    *event = (Event){.type = raw->type, .position = yaml_events_position(&parser->events)};
    if (raw->type == YAML_SCALAR_EVENT) {
        parser->anchor = (const char *)raw->data.scalar.anchor;
        event->text = (const char *)raw->data.scalar.value;
        event->length = raw->data.scalar.length;
        event->tag = yaml_scalar_tag((const char *)raw->data.scalar.tag,
                                     raw->data.scalar.style == YAML_PLAIN_SCALAR_STYLE);
    } else if (raw->type == YAML_SEQUENCE_START_EVENT) {
        parser->anchor = (const char *)raw->data.sequence_start.anchor;
    } else if (raw->type == YAML_MAPPING_START_EVENT) {
        parser->anchor = (const char *)raw->data.mapping_start.anchor;
    } else if (raw->type == YAML_ALIAS_EVENT &&
               !find_anchor(parser, (const char *)raw->data.alias.anchor)) {
        return false;
    }
    if (parser->anchor || parser->open_anchors)
        record(parser);
    return true;
}

/* Each of these starts on the first event of its node, and ends on the last. */
static Value *parse_node(Parser *parser, int depth);

static Value *parse_next_node(Parser *parser, int depth)
{
    return advance(parser) ? parse_node(parser, depth) : NULL;
}

/* With a `root`, these are its items, and go to the splitter. */
static Value *parse_sequence(Parser *parser, int depth, const Value *root)
{
    Splitter *splitter = root ? parser->builder->splitter : NULL;
    Value *list =
        builder_value(parser->builder, parser->event.position, depth, VALUE_LIST, NULL, 0);
    if (!list || (splitter && !splitter_begin_items(splitter, root, list)))
        return NULL;
    while (advance(parser)) {
        if (parser->event.type == YAML_SEQUENCE_END_EVENT) {
            if (splitter)
                splitter_end_items(splitter);
            return list;
        }
        Value *item = parse_node(parser, splitter ? 0 : depth + 1);
        if (!item || (splitter && !splitter_add_item(splitter, list, item)))
            break;
        if (!splitter)
            value_append(list, item);
    }
    return NULL;
}

/* Merged values are marked as `read` until the map is complete: overriding them is no typo. */
static bool merge_map(Parser *parser, OpenMap *open, Value *source)
{
    if (source->type != VALUE_MAP)
        return builder_fail(parser->builder, (Position){source->line, source->column},
                            "\"<<\" takes a mapping or a list of mappings");
    for (Value *child = value_take_children(source), *next; child; child = next) {
        next = child->next;
        child->read = true;
        Key key = {child->key, strlen(child->key), {child->line, child->column}};
        builder_put(parser->builder, open, key, child);
    }
    return true;
}

/* As in kubectl, a merge overrides the keys before it, and in a list the first mapping wins. */
static bool parse_merge(Parser *parser, int depth, OpenMap *open)
{
    Value *source = parse_next_node(parser, depth + 1);
    if (!value_is(source, VALUE_LIST))
        return source && merge_map(parser, open, source);
    g_autoptr(GSList) reversed = NULL;
    VALUE_FOR_EACH (map, source)
        reversed = g_slist_prepend(reversed, map);
    for (GSList *link = reversed; link; link = link->next)
        if (!merge_map(parser, open, link->data))
            return false;
    return true;
}

static bool is_merge_key(const Event *event)
{
    return event->type == YAML_SCALAR_EVENT && event->length == 2 &&
           (event->tag == TAG_IMPLIED || event->tag == TAG_MERGE) && strcmp(event->text, "<<") == 0;
}

static bool parse_entry(Parser *parser, int depth, OpenMap *open, bool is_root)
{
    Position position = parser->event.position;
    const Value *name = parse_node(parser, depth + 1);
    if (name && !name->text)
        return builder_fail(parser->builder, position, "a key must be a string or a number%s",
                            name->type == VALUE_MAP ? " (is this a template's {{ }}?)" : "");
    if (!name || !advance(parser))
        return false;
    bool items = is_root && parser->event.type == YAML_SEQUENCE_START_EVENT && !parser->anchor &&
                 splitter_wants(parser->builder->splitter, open->map, name->text);
    Value *value = items ? parse_sequence(parser, 1, open->map) : parse_node(parser, depth + 1);
    if (value)
        builder_put(parser->builder, open, (Key){name->text, name->length, position}, value);
    return value;
}

static Value *parse_mapping(Parser *parser, int depth, bool is_root)
{
    g_auto(OpenMap) open = {
        .map = builder_value(parser->builder, parser->event.position, depth, VALUE_MAP, NULL, 0)};
    while (open.map && advance(parser)) {
        if (parser->event.type == YAML_MAPPING_END_EVENT) {
            VALUE_FOR_EACH (child, open.map)
                child->read = false;
            return open.map;
        }
        if (!(is_merge_key(&parser->event) ? parse_merge(parser, depth, &open)
                                           : parse_entry(parser, depth, &open, is_root)))
            break;
    }
    return NULL;
}

static Value *parse_alias(Parser *parser, int depth)
{
    size_t resume = parser->replay;
    parser->replay = parser->event.target;
    Value *value = parse_next_node(parser, depth);
    parser->replay = resume;
    return value;
}

static Value *parse_anchored(Parser *parser, int depth)
{
    const char *anchor = g_steal_pointer(&parser->anchor);
    char *name = arena_text(parser->arena, anchor, strlen(anchor));
    size_t after_start = parser->recording->len;
    parser->open_anchors++;
    Value *value = parse_node(parser, depth);
    parser->open_anchors--;
    if (GPOINTER_TO_SIZE(g_tree_lookup(parser->anchors, name)) < after_start) /* none inside it */
        g_tree_insert(parser->anchors, name, GSIZE_TO_POINTER(after_start));
    return value;
}

static Value *parse_node(Parser *parser, int depth)
{
    const Event *event = &parser->event;
    if (parser->anchor)
        return parse_anchored(parser, depth);
    switch (event->type) {
    case YAML_ALIAS_EVENT:
        return parse_alias(parser, depth);
    case YAML_SEQUENCE_START_EVENT:
        return parse_sequence(parser, depth, NULL);
    case YAML_MAPPING_START_EVENT:
        return parse_mapping(parser, depth, false);
    default:
        return yaml_scalar_value(parser->builder, event->position, event->tag, event->text,
                                 event->length);
    }
}

static bool advance_twice(Parser *parser)
{
    bool first = advance(parser);
    return first && advance(parser);
}

Value *parse_yaml(Builder *builder, TextStream *stream)
{
    g_auto(Parser) parser = {.builder = builder, .replay = NOWHERE};
    yaml_events_open(&parser.events, builder, stream);
    if (!advance_twice(&parser)) /* the starts of the stream and of the document */
        return NULL;
    if (parser.event.type == YAML_STREAM_END_EVENT)
        return builder_value(builder, parser.event.position, 0, VALUE_NULL, NULL, 0);
    if (!advance(&parser))
        return NULL;
    bool plain_map = parser.event.type == YAML_MAPPING_START_EVENT && !parser.anchor;
    Value *root = plain_map ? parse_mapping(&parser, 0, true) : parse_node(&parser, 0);
    if (!root || !advance_twice(&parser)) /* and their ends */
        return NULL;
    if (parser.event.type != YAML_STREAM_END_EVENT)
        return builder_fail(builder, parser.event.position,
                            "a second document must follow a line feed and \"---\"");
    return root;
}
