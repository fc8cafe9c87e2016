#include "admission/admission_checks.h"

#include "admission/lifecycle.h"
#include "admission/request.h"
#include "state/bindings.h"
#include "state/checks.h"
#include "state/status.h"

static void set_state(Engine *engine, Binding *binding, Check *check, CheckState state,
                      const char *message)
{
    check->state = state;
    check->message = pool_sym(engine->pool, message && *message ? message : NULL);
    check->answer_at = NEVER;
    emit(engine, (Event){.type = EVENT_CHECK_CHANGED, .binding = binding, .check = check});
    binding_enqueue(engine, binding, 0);
}

static void await_answer(const Engine *engine, const Binding *binding, Check *check)
{
    Time delay = check_answer(engine->scenario, binding, check).delay;
    check->answer_at = delay == NEVER ? NEVER : engine->now + delay;
}

static const AdmissionCheck *object_of(const Engine *engine, Sym name)
{
    const Entry *entry =
        catalog_namesakes(&engine->catalog, &(Target){.kind = KIND_ADMISSION_CHECK, .name = name});
    return entry ? entry->stored.object->spec : NULL;
}

/* With no AdmissionCheck of that name, it stays as it was. */
static bool defers(const Engine *engine, Sym name, bool so_far)
{
    if (engine->scenario->preemption_timing != TIMING_PER_CHECK)
        return engine->scenario->preemption_timing == TIMING_DEFERRED;
    const AdmissionCheck *object = object_of(engine, name);
    return object ? object->defers : so_far;
}

static void add_checks(Engine *engine, Binding *binding, Syms names)
{
    binding->admission.checks =
        g_renew(Check, binding->admission.checks, binding->admission.check_count + names.count);
    FOR_EACH (name, names) {
        if (checks_find(binding, *name))
            continue;
        Check *check = &binding->admission.checks[binding->admission.check_count++];
        *check = (Check){.name = *name, .defers = defers(engine, *name, false)};
        set_state(engine, binding, check, CHECK_PENDING, NULL);
        await_answer(engine, binding, check);
    }
}

static Syms checks_of_queue(Engine *engine, const Binding *binding)
{
    const QuotaJob *job =
        binding->admission.quota_asked ? binding->admission.quota_asked : admission_holder(binding);
    return job ? quota_checks(engine->admission.quota, job->cluster_queue, job->flavors)
               : (Syms){0};
}

bool admission_checks_lack_an_object(Engine *engine, const Binding *binding)
{
    Syms names = checks_of_queue(engine, binding);
    FOR_EACH (name, names)
        if (!object_of(engine, *name))
            return true;
    return false;
}

void admission_checks_follow(Engine *engine, Binding *binding)
{
    Syms of_queue = checks_of_queue(engine, binding);
    Syms own = binding_annotations(binding)->checks;
    uint32_t kept = 0;
    bool is_changed = false;
    for (uint32_t i = 0; i < binding->admission.check_count; i++) {
        Check check = binding->admission.checks[i];
        check.defers = defers(engine, check.name, check.defers);
        is_changed |= check.defers != binding->admission.checks[i].defers;
        if (syms_contain(of_queue, check.name) || syms_contain(own, check.name))
            binding->admission.checks[kept++] = check;
    }
    if (is_changed || kept < binding->admission.check_count) {
        binding_owe_event(binding);
        binding_enqueue(engine, binding, 0);
    }
    binding->admission.check_count = kept;
    add_checks(engine, binding, of_queue);
    add_checks(engine, binding, own);
}

void admission_checks_begin(Engine *engine, Binding *binding)
{
    Admission *admission = &binding->admission;
    uint32_t passed = admission->grant == GRANT_ADMITTED ? admission->check_count : 0;
    g_autofree Check *earlier = g_steal_pointer(&admission->checks);
    admission->check_count = 0;
    admission_checks_follow(engine, binding);
    for (uint32_t i = 0; i < passed; i++) {
        Check *check = checks_find(binding, earlier[i].name);
        if (check)
            check->backs_grant = true;
    }
}

