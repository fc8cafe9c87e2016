#include "server/kube/pod_tally.h"

#include "state/binding_groups.h"
#include "util/numbers.h"

void tally_add(PodTally *sum, PodTally more)
{
    sum->wanted += more.wanted;
    sum->active += more.active;
    sum->bound += more.bound;
    sum->ready += more.ready;
    sum->available += more.available;
    sum->updated += more.updated;
    sum->terminating += more.terminating;
    sum->succeeded += more.succeeded;
}

static PodTally tally_work_set(const Work *work, const WorkSet *set)
{
    const PodCounts *pods = &set->counts;
    return (PodTally){.wanted = set->spec.count,
                      .active = pods->active,
                      .bound = pods->bound,
                      .ready = pods->ready,
                      .available = pods->available,
                      .updated =
                          work->spec.keeps_template ? 0 : pods->active - set->active_outdated,
                      .terminating = pods->terminating,
                      .succeeded = set->status.succeeded};
}

PodTally tally_pod_set(const Binding *binding, const Cluster *only, unsigned set)
{
    PodTally tally = {0};
    FOR_EACH_WORK (work, binding)
        if (!only || work->cluster == only)
            tally_add(&tally, tally_work_set(work, &work->sets[set]));
    if (!only)
        tally.wanted = greater(tally.wanted, binding_set_count(binding, set));
    return tally;
}

PodTally tally_pods(const Binding *binding, const Cluster *only)
{
    PodTally tally = {0};
    FOR_EACH_SET (set, binding)
        tally_add(&tally, tally_pod_set(binding, only, set));
    if (!only)
        tally.succeeded = binding->progress.succeeded;
    return tally;
}

static void tally_groups_of_work(PodTally *tally, const Work *work, int64_t size)
{
    g_autoptr(GArray) groups = g_array_new(FALSE, TRUE, sizeof(PodTally));
    FOR_EACH_POD (pod, work) {
        guint index = (guint)pod_group_index(pod);
        if (!pod_is_active(pod))
            continue;
        g_array_set_size(groups, MAX(groups->len, index + 1));
        tally_add(&g_array_index(groups, PodTally, index),
                  (PodTally){.active = 1,
                             .bound = pod->bound,
                             .ready = pod->ready,
                             .available = pod->available,
                             .updated = !pod->outdated && !work->spec.keeps_template});
    }
    for (guint i = 0; i < groups->len; i++) {
        const PodTally *group = &g_array_index(groups, PodTally, i);
        tally_add(tally, (PodTally){.active = group->active > 0,
                                    .bound = group->bound >= size,
                                    .ready = group->ready >= size,
                                    .available = group->available >= size,
                                    .updated = group->updated >= size});
    }
}

PodTally tally_groups(const Binding *binding, const Cluster *only)
{
    int64_t size = 0;
    FOR_EACH (count, binding_grouping(binding)->group)
        size += *count;
    PodTally tally = {.wanted = binding_grouping(binding)->groups};
    FOR_EACH_WORK (work, binding)
        if (!only || work->cluster == only)
            tally_groups_of_work(&tally, work, size);
    return tally;
}
