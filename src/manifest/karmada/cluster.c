/* cluster.c - Karmada's Cluster: where a member is, what it serves and what it has free. */
#include "manifest/fields/decoder_state.h"
#include "manifest/fields/fields.h"
#include "manifest/fields/kind.h"
#include "manifest/kubernetes/feature_gates.h"
#include "model/node_table.h"

static void read_conditions(Decoder *decoder, Value *list, ClusterSpec *cluster)
{
    cluster->readiness = list && list->length > 0 ? READY_FALSE : READY_TRUE;
    Label *others = SCRATCH_NEW(decoder, Label, list ? list->length : 0);
    size_t count = 0;
    VALUE_FOR_EACH (item, list) {
        Value *condition = field_map(decoder, item, NULL);
        Sym type = field_sym(decoder, condition, "type");
        const char *status = value_text(value_get(condition, "status"));
        if (g_strcmp0(type, "Ready") == 0)
            cluster->readiness =
                field_choice(decoder, condition, "status", READINESS_NAMES, READY_UNKNOWN);
        else if (type && status)
            others[count++] = (Label){type, pool_sym(decoder->pool, status)};
    }
    cluster->conditions = labels_share(decoder->pool, others, count);
}

static ApiKinds read_apis(Decoder *decoder, Value *enablements)
{
    g_autoptr(GArray) apis = g_array_new(FALSE, FALSE, sizeof(ApiKind));
    VALUE_FOR_EACH (item, enablements) {
        Value *group = field_map(decoder, item, NULL);
        ApiKind api = {.api_version = field_required_sym(decoder, group, "groupVersion")};
        Value *resources = field_list(decoder, group, "resources");
        VALUE_FOR_EACH (resource, resources) {
            api.kind_name = field_required_sym(decoder, field_map(decoder, resource, NULL), "kind");
            g_array_append_val(apis, api);
        }
        /* A group with no resources still says that the list is not "every API". */
        if (!api.kind_name)
            g_array_append_val(apis, api);
    }
    return (ApiKinds)LIST_SHARE(decoder->pool, (ApiKind *)(void *)apis->data, apis->len);
}

static const ResourceSummary *read_summary(Decoder *decoder, Value *map, bool graded)
{
    static const Sym common[COMMON_STOCKS] = {SYM_CPU, SYM_MEMORY, SYM_STORAGE, SYM_PODS};
    if (!map)
        return NULL;
    Amounts allocatable = field_amounts(decoder, map, "allocatable");
    Amounts allocated = field_amounts(decoder, map, "allocated");
    Amounts allocating = field_amounts(decoder, map, "allocating");
    if (allocatable.count && !amounts_get(allocatable, SYM_PODS))
        field_warn(decoder, NULL, map, "allocatable",
                   "there are no pods in it, so no replica fits");
    fields_known(decoder, map, "allocatable allocated allocating allocatableModelings");

    SummaryEntry *entries = SCRATCH_NEW(decoder, SummaryEntry, COMMON_STOCKS + allocatable.count);
    size_t count = 0;
    for (; count < COMMON_STOCKS; count++)
        entries[count] = (SummaryEntry){.resource = common[count]};
    FOR_EACH (amount, allocatable) {
        size_t place = common_stock(amount->resource);
        int64_t bound = amounts_get(allocated, amount->resource);
        entries[place < COMMON_STOCKS ? place : count++] =
            (SummaryEntry){amount->resource, amount->value, bound,
                           amount_add(bound, amounts_get(allocating, amount->resource))};
    }
    ResourceSummary summary = {LIST_SHARE(decoder->pool, entries, count), graded};
    return POOL_SHARE(decoder->pool, &summary);
}

static Amounts read_minima(Decoder *decoder, Value *ranges)
{
    Amount *minima = SCRATCH_NEW(decoder, Amount, ranges ? ranges->length : 0);
    size_t count = 0;
    VALUE_FOR_EACH (item, ranges) {
        Value *range = field_map(decoder, item, NULL);
        Sym resource = field_required_sym(decoder, range, "name");
        if (resource)
            minima[count++] = (Amount){resource, field_amount(decoder, range, "min", resource, 0)};
        fields_known(decoder, range, "name min max");
    }
    return amounts_share(decoder->pool, minima, count);
}

