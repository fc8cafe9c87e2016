/* result_json.c - the result of a run, and its parts. */
#include "report/result_json.h"

#include "report/listing.h"
#include "report/name_order.h"
#include "scheduler/cluster/estimate.h"

#include <math.h>
#include <string.h>

void json_texts(JsonWriter *json, const char *key, Texts texts)
{
    json_begin_list(json, key);
    FOR_EACH (text, texts)
        json_string(json, NULL, *text);
    json_end_list(json);
}

void json_labels(JsonWriter *json, const char *key, Labels labels)
{
    json_begin_object(json, key);
    FOR_EACH (label, labels)
        json_string(json, label->key, label->value);
    json_end_object(json);
}

void json_flavors(JsonWriter *json, const char *key, SetFlavors flavors)
{
    json_begin_object(json, key);
    for (size_t set = 0; set < flavors.count; set++)
        FOR_EACH (flavor, flavors.at[set])
            if (!flavors_precede(flavors, set, flavor->key))
                json_string(json, flavor->key, flavor->value);
    json_end_object(json);
}

static void write_amount(JsonWriter *json, Sym resource, int64_t amount)
{
    if (amount && resource == SYM_CPU)
        json_thousandths(json, resource, amount);
    else if (amount)
        json_integer(json, resource, amount);
}

static void write_flavors_by_group(JsonWriter *json, FlavorsByGroup all)
{
    json_begin_list(json, "flavorsByGroup");
    FOR_EACH (some, all) {
        json_begin_object(json, NULL);
        json_integer(json, "groups", some->groups);
        json_labels(json, "flavors", some->flavors);
        json_end_object(json);
    }
    json_end_list(json);
}

static void write_pod_set(JsonWriter *json, const ShownSet *set)
{
    json_begin_object(json, NULL);
    json_string(json, "name", set->name);
    json_integer(json, "count", set->count);
    json_begin_object(json, "requests");
    FOR_EACH (amount, set->request)
        if (amount->resource != SYM_PODS)
            write_amount(json, amount->resource, amount->value);
    json_end_object(json);
    json_labels(json, "flavors", set->flavors);
    if (set->by_group.count > 0)
        write_flavors_by_group(json, set->by_group);
    json_end_object(json);
}

void json_pod_sets(JsonWriter *json, const char *key, ShownSets sets)
{
    json_begin_list(json, key);
    FOR_EACH (set, sets)
        write_pod_set(json, set);
    json_end_list(json);
}

void json_work_done(JsonWriter *json, const char *key, WorkDone progress)
{
    if (!progress.is_told)
        return;
    json_begin_object(json, key);
    json_seconds(json, "done", progress.done);
    json_seconds(json, "total", progress.total);
    json_seconds(json, "checkpoint", progress.saved);
    json_seconds(json, "checkpointEvery", progress.interval);
    json_end_object(json);
}

void json_checks(JsonWriter *json, const char *key, const Check *checks, size_t count)
{
    json_begin_object(json, key);
    for (size_t i = 0; i < count; i++)
        json_string(json, checks[i].name, check_state_name(checks[i].state));
    json_end_object(json);
}

void json_binding_clusters(JsonWriter *json, const char *key, const Binding *binding)
{
    g_autoptr(GArray) clusters = binding_clusters(binding);
    json_begin_object(json, key);
    for (size_t i = 0; i < clusters->len; i++) {
        const Assignment *assignment = &g_array_index(clusters, Assignment, i);
        json_integer(json, assignment->cluster->name,
                     binding_pods_of(binding, assignment->replicas));
    }
    json_end_object(json);
}

void json_binding_standing(JsonWriter *json, Engine *engine, const Binding *binding, Arena *arena)
{
    json_string(json, "state", binding_state_name(binding->status.state));
    json_string(json, "message", engine_binding_message(engine, binding, arena));
    json_integer(json, "priority", binding_priority(binding));
    json_string(json, "policy", binding_policy_name(binding));
    json_integer(json, "replicas", binding_shown_replicas(binding));
    json_pod_sets(json, "podSets", engine_shown_sets(engine, binding, arena));
    json_work_done(json, "progress", engine_work_done(engine, binding));
    json_binding_clusters(json, "clusters", binding);
    json_texts(json, "gates", binding->spec.gates);
    json_checks(json, "checks", binding->admission.checks, binding->admission.check_count);
    json_integer(json, "attempt", binding->admission.attempt);
    json_flavors(json, "flavors", binding_shown_flavors(binding));
    json_texts(json, "victims", list_victims(binding, arena));
    json_integer(json, "evictions", binding->admission.evictions);
}

