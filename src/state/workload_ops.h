/* workload_ops.h - what sets a kind of workload apart: its traits, and its controller in a member.
 * The kinds themselves are in workloads/. */
#ifndef BERTH_STATE_WORKLOAD_OPS_H
#define BERTH_STATE_WORKLOAD_OPS_H
#include "state/options.h"

typedef struct PodControl PodControl;

typedef struct {
    bool has_ended;
    BindingState state;
    const char *why; /* or NULL */
} WorkloadOutcome;

typedef struct {
    const char *why;
    Time finished_at;
    Time exits_at;   /* NEVER unless it is about to terminate, and will */
    bool was_killed; /* by a kubelet, which reported the exit code */
    bool may_recur;  /* its replacement may meet the same at once */
} PodFailure;

struct WorkloadOps {
    Kind kind;
    const char *kind_name; /* only for KIND_WORKLOAD */

    bool is_bare_pod;        /* it is its own pod, and nothing replaces that */
    bool per_node;           /* it has a pod on each node and no replicas, and is never a victim */
    bool has_stable_names;   /* each pod stands for an ordinal, and is replaced under its name */
    bool runs_to_completion; /* it ends when its pods have succeeded, as a Job does */
    bool counts_at_exit;     /* where it awaits exits, a deleted pod fails only once it has gone */
    bool ends_with_first_success; /* in a member, as its pods succeed together */

    /* These two bring one pod set of a work to the count that was dispatched. All works scale down
     * before any scales up. `desired` is less than the count when little is left to do. */
    void (*scale_down)(Engine *engine, Work *work, unsigned set);
    void (*scale_up)(PodControl *control, int32_t desired);

    /* The rest may be NULL. */

    /* The member has been sent a new template, and its pods are not yet marked as outdated.
     * `earlier` is the first set's shape until now, or NULL if the member did not have the
     * workload. */
    void (*template_changed)(Engine *engine, Work *work, const Shape *earlier);
    /* One of its pods has failed, by no wish of its own or of the binding's. Without this, it
     * counts no failures, and backs off only from a node that refuses its pods. */
    void (*pod_failed)(Engine *engine, const Pod *pod, PodFailure failure);
    /* How many active pods would outlast a scaling to `count`, as they go in turn. */
    int32_t (*surplus)(const Work *work, int32_t count);
    /* How many pods must succeed, or -1 for as many as run. By default it is the set's count. */
    int32_t (*completions)(const Binding *binding, unsigned set);
    /* Whether a pod is replaced only once it has gone. */
    bool (*awaits_exits)(const Binding *binding);
    /* Asked of a work whose pods all have their nodes. */
    bool (*is_whole)(const Engine *engine, const Work *work);
    /* Why its failed pods fail it, even if no pod is left to run; or NULL. */
    const char *(*failure)(const Binding *binding);
    /* Asked whenever a binding is reconciled, and at its deadline, unless it has so failed, or all
     * its sets have completed and it has thus finished. A deadline that counts from `active_since`
     * holds only while the schedule is SCHEDULE_ASSIGNED. */
    WorkloadOutcome (*outcome)(Engine *engine, const Binding *binding);
    Time (*deadline)(const Binding *binding);
};
#endif
