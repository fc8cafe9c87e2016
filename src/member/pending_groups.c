#include "member/pending_groups.h"

#include "member/pod_index.h"
#include "member/pods.h"
#include "state/binding_groups.h"

typedef struct {
    PodIndex index;
    GTree *pods;      /* by group and age; NULL once the groups have changed their size */
    SetCounts layout; /* of a group */
} PendingGroups;

static int by_group_and_age(const void *left, const void *right)
{
    int64_t a = pod_group_index(left), b = pod_group_index(right);
    return a != b ? (a > b) - (a < b) : pods_by_age(&(const Pod *){left}, &(const Pod *){right});
}

static bool is_current(const PendingGroups *groups, const Work *work)
{
    return groups->pods && groups->layout.at == binding_grouping(work->binding)->group.at;
}

static void count(PodIndex *index, Pod *pod, int change)
{
    PendingGroups *groups = (PendingGroups *)index;
    if (!is_current(groups, pod->work))
        g_clear_pointer(&groups->pods, g_tree_unref);
    else if (pod->state == POD_PENDING && change > 0)
        g_tree_insert(groups->pods, pod, pod);
    else if (pod->state == POD_PENDING)
        g_tree_remove(groups->pods, pod);
}

static void free_groups(PodIndex *index)
{
    g_clear_pointer(&((PendingGroups *)index)->pods, g_tree_unref);
    g_free(index);
}

static const PodIndexOps ops = {count, free_groups};

static GTree *pending_pods(const Work *work)
{
    PendingGroups *groups = pod_index_find(work, &ops);
    if (!groups || !is_current(groups, work)) {
        pod_index_drop(work, &ops);
        groups = g_new(PendingGroups, 1);
        groups->pods = g_tree_new(by_group_and_age);
        groups->layout = binding_grouping(work->binding)->group;
        pod_index_add(work, &groups->index, &ops);
    }
    return groups->pods;
}

GPtrArray *pending_pods_of_group(const Engine *engine, const Pod *pod)
{
    GPtrArray *pods = g_ptr_array_new();
    int64_t group = pod_group_index(pod);
    if (engine->options.reference || binding_grouping(pod->work->binding)->group.count == 0) {
        FOR_EACH_POD (other, pod->work)
            if (other->state == POD_PENDING && pod_group_index(other) == group)
                g_ptr_array_add(pods, other);
        return pods;
    }
    Pod oldest = {.work = pod->work, .ordinal = pod->ordinal, .set = pod->set};
    for (GTreeNode *node = g_tree_lower_bound(pending_pods(pod->work), &oldest);
         node && pod_group_index(g_tree_node_key(node)) == group; node = g_tree_node_next(node))
        g_ptr_array_add(pods, g_tree_node_key(node));
    return pods;
}
