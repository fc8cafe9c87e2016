/* quota.c - ClusterQueue and Cohort, in v1beta1 and v1beta2, with the refusals of Kueue's
 * schemas and webhooks. */
#include "manifest/fields/kind.h"
#include "manifest/kueue/kueue.h"

enum { MOST_GROUPS = 16, MOST_ITEMS = 64, MOST_NAMES = 256, MOST_PAIRS = 512 };

typedef struct {
    Decoder *decoder;
    bool is_queue, has_parent;
    GHashTable *resources, *flavors; /* of all groups so far */
} GroupReader;

/* A list that must be there, with at least one item; NULL if it is refused. */
static Value *required_list(Decoder *decoder, Value *map, const char *key)
{
    Value *list = field_require(decoder, map, key) ? field_list(decoder, map, key) : NULL;
    if (list && list->length == 0)
        field_error(decoder, map, key, "should have at least 1 items");
    kueue_limit_items(decoder, map, key, MOST_ITEMS);
    return list && list->length <= MOST_ITEMS ? list : NULL;
}

static Sym read_unique(Decoder *decoder, Value *map, const char *key, GHashTable *seen)
{
    Sym name = field_required_sym(decoder, map, key);
    if (name && !g_hash_table_add(seen, (void *)name))
        field_error(decoder, map, key, "Duplicate value: \"%s\"", name);
    return name;
}

static int64_t read_limit(const GroupReader *reader, Value *map, const char *key, Sym resource)
{
    int64_t limit = field_amount(reader->decoder, map, key, resource, NO_QUOTA_LIMIT);
    if (limit != NO_QUOTA_LIMIT && !reader->has_parent)
        field_error(reader->decoder, map, key, "must be nil when %s is empty",
                    reader->is_queue ? "cohort" : "parent");
    return limit;
}

static QuotaLimits read_resource(const GroupReader *reader, Value *map, Sym covered)
{
    Decoder *decoder = reader->decoder;
    Sym name = field_required_sym(decoder, map, "name");
    if (name && covered && name != covered)
        field_error(decoder, map, "name",
                    "Invalid value: \"%s\": must match the name in coveredResources", name);
    QuotaLimits quota = {.resource = name ? name : SYM_EMPTY};
    field_require(decoder, map, "nominalQuota");
    quota.nominal = field_amount(decoder, map, "nominalQuota", quota.resource, INT64_MAX);
    quota.borrowing_limit = read_limit(reader, map, "borrowingLimit", quota.resource);
    quota.lending_limit = read_limit(reader, map, "lendingLimit", quota.resource);
    if (reader->is_queue && quota.lending_limit > quota.nominal)
        field_error(decoder, map, "lendingLimit", "must be less than or equal to the nominalQuota");
    fields_known(decoder, map, "name nominalQuota borrowingLimit lendingLimit");
    return quota;
}

static FlavorQuota read_flavor(const GroupReader *reader, Value *map, Syms covered)
{
    Decoder *decoder = reader->decoder;
    Sym name = read_unique(decoder, map, "name", reader->flavors);
    QuotaLimits quotas[MOST_ITEMS];
    size_t count = 0;
    Value *list = required_list(decoder, map, "resources");
    VALUE_FOR_EACH (item, list) {
        Value *resource = field_map(decoder, item, NULL);
        quotas[count] =
            read_resource(reader, resource, count < covered.count ? covered.at[count] : NULL);
        count++;
    }
    if (count > 0 && covered.count > 0 && count != covered.count)
        field_error(decoder, map, "resources",
                    "flavors must have the same number of resources as the coveredResources");
    fields_known(decoder, map, "name resources");
    return (FlavorQuota){name, LIST_SHARE(decoder->pool, quotas, count)};
}

static Syms read_covered(const GroupReader *reader, Value *map)
{
    Sym names[MOST_ITEMS];
    size_t count = 0;
    Value *list = required_list(reader->decoder, map, "coveredResources");
    VALUE_FOR_EACH (item, list)
        names[count++] = read_unique(reader->decoder, item, NULL, reader->resources);
    return (Syms)LIST_SHARE(reader->decoder->pool, names, count);
}

