/* filter.c - facets are lines of "key=value", so that they outlive the pool. */
#include "server/kube/filter.h"

#include "document/doc.h"
#include "document/words.h"
#include "manifest/fields/names.h"
#include "util/error.h"

#include <string.h>

#define NAME_FIELD ".metadata.name"
#define NAMESPACE_FIELD ".metadata.namespace"
#define BLANKS " \t\r\n"

static const char *selectable_fields(const Resource *resource)
{
    static const char *const fields[KIND_COUNT] = {
        [KIND_NODE] = "spec.unschedulable",
        [KIND_NAMESPACE] = "status.phase",
        [KIND_SERVICE] = "spec.type spec.clusterIP",
        [KIND_RESOURCE_BINDING] = "status.state",
    };
    if (resource->kind == KIND_POD)
        return "spec.nodeName spec.restartPolicy spec.schedulerName spec.serviceAccountName "
               "status.phase status.nominatedNodeName";
    if (resource_is(resource, "Event"))
        return "involvedObject.apiVersion involvedObject.kind involvedObject.namespace "
               "involvedObject.name involvedObject.uid involvedObject.resourceVersion "
               "involvedObject.fieldPath reason reportingComponent type";
    if (resource_is(resource, "Secret"))
        return "type";
    return fields[resource->kind] ? fields[resource->kind] : "";
}

static void add_facet(GString *facets, const char *mark, const char *key, const char *value)
{
    size_t start = facets->len;
    g_string_append_printf(facets, "%s%s=%s", mark, key, value ? value : "");
    g_strdelimit(facets->str + start, "\n", ' ');
    g_string_append_c(facets, '\n');
}

char *facets_new(const Resource *resource, const Value *object)
{
    g_autoptr(GString) facets = g_string_new("\n");
    VALUE_FOR_EACH (label, value_at(object, "metadata.labels"))
        add_facet(facets, "", label->key, value_text(label));
    g_auto(GStrv) paths = g_strsplit(selectable_fields(resource), " ", -1);
    for (char **path = paths; *path; path++) {
        const char *value = text_at(object, *path);
        add_facet(facets, ".", *path, !value && resource->kind == KIND_NODE ? "false" : value);
    }
    return g_ref_string_new_intern(facets->str);
}

typedef struct {
    const char *at;
    Arena *arena;
    GArray *tests;
    GError **error;
} Parser;

static bool take(Parser *parser, const char *symbol)
{
    parser->at += strspn(parser->at, BLANKS);
    if (!g_str_has_prefix(parser->at, symbol))
        return false;
    parser->at += strlen(symbol);
    return true;
}

static const char *take_word(Parser *parser)
{
    parser->at += strspn(parser->at, BLANKS);
    size_t length = strcspn(parser->at, BLANKS "!=<>(),");
    parser->at += length;
    return arena_text(parser->arena, parser->at - length, length);
}

static bool expected(const Parser *parser, const char *what)
{
    return refuse(parser->error, ERROR_MALFORMED, "labelSelector: expected %s at \"%.40s\"", what,
                  parser->at);
}

static bool take_name(Parser *parser, NameForm form, const char **name)
{
    *name = take_word(parser);
    const char *fault = name_fault(form, *name);
    return !fault ||
           refuse(parser->error, ERROR_MALFORMED, "labelSelector: \"%.80s\": %s", *name, fault);
}

static bool take_values(Parser *parser, bool several, Requirement *test)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    if (several && !take(parser, "("))
        return expected(parser, "'('");
    do {
        const char *value;
        if (!take_name(parser, NAME_LABEL_VALUE, &value))
            return false;
        g_ptr_array_add(values, (char *)value);
    } while (several && take(parser, ","));
    test->values =
        (Syms){arena_copy(parser->arena, values->pdata, values->len * sizeof(Sym)), values->len};
    return !several || take(parser, ")") || expected(parser, "')'");
}

static bool take_comparison(Parser *parser, Requirement *test)
{
    static const struct {
        const char *symbol;
        Operator op;
    } symbols[] = {{"==", OPERATOR_IN},
                   {"=", OPERATOR_IN},
                   {"!=", OPERATOR_NOT_IN},
                   {">", OPERATOR_GT},
                   {"<", OPERATOR_LT}};
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++) {
        if (!take(parser, symbols[i].symbol))
            continue;
        test->op = symbols[i].op;
        if (!take_values(parser, false, test))
            return false;
        return test->op < OPERATOR_GT ||
               g_ascii_string_to_signed(test->values.at[0], 10, INT64_MIN, INT64_MAX, NULL, NULL) ||
               expected(parser, "an integer before");
    }
    const char *word = take_word(parser);
    if (!*word)
        return true;
    if (word_position(word, "in notin") < 0) {
        parser->at -= strlen(word);
        return expected(parser, "in, notin, =, ==, !=, > or <");
    }
    test->op = g_str_equal(word, "in") ? OPERATOR_IN : OPERATOR_NOT_IN;
    return take_values(parser, true, test);
}

