/* render.h - an object as a client gets it: what was written, and how it stands. */
#ifndef BERTH_SERVER_KUBE_RENDER_H
#define BERTH_SERVER_KUBE_RENDER_H
#include "document/doc.h"
#include "manifest/kubernetes/source.h"
#include "server/kube/object_refs.h"

Doc render(const Scope *scope, const char *key, const ApiObjectRef *ref, Arena *arena);

/* For EngineOptions.on_event, where the engine must not be asked for messages. */
Doc render_departing(const Scope *scope, const char *key, const ApiObjectRef *ref, Arena *arena);

/* Turns the rendering of one pod into that of another, if the two differ only in their names and
 * nodes, as replicas mostly do. That is several times faster than render(). */
bool render_pod_from_sibling(const Scope *scope, const char *key, const ApiObjectRef *ref,
                             const Pod *sibling, Doc rendered);

/* Only what was written, in the version of the scope. */
Doc render_source(const Scope *scope, const char *key, const ApiObjectRef *ref, Arena *arena);

/* The scale subresource of a rendered workload. */
Doc render_scale(const Resource *resource, Doc workload);

/* What follows is for the renderers of single kinds. */
typedef struct {
    const Api *api;
    const ApiObjectRef *ref;
    Doc doc;
    bool may_ask; /* the engine to work things out, such as messages */
} Rendering;

void render_autoscaler(const Rendering *rendering);
void render_binding(const Rendering *rendering);
void render_cluster(const Rendering *rendering);
void render_cron_job(const Rendering *rendering);
void render_cron_job_as_owner(const Rendering *rendering); /* in one of its Jobs */
void render_event(const Rendering *rendering);
void render_node(const Rendering *rendering);
void render_pod(const Rendering *rendering);
void render_workload(const Rendering *rendering, const Resource *resource);
void render_operator_status(const Rendering *rendering, const OperatorKind *kind);
void render_default_replicas(const Resource *resource, Doc workload);
const char *render_selector(Doc workload); /* spec.selector as text, or NULL */

const char *render_uid(const Api *api, const ApiObjectRef *ref, Arena *arena);
const char *render_binding_message(const Rendering *rendering, const Binding *binding);
const char *render_pod_message(const Rendering *rendering, const Pod *pod);
bool binding_awaits_kueue(const Binding *binding); /* which would keep it suspended */
Time binding_changed_at(const Binding *binding);   /* as near as is known */

/* apiVersion, kind, name and uid of a binding's workload. */
void render_workload_reference(const Api *api, const Binding *binding, Doc reference);

typedef struct {
    const char *type;
    bool holds;
    const char *reason, *message; /* may be NULL */
    Time since;
} Condition;

/* Puts it among status.conditions, in place of any of its type. */
void render_condition(const Rendering *rendering, Condition condition);
void render_amount(Doc amounts, Sym resource, int64_t value);
#endif
