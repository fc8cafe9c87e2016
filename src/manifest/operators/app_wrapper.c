#include "manifest/operators/app_wrapper.h"

#include "document/doc.h"
#include "manifest/fields/decoder_state.h"
#include "manifest/fields/definitions.h"
#include "manifest/kubernetes/template_source.h"
#include "manifest/operators/draft.h"
#include "manifest/operators/paths.h"

#include <string.h>

static const WorkloadKind app_wrapper = {
    .is_indivisible = true,
    .name_label = "workload.codeflare.dev/appwrapper",
    .spec_fields = "components suspend managedBy",
    .suspend = "spec.suspend",
    .status = {"status.phase", "Succeeded", "Failed", NULL},
};

typedef struct {
    WorkloadDraft draft;
    int64_t charged[MOST_POD_SETS];
    GangSetPolicy policies[MOST_POD_SETS];
    bool has_service; /* one of its components never ends by itself */
} Wrapper;

typedef struct {
    DraftSet set;
    GangSetPolicy policy;
} WrappedSet;

/* The pod sets of one component that no declaration has claimed yet. */
typedef struct {
    WrappedSet at[MOST_POD_SETS];
    unsigned count;
} Unclaimed;

/* It must be a DNS label, which the AppWrapper's own name need not be. */
static Sym set_name(Pool *pool, const Object *wrapper, unsigned set)
{
    g_autofree char *stem = g_strdelimit(g_strdup(wrapper->name), ".", '-');
    return pool_sym_printf(pool, "%.60s-%u", stem, set);
}

static void add_set(Wrapper *wrapper, const Value *origin, WrappedSet wrapped, int64_t charged)
{
    WorkloadDraft *draft = &wrapper->draft;
    if (draft->set_count < MOST_POD_SETS) {
        wrapper->charged[draft->set_count] = charged;
        wrapper->policies[draft->set_count] = wrapped.policy;
    }
    wrapped.set.name = set_name(draft->decoder->pool, draft->object, draft->set_count);
    draft_add_set(draft, origin, wrapped.set, NULL);
}

/* The set as the component's controller would run it. Nothing rolls inside an AppWrapper. */
static DraftSet wrapped_set(Decoder *decoder, const Object *wrapped, unsigned position)
{
    Pool *pool = decoder->pool;
    const WorkloadSpec *spec = wrapped->spec;
    PodSet set = workload_pod_set(spec, position);
    PodTemplate template = *set.template;
    template.hash = NULL;
    if (!template.annotations)
        template.annotations = wrapped->annotations;
    Sym name_label = wrapped->kind == KIND_JOB ? SYM_JOB_NAME : workload_grouping(spec)->name_label;
    if (name_label)
        template.labels = labels_with(pool, template.labels, name_label, wrapped->name);
    return (DraftSet){
        .template = pod_template_share(pool, template, template.spec),
        .source = workload_template_source(decoder_state(decoder)->scratch, wrapped, position),
        .count = spec->completions >= 0 ? MIN(set.count, spec->completions) : set.count};
}

static GangSetPolicy wrapped_policy(const Object *wrapped, unsigned position)
{
    const WorkloadSpec *spec = wrapped->spec;
    const GangPolicy *gang = workload_grouping(spec)->gang;
    if (wrapped->kind == KIND_JOB)
        return (GangSetPolicy){
            .job_policy = spec->policy,
            .job_size = MAX(spec->replicas, 1),
            .backoff_limit = spec->backoff_limit,
            .awaits_exit = !spec->replaces_terminating,
            .actions = {
                [GANG_BACKOFF_LIMIT_EXCEEDED] = GANG_FAIL, [GANG_POD_FAILURE_POLICY] = GANG_FAIL}};
    return gang && position < gang->sets.count ? gang->sets.at[position] : (GangSetPolicy){0};
}

/* The components share the most generous limit on restarts. */
static void take_limit(GangPolicy *whole, const GangPolicy *part)
{
    if (!part || !part->limit_name ||
        (whole->limit_name && whole->max_restarts >= part->max_restarts))
        return;
    whole->limit_name = part->limit_name;
    whole->max_restarts = part->max_restarts;
    whole->retry_interval = part->retry_interval;
}