static ResourceGroup read_group(const GroupReader *reader, Value *map)
{
    Decoder *decoder = reader->decoder;
    Syms covered = read_covered(reader, map);
    FlavorQuota flavors[MOST_ITEMS];
    size_t count = 0;
    Value *list = required_list(decoder, map, "flavors");
    VALUE_FOR_EACH (item, list)
        flavors[count++] = read_flavor(reader, field_map(decoder, item, NULL), covered);
    if (reader->is_queue && count * covered.count > MOST_PAIRS)
        field_error(decoder, map, "flavors",
                    "number of flavor-resource combinations in a resourceGroup must be at most %d",
                    MOST_PAIRS);
    fields_known(decoder, map, "coveredResources flavors");
    return (ResourceGroup){covered, LIST_SHARE(decoder->pool, flavors, count)};
}

static ResourceGroups read_groups(Decoder *decoder, Value *spec, bool is_queue, bool has_parent)
{
    g_autoptr(GHashTable) resources = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) flavors = g_hash_table_new(NULL, NULL);
    GroupReader reader = {decoder, is_queue, has_parent, resources, flavors};
    ResourceGroup groups[MOST_GROUPS];
    size_t count = 0;
    Value *list = field_list(decoder, spec, "resourceGroups");
    kueue_limit_items(decoder, spec, "resourceGroups", MOST_GROUPS);
    VALUE_FOR_EACH (item, list)
        if (count < MOST_GROUPS)
            groups[count++] = read_group(&reader, field_map(decoder, item, NULL));
    if (is_queue && MAX(g_hash_table_size(resources), g_hash_table_size(flavors)) > MOST_NAMES)
        field_error(decoder, spec, "resourceGroups",
                    "must have at most %d flavors, and as many covered resources", MOST_NAMES);
    return (ResourceGroups)LIST_SHARE(decoder->pool, groups, count);
}

static void read_preemption(Decoder *decoder, Value *map, QuotaSpec *queue)
{
    queue->within_queue =
        field_choice(decoder, map, "withinClusterQueue",
                     "Never LowerPriority LowerOrNewerEqualPriority", PREEMPT_NEVER);
    static const QuotaPreemption reclaims[] = {PREEMPT_NEVER, PREEMPT_LOWER, PREEMPT_ANY};
    queue->reclaim =
        reclaims[field_choice(decoder, map, "reclaimWithinCohort", "Never LowerPriority Any", 0)];
    Value *borrowing = field_map(decoder, map, "borrowWithinCohort");
    queue->while_borrowing =
        field_choice(decoder, borrowing, "policy", "Never LowerPriority", PREEMPT_NEVER);
    queue->borrowing_threshold = (int32_t)field_integer(decoder, borrowing, "maxPriorityThreshold",
                                                        INT32_MIN, INT32_MAX, INT32_MAX);
    if (queue->reclaim == PREEMPT_NEVER && queue->while_borrowing != PREEMPT_NEVER)
        field_error(decoder, map, "borrowWithinCohort",
                    "reclaimWithinCohort=Never and borrowWithinCohort.Policy!=Never");
    fields_known(decoder, borrowing, "policy maxPriorityThreshold");
    fields_known(decoder, map, "withinClusterQueue reclaimWithinCohort borrowWithinCohort");
}

static void read_fungibility(Decoder *decoder, Value *map, bool is_old, QuotaSpec *queue)
{
    enum { TRY_NEXT, MAY_STOP };
    const char *choices = "TryNextFlavor MayStopSearch";
    queue->passes_borrowing =
        field_choice(decoder, map, "whenCanBorrow",
                     is_old ? "TryNextFlavor MayStopSearch Borrow" : choices, MAY_STOP) == TRY_NEXT;
    queue->passes_preempting =
        field_choice(decoder, map, "whenCanPreempt",
                     is_old ? "TryNextFlavor MayStopSearch Preempt" : choices,
                     TRY_NEXT) == TRY_NEXT;
    int preference = field_choice(decoder, map, "preference",
                                  "BorrowingOverPreemption PreemptionOverBorrowing", -1);
    queue->prefers_preempting = preference == 1;
    if (preference >= 0 && !(queue->passes_borrowing && queue->passes_preempting))
        field_error(decoder, map, "preference",
                    "can only be set when both whenCanBorrow and whenCanPreempt are TryNextFlavor");
    fields_known(decoder, map, "whenCanBorrow whenCanPreempt preference");
}

static bool lists_flavor(ResourceGroups groups, Sym name)
{
    FOR_EACH (group, groups)
        FOR_EACH (flavor, group->flavors)
            if (flavor->flavor == name)
                return true;
    return false;
}

