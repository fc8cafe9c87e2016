/* table.c - cells are read off the rendered object, so that a watch needs nothing else. */
#include "server/kube/table.h"

#include "server/kube/columns.h"

#include <inttypes.h>
#include <string.h>

const char *age_text(Arena *arena, Time age)
{
    static const struct {
        Time below, unit, rest;
        char unit_name, rest_name;
    } scales[] = {
        {2 * MINUTE, SECOND, 0, 's', 0}, {10 * MINUTE, MINUTE, SECOND, 'm', 's'},
        {3 * HOUR, MINUTE, 0, 'm', 0},   {8 * HOUR, HOUR, MINUTE, 'h', 'm'},
        {2 * DAY, HOUR, 0, 'h', 0},      {8 * DAY, DAY, HOUR, 'd', 'h'},
        {730 * DAY, DAY, 0, 'd', 0},     {8 * (365 * DAY), 365 * DAY, DAY, 'y', 'd'},
        {NEVER, 365 * DAY, 0, 'y', 0},
    };
    age = CLAMP(age, 0, NEVER - 1);
    size_t i = 0;
    while (age >= scales[i].below)
        i++;
    int64_t rest = scales[i].rest ? age % scales[i].unit / scales[i].rest : 0;
    const char *whole =
        arena_printf(arena, "%" PRId64 "%c", age / scales[i].unit, scales[i].unit_name);
    return rest ? arena_printf(arena, "%s%" PRId64 "%c", whole, rest, scales[i].rest_name) : whole;
}

/* "?(@.KEY=='TEXT')" */
static const Value *follow_test(const Value *list, const char *subscript)
{
    static GRegex *pattern;
    if (!pattern)
        pattern = g_regex_new("^\\?\\(@\\.(\\w+) *== *[\"'](.*)[\"']\\)$", 0, 0, NULL);
    g_auto(GStrv) test = g_regex_split(pattern, subscript, 0);
    return g_strv_length(test) > 2 ? item_with(list, test[1], test[2]) : NULL;
}

static const Value *follow_subscript(const Value *list, const char *subscript)
{
    if (*subscript == '?')
        return follow_test(list, subscript);
    if (g_str_equal(subscript, "-1:") || g_str_equal(subscript, "-1"))
        return value_is(list, VALUE_LIST) ? list->last : NULL;
    guint64 index = 0;
    if (!g_str_equal(subscript, "*") &&
        !g_ascii_string_to_unsigned(subscript, 10, 0, UINT32_MAX, &index, NULL))
        return NULL;
    VALUE_FOR_EACH (item, list)
        if (index-- == 0)
            return item;
    return NULL;
}

const Value *json_path_find(const Value *root, const char *path)
{
    g_autoptr(GString) step = g_string_new(NULL);
    while (root && *path) {
        bool is_subscript = *path++ == '[';
        g_string_truncate(step, 0);
        for (; *path && !strchr(is_subscript ? "]" : ".[", *path); path++) {
            path += path[0] == '\\' && path[1];
            g_string_append_c(step, *path);
        }
        path += is_subscript && *path;
        root = is_subscript ? follow_subscript(root, step->str) : value_get(root, step->str);
    }
    return root;
}

void table_add_columns(const Call *call, Doc table)
{
    Columns columns = columns_of(call->scope.resource, table.arena);
    FOR_EACH (column, columns) {
        Doc item = doc_append(table, "columnDefinitions");
        doc_text(item, "name", column->name);
        doc_text(item, "type", column->type ? column->type : "string");
        doc_text(item, "format", g_str_equal(column->name, "Name") ? "name" : NULL);
        doc_integer(item, "priority", column->wide);
        doc_default(item, "{\"format\":\"\",\"description\":\"\"}");
    }
}

static Value *cell(const Call *call, const Column *column, Doc object)
{
    const Api *api = call->scope.api;
    const Value *found = column->path ? json_path_find(object.map, column->path) : object.map;
    const char *text = column->text ? column->text(found, object.arena) : value_text(found);
    Time date;
    if (g_strcmp0(column->type, "date") == 0 && text && timestamp_parse(text, &date))
        text = age_text(object.arena, api_date(api, engine_now(api_engine(api))) - date);
    else if (!column->text && text)
        return value_copy(object.arena, found);
    else if (!text && g_strcmp0(column->type, "integer") == 0 && !call->scope.resource->custom)
        return value_new_integer(object.arena, 0);
    return value_new_string(object.arena, text ? text : "<none>");
}

Doc table_row(const Call *call, Doc object)
{
    Doc row = doc_new(object.arena);
    Value *cells = doc_list(row, "cells");
    Columns columns = columns_of(call->scope.resource, object.arena);
    FOR_EACH (column, columns)
        value_append(cells, cell(call, column, object));
    const char *include = request_query(call->request, "includeObject");
    if (g_strcmp0(include, "None") != 0)
        value_set(row.map, "object",
                  g_strcmp0(include, "Object") == 0 ? object.map : metadata_only(object).map);
    return row;
}