/* A component is made in the AppWrapper's namespace. */
static const Object *decode_wrapped(WorkloadDraft *draft, const Value *template)
{
    Arena *arena = decoder_state(draft->decoder)->scratch;
    Doc manifest = {arena, value_copy(arena, template)};
    const char *ns = text_at(template, "metadata.namespace");
    if (ns && *ns && !g_str_equal(ns, draft->object->ns))
        field_invalid(draft->decoder, value_get(template, "metadata"), "namespace",
                      "AppWrappers cannot create objects in other namespaces");
    doc_text(manifest, "metadata.namespace", draft->object->ns);
    if (!text_at(template, "metadata.name")) /* a generated one would differ on each reading */
        doc_text(manifest, "metadata.name", draft->object->name);
    return decode_object(draft->decoder, manifest.map);
}

/* What it wraps is a gang already, and a Pod is its own template. */
static void warn_of_annotations(Decoder *decoder, const Value *template, const Object *wrapped)
{
    VALUE_FOR_EACH (entry, value_at(template, "metadata.annotations"))
        if (g_str_has_prefix(entry->key, BERTH_GROUP "/") &&
            !g_str_equal(entry->key, BERTH_GROUP "/gang") &&
            !(wrapped->kind == KIND_POD && g_str_equal(entry->key, BERTH_GROUP "/ready-after")))
            field_warn(decoder, NULL, entry, NULL,
                       "has no effect in a component; move it to the AppWrapper's own metadata");
}

static void unwrap(Wrapper *wrapper, Value *template, bool is_declared, Unclaimed *sets)
{
    WorkloadDraft *draft = &wrapper->draft;
    const KindInfo *info = definitions_find_kind(draft->decoder, text_at(template, "apiVersion"),
                                                 text_at(template, "kind"));
    if (info ? !kind_is_workload(info->kind) : is_declared)
        return;
    const Object *wrapped = decode_wrapped(draft, template);
    if (!wrapped || !kind_is_workload(wrapped->kind))
        return;
    warn_of_annotations(draft->decoder, template, wrapped);
    const GangPolicy *gang = workload_grouping(wrapped->spec)->gang;
    wrapper->has_service |= !gang && wrapped->kind != KIND_JOB && wrapped->kind != KIND_POD;
    take_limit(&draft->gang, gang);
    for (; sets->count < workload_set_count(wrapped->spec); sets->count++)
        sets->at[sets->count] = (WrappedSet){wrapped_set(draft->decoder, wrapped, sets->count),
                                             wrapped_policy(wrapped, sets->count)};
}

/* A step is a key, and then any indexes in brackets. */
static Value *take_step(Value *value, char *step)
{
    g_auto(GStrv) parts = g_strsplit(step, "[", -1);
    value = parts[0] ? value_get(value, parts[0]) : NULL;
    for (char **part = parts + 1; value && *part; part++) {
        char *end;
        guint64 index = g_ascii_strtoull(*part, &end, 10);
        bool is_index = end != *part && g_str_equal(end, "]") && value->type == VALUE_LIST;
        for (value = is_index ? value->first : NULL; value && index > 0; index--)
            value = value->next;
    }
    return value;
}

static Value *declared_template(Decoder *decoder, Value *component, Value *declared)
{
    Sym path = field_required_sym(decoder, declared, "path");
    if (!path)
        return NULL;
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    Value *fields = component;
    for (char **step = steps; *step; step++)
        fields = take_step(fields, *step);
    if (!value_at(fields, "spec.containers")) {
        field_invalid(decoder, declared, "path", "does not refer to a v1.PodSpecTemplate");
        return NULL;
    }
    field_any(fields, "apiVersion"); /* a Pod is its own template */
    field_any(fields, "kind");
    return fields;
}

static int likeness(DraftSet a, DraftSet b)
{
    return 2 * (a.template->spec == b.template->spec) + (a.count == b.count);
}

