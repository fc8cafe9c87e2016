/* override_policy.c - OverridePolicy and ClusterOverridePolicy.
 * Overriders of fields embedded in strings cannot move a pod, and are left out. */
#include "model/override_policy.h"

#include "manifest/fields/decoder_state.h"
#include "manifest/fields/kind.h"
#include "manifest/karmada/common.h"
#include "util/json_writer.h"

static int16_t read_operator(Decoder *decoder, Value *map)
{
    field_require(decoder, map, "operator");
    return (int16_t)field_choice(decoder, map, "operator", "add remove replace", OVERRIDE_ADD);
}

static Sym read_pointer(Decoder *decoder, Value *map)
{
    Sym path = field_required_sym(decoder, map, "path");
    if (path && *path != '/')
        field_error(decoder, map, "path", "JSON pointer must start with a \"/\"");
    return path;
}

static void read_image(Decoder *decoder, Value *map, GArray *overriders)
{
    Overrider image = {.kind = OVERRIDER_IMAGE, .op = read_operator(decoder, map)};
    field_require(decoder, map, "component");
    image.component =
        (int16_t)field_choice(decoder, map, "component", "Registry Repository Tag", 0);
    Sym value = field_sym(decoder, map, "value");
    image.value = value ? value : SYM_EMPTY;
    Value *predicate = field_map(decoder, map, "predicate");
    image.target = predicate ? read_pointer(decoder, predicate) : NULL;
    fields_known(decoder, predicate, "path");
    fields_known(decoder, map, "predicate component operator value");
    g_array_append_val(overriders, image);
}

static void read_entries(Decoder *decoder, Value *map, OverriderKind kind, GArray *overriders)
{
    Overrider entry = {.kind = kind, .op = read_operator(decoder, map)};
    if (kind == OVERRIDER_LABEL)
        field_labels(decoder, map, "value");
    Value *entries = field_map(decoder, map, "value");
    VALUE_FOR_EACH (each, entries) {
        Sym value = field_sym(decoder, each, NULL);
        entry.target = pool_sym(decoder->pool, each->key);
        entry.value = value ? value : SYM_EMPTY;
        g_array_append_val(overriders, entry);
    }
    fields_known(decoder, map, "operator value");
}

static void read_plaintext(Decoder *decoder, Value *map, GArray *overriders)
{
    Overrider patch = {.kind = OVERRIDER_PLAINTEXT, .op = read_operator(decoder, map)};
    patch.target = read_pointer(decoder, map);
    Value *value = field_any(map, "value");

    g_autofree char *json = value ? value_to_json(value) : g_strdup("null");
    patch.value = pool_sym(decoder->pool, json);
    /* What it makes of a workload is only decoded when that is needed. */
    decoder->selects_namespaces |= overrider_mentions(&patch, "namespaceSelector");
    fields_known(decoder, map, "path operator value");
    g_array_append_val(overriders, patch);
}

static void read_words(Decoder *decoder, Value *map, OverriderKind kind, GArray *overriders)
{
    Overrider words = {.kind = kind, .op = read_operator(decoder, map)};
    words.target = field_required_sym(decoder, map, "containerName");
    const Value *list = field_list(decoder, map, "value");
    g_autofree char *json = list ? value_to_json(list) : g_strdup("[]");
    words.value = pool_sym(decoder->pool, json);
    fields_known(decoder, map, "containerName operator value");
    g_array_append_val(overriders, words);
}

static OverrideRule read_rule(Decoder *decoder, Value *map)
{
    static const char *const lists[] = {[OVERRIDER_IMAGE] = "imageOverrider",
                                        [OVERRIDER_COMMAND] = "commandOverrider",
                                        [OVERRIDER_ARGS] = "argsOverrider",
                                        [OVERRIDER_LABEL] = "labelsOverrider",
                                        [OVERRIDER_ANNOTATION] = "annotationsOverrider",
                                        [OVERRIDER_PLAINTEXT] = "plaintext"};
    const ClusterAffinity *clusters =
        field_cluster_affinity(decoder, map, "targetCluster", PLACEMENT_OF_POLICY);
    Value *fields = field_map(decoder, map, "overriders");
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Overrider));
    for (size_t kind = 0; kind < G_N_ELEMENTS(lists); kind++) {
        Value *list = field_list(decoder, fields, lists[kind]);
        VALUE_FOR_EACH (item, list) {
            Value *overrider = field_map(decoder, item, NULL);
            if (kind == OVERRIDER_IMAGE)
                read_image(decoder, overrider, all);
            else if (kind == OVERRIDER_COMMAND || kind == OVERRIDER_ARGS)
                read_words(decoder, overrider, (OverriderKind)kind, all);
            else if (kind == OVERRIDER_PLAINTEXT)
                read_plaintext(decoder, overrider, all);
            else
                read_entries(decoder, overrider, (OverriderKind)kind, all);
        }
    }
    fields_known(decoder, fields,
                 "plaintext imageOverrider commandOverrider argsOverrider labelsOverrider "
                 "annotationsOverrider fieldOverrider");
    return (OverrideRule){clusters,
                          LIST_SHARE(decoder->pool, (Overrider *)(void *)all->data, all->len)};
}

const void *decode_override_policy(Decoder *decoder, Value *document, Object *object)
{
    field_require(decoder, document, "spec");
    Value *spec = field_map(decoder, document, "spec");
    OverridePolicy policy = {.selectors = field_resource_selectors(decoder, spec, object->ns)};
    Value *list = field_list(decoder, spec, "overrideRules");
    OverrideRule *rules = SCRATCH_NEW(decoder, OverrideRule, list ? list->length + 1 : 1);

    /* The older form has one rule, in the spec itself. */
    rules[0] = read_rule(decoder, spec);
    size_t count = rules[0].overriders.count > 0;
    if (list && rules[0].clusters)
        field_error(decoder, spec, "targetCluster",
                    "overrideRules and targetCluster can't co-exist");
    if (list && count)
        field_error(decoder, spec, "overriders", "overrideRules and overriders can't co-exist");
    VALUE_FOR_EACH (item, list) {
        Value *rule = field_map(decoder, item, NULL);
        field_require(decoder, rule, "overriders");
        rules[count] = read_rule(decoder, rule);
        count += rules[count].overriders.count > 0;
        fields_known(decoder, rule, "targetCluster overriders");
    }
    warn_of_selected_settings(decoder, spec,
                              "LimitRange PriorityClass RuntimeClass PodDisruptionBudget",
                              "overrides are applied only to workloads");
    fields_known(decoder, spec, "resourceSelectors overrideRules targetCluster overriders");
    policy.rules = (OverrideRules)LIST_SHARE(decoder->pool, rules, count);
    fields_known(decoder, document, OBJECT_FIELDS);
    return POOL_SHARE(decoder->pool, &policy);
}
