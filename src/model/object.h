/* object.h - one manifest, decoded, defaulted and valid. Objects are immutable and live in the
 * pool; a change is a new object under the same name. */
#ifndef BERTH_MODEL_OBJECT_H
#define BERTH_MODEL_OBJECT_H
#include "model/labels.h"
#include "util/duration.h"
#include "util/problems.h"

/* Beside each kind, the type of its `spec`. The order only sorts listings: use the predicates. */
typedef enum {
    KIND_POD, /* WorkloadSpec, as for all down to KIND_WORKLOAD */
    KIND_DEPLOYMENT,
    KIND_REPLICA_SET,
    KIND_REPLICATION_CONTROLLER,
    KIND_STATEFUL_SET,
    KIND_DAEMON_SET,
    KIND_JOB,
    KIND_WORKLOAD,                   /* any further workload kind, told by `kind_name` */
    KIND_NODE,                       /* NodeSpec */
    KIND_NAMESPACE,                  /* none; its labels include its name */
    KIND_SERVICE,                    /* Selector, NULL if it has none */
    KIND_PRIORITY_CLASS,             /* PriorityClass */
    KIND_RUNTIME_CLASS,              /* RuntimeClass */
    KIND_DISRUPTION_BUDGET,          /* DisruptionBudget */
    KIND_LIMIT_RANGE,                /* LimitRange */
    KIND_CRON_JOB,                   /* CronJobSpec */
    KIND_AUTOSCALER,                 /* AutoscalerSpec; a FederatedHPA is one too */
    KIND_CONFIG_MAP,                 /* SchedulerConfig, NULL if it holds none */
    KIND_SCHEDULER_CONFIG,           /* SchedulerConfig, from either bare form */
    KIND_CLUSTER,                    /* ClusterSpec */
    KIND_PROPAGATION_POLICY,         /* PropagationPolicy */
    KIND_CLUSTER_PROPAGATION_POLICY, /* PropagationPolicy */
    KIND_OVERRIDE_POLICY,            /* OverridePolicy */
    KIND_CLUSTER_OVERRIDE_POLICY,    /* OverridePolicy */
    KIND_CLUSTER_TAINT_POLICY,       /* ClusterTaintPolicy */
    KIND_RESOURCE_BINDING,           /* ResourceBinding */
    KIND_WORKLOAD_REBALANCER,        /* WorkloadRebalancer */
    KIND_KARMADA,                    /* ObjectList: the workloads of its components */
    KIND_RESOURCE_FLAVOR,            /* ResourceFlavor */
    KIND_COHORT,                     /* QuotaSpec */
    KIND_CLUSTER_QUEUE,              /* QuotaSpec */
    KIND_LOCAL_QUEUE,                /* LocalQueue */
    KIND_WORKLOAD_PRIORITY_CLASS,    /* PriorityClass */
    KIND_ADMISSION_CHECK,            /* AdmissionCheck */
    KIND_SCENARIO,                   /* Scenario */
    KIND_NODE_POOL,                  /* NodePool */
    KIND_WORKLOAD_KIND,              /* WorkloadKind */
    KIND_TRAINING_RUNTIME,           /* Sym: its spec as JSON; of either scope */
    KIND_TRACE,                      /* replaced by its rows while loading */
    KIND_OTHER,                      /* none: only stored and served back */
    KIND_COUNT
} Kind;

BEGIN_SHARED
/* The berth.sim/ annotations, and Karmada's claim. */
typedef struct Annotations {
    Time arrive_at;        /* 0 by default */
    Time delete_at;        /* NEVER by default */
    Time run_for;          /* NEVER by default */
    Time ready_after;      /* NO_TIME by default */
    Time checkpoint_every; /* 0 by default */
    Time arrive_every;     /* between copies */
    int64_t storage_used;  /* bytes */
    int64_t deletion_cost; /* Kubernetes' pod-deletion-cost */
    Syms checks;
    int64_t cpu_used;           /* thousandths, over all its pods; -1 by default */
    Sym policy, cluster_policy; /* the one that has claimed it, or NULL */
    int32_t copies;             /* -1: one object, under its own name */
    int32_t suspend;
} Annotations;

/* The ownerReference that has `controller: true`. */
typedef struct {
    Sym kind_name, name;
    Sym api_version; /* or NULL */
} Owner;
END_SHARED

typedef const struct Object *ObjectRef;
typedef LIST(ObjectRef) ObjectList;

typedef struct Object {
    Kind kind;
    bool deleting; /* has a deletionTimestamp */
    Sym api_version, kind_name;
    Sym name;
    Sym ns;      /* NULL for a kind without namespaces */
    Sym cluster; /* the member that it belongs to, or NULL */
    Sym uid;     /* as written: such an object keeps its stored values */
    Labels labels;
    const Annotations *annotations; /* never NULL */
    const Owner *owner;
    Time created; /* creationTimestamp since 1970, or NO_TIME */
    Place place;
    const void *spec;
    const char *source;            /* JSON; read it through object_source() */
    const struct Object *parent;   /* the NodePool, Karmada or object with copies that made it */
    const ObjectList *definitions; /* the WorkloadKinds and runtimes that it was read by, or NULL */
} Object;

static inline ObjectList objects_in(const GPtrArray *objects)
{
    return (ObjectList){(const ObjectRef *)objects->pdata, objects->len};
}

/* Its controller keeps a number of pods running. */
static inline bool kind_is_replicated(Kind kind)
{
    return kind == KIND_DEPLOYMENT || kind == KIND_REPLICA_SET ||
           kind == KIND_REPLICATION_CONTROLLER || kind == KIND_STATEFUL_SET ||
           kind == KIND_WORKLOAD;
}

static inline bool kind_is_workload(Kind kind)
{
    return kind == KIND_POD || kind == KIND_DAEMON_SET || kind == KIND_JOB ||
           kind_is_replicated(kind);
}

static inline bool kind_has_binding(Kind kind)
{
    return kind_is_workload(kind) || kind == KIND_RESOURCE_BINDING;
}

/* Several kinds share the value, so an object's identity includes its `kind_name`. */
static inline bool kind_is_generic(Kind kind)
{
    return kind == KIND_WORKLOAD || kind == KIND_AUTOSCALER || kind == KIND_TRAINING_RUNTIME ||
           kind == KIND_OTHER;
}

/* Its objects say how those of another kind are read. */
static inline bool kind_is_definition(Kind kind)
{
    return kind == KIND_WORKLOAD_KIND || kind == KIND_TRAINING_RUNTIME;
}

/* Such an object is of KIND_OTHER if it came before berth could read it. */
static inline bool kind_may_be_stored(Kind kind)
{
    return kind == KIND_WORKLOAD || kind == KIND_TRAINING_RUNTIME;
}

static inline bool object_has_children(const Object *object)
{
    return object->annotations->copies >= 0 || object->kind == KIND_NODE_POOL ||
           object->kind == KIND_KARMADA;
}

static inline const Object *object_at_place(Pool *pool, const Object *object, Place place)
{
    Object *copy = arena_copy(pool_arena(pool), object, sizeof *object);
    copy->place = place;
    return copy;
}

/* For messages: printf(OBJECT_FORMAT, OBJECT_ARGS(object)) gives "Kind namespace/name". */
#define OBJECT_FORMAT "%s %s%s%s"
#define OBJECT_ARGS(o) (o)->kind_name, (o)->ns ? (o)->ns : "", (o)->ns ? "/" : "", (o)->name
#endif
