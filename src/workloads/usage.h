/* usage.h - what a binding's pods may come to use, which is what it must be granted.
 *
 * Every pod that a member was sent is charged, at the size that it has there. These are not, and
 * docs/admission.md has the same list:
 * - the surge of a rolling update, and the pods that a dump shows beyond the count of any kind
 *   but a StatefulSet;
 * - a pod that has been told to stop;
 * - the copy that lingers during a graceful eviction;
 * - what a loaded pod asks for beyond its owner's template;
 * - the pods of a DaemonSet, which has no count. */
#ifndef BERTH_WORKLOADS_USAGE_H
#define BERTH_WORKLOADS_USAGE_H
#include "state/options.h"

/* Of some pods of one set. */
typedef struct {
    int64_t pods;
    Amounts largest;      /* request of one of them, in each resource */
    Amounts total;        /* empty if it is `pods` times `largest` */
    bool has_larger_pods; /* than are made now */
} SetUsage;

typedef struct {
    SetUsage sets[MOST_POD_SETS];
    Amounts charges[MOST_POD_SETS]; /* against quota; filled in by usage_end() */
} BindingUsage;

/* The most that a work's set can use, in this phase, with `count` pods that from now on have this
 * request, and `surplus` more that wait for their turn to go. */
SetUsage work_usage(Engine *engine, const Work *work, unsigned set, WorkPhase phase, int32_t count,
                    int32_t surplus, Amounts request);
SetUsage usages_greater(Pool *pool, SetUsage a, SetUsage b);

/* The pods of a work that outlast a scaling to `count`, if they count against quota. */
int32_t work_surplus(const Work *work, int32_t count);

void usage_begin(BindingUsage *usage, const Binding *binding);
void usage_add(Engine *engine, BindingUsage *usage, unsigned set, SetUsage charge);
void usage_end(Engine *engine, BindingUsage *usage, const Binding *binding);

bool usage_has_larger_pods(const BindingUsage *usage, const Binding *binding);
/* In some pod set. */
bool charges_exceed(const Binding *binding, const Amounts *charges, const QuotaJob *job);
bool usage_exceeds_grant(const BindingUsage *usage, const Binding *binding);

/* Whether its works are within its grant. Unlike the next, it seldom needs to look at pods. */
bool works_are_within_grant(Engine *engine, const Binding *binding);

/* Of what its works have been sent. */
void usage_of_works(Engine *engine, const Binding *binding, BindingUsage *usage);
#endif
