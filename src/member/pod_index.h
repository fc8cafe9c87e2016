/* pod_index.h - indexes of one work's pods, as a controller has in its informer, so that it need
 * not visit them all. An index is built when it is first needed, and is never saved. */
#ifndef BERTH_MEMBER_POD_INDEX_H
#define BERTH_MEMBER_POD_INDEX_H
#include "member/busy_works.h"

/* Call it with -1 before a pod changes or goes, and with 1 after it has changed or come. */
static inline void pod_indexes_count(Pod *pod, int change)
{
    work_wake(pod->work);
    for (PodIndex *index = pod->work->indexes; G_UNLIKELY(index); index = index->next)
        index->ops->count(index, pod, change);
}

/* Counts the work's pods into an empty index, which the work then owns. It is a cache, so the work
 * may be const. */
void pod_index_add(const Work *work, PodIndex *index, const PodIndexOps *ops);
void *pod_index_find(const Work *work, const PodIndexOps *ops); /* or NULL */
void pod_index_drop(const Work *work, const PodIndexOps *ops);  /* all of that kind */
#endif
