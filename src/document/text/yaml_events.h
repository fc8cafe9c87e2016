/* yaml_events.h - libyaml's events for one document of a stream, and its syntax errors.
 * As in kubectl, a document ends at any line that starts with "---". */
#ifndef BERTH_DOCUMENT_TEXT_YAML_EVENTS_H
#define BERTH_DOCUMENT_TEXT_YAML_EVENTS_H
#include "document/text/builder.h"
#include "document/text/stream.h"

#include <yaml.h>

typedef struct {
    Builder *builder;
    TextStream *stream;
    yaml_parser_t parser;
    yaml_event_t event; /* the latest */
    uint32_t first_line;
    size_t bytes_fed, bytes_fed_at_event;
    uint32_t no_break_line; /* the first that has a no-break space, or 0 */
    struct {
        const char *text;
        size_t offset;
        Position position;
    } latest_feed; /* libyaml gives only an offset for a bad character */
} YamlEvents;

void yaml_events_open(YamlEvents *events, Builder *builder, TextStream *stream);
void yaml_events_close(YamlEvents *events);
bool yaml_events_next(YamlEvents *events); /* false after an error, which has been reported */
Position yaml_events_position(const YamlEvents *events);
#endif
