/* children.c - the objects that one stands for. They share its spec and source, so each costs an
 * Object and a name. */
#include "manifest/children.h"

#include "manifest/decoder.h"
#include "manifest/fields/fields.h"
#include "manifest/fields/metadata.h"
#include "manifest/kubernetes/node.h"
#include "manifest/operators/app_wrapper.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_NAME = 253, MOST_DIGITS = 20 };

static Sym numbered_name(Pool *pool, Sym name, size_t number)
{
    char text[LONGEST_NAME + 2 * (MOST_DIGITS + 1)];
    char *start = text + sizeof text;
    do
        *--start = (char)('0' + number % 10);
    while (number /= 10);
    *--start = '-';
    size_t length = strnlen(name, (size_t)(start - text));
    start = memcpy(start - length, name, length);
    return pool_sym_sized(pool, start, (size_t)(text + sizeof text - start));
}

static void check_count(Decoder *decoder, Value *document, const Object *object)
{
    int64_t each = 1, most = MOST_PODS;
    const char *what = "objects", *key = "replicas";
    if (kind_is_workload(object->kind)) {
        const WorkloadSpec *workload = object->spec;
        each = workload->replicas;
        if (object->kind == KIND_JOB && workload->completions >= 0)
            each = MIN(each, workload->completions);
        FOR_EACH (set, workload->further_sets)
            each += set->count;
        what = "live pods";
        key = object->kind == KIND_JOB ? "parallelism" : object->kind == KIND_WORKLOAD ? NULL : key;
    } else if (object->kind == KIND_NODE || object->kind == KIND_NODE_POOL) {
        each = object->kind == KIND_NODE ? 1 : (int64_t)node_pool_count(object->spec);
        most = MOST_NODES;
        what = "nodes";
        key = "count";
    }
    int64_t total = MAX(each, 1) * MAX(object->annotations->copies, 1);
    if (total <= most)
        return;
    const Value *map = value_at(document, each > most ? "spec" : "metadata.annotations");
    field_error(decoder, map, each > most ? key : "berth.sim/copies",
                "%" PRId64 " is over the limit of %" PRId64 " million %s", total, most / 1000000,
                what);
}

static void check_names(Decoder *decoder, Value *document, const KindInfo *info,
                        const Object *object)
{
    Sym name = object->name;
    if (object->annotations->copies > 0)
        name = numbered_name(decoder->pool, name, (size_t)object->annotations->copies - 1);
    const char *fault = name_fault(info->name_form, name);
    if (!fault && object->kind == KIND_NODE_POOL) {
        name = numbered_name(decoder->pool, name, MAX(node_pool_count(object->spec), 1) - 1);
        fault = name_fault(NAME_LABEL_VALUE, name);
    }
    if (!fault && object->kind == KIND_JOB)
        fault = name_fault(NAME_LABEL_VALUE, name);
    if (fault)
        field_error(decoder, value_get(document, "metadata"), "name",
                    "Invalid value: \"%s\", which it stands for, %s", name, fault);
}

void children_check(Decoder *decoder, Value *document, const KindInfo *info, const Object *object)
{
    check_count(decoder, document, object);
    if (object->annotations->copies > 0 || object->kind == KIND_NODE_POOL)
        check_names(decoder, document, info, object);
}

size_t object_child_count(const Object *object)
{
    if (object->annotations->copies >= 0)
        return (size_t)object->annotations->copies;
    if (object->kind == KIND_NODE_POOL)
        return node_pool_count(object->spec);
    return object->kind == KIND_KARMADA ? ((const ObjectList *)object->spec)->count : 0;
}

static Object *duplicate(Pool *pool, const Object *object)
{
    return arena_copy(pool_arena(pool), object, sizeof *object);
}

static void make_copy(Pool *pool, Object *copy, size_t index)
{
    Annotations annotations = *copy->annotations;
    annotations.arrive_at += annotations.arrive_every * (Time)index;
    annotations.arrive_every = 0;
    annotations.copies = -1;
    copy->annotations = annotations_share(pool, &annotations);
    copy->spec = copy_with_own_set_names(pool, copy);
    if (copy->kind == KIND_NODE && labels_get(copy->labels, SYM_HOSTNAME))
        copy->labels = labels_with(pool, copy->labels, SYM_HOSTNAME, copy->name);
    else if (copy->kind == KIND_NAMESPACE)
        copy->labels = labels_with(pool, copy->labels, SYM_NAMESPACE_NAME, copy->name);
}

static const Object *component_of(Pool *pool, const Object *karmada, size_t index)
{
    Object *component = duplicate(pool, ((const ObjectList *)karmada->spec)->at[index]);
    component->parent = karmada;
    component->cluster = karmada->cluster;
    return component;
}

const Object *object_child(Pool *pool, const Object *object, size_t index)
{
    if (object->kind == KIND_KARMADA)
        return component_of(pool, object, index);
    Object *child = duplicate(pool, object);
    child->parent = object;
    child->name = numbered_name(pool, object->name, index);
    if (object->annotations->copies >= 0)
        make_copy(pool, child, index);
    else
        node_pool_make_node(pool, child, index);
    return child;
}

const Object *object_in_cluster(Pool *pool, const Object *object, Sym cluster)
{
    Object *copy = duplicate(pool, object);
    copy->cluster = cluster;
    return copy;
}
