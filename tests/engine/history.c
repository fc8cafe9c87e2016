/* history.c - puts a history together: a few themes, a fleet, quotas, workloads, and steps. */
#include "engine/history.h"

#include "engine/history_dump.h"
#include "engine/history_rules.h"
#include "engine/history_themes.h"

/* With the rest of the last episode, the steps must still have a bit each in a uint64_t. */
enum { MOST_STEPS = 32 };

static const char *const settings[] = {
    "seed: <0|0|1|2>",
    "estimator: <null|null|Exact|Exact|Accurate|General>",
    "bindingPreemption: <null|null|true|true|true|false>",
    "failoverAfter: $failover_after",
    "preemptionTiming: <PerCheck|PerCheck|PerCheck|Eager|Deferred>",
    "checkTimeout: <0s|0s|150s>",
    "checkRetry: {delay: <0s|30s|60s>, limit: <1|3>}",
    "suspend: [<|||||||{labelSelector: {matchLabels: {app: $app}}}>]",
};

#define PRIORITY(name, rest)                                                                       \
    "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: " name "}, " rest "}"
#define CHECK(name, policy)                                                                        \
    KUEUE "AdmissionCheck, metadata: {name: " name                                                 \
          "}, spec: {controllerName: test, preemptionPolicy: " policy "}}"

static const char *const common_objects[] = {
    PRIORITY("low", "value: 10"),
    PRIORITY("mid", "value: 20"),
    PRIORITY("high", "value: 100"),
    PRIORITY("polite", "value: 50, preemptionPolicy: Never"),
    CHECK("deferring-a", "AfterCheckPassedOrOnDemand"),
    CHECK("deferring-b", "AfterCheckPassedOrOnDemand"),
    CHECK("anytime", "Anytime"),
    ("{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: budget}, spec: "
     "{selector: "
     "{matchLabels: {app: $app}}, <minAvailable|maxUnavailable>: <0|1|2>}}"),
};

static const char *const quota_objects[] = {
    KUEUE "WorkloadPriorityClass, metadata: {name: rush}, value: 60}",
    KUEUE "ResourceFlavor, metadata: {name: plain}}",
    KUEUE "ResourceFlavor, metadata: {name: spare}}",
    KUEUE "ResourceFlavor, metadata: {name: small}, spec: {nodeLabels: {size: small}}}",
    KUEUE "ResourceFlavor, metadata: {name: big}, spec: {nodeLabels: {size: big}"
          "<||, tolerations: [{key: special, operator: Exists}]>}}",
    KUEUE "Cohort, metadata: {name: inner}, spec: {parentName: top<|, $groups>}}",
};

typedef struct {
    History *history;
    Grammar *grammar;
    GPtrArray *themes;
    GPtrArray *kinds; /* of the workloads w0, w1 and so on */
    GArray *arrivals; /* int64_t: theirs, in seconds */
    int64_t now;      /* when the episode that is being drawn begins */
    GArray *nodes;    /* NodeRoom */
    int64_t members;
} Writer;

static void add_object(Writer *writer, const char *template)
{
    g_ptr_array_add(writer->history->objects, grammar_draw(writer->grammar, template));
}

static void add_settings(Writer *writer)
{
    static const char *const checks[] = {"deferring-a", "deferring-b", "anytime"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        g_ptr_array_add(writer->history->settings, grammar_draw(writer->grammar, settings[i]));
    GString *controllers = g_string_new("controllers: [");
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        grammar_define(writer->grammar, "name", checks[i]);
        grammar_append(writer->grammar, "<|$controller, |$controller, |$controller, >",
                       controllers);
    }
    g_ptr_array_add(writer->history->settings,
                    g_string_free(g_string_append_c(controllers, ']'), FALSE));
}

static void choose_themes(Writer *writer)
{
    Grammar *grammar = writer->grammar;
    int64_t least_members = 1;
    for (const Theme *theme = history_themes; theme->rules; theme++) {
        if (!grammar_one_in(grammar, theme->one_in))
            continue;
        g_ptr_array_add(writer->themes, (void *)theme);
        grammar_define_all(grammar, theme->rules);
        if (theme->needs_members)
            least_members = 2;
    }
    writer->members = grammar_between(grammar, least_members, MOST_MEMBERS);
}

