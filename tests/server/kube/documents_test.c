/* documents_test.c - the parts of the Kubernetes API that need no engine. */
#include "testing.h"

#include "document/patch.h"
#include "document/reader.h"
#include "document/strategic.h"
#include "server/kube/table.h"
#include "util/json_writer.h"
#include "util/random.h"

static Value *yaml(Arena *arena, const char *text)
{
    g_autoptr(Problems) problems = problems_new(PROBLEMS_NORMAL);
    Value *value = read_value(arena, "test", text, strlen(text), problems);
    assert_non_null(value);
    return value;
}

static void assert_same(const Value *got, const Value *wanted)
{
    g_autofree char *text = value_to_json(got);
    if (!value_equal(got, wanted))
        fail_msg("got %s", text);
}

typedef enum { LEFT_OUT, ADMITTED, REFUSED } Verdict;

static const struct Selection {
    const char *name, *labels, *fields;
    Verdict verdict;
} selections[] = {
    {"no selector", " ", "", ADMITTED},
    {"equality", "app=web, size == 3", NULL, ADMITTED},
    {"a prefix of the value", "app=we", NULL, LEFT_OUT},
    {"a prefix of the key", "ap", NULL, LEFT_OUT},
    {"an empty value", "blank=", NULL, ADMITTED},
    {"an empty value is not an absent one", "other=", NULL, LEFT_OUT},
    {"inequality holds of what is absent", "other!=x,other notin (x),!other", NULL, ADMITTED},
    {"sets", "app in (db, web),size notin (1,2)", NULL, ADMITTED},
    {"absence", "!app", NULL, LEFT_OUT},
    {"numbers", "size>2,size<4", NULL, ADMITTED},
    {"a word is no number", "app>2", NULL, LEFT_OUT},
    {"a bound that is no number", "size>x", NULL, REFUSED},
    {"a set left open", "app in (web", NULL, REFUSED},
    {"a comma too many", "app,", NULL, REFUSED},
    {"a field is no label", ".status.phase", NULL, REFUSED},
    {"fields", NULL, "status.phase!=Failed,metadata.name==a,metadata.namespace=ns", ADMITTED},
    {"an absent field is empty", NULL, "spec.nodeName=", ADMITTED},
    {"an escaped comma", NULL, "metadata.name=a\\,b", LEFT_OUT},
    {"an unknown field", NULL, "spec.priority=1", REFUSED},
    {"a field alone", NULL, "status.phase", REFUSED},
};

static void check_selection(void **state)
{
    const struct Selection *row = *state;
    static const Resource pods = {.kind = KIND_POD};
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GRefString) facets =
        facets_new(&pods, yaml(arena, "{metadata: {labels: {app: web, size: '3', blank: ''}},"
                                      " status: {phase: Running}}"));
    Filter filter = {0};
    Verdict verdict = !filter_parse(&filter, &pods, row->labels, row->fields, arena, NULL) ? REFUSED
                      : filter_admits(&filter, "ns/a", facets) ? ADMITTED
                                                               : LEFT_OUT;
    assert_int_equal(verdict, row->verdict);
}

static const struct Merge {
    const char *name, *target, *patch, *result;
} merges[] = {
    {"a Service's ports go by port", "spec: {ports: [{port: 1, name: a}, {port: 2}]}",
     "spec: {ports: [{port: 1, name: b}]}", "spec: {ports: [{port: 1, name: b}, {port: 2}]}"},
    {"other lists are replaced", "taints: [{key: a}]", "taints: [{key: b}]", "taints: [{key: b}]"},
    {"a set", "finalizers: [a, b]",
     "{finalizers: [b, c], $deleteFromPrimitiveList/finalizers: [a]}", "finalizers: [b, c]"},
    {"retained keys", "s: {type: a, a: 1}", "s: {$retainKeys: [type], type: b}", "s: {type: b}"},
    {"directives are not copied", "{}", "env: [{name: a, $patch: delete}, {name: b, x: null}]",
     "env: [{name: b}]"},
    {"an item without its key", "env: []", "env: [{value: a}]", NULL},
    {"an unknown directive", "{}", "a: {$patch: other}", NULL},
    {"an order that is no list", "env: []", "$setElementOrder/env: a", NULL},
};

static void check_merge(void **state)
{
    const struct Merge *row = *state;
    g_autoptr(Arena) arena = arena_new();
    Value *result = patch_strategic(arena, yaml(arena, row->target), yaml(arena, row->patch), NULL);
    if (row->result)
        assert_same(result, yaml(arena, row->result));
    else
        assert_null(result);
}

static Value *random_map(Arena *arena, Random *random, int depth)
{
    static const char *const keys[] = {"a", "b", "c"};
    Value *map = value_new(arena, VALUE_MAP);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        int64_t choice = random_between(random, 0, depth > 0 ? 5 : 3);
        if (choice > 0)
            value_add(map, keys[i],
                      choice > 3    ? random_map(arena, random, depth - 1)
                      : choice == 3 ? value_new(arena, VALUE_LIST)
                                    : value_new_integer(arena, choice));
    }
    return map;
}

static void a_difference_turns_one_map_into_the_other(G_GNUC_UNUSED void **state)
{
    Random random = {1};
    for (int i = 0; i < 2000; i++) {
        g_autoptr(Arena) arena = arena_new();
        Value *before = random_map(arena, &random, 3), *after = random_map(arena, &random, 3);
        assert_null(patch_between(arena, before, before)->first);
        const Value *patch = patch_between(arena, before, after);
        assert_same(patch_merge(arena, before, patch), after);
    }
}

static const struct Path {
    const char *name, *found;
} paths[] = {
    {".list[1].v", "2"},     {".list[*].v", "1"}, {".list[?(@.type==\"B\")].v", "2"},
    {".a\\.b", "dotted"},    {".list[2]", NULL},  {".list[", NULL},
    {".list[?(@.x)]", NULL}, {".none.v", NULL},
};

static void check_path(void **state)
{
    const struct Path *row = *state;
    g_autoptr(Arena) arena = arena_new();
    const Value *root = yaml(arena, "{list: [{type: A, v: 1}, {type: B, v: 2}], a.b: dotted}");
    assert_int_equal(g_strcmp0(value_text(json_path_find(root, row->name)), row->found), 0);
}

static const struct Age {
    const char *name;
    Time age;
} ages[] = {
    {"0s", -SECOND},        {"119s", 119 * SECOND}, {"2m", 2 * MINUTE}, {"9m59s", 599 * SECOND},
    {"179m", 179 * MINUTE}, {"3h1m", 181 * MINUTE}, {"47h", 47 * HOUR}, {"2d1h", 49 * HOUR},
    {"729d", 729 * DAY},    {"2y1d", 731 * DAY},    {"8y", 3000 * DAY},
};

static void check_age(void **state)
{
    const struct Age *row = *state;
    g_autoptr(Arena) arena = arena_new();
    assert_string_equal(age_text(arena, row->age), row->name);
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, selections, check_selection);
    ADD_ROWS(tests, merges, check_merge);
    ADD_TEST(tests, a_difference_turns_one_map_into_the_other);
    ADD_ROWS(tests, paths, check_path);
    ADD_ROWS(tests, ages, check_age);
    return tests_run(tests);
}
