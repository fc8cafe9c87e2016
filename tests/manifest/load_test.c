/* Commands, the Scenario with its settings, and traces. */
#include "testing.h"

#include "manifest/desk.h"
#include "util/error.h"
#include "util/json_writer.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define SPACE(name) "{apiVersion: v1, kind: Namespace, metadata: {name: " name "}}"
#define SCENARIO "apiVersion: berth.sim/v1\nkind: Scenario\nmetadata: {name: s}\nspec:\n "

static const struct CommandRow {
    const char *name;   /* the command */
    const char *source; /* what it is written back as, if that is otherwise */
    const char *error;
} commands[] = {
    {"{release: a/b, cluster: east}", NULL, NULL},
    {"{finish: b}", "{finish: default/b}", NULL},
    {"{suspend: binding/a/b}", "{suspend: a/b}", NULL},
    {"{ungate: {binding: a/b, gate: g}}", NULL, NULL},
    {"{ungate: a/b}", "{ungate: {binding: a/b}}", NULL},
    {"{check: {binding: a/b, name: c, state: PreemptionRequired, message: m, attempt: 2}}", NULL,
     NULL},
    {"{delete: deploy/web}", "{delete: Deployment/default/web}", NULL},
    {"{delete: jobs.batch/a/b}", "{delete: Job/a/b}", NULL},
    {"{delete: binding/a/b}", "{delete: ResourceBinding/a/b}", NULL},
    {"{delete: Widget/a/b}", NULL, NULL},
    {"{delete: Cluster.example.com/b}", NULL, NULL},
    {"{delete: Cluster.custom/b}", NULL, NULL},
    {"{patch: {target: Node/n1, merge: {spec: null}}}", NULL, NULL},
    {"{advance: 90}", "{advance: 1m30s}", NULL},
    {"{advance: next}", NULL, NULL},
    {"{expect: {pod: a/p, binding: a/b}}", NULL, NULL},
    {"{apply: " SPACE("a") ", cluster: east}", "{apply: [" SPACE("a") "], cluster: east}", NULL},
    {"[{fail: no/a}, {batch: [{drain: node/b}], cluster: east}]",
     "{batch: [{fail: Node/a}, {drain: Node/b, cluster: east}]}", NULL},
    {"{}", NULL, "needs a command"},
    {"release", NULL, "a command is a map"},
    {"{relase: a/b}", NULL, "did you mean \"release\""},
    {"{release: a/b, finish: a/b}", NULL, "a second command"},
    {"{release: a/b/c}", NULL, "must be namespace/name"},
    {"{release: null}", NULL, "release: Required value"},
    {"{ungate: {binding: a/b, gates: g}}", NULL, "ungate.gates: unknown field"},
    {"{ungate: {binding: a/b, gate: ''}}", NULL, "ungate.gate: Required value"},
    {"{check: {binding: a/b, name: c, state: Pending}}", NULL, "Unsupported value"},
    {"{delete: web}", NULL, "is not kind/name"},
    {"{delete: node/a/b}", NULL, "has no namespace"},
    {"{drain: cluster/a}", NULL, "must be node/NAME"},
    {"{fail: pod/a}", NULL, "must be cluster/NAME or node/NAME"},
    {"{patch: {target: node/a, merge: []}}", NULL, "must be a map"},
    {"[{advance: 1s}]", NULL, "batch[0].advance: is not allowed inside a batch"},
    {"{expect: {state: Running}}", NULL, "needs one of"},
    {"{expect: {summary: {}, pod: a/b}}", NULL, "beside summary"},
    {"{apply: " SPACE("A") "}", NULL, "Namespace A: metadata.name"},
    {"{apply: {apiVersion: berth.sim/v1, kind: Trace}}", NULL, "only stand by itself"},
};

