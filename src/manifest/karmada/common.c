#include "manifest/karmada/common.h"

#include "manifest/fields/decoder_state.h"
#include "manifest/fields/metadata.h"

#include <string.h>

/* Only Kubernetes itself has groups without a dot. */
static bool is_built_in(const char *group)
{
    return !strchr(group, '.') || g_str_has_suffix(group, ".k8s.io");
}

/* Karmada compares apiVersion as text, so a wrong one selects nothing and gives no error. */
static void check_api_version(Decoder *decoder, const Value *map, ApiKind api)
{
    if (!api.api_version || !api.kind_name)
        return;
    const KindInfo *exact = kind_find(api.api_version, api.kind_name);
    const KindInfo *info = exact ? exact : kind_find_in_any_group(api.kind_name);
    if (!info || info->kind == KIND_SCHEDULER_CONFIG || !is_built_in(info->group) ||
        (exact && kind_has_version(info, api.api_version)))
        return;
    g_autofree char *group = g_strndup(api.api_version, strcspn(api.api_version, "/"));
    if (is_built_in(group))
        field_warn(decoder, NULL, map, "apiVersion",
                   "no %s has this version, so none is selected; did you mean \"%s\"?", info->name,
                   kind_api_version(decoder->pool, info));
}

static ResourceSelector read_resource_selector(Decoder *decoder, Value *map, Sym ns)
{
    ResourceSelector selector = {.api.api_version = field_required_sym(decoder, map, "apiVersion")};
    selector.api.kind_name = field_required_sym(decoder, map, "kind");
    check_api_version(decoder, map, selector.api);
    selector.name = field_sym(decoder, map, "name");
    selector.labels = field_selector(decoder, map, "labelSelector");
    selector.ns = field_sym(decoder, map, "namespace");
    if (ns && selector.ns && selector.ns != ns)
        field_error(
            decoder, map, "namespace",
            "namespace of resource selector must be the same as the namespace of the policy");
    fields_known(decoder, map, "apiVersion kind namespace name labelSelector");
    return selector;
}

ResourceSelectors field_resource_selectors(Decoder *decoder, Value *spec, Sym ns)
{
    Value *list = field_list(decoder, spec, "resourceSelectors");
    ResourceSelector *all = SCRATCH_NEW(decoder, ResourceSelector, list ? list->length : 0);
    size_t count = 0;
    VALUE_FOR_EACH (item, list)
        all[count++] = read_resource_selector(decoder, field_map(decoder, item, NULL), ns);
    return (ResourceSelectors)LIST_SHARE(decoder->pool, all, count);
}

void warn_of_selected_settings(Decoder *decoder, const Value *spec, const char *kinds,
                               const char *why)
{
    VALUE_FOR_EACH (selector, value_get(spec, "resourceSelectors")) {
        const char *kind_name = value_text(value_get(selector, "kind"));
        if (kind_name && word_position(kind_name, kinds) >= 0)
            field_warn(decoder, why, selector, "kind",
                       "%s; to give a member its own %s, use the label " CLUSTER_LABEL, why,
                       kind_name);
    }
}

DispatchPause field_dispatch_pause(Decoder *decoder, Value *suspension)
{
    Value *some = field_map(decoder, suspension, "dispatchingOnClusters");
    DispatchPause pause = {.clusters = field_syms(decoder, some, "clusterNames")};
    pause.all = field_bool(decoder, suspension, "dispatching", false);
    fields_known(decoder, some, "clusterNames");
    return pause;
}

