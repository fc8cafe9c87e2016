#include "server/kube/difference.h"

#include "document/strategic.h"
#include "document/words.h"
#include "manifest/fields/quantity.h"

static void drop_all(Value *map, const char *paths)
{
    g_auto(GStrv) words = g_strsplit(paths, " ", -1);
    for (char **path = words; *path; path++)
        drop_at(map, *path);
}

static void drop_servers_metadata(Value *object)
{
    drop_all(object, "metadata.uid metadata.resourceVersion metadata.generation metadata.selfLink "
                     "metadata.creationTimestamp metadata.deletionTimestamp "
                     "metadata.deletionGracePeriodSeconds");
}

/* A Node's or a Cluster's status is input to berth, so it is written with the rest. */
static bool takes_status(const Resource *resource)
{
    if (resource->kind == KIND_OTHER)
        return !resource->has_status && !resource_is(resource, DEFINITION_KIND);
    return resource->kind == KIND_NODE || resource->kind == KIND_CLUSTER;
}

void drop_servers_fields(const Resource *resource, Value *object)
{
    drop_servers_metadata(object);
    if (!takes_status(resource))
        drop_at(object, "status");
}

/* The not-ready taints of what is down come and go by themselves. */
static void drop_rendered_taints(const Value *source, const Value *before, Value *after)
{
    const Value *written = value_at(source, "spec.taints");
    uint32_t index = 0;
    VALUE_FOR_EACH (taint, value_at(before, "spec.taints")) {
        if (index++ < (written ? written->length : 0))
            continue;
        VALUE_FOR_EACH (kept, value_at(after, "spec.taints"))
            if (value_equal(kept, taint))
                value_remove(kept);
        value_remove(taint);
    }
}

static bool is_vacant(const Value *field)
{
    return field->type == VALUE_NULL ||
           (field->type == VALUE_MAP &&
            (!field->first || (field->length == 1 && field->first->type == VALUE_NULL)) &&
            word_position(field->key, "resources metadata") >= 0);
}

/* Go's types add some empty fields to a pod template, and spell quantities in their own way. */
static bool is_respelling(const Value *old, const Value *next)
{
    Quantity a, b;
    if (old->text && next->text && old->parent->key &&
        word_position(old->parent->key, "requests limits") >= 0)
        return quantity_parse(old->text, &a) && quantity_parse(next->text, &b) && a == b;
    if (old->type != next->type || old->text)
        return value_equal(old, next);
    const Value *partner = old->first;
    g_autoptr(GTree) unmatched = old->type == VALUE_MAP ? value_index(old) : NULL;
    VALUE_FOR_EACH (part, next) {
        partner = unmatched ? g_tree_lookup(unmatched, part->key) : partner;
        if (partner ? !is_respelling(partner, part) : !unmatched || !is_vacant(part))
            return false;
        if (unmatched)
            g_tree_remove(unmatched, part->key);
        else
            partner = partner->next;
    }
    return unmatched ? g_tree_nnodes(unmatched) == 0 : !partner;
}

Value *difference(const Call *call, const Value *source, Doc before, Doc after)
{
    Kind kind = call->scope.resource->kind;
    before.map = value_copy(call->arena, before.map);
    after.map = value_copy(call->arena, after.map);
    if (kind == KIND_NODE || kind == KIND_CLUSTER)
        drop_rendered_taints(source, before.map, after.map);
    Doc patch = {call->arena, patch_between(call->arena, before.map, after.map)};
    drop_servers_metadata(patch.map);
    drop_if_empty(patch.map, "metadata");
    const Value *old = value_at(before.map, "spec.template"),
                *next = value_at(after.map, "spec.template");
    if (kind_is_workload(kind) && old && next && is_respelling(old, next)) {
        drop_at(patch.map, "spec.template");
        drop_if_empty(patch.map, "spec");
    }
    if (call->part == PART_STATUS) {
        VALUE_FOR_EACH (field, patch.map)
            if (!g_str_equal(field->key, "status"))
                value_remove(field);
    } else if (!takes_status(call->scope.resource) ||
               (kind != KIND_OTHER && !value_get(after.map, "status"))) {
        drop_at(patch.map, "status");
    }
    if (kind == KIND_NODE && value_at(patch.map, "status.allocatable") &&
        !value_at(source, "status.allocatable"))
        doc_put(patch, "status.allocatable", value_at(after.map, "status.allocatable"));
    return patch.map;
}
