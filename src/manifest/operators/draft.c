#include "manifest/operators/draft.h"

#include "document/doc.h"
#include "manifest/operators/gang_policies.h"
#include "manifest/operators/paths.h"
#include "util/json_writer.h"
#include "util/text.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_QUEUED_SETS = 18 }; /* Kueue's MaxPodSets */

static void read_run_policy(WorkloadDraft *draft)
{
    Decoder *decoder = draft->decoder;
    const WorkloadKind *kind = draft->kind;
    WorkloadSpec *workload = &draft->workload;
    Value *document = draft->document;
    workload->suspend =
        field_bool(decoder, path_get(decoder, document, kind->suspend), NULL, false);
    workload->active_deadline =
        field_seconds(decoder, path_get(decoder, document, kind->deadline), NULL, 0, NEVER);
    workload->time_to_live =
        field_seconds(decoder, path_get(decoder, document, kind->time_to_live), NULL, 0, NEVER);
    draft->grouping.priority_class = field_name(
        decoder, path_get(decoder, document, kind->priority_class), NULL, NAME_SUBDOMAIN);
}

static bool has_ended_as(const Value *document, const StatusRule *rule, const char *words)
{
    if (!rule->state)
        return status_condition(value_get(document, "status"), words);
    const char *state = text_at(document, rule->state);
    return state && word_position(state, words) >= 0;
}

static void read_status(WorkloadDraft *draft)
{
    Decoder *decoder = draft->decoder;
    Value *document = draft->document;
    const StatusRule *rule = &draft->kind->status;
    if (!rule->succeeded || !field_map(decoder, document, "status"))
        return;
    draft->workload.complete = has_ended_as(document, rule, rule->succeeded);
    draft->workload.has_failed = has_ended_as(document, rule, rule->failed);
    draft->workload.started =
        field_timestamp(decoder, path_get(decoder, document, rule->started), NULL);
}

bool draft_begin(WorkloadDraft *draft, Decoder *decoder, Value *document, Object *object,
                 const WorkloadKind *kind)
{
    *draft = (WorkloadDraft){.decoder = decoder,
                             .document = document,
                             .object = object,
                             .kind = kind,
                             .errors = fields_error_count(decoder),
                             .workload = workload_plain(),
                             .is_gang = kind->is_gang,
                             .grouping.is_indivisible = kind->is_gang || kind->is_indivisible};
    draft->spec = field_section(decoder, document, "spec");
    if (draft_is_sound(draft))
        read_run_policy(draft);
    read_status(draft);
    return draft_is_sound(draft);
}

bool draft_is_sound(const WorkloadDraft *draft)
{
    return fields_error_count(draft->decoder) == draft->errors;
}

bool draft_is_queued(const WorkloadDraft *draft)
{
    return labels_get(draft->object->labels, SYM_QUEUE_NAME) != NULL;
}

bool draft_meets_webhook(const WorkloadDraft *draft)
{
    return draft_is_queued(draft) && !draft->object->uid;
}

bool draft_forbids_resizing(const WorkloadDraft *draft)
{
    const Value *annotations = value_at(draft->document, "metadata.annotations");
    return draft_meets_webhook(draft) &&
           g_strcmp0(value_text(value_get(annotations, "kueue.x-k8s.io/elastic-job")), "true") != 0;
}

static void add_labels(Pool *pool, PodTemplate *template, Sym set_name, const char *labels)
{
    g_auto(GStrv) pairs = labels ? g_strsplit(labels, " ", -1) : NULL;
    for (char **pair = pairs; pair && *pair; pair++) {
        const char *text = strchr(*pair, '=') + 1;
        Sym key = pool_sym_sized(pool, *pair, (size_t)(text - 1 - *pair));
        Sym value = g_str_equal(text, SET_NAME) ? set_name : pool_sym(pool, text);
        template->labels = labels_with(pool, template->labels, key, value);
    }
}

DraftSet draft_set_of(const WorkloadDraft *draft, const char *name, Value *fields)
{
    bool rolls = draft->workload.strategy != UPDATE_ON_DELETE;
    return (DraftSet){pool_sym(draft->decoder->pool, name),
                      fields ? workload_read_template_at(draft->decoder, fields, rolls) : NULL,
                      fields, 1};
}

DraftSet draft_set_at(const WorkloadDraft *draft, const char *name, Value *root, const char *path)
{
    Decoder *decoder = draft->decoder;
    return draft_set_of(draft, name, field_map(decoder, path_require(decoder, root, path), NULL));
}