static int64_t count_active_pods(const Binding *binding)
{
    int64_t active = 0;
    FOR_EACH_WORK (work, binding)
        active += work_counts(work).active;
    return active;
}

void json_binding(JsonWriter *json, const char *key, Engine *engine, const Binding *binding,
                  Arena *arena)
{
    json_begin_object(json, key);
    json_string(json, "name", binding->name);
    json_string(json, "cluster", binding->spec.home ? binding->spec.home->name : NULL);
    json_binding_standing(json, engine, binding, arena);
    json_integer(json, "activePods", count_active_pods(binding));
    json_integer(json, "readyPods", binding_ready_pods(binding));
    json_seconds(json, "arrivedAt", binding->spec.arrived_at);
    json_seconds(json, "startedAt", binding->status.started_at);
    json_seconds(json, "finishedAt", binding->life.finished_at);
    json_end_object(json);
}

void json_pod_place(JsonWriter *json, const Pod *pod)
{
    const Node *node = pod_shown_node(pod);
    json_string(json, "cluster", pod->work->cluster->name);
    json_string(json, "node", node ? node->object->name : NULL);
    json_string(json, "nominatedNode", pod->nominated ? pod->node->object->name : NULL);
}

void json_pod(JsonWriter *json, const char *key, Engine *engine, const Pod *pod, Arena *arena)
{
    json_begin_object(json, key);
    json_string(json, "name", pod_name(pod).text);
    json_string(json, "binding", pod->work->binding->name);
    json_string(json, "podSet", binding_set_name(pod->work->binding, pod->set));
    json_pod_place(json, pod);
    json_string(json, "state", pod_state_name(pod_shown_state(pod)));
    json_bool(json, "ready", pod_shows_ready(pod));
    json_texts(json, "gates", pod->shape->gates);
    json_string(json, "message", engine_pod_message(engine, pod, arena));
    json_end_object(json);
}

static void write_amounts(JsonWriter *json, const char *key, const GArray *usage, bool requested)
{
    json_begin_object(json, key);
    for (size_t i = 0; i < usage->len; i++) {
        const Total *total = &g_array_index(usage, Total, i);
        write_amount(json, total->resource, requested ? total->requested : total->allocatable);
    }
    json_end_object(json);
}

static void json_cluster(JsonWriter *json, const char *key, const Cluster *cluster)
{
    g_autoptr(GArray) usage = cluster_usage(cluster);
    json_begin_object(json, key);
    json_string(json, "name", cluster->name);
    json_bool(json, "ready", cluster_is_ready(cluster));
    json_integer(json, "nodes", (int64_t)cluster->node_count);
    write_amounts(json, "allocatable", usage, false);
    write_amounts(json, "requested", usage, true);
    json_end_object(json);
}

static void write_unit_hours(JsonWriter *json, const char *key, const GArray *costs, bool idle)
{
    json_begin_object(json, key);
    for (size_t i = 0; i < costs->len; i++) {
        const ResourceCost *cost = &g_array_index(costs, ResourceCost, i);
        double hours = unit_hours(idle ? cost->idle : cost->lost);
        if (hours > 0)
            json_double(json, cost->resource, round(hours * 1e6) / 1e6);
    }
    json_end_object(json);
}

static void write_preemption(JsonWriter *json, const Engine *engine)
{
    const Tally *tally = engine_tally(engine);
    g_autoptr(GArray) costs = engine_costs(engine);
    json_begin_object(json, "preemption");
    json_integer(json, "victims", tally->victims);
    json_integer(json, "needless", tally->needless);
    json_integer(json, "podVictims", tally->pod_victims);
    json_seconds(json, "lostSeconds", tally->lost);
    write_unit_hours(json, "lostByResource", costs, false);
    write_unit_hours(json, "idleByResource", costs, true);
    json_end_object(json);
}

void json_summary(JsonWriter *json, const char *key, Engine *engine)
{
    const Tally *tally = engine_tally(engine);
    json_begin_object(json, key);
    json_begin_object(json, "bindings");
    for (BindingState state = 0; state < BINDING_STATE_COUNT; state++)
        if (tally->bindings[state])
            json_integer(json, binding_state_name(state), tally->bindings[state]);
    json_end_object(json);
    json_begin_object(json, "pods");
    for (PodState state = 0; state < POD_STATE_COUNT; state++)
        if (tally->pods[state])
            json_integer(json, pod_state_name(state), tally->pods[state]);
    json_end_object(json);

    Waits waits = engine_waits(engine);
    json_begin_object(json, "wait");
    json_seconds(json, "p50", waits.p50);
    json_seconds(json, "p95", waits.p95);
    json_seconds(json, "max", waits.max);
    json_end_object(json);
    write_preemption(json, engine);
    if (engine_scenario(engine)->estimator != ESTIMATOR_EXACT)
        json_integer(json, "stranded", engine_stranded(engine));
    json_end_object(json);
}