static void decode_command(void **state)
{
    const struct CommandRow *row = *state;
    g_auto(Desk) desk = desk_new(PROBLEMS_KEEP_GOING);
    g_autoptr(GError) error = NULL;
    Command command;
    bool valid =
        command_decode(&desk.decoder, desk.arena, desk_parse(&desk, row->name), &command, &error);
    if (row->error) {
        assert_true(g_error_matches(error, BERTH_ERROR, ERROR_INVALID));
        assert_contains(error->message, row->error);
        return;
    }
    assert_true(valid);
    g_autofree char *source = value_to_json(command_source(desk.arena, &command));
    g_autofree char *wanted =
        value_to_json(desk_parse(&desk, row->source ? row->source : row->name));
    assert_string_equal(source, wanted);
}

static void a_logged_apply_keeps_each_member(G_GNUC_UNUSED void **state)
{
    g_auto(Desk) desk = desk_new(PROBLEMS_NORMAL);
    const Object *plain = decode_object(&desk.decoder, desk_parse(&desk, SPACE("a")));
    Sym east = desk.decoder.cluster = pool_sym(desk.decoder.pool, "east");
    ObjectRef objects[] = {decode_object(&desk.decoder, desk_parse(&desk, SPACE("b"))), plain};
    desk.decoder.cluster = NULL;
    Command apply = {.type = COMMAND_APPLY, .objects = {objects, 2}}, again;
    assert_true(command_decode(&desk.decoder, desk.arena, command_source(desk.arena, &apply),
                               &again, NULL));
    assert_ptr_equal(again.batch.at[0].objects.at[0]->cluster, east);
    assert_null(again.batch.at[1].objects.at[0]->cluster);
}

static const struct Upload {
    const char *name, *text;
    ErrorCode code;
} uploads[] = {
    {"an upload that does not parse", SPACE("a") "\n---\n[", ERROR_MALFORMED},
    {"an upload of plain words", "not a manifest", ERROR_MALFORMED},
    {"an empty upload", "# nothing", ERROR_MALFORMED},
    {"an upload with an invalid object", SPACE("a") "\n---\n" SPACE("B"), ERROR_INVALID},
    {"an upload that would read a file", SCENARIO "include: [a.yaml]", ERROR_INVALID},
};

static void refuse_upload(void **state)
{
    const struct Upload *row = *state;
    g_auto(Desk) desk = desk_new(PROBLEMS_KEEP_GOING);
    g_autoptr(GError) error = NULL;
    ObjectList objects;
    assert_false(input_read_objects(&desk.decoder, row->text, strlen(row->text), &objects, &error));
    assert_true(g_error_matches(error, BERTH_ERROR, row->code));
}

static bool load(Desk *desk, const char *text, const char *const *settings, Input *input)
{
    InputSource source = {.path = "in", .text = text, .length = strlen(text)};
    return input_load(&desk->decoder, &(InputRequest){{&source, 1}, settings}, input);
}

static void settings_become_part_of_the_scenario(G_GNUC_UNUSED void **state)
{
    g_auto(Desk) desk = desk_new(PROBLEMS_STRICT);
    const char *settings[] = {"seed=7",
                              "controllers.0.after.min=1h",
                              "failoverAfter=never",
                              "controllers.0.after.max=2h",
                              "checkRetry.delay=30s",
                              "until=",
                              "suspend.0.namespace=batch",
                              NULL};
    Input input;
    assert_true(
        load(&desk,
             SCENARIO
             "{include: [], seed: -1, until: 1h, controllers: [{check: c, after: 5m, "
             "outcome: {Ready: 0.75, Retry: 0.25}}], steps: [{at: 1m, release: a}, {finish: a}, "
             "{apply: " SPACE("A") ", refused: true}]}",
             settings, &input));
    Value *source = object_source(desk.arena, input.scenario);
    assert_null(value_at(source, "spec.include"));
    const Scenario *scenario = decode_object(&desk.decoder, source)->spec;
    assert_int_equal(scenario->seed, 7);
    assert_int_equal(scenario->until, NEVER);
    assert_int_equal(scenario->failover_after, NEVER);
    assert_int_equal(scenario->retry_delay, 30 * SECOND);
    assert_int_equal(scenario->retry_limit, 10);
    assert_int_equal(scenario->controllers.at->most_delay, 2 * HOUR);
    assert_true(scenario->controllers.at->chances[CHECK_RETRY] == 0.25);
    assert_string_equal(scenario->suspend.at->ns, "batch");
    assert_int_equal(scenario->steps.at[1].at, MINUTE);
    assert_contains(scenario->steps.at[2].invalid, "metadata.name");
}

