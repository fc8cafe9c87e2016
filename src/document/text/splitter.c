#include "document/text/splitter.h"

#include "document/text/limits.h"
#include "document/text/spool.h"

#include <errno.h>

enum { HELD_SIZE = 512 << 10 };

static Position position_of(const Value *value)
{
    return (Position){value->line, value->column};
}

static const char *kind_of(const Value *document)
{
    return value_text(value_get(document, "kind"));
}

static bool names_a_list(const char *kind)
{
    return kind && g_str_has_suffix(kind, "List");
}

static bool is_list(const Value *document)
{
    const char *kind = kind_of(document);
    return names_a_list(kind) && (strcmp(kind, "List") == 0 || value_get(document, "items"));
}

static void refuse_value(const Splitter *splitter, const Value *value, const char *message)
{
    Builder *builder = splitter->builder;
    builder->malformed = true;
    problems_invalid(builder->problems, (Place){builder->file, value->line, value->column}, "%s",
                     message);
}

/* The items of a PodList need not say that they are Pods. */
static void inherit_kind(Arena *arena, Value *item, const Value *list)
{
    if (item->type != VALUE_MAP || kind_of(item) || value_text(value_get(item, "apiVersion")))
        return;
    const Value *version = value_get(list, "apiVersion");
    if (version)
        value_set(item, "apiVersion", value_copy(arena, version));
    const char *kind = kind_of(list);
    size_t length = strlen(kind) - strlen("List");
    if (length)
        value_set(item, "kind", value_new_string(arena, arena_text(arena, kind, length)));
}

static void emit(Splitter *splitter, Value *document);

static void emit_item(Splitter *splitter, Value *item, const Value *list)
{
    item->parent = item->next = NULL;
    if (names_a_list(kind_of(list)))
        inherit_kind(splitter->builder->arena, item, list);
    emit(splitter, item);
}

static void emit(Splitter *splitter, Value *document)
{
    if (document->type != VALUE_MAP) {
        refuse_value(splitter, document,
                     document->type == VALUE_LIST
                         ? "expected an object but found a list; put objects in a List's items"
                         : "expected an object, with apiVersion and kind, but found a bare value");
        return;
    }
    if (!is_list(document)) {
        splitter->each(document, splitter->context);
        return;
    }
    Value *items = value_get(document, "items");
    if (!items)
        problems_warn(splitter->builder->problems, "no items",
                      (Place){splitter->builder->file, document->line, document->column},
                      "the List has no \"items\", so nothing in it is read");
    if (!items || items->type == VALUE_NULL)
        return;
    if (items->type != VALUE_LIST) {
        refuse_value(splitter, items, "items: must be a list");
        return;
    }
    for (Value *item = value_take_children(items), *next; item; item = next) {
        next = item->next;
        emit_item(splitter, item, document);
    }
}

static bool refuse_spool(Splitter *splitter, const Value *value)
{
    g_autofree char *message = g_strdup_printf(
        "a long list with its kind after its items needs a temporary file: %s", g_strerror(errno));
    builder_give_up(splitter->builder, position_of(value), message);
    return false;
}

static bool route(Splitter *splitter, Value *item)
{
    const Value *root = splitter->root;
    bool understood = (kind_of(item) && value_get(item, "metadata")) ||
                      (kind_of(root) && value_get(root, "apiVersion"));
    if (understood && !splitter->spool) {
        emit_item(splitter, item, root);
        return true;
    }
    splitter->spool = splitter->spool ? splitter->spool : spool_open();
    splitter->spooled++;
    return (splitter->spool && spool_write(splitter->spool, item)) || refuse_spool(splitter, item);
}

static void recycle_item_arena(Splitter *splitter)
{
    arena_reset(splitter->item_arena);
    builder_use_arena(splitter->builder, splitter->item_arena);
}

bool splitter_wants(const Splitter *splitter, const Value *root, const char *key)
{
    return splitter && strcmp(key, "items") == 0 && (!kind_of(root) || names_a_list(kind_of(root)));
}

bool splitter_begin_items(Splitter *splitter, const Value *root, const Value *items)
{
    if (splitter->flowing)
        return builder_fail(splitter->builder, position_of(items),
                            "duplicate key \"items\" (is a \"---\" missing between two lists?)");
    splitter->root = root;
    splitter->head_size = splitter->builder->size;
    splitter->builder->size = 0;
    return true;
}

bool splitter_add_item(Splitter *splitter, Value *items, Value *item)
{
    splitter->items_size += splitter->builder->size;
    splitter->builder->size = 0;
    value_append(items, item);
    if (splitter->items_size <= HELD_SIZE)
        return true;
    splitter->flowing = true;
    stream_unmark(splitter->stream);
    for (Value *held = value_take_children(items), *next; held; held = next) {
        next = held->next;
        if (!route(splitter, held))
            return false;
    }
    recycle_item_arena(splitter);
    return true;
}

void splitter_end_items(Splitter *splitter)
{
    splitter->builder->size = splitter->head_size;
    builder_use_arena(splitter->builder, splitter->document_arena);
}

/* Hands on the items that waited or, if the document was no list after all, puts them back. */
static bool empty_spool(Splitter *splitter, Value *root)
{
    if (fseek(splitter->spool, 0, SEEK_SET) != 0)
        return refuse_spool(splitter, root);
    Value *items = is_list(root) ? NULL : value_get(root, "items");
    for (; splitter->spooled; splitter->spooled--) {
        if (!items)
            recycle_item_arena(splitter);
        Value *item = spool_read(splitter->spool, splitter->builder->arena);
        if (!item)
            return refuse_spool(splitter, root);
        if (!items)
            emit_item(splitter, item, root);
        else if (items->type == VALUE_LIST)
            value_append(items, item);
    }
    return true;
}

void splitter_end_document(Splitter *splitter, Value *root)
{
    Builder *builder = splitter->builder;
    if (root->type == VALUE_NULL)
        return;
    if (splitter->flowing && !kind_of(root))
        builder_fail(builder, position_of(root), "the list has no kind; is the file cut short?");
    else if (builder->size + splitter->items_size > builder->size_limit && !is_list(root))
        builder_give_up(builder, position_of(root), OBJECT_SIZE_LIMIT_MESSAGE);
    else if (!splitter->spool || empty_spool(splitter, root))
        emit(splitter, root);
}

void splitter_begin_document(Splitter *splitter)
{
    if (!splitter->document_arena) {
        splitter->document_arena = arena_new();
        splitter->item_arena = arena_new();
    }
    g_clear_pointer(&splitter->spool, fclose);
    splitter->items_size = splitter->spooled = splitter->builder->size = 0;
    splitter->flowing = false;
    arena_reset(splitter->document_arena);
    builder_use_arena(splitter->builder, splitter->document_arena);
}

void splitter_clear(Splitter *splitter)
{
    g_clear_pointer(&splitter->spool, fclose);
    arena_free(splitter->document_arena);
    arena_free(splitter->item_arena);
}
