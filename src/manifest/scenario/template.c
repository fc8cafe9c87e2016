#include "manifest/scenario/template.h"

#include "document/limits.h"

#include <string.h>

/* Plain text, and the name in the placeholder that follows it, if any. */
typedef struct {
    const char *text, *name;
    size_t text_length, name_length;
} Piece;

static Piece next_piece(const char **rest)
{
    const char *text = *rest, *open = strstr(text, "${");
    if (open && open > text && open[-1] == '$') {
        *rest = open + 1;
        return (Piece){.text = text, .text_length = (size_t)(open - text)};
    }
    const char *close = open ? strchr(open, '}') : NULL;
    if (!close) {
        *rest += strlen(text);
        return (Piece){.text = text, .text_length = (size_t)(*rest - text)};
    }
    *rest = close + 1;
    return (Piece){text, open + 2, (size_t)(open - text), (size_t)(close - open - 2)};
}

typedef struct {
    Arena *arena;
    GArray *names, *uses, *placeholders;
    GHashTable *known[CELL_USE_COUNT]; /* name to 1 + column */
} Compiler;

static void add_placeholders(Compiler *compiler, const char *text, CellUse use)
{
    while (*text) {
        Piece piece = next_piece(&text);
        if (!piece.name)
            continue;
        char *name = g_strstrip(arena_text(compiler->arena, piece.name, piece.name_length));
        if (!g_hash_table_contains(compiler->known[use], name)) {
            g_array_append_val(compiler->names, name);
            g_array_append_val(compiler->uses, use);
            g_hash_table_insert(compiler->known[use], name, GSIZE_TO_POINTER(compiler->names->len));
        }
        size_t column = GPOINTER_TO_SIZE(g_hash_table_lookup(compiler->known[use], name)) - 1;
        g_array_append_val(compiler->placeholders, column);
    }
}

static CellUse use_under(const char *key, CellUse outer)
{
    static const char *const texts[] = {"annotations", "args",  "command", "env",
                                        "data",        "image", NULL};
    static const struct {
        const char *key;
        CellUse use;
    } annotations[] = {
        {"berth.sim/arrive-at", CELL_INSTANT},     {"berth.sim/delete-at", CELL_INSTANT},
        {"berth.sim/arrive-every", CELL_DURATION}, {"berth.sim/run-for", CELL_DURATION},
        {"berth.sim/storage-used", CELL_AMOUNT},   {"berth.sim/copies", CELL_AMOUNT}};
    for (size_t i = 0; i < G_N_ELEMENTS(annotations); i++)
        if (strcmp(key, annotations[i].key) == 0)
            return annotations[i].use;
    return g_strv_contains(texts, key) ? CELL_TEXT : outer;
}

static void compile(Compiler *compiler, const Value *value, CellUse use)
{
    if (value->type == VALUE_STRING)
        add_placeholders(compiler, value->text, use);
    VALUE_FOR_EACH (child, value) {
        if (child->key)
            add_placeholders(compiler, child->key, CELL_TEXT);
        compile(compiler, child, child->key ? use_under(child->key, use) : use);
    }
}

static void *keep_array(Arena *arena, GArray *array)
{
    void *copy = arena_copy(arena, array->data, array->len * g_array_get_element_size(array));
    g_array_unref(array);
    return copy;
}

Template template_compile(Arena *arena, const Value *document)
{
    Compiler compiler = {.arena = arena,
                         .names = g_array_new(FALSE, FALSE, sizeof(char *)),
                         .uses = g_array_new(FALSE, FALSE, sizeof(CellUse)),
                         .placeholders = g_array_new(FALSE, FALSE, sizeof(size_t))};
    for (CellUse use = 0; use < CELL_USE_COUNT; use++)
        compiler.known[use] = g_hash_table_new(g_str_hash, g_str_equal);
    compile(&compiler, document, CELL_AMOUNT);
    for (CellUse use = 0; use < CELL_USE_COUNT; use++)
        g_hash_table_unref(compiler.known[use]);
    Template template = {.document = value_copy(arena, document),
                         .column_count = compiler.names->len};
    template.names = keep_array(arena, compiler.names);
    template.uses = keep_array(arena, compiler.uses);
    template.placeholders = keep_array(arena, compiler.placeholders);
    return template;
}

typedef struct {
    Arena *arena;
    const CsvTable *table;
    const CsvRow *row;
    const size_t *next_placeholder;
    GString *text;
    size_t size;
    uint32_t position; /* of the cell that was used last */
} Filler;

/* The text itself if it has no placeholder; NULL if a cell is empty. */
static const char *fill_text(Filler *filler, const char *text)
{
    if (!strstr(text, "${"))
        return text;
    bool complete = true;
    g_string_truncate(filler->text, 0);
    while (*text) {
        Piece piece = next_piece(&text);
        g_string_append_len(filler->text, piece.text, (gssize)piece.text_length);
        if (!piece.name)
            continue;
        size_t column = *filler->next_placeholder++;
        const char *cell = filler->row->cells[column];
        filler->position = filler->table->positions[column];
        complete &= *cell != '\0';
        if (filler->size <= OBJECT_SIZE_LIMIT) {
            filler->size += strlen(cell);
            g_string_append(filler->text, cell);
        }
    }
    return complete ? arena_text(filler->arena, filler->text->str, filler->text->len) : NULL;
}

static Value *fill(Filler *filler, const Value *model);

static void fill_children(Filler *filler, const Value *model, Value *container)
{
    bool keys_may_repeat = false;
    VALUE_FOR_EACH (entry, model) {
        const char *key = entry->key ? fill_text(filler, entry->key) : NULL;
        Value *child = fill(filler, entry);
        /* An item such as {name: "${gate}"} goes with its only entry. */
        if (!child || (entry->key ? !key : entry->first && !child->first))
            continue;
        keys_may_repeat |= key != entry->key;
        (keys_may_repeat ? value_set : value_add)(container, key, child);
    }
}

static Value *fill(Filler *filler, const Value *model)
{
    Value *value = value_new(filler->arena, model->type);
    filler->position = 1;
    value->text = model->type == VALUE_STRING ? fill_text(filler, model->text) : model->text;
    if (model->text && !value->text)
        return NULL;
    value->flexible = value->text != model->text;
    value->length = value->text ? (uint32_t)strlen(value->text) : 0;
    value->line = filler->row->line;
    value->column = filler->position;
    fill_children(filler, model, value);
    return value;
}

Value *template_fill(const Template *template, const CsvTable *table, const CsvRow *row,
                     Arena *arena)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Filler filler = {.arena = arena,
                     .table = table,
                     .row = row,
                     .next_placeholder = template->placeholders,
                     .text = text};
    Value *document = fill(&filler, template->document);
    return filler.size <= OBJECT_SIZE_LIMIT ? document : NULL;
}
