/* shape_json.c - a shape's form in a database. One table for each struct serves writing and
 * reading alike; what is zero, absent or empty is left out. The keys are part of the format. */
#include "document/words.h"
#include "manifest/kubernetes/admit.h"

#include <string.h>

typedef enum {
    FORM_SYM,
    FORM_NUMBER,
    FORM_WORD,    /* a number, by its position among `words` */
    FORM_POINTER, /* to a struct */
    FORM_LIST,    /* of structs, or of the value of a struct's one member that has no key */
    FORM_PAIRS,   /* a list of structs of two members, as a map from the first to the second */
} Form;

typedef struct Layout Layout;

typedef struct {
    const char *key;
    size_t offset, size;
    Form form;
    bool required;
    const Layout *layout;
    const char *words;
} Member;

struct Layout {
    const Member *at;
    size_t count;
    size_t size;
};

typedef LIST(char) AnyList;

#define MEMBER(name, Type, field)                                                                  \
    .key = (name), .offset = offsetof(Type, field), .size = sizeof(((Type *)0)->field)
#define LAYOUT(name, Type, ...)                                                                    \
    static const Member name##_members[] = {__VA_ARGS__};                                          \
    static const Layout name = {name##_members, G_N_ELEMENTS(name##_members), sizeof(Type)}

/* clang-format off */
LAYOUT(syms, Sym, {.size = sizeof(Sym), .form = FORM_SYM, .required = true});
LAYOUT(labels, Label,
    {MEMBER(NULL, Label, key), .form = FORM_SYM},
    {MEMBER(NULL, Label, value), .form = FORM_SYM, .required = true});
LAYOUT(amounts, Amount,
    {MEMBER(NULL, Amount, resource), .form = FORM_SYM},
    {MEMBER(NULL, Amount, value), .form = FORM_NUMBER});
LAYOUT(requirement, Requirement,
    {MEMBER("key", Requirement, key), .form = FORM_SYM, .required = true},
    {MEMBER("operator", Requirement, op), .form = FORM_WORD, .words = "In NotIn Exists DoesNotExist Gt Lt"},
    {MEMBER("values", Requirement, values), .form = FORM_LIST, .layout = &syms});
LAYOUT(selector, Selector,
    {MEMBER("matchExpressions", Selector, requirements), .form = FORM_LIST, .layout = &requirement});
LAYOUT(node_term, NodeTerm,
    {MEMBER("matchExpressions", NodeTerm, labels), .form = FORM_LIST, .layout = &requirement},
    {MEMBER("matchFields", NodeTerm, fields), .form = FORM_LIST, .layout = &requirement},
    {MEMBER("weight", NodeTerm, weight), .form = FORM_NUMBER});
LAYOUT(toleration, Toleration,
    {MEMBER("key", Toleration, key), .form = FORM_SYM},
    {MEMBER("value", Toleration, value), .form = FORM_SYM},
    {MEMBER("effect", Toleration, effects), .form = FORM_WORD,
     .words = "None NoSchedule PreferNoSchedule AnySchedule NoExecute Hard NotNoSchedule Any"},
    {MEMBER("milliseconds", Toleration, seconds), .form = FORM_NUMBER});
LAYOUT(node_rules, NodeRules,
    {MEMBER("nodeSelector", NodeRules, node_selector), .form = FORM_PAIRS, .layout = &labels},
    {MEMBER("required", NodeRules, affinity.required), .form = FORM_LIST, .layout = &node_term},
    {MEMBER("preferred", NodeRules, affinity.preferred), .form = FORM_LIST, .layout = &node_term},
    {MEMBER("tolerations", NodeRules, tolerations), .form = FORM_LIST, .layout = &toleration},
    {MEMBER("images", NodeRules, images), .form = FORM_LIST, .layout = &syms},
    {MEMBER("zeroRequests", NodeRules, zero_requests), .form = FORM_LIST, .layout = &syms},
    {MEMBER("nodeName", NodeRules, node_name), .form = FORM_SYM},
    {MEMBER("schedulerName", NodeRules, scheduler_name), .form = FORM_SYM});
LAYOUT(host_port, HostPort,
    {MEMBER("address", HostPort, address), .form = FORM_SYM, .required = true},
    {MEMBER("port", HostPort, port), .form = FORM_NUMBER},
    {MEMBER("protocol", HostPort, protocol), .form = FORM_WORD, .words = "TCP UDP SCTP"});
LAYOUT(spread, SpreadConstraint,
    {MEMBER("topologyKey", SpreadConstraint, key), .form = FORM_SYM, .required = true},
    {MEMBER("selector", SpreadConstraint, selector), .form = FORM_POINTER, .layout = &selector},
    {MEMBER("maxSkew", SpreadConstraint, max_skew), .form = FORM_NUMBER},
    {MEMBER("minDomains", SpreadConstraint, min_domains), .form = FORM_NUMBER},
    {MEMBER("whenUnsatisfiable", SpreadConstraint, hard), .form = FORM_WORD,
     .words = "ScheduleAnyway DoNotSchedule"},
    {MEMBER("nodeAffinityPolicy", SpreadConstraint, honors_affinity), .form = FORM_WORD,
     .words = "Ignore Honor"},
    {MEMBER("nodeTaintsPolicy", SpreadConstraint, honors_taints), .form = FORM_WORD,
     .words = "Ignore Honor"});
LAYOUT(pod_term, PodTerm,
    {MEMBER("topologyKey", PodTerm, key), .form = FORM_SYM, .required = true},
    {MEMBER("selector", PodTerm, selector), .form = FORM_POINTER, .layout = &selector},
    {MEMBER("namespaces", PodTerm, namespaces), .form = FORM_LIST, .layout = &syms},
    {MEMBER("namespaceSelector", PodTerm, namespace_selector), .form = FORM_POINTER, .layout = &selector},
    {MEMBER("weight", PodTerm, weight), .form = FORM_NUMBER});
LAYOUT(pod_affinity, PodAffinity,
    {MEMBER("required", PodAffinity, required), .form = FORM_LIST, .layout = &pod_term},
    {MEMBER("forbidden", PodAffinity, forbidden), .form = FORM_LIST, .layout = &pod_term},
    {MEMBER("preferred", PodAffinity, preferred), .form = FORM_LIST, .layout = &pod_term});
LAYOUT(whole_shape, Shape,
    {MEMBER("namespace", Shape, ns), .form = FORM_SYM},
    {MEMBER("labels", Shape, labels), .form = FORM_PAIRS, .layout = &labels},
    {MEMBER("ownerSelector", Shape, owner_selector), .form = FORM_POINTER, .layout = &selector},
    {MEMBER("gates", Shape, gates), .form = FORM_LIST, .layout = &syms},
    {MEMBER("request", Shape, request), .form = FORM_PAIRS, .layout = &amounts},
    {MEMBER("summaryRequest", Shape, summary_request), .form = FORM_PAIRS, .layout = &amounts},
    {MEMBER("scoredIncoming", Shape, scored_incoming), .form = FORM_PAIRS, .layout = &amounts},
    {MEMBER("scoredBound", Shape, scored_bound), .form = FORM_PAIRS, .layout = &amounts},
    {MEMBER("storageLimit", Shape, storage_limit), .form = FORM_NUMBER},
    {MEMBER("nodeRules", Shape, rules), .form = FORM_POINTER, .required = true, .layout = &node_rules},
    {MEMBER("hostPorts", Shape, ports), .form = FORM_LIST, .layout = &host_port},
    {MEMBER("spread", Shape, spread), .form = FORM_LIST, .layout = &spread},
    {MEMBER("podAffinity", Shape, affinity), .form = FORM_POINTER, .layout = &pod_affinity},
    {MEMBER("graceMilliseconds", Shape, grace), .form = FORM_NUMBER},
    {MEMBER("priority", Shape, priority), .form = FORM_NUMBER},
    {MEMBER("preemptionPolicy", Shape, never_preempts), .form = FORM_WORD,
     .words = "PreemptLowerPriority Never"},
    {MEMBER("qos", Shape, qos), .form = FORM_WORD, .words = "BestEffort Burstable Guaranteed"});
/* clang-format on */

static int64_t load_number(const void *field, size_t size)
{
    if (size == sizeof(int16_t))
        return *(const int16_t *)field;
    return size == sizeof(int32_t) ? *(const int32_t *)field : *(const int64_t *)field;
}

/* False if it does not fit. */
static bool store_number(void *field, size_t size, int64_t number)
{
    if (size == sizeof(int16_t))
        *(int16_t *)field = (int16_t)number;
    else if (size == sizeof(int32_t))
        *(int32_t *)field = (int32_t)number;
    else
        *(int64_t *)field = number;
    return load_number(field, size) == number;
}

static bool is_left_out(const Member *member, const char *base)
{
    static const char zeros[sizeof(AnyList)];
    return member->form != FORM_WORD && memcmp(base + member->offset, zeros, member->size) == 0;
}

static void write_struct(JsonWriter *json, const char *key, const Layout *layout, const char *base);
static void write_member(JsonWriter *json, const char *key, const Member *member, const char *base);

static void write_list(JsonWriter *json, const char *key, const Member *member, AnyList list)
{
    const Layout *layout = member->layout;
    bool is_map = member->form == FORM_PAIRS;
    (is_map ? json_begin_object : json_begin_list)(json, key);
    for (size_t i = 0; i < list.count; i++) {
        const char *item = list.at + i * layout->size;
        if (is_map)
            write_member(json, *(const Sym *)item, &layout->at[1], item);
        else if (!layout->at[0].key)
            write_member(json, NULL, &layout->at[0], item);
        else
            write_struct(json, NULL, layout, item);
    }
    (is_map ? json_end_object : json_end_list)(json);
}

static void write_member(JsonWriter *json, const char *key, const Member *member, const char *base)
{
    const void *field = base + member->offset;
    if (member->form == FORM_SYM) {
        json_string(json, key, *(const Sym *)field);
    } else if (member->form == FORM_NUMBER) {
        json_integer(json, key, load_number(field, member->size));
    } else if (member->form == FORM_WORD) {
        g_auto(GStrv) words = g_strsplit(member->words, " ", -1);
        json_string(json, key, words[load_number(field, member->size)]);
    } else if (member->form == FORM_POINTER) {
        const char *target;
        memcpy(&target, field, sizeof target);
        write_struct(json, key, member->layout, target);
    } else {
        AnyList list;
        memcpy(&list, field, sizeof list);
        write_list(json, key, member, list);
    }
}

static void write_struct(JsonWriter *json, const char *key, const Layout *layout, const char *base)
{
    json_begin_object(json, key);
    FOR_EACH (member, *layout)
        if (!is_left_out(member, base))
            write_member(json, member->key, member, base);
    json_end_object(json);
}

void shape_write(JsonWriter *json, const char *key, const Shape *shape)
{
    write_struct(json, key, &whole_shape, (const char *)shape);
}

static bool read_member(Pool *pool, const Value *value, const Member *member, char *base);

static bool read_struct(Pool *pool, const Value *value, const Layout *layout, char *base)
{
    if (!value_is(value, VALUE_MAP))
        return false;
    FOR_EACH (member, *layout)
        if (!read_member(pool, value_get(value, member->key), member, base))
            return false;
    return true;
}

static const void *read_shared(Pool *pool, const Value *value, const Layout *layout)
{
    g_autoptr(Arena) arena = arena_new();
    char *bytes = arena_alloc(arena, layout->size);
    return read_struct(pool, value, layout, bytes) ? pool_share(pool, bytes, layout->size) : NULL;
}

static bool read_item(Pool *pool, const Value *value, const Member *member, char *item)
{
    const Layout *layout = member->layout;
    if (member->form == FORM_PAIRS) {
        *(Sym *)item = pool_sym(pool, value->key);
        return read_member(pool, value, &layout->at[1], item);
    }
    return layout->at[0].key ? read_struct(pool, value, layout, item)
                             : read_member(pool, value, &layout->at[0], item);
}

static bool read_list(Pool *pool, const Value *value, const Member *member, void *field)
{
    if (value->type != (member->form == FORM_PAIRS ? VALUE_MAP : VALUE_LIST))
        return false;
    size_t size = member->layout->size, count = 0;
    g_autoptr(Arena) arena = arena_new();
    char *items = arena_alloc(arena, size * value->length);
    VALUE_FOR_EACH (child, value)
        if (!read_item(pool, child, member, items + size * count++))
            return false;
    AnyList list = {pool_share(pool, items, size * count), count};
    memcpy(field, &list, sizeof list);
    return true;
}

static bool read_member(Pool *pool, const Value *value, const Member *member, char *base)
{
    void *field = base + member->offset;
    if (!value)
        return !member->required;
    if (member->form == FORM_LIST || member->form == FORM_PAIRS)
        return read_list(pool, value, member, field);
    int64_t number;
    if (member->form == FORM_NUMBER)
        return value_integer(value, &number) && store_number(field, member->size, number);
    if (member->form == FORM_POINTER) {
        const void *target = read_shared(pool, value, member->layout);
        memcpy(field, &target, sizeof target);
        return target != NULL;
    }
    if (value->type != VALUE_STRING)
        return false;
    if (member->form == FORM_SYM) {
        *(Sym *)field = pool_sym(pool, value->text);
        return true;
    }
    number = word_position(value->text, member->words);
    return number >= 0 && store_number(field, member->size, number);
}

const Shape *shape_read(Pool *pool, const Value *value)
{
    Shape shape = {0};
    return read_struct(pool, value, &whole_shape, (char *)&shape) ? shape_share(pool, &shape)
                                                                  : NULL;
}