void admission_checks_reset(Engine *engine, Binding *binding)
{
    for (uint32_t i = 0; i < binding->admission.check_count; i++) {
        Check *check = &binding->admission.checks[i];
        check->answer_at = NEVER;
        bool has_passed = check->state == CHECK_READY || check->state == CHECK_PREEMPTION_REQUIRED;
        if (has_passed && !binding_has_ended(binding))
            set_state(engine, binding, check, CHECK_PENDING, NULL);
    }
}

void admission_checks_abandon(Engine *engine, Binding *binding)
{
    Admission *admission = &binding->admission;
    if (admission->grant != GRANT_ADMITTED) {
        admission_checks_reset(engine, binding);
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < admission->check_count; i++)
        if (admission->checks[i].backs_grant)
            admission->checks[kept++] = admission->checks[i];
    admission->check_count = kept;
    for (uint32_t i = 0; i < kept; i++)
        if (admission->checks[i].state != CHECK_READY)
            set_state(engine, binding, &admission->checks[i], CHECK_READY, NULL);
}

static Sym describe(Engine *engine, const char *what, const Check *check)
{
    return pool_sym_printf(engine->pool, "%s by admission check %s%s%s", what, check->name,
                           check->message ? ": " : "", check->message ? check->message : "");
}

static void react(Engine *engine, Binding *binding)
{
    const Check *rejected = checks_first_in(binding, CHECK_REJECTED);
    const Check *retry = checks_first_in(binding, CHECK_RETRY);
    if (rejected) {
        binding_end(engine, binding, BINDING_REJECTED, describe(engine, "rejected", rejected));
    } else if (retry && binding->admission.retries >= engine->scenario->retry_limit) {
        binding_end(engine, binding, BINDING_REJECTED,
                    describe(engine, "rejected at the retry limit", retry));
    } else if (retry) {
        binding_stop(engine, binding, describe(engine, "stopped for a retry", retry));
        request_back_off(binding, engine->now + engine->scenario->retry_delay);
        admission_checks_reset(engine, binding);
    }
}

void admission_checks_answer(Engine *engine, Binding *binding, Check *check, CheckState state,
                             const char *message)
{
    if (state == CHECK_PREEMPTION_REQUIRED && !binding->admission.reservation)
        return;
    Time answer_at = check->answer_at;
    set_state(engine, binding, check, state, message);
    if (state == CHECK_PREEMPTION_REQUIRED)
        check->answer_at = answer_at; /* which is no answer, so a simulated controller's is due */
    react(engine, binding);
}

static Time timeout_of(const Engine *engine, const Binding *binding)
{
    Time timeout = engine->scenario->check_timeout;
    return timeout > 0 && checks_first_unready(binding)
               ? binding->admission.reservation->since + timeout
               : NEVER;
}

void admission_checks_take_due(Engine *engine, Binding *binding)
{
    if (!binding->admission.reservation->admits)
        return;
    for (uint32_t i = 0; i < binding->admission.check_count; i++) {
        Check *check = &binding->admission.checks[i];
        if (check->answer_at > engine->now)
            continue;
        set_state(engine, binding, check, check_answer(engine->scenario, binding, check).state,
                  NULL);
        if (check->state == CHECK_PREEMPTION_REQUIRED)
            await_answer(engine, binding, check);
    }
    react(engine, binding);
    if (binding->admission.reservation && timeout_of(engine, binding) <= engine->now)
        admission_checks_answer(engine, binding, (Check *)checks_first_unready(binding),
                                CHECK_RETRY, "timed out");
}

Time admission_checks_next_time(const Engine *engine, const Binding *binding)
{
    if (!binding->admission.reservation || !binding->admission.reservation->admits)
        return NEVER;
    Time at = timeout_of(engine, binding);
    for (uint32_t i = 0; i < binding->admission.check_count; i++)
        at = MIN(at, binding->admission.checks[i].answer_at);
    return at;
}
