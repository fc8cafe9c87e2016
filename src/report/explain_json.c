/* explain_json.c - why a pod or a binding is where it is, and how many more replicas would fit. */
#include "report/result_json.h"

#include "report/listing.h"

static void write_reason_counts(JsonWriter *json, const char *key, ReasonCounts counts)
{
    json_begin_object(json, key);
    FOR_EACH (count, counts)
        json_integer(json, count->reason, (int64_t)count->nodes);
    json_end_object(json);
}

static void write_node(JsonWriter *json, const NodeVerdict *verdict)
{
    json_begin_object(json, NULL);
    json_string(json, "name", verdict->node);
    json_bool(json, "feasible", !verdict->plugin);
    if (verdict->plugin) {
        json_string(json, "plugin", verdict->plugin);
        json_texts(json, "reasons", verdict->reasons);
        json_string(json, "shortfall", verdict->shortfall);
    } else {
        json_begin_object(json, "scores");
        FOR_EACH (score, verdict->scores)
            json_integer(json, score->plugin, score->score);
        json_end_object(json);
        json_integer(json, "total", verdict->total);
    }
    json_end_object(json);
}

void json_pod_explanation(JsonWriter *json, const char *key, const PodExplanation *explanation,
                          const Scenario *scenario)
{
    const NodeExplanation *attempt = explanation->nodes;
    json_begin_object(json, key);
    json_string(json, "pod", explanation->pod);
    json_string(json, "cluster", explanation->cluster);
    json_seconds(json, "at", explanation->at);
    json_string(json, "node", attempt->chosen);
    json_string(json, "message", attempt->message);
    json_begin_list(json, "nodes");
    FOR_EACH (verdict, attempt->nodes)
        write_node(json, verdict);
    json_end_list(json);
    if (attempt->preemption_node) {
        json_begin_object(json, "preemption");
        json_string(json, "node", attempt->preemption_node);
        json_texts(json, "victims", attempt->victims);
        json_end_object(json);
    } else {
        json_null(json, "preemption");
    }
    json_settings(json, "settings", scenario);
    json_end_object(json);
}

static void write_misfit(JsonWriter *json, const Misfit *misfit, const char *only_set)
{
    if (!misfit_is_found(misfit))
        return;
    json_begin_object(json, "misfit");
    json_string(json, "podSet", misfit->name || !misfit->needed ? misfit->name : only_set);
    json_integer(json, "needed", misfit->needed);
    json_integer(json, "room", misfit->room);
    json_bool(json, "fitsAlone", misfit->fits_alone);
    json_end_object(json);
}

static void write_member(JsonWriter *json, const MemberExplanation *member, const char *first_set)
{
    const ClusterVerdict *verdict = &member->verdict;
    json_begin_object(json, NULL);
    json_string(json, "name", verdict->cluster->name);
    json_bool(json, "feasible", !verdict->plugin);
    if (verdict->plugin) {
        json_string(json, "plugin", verdict->plugin);
        json_texts(json, "reasons", (Texts){&verdict->reason, 1});
    }
    json_bool(json, "selected", verdict->selected);
    json_integer(json, "available", MAX(verdict->available, 0));
    json_integer(json, "exact", MAX(member->exact, 0));
    json_integer(json, "assigned", verdict->assigned);
    json_integer(json, "feasibleNodes", (int64_t)member->feasible_nodes);
    write_reason_counts(json, "nodes", member->refusals);
    write_reason_counts(json, "endedBy", member->ends);
    write_misfit(json, &member->misfit, first_set);
    json_end_object(json);
}

void json_binding_explanation(JsonWriter *json, const char *key,
                              const BindingExplanation *explanation, const Scenario *scenario)
{
    json_begin_object(json, key);
    json_string(json, "binding", explanation->binding);
    json_seconds(json, "at", explanation->at);
    json_string(json, "state", binding_state_name(explanation->state));
    json_string(json, "message", explanation->message ? explanation->message : "");
    json_string(json, "policy", explanation->policy);
    json_string(json, "affinityName", explanation->affinity_name);
    json_string(json, "estimator", estimator_name(explanation->estimator));
    json_integer(json, "replicas", explanation->replicas);
    json_pod_sets(json, "podSets", explanation->sets);
    json_work_done(json, "progress", explanation->progress);
    json_integer(json, "priority", explanation->priority);
    json_begin_list(json, "clusters");
    FOR_EACH (member, explanation->members)
        write_member(json, member, explanation->sets.at->name);
    json_end_list(json);
    json_string(json, "quota", explanation->quota);
    json_texts(json, "gates", explanation->gates);
    json_flavors(json, "flavors", explanation->flavors);
    json_checks(json, "checks", explanation->checks.at, explanation->checks.count);
    json_texts(json, "plannedNodes", explanation->planned_nodes);
    json_texts(json, "victims", explanation->victims);
    json_texts(json, "holdingChecks", explanation->holding_checks);
    if (scenario)
        json_settings(json, "settings", scenario);
    json_end_object(json);
}

/* Only an indivisible binding has copies, or groups, apart from its replicas. */
static void write_room(JsonWriter *json, const Binding *binding, int64_t copies)
{
    json_integer(json, "replicas", copies * capacity_pods_of_one(binding));
    if (binding->is_indivisible)
        json_integer(json, capacity_is_in_groups(binding) ? "groups" : "copies", copies);
}

void json_capacity(JsonWriter *json, const char *key, Engine *engine, const Binding *binding,
                   Capacities capacities)
{
    json_begin_object(json, key);
    json_string(json, "binding", binding->name);
    json_seconds(json, "at", engine_now(engine));
    write_room(json, binding, capacity_total(binding, capacities));
    g_autoptr(Arena) arena = arena_new();
    json_pod_sets(json, "podSets", engine_shown_sets(engine, binding, arena));
    json_begin_list(json, "clusters");
    FOR_EACH (capacity, capacities) {
        json_begin_object(json, NULL);
        json_string(json, "name", capacity->cluster->name);
        write_room(json, binding, capacity->copies);
        json_string(json, "excluded", capacity->excluded);
        write_reason_counts(json, "endedBy", capacity->ends);
        write_misfit(json, &capacity->misfit, binding_set_name(binding, 0));
        json_end_object(json);
    }
    json_end_list(json);
    json_settings(json, "settings", engine_scenario(engine));
    json_end_object(json);
}
