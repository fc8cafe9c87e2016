/* workload_rebalancer.c - Karmada's WorkloadRebalancer: the workloads to schedule afresh. */
#include "manifest/fields/kind.h"
#include "manifest/karmada/common.h"

static RebalancedRef read_workload(Decoder *decoder, Value *workload)
{
    Sym api_version = field_required_sym(decoder, workload, "apiVersion");
    Sym kind = field_required_sym(decoder, workload, "kind");
    Sym name = field_required_sym(decoder, workload, "name");
    Sym ns = field_sym(decoder, workload, "namespace");
    fields_known(decoder, workload, "apiVersion kind name namespace");
    if (!api_version || !kind || !name)
        return NULL;
    if (!ns) {
        field_warn(decoder, NULL, workload, NULL,
                   "without a namespace Karmada takes it for cluster-scoped, and does not find it");
        return NULL;
    }
    g_autofree char *suffix = g_ascii_strdown(kind, -1);
    RebalancedWorkload read = {pool_sym_printf(decoder->pool, "%s/%s-%s", ns, name, suffix),
                               api_version};
    return POOL_SHARE(decoder->pool, &read);
}

static GHashTable *read_observed(Decoder *decoder, Value *document)
{
    GHashTable *observed = g_hash_table_new(NULL, NULL);
    Value *list = field_list(decoder, field_map(decoder, document, "status"), "observedWorkloads");
    VALUE_FOR_EACH (item, list)
        if (field_item(decoder, item) && field_sym(decoder, item, "result"))
            g_hash_table_add(observed,
                             (void *)read_workload(decoder, field_map(decoder, item, "workload")));
    return observed;
}

const void *decode_workload_rebalancer(Decoder *decoder, Value *document,
                                       G_GNUC_UNUSED Object *object)
{
    Value *spec = field_section(decoder, document, "spec");
    Value *workloads =
        field_require(decoder, spec, "workloads") ? field_list(decoder, spec, "workloads") : NULL;
    if (workloads && workloads->length == 0)
        field_error(decoder, spec, "workloads", "should have at least 1 items");
    g_autoptr(GHashTable) observed = read_observed(decoder, document);
    g_autoptr(GPtrArray) due = g_ptr_array_new();
    VALUE_FOR_EACH (item, workloads) {
        RebalancedRef named = field_item(decoder, item) ? read_workload(decoder, item) : NULL;
        if (named && g_hash_table_add(observed, (void *)named))
            g_ptr_array_add(due, (void *)named);
    }
    WorkloadRebalancer rebalancer = {
        LIST_SHARE(decoder->pool, (const RebalancedRef *)due->pdata, due->len),
        field_seconds(decoder, spec, "ttlSecondsAfterFinished", INT32_MIN, NEVER)};
    fields_known(decoder, spec, "workloads ttlSecondsAfterFinished");
    fields_known(decoder, document, OBJECT_FIELDS);
    return POOL_SHARE(decoder->pool, &rebalancer);
}