/* One of the history's themes or, as often as any of them, a plain one. */
static const Theme *draw_theme(Writer *writer)
{
    static const Theme plain;
    int64_t index = grammar_between(writer->grammar, 0, writer->themes->len);
    return index < writer->themes->len ? writer->themes->pdata[index] : &plain;
}

static void add_pool(Writer *writer, int64_t member, const char *size)
{
    Grammar *grammar = writer->grammar;
    grammar_define(grammar, "size", size);
    int64_t count = grammar_fix_number(grammar, "node_count", "<1|1|2|3>");
    NodeRoom room = {.member = member};
    room.cores = grammar_fix_number(grammar, "node_cores", "$cores");
    room.slots = grammar_fix_number(grammar, "node_slots", "$slots");
    add_object(writer, "$pool");
    for (int i = 0; i < count; i++) {
        g_snprintf(room.name, sizeof room.name, "m%d-%s-%d", (int)member, size, i);
        g_array_append_val(writer->nodes, room);
    }
}

static void add_fleet(Writer *writer)
{
    static const char *const members[MOST_MEMBERS] = {"m0", "<m0|m1>", "<m0|m1|m2>"};
    grammar_define(writer->grammar, "member", members[writer->members - 1]);
    for (int64_t i = 0; i < writer->members; i++) {
        grammar_define_number(writer->grammar, "name", "m", i);
        add_object(writer, "$cluster");
        add_pool(writer, i, "big");
        if (grammar_one_in(writer->grammar, 2))
            add_pool(writer, i, "small");
    }
}

static void add_policies(Writer *writer)
{
    Grammar *grammar = writer->grammar;
    grammar_define(grammar, "name", "all");
    grammar_define(grammar, "scope", "");
    grammar_define(grammar, "policy_placement",
                   grammar_fix(grammar, "fleet_placement", "$placement"));
    if (writer->members > 1 || !grammar_one_in(grammar, 3))
        add_object(writer, "$policy");
    grammar_define(grammar, "name", "some");
    grammar_fix(grammar, "scope", "labelSelector: {matchLabels: {app: $app}},");
    grammar_define(grammar, "policy_placement", "$placement");
    if (grammar_one_in(grammar, 2))
        add_object(writer, "$policy");
}

static void add_quotas(Writer *writer)
{
    static const char *const queues[] = {"qa", "qb", "qc"};
    static const char *const shares[] = {"", "<|$in_queue>", "<|$in_queue|$in_queue|$in_queue>",
                                         "$in_queue"};
    const char *share = shares[grammar_between(writer->grammar, 0, G_N_ELEMENTS(shares) - 1)];
    grammar_define(writer->grammar, "queued", share);
    if (!*share)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(quota_objects); i++)
        add_object(writer, quota_objects[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(queues); i++) {
        grammar_define(writer->grammar, "name", queues[i]);
        add_object(writer, "$cluster_queue");
        add_object(writer, "$local_queue");
    }
}

static void name_workload(Writer *writer, guint index)
{
    const char *kind = writer->kinds->pdata[index];
    grammar_define_number(writer->grammar, "name", "w", index);
    grammar_define(writer->grammar, "kind", kind);
    grammar_define(writer->grammar, "size_field",
                   g_str_equal(kind, "job") ? "parallelism" : "replicas");
}

static const char *lifetime_of(const char *kind)
{
    static const char *const ending[] = {"pod", "jobset", "pytorchjob", "render", NULL};
    return g_str_equal(kind, "job")        ? "$runs$copies$of_a_job$partial"
           : g_strv_contains(ending, kind) ? "$runs$copies"
                                           : "";
}

/* Names a new workload. */
static void begin_workload(Writer *writer, const char *kind_template, const char *arrival)
{
    Grammar *grammar = writer->grammar;
    int64_t seconds = writer->now + grammar_fix_number(grammar, "arrival", arrival);
    g_array_append_val(writer->arrivals, seconds);
    char *kind = grammar_draw(grammar, kind_template);
    g_ptr_array_add(writer->kinds, kind);
    name_workload(writer, writer->kinds->len - 1);
    grammar_fix(grammar, "own_app", "$app");
    grammar_define(grammar, "lifetime", lifetime_of(kind));
}