static bool can_add(const WorkloadDraft *draft, const Value *origin, DraftSet set)
{
    Decoder *decoder = draft->decoder;
    size_t errors = fields_error_count(decoder);
    const char *fault = name_fault(NAME_DNS_LABEL, set.name);
    if (fault)
        field_error(decoder, origin, NULL, "Invalid value: \"%.100s\" names a pod set, and %s",
                    set.name, fault);
    for (unsigned i = 0; i < draft->set_count; i++)
        if (draft->sets[i].name == set.name)
            field_error(decoder, origin, NULL,
                        "Duplicate value: an earlier pod set is named \"%s\"", set.name);
    if (set.count > INT32_MAX)
        field_error(decoder, origin, NULL, "Invalid value: %" PRId64 " pods are too many",
                    set.count);
    if (draft->set_count == MOST_POD_SETS && draft_is_sound(draft))
        field_error(decoder, origin, NULL, "Too many: there may be at most %d pod sets",
                    MOST_POD_SETS);
    return fields_error_count(decoder) == errors && draft->set_count < MOST_POD_SETS;
}

void draft_add_set(WorkloadDraft *draft, const Value *origin, DraftSet set, const char *labels)
{
    if (!set.name || !set.template)
        return;
    Pool *pool = draft->decoder->pool;
    Sym written = set.name;
    g_autofree char *lower = g_ascii_strdown(written, -1);
    set.name = pool_sym(pool, lower);
    if (!can_add(draft, origin, set))
        return;
    PodTemplate template = *set.template;
    add_labels(pool, &template, written, draft->kind->labels);
    add_labels(pool, &template, written, labels);
    g_autofree char *json = value_to_json(set.source);
    draft->sources[draft->set_count] = pool_sym(pool, json);
    draft->sets[draft->set_count++] =
        (PodSet){set.name, pod_template_share(pool, template, template.spec), set.count};
}

/* A workload is held as one, so each of its pods waits for the gates of all. */
static void unite_gates(WorkloadDraft *draft)
{
    Pool *pool = draft->decoder->pool;
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (unsigned i = 0; i < draft->set_count; i++)
        FOR_EACH (gate, draft->sets[i].template->gates)
            if (!g_ptr_array_find(all, *gate, NULL))
                g_ptr_array_add(all, (void *)*gate);
    g_ptr_array_sort(all, texts_in_order);
    for (unsigned i = 0; all->len > 0 && i < draft->set_count; i++) {
        PodTemplate template = *draft->sets[i].template;
        PodSpec pod = *template.spec;
        pod.features |= FEATURE_SCHEDULING_GATES;
        template.gates = (Syms)LIST_SHARE(pool, all->pdata, all->len);
        draft->sets[i].template = pod_template_share(pool, template, &pod);
    }
}

static void take_sets(WorkloadDraft *draft)
{
    if (draft->set_count == 0) {
        field_error(draft->decoder, draft->spec, NULL, "Required value: it has no pod template");
        return;
    }
    if (draft->set_count > MOST_QUEUED_SETS && draft_meets_webhook(draft))
        field_error(draft->decoder, draft->spec, NULL,
                    "Too many: %u: a workload in a queue must have at most %d pod sets",
                    draft->set_count, MOST_QUEUED_SETS);
    unite_gates(draft);
    workload_take_pod_sets(draft->decoder->pool, &draft->workload,
                           (PodSets){draft->sets, draft->set_count});
}

const WorkloadSpec *draft_finish(WorkloadDraft *draft)
{
    Decoder *decoder = draft->decoder;
    WorkloadSpec *workload = &draft->workload;
    if (draft_is_sound(draft))
        take_sets(draft);
    if (draft_is_sound(draft) && draft->is_gang)
        gang_policy_read(draft);
    if (draft->kind->spec_fields) {
        fields_known(decoder, draft->spec, draft->kind->spec_fields);
        fields_known(decoder, draft->document, OBJECT_FIELDS);
    }
    if (!draft_is_sound(draft))
        return NULL;
    if (draft->is_gang)
        draft->grouping.gang = POOL_SHARE(decoder->pool, &draft->gang);
    draft->grouping.name_label = pool_sym(decoder->pool, draft->kind->name_label);
    draft->grouping.sources = (Syms)LIST_SHARE(decoder->pool, draft->sources, draft->set_count);
    workload->grouping = POOL_SHARE(decoder->pool, &draft->grouping);
    return workload_share(decoder->pool, workload);
}
