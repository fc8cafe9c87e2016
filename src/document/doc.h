/* doc.h - short words for building and reading a document. A path is keys joined by dots. */
#ifndef BERTH_DOCUMENT_DOC_H
#define BERTH_DOCUMENT_DOC_H
#include "util/duration.h"
#include "util/value.h"

/* A map, and where its new parts are allocated. */
typedef struct {
    Arena *arena;
    Value *map;
} Doc;

Doc doc_new(Arena *arena);
Doc doc_typed(Arena *arena, const char *api_version, const char *kind);

/* These make the maps on the way, and replace whatever else stands there. */
Doc doc_in(Doc doc, const char *path);
Value *doc_list(Doc doc, const char *path);
Doc doc_append(Doc doc, const char *path); /* a new map, at the end of that list */
void doc_append_text(Doc doc, const char *path, const char *text);

/* NULL, an empty text and NO_TIME remove the field. */
void doc_put(Doc doc, const char *path, const Value *copied);
void doc_text(Doc doc, const char *path, const char *text);
void doc_time(Doc doc, const char *path, Time unix_time); /* in whole seconds */
void doc_integer(Doc doc, const char *path, int64_t number);
void doc_bool(Doc doc, const char *path, bool truth);
void doc_words(Doc doc, const char *path, const char *separated_by_spaces);

/* Gives the document those fields of a JSON map that it lacks, at any depth. */
void doc_default(Doc doc, const char *json);

const char *text_at(const Value *root, const char *path); /* or NULL */
int64_t integer_at(const Value *root, const char *path);  /* or 0 */
bool text_is(const Value *root, const char *path, const char *text);
void drop_at(Value *root, const char *path);
void drop_if_empty(Value *map, const char *path); /* a map */

bool has_finalizers(const Value *object);

/* The first map of a list whose `key` is this text, or NULL. */
Value *item_with(const Value *list, const char *key, const char *text);
#endif
