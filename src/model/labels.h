/* labels.h - labels, and the selectors that choose by them. */
#ifndef BERTH_MODEL_LABELS_H
#define BERTH_MODEL_LABELS_H
#include "util/pool.h"

typedef enum {
    OPERATOR_IN,
    OPERATOR_NOT_IN,
    OPERATOR_EXISTS,
    OPERATOR_DOES_NOT_EXIST,
    OPERATOR_GT,
    OPERATOR_LT,
} Operator;

BEGIN_SHARED
typedef struct {
    Sym key, value;
} Label;
typedef LIST(Label) Labels; /* sorted by key, bytewise */

typedef struct {
    Sym key;
    Syms values;
    int64_t op; /* Operator */
} Requirement;
typedef LIST(Requirement) Requirements;

/* matchLabels are held as In requirements. NULL selects nothing; an empty one, everything. */
typedef struct {
    Requirements requirements;
} Selector;
END_SHARED

static inline Sym labels_get(Labels labels, Sym key)
{
    for (size_t i = 0; i < labels.count; i++)
        if (labels.at[i].key == key)
            return labels.at[i].value;
    return NULL;
}

Labels labels_share(Pool *pool, Label *labels, size_t count); /* sorts them in place */
Labels labels_with(Pool *pool, Labels labels, Sym key, Sym value);
bool labels_include(Labels labels, Labels wanted);

bool requirements_name(Requirements requirements, Sym key);        /* whether any is about it */
bool requirement_holds(const Requirement *requirement, Sym value); /* NULL: no such label */
bool requirements_match(Requirements requirements, Labels labels);
bool selector_matches(const Selector *selector, Labels labels);

/* The selector, or an empty one for NULL, that also requires `key op (value)`. */
const Selector *selector_with(Pool *pool, const Selector *selector, Sym key, Operator op,
                              Sym value);
#endif
