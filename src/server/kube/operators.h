/* operators.h - how each operator shows the objects of its kind: their status, columns and scale.
 */
#ifndef BERTH_SERVER_KUBE_OPERATORS_H
#define BERTH_SERVER_KUBE_OPERATORS_H
#include "server/kube/columns.h"

/* How a workload stands. Bits. */
typedef enum {
    STAGE_SUSPENDED = 1 << 0, /* by Karmada, or by Kueue until it is admitted */
    STAGE_PENDING = 1 << 1,   /* too few of its pods have nodes */
    STAGE_STARTING = 1 << 2,  /* enough have, and not all are ready */
    STAGE_READY = 1 << 3,
    STAGE_SUCCEEDED = 1 << 4,
    STAGE_FAILED = 1 << 5,
} StatusStage;

typedef enum {
    FACT_TEXT, /* the field's own */

    /* Numbers. The first few count pods, or the units of the part. */
    FACT_WANTED,
    FACT_ACTIVE,
    FACT_PENDING,
    FACT_RUNNING,
    FACT_READY,
    FACT_AVAILABLE,
    FACT_UPDATED,
    FACT_TERMINATING,
    FACT_SUCCEEDED,
    FACT_FAILED,
    FACT_SUSPENDED,
    FACT_MIN_AVAILABLE,
    FACT_RESTARTS,
    FACT_GENERATION,

    FACT_GENERATION_TEXT,
    FACT_REQUEST,  /* of all the part's pods, for the resource in the field's text */
    FACT_NAME,     /* of the workload, and then the field's text */
    FACT_SET_NAME, /* in a part for each pod set */
    FACT_SELECTOR, /* spec.selector as text; or the field's text, with the workload's name for * */
    FACT_REASON,   /* for its failure; the field's text, unless that was its deadline */
    FACT_MESSAGE,
    FACT_STARTED_AT,
    FACT_CHANGED_AT,
    FACT_ENDED_AT,
} Fact;

typedef struct {
    const char *path;
    Fact fact;
    unsigned stages; /* in which it is there; 0: all */
    const char *text;
    bool omits_zero;
} StatusField;
typedef LIST(StatusField) StatusFields;

typedef enum {
    LAYOUT_SUM,  /* one map, for all its pod sets together */
    LAYOUT_LIST, /* an item for each */
    LAYOUT_MAP,  /* a map for each, under its name */
} Layout;

typedef enum {
    UNIT_POD,
    UNIT_GROUP, /* of a LeaderWorkerSet */
    UNIT_JOB,   /* as many to a pod set as the `replicas` of its replicated Job, or else one */
} Unit;

/* Fields that tell of some pod sets. With none of those sets, the part is absent. */
typedef struct {
    const char *path;
    StatusFields fields;
    const char *only, *except; /* names of pod sets, separated by spaces; or NULL */
    Layout layout;
    Unit unit;
} StatusPart;

typedef struct {
    const char *type;
    unsigned holds, fails; /* the stages in which it is True, and False; in others it is absent */
    const char *reason, *reason_if_false; /* a leading * stands for the name of the kind */
} StatusCondition;

struct OperatorKind {
    const char *group, *kind;
    LIST(StatusPart) parts;
    LIST(StatusCondition) conditions; /* the one that says most comes last */
    Columns columns;
    const char *suspend; /* the path of the field that Kueue sets, or NULL */
    ScalePaths scale;
    const char *categories;
};

/* A kind that berth was taught gets a plain one. */
const OperatorKind *operator_kind(const char *group, const char *kind);
#endif
