#include "manifest/operators/declared.h"

#include "manifest/fields/metadata.h"
#include "manifest/operators/paths.h"

/* How many pods it runs at once. */
static int64_t read_job(Decoder *decoder, Value *job)
{
    int64_t parallelism = path_count(decoder, job, "parallelism", 1);
    int64_t completions = path_count(decoder, job, "completions", parallelism);
    if (field_any(job, "activeDeadlineSeconds"))
        field_warn(decoder, NULL, job, "activeDeadlineSeconds",
                   "not simulated: a Job inside a gang has no deadline of its own");
    if (job)
        metadata_read_template(decoder, job->parent, NULL);
    fields_known(decoder, job, JOB_SPEC_FIELDS);
    return MIN(parallelism, completions);
}

static int64_t read_count(Decoder *decoder, Value *item, const PodSetRule *rule)
{
    gint64 count;
    if (!rule->count || !g_ascii_string_to_signed(rule->count, 10, 0, INT32_MAX, &count, NULL))
        count = path_count(decoder, item, rule->count, 1);
    return rule->job ? count * read_job(decoder, path_get(decoder, item, rule->job)) : count;
}

static bool is_taught(const WorkloadDraft *draft)
{
    return draft->kind->group != NULL;
}

static void read_set(WorkloadDraft *draft, Value *item, const PodSetRule *rule, Sym name)
{
    Decoder *decoder = draft->decoder;
    DraftSet set = draft_set_at(draft, name, item, rule->template);
    Value *origin = rule->each ? item : value_at(item, rule->template);
    if (rule->name_from) {
        origin = path_require(decoder, item, rule->name_from);
        set.name = field_sym(decoder, origin, NULL);
    }
    if (set.template)
        set.count = read_count(decoder, item, rule);
    draft_add_set(draft, origin, set, rule->labels);
    if (rule->count && is_taught(draft))
        path_warn_of_near_miss(decoder, item, rule->count);
    if (rule->fields)
        fields_known(decoder, item, rule->fields);
}

static void read_each(WorkloadDraft *draft, Value *items, const PodSetRule *rule)
{
    Decoder *decoder = draft->decoder;
    if (items && !value_is(items, VALUE_LIST) && !value_is(items, VALUE_MAP)) {
        field_invalid(decoder, items, NULL, "must be a list or a map");
        return;
    }
    unsigned position = 0;
    VALUE_FOR_EACH (item, field_bounded(decoder, items)) {
        if (!field_item(decoder, item))
            continue;
        Sym name = item->key ? pool_sym(decoder->pool, item->key)
                             : pool_sym_printf(decoder->pool, "%s-%u",
                                               rule->name ? rule->name : "set", position++);
        read_set(draft, item, rule, name);
    }
}

static void read_role(WorkloadDraft *draft, Value *roles, const PodSetRule *rule)
{
    VALUE_FOR_EACH (item, value_is(roles, VALUE_MAP) ? roles : NULL)
        if (g_ascii_strcasecmp(item->key, rule->role) == 0 && field_map(draft->decoder, item, NULL))
            read_set(draft, item, rule, pool_sym(draft->decoder->pool, rule->role));
}

void draft_follow_rules(WorkloadDraft *draft, Value *root, PodSetRules rules)
{
    Decoder *decoder = draft->decoder;
    FOR_EACH (rule, rules) {
        Value *items = path_get(decoder, root, rule->each);
        if (rule->role)
            read_role(draft, items, rule);
        else if (rule->each)
            read_each(draft, items, rule);
        else
            read_set(draft, root, rule, pool_sym(decoder->pool, rule->name));
    }
    FOR_EACH (rule, rules)
        if (rule->each && is_taught(draft))
            path_warn_of_near_miss(decoder, root, rule->each);
}

const WorkloadSpec *decode_declared(Decoder *decoder, Value *document, Object *object,
                                    const WorkloadKind *kind)
{
    WorkloadDraft draft;
    if (draft_begin(&draft, decoder, document, object, kind))
        draft_follow_rules(&draft, document, kind->pod_sets);
    return draft_finish(&draft);
}
