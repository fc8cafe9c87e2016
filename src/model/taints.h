/* taints.h - taints and tolerations, of nodes and of clusters alike. */
#ifndef BERTH_MODEL_TAINTS_H
#define BERTH_MODEL_TAINTS_H
#include "util/duration.h"
#include "util/pool.h"

/* Bits, so that a set of effects is a mask. */
typedef enum {
    EFFECT_NO_SCHEDULE = 1,
    EFFECT_PREFER_NO_SCHEDULE = 2,
    EFFECT_NO_EXECUTE = 4,
    EFFECTS_HARD = EFFECT_NO_SCHEDULE | EFFECT_NO_EXECUTE,
    EFFECTS_ALL = 7,
} Effect;

BEGIN_SHARED
typedef struct {
    Sym key, value; /* no value is SYM_EMPTY */
    int64_t effect;
} Taint;
typedef LIST(Taint) Taints;

typedef struct {
    Taint taint;
    Time since; /* NO_TIME for one that was loaded without a date */
} TaintTime;
typedef LIST(TaintTime) TaintTimes;

typedef struct {
    Sym key;         /* NULL: any */
    Sym value;       /* NULL: any (Exists) */
    int64_t effects; /* EFFECTS_ALL when none was given */
    Time seconds;    /* tolerationSeconds as a duration, at least 0; NEVER when not given */
} Toleration;
typedef LIST(Toleration) Tolerations;
END_SHARED

const char *effect_name(Effect effect);

/* The first toleration of this taint, or NULL. */
const Toleration *tolerations_find(Tolerations tolerations, const Taint *taint);
/* The first taint with one of these effects that is not tolerated, or NULL. */
const Taint *taints_untolerated(Taints taints, Tolerations tolerations, Effect effects);
/* How long the NoExecute taints are put up with: 0, a duration or NEVER. */
Time taints_tolerated_for(Taints taints, Tolerations tolerations);

bool taints_have_key(Taints taints, Sym key);
bool taints_contain(Taints taints, const Taint *taint);
Taints taints_with(Pool *pool, Taints taints, Taint taint); /* unchanged if it is there */
#endif