static int by_number(const void *a, const void *b)
{
    int64_t left = ((const Grade *)a)->number, right = ((const Grade *)b)->number;
    return (left > right) - (left < right);
}

static Grades read_grades(Decoder *decoder, Value *models, Value *counts)
{
    g_autoptr(GArray) grades = g_array_new(FALSE, FALSE, sizeof(Grade));
    VALUE_FOR_EACH (item, models) {
        Value *model = field_map(decoder, item, NULL);
        Grade grade = {.number = field_integer(decoder, model, "grade", 0, INT64_MAX, 0)};
        grade.minima = read_minima(decoder, field_list(decoder, model, "ranges"));
        fields_known(decoder, model, "grade ranges");
        g_array_append_val(grades, grade);
    }
    g_array_sort(grades, by_number);
    Grade *all = (Grade *)(void *)grades->data;
    for (guint i = 1; i < grades->len; i++)
        if (all[i].number == all[i - 1].number)
            field_error(decoder, models, NULL, "The grade of each models should not be the same");

    VALUE_FOR_EACH (item, counts) {
        Value *modeling = field_map(decoder, item, NULL);
        Grade wanted = {.number = field_integer(decoder, modeling, "grade", 0, INT64_MAX, 0)};
        int64_t nodes = field_integer(decoder, modeling, "count", 0, INT32_MAX, 0);
        guint index;
        if (g_array_binary_search(grades, &wanted, by_number, &index))
            all[index].nodes += nodes;
        fields_known(decoder, modeling, "grade count");
    }
    return (Grades)LIST_SHARE(decoder->pool, all, grades->len);
}

static void read_location(Decoder *decoder, Value *spec, ClusterSpec *cluster)
{
    cluster->provider = field_sym(decoder, spec, "provider");
    cluster->region = field_sym(decoder, spec, "region");
    cluster->zones = field_syms(decoder, spec, "zones");
    Sym zone = field_sym(decoder, spec, "zone");
    if (zone && cluster->zones.count)
        field_error(decoder, spec, "zone", "Zone and Zones cannot co-exist");
    else if (zone)
        cluster->zones = (Syms)LIST_SHARE(decoder->pool, &zone, 1);
}

static Taints read_taints(Decoder *decoder, Value *spec, Readiness readiness)
{
    Taints taints = field_taints(decoder, spec, "taints");
    if (readiness == READY_TRUE)
        return taints;
    Sym key = readiness == READY_FALSE ? SYM_CLUSTER_NOT_READY : SYM_CLUSTER_UNREACHABLE;
    return taints_with(decoder->pool, taints, (Taint){key, SYM_EMPTY, EFFECT_NO_SCHEDULE});
}

const void *decode_cluster(Decoder *decoder, Value *document, Object *object G_GNUC_UNUSED)
{
    Value *spec = field_map(decoder, document, "spec");
    Value *status = field_map(decoder, document, "status");
    ClusterSpec cluster = {0};
    read_location(decoder, spec, &cluster);
    read_conditions(decoder, field_list(decoder, status, "conditions"), &cluster);
    cluster.pulls = g_strcmp0(value_text(value_get(spec, "syncMode")), "Pull") == 0;
    cluster.taints = read_taints(decoder, spec, (Readiness)cluster.readiness);
    cluster.taint_dates = field_taint_dates(decoder, spec, "taints", cluster.taints);
    cluster.apis = read_apis(decoder, field_list(decoder, status, "apiEnablements"));
    cluster.version = field_sym(decoder, status, "kubernetesVersion");
    cluster.features_off = field_features_off(decoder, document);

    Value *summary = field_map(decoder, status, "resourceSummary");
    Value *counts = field_list(decoder, summary, "allocatableModelings");
    cluster.grades = read_grades(decoder, field_list(decoder, spec, "resourceModels"), counts);
    cluster.summary = read_summary(decoder, summary, counts && counts->length > 0);

    fields_known(decoder, spec,
                 "id syncMode apiEndpoint secretRef impersonatorSecretRef "
                 "insecureSkipTLSVerification proxyURL proxyHeader provider region zone zones "
                 "taints resourceModels");
    fields_known(decoder, status,
                 "kubernetesVersion apiEnablements conditions nodeSummary resourceSummary "
                 "remedyActions");
    fields_known(decoder, document, OBJECT_FIELDS);
    return POOL_SHARE(decoder->pool, &cluster);
}