static char *draw_workload(Writer *writer, const char *arrival)
{
    Grammar *grammar = writer->grammar;
    const char *kind = draw_theme(writer)->kind;
    begin_workload(writer, kind ? kind : "$any_kind", arrival);
    grammar_define(grammar, "copies",
                   "<|||||berth.sim/copies: 3, <|berth.sim/arrive-every: 50, >>");
    bool is_partial = *grammar_fix(grammar, "partial", "$min_parallelism");
    grammar_define(grammar, "job_size",
                   is_partial ? "parallelism: <2|3|4|6>, <|completions: 8, >"
                              : "parallelism: $replicas, $job_policy");
    return grammar_draw(grammar, grammar_rule(grammar, grammar_rule(grammar, "kind")));
}

static void add_workloads(Writer *writer)
{
    Grammar *grammar = writer->grammar;
    Dump dump = {grammar, writer->history->objects, writer->nodes, writer->members};
    int64_t dumped = grammar_one_in(grammar, 3) ? grammar_between(grammar, 1, 5) : 0;
    grammar_define(grammar, "copies", "");
    for (int64_t i = 0; i < dumped; i++) {
        begin_workload(writer, "$dumped_kind", "0");
        dump_add_workload(&dump);
    }
    for (int64_t left = grammar_between(grammar, 4, 18 - 2 * dumped); left > 0; left--)
        g_ptr_array_add(writer->history->objects,
                        draw_workload(writer, "<0|0|0|20|50|$moment|$moment>"));
}

static bool has_arrived_as(const Writer *writer, guint index, const char *kind)
{
    return g_array_index(writer->arrivals, int64_t, index) <= writer->now &&
           g_str_equal(writer->kinds->pdata[index], kind);
}

/* Chooses what the next commands are about: if it can, a workload of such a kind that is there. */
static void aim(Writer *writer, const char *kind_template)
{
    Grammar *grammar = writer->grammar;
    g_autofree char *kind = kind_template ? grammar_draw(grammar, kind_template) : NULL;
    guint count = writer->kinds->len, index = (guint)grammar_between(grammar, 0, count - 1);
    for (guint i = 0; kind && i < count && !has_arrived_as(writer, index, kind); i++)
        index = (index + 1) % count;
    name_workload(writer, index);
    int64_t member = grammar_between(grammar, 0, writer->members - 1);
    grammar_define_number(grammar, "this_member", "m", member);
    grammar_define_number(grammar, "next_member", "m", (member + 1) % writer->members);
    int64_t node = grammar_between(grammar, 0, writer->nodes->len - 1);
    grammar_define(grammar, "host", g_array_index(writer->nodes, NodeRoom, node).name);
    grammar_fix(grammar, "this_node", "node/$host");
    grammar_fix(grammar, "this_policy", "propagationpolicy/default/<all|all|all|all|all|all|some>");
    grammar_define_number(grammar, "serial", "", grammar_between(grammar, 0, 1000000));
}

static void add_theme_objects(Writer *writer, const Theme *theme)
{
    if (!theme->objects)
        return;
    aim(writer, theme->kind);
    for (const char *const *name = theme->constants; name && *name; name++)
        grammar_fix(writer->grammar, *name, grammar_rule(writer->grammar, *name));
    g_autofree char *text = grammar_draw(writer->grammar, theme->objects);
    g_auto(GStrv) objects = g_strsplit(text, ";", -1);
    for (char **object = objects; *object; object++)
        g_ptr_array_add(writer->history->objects, g_strdup(*object));
}

static char *draw_command(Writer *writer)
{
    if (grammar_one_in(writer->grammar, 8)) {
        g_autofree char *workload = draw_workload(writer, "0");
        return g_strconcat("apply: ", workload, NULL);
    }
    aim(writer, NULL);
    return grammar_draw(writer->grammar, "$command");
}