const ApplicationFailover *field_application_failover(Decoder *decoder, Value *spec)
{
    enum { GRACEFULLY, DIRECTLY, NEVER_PURGED };
    Value *behavior = field_map(decoder, field_map(decoder, spec, "failover"), "application");
    if (!behavior)
        return NULL;
    Value *conditions = field_section(decoder, behavior, "decisionConditions");
    int mode =
        field_choice(decoder, behavior, "purgeMode", "Gracefully Directly Never", GRACEFULLY);
    ApplicationFailover failover = {
        field_seconds(decoder, conditions, "tolerationSeconds", 0, 5 * MINUTE),
        field_seconds(decoder, behavior, "gracePeriodSeconds", 1, DEFAULT_EVICTION_GRACE)};
    if (mode != GRACEFULLY && field_any(behavior, "gracePeriodSeconds"))
        field_invalid(decoder, behavior, "gracePeriodSeconds",
                      "only takes effect when purgeMode is gracefully");
    failover.grace = mode == DIRECTLY ? 0 : mode == NEVER_PURGED ? NEVER : failover.grace;
    fields_known(decoder, conditions, "tolerationSeconds");
    fields_known(decoder, behavior,
                 "decisionConditions purgeMode gracePeriodSeconds statePreservation");
    return POOL_SHARE(decoder->pool, &failover);
}

bool field_purges_directly(Decoder *decoder, Value *spec)
{
    Value *failover = field_map(decoder, spec, "failover");
    Value *cluster = field_map(decoder, failover, "cluster");
    bool directly = field_choice(decoder, cluster, "purgeMode", "Gracefully Directly", 0) == 1;
    fields_known(decoder, cluster, "purgeMode statePreservation");
    fields_known(decoder, failover, "application cluster");
    return directly;
}

void warn_of_preservation(Decoder *decoder, const Value *spec)
{
    const Value *preserves = value_get(spec, "preserveResourcesOnDeletion");
    if (g_strcmp0(value_text(preserves), "true") == 0)
        field_warn(decoder, NULL, preserves, NULL,
                   "not simulated: a workload that is deleted leaves its members too");
}

static void warn_of_spread(Decoder *decoder, Value *map, const SpreadRule *rule, SpreadRules all)
{
    bool by_region = spread_rules_find(all, SPREAD_BY_REGION);
    if (rule->field == SPREAD_BY_NO_FIELD)
        field_warn(decoder, NULL, map, "spreadByLabel", "Karmada does not spread by label");
    else if (rule->field == SPREAD_BY_ZONE || rule->field == SPREAD_BY_PROVIDER)
        field_warn(decoder, NULL, map, "spreadByField",
                   "Karmada does not spread by zone or provider: it only leaves out clusters that "
                   "have none");
    else if (rule->most == 0 && by_region && rule->field == SPREAD_BY_CLUSTER)
        field_warn(decoder, NULL, map, "maxGroups",
                   "maxGroups has no default: without it Karmada selects only one cluster in each "
                   "region");
    else if (rule->most == 0)
        field_warn(decoder, NULL, map, "maxGroups",
                   "maxGroups has no default: without it Karmada selects no cluster at all");
}

void warn_of_placement(Decoder *decoder, Value *spec, const Placement *placement)
{
    Value *fields = value_get(spec, "placement");
    if (field_any(fields, "workloadAffinity"))
        field_warn(decoder, NULL, fields, "workloadAffinity",
                   "workload affinity is not simulated, as if its feature gate were off");

    const Toleration *toleration = placement->tolerations.at;
    Value *tolerations = toleration ? value_get(fields, "clusterTolerations") : NULL;
    VALUE_FOR_EACH (item, tolerations) {
        if (toleration->seconds != NEVER && !(toleration->effects & EFFECT_NO_EXECUTE))
            field_warn(decoder, NULL, item, "tolerationSeconds",
                       "tolerationSeconds counts only for NoExecute: this taint is tolerated for "
                       "ever");
        toleration++;
    }

    const SpreadRule *rule = placement->rules->spread.at;
    Value *constraints = rule ? value_get(fields, "spreadConstraints") : NULL;
    if (constraints && placement->division == DIVISION_STATIC)
        field_warn(decoder, NULL, fields, "spreadConstraints",
                   "under static weights Karmada ignores minGroups and maxGroups");
    else
        VALUE_FOR_EACH (item, constraints)
            warn_of_spread(decoder, item, rule++, placement->rules->spread);
}

bool field_is_default_scheduler(Decoder *decoder, Value *spec)
{
    Sym name = field_sym(decoder, spec, "schedulerName");
    return !name || name == SYM_DEFAULT_SCHEDULER;
}
