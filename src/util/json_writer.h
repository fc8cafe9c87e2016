/* json_writer.h - JSON written as it is produced, with exact integers. */
#ifndef BERTH_UTIL_JSON_WRITER_H
#define BERTH_UTIL_JSON_WRITER_H
#include "util/duration.h"
#include "util/value.h"

/* Start with `JsonWriter json = {.out = text}`; the caller may drain `out` at any time. */
typedef struct {
    GString *out;
    bool needs_comma;
} JsonWriter;

/* `key` is NULL inside a list and at the top. */
void json_begin_object(JsonWriter *json, const char *key);
void json_end_object(JsonWriter *json);
void json_begin_list(JsonWriter *json, const char *key);
void json_end_list(JsonWriter *json);
void json_string(JsonWriter *json, const char *key, const char *text); /* NULL gives null */
void json_integer(JsonWriter *json, const char *key, int64_t number);
void json_thousandths(JsonWriter *json, const char *key, int64_t thousandths); /* 1500 gives 1.5 */
void json_seconds(JsonWriter *json, const char *key, Time time); /* NO_TIME and NEVER give null */
void json_double(JsonWriter *json, const char *key, double number);
void json_bool(JsonWriter *json, const char *key, bool truth);
void json_null(JsonWriter *json, const char *key);
void json_raw(JsonWriter *json, const char *key, const char *text); /* text is JSON already */
void json_value(JsonWriter *json, const char *key, const Value *value);

char *value_to_json(const Value *value); /* the caller frees it */
#endif
