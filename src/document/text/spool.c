#include "document/text/spool.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Followed by the key, the text and the children. Sizes count the NUL, and are 0 for none. */
typedef struct {
    uint32_t type, line, column, length, key_size, text_size;
} Record;

FILE *spool_open(void)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "berth-XXXXXX", NULL);
    int descriptor = mkstemp(path);
    if (descriptor < 0)
        return NULL;
    unlink(path);
    return fdopen(descriptor, "w+b");
}

static uint32_t size_of(const char *text)
{
    return text ? (uint32_t)strlen(text) + 1 : 0;
}

static bool write_bytes(FILE *spool, const void *bytes, size_t size)
{
    return !size || fwrite(bytes, size, 1, spool) == 1;
}

bool spool_write(FILE *spool, const Value *value)
{
    Record record = {value->type,   value->line,         value->column,
                     value->length, size_of(value->key), size_of(value->text)};
    if (!write_bytes(spool, &record, sizeof record) ||
        !write_bytes(spool, value->key, record.key_size) ||
        !write_bytes(spool, value->text, record.text_size))
        return false;
    VALUE_FOR_EACH (child, value)
        if (!spool_write(spool, child))
            return false;
    return true;
}

static bool read_text(FILE *spool, Arena *arena, size_t size, const char **text)
{
    char *bytes = size ? arena_alloc(arena, size) : NULL;
    *text = bytes;
    return !size || fread(bytes, size, 1, spool) == 1;
}

Value *spool_read(FILE *spool, Arena *arena)
{
    Record record;
    if (fread(&record, sizeof record, 1, spool) != 1)
        return NULL;
    Value *value = value_new(arena, record.type);
    value->line = record.line;
    value->column = record.column;
    if (!read_text(spool, arena, record.key_size, &value->key) ||
        !read_text(spool, arena, record.text_size, &value->text))
        return NULL;
    if (value->text)
        value->length = record.length;
    while (value->length < record.length) {
        Value *child = spool_read(spool, arena);
        if (!child)
            return NULL;
        value_add(value, child->key, child);
    }
    return value;
}
