/* pod_relations.c - topology spread constraints and inter-pod affinity. */
#include "manifest/fields/decoder_state.h"
#include "manifest/kubernetes/pod_spec.h"

static void read_label_key(Decoder *decoder, Value *item, void *out)
{
    Sym key = field_required_name(decoder, item, NULL, NAME_QUALIFIED);
    *(Sym *)out = key ? key : SYM_EMPTY;
    if (key)
        fields_select_pods_by(decoder, item, NULL, key);
}

static Syms read_label_keys(Decoder *decoder, Value *item, const char *field,
                            const Selector *selector)
{
    Value *list = field_bounded(decoder, field_list(decoder, item, field));
    if (list && list->length > 0 && !selector)
        field_error(decoder, item, field,
                    "Forbidden: must not be specified when labelSelector is not set");
    return (Syms)READ_LIST(decoder, list, Sym, read_label_key);
}

static KeyedSpreads read_spreads(Decoder *decoder, Value *spec, PodSpec *pod)
{
    SpreadConstraints constraints = field_spread(decoder, spec, "topologySpreadConstraints");
    if (constraints.count == 0)
        return (KeyedSpreads){0};
    KeyedSpread *all = SCRATCH_NEW(decoder, KeyedSpread, constraints.count);
    Value *item = value_get(spec, "topologySpreadConstraints")->first;
    for (size_t i = 0; i < constraints.count; i++, item = item->next) {
        const SpreadConstraint *constraint = &constraints.at[i];
        all[i].constraint = *constraint;
        all[i].keys.match = read_label_keys(decoder, item, "matchLabelKeys", constraint->selector);
        if (all[i].keys.match.count > 0)
            pod->features |= FEATURE_SPREAD_LABEL_KEYS;
        if (!constraint->honors_affinity || constraint->honors_taints)
            pod->features |= FEATURE_SPREAD_NODE_POLICIES;
    }
    return (KeyedSpreads)LIST_SHARE(decoder->pool, all, constraints.count);
}

static void read_namespace(Decoder *decoder, Value *item, void *out)
{
    *(Sym *)out = field_required_name(decoder, item, NULL, NAME_DNS_LABEL);
}

static KeyedTerm read_term(Decoder *decoder, Value *fields, PodSpec *pod)
{
    KeyedTerm keyed = {0};
    PodTerm *term = &keyed.term;
    term->key = field_required_name(decoder, fields, "topologyKey", NAME_QUALIFIED);
    term->selector = field_pod_selector(decoder, fields, "labelSelector");
    Value *namespaces = field_list(decoder, fields, "namespaces");
    term->namespaces = (Syms)READ_LIST(decoder, namespaces, Sym, read_namespace);
    term->namespace_selector = field_selector(decoder, fields, "namespaceSelector");
    decoder->selects_namespaces |= term->namespace_selector != NULL;
    keyed.keys.match = read_label_keys(decoder, fields, "matchLabelKeys", term->selector);
    keyed.keys.mismatch = read_label_keys(decoder, fields, "mismatchLabelKeys", term->selector);
    FOR_EACH (key, keyed.keys.match)
        if (syms_contain(keyed.keys.mismatch, *key))
            field_error(decoder, fields, "matchLabelKeys",
                        "Invalid value: \"%s\": exists in both matchLabelKeys and "
                        "mismatchLabelKeys",
                        *key);
    if (keyed.keys.match.count + keyed.keys.mismatch.count > 0)
        pod->features |= FEATURE_AFFINITY_LABEL_KEYS;
    fields_known(decoder, fields,
                 "topologyKey labelSelector namespaces namespaceSelector matchLabelKeys "
                 "mismatchLabelKeys");
    return keyed;
}

static KeyedTerms read_required(Decoder *decoder, Value *side, PodSpec *pod)
{
    Value *list = field_list(decoder, side, REQUIRED_TERMS);
    if (!list)
        return (KeyedTerms){0};
    KeyedTerm *terms = SCRATCH_NEW(decoder, KeyedTerm, list->length);
    size_t count = 0;
    VALUE_FOR_EACH (item, list)
        if (field_item(decoder, item))
            terms[count++] = read_term(decoder, item, pod);
    return (KeyedTerms)LIST_SHARE(decoder->pool, terms, count);
}

static KeyedTerm read_weighted(Decoder *decoder, Value *item, int sign, PodSpec *pod)
{
    KeyedTerm keyed = read_term(decoder, field_section(decoder, item, "podAffinityTerm"), pod);
    field_require(decoder, item, "weight");
    keyed.term.weight = sign * field_integer(decoder, item, "weight", 1, 100, 1);
    fields_known(decoder, item, "weight podAffinityTerm");
    return keyed;
}

static KeyedTerms read_preferred(Decoder *decoder, Value *near, Value *apart, PodSpec *pod)
{
    Value *lists[] = {field_list(decoder, near, PREFERRED_TERMS),
                      field_list(decoder, apart, PREFERRED_TERMS)};
    size_t most = (lists[0] ? lists[0]->length : 0) + (lists[1] ? lists[1]->length : 0);
    KeyedTerm *terms = SCRATCH_NEW(decoder, KeyedTerm, most);
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        VALUE_FOR_EACH (item, lists[i])
            if (field_item(decoder, item))
                terms[count++] = read_weighted(decoder, item, i == 0 ? 1 : -1, pod);
    return (KeyedTerms)LIST_SHARE(decoder->pool, terms, count);
}

void pod_relations_read(Decoder *decoder, Value *spec, Value *affinity, PodSpec *pod)
{
    PodRelations relations = {.spread = read_spreads(decoder, spec, pod)};
    if (affinity) {
        Value *near = field_map(decoder, affinity, "podAffinity");
        Value *apart = field_map(decoder, affinity, "podAntiAffinity");
        relations.required = read_required(decoder, near, pod);
        relations.forbidden = read_required(decoder, apart, pod);
        relations.preferred = read_preferred(decoder, near, apart, pod);
        fields_known(decoder, near, REQUIRED_TERMS " " PREFERRED_TERMS);
        fields_known(decoder, apart, REQUIRED_TERMS " " PREFERRED_TERMS);
    }
    if (relations.spread.at || relations.required.at || relations.forbidden.at ||
        relations.preferred.at)
        pod->relations = POOL_SHARE(decoder->pool, &relations);
}