static const struct Refusal {
    const char *name, *text, *setting, *error;
} refusals[] = {
    {"no object", "# nothing", NULL, "in: the input holds no object"},
    {"two Scenarios", SCENARIO "{}\n---\n" SCENARIO "{}", NULL, "in:7:1: a second Scenario"},
    {"steps out of order", SCENARIO "steps: [{at: 2m, finish: a}, {at: 1m, finish: b}]", NULL,
     "Scenario s: spec.steps[1].at: 1m is earlier"},
    {"a misspelt command is no refusal", SCENARIO "steps: [{finnish: a, refused: true}]", NULL,
     "did you mean"},
    {"chances that do not add up", SCENARIO "controllers: [{check: c, outcome: {Ready: 0.5}}]",
     NULL, "add up to 0.5"},
    {"two controllers of one check", SCENARIO "controllers: [{check: c}, {check: c}]", NULL,
     "another controller"},
    {"a delay that ends before it starts",
     SCENARIO "controllers: [{check: c, after: {min: 2m, max: 1m}}]", NULL, "less than min"},
    {"a missing include", SCENARIO "include: [no-such.yaml]", NULL,
     "in:5:12: spec.include: no-such.yaml: "},
    {"a wrong setting", SPACE("a"), "estimator=exact",
     "--set estimator=exact: estimator: Unsupported value"},
    {"a misspelt setting", SPACE("a"), "checkRetry.dely=1m", "did you mean \"delay\""},
    {"a setting with no value", SPACE("a"), "seed", "--set seed: expected FIELD=VALUE"},
    {"a setting past a list's end", SPACE("a"), "controllers.1.check=c", "no such item"},
    {"the file's fault is not the setting's", SCENARIO "checkRetry: {limit: x}",
     "checkRetry.delay=1s", "in:5:22: Scenario s"},
};

static void refuse_input(void **state)
{
    const struct Refusal *row = *state;
    g_auto(Desk) desk = desk_new(PROBLEMS_NORMAL);
    Input input;
    assert_false(load(&desk, row->text, (const char *[]){row->setting, NULL}, &input));
    g_autofree char *errors = problems_take_errors(desk.decoder.problems);
    assert_contains(errors, row->error);
    assert_int_equal(problems_error_count(desk.decoder.problems), 1);
}

#define CLEAN "a 0s 1.5;b 1m30s 2;"

