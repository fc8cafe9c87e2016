/* yaml_scalar.h - the types of YAML scalars, by the 1.1 rules as kubectl applies them. */
#ifndef BERTH_DOCUMENT_TEXT_YAML_SCALAR_H
#define BERTH_DOCUMENT_TEXT_YAML_SCALAR_H
#include "document/text/builder.h"

typedef enum {
    TAG_IMPLIED, /* plain, with no tag: the text decides */
    TAG_STRING,
    TAG_NULL,
    TAG_BOOL,
    TAG_INTEGER,
    TAG_FLOAT,
    TAG_BINARY,
    TAG_MERGE,
} Tag;

Tag yaml_scalar_tag(const char *written, bool plain); /* `written` may be NULL */

/* NULL after an error. A NUL follows the text. */
Value *yaml_scalar_value(Builder *builder, Position position, Tag tag, const char *text,
                         size_t length);
#endif
