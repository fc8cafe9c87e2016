#include "member/lost_work.h"

#include "member/checkpoints.h"
#include "member/gang_clock.h"
#include "state/costs.h"
#include "templates/shapes.h"

static Time gang_work_unsaved(const Engine *engine, const Work *work)
{
    return gang_work_done(engine, work) - gang_work_saved(engine, work);
}

/* Until its first checkpoint, a pod by itself also loses the time that it took to get ready. */
static Time work_unsaved(const Engine *engine, const Pod *pod)
{
    const Binding *binding = pod->work->binding;
    if (binding_grouping(binding)->gang)
        return gang_works(pod->work) && pod_shows_ready(pod) ? gang_work_unsaved(engine, pod->work)
                                                             : 0;
    Time worked = pod->ready_at <= engine->now ? engine->now - pod->ready_at : 0;
    Time kept = binding_work_kept(binding, worked);
    return kept > 0 ? worked - kept : engine->now - pod->started;
}

void lost_work_add_pod(Engine *engine, const Pod *pod)
{
    costs_add_lost(engine, pod->shape->request, 1, work_unsaved(engine, pod));
}

void lost_work_add_victim(Engine *engine, const Pod *pod)
{
    const Work *work = pod->work;
    lost_work_add_pod(engine, pod);
    if (!gang_works(work) || !pod_shows_ready(pod) || gang_can_spare_a_pod(work))
        return;
    FOR_EACH_SET (set, work) {
        int32_t others = work->sets[set].counts.ready - (set == pod->set);
        if (others > 0)
            costs_add_lost(engine, work_shape(engine, work, set)->request, others,
                           gang_work_unsaved(engine, work));
    }
}
