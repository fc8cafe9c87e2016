/* What `kubectl apply` keeps, changes and deletes. Each row has the specs of its objects. */
#include "document/three_way.h"

#include "document/doc.h"
#include "document/reader.h"
#include "testing.h"
#include "util/json_writer.h"

static const struct row {
    const char *name, *live, *last, *manifest, *result;
    bool is_custom;
} rows[] = {
    {"what it omits is kept", "{a: 1, b: 2}", NULL, "{a: 3}", "{a: 3, b: 2}", false},
    {"unless the last had it", "{a: 1, b: 2, c: 3}", "{a: 1, b: 0}", "{a: 1}", "{a: 1, c: 3}",
     false},
    {"at any depth", "{m: {a: 1, b: 2}}", "{m: {a: 1}}", "{m: {}}", "{m: {b: 2}}", false},
    {"a map goes whole", "{m: {a: 1, b: 2}}", "{m: {a: 1}}", "{}", "{}", false},
    {"null deletes", "{a: 1, b: 2}", NULL, "{a: null}", "{b: 2}", false},
    {"containers merge by name", "{containers: [{name: a, x: 1}, {name: sidecar}]}", NULL,
     "{containers: [{name: a, z: 2}]}", "{containers: [{name: a, x: 1, z: 2}, {name: sidecar}]}",
     false},
    {"and leave with the last", "{containers: [{name: a, x: 1, z: 2}, {name: b}]}",
     "{containers: [{name: a, x: 1}, {name: b}]}", "{containers: [{name: a}]}",
     "{containers: [{name: a, z: 2}]}", false},
    {"other lists are replaced", "{tolerations: [{key: a}]}", NULL, "{tolerations: [{key: b}]}",
     "{tolerations: [{key: b}]}", false},
    {"as are all of a custom kind", "{env: [{name: a}]}", NULL, "{env: [{name: b}]}",
     "{env: [{name: b}]}", true},
    {"a new strategy drops the old one's fields", "{strategy: {type: R, rollingUpdate: {a: 1}}}",
     NULL, "{strategy: {type: Recreate}}", "{strategy: {type: Recreate}}", false},
    {"the same one does not", "{strategy: {type: R, rollingUpdate: {a: 1}}}", NULL,
     "{strategy: {type: R}}", "{strategy: {type: R, rollingUpdate: {a: 1}}}", false},
    {"a volume has one source", "{volumes: [{name: a, emptyDir: {}}]}", NULL,
     "{volumes: [{name: a, secret: {}}]}", "{volumes: [{name: a, secret: {}}]}", false},
    {"a last of another shape is ignored", "{env: [{name: a}]}", "{env: 5}", "{env: []}",
     "{env: [{name: a}]}", false},
};

static Doc with_spec(Arena *arena, const char *yaml)
{
    g_autoptr(Problems) problems = problems_new(PROBLEMS_STRICT);
    Doc object = doc_new(arena);
    doc_put(object, "spec", read_value(arena, "row", yaml, strlen(yaml), problems));
    assert_int_equal(problems_error_count(problems), 0);
    return object;
}

static void check_row(void **state)
{
    const struct row *row = *state;
    g_autoptr(Arena) arena = arena_new();
    Doc live = with_spec(arena, row->live);
    g_autofree char *last = row->last ? value_to_json(with_spec(arena, row->last).map) : NULL;
    if (last)
        value_set(doc_in(live, "metadata.annotations").map, LAST_APPLIED_ANNOTATION,
                  value_new_string(arena, last));
    assert_true(three_way_apply(arena, live.map, with_spec(arena, row->manifest).map,
                                !row->is_custom, NULL));
    g_autofree char *got = value_to_json(value_get(live.map, "spec"));
    g_autofree char *wanted = value_to_json(value_get(with_spec(arena, row->result).map, "spec"));
    assert_string_equal(got, wanted);
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, rows, check_row);
    return tests_run(tests);
}
