/* render_operator.c - the status of an operator's kind, as its row in operators.c lays it out. */
#include "document/words.h"
#include "server/kube/operators.h"
#include "server/kube/pod_tally.h"
#include "server/kube/render.h"
#include "util/numbers.h"

#include <inttypes.h>
#include <string.h>

/* What a map of the status tells of. */
typedef struct {
    const Rendering *rendering;
    StatusStage stage;
    uint64_t sets; /* a bit for each */
    PodTally tally;
    int64_t failed;
} Subject;

G_STATIC_ASSERT(MOST_POD_SETS <= 64);

static bool has_set(uint64_t sets, unsigned set)
{
    return sets >> set & 1;
}

static StatusStage stage_of(const ApiObjectRef *ref)
{
    const Binding *binding = ref->binding;
    BindingState state = binding->status.state;
    if (binding_has_ended(binding))
        return state == BINDING_FINISHED ? STAGE_SUCCEEDED : STAGE_FAILED;
    PodTally pods = tally_pods(binding, ref->cluster);
    if (state == BINDING_SUSPENDED || (binding_awaits_kueue(binding) && pods.bound == 0))
        return STAGE_SUSPENDED;
    if (state != BINDING_RUNNING && (pods.bound == 0 || pods.bound < pods.wanted))
        return STAGE_PENDING;
    return lesser(pods.available, pods.updated) >= pods.wanted ? STAGE_READY : STAGE_STARTING;
}

static int64_t count_failed_pods(const ApiObjectRef *ref, uint64_t sets)
{
    int64_t failed = 0;
    FOR_EACH_WORK (work, ref->binding)
        if (!ref->cluster || work->cluster == ref->cluster)
            FOR_EACH_POD (pod, work)
                failed += pod->state == POD_FAILED && has_set(sets, pod->set);
    return failed;
}

static int64_t count_restarts(const ApiObjectRef *ref)
{
    int64_t restarts = 0;
    FOR_EACH_WORK (work, ref->binding)
        if (work->status.gang && (!ref->cluster || work->cluster == ref->cluster))
            restarts += work->status.gang->restarts;
    return restarts;
}

static const char *name_of_set(const Subject *subject)
{
    return binding_set_name(subject->rendering->ref->binding,
                            (unsigned)__builtin_ctzll(subject->sets));
}

/* A Job is active from its first pod on, and ready with its last. All end with their owner. */
static void count_jobs(Subject *subject)
{
    const Value *replicated = item_with(
        value_at(subject->rendering->doc.map, "spec.replicatedJobs"), "name", name_of_set(subject));
    int64_t jobs = text_at(replicated, "replicas") ? integer_at(replicated, "replicas") : 1;
    const PodTally pods = subject->tally;
    int64_t size = greater(pods.wanted / greater(jobs, 1), 1);
    subject->tally = (PodTally){.wanted = jobs,
                                .active = (pods.active + size - 1) / size,
                                .ready = pods.ready / size,
                                .succeeded = subject->stage == STAGE_SUCCEEDED ? jobs : 0};
    subject->failed = subject->stage == STAGE_FAILED ? jobs : 0;
}

static Subject subject_of(const Rendering *rendering, StatusStage stage, uint64_t sets, Unit unit)
{
    const ApiObjectRef *ref = rendering->ref;
    Subject subject = {rendering, stage, sets, .failed = count_failed_pods(ref, sets)};
    FOR_EACH_SET (set, ref->binding)
        if (has_set(sets, set))
            tally_add(&subject.tally, tally_pod_set(ref->binding, ref->cluster, set));
    /* One that had finished before it was loaded has no pods to count. */
    if (stage == STAGE_SUCCEEDED && ref->binding->work_count == 0)
        subject.tally.succeeded = subject.tally.wanted;
    if (unit == UNIT_JOB)
        count_jobs(&subject);
    else if (unit == UNIT_GROUP)
        subject.tally = tally_groups(ref->binding, ref->cluster);
    return subject;
}

static int64_t count_of_fact(const Subject *subject, Fact fact)
{
    const ApiObjectRef *ref = subject->rendering->ref;
    const GangPolicy *gang = binding_grouping(ref->binding)->gang;
    const PodTally *tally = &subject->tally;
    const int64_t counts[] = {
        [FACT_WANTED] = tally->wanted,
        [FACT_ACTIVE] = tally->active,
        [FACT_PENDING] = tally->active - tally->bound,
        [FACT_RUNNING] = tally->bound,
        [FACT_READY] = tally->ready,
        [FACT_AVAILABLE] = tally->available,
        [FACT_UPDATED] = tally->updated,
        [FACT_TERMINATING] = tally->terminating,
        [FACT_SUCCEEDED] = tally->succeeded,
        [FACT_FAILED] = subject->failed,
        [FACT_SUSPENDED] = subject->stage == STAGE_SUSPENDED ? tally->wanted : 0,
        [FACT_MIN_AVAILABLE] = gang && gang->min_available ? gang->min_available : tally->wanted,
        [FACT_RESTARTS] = count_restarts(ref),
        [FACT_GENERATION] = (int64_t)ref->written,
    };
    return counts[fact];
}

static const char *request_text(const Subject *subject, const char *name)
{
    const Rendering *rendering = subject->rendering;
    const ApiObjectRef *ref = rendering->ref;
    if (!rendering->may_ask)
        return NULL;
    Engine *engine = api_engine(rendering->api);
    Sym resource = pool_find_sym(engine_decoder(engine)->pool, name);
    ShownSets sets = engine_shown_sets(engine, ref->binding, rendering->doc.arena);
    int64_t sum = 0;
    FOR_EACH_SET (set, ref->binding) {
        int64_t each = amounts_get(sets.at[set].request, resource);
        int64_t count = tally_pod_set(ref->binding, ref->cluster, set).wanted;
        sum = amount_add(sum, has_set(subject->sets, set) ? amount_times(each, count) : 0);
    }
    return arena_printf(rendering->doc.arena, "%s",
                        sum ? amount_quantity(resource, sum).text : "0");
}

