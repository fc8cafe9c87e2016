/* event_json.c - one event, with the fields that its type is about. */
#include "report/result_json.h"

static void write_binding(JsonWriter *json, const Binding *binding)
{
    json_string(json, "binding", binding->name);
    if (binding->spec.home)
        json_string(json, "cluster", binding->spec.home->name);
}

void json_binding_name(JsonWriter *json, const char *key, const Binding *binding)
{
    json_begin_object(json, key);
    write_binding(json, binding);
    json_end_object(json);
}

static void write_pod(JsonWriter *json, const Pod *pod)
{
    json_string(json, "pod", pod_name(pod).text);
    json_pod_place(json, pod);
}

static void write_binding_change(JsonWriter *json, const Event *event)
{
    json_string(json, "state", binding_state_name(event->binding->status.state));
    json_binding_clusters(json, "clusters", event->binding);
    json_string(json, "message", event->message ? event->message : "");
}

static void write_check_change(JsonWriter *json, const Event *event)
{
    json_string(json, "check", event->check->name);
    json_string(json, "state", check_state_name(event->check->state));
    json_integer(json, "attempt", event->binding->admission.attempt);
    json_string(json, "message", event->check->message ? event->check->message : "");
}

static void write_preemption(JsonWriter *json, const Event *event)
{
    const Binding *by = event->by_pod ? event->by_pod->work->binding : event->by;
    if (event->pod) {
        write_pod(json, event->pod);
        json_binding_name(json, "owner", event->pod->work->binding);
        json_string(json, "by", event->by_pod ? pod_name(event->by_pod).text : NULL);
    } else {
        json_string(json, "by", by ? by->name : NULL);
    }
    if (by)
        json_binding_name(json, "preemptor", by);
}

static void write_node_change(JsonWriter *json, const Event *event)
{
    json_string(json, "cluster", event->cluster->name);
    json_string(json, "node", event->object->name);
    json_bool(json, "ready", !event->deleted && !node_is_down(event->node));
    json_bool(json, "unschedulable", ((const NodeSpec *)event->object->spec)->unschedulable);
    json_bool(json, "deleted", event->deleted);
}

static void write_object(JsonWriter *json, const Object *object)
{
    g_autofree char *name = object->ns ? g_strconcat(object->ns, "/", object->name, NULL) : NULL;
    json_string(json, "kind", object->kind_name);
    json_string(json, "name", name ? name : object->name);
    json_string(json, "cluster", object->cluster);
}

static void write_news(JsonWriter *json, const Event *event)
{
    switch (event->type) {
    case EVENT_BINDING_CHANGED:
        write_binding_change(json, event);
        break;
    case EVENT_BINDING_DELETED:
        break;
    case EVENT_CHECK_CHANGED:
        write_check_change(json, event);
        break;
    case EVENT_PREEMPTED:
        write_preemption(json, event);
        break;
    case EVENT_POD_CHANGED:
        write_pod(json, event->pod);
        json_string(json, "state", pod_state_name(pod_shown_state(event->pod)));
        json_bool(json, "ready", pod_shows_ready(event->pod));
        break;
    case EVENT_POD_DELETED:
        json_string(json, "pod", pod_name(event->pod).text);
        json_string(json, "cluster", event->pod->work->cluster->name);
        break;
    case EVENT_CLUSTER_CHANGED:
        json_string(json, "cluster", event->cluster->name);
        json_bool(json, "ready", !event->deleted && cluster_is_ready(event->cluster));
        json_bool(json, "deleted", event->deleted);
        break;
    case EVENT_NODE_CHANGED:
        write_node_change(json, event);
        break;
    default:
        write_object(json, event->object);
    }
}

static bool event_is_about_binding(const Event *event)
{
    return event->type == EVENT_BINDING_CHANGED || event->type == EVENT_BINDING_DELETED ||
           event->type == EVENT_CHECK_CHANGED || (event->type == EVENT_PREEMPTED && !event->pod);
}

void json_event(JsonWriter *json, const char *key, const Event *event)
{
    json_begin_object(json, key);
    json_integer(json, "seq", (int64_t)event->seq);
    json_seconds(json, "at", event->at);
    json_string(json, "type", event_type_name(event->type));
    if (event_is_about_binding(event))
        write_binding(json, event->binding);
    write_news(json, event);
    json_end_object(json);
}

void json_event_news(JsonWriter *json, const char *key, const Event *event)
{
    json_begin_object(json, key);
    json_string(json, "type", event_type_name(event->type));
    write_news(json, event);
    json_end_object(json);
}
