#include "manifest/kubernetes/source.h"

#include "document/doc.h"
#include "document/reader.h"
#include "document/three_way.h"
#include "manifest/fields/decoder_state.h"
#include "manifest/fields/metadata.h"
#include "manifest/kubernetes/node.h"
#include "manifest/kubernetes/pod_spec.h"
#include "model/cron_job.h"
#include "util/json_writer.h"

#include <string.h>

static void write_what_was_read(JsonWriter *json, const char *key, const Value *value)
{
    if (value->type == VALUE_MAP) {
        json_begin_object(json, key);
        VALUE_FOR_EACH (field, value)
            if (field->read)
                write_what_was_read(json, field->key, field);
        json_end_object(json);
    } else if (value->type == VALUE_LIST) {
        json_begin_list(json, key);
        VALUE_FOR_EACH (item, value)
            write_what_was_read(json, NULL, item);
        json_end_list(json);
    } else {
        json_value(json, key, value);
    }
}

static void write_without_managers(JsonWriter *json, const char *key, const Value *map)
{
    json_begin_object(json, key);
    VALUE_FOR_EACH (field, map)
        if (field->type == VALUE_MAP && strcmp(field->key, "metadata") == 0)
            write_without_managers(json, field->key, field);
        else if (strcmp(field->key, "managedFields") != 0)
            json_value(json, field->key, field);
    json_end_object(json);
}

/* A manifest may be applied over the object. */
static void keep_last_applied(const Value *document)
{
    Value *last = value_get(value_at(document, "metadata.annotations"), LAST_APPLIED_ANNOTATION);
    if (last)
        last->read = true;
}

static bool is_from_dump(const Object *object)
{
    return object->uid ||
           (object->kind == KIND_POD && ((const WorkloadSpec *)object->spec)->resident_on);
}

/* Templates of the kinds that roll are kept whole, as any change to one starts a rollout. */
static bool is_bulk_of_dump(Kind kind)
{
    return kind == KIND_POD || kind == KIND_REPLICA_SET || kind == KIND_NODE ||
           kind == KIND_SERVICE;
}

static void leave_out(const Value *document, const char *path)
{
    Value *field = value_at(document, path);
    if (field)
        field->read = false;
}

/* What tells replicas apart is in their objects, so that they can share one source. */
static void leave_out_identity(const Value *document, const WorkloadSpec *pod)
{
    leave_out(document, "metadata.name");
    leave_out(document, "metadata.uid");
    leave_out(document, "metadata.creationTimestamp");
    leave_out(document, "status.startTime");
    if (pod->resident_on)
        leave_out(document, "spec.nodeName");
    if (pod->template->spec->affinity.required.count == 0)
        leave_out(document, "spec.affinity.nodeAffinity." REQUIRED_TERMS);
}

static void supply(Arena *arena, Value *source, const char *part, const char *key, const char *text)
{
    if (text && !value_text(value_get(value_get(source, part), key)))
        value_set(value_ensure_map(arena, source, part), key, value_new_string(arena, text));
}

static void supply_identity(Arena *arena, Value *source, const Object *object)
{
    const WorkloadSpec *pod = object->spec;
    supply(arena, source, "metadata", "uid", object->uid);
    supply(arena, source, "spec", "nodeName", pod->resident_on);
    if (object->created != NO_TIME)
        supply(arena, source, "metadata", "creationTimestamp",
               timestamp_text(object->created).text);
    if (pod->started != NO_TIME)
        supply(arena, source, "status", "startTime", timestamp_text(pod->started).text);
}

const char *source_keep(Decoder *decoder, const Value *document, const Object *object)
{
    JsonWriter json = {.out = g_string_truncate(decoder_state(decoder)->text, 0)};
    if (decoder->keeps_everything || !is_from_dump(object)) {
        json_value(&json, NULL, document);
        return pool_text(decoder->pool, json.out->str, json.out->len);
    }
    if (object->kind == KIND_POD)
        leave_out_identity(document, object->spec);
    if (!object->owner)
        keep_last_applied(document);
    if (is_bulk_of_dump(object->kind))
        write_what_was_read(&json, NULL, document);
    else
        write_without_managers(&json, NULL, document);
    return pool_sym_sized(decoder->pool, json.out->str, json.out->len);
}

static void write_labels(Arena *arena, Value *metadata, Labels labels)
{
    Value *map = value_set(metadata, "labels", value_new(arena, VALUE_MAP));
    FOR_EACH (label, labels)
        value_add(map, arena_text(arena, label->key, strlen(label->key)),
                  value_new_string(arena, label->value));
}

/* A CronJob's Jobs share one source. */
static void supply_cron_job(Doc metadata, const Object *job)
{
    Doc owner = doc_append(metadata, "ownerReferences");
    doc_text(owner, "apiVersion", job->api_version);
    doc_text(owner, "kind", job->owner->kind_name);
    doc_text(owner, "name", job->owner->name);
    doc_bool(owner, "controller", true);
    doc_bool(owner, "blockOwnerDeletion", true);
    value_set(doc_in(metadata, "annotations").map,
              "batch.kubernetes.io/cronjob-scheduled-timestamp",
              value_new_string(metadata.arena, timestamp_text(job_scheduled_date(job)).text));
}

Value *object_source(Arena *arena, const Object *object)
{
    Value *source = read_json(arena, object->source);
    const Object *parent = object->parent;
    if (parent && parent->kind == KIND_NODE_POOL && object->kind == KIND_NODE)
        source = node_pool_node_source(arena, source, object->spec);
    Value *metadata = value_ensure_map(arena, source, "metadata");
    value_set(metadata, "name", value_new_string(arena, object->name));
    if (object->ns)
        value_set(metadata, "namespace", value_new_string(arena, object->ns));
    if (object->kind == KIND_POD && is_from_dump(object))
        supply_identity(arena, source, object);
    if (job_is_of_cron_job(object) && !value_get(metadata, "ownerReferences"))
        supply_cron_job((Doc){arena, metadata}, object);
    if (parent)
        annotations_write(arena, metadata, object->annotations);
    if (parent && object->kind == KIND_NODE)
        write_labels(arena, metadata, object->labels);
    return source;
}