void json_settings(JsonWriter *json, const char *key, const Scenario *scenario)
{
    json_begin_object(json, key);
    json_integer(json, "seed", (int64_t)scenario->seed);
    json_seconds(json, "until", scenario->until);
    json_string(json, "estimator", estimator_name(scenario->estimator));
    if (scenario->preemptors == PREEMPTORS_ANNOTATED)
        json_null(json, "bindingPreemption");
    else
        json_bool(json, "bindingPreemption", scenario->preemptors == PREEMPTORS_ALL);
    if (scenario->failover_after == NEVER)
        json_string(json, "failoverAfter", "never");
    else
        json_seconds(json, "failoverAfter", scenario->failover_after);
    json_string(json, "preemptionTiming", preemption_timing_name(scenario->preemption_timing));
    json_seconds(json, "checkTimeout", scenario->check_timeout);
    json_begin_object(json, "checkRetry");
    json_seconds(json, "delay", scenario->retry_delay);
    json_integer(json, "limit", scenario->retry_limit);
    json_end_object(json);
    json_end_object(json);
}

static void write_expectations(JsonWriter *json, Expectations expectations)
{
    json_begin_list(json, "expectations");
    FOR_EACH (expectation, expectations) {
        json_begin_object(json, NULL);
        json_seconds(json, "at", expectation->at);
        json_bool(json, "ok", expectation->ok);
        json_string(json, "message", expectation->message ? expectation->message : "");
        json_string(json, "place", expectation->place);
        json_end_object(json);
    }
    json_end_list(json);
}

static void begin_result(JsonWriter *json, const char *key, Engine *engine)
{
    json_begin_object(json, key);
    json_seconds(json, "time", engine_now(engine));
    json_settings(json, "settings", engine_scenario(engine));
    json_summary(json, "summary", engine);
    json_begin_list(json, "clusters");
    ClusterList clusters = engine_clusters(engine);
    FOR_EACH (cluster, clusters)
        json_cluster(json, NULL, *cluster);
    json_end_list(json);
}

static void end_result(JsonWriter *json, const Engine *engine)
{
    write_expectations(json, engine_expectations(engine));
    json_end_object(json);
}

struct ResultWriter {
    Engine *engine;
    JsonWriter json;
    NameOrder *order; /* of the list that is being written; NULL before the first */
    bool is_at_pods;
    Arena *scratch;
};

ResultWriter *result_writer_new(Engine *engine)
{
    ResultWriter *writer = g_new(ResultWriter, 1);
    *writer = (ResultWriter){.engine = engine, .scratch = arena_new()};
    return writer;
}

void result_writer_free(ResultWriter *writer)
{
    name_order_free(writer->order);
    arena_free(writer->scratch);
    g_free(writer);
}

static void begin_list(ResultWriter *writer, JsonWriter *json, bool of_pods)
{
    name_order_free(writer->order);
    writer->order = (of_pods ? name_order_of_pods : name_order_of_bindings)(writer->engine);
    writer->is_at_pods = of_pods;
    json_begin_list(json, of_pods ? "pods" : "bindings");
}

/* False after the last list. */
static bool write_more_of_lists(ResultWriter *writer, JsonWriter *json)
{
    if (!writer->order)
        begin_list(writer, json, false);
    if (name_order_sort_more(writer->order))
        return true;
    const void *item = name_order_next(writer->order);
    arena_reset(writer->scratch);
    if (!item)
        json_end_list(json);
    else if (writer->is_at_pods)
        json_pod(json, NULL, writer->engine, item, writer->scratch);
    else
        json_binding(json, NULL, writer->engine, item, writer->scratch);
    if (item || writer->is_at_pods)
        return item != NULL;
    begin_list(writer, json, true);
    return true;
}

bool result_writer_write_more(ResultWriter *writer, GString *out)
{
    writer->json.out = out;
    if (!writer->order)
        begin_result(&writer->json, NULL, writer->engine);
    if (write_more_of_lists(writer, &writer->json))
        return true;
    end_result(&writer->json, writer->engine);
    return false;
}

void json_result(JsonWriter *json, const char *key, Engine *engine, const ResultOptions *options)
{
    ResultWriter *writer = result_writer_new(engine);
    begin_result(json, key, engine);
    while (!options->summary_only && write_more_of_lists(writer, json))
        if (options->drain)
            options->drain(json->out, options->context);
    end_result(json, engine);
    result_writer_free(writer);
}
