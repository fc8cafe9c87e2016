#include "manifest/operators/draft.h"

#include "manifest/operators/paths.h"

#include <inttypes.h>
#include <string.h>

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

static void read_status(WorkloadDraft *draft)
{
    const WorkloadKind *kind = draft->kind;
    if (!kind->succeeded)
        return;
    Value *status = field_map(draft->decoder, draft->document, "status");
    draft->workload.complete = status_condition(status, kind->succeeded) != NULL;
    draft->workload.has_failed = status_condition(status, kind->failed) != NULL;
    draft->workload.started = field_timestamp(draft->decoder, status, "startTime");
}

void draft_begin(WorkloadDraft *draft, Decoder *decoder, Value *document, Object *object,
                 const WorkloadKind *kind)
{
    *draft = (WorkloadDraft){.decoder = decoder,
                             .document = document,
                             .object = object,
                             .kind = kind,
                             .errors = fields_error_count(decoder),
                             .workload = workload_plain(),
                             .grouping.is_indivisible = kind->is_gang || kind->is_indivisible};
    draft->spec = field_section(decoder, document, "spec");
    if (draft_is_sound(draft))
        read_run_policy(draft);
    read_status(draft);
}

bool draft_is_sound(const WorkloadDraft *draft)
{
    return fields_error_count(draft->decoder) == draft->errors;
}

static void add_labels(const WorkloadDraft *draft, PodTemplate *template, Sym set_name,
                       const char *labels)
{
    Pool *pool = draft->decoder->pool;
    g_auto(GStrv) pairs = labels ? g_strsplit(labels, " ", -1) : NULL;
    for (char **pair = pairs; pair && *pair; pair++) {
        const char *text = strchr(*pair, '=') + 1;
        Sym key = pool_sym_sized(pool, *pair, (size_t)(text - 1 - *pair));
        Sym value = g_str_equal(text, SET_NAME) ? set_name : pool_sym(pool, text);
        if (!g_str_equal(text, OWN_NAME))
            template->labels = labels_with(pool, template->labels, key, value);
    }
}

static bool can_add(const WorkloadDraft *draft, const Value *origin, PodSet set)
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

void draft_add_set(WorkloadDraft *draft, const Value *origin, PodSet set, const char *labels)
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
    add_labels(draft, &template, written, draft->kind->labels);
    add_labels(draft, &template, written, labels);
    set.template = pod_template_share(pool, template, template.spec);
    draft->sets[draft->set_count++] = set;
}

const WorkloadSpec *draft_finish(WorkloadDraft *draft)
{
    Decoder *decoder = draft->decoder;
    WorkloadSpec *workload = &draft->workload;
    if (draft_is_sound(draft))
        workload_take_pod_sets(decoder, draft->spec, NULL, workload,
                               (PodSets){draft->sets, draft->set_count});
    if (draft->kind->spec_fields) {
        fields_known(decoder, draft->spec, draft->kind->spec_fields);
        fields_known(decoder, draft->document, OBJECT_FIELDS);
    }
    if (!draft_is_sound(draft))
        return NULL;
    if (draft->kind->is_gang)
        draft->grouping.gang = POOL_SHARE(decoder->pool, &draft->gang);
    if (draft->grouping.is_indivisible)
        workload->grouping = POOL_SHARE(decoder->pool, &draft->grouping);
    return pool_share_through(decoder->pool, workload->template, workload, sizeof *workload);
}
