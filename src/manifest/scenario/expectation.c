#include "manifest/scenario/expectation.h"

#include "manifest/fields/fields.h"

typedef enum { SORT_TEXT, SORT_NUMBER, SORT_TIME, SORT_TRUTH, SORT_LIST, SORT_MAP } Sort;

typedef struct ResultField {
    const char *names; /* separated by spaces; "" for any; NULL ends a table */
    Sort sort;
    const struct ResultField *parts; /* of a list or a map */
} ResultField;

static const ResultField texts[] = {{"", SORT_TEXT, NULL}, {0}};
static const ResultField numbers[] = {{"", SORT_NUMBER, NULL}, {0}};
static const ResultField times[] = {{"", SORT_TIME, NULL}, {0}};

static const ResultField of_preemption[] = {
    {"victims needless podVictims", SORT_NUMBER, NULL},
    {"lostSeconds", SORT_TIME, NULL},
    {"lostByResource idleByResource", SORT_MAP, numbers},
    {0},
};

static const ResultField of_summary[] = {
    {"bindings pods", SORT_MAP, numbers},
    {"wait", SORT_MAP, times},
    {"preemption", SORT_MAP, of_preemption},
    {"stranded", SORT_NUMBER, NULL},
    {0},
};

static const ResultField of_groups[] = {
    {"groups", SORT_NUMBER, NULL},
    {"flavors", SORT_MAP, texts},
    {0},
};
static const ResultField groups[] = {{"", SORT_MAP, of_groups}, {0}};

static const ResultField of_pod_set[] = {
    {"name", SORT_TEXT, NULL},
    {"count", SORT_NUMBER, NULL},
    {"requests flavors", SORT_MAP, texts},
    {"flavorsByGroup", SORT_LIST, groups},
    {0},
};
static const ResultField pod_sets[] = {{"", SORT_MAP, of_pod_set}, {0}};

/* Bindings and pods have no name in common that differs in its sort. */
static const ResultField of_expect[] = {
    {"name cluster state message policy node nominatedNode podSet", SORT_TEXT, NULL},
    {"priority replicas attempt evictions activePods readyPods", SORT_NUMBER, NULL},
    {"arrivedAt startedAt finishedAt", SORT_TIME, NULL},
    {"ready", SORT_TRUTH, NULL},
    {"gates victims", SORT_LIST, texts},
    {"podSets", SORT_LIST, pod_sets},
    {"progress", SORT_MAP, times},
    {"clusters", SORT_MAP, numbers},
    {"checks flavors", SORT_MAP, texts},
    {"summary", SORT_MAP, of_summary},
    {0},
};

/* Null, and whatever is empty, stands for any other that is empty. */
static bool is_of_sort(const Value *value, Sort sort)
{
    Time time;
    bool is_empty = value->type == VALUE_NULL || (value->type >= VALUE_STRING && !value->length);
    switch (sort) {
    case SORT_NUMBER:
        return value->type == VALUE_NUMBER;
    case SORT_TRUTH:
        return value->type == VALUE_BOOL;
    case SORT_TIME:
        return is_empty || value->type == VALUE_NUMBER ||
               (value->type == VALUE_STRING && duration_parse(value->text, &time));
    case SORT_TEXT:
        return is_empty || value_text(value);
    default:
        return is_empty || value->type == (sort == SORT_LIST ? VALUE_LIST : VALUE_MAP);
    }
}

static void check_parts(Decoder *decoder, const Value *container, const ResultField *fields)
{
    static const char *const wanted[] = {
        [SORT_TEXT] = "must be text",
        [SORT_NUMBER] = "must be a number",
        [SORT_TIME] = "must be a number of seconds, or a duration such as 10m",
        [SORT_TRUTH] = "must be true or false",
        [SORT_LIST] = "must be a list",
        [SORT_MAP] = "must be a map",
    };
    VALUE_FOR_EACH (part, container) {
        const ResultField *field = fields;
        while (field->names && *field->names && word_position(part->key, field->names) < 0)
            field++;
        if (field->names && !is_of_sort(part, field->sort))
            field_invalid(decoder, part, NULL, wanted[field->sort]);
        else if (field->parts)
            check_parts(decoder, part, field->parts);
    }
}

void expectation_check_types(Decoder *decoder, const Value *expect)
{
    check_parts(decoder, expect, of_expect);
}
