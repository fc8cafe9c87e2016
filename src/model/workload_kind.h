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

    const char *role;   /* only the item with this key, in any case, and only if it is there */
    const char *job;    /* the path of a Job's spec: the count is of such Jobs, not of pods */
    const char *labels; /* what the operator adds: "key=value", separated by spaces */
    const char *fields; /* all that an item may have, separated by spaces; NULL: any */
} PodSetRule;
typedef LIST(PodSetRule) PodSetRules;

/* How the status of a dumped object tells that it has ended. */
typedef struct {
    const char *state; /* the path of a field; NULL: the words below are types of conditions */
    const char *succeeded, *failed; /* separated by spaces; NULL if it never ends */
    const char *started;            /* the path of a timestamp, or NULL */
} StatusRule;

typedef struct {
    const char *group, *kind;
    PodSetRules pod_sets;
    int32_t is_gang;

    int32_t is_indivisible;  /* even with one pod set, and though it is no gang */
    const char *labels;      /* as in a rule, for all its pods */
    const char *name_label;  /* the key under which its pods bear its name, or NULL */
    const char *spec_fields; /* all that `spec` may have, separated by spaces; NULL: any */
    const char *suspend, *deadline, *time_to_live, *priority_class; /* paths, or NULL */
    StatusRule status;
} WorkloadKind;
END_SHARED

#define SET_NAME "$set" /* as the value of a label, it stands for the name of the pod set */
#endif
