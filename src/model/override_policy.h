/* override_policy.h - the spec of an OverridePolicy or a ClusterOverridePolicy, as far as it can
 * change a decision. */
#ifndef BERTH_MODEL_OVERRIDE_POLICY_H
#define BERTH_MODEL_OVERRIDE_POLICY_H
#include "model/placement_rules.h"

#include <string.h>

typedef enum { OVERRIDE_ADD, OVERRIDE_REMOVE, OVERRIDE_REPLACE } OverrideOperator;
typedef enum { IMAGE_REGISTRY, IMAGE_REPOSITORY, IMAGE_TAG } ImageComponent;

/* In the order in which a rule's overriders are applied. */
typedef enum {
    OVERRIDER_IMAGE,
    OVERRIDER_COMMAND,
    OVERRIDER_ARGS,
    OVERRIDER_LABEL,
    OVERRIDER_ANNOTATION,
    OVERRIDER_PLAINTEXT,
} OverriderKind;

BEGIN_SHARED
typedef struct {
    /* The key of a label or an annotation, or the name of the container for a command or arguments;
     * else a JSON pointer, or NULL for all containers. */
    Sym target;
    Sym value; /* JSON for plaintext, a command or arguments */
    int32_t kind;
    int16_t op, component;
} Overrider;

typedef struct {
    const ClusterAffinity *clusters; /* NULL: all */
    LIST(Overrider) overriders;
} OverrideRule;
typedef LIST(OverrideRule) OverrideRules;

struct OverridePolicy {
    ResourceSelectors selectors; /* none: every workload */
    OverrideRules rules;
};
END_SHARED

static inline bool overrider_mentions(const Overrider *overrider, const char *word)
{
    return overrider->kind == OVERRIDER_PLAINTEXT && overrider->target &&
           (strstr(overrider->target, word) || strstr(overrider->value, word));
}
#endif
