/* extender_test.c - tests what extenders' replies do to nodes a, b and c. The client answers with
 * the URL that it is given, so a row's reply travels as the extender's urlPrefix. */
#include "scheduler/node/extender.h"
#include "testing.h"
#include "util/error.h"

#define COUNT 3
#define NO_REASON "node(s) were filtered out by an extender"

static char *echo_url(const char *url, const char *body, Time timeout G_GNUC_UNUSED, GError **error)
{
    assert_contains(body, "\"Nodes\":null,\"NodeNames\":[");
    if (g_str_has_prefix(url, "down")) {
        refuse(error, ERROR_ENVIRONMENT, "cannot connect");
        return NULL;
    }
    return g_strdelimit(g_strndup(url, strrchr(url, '/') - url), "'", '"');
}

static Value *empty_pod(const Pod *pod G_GNUC_UNUSED, Arena *arena, void *context G_GNUC_UNUSED)
{
    return value_new(arena, VALUE_MAP);
}

/* The error, or for each node its refusal (! if unresolvable) or else its score. */
static char *consult(const Extender *extenders, size_t count)
{
    g_autoptr(Arena) arena = arena_new();
    const ExtenderClient client = {echo_url, empty_pod, NULL};
    const SchedulerConfig config = {.extenders = {extenders, count}};
    const Cluster cluster = {.catalog.config = &config};
    const Amount request = {SYM_CPU, 1};
    const Shape shape = {.rules = &(NodeRules){.scheduler_name = SYM_DEFAULT_SCHEDULER},
                         .request = {&request, 1}};
    const Pod pod = {.shape = &shape};
    const Object objects[COUNT] = {{.name = "a"}, {.name = "b"}, {.name = "c"}};
    Node nodes[COUNT];
    ExtenderResult results[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        nodes[i] = (Node){.object = &objects[i]};
        results[i] = (ExtenderResult){.node = &nodes[i], .score = 1};
    }
    const char *error = extenders_filter(&client, &cluster, &pod, results, COUNT, arena);
    if (error)
        return g_strdup(error);
    extenders_prioritize(&client, &cluster, &pod, results, COUNT, arena);
    GString *text = g_string_new(NULL);
    for (const ExtenderResult *result = results; result < results + COUNT; result++)
        if (result->failure)
            g_string_append_printf(text, "%s%s,", result->unresolvable ? "!" : "", result->failure);
        else
            g_string_append_printf(text, "%d,", (int)result->score);
    return g_string_free(text, FALSE);
}

typedef struct {
    const char *name, *reply, *want;
} Row;

static const Row filter_rows[] = {
    {"kept, failed and unresolvable",
     "{'NodeNames':['a'],'FailedNodes':{'b':'busy'},'FailedAndUnresolvableNodes':{'c':'old'}}",
     "1,busy,!old,"},
    {"keys in any case", "{'nodenames':['a','c'],'failedNodes':{'b':'busy'},'error':''}",
     "1,busy,1,"},
    {"whole nodes for names", "{'NodeNames':null,'Nodes':{'items':[{'metadata':{'name':'b'}}]}}",
     NO_REASON ",1," NO_REASON ","},
    {"kept wins over failed", "{'NodeNames':['a','b','c'],'FailedNodes':{'a':'x','z':'y'}}",
     "1,1,1,"},
    {"unresolvable wins over failed",
     "{'NodeNames':['b','c'],'FailedNodes':{'a':'x'},'FailedAndUnresolvableNodes':{'a':'y'}}",
     "!y,1,1,"},
    {"a reason stays one line", "{'NodeNames':['b','c'],'FailedNodes':{'a':'x\\n\\u001by\xff'}}",
     "x  y\xef\xbf\xbd,1,1,"},
};