/* The component's own set that is most like the declared one, or that if none is left. */
static WrappedSet claim(Unclaimed *sets, DraftSet declared)
{
    if (sets->count == 0)
        return (WrappedSet){.set = declared};
    unsigned best = 0;
    for (unsigned i = 1; i < sets->count; i++)
        if (likeness(sets->at[i].set, declared) > likeness(sets->at[best].set, declared))
            best = i;
    WrappedSet found = sets->at[best];
    memmove(&sets->at[best], &sets->at[best + 1], (--sets->count - best) * sizeof found);
    return found;
}

static void read_declared(Wrapper *wrapper, Value *component, Value *item, Unclaimed *sets)
{
    Decoder *decoder = wrapper->draft.decoder;
    DraftSet declared =
        draft_set_of(&wrapper->draft, NULL, declared_template(decoder, component, item));
    declared.count = path_count(decoder, item, "replicas", 1);
    fields_known(decoder, item, "path replicas annotations");
    if (declared.template)
        add_set(wrapper, item, claim(sets, declared), declared.count);
}

static void read_component(Wrapper *wrapper, Value *component)
{
    Decoder *decoder = wrapper->draft.decoder;
    Value *template = field_map(decoder, field_require(decoder, component, "template"), NULL);
    Value *declarations = field_bounded(decoder, field_list(decoder, component, "podSets"));
    bool is_declared = declarations && declarations->length > 0;
    if (text_is(template, "kind", "AppWrapper")) {
        field_error(decoder, template, NULL, "Forbidden: Nested AppWrappers are forbidden");
        return;
    }
    Unclaimed sets = {.count = 0};
    if (template)
        unwrap(wrapper, template, is_declared, &sets);
    if (!draft_is_sound(&wrapper->draft))
        return;
    VALUE_FOR_EACH (item, declarations)
        if (field_item(decoder, item))
            read_declared(wrapper, component, item, &sets);
    for (unsigned i = 0; i < sets.count; i++)
        add_set(wrapper, component, sets.at[i], is_declared ? 0 : sets.at[i].set.count);
    fields_known(decoder, component, "template podSets podSetInfos annotations");
}

static void read_components(Wrapper *wrapper)
{
    WorkloadDraft *draft = &wrapper->draft;
    Decoder *decoder = draft->decoder;
    Value *components =
        field_list(decoder, field_require(decoder, draft->spec, "components"), NULL);
    VALUE_FOR_EACH (component, field_bounded(decoder, components))
        if (field_item(decoder, component))
            read_component(wrapper, component);
    draft->is_gang = !wrapper->has_service;
    draft->gang.sets =
        (GangSetPolicies)LIST_SHARE(decoder->pool, wrapper->policies, draft->set_count);
    for (unsigned i = 0; i < draft->set_count; i++)
        if (wrapper->charged[i] != draft->sets[i].count)
            draft->grouping.charged =
                (SetCounts)LIST_SHARE(decoder->pool, wrapper->charged, draft->set_count);
}

const void *decode_app_wrapper(Decoder *decoder, Value *document, Object *object)
{
    Wrapper wrapper = {.has_service = false};
    if (draft_begin(&wrapper.draft, decoder, document, object, &app_wrapper))
        read_components(&wrapper);
    return draft_finish(&wrapper.draft);
}

const void *copy_with_own_set_names(Pool *pool, const Object *copy)
{
    const KindInfo *info =
        copy->kind == KIND_WORKLOAD ? kind_find(copy->api_version, copy->kind_name) : NULL;
    if (!info || info->decode != decode_app_wrapper)
        return copy->spec;
    WorkloadSpec workload = *(const WorkloadSpec *)copy->spec;
    PodSet sets[MOST_POD_SETS];
    unsigned count = workload_set_count(&workload);
    for (unsigned set = 0; set < count; set++) {
        sets[set] = workload_pod_set(&workload, set);
        sets[set].name = set_name(pool, copy, set);
    }
    workload_take_pod_sets(pool, &workload, (PodSets){sets, count});
    return workload_share(pool, &workload);
}
