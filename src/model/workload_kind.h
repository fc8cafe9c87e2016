/* workload_kind.h - where the objects of some kind keep their pod sets. A path is keys joined by
 * dots. The input declares kinds with the first fields of each struct, and berth with all. */
#ifndef BERTH_MODEL_WORKLOAD_KIND_H
#define BERTH_MODEL_WORKLOAD_KIND_H
#include "util/pool.h"

BEGIN_SHARED
/* One pod set, or one for each item of a list or a map. Its paths start at the item, if there is
 * one, and else at the object. Only `template` may not be NULL. */
typedef struct {
    const char *name;      /* with `each`, what precedes the position of an item in a list */
    const char *each;      /* the path of the list or map, whose keys name its sets */
    const char *name_from; /* the path of the name, in place of those */
    const char *template;
    const char *count; /* where it is absent, the count is 1 */

    const char *role;       /* only the item with this key, in any case, and only if it is there */
    const char *times;      /* the path of a factor of the count, which is 1 by default */
    const char *at_most;    /* the path of a bound on that factor */
    const char *labels;     /* what the operator adds: "key=value", separated by spaces */
    int64_t starts_at_zero; /* an absent count is 0 */
} PodSetRule;
typedef LIST(PodSetRule) PodSetRules;

typedef struct {
    const char *group, *kind;
    PodSetRules pod_sets;
    int32_t is_gang;

    int32_t is_indivisible;  /* even with one pod set, and though it is no gang */
    const char *labels;      /* as in a rule, for all its pods */
    const char *spec_fields; /* all that `spec` may have, separated by spaces; NULL: any */
    const char *suspend, *deadline, *time_to_live, *priority_class; /* paths, or NULL */
    const char *succeeded, *failed; /* the types of the conditions that end it, or NULL */
} WorkloadKind;
END_SHARED

/* In the labels of a rule, these values stand for the names of the workload and of the pod set. */
#define OWN_NAME "$name"
#define SET_NAME "$set"
#endif