/* Puts the word in place of the pattern's *. */
static const char *fill_in(Arena *arena, const char *pattern, const char *word)
{
    int before = (int)strcspn(pattern, "*");
    return pattern[before]
               ? arena_printf(arena, "%.*s%s%s", before, pattern, word, pattern + before + 1)
               : pattern;
}

static const char *message_in(const Rendering *rendering, StatusStage stage)
{
    return stage & (STAGE_SUSPENDED | STAGE_FAILED)
               ? render_binding_message(rendering, rendering->ref->binding)
               : NULL;
}

static const char *failure_reason(const Rendering *rendering, const char *usual)
{
    return g_str_has_prefix(message_in(rendering, STAGE_FAILED), "DeadlineExceeded")
               ? "DeadlineExceeded"
               : usual;
}

static const char *date_text(const Rendering *rendering, Time time)
{
    Time date = api_date(rendering->api, time);
    return date == NO_TIME ? NULL
                           : arena_printf(rendering->doc.arena, "%s", timestamp_text(date).text);
}

static const char *text_of_field(const Subject *subject, const StatusField *field)
{
    const Rendering *rendering = subject->rendering;
    const Binding *binding = rendering->ref->binding;
    Arena *arena = rendering->doc.arena;
    switch (field->fact) {
    case FACT_GENERATION_TEXT:
        return arena_printf(arena, "%" PRIu64, rendering->ref->written);
    case FACT_REQUEST:
        return request_text(subject, field->text);
    case FACT_NAME:
        return arena_printf(arena, "%s%s", binding_workload_name(binding), field->text);
    case FACT_SET_NAME:
        return name_of_set(subject);
    case FACT_SELECTOR:
        return field->text ? fill_in(arena, field->text, binding_workload_name(binding))
                           : render_selector(rendering->doc);
    case FACT_REASON:
        return failure_reason(rendering, field->text);
    case FACT_MESSAGE:
        return message_in(rendering, subject->stage & STAGE_FAILED);
    case FACT_STARTED_AT:
        return date_text(rendering, binding->status.first_started_at);
    case FACT_CHANGED_AT:
        return date_text(rendering, binding_changed_at(binding));
    case FACT_ENDED_AT:
        return date_text(rendering, binding->life.finished_at);
    default:
        return field->text;
    }
}

static void render_fields(Doc map, StatusFields fields, Subject subject)
{
    FOR_EACH (field, fields) {
        if (field->stages && !(field->stages & subject.stage))
            continue;
        if (field->fact < FACT_WANTED || field->fact > FACT_GENERATION)
            doc_text(map, field->path, text_of_field(&subject, field));
        else if (!field->omits_zero || count_of_fact(&subject, field->fact) > 0)
            doc_integer(map, field->path, count_of_fact(&subject, field->fact));
    }
}

static uint64_t sets_of_part(const Binding *binding, const StatusPart *part)
{
    uint64_t sets = 0;
    FOR_EACH_SET (set, binding) {
        const char *name = binding_set_name(binding, set);
        if ((!part->only || word_position(name, part->only) >= 0) &&
            (!part->except || word_position(name, part->except) < 0))
            sets |= UINT64_C(1) << set;
    }
    return sets;
}

static Doc map_of_set(Doc doc, const StatusPart *part, const char *name)
{
    return part->layout == LAYOUT_LIST ? doc_append(doc, part->path)
                                       : doc_in(doc_in(doc, part->path), name);
}

static void render_part(const Rendering *rendering, StatusStage stage, const StatusPart *part)
{
    const Binding *binding = rendering->ref->binding;
    uint64_t sets = sets_of_part(binding, part);
    if (part->layout == LAYOUT_SUM && sets)
        render_fields(doc_in(rendering->doc, part->path), part->fields,
                      subject_of(rendering, stage, sets, part->unit));
    FOR_EACH_SET (set, binding)
        if (part->layout != LAYOUT_SUM && has_set(sets, set))
            render_fields(map_of_set(rendering->doc, part, binding_set_name(binding, set)),
                          part->fields,
                          subject_of(rendering, stage, UINT64_C(1) << set, part->unit));
}

static void render_operator_condition(const Rendering *rendering, StatusStage stage,
                                      const StatusCondition *condition)
{
    const Binding *binding = rendering->ref->binding;
    bool holds = condition->holds & stage;
    if (!holds && !(condition->fails & stage))
        return;
    const char *reason =
        fill_in(rendering->doc.arena, holds ? condition->reason : condition->reason_if_false,
                binding->spec.workload->kind_name);
    const char *message = condition->holds == stage ? message_in(rendering, stage) : NULL;
    render_condition(rendering, (Condition){condition->type, holds, reason, message,
                                            binding_changed_at(binding)});
}

void render_operator_status(const Rendering *rendering, const OperatorKind *kind)
{
    const Binding *binding = rendering->ref->binding;
    StatusStage stage = stage_of(rendering->ref);
    if (kind->suspend && admission_queue_of(binding))
        doc_bool(rendering->doc, kind->suspend,
                 stage == STAGE_SUSPENDED || binding->status.state == BINDING_REJECTED);
    FOR_EACH (part, kind->parts)
        render_part(rendering, stage, part);
    FOR_EACH (condition, kind->conditions)
        render_operator_condition(rendering, stage, condition);
}