/* Commands, with ';' between them. */
static char *draw_episode(Writer *writer)
{
    const Theme *theme = draw_theme(writer);
    if (theme->episode) {
        aim(writer, theme->kind);
        return grammar_draw(writer->grammar, theme->episode);
    }
    if (!grammar_one_in(writer->grammar, 10))
        return draw_command(writer);
    g_autofree char *first = draw_command(writer);
    g_autofree char *second = draw_command(writer);
    return g_strdup_printf("batch: [{%s}, {%s}]", first, second);
}

/* After the steps that are no later. */
static void insert_step(History *history, int64_t seconds, const char *command)
{
    guint index = history->steps->len;
    const char *other;
    while (index > 0 && history_step(history, index - 1, &other) > seconds)
        index--;
    g_ptr_array_insert(history->steps, (int)index, g_strdup_printf("%d %s", (int)seconds, command));
}

/* An episode takes its time, so that others begin in the middle of it. */
static void add_steps(Writer *writer)
{
    Grammar *grammar = writer->grammar;
    int64_t count = grammar_between(grammar, 0, MOST_STEPS);
    while (writer->history->steps->len < count) {
        writer->now += 10 * grammar_between(grammar, 0, 7);
        g_autofree char *episode = draw_episode(writer);
        g_auto(GStrv) commands = g_strsplit(episode, ";", -1);
        int64_t seconds = writer->now;
        for (char **command = commands; *command; command++) {
            insert_step(writer->history, seconds, *command);
            seconds += grammar_fix_number(grammar, "gap", "<0|10|10|30|50|70|120|320>");
        }
    }
}

History *history_new(uint64_t seed)
{
    History *history = g_new(History, 1);
    *history =
        (History){g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free),
                  g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(Grammar) grammar = grammar_new(seed);
    g_autoptr(GPtrArray) themes = g_ptr_array_new();
    g_autoptr(GPtrArray) kinds = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) arrivals = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(NodeRoom));
    Writer writer = {.history = history,
                     .grammar = grammar,
                     .themes = themes,
                     .kinds = kinds,
                     .arrivals = arrivals,
                     .nodes = nodes};
    grammar_define_all(grammar, history_rules);
    grammar_define_all(grammar, dump_rules);
    grammar_define(grammar, "checked", grammar_one_in(grammar, 3) ? "" : "<||$with_checks>");
    choose_themes(&writer);

    add_settings(&writer);
    for (size_t i = 0; i < G_N_ELEMENTS(common_objects); i++)
        add_object(&writer, common_objects[i]);
    add_fleet(&writer);
    add_policies(&writer);
    add_quotas(&writer);
    add_workloads(&writer);
    for (guint i = 0; i < themes->len; i++)
        add_theme_objects(&writer, themes->pdata[i]);
    add_steps(&writer);
    return history;
}

void history_free(History *history)
{
    g_ptr_array_unref(history->settings);
    g_ptr_array_unref(history->objects);
    g_ptr_array_unref(history->steps);
    g_free(history);
}

int64_t history_step(const History *history, guint index, const char **command)
{
    char *end;
    int64_t seconds = g_ascii_strtoll(history->steps->pdata[index], &end, 10);
    *command = end + 1;
    return seconds;
}

char *history_text(const History *history, const uint64_t *refused)
{
    GString *text = g_string_new("apiVersion: berth.sim/v1\nkind: Scenario\n");
    g_string_append_printf(text, "metadata: {name: history}\nspec:\n  until: %ds\n",
                           HISTORY_SECONDS);
    for (guint i = 0; i < history->settings->len; i++)
        g_string_append_printf(text, "  %s\n", (char *)history->settings->pdata[i]);
    g_string_append(text, "  steps:\n");
    for (guint i = 0; refused && i < history->steps->len; i++) {
        const char *command;
        int64_t seconds = history_step(history, i, &command);
        g_string_append_printf(text, "  - {at: %ds, %s%s}\n", (int)seconds, command,
                               *refused >> i & 1 ? ", refused: true" : "");
    }
    for (guint i = 0; i < history->objects->len; i++)
        g_string_append_printf(text, "---\n%s\n", (char *)history->objects->pdata[i]);
    return g_string_free(text, FALSE);
}
