/* warnings.c - a row matches what usually matters, and does not evaluate the other tool's policy,
 * so it may warn of one that is harmless. Warnings for a whole kind are in kinds.c. */
#include "manifest/lint/warnings.h"

#include <string.h>

/* A path is steps joined by dots, where "*" is any child and "**" is any depth. `values` is a list
 * of patterns, as are `keys`, `groups` and `kinds` below: spaces separate them, "*" matches any
 * text, and a backslash quotes it. */
typedef struct {
    const char *path, *values; /* NULL values: the field need only exist */
} Match;

enum { NEW_WORKLOADS = 1 << 0, NEW_NAMESPACES = 1 << 1 };

typedef struct {
    const char *text;
    unsigned sites;   /* WarningSite bits */
    unsigned objects; /* if not 0, only these; a dump's objects have been acted on already */
    const char *keys, *groups, *kinds;
    const char *each; /* the path to the rules, of which one must pass; NULL for the document */
    Match when, unless;
    Match scope; /* it must match only if present, since an absent list selects everything */
} Warning;

#define KUEUE "kueue.x-k8s.io/"
#define POD_KINDS "*\\* *Pod *Deployment *ReplicaSet *StatefulSet *DaemonSet *Job"
#define POD_RESOURCES "\\* \\*/\\* pods deployments replicasets statefulsets daemonsets jobs"
#define POD_GROUPS " \\* apps batch" /* the core group is the empty pattern */
#define CONSTRAINED "spec.matchConstraints.resourceRules.*.resources.*"

#define INJECTS "sidecar injection is not simulated: pods stay as they are written"
#define MUTATES "admission policies are not simulated: pods stay as they are written"
#define DENIES "admission policies are not simulated: no workload or pod is refused by one"

/* The rows with `keys` come first, so that a search by key can stop early. */
/* clang-format off */
static const Warning warnings[] = {
    {"this label is not simulated", IN_LABELS,
     .keys = KUEUE "max-exec-time-seconds " KUEUE "prebuilt-workload-name "
             "scheduling.x-k8s.io/pod-group pod-group.scheduling.sigs.k8s.io"},
    {"this annotation is not simulated", IN_ANNOTATIONS,
     .keys = KUEUE "podset-*-topology* " KUEUE "podset-slice-size "
             KUEUE "podset-group-name " KUEUE "elastic-job "
             KUEUE "admission-gated-by *.sigs.k8s.io/*exclusive-topology "
             "scheduler.alpha.kubernetes.io/node-selector openshift.io/node-selector "
             "scheduler.alpha.kubernetes.io/defaultTolerations scheduling.k8s.io/group-name "
             "scheduler.alpha.kubernetes.io/tolerationsWhitelist"},
    {"ignored: this is a label, not an annotation", IN_ANNOTATIONS,
     .keys = KUEUE "queue-name " KUEUE "priority-class"},
    {"Helm does not run this hook on install, but here it runs as any workload; "
     "`helm template --no-hooks` leaves hooks out", IN_ANNOTATIONS, NEW_WORKLOADS,
     .keys = "helm.sh/hook", .unless.values = "*install* *upgrade*"},
    {INJECTS, IN_LABELS | IN_ANNOTATIONS, NEW_WORKLOADS | NEW_NAMESPACES,
     .keys = "*/inject *injection", .when.values = "enabled true"},
    {INJECTS, IN_LABELS | IN_ANNOTATIONS, NEW_NAMESPACES, .keys = "istio.io/rev"},
    {"a resize is not simulated: the pod holds what its spec asks for", IN_CONDITIONS,
     .keys = "PodResize*", .when.values = "True"},
    {"ReplicaFailure is not simulated: the pods that the cluster refused are made", IN_CONDITIONS,
     .keys = "ReplicaFailure", .when.values = "True"},

    {"webhooks are not simulated: pods stay as they are written",
     .kinds = "MutatingWebhookConfiguration", .each = "webhooks.*.rules.*",
     .when = {"resources.*", POD_RESOURCES}, .scope = {"apiGroups.*", POD_GROUPS}},
    {"webhooks are not simulated: no workload or pod is refused by one",
     .kinds = "ValidatingWebhookConfiguration", .each = "webhooks.*.rules.*",
     .when = {"resources.*", POD_RESOURCES}, .scope = {"apiGroups.*", POD_GROUPS}},
    {MUTATES, .kinds = "*Mutating*Policy", .scope = {CONSTRAINED, POD_RESOURCES}},
    {DENIES, .kinds = "*Validating*", .when = {CONSTRAINED, POD_RESOURCES},
     .scope = {"spec.validationActions.*", "Deny"}},

    {MUTATES, .groups = "mutations.gatekeeper.sh", .kinds = "Assign AssignMetadata ModifySet"},
    {DENIES, .groups = "constraints.gatekeeper.sh", .scope = {"spec.match.**.kinds.*", POD_KINDS},
     .unless = {"spec.enforcementAction", "dryrun warn"}},

    {MUTATES, .groups = "*kyverno.io", .each = "spec.rules.*", .when.path = "mutate",
     .scope = {"match.**.kinds.*", POD_KINDS}},
    {MUTATES, .groups = "*kyverno.io",
     .when = {"spec.rules.*.generate.kind", "LimitRange ResourceQuota"}},
    {DENIES, .groups = "*kyverno.io", .when = {"spec.**", "Enforce enforce"}},
};
/* clang-format on */

