#include "snapshot/shapes.h"

#include "snapshot/codec.h"

/* clang-format off */
SAVED_FORM(requirement_form, Requirement,
    REQUIRED("key", Requirement, key, TEXT),
    OPTIONAL("operator", Requirement, op, WORD, .words = "In NotIn Exists DoesNotExist Gt Lt"),
    OPTIONAL("values", Requirement, values, TEXTS));
SAVED_FORM(selector_form, Selector,
    OPTIONAL("matchExpressions", Selector, requirements, LIST, .form = &requirement_form));
SAVED_FORM(node_term_form, NodeTerm,
    OPTIONAL("matchExpressions", NodeTerm, labels, LIST, .form = &requirement_form),
    OPTIONAL("matchFields", NodeTerm, fields, LIST, .form = &requirement_form),
    OPTIONAL("weight", NodeTerm, weight, INTEGER));
SAVED_FORM(toleration_form, Toleration,
    OPTIONAL("key", Toleration, key, TEXT),
    OPTIONAL("value", Toleration, value, TEXT),
    OPTIONAL("effect", Toleration, effects, WORD,
             .words = "None NoSchedule PreferNoSchedule AnySchedule NoExecute Hard NotNoSchedule Any"),
    OPTIONAL("milliseconds", Toleration, seconds, INTEGER));
SAVED_FORM(node_rules_form, NodeRules,
    OPTIONAL("nodeSelector", NodeRules, node_selector, LABELS),
    OPTIONAL("required", NodeRules, affinity.required, LIST, .form = &node_term_form),
    OPTIONAL("preferred", NodeRules, affinity.preferred, LIST, .form = &node_term_form),
    OPTIONAL("tolerations", NodeRules, tolerations, LIST, .form = &toleration_form),
    OPTIONAL("images", NodeRules, images, TEXTS),
    OPTIONAL("zeroRequests", NodeRules, zero_requests, TEXTS),
    OPTIONAL("nodeName", NodeRules, node_name, TEXT),
    OPTIONAL("schedulerName", NodeRules, scheduler_name, TEXT));
SAVED_FORM(host_port_form, HostPort,
    REQUIRED("address", HostPort, address, TEXT),
    OPTIONAL("port", HostPort, port, INTEGER),
    OPTIONAL("protocol", HostPort, protocol, WORD, .words = "TCP UDP SCTP"));
SAVED_FORM(spread_form, SpreadConstraint,
    REQUIRED("topologyKey", SpreadConstraint, key, TEXT),
    OPTIONAL("selector", SpreadConstraint, selector, STRUCT, .form = &selector_form),
    OPTIONAL("maxSkew", SpreadConstraint, max_skew, INTEGER),
    OPTIONAL("minDomains", SpreadConstraint, min_domains, INTEGER),
    OPTIONAL("whenUnsatisfiable", SpreadConstraint, hard, WORD,
             .words = "ScheduleAnyway DoNotSchedule"),
    OPTIONAL("nodeAffinityPolicy", SpreadConstraint, honors_affinity, WORD,
             .words = "Ignore Honor"),
    OPTIONAL("nodeTaintsPolicy", SpreadConstraint, honors_taints, WORD, .words = "Ignore Honor"));
SAVED_FORM(pod_term_form, PodTerm,
    REQUIRED("topologyKey", PodTerm, key, TEXT),
    OPTIONAL("selector", PodTerm, selector, STRUCT, .form = &selector_form),
    OPTIONAL("namespaces", PodTerm, namespaces, TEXTS),
    OPTIONAL("namespaceSelector", PodTerm, namespace_selector, STRUCT, .form = &selector_form),
    OPTIONAL("weight", PodTerm, weight, INTEGER));
SAVED_FORM(pod_affinity_form, PodAffinity,
    OPTIONAL("required", PodAffinity, required, LIST, .form = &pod_term_form),
    OPTIONAL("forbidden", PodAffinity, forbidden, LIST, .form = &pod_term_form),
    OPTIONAL("preferred", PodAffinity, preferred, LIST, .form = &pod_term_form));
SAVED_FORM(life_form, PodLife,
    OPTIONAL("readyAfter", PodLife, ready_after, TIME),
    OPTIONAL("deadline", PodLife, deadline, TIME),
    OPTIONAL("deletionCost", PodLife, deletion_cost, INTEGER));

SAVED_FORM(shape_form, Shape,
    OPTIONAL("namespace", Shape, ns, TEXT),
    OPTIONAL("labels", Shape, labels, LABELS),
    OPTIONAL("ownerSelector", Shape, owner_selector, STRUCT, .form = &selector_form),
    OPTIONAL("gates", Shape, gates, TEXTS),
    OPTIONAL("request", Shape, request, AMOUNTS),
    OPTIONAL("summaryRequest", Shape, summary_request, AMOUNTS),
    OPTIONAL("scoredIncoming", Shape, scored_incoming, AMOUNTS),
    OPTIONAL("scoredBound", Shape, scored_bound, AMOUNTS),
    OPTIONAL("storageLimit", Shape, storage_limit, INTEGER),
    REQUIRED("nodeRules", Shape, rules, STRUCT, .form = &node_rules_form),
    OPTIONAL("hostPorts", Shape, ports, LIST, .form = &host_port_form),
    OPTIONAL("spread", Shape, spread, LIST, .form = &spread_form),
    OPTIONAL("podAffinity", Shape, affinity, STRUCT, .form = &pod_affinity_form),
    OPTIONAL("life", Shape, life, STRUCT, .form = &life_form),
    OPTIONAL("graceMilliseconds", Shape, grace, INTEGER),
    OPTIONAL("priority", Shape, priority, INTEGER),
    OPTIONAL("preemptionPolicy", Shape, never_preempts, WORD,
             .words = "PreemptLowerPriority Never"),
    OPTIONAL("qos", Shape, qos, WORD, .words = "BestEffort Burstable Guaranteed"));
/* clang-format on */

void shape_write(JsonWriter *json, const Shape *shape)
{
    Saving saving = {.json = *json};
    json_begin_object(&saving.json, NULL);
    fields_save(&saving, &shape_form, shape, NULL);
    json_end_object(&saving.json);
    *json = saving.json;
}

const Shape *shape_read(Pool *pool, const Value *value)
{
    g_autoptr(Arena) arena = arena_new();
    Restoring restoring = {.pool = pool, .arena = arena};
    Shape shape = {0};
    bool is_sound = fields_restore(&restoring, value, &shape_form, &shape);
    g_free(restoring.damage);
    return is_sound ? shape_share(pool, &shape) : NULL;
}