static const Row failure_rows[] = {
    {"no connection", "down", "cannot connect"},
    {"its own error", "{'Error':'out of order','NodeNames':['a']}", "out of order"},
    {"not JSON", "{'NodeNames':[", "it is not JSON"},
    {"not an object", "['a']", "it is not an object"},
    {"an error of the wrong type", "{'Error':{}}", "Error is not a string"},
    {"names of the wrong type", "{'NodeNames':'a'}", "NodeNames is not a list"},
    {"a name of the wrong type", "{'NodeNames':['a',null]}", "a node has no name"},
    {"nodes of the wrong type", "{'Nodes':['a']}", "Nodes is not a NodeList"},
    {"a node without metadata", "{'Nodes':{'items':[['a']]}}", "a node has no name"},
    {"reasons in a list", "{'FailedNodes':['a']}", "not a map of names"},
    {"a reason of the wrong type", "{'FailedNodes':{'a':1}}", "not a map of names"},
    {"a node that was not offered", "{'NodeNames':['a','z']}", "\"z\" which is not found"},
};

static const Row prioritize_rows[] = {
    {"score times weight times ten", "[{'Host':'a','Score':10},{'host':'c','score':3}]",
     "201,1,61,"},
    {"strangers and blanks count for nothing", "[{'Host':'z','Score':5},{'Host':'a'},{}]",
     "1,1,1,"},
    {"a failed call is skipped", "down", "1,1,1,"},
    {"so is one with a fraction", "[{'Host':'a','Score':5},{'Host':'b','Score':0.5}]", "1,1,1,"},
    {"so is one with a huge score", "[{'Host':'a','Score':1e300}]", "1,1,1,"},
    {"so is one that is no list", "{'a':{'Host':'a','Score':5}}", "1,1,1,"},
};

static Extender filtering(const char *reply)
{
    return (Extender){.url_prefix = reply, .filter_verb = "filter", .node_cache_capable = true};
}

static void check_filter(void **state)
{
    const Row *row = *state;
    Extender extender = filtering(row->reply);
    g_autofree char *got = consult(&extender, 1);
    assert_string_equal(got, row->want);
}

static void check_failure(void **state)
{
    const Row *row = *state;
    Extender extender = filtering(row->reply);
    g_autofree char *error = consult(&extender, 1);
    assert_contains(error, row->want);
    extender.ignorable = true;
    g_autofree char *ignored = consult(&extender, 1);
    assert_string_equal(ignored, "1,1,1,");
}

static void check_prioritize(void **state)
{
    const Row *row = *state;
    Extender extender = {
        .url_prefix = row->reply, .prioritize_verb = "p", .weight = 2, .node_cache_capable = true};
    g_autofree char *got = consult(&extender, 1);
    assert_string_equal(got, row->want);
}

static void each_sees_what_the_last_kept(void **state G_GNUC_UNUSED)
{
    Extender extenders[] = {filtering("{'NodeNames':['a','b']}"), filtering("{'NodeNames':['c']}")};
    g_autofree char *got = consult(extenders, 2);
    assert_contains(got, "\"c\" which is not found");
    extenders[0] = filtering("{}");
    g_autofree char *unasked = consult(extenders, 2);
    assert_string_equal(unasked, NO_REASON "," NO_REASON "," NO_REASON ",");
}

static void only_for_managed_resources(void **state G_GNUC_UNUSED)
{
    const Sym resources[] = {SYM_MEMORY, SYM_CPU};
    Extender extender = filtering("down");
    extender.managed_resources = (Syms){resources, 1};
    g_autofree char *unasked = consult(&extender, 1);
    assert_string_equal(unasked, "1,1,1,");
    extender.managed_resources.count = 2;
    g_autofree char *asked = consult(&extender, 1);
    assert_string_equal(asked, "cannot connect");
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, filter_rows, check_filter);
    ADD_ROWS(tests, failure_rows, check_failure);
    ADD_ROWS(tests, prioritize_rows, check_prioritize);
    ADD_TEST(tests, each_sees_what_the_last_kept);
    ADD_TEST(tests, only_for_managed_resources);
    return tests_run(tests);
}