static CheckRule read_check_rule(Decoder *decoder, Value *map, ResourceGroups groups)
{
    CheckRule rule = {.check = field_required_sym(decoder, map, "name")};
    rule.flavors = field_syms(decoder, map, "onFlavors");
    kueue_limit_items(decoder, map, "onFlavors", MOST_ITEMS);
    FOR_EACH (name, rule.flavors)
        if (*name && !lists_flavor(groups, *name))
            field_error(decoder, map, "onFlavors",
                        "Unsupported value: \"%s\": not a flavor of this ClusterQueue", *name);
    fields_known(decoder, map, "name onFlavors");
    return rule;
}

static CheckRules read_checks(Decoder *decoder, Value *spec, bool is_old, ResourceGroups groups)
{
    g_autoptr(GArray) rules = g_array_new(FALSE, FALSE, sizeof(CheckRule));
    Syms names = is_old ? field_syms(decoder, spec, "admissionChecks") : (Syms){0};
    FOR_EACH (name, names)
        g_array_append_vals(rules, &(CheckRule){.check = *name}, 1);
    Value *strategy = field_map(decoder, spec, "admissionChecksStrategy");
    if (strategy && names.count > 0)
        field_error(decoder, spec, "admissionChecksStrategy",
                    "Either AdmissionChecks or AdmissionCheckStrategy can be set, but not both");
    Value *list = strategy && !is_old ? required_list(decoder, strategy, "admissionChecks")
                                      : field_list(decoder, strategy, "admissionChecks");
    VALUE_FOR_EACH (item, list) {
        CheckRule rule = read_check_rule(decoder, field_map(decoder, item, NULL), groups);
        g_array_append_val(rules, rule);
    }
    fields_known(decoder, strategy, "admissionChecks");
    return (CheckRules)LIST_SHARE(decoder->pool, (CheckRule *)rules->data, rules->len);
}

#define QUEUE_FIELDS                                                                               \
    "resourceGroups queueingStrategy namespaceSelector flavorFungibility preemption "              \
    "admissionChecksStrategy stopPolicy fairSharing admissionScope concurrentAdmissionPolicy"

const void *decode_cluster_queue(Decoder *decoder, Value *document, Object *object)
{
    bool is_old = g_str_has_suffix(object->api_version, "/v1beta1");
    Value *spec = field_map(decoder, document, "spec");
    QuotaSpec queue = {
        .cohort = field_name(decoder, spec, is_old ? "cohort" : "cohortName", NAME_SUBDOMAIN)};
    queue.groups = read_groups(decoder, spec, true, queue.cohort != NULL);
    queue.namespaces = field_selector(decoder, spec, "namespaceSelector");
    queue.checks = read_checks(decoder, spec, is_old, queue.groups);
    queue.stop_policy = kueue_stop_policy(decoder, spec);
    queue.strict = field_choice(decoder, spec, "queueingStrategy", "BestEffortFIFO StrictFIFO", 0);
    read_preemption(decoder, field_map(decoder, spec, "preemption"), &queue);
    read_fungibility(decoder, field_map(decoder, spec, "flavorFungibility"), is_old, &queue);
    kueue_warn_unsimulated(decoder, spec, "fairSharing", "fair sharing");
    kueue_warn_unsimulated(decoder, spec, "concurrentAdmissionPolicy", "concurrent admission");
    if (g_strcmp0(value_text(value_at(spec, "admissionScope.admissionMode")),
                  "UsageBasedAdmissionFairSharing") == 0)
        kueue_warn_unsimulated(decoder, spec, "admissionScope", "fair sharing");
    fields_known(decoder, spec,
                 is_old ? "cohort admissionChecks " QUEUE_FIELDS : "cohortName " QUEUE_FIELDS);
    fields_known(decoder, document, OBJECT_FIELDS);
    return POOL_SHARE(decoder->pool, &queue);
}

const void *decode_cohort(Decoder *decoder, Value *document, Object *object)
{
    (void)object;
    Value *spec = field_map(decoder, document, "spec");
    QuotaSpec cohort = {.cohort = field_name(decoder, spec, "parentName", NAME_SUBDOMAIN)};
    cohort.groups = read_groups(decoder, spec, false, cohort.cohort != NULL);
    kueue_warn_unsimulated(decoder, spec, "fairSharing", "fair sharing");
    fields_known(decoder, spec, "parentName resourceGroups fairSharing");
    fields_known(decoder, document, OBJECT_FIELDS);
    return POOL_SHARE(decoder->pool, &cohort);
}
