/* result_json.h - results, events and explanations as JSON. Users' programs read these fields:
 * add to them, and never rename one. Each function writes one object, under `key` or none. */
#ifndef BERTH_REPORT_RESULT_JSON_H
#define BERTH_REPORT_RESULT_JSON_H
#include "engine/engine.h"
#include "util/json_writer.h"

typedef struct {
    bool summary_only; /* leave out the lists of bindings and pods */
    /* If not NULL, called between the items of the lists, so that it can empty the buffer. */
    void (*drain)(GString *buffer, void *context);
    void *context;
} ResultOptions;

void json_result(JsonWriter *json, const char *key, Engine *engine, const ResultOptions *options);
void json_summary(JsonWriter *json, const char *key, Engine *engine);
void json_settings(JsonWriter *json, const char *key, const Scenario *scenario);

/* The whole result, an item at a time. The engine must not change meanwhile. */
typedef struct ResultWriter ResultWriter;
ResultWriter *result_writer_new(Engine *engine);
void result_writer_free(ResultWriter *writer);
bool result_writer_write_more(ResultWriter *writer, GString *out); /* false after the last part */

enum { LEAST_ITEM_JSON = 128 }; /* bytes of a binding or a pod */

/* The arena is scratch space: the caller may reset it afterwards. */
void json_binding(JsonWriter *json, const char *key, Engine *engine, const Binding *binding,
                  Arena *arena);
void json_pod(JsonWriter *json, const char *key, Engine *engine, const Pod *pod, Arena *arena);

/* Does not call the engine, so it can be used in on_event. */
void json_event(JsonWriter *json, const char *key, const Event *event);
/* The same without its number, its time and the name of its binding. */
void json_event_news(JsonWriter *json, const char *key, const Event *event);

void json_pod_explanation(JsonWriter *json, const char *key, const PodExplanation *explanation,
                          const Scenario *scenario);
/* Without a scenario, as inside a larger result, it names no settings. */
void json_binding_explanation(JsonWriter *json, const char *key,
                              const BindingExplanation *explanation, const Scenario *scenario);
void json_capacity(JsonWriter *json, const char *key, Engine *engine, const Binding *binding,
                   Capacities capacities);

/* Parts that several of these share. */
void json_texts(JsonWriter *json, const char *key, Texts texts);
void json_labels(JsonWriter *json, const char *key, Labels labels);
/* For each resource, the flavor of the first pod set that has one. */
void json_flavors(JsonWriter *json, const char *key, SetFlavors flavors);
void json_pod_sets(JsonWriter *json, const char *key, ShownSets sets);
void json_work_done(JsonWriter *json, const char *key, WorkDone progress); /* if it is told */
void json_checks(JsonWriter *json, const char *key, const Check *checks, size_t count);
void json_binding_clusters(JsonWriter *json, const char *key, const Binding *binding);
void json_binding_name(JsonWriter *json, const char *key, const Binding *binding);
/* The fields of json_binding(), but for the names and the times. */
void json_binding_standing(JsonWriter *json, Engine *engine, const Binding *binding, Arena *arena);
void json_pod_place(JsonWriter *json, const Pod *pod); /* cluster, node and nominatedNode */
#endif