static bool parse_labels(Parser *parser)
{
    if (!parser->at[strspn(parser->at, BLANKS)])
        return true;
    do {
        bool absent = take(parser, "!");
        Requirement test = {.op = absent ? OPERATOR_DOES_NOT_EXIST : OPERATOR_EXISTS};
        if (!take_name(parser, NAME_QUALIFIED, &test.key) ||
            (!absent && !take_comparison(parser, &test)))
            return false;
        g_array_append_val(parser->tests, test);
    } while (take(parser, ","));
    return !*parser->at || expected(parser, "','");
}

/* Up to a comma that no backslash escapes. */
static const char *take_field_value(Parser *parser)
{
    g_autoptr(GString) value = g_string_new(NULL);
    for (; *parser->at && *parser->at != ','; parser->at++) {
        parser->at += parser->at[0] == '\\' && parser->at[1];
        g_string_append_c(value, *parser->at);
    }
    return arena_text(parser->arena, value->str, value->len);
}

static bool parse_fields(Parser *parser, const Resource *resource)
{
    const char *known = selectable_fields(resource);
    while (*(parser->at += strspn(parser->at, ","))) {
        const char *path = take_word(parser);
        Requirement test = {.key = arena_printf(parser->arena, ".%s", path), .op = OPERATOR_IN};
        if (take(parser, "!="))
            test.op = OPERATOR_NOT_IN;
        else if (!take(parser, "==") && !take(parser, "="))
            return refuse(parser->error, ERROR_MALFORMED,
                          "fieldSelector: expected =, == or != after \"%.80s\"", path);
        if (word_position(test.key, NAME_FIELD " " NAMESPACE_FIELD) < 0 &&
            (!*path || word_position(path, known) < 0))
            return refuse(parser->error, ERROR_MALFORMED,
                          "\"%.80s\" is not a known field selector: only metadata.name "
                          "metadata.namespace %s",
                          path, known);
        Sym value = take_field_value(parser);
        test.values = (Syms){arena_copy(parser->arena, &value, sizeof value), 1};
        g_array_append_val(parser->tests, test);
    }
    return true;
}

bool filter_parse(Filter *filter, const Resource *resource, const char *labels, const char *fields,
                  Arena *arena, GError **error)
{
    g_autoptr(GArray) tests = g_array_new(FALSE, FALSE, sizeof(Requirement));
    if (!parse_labels(&(Parser){labels ? labels : "", arena, tests, error}) ||
        !parse_fields(&(Parser){fields ? fields : "", arena, tests, error}, resource))
        return false;
    if (tests->len > 0)
        filter->tests = (Requirements){
            arena_copy(arena, tests->data, tests->len * sizeof(Requirement)), tests->len};
    return true;
}

const char *filter_required(const Filter *filter, const char *field)
{
    FOR_EACH (test, filter->tests)
        if (test->op == OPERATOR_IN && g_str_equal(test->key, field) && *test->values.at[0])
            return test->values.at[0];
    return NULL;
}

bool filter_needs_facets(const Filter *filter)
{
    FOR_EACH (test, filter->tests)
        if (word_position(test->key, NAME_FIELD " " NAMESPACE_FIELD) < 0)
            return true;
    return false;
}

/* Part of a longer text; `at` is NULL for none. */
typedef struct {
    const char *at;
    size_t length;
} Span;

static bool span_is(Span span, const char *text)
{
    return span.at && strncmp(span.at, text, span.length) == 0 && !text[span.length];
}

static Span facet(const char *facets, const char *key)
{
    size_t length = strlen(key);
    for (const char *line = facets + 1; *line; line = strchr(line, '\n') + 1)
        if (strncmp(line, key, length) == 0 && line[length] == '=')
            return (Span){line + length + 1, strcspn(line + length + 1, "\n")};
    return (Span){0};
}

static bool passes(const Requirement *test, Span value)
{
    if (test->op == OPERATOR_IN || test->op == OPERATOR_NOT_IN) {
        bool is_among = false;
        FOR_EACH (wanted, test->values)
            is_among |= span_is(value, *wanted);
        return is_among == (test->op == OPERATOR_IN);
    }
    g_autofree char *text = value.at ? g_strndup(value.at, value.length) : NULL;
    return requirement_holds(test, text);
}

bool filter_admits(const Filter *filter, const char *key, const char *facets)
{
    Span ns = {key, strcspn(key, "/")};
    Span name = {key + ns.length + 1, strlen(key + ns.length + 1)};
    if ((filter->ns && !span_is(ns, filter->ns)) || (filter->name && !span_is(name, filter->name)))
        return false;
    FOR_EACH (test, filter->tests)
        if (!passes(test, g_str_equal(test->key, NAME_FIELD)        ? name
                          : g_str_equal(test->key, NAMESPACE_FIELD) ? ns
                                                                    : facet(facets, test->key)))
            return false;
    return true;
}
