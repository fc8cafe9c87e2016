/* command.h - what can be asked of the engine. A scenario's step, an HTTP request and a kubectl
 * write all become one of these. */
#ifndef BERTH_MODEL_COMMAND_H
#define BERTH_MODEL_COMMAND_H
#include "model/object.h"
#include "util/value.h"

typedef enum {
    COMMAND_APPLY,
    COMMAND_PATCH,
    COMMAND_DELETE,
    COMMAND_SUSPEND,
    COMMAND_RELEASE,
    COMMAND_UNGATE,
    COMMAND_CHECK,
    COMMAND_FINISH,
    COMMAND_FAIL,
    COMMAND_RECOVER,
    COMMAND_REBALANCE,
    COMMAND_DRAIN,
    COMMAND_BATCH,
    COMMAND_ADVANCE,
    COMMAND_EXPECT,
} CommandType;

typedef enum {
    CHECK_PENDING,
    CHECK_READY,
    CHECK_RETRY,
    CHECK_REJECTED,
    CHECK_PREEMPTION_REQUIRED,
    CHECK_STATE_COUNT
} CheckState;

const char *check_state_name(CheckState state);

typedef struct {
    Kind kind;
    Sym kind_name; /* as an object's */
    Sym ns;        /* NULL for a kind without namespaces */
    Sym name;
    Sym cluster;     /* NULL: whichever, if only one matches */
    Sym api_version; /* only its group counts; NULL: whichever */
} Target;

/* An apiVersion of the core group has no slash. */
bool api_versions_share_group(const char *a, const char *b);
bool api_version_is_custom(const char *api_version); /* its group is a domain */

bool target_names(const Target *target, const Object *object); /* whatever its member */

static inline Target object_target(const Object *object, Sym cluster)
{
    return (Target){object->kind, object->kind_name, object->ns,
                    object->name, cluster,           object->api_version};
}

/* The controller of an object that has one. */
static inline Target owner_target(const Object *object, Kind kind, Sym cluster)
{
    const Owner *owner = object->owner;
    return (Target){kind, owner->kind_name, object->ns, owner->name, cluster, owner->api_version};
}

typedef struct Command {
    CommandType type;
    Place place;
    const char *binding; /* "namespace/name" */
    Target target;       /* for a command on a binding, only `cluster` is used */
    ObjectList objects;  /* apply */
    const Value *fields; /* patch: the merge; expect: the whole map */
    const char *name;    /* ungate: the gate, or NULL for all; check: the check */
    CheckState state;    /* check, as are the next two */
    const char *message;
    int64_t attempt;     /* 0: the current one */
    bool out_of_service; /* fail */
    bool is_eviction;    /* delete */
    Time duration;       /* advance; NEVER: to the next timer */
    LIST(struct Command) batch;
} Command;
#endif
