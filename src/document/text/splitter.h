/* splitter.h - hands on documents, and for a List its items, without holding a long List whole.
 *
 * kubectl writes `kind` after `items`, so items arrive before it is known what they belong to. The
 * first half megabyte is held, which is all of most documents. Past that, an item that names its
 * own kind is handed on at once, and the others wait in a temporary file. */
#ifndef BERTH_DOCUMENT_TEXT_SPLITTER_H
#define BERTH_DOCUMENT_TEXT_SPLITTER_H
#include "document/text/builder.h"
#include "document/text/stream.h"

/* Fill in the first group and zero the rest. */
typedef struct Splitter {
    Builder *builder;
    TextStream *stream; /* its mark is given up when items start to flow */
    void (*each)(Value *document, void *context);
    void *context;

    Arena *document_arena, *item_arena;
    const Value *root;
    size_t head_size, items_size;
    bool flowing;
    FILE *spool;
    size_t spooled;
} Splitter;

void splitter_clear(Splitter *splitter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Splitter, splitter_clear)

void splitter_begin_document(Splitter *splitter);
void splitter_end_document(Splitter *splitter, Value *root);

/* Whether a list under this key of the document goes through the next three functions. */
bool splitter_wants(const Splitter *splitter, const Value *root, const char *key);
bool splitter_begin_items(Splitter *splitter, const Value *root, const Value *items);
bool splitter_add_item(Splitter *splitter, Value *items, Value *item);
void splitter_end_items(Splitter *splitter);
#endif
