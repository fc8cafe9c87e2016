#include "member/pod_index.h"

void pod_index_add(const Work *work, PodIndex *index, const PodIndexOps *ops)
{
    *index = (PodIndex){ops, work->indexes};
    ((Work *)work)->indexes = index;
    FOR_EACH_POD (pod, work)
        ops->count(index, pod, 1);
}

void *pod_index_find(const Work *work, const PodIndexOps *ops)
{
    PodIndex *index = work->indexes;
    while (index && index->ops != ops)
        index = index->next;
    return index;
}

void pod_index_drop(const Work *work, const PodIndexOps *ops)
{
    for (PodIndex **from = &((Work *)work)->indexes, *index; (index = *from);) {
        if (index->ops == ops) {
            *from = index->next;
            ops->free(index);
        } else {
            from = &index->next;
        }
    }
}
