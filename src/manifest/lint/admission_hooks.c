#include "manifest/lint/admission_hooks.h"

#include "manifest/fields/fields.h"

#include <string.h>

static bool is_one_of(const char *word, const char *words)
{
    return word && word_position(word, words) >= 0;
}

/* A list that is absent leaves nothing out. */
static bool includes(const Value *list, const char *words)
{
    VALUE_FOR_EACH (item, list)
        if (is_one_of(value_text(item), words))
            return true;
    return !list;
}

static bool is_of_kubernetes(const Value *rule)
{
    const Value *groups = value_get(rule, "apiGroups");
    VALUE_FOR_EACH (group, groups)
        if (value_text(group) && !strchr(group->text, '.'))
            return true;
    return !groups;
}

static bool rules_cover_pods(const Value *rules)
{
    VALUE_FOR_EACH (rule, rules) {
        const Value *resources = value_get(rule, "resources");
        if (resources &&
            includes(resources,
                     "pods * */* deployments replicasets statefulsets daemonsets jobs") &&
            includes(value_get(rule, "operations"), "* CREATE UPDATE") && is_of_kubernetes(rule))
            return true;
    }
    return false;
}

static bool webhooks_cover_pods(const Value *document)
{
    VALUE_FOR_EACH (webhook, value_get(document, "webhooks"))
        if (rules_cover_pods(value_get(webhook, "rules")))
            return true;
    return false;
}

/* Kyverno and Gatekeeper list `kinds` at some depth of a `match`, each as Pod or as v1/Pod. */
static void count_kinds(const Value *value, int *all, int *of_pods)
{
    VALUE_FOR_EACH (child, value) {
        const char *text = value_text(child), *slash = text ? strrchr(text, '/') : NULL;
        if (text && g_strcmp0(value->key, "kinds") == 0) {
            ++*all;
            *of_pods += is_one_of(slash ? slash + 1 : text,
                                  "* Pod Deployment ReplicaSet StatefulSet DaemonSet Job");
        }
        count_kinds(child, all, of_pods);
    }
}

static bool names_pods(const Value *match)
{
    int all = 0, of_pods = 0;
    count_kinds(match, &all, &of_pods);
    return of_pods > 0 || all == 0;
}

static bool constraints_cover_pods(const Value *spec)
{
    return rules_cover_pods(value_at(spec, "matchConstraints.resourceRules"));
}

static bool policy_changes_pods(const char *group, const char *kind_name, const Value *spec)
{
    if (strcmp(group, "mutations.gatekeeper.sh") == 0)
        return is_one_of(kind_name, "Assign AssignMetadata ModifySet");
    VALUE_FOR_EACH (rule, value_get(spec, "rules"))
        if ((value_get(rule, "mutate") && names_pods(value_get(rule, "match"))) ||
            is_one_of(value_text(value_at(rule, "generate.kind")), "LimitRange ResourceQuota"))
            return true;
    return strstr(kind_name, "Mutating") && g_str_has_suffix(kind_name, "Policy") &&
           (constraints_cover_pods(spec) || !value_get(spec, "matchConstraints"));
}

/* Kyverno only audits unless it is told to enforce, for the policy, a namespace, a rule or an
 * image. */
static bool says_enforce(const Value *value)
{
    VALUE_FOR_EACH (child, value)
        if (says_enforce(child))
            return true;
    return is_one_of(value_text(value), "Enforce enforce") &&
           is_one_of(value->key, "validationFailureAction failureAction action");
}

static bool is_enforced(const Value *rule, const Value *spec)
{
    if (!value_get(rule, "validate") && !value_get(rule, "verifyImages"))
        return false;
    return says_enforce(rule) ||
           (!value_at(rule, "validate.failureAction") &&
            (says_enforce(value_get(spec, "validationFailureAction")) ||
             says_enforce(value_get(spec, "validationFailureActionOverrides"))));
}

static bool policy_refuses_pods(const char *group, const char *kind_name, const Value *spec)
{
    if (strcmp(group, "constraints.gatekeeper.sh") == 0)
        return !is_one_of(value_text(value_get(spec, "enforcementAction")), "dryrun warn") &&
               names_pods(value_get(spec, "match"));
    VALUE_FOR_EACH (rule, value_get(spec, "rules"))
        if (is_enforced(rule, spec) && names_pods(value_get(rule, "match")))
            return true;
    return strstr(kind_name, "Validating") && constraints_cover_pods(spec) &&
           includes(value_get(spec, "validationActions"), "Deny");
}

const char *admission_hook_warning(const char *group, const char *kind_name, const Value *document)
{
    const Value *spec = value_get(document, "spec");
    if (strcmp(kind_name, "MutatingWebhookConfiguration") == 0 && webhooks_cover_pods(document))
        return "webhooks are not simulated: pods stay as they are written";
    if (strcmp(kind_name, "ValidatingWebhookConfiguration") == 0 && webhooks_cover_pods(document))
        return "webhooks are not simulated: no workload or pod is refused by one";
    if (policy_changes_pods(group, kind_name, spec))
        return "admission policies are not simulated: pods stay as they are written";
    if (policy_refuses_pods(group, kind_name, spec))
        return "admission policies are not simulated: no workload or pod is refused by one";
    return NULL;
}
