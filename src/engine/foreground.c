#include "engine/foreground.h"

#include "controllers/controller.h"
#include "controllers/cron_job_jobs.h"
#include "model/cron_job.h"
#include "propagation/application_failover.h"

static bool is_background(const Engine *engine, const Binding *binding)
{
    if (application_failover_goes_round(engine, binding))
        return true;
    const Object *job = binding->spec.workload;
    return job && job_is_of_cron_job(job) && job_cron_job(engine, job, job->cluster);
}

static bool is_foreground(const Engine *engine, TimerKind kind, const HeapKey *timer)
{
    switch (kind) {
    case TIMERS_OF_PODS:
        return !is_background(engine, HEAP_ITEM(timer, Pod, timer)->work->binding);
    case TIMERS_OF_BINDINGS:
        return !is_background(engine, HEAP_ITEM(timer, Binding, timer));
    case TIMERS_OF_CONTROLLERS: {
        const Binding *binding = controller_entry_of(timer)->binding;
        return !binding || !is_background(engine, binding);
    }
    default:
        return true;
    }
}

/* Downwards and around, as a key moves down its heap when earlier ones leave. */
static bool search_heap(const Engine *engine, ForegroundSearch *search)
{
    const Heap *heap = &engine->timers[search->kind];
    if (search->kind == TIMERS_OF_AUTOSCALERS || search->kind == TIMERS_OF_CRON_JOBS)
        return false;
    for (uint32_t left = heap->count; left > 0; left--, search->slot--) {
        if (search->slot == 0 || search->slot > heap->count)
            search->slot = heap->count;
        if (is_foreground(engine, search->kind, heap->keys[search->slot]))
            return true;
    }
    return false;
}

bool foreground_has_timer(const Engine *engine, ForegroundSearch *search)
{
    for (int left = TIMER_KINDS; left > 0; left--) {
        if (search_heap(engine, search))
            return true;
        *search = (ForegroundSearch){.kind = (search->kind + 1) % TIMER_KINDS};
    }
    return false;
}