static const struct Table {
    const char *name, *csv;
    const char *nodes; /* each as "name arrival cpu;" */
    const char *message;
} tables[] = {
    {"a clean table", "name,start_at,cpu\na,0,1.5\nb,90,2\n", CLEAN, NULL},
    {"semicolons and decimal commas", "name;start_at;cpu\r\na;0;1,5\r\nb;1m30s;2", CLEAN, NULL},
    {"tabs, in another order", "cpu\tnote\tname\tstart_at\r1.5\tx, y\ta\t0\r2\t\tb\t90", CLEAN,
     NULL},
    {"quotes and padding",
     "\ufeff\"name\", \"start_at\",cpu ,x\n\"a\" ,0\u00a0, \"1,5\",\"say \"\"a\"\",\nb\"\nb,90,2,",
     CLEAN, NULL},
    {"a header in words", "NAME,Start At, Cpu\na,0,1.5\nb,90,2", CLEAN, NULL},
    {"a title, comments and blank rows",
     "Nodes; by name\n# exported\n,,\nname,start_at,cpu,\na,0,1.5,\n\n,,,\n# b:\nb,90,2,", CLEAN,
     NULL},
    {"a hint of the separator", "sep=!\nname!start_at!cpu\na!0!1.5\nb!90!2", CLEAN, NULL},
    {"joined files", "name,start_at,cpu\na,0,1.5\n\ufeffname,start_at,cpu\nb,90,2", CLEAN, NULL},
    {"Windows-1252 in a column that is not used",
     "name,start_at,cpu,gr\xf6\xdf\na,0,1.5,\nb,90,2,\xe9", CLEAN, NULL},
    {"Windows-1252 in one that is", "name,start_at,cpu\na,0,1.5\xa0", "",
     "row 2: its \"cpu\" is not UTF-8"},
    {"a clock's durations", "name,start_at,cpu\na,0:00:00,1.5\nb,00:01:30,2", CLEAN, NULL},
    {"dates count from the earliest", "name,start_at,cpu\nb,2024-03-01 0:01:30,2\na,2024/3/1,1.5",
     "b 1m30s 2;a 0s 1.5;", NULL},
    {"dates with zones",
     "name,start_at,cpu\na,2024-03-01T01:00+0100,1.5\nb,2024-03-01T00:01:30.000Z,2", CLEAN, NULL},
    {"marks between thousands",
     "name;start_at;cpu\na;0;1.234,5\nb;0;1\u00a0234\nc;0;1,234,567\nd;0;1,250",
     "a 0s 1234.5;b 0s 1234;c 0s 1234567;d 0s 1.250;", NULL},
    {"an empty cell is left out", "name,start_at,cpu\na,,", "a 0s none;", NULL},
    {"a short row", "name,start_at,cpu\na,0", "a 0s none;",
     ":2:1: warning: row 2 ends before the column \"cpu\""},
    {"times since 1970", "name,start_at,cpu\na,1728000000,1", "a 20000d 1;", "not since 1970"},
    {"an ambiguous comma", "name,start_at,cpu\na,0,\"1,250\"", "",
     ":2:3: row 2, column cpu: \"1,250\": the comma may"},
    {"an ambiguous point", "name;start_at;cpu\na;0;1.250", "", "the point may"},
    {"an ambiguous date", "name,start_at,cpu\na,01/02/2024 10:00,1", "", "day and month"},
    {"an ambiguous clock", "name,start_at,cpu\na,1:30,1", "", "hours and minutes"},
    {"no such date", "name,start_at,cpu\na,2023-02-29,1", "", "no such date"},
    {"dates among seconds", "name,start_at,cpu\na,0,1\nb,2024-03-01,1", "a 0s 1;", ":3:2: row 3"},
    {"an unquoted decimal comma", "name,start_at,cpu,\na,0,1,5,", "",
     "row 2 has 4 cells, but the header has 3"},
    {"an open quote", "name,start_at,cpu\na,0,\"1\nb,0,1", "", "row 2: a quote is never closed"},
    {"totals", "name,start_at,cpu\na,0,1\nTotal,,1", "a 0s 1;", "row 3 looks like a row of totals"},
    {"a wrong cell", "name,start_at,cpu\n\na,0,lots", "",
     ":3:3: Node a: status.capacity.cpu: Invalid value: \"lots\""},
    {"a missing column", "name,start_at,cpus\na,0,1", "", "no column \"cpu\""},
    {"a column twice", "name,start_at,cpu,cpu\na,0,1,2", "", "two columns"},
    {"an empty file", "", "", "no header row"},
};

static char *write_scratch(const char *text)
{
    char *path;
    close(g_file_open_tmp("berth-XXXXXX.csv", &path, NULL));
    assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return path;
}

