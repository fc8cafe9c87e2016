/* pod_control.h - making the pods of one set in one member: whether its owner may, from what, and
 * under which names. It stands for the controllers' PodControlInterface. */
#ifndef BERTH_WORKLOADS_POD_CONTROL_H
#define BERTH_WORKLOADS_POD_CONTROL_H
#include "state/state.h"
#include "state/workload_ops.h"

/* Whether a binding's works are within its grant, once somebody has asked. */
typedef enum { COVERAGE_UNKNOWN, COVERAGE_WITHIN, COVERAGE_BEYOND } Coverage;

/* Start with the first three. What the pods are made from is worked out for the first of them. */
struct PodControl {
    Engine *engine;
    unsigned set;
    Coverage *coverage;
    Work *work;
    const Shape *shape; /* unless one is given, that of the member's template */
    OpenIndex *index;   /* that the next pod of a Job takes; or NULL */
    bool is_outdated;
    bool ignores_back_off;
    bool is_prepared;
    bool suits_plain_members; /* all that it has worked out does */
    bool names_may_be_taken;  /* by pods that are not its kin's */
};

/* Among the works of one binding. */
static inline void pod_control_turn_to(PodControl *control, Work *work)
{
    if (!control->suits_plain_members || work->spec.keeps_template ||
        !cluster_admits_plainly(work->cluster))
        *control = (PodControl){control->engine, control->set, .coverage = control->coverage};
    control->work = work;
}

bool pod_control_may_create(PodControl *control); /* ask before each pod */
bool pod_control_name_is_taken(const PodControl *control, uint32_t ordinal);
void pod_control_create(PodControl *control, uint32_t ordinal, Node *tied_to);
void pod_control_create_next(PodControl *control, Node *tied_to);

/* For the same work, with pods like one of an earlier template. */
PodControl pod_control_for_earlier(const PodControl *control, const Shape *earlier);

#endif
