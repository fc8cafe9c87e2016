#include "model/labels.h"

#include <stdlib.h>
#include <string.h>

static int by_key(const void *a, const void *b)
{
    return strcmp(((const Label *)a)->key, ((const Label *)b)->key);
}

Labels labels_share(Pool *pool, Label *labels, size_t count)
{
    if (count > 1)
        qsort(labels, count, sizeof *labels, by_key);
    return (Labels)LIST_SHARE(pool, labels, count);
}

Labels labels_with(Pool *pool, Labels labels, Sym key, Sym value)
{
    Label *all = g_new(Label, labels.count + 1);
    size_t count = 0;
    FOR_EACH (label, labels)
        if (label->key != key)
            all[count++] = *label;
    all[count++] = (Label){key, value};
    Labels shared = labels_share(pool, all, count);
    g_free(all);
    return shared;
}

bool labels_include(Labels labels, Labels wanted)
{
    FOR_EACH (label, wanted)
        if (labels_get(labels, label->key) != label->value)
            return false;
    return true;
}

static bool read_decimal(const char *text, gint64 *number)
{
    return g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, number, NULL);
}

bool requirements_name(Requirements requirements, Sym key)
{
    FOR_EACH (requirement, requirements)
        if (requirement->key == key)
            return true;
    return false;
}

bool requirement_holds(const Requirement *requirement, Sym value)
{
    gint64 have, bound;
    switch ((Operator)requirement->op) {
    case OPERATOR_IN:
        return value && syms_contain(requirement->values, value);
    case OPERATOR_NOT_IN:
        return !value || !syms_contain(requirement->values, value);
    case OPERATOR_EXISTS:
        return value != NULL;
    case OPERATOR_DOES_NOT_EXIST:
        return value == NULL;
    case OPERATOR_GT:
    case OPERATOR_LT:
        if (!value || requirement->values.count != 1 || !read_decimal(value, &have) ||
            !read_decimal(requirement->values.at[0], &bound))
            return false;
        return requirement->op == OPERATOR_GT ? have > bound : have < bound;
    }
    return false;
}

bool requirements_match(Requirements requirements, Labels labels)
{
    FOR_EACH (requirement, requirements)
        if (!requirement_holds(requirement, labels_get(labels, requirement->key)))
            return false;
    return true;
}

bool selector_matches(const Selector *selector, Labels labels)
{
    return selector && requirements_match(selector->requirements, labels);
}

const Selector *selector_with(Pool *pool, const Selector *selector, Sym key, Operator op, Sym value)
{
    Requirements old = selector ? selector->requirements : (Requirements){0};
    Requirement *all = g_new(Requirement, old.count + 1);
    for (size_t i = 0; i < old.count; i++)
        all[i] = old.at[i];
    all[old.count] = (Requirement){key, LIST_SHARE(pool, &value, 1), op};
    Selector wider = {LIST_SHARE(pool, all, old.count + 1)};
    g_free(all);
    return POOL_SHARE(pool, &wider);
}