/* Loads a Trace of each table, with the one template. */
static void load_traces(Desk *desk, const char *template, const char *const *texts, Input *input)
{
    g_autoptr(GString) manifest = g_string_new(NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (; *texts; texts++) {
        char *path = write_scratch(*texts);
        g_ptr_array_add(paths, path);
        g_string_append_printf(
            manifest,
            "---\n{apiVersion: berth.sim/v1, kind: Trace, spec: {file: '%s', template: %s}}\n",
            path, template);
    }
    load(desk, manifest->str, NULL, input);
    for (guint i = 0; i < paths->len; i++)
        g_unlink(paths->pdata[i]);
}

#define NODE_TEMPLATE                                                                              \
    "{apiVersion: v1, kind: Node, metadata: {name: '${name}', annotations: "                       \
    "{berth.sim/arrive-at: '${start_at}'}}, status: {capacity: {cpu: '${cpu}', pods: 9}}}"

static void read_table(void **state)
{
    const struct Table *row = *state;
    g_auto(Desk) desk = desk_new(PROBLEMS_NORMAL);
    Input input;
    load_traces(&desk, NODE_TEMPLATE, (const char *[]){row->csv, NULL}, &input);
    g_autoptr(GString) nodes = g_string_new(NULL);
    FOR_EACH (node, input.objects) {
        const char *cpu =
            value_text(value_at(object_source(desk.arena, *node), "status.capacity.cpu"));
        g_string_append_printf(nodes, "%s %s %s;", (*node)->name,
                               duration_text((*node)->annotations->arrive_at).text,
                               cpu ? cpu : "none");
    }
    g_autofree char *errors = problems_take_errors(desk.decoder.problems);
    g_autofree char *warnings = problems_take_warnings(desk.decoder.problems);
    if (row->message)
        assert_contains(errors ? errors : warnings, row->message);
    else
        assert_string_equal(errors ? errors : warnings ? warnings : "", "");
    assert_string_equal(nodes->str, row->nodes);
}

static void traces_share_the_earliest_date(G_GNUC_UNUSED void **state)
{
    g_auto(Desk) desk = desk_new(PROBLEMS_STRICT);
    const char *texts[] = {"name,start_at,cpu\na,2024-03-02,1", "name,start_at,cpu\nb,2024-03-01,1",
                           NULL};
    Input input;
    load_traces(&desk, NODE_TEMPLATE, texts, &input);
    assert_int_equal(input.objects.at[0]->annotations->arrive_at, DAY);
    assert_int_equal(input.objects.at[1]->annotations->arrive_at, 0);
}

static void cells_take_the_type_of_their_field(G_GNUC_UNUSED void **state)
{
    g_auto(Desk) desk = desk_new(PROBLEMS_STRICT);
    Input input;
    load_traces(
        &desk,
        "{apiVersion: v1, kind: Node, metadata: {name: 'n${id}', labels: {'k${id}': '${id}'}, "
        "annotations: {a: '$${id} ${list}'}}, spec: {unschedulable: '${off}', taints: [{key: "
        "'${taint}'}]}, status: {capacity: {pods: 9}}}",
        (const char *[]){"id,off,taint,list\n1,TRUE,,\"80,443\"", NULL}, &input);
    assert_int_equal(input.objects.count, 1);
    g_autofree char *source = value_to_json(object_source(desk.arena, input.objects.at[0]));
    assert_contains(g_strdelimit(source, "\"", '\''),
                    "{'name':'n1','labels':{'k1':'1'},'annotations':{'a':'${id} "
                    "80,443'}},'spec':{'unschedulable':true,'taints':[]}");
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, commands, decode_command);
    ADD_TEST(tests, a_logged_apply_keeps_each_member);
    ADD_ROWS(tests, uploads, refuse_upload);
    ADD_TEST(tests, settings_become_part_of_the_scenario);
    ADD_ROWS(tests, refusals, refuse_input);
    ADD_ROWS(tests, tables, read_table);
    ADD_TEST(tests, traces_share_the_earliest_date);
    ADD_TEST(tests, cells_take_the_type_of_their_field);
    return tests_run(tests);
}