/* The pattern ends at a space, so that a list needs no splitting; that rules out fnmatch(). */
static bool matches_first(const char *pattern, const char *text)
{
    for (; *pattern != '*'; pattern++, text++) {
        if (*pattern == ' ' || *pattern == '\0')
            return *text == '\0';
        pattern += *pattern == '\\';
        if (*pattern != *text)
            return false;
    }
    while (!matches_first(pattern + 1, text))
        if (*text++ == '\0')
            return false;
    return true;
}

/* NULL patterns match everything. */
static bool matches(const char *patterns, const char *text)
{
    for (const char *at = patterns; at && text; at = strchr(at, ' '), at += at != NULL)
        if (matches_first(at, text))
            return true;
    return !patterns;
}

typedef bool ValueTest(const Value *value, const void *context);

/* Whether the test holds for some value that the path leads to. */
static bool any_at(const Value *value, const char *path, ValueTest *test, const void *context)
{
    if (!path)
        return test(value, context);
    size_t length = strcspn(path, ".");
    const char *rest = path[length] ? path + length + 1 : NULL;
    bool is_deep = g_str_has_prefix(path, "**");
    if (is_deep && any_at(value, rest, test, context))
        return true;
    VALUE_FOR_EACH (child, value) {
        bool is_named = child->key && strncmp(child->key, path, length) == 0 && !child->key[length];
        if ((is_named || *path == '*') && any_at(child, is_deep ? path : rest, test, context))
            return true;
    }
    return false;
}

static bool value_matches(const Value *value, const void *patterns)
{
    return matches(patterns, value_text(value));
}

static bool has_match(const Value *rule, Match match)
{
    return any_at(rule, match.path, value_matches, match.values);
}

static bool rule_passes(const Value *rule, const void *warning)
{
    const Warning *row = warning;
    return has_match(rule, row->when) && !(row->unless.path && has_match(rule, row->unless)) &&
           (has_match(rule, row->scope) || !has_match(rule, (Match){row->scope.path, "*"}));
}

const char *warning_for_document(const char *group, const char *kind_name, const Value *document)
{
    for (const Warning *row = warnings; row < warnings + G_N_ELEMENTS(warnings); row++)
        if (row->sites == IN_DOCUMENT && matches(row->groups, group) &&
            matches(row->kinds, kind_name) && any_at(document, row->each, rule_passes, row))
            return row->text;
    return NULL;
}

bool warnings_name_key(const char *key)
{
    for (const Warning *row = warnings; row->keys; row++)
        if (matches(row->keys, key))
            return true;
    return false;
}

const char *warning_for_key(const Object *object, WarningSite site, const char *key,
                            const char *value)
{
    unsigned own = object->uid                      ? 0
                   : object->kind == KIND_NAMESPACE ? NEW_NAMESPACES
                   : kind_is_workload(object->kind) ? NEW_WORKLOADS
                                                    : 0;
    for (const Warning *row = warnings; row->keys; row++)
        if ((row->sites & site) && (!row->objects || (row->objects & own)) &&
            matches(row->when.values, value) && matches(row->keys, key) &&
            !(row->unless.values && matches(row->unless.values, value)))
            return row->text;
    return NULL;
}
