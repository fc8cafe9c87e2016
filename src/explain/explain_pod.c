#include "explain/explain_pod.h"

#include "explain/pod_messages.h"
#include "member/pod_lookup.h"
#include "member/schedule_one.h"
#include "util/error.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

#define PINNED "it names its node in spec.nodeName, so no scheduler saw it"

static const PodExplanation *explanation_of(const Engine *engine, const Pod *pod,
                                            const NodeExplanation *nodes, Arena *arena)
{
    PodExplanation explanation = {.pod = arena_printf(arena, "%s", pod_name(pod).text),
                                  .cluster = pod->work->cluster->name,
                                  .at = engine->now,
                                  .nodes = nodes};
    return arena_copy(arena, &explanation, sizeof explanation);
}

const PodExplanation *explain_pod_attempt(Engine *engine, const Pod *pod, Arena *arena)
{
    const Member *member = member_of(engine, pod->work->cluster);
    NodeExplanation nodes = *node_scheduler_explain(member->scheduler, pod, arena);
    const Node *planned = pod_planned_node(member, pod);
    if (planned && planned->object->name != nodes.chosen)
        nodes = (NodeExplanation){.nodes = nodes.nodes,
                                  .refusals = nodes.refusals,
                                  .chosen = planned->object->name,
                                  .message = "its binding had reserved this node"};
    return explanation_of(engine, pod, arena_copy(arena, &nodes, sizeof nodes), arena);
}

const PodExplanation *explain_pod_admission(const Engine *engine, const Pod *pod,
                                            const char *refusal, const GPtrArray *victims,
                                            Arena *arena)
{
    Sym node = pod->shape->rules->node_name;
    NodeExplanation *nodes = ARENA_NEW(arena, NodeExplanation, 1);
    if (refusal) {
        nodes->message = arena_printf(arena, "node %s refused it: %s", node, refusal);
    } else if (victims->len > 0) {
        const char **names = ARENA_NEW(arena, const char *, victims->len);
        for (guint i = 0; i < victims->len; i++)
            names[i] = arena_printf(arena, "%s", pod_name(victims->pdata[i]).text);
        qsort((void *)names, victims->len, sizeof *names, texts_in_order);
        *nodes = (NodeExplanation){.message = "it is critical, so its node makes room for it",
                                   .preemption_node = node,
                                   .victims = {names, victims->len}};
    } else {
        *nodes = (NodeExplanation){.chosen = node, .message = PINNED};
    }
    return explanation_of(engine, pod, nodes, arena);
}

static const char *why_no_attempt(Engine *engine, const Pod *pod, Arena *arena)
{
    const char *message = engine_pod_message(engine, pod, arena);
    if (*message)
        return message;
    if (pod->shape->rules->node_name)
        return PINNED;
    if (!pod->node)
        return "its member has only a resourceSummary, and no nodes to choose from";
    return engine->trace.name ? "it was on its node when it was loaded" : "it has its node already";
}

static const PodExplanation *explain_present(Engine *engine, const Pod *pod, Arena *arena)
{
    if (pod->state == POD_PENDING && !pod_hold_message(engine, pod, arena))
        return explain_pod_attempt(engine, pod, arena);
    NodeExplanation *nodes = ARENA_NEW(arena, NodeExplanation, 1);
    nodes->chosen = pod->node && pod->state >= POD_RUNNING ? pod->node->object->name : NULL;
    nodes->message = why_no_attempt(engine, pod, arena);
    return explanation_of(engine, pod, nodes, arena);
}

static const PodExplanation *explain_unstarted(Engine *engine, const char *name, const Entry *entry,
                                               Arena *arena)
{
    NodeExplanation *nodes = ARENA_NEW(arena, NodeExplanation, 1);
    nodes->message = engine_unstarted_pod_message(
        engine, entry->stored.object, engine_binding_message(engine, entry->binding, arena), arena);
    PodExplanation explanation = {.pod = arena_printf(arena, "%s", name),
                                  .cluster = entry->cluster,
                                  .at = engine->now,
                                  .nodes = nodes};
    return arena_copy(arena, &explanation, sizeof explanation);
}

const PodExplanation *engine_explain_pod(Engine *engine, const char *name, const char *cluster,
                                         Arena *arena, GError **error)
{
    const Tracing *trace = &engine->trace;
    const PodExplanation *traced =
        trace->of_pod && strcmp(trace->name, name) == 0 ? trace->explanation : NULL;
    g_autoptr(GError) absence = NULL;
    const Pod *pod = engine_find_pod(engine, name, cluster, &absence);
    const Entry *unstarted = pod ? NULL : lookup_unstarted_pod(engine, name, cluster);
    if (unstarted && !(traced && trace->first))
        return explain_unstarted(engine, name, unstarted, arena);
    if (!pod && !(traced && absence->code == ERROR_NOT_FOUND)) {
        g_propagate_error(error, g_steal_pointer(&absence));
        return NULL;
    }
    if (!pod || (traced && trace->first))
        return traced;
    bool tells_of_it = traced && traced->cluster == pod->work->cluster->name;
    return tells_of_it && pod->state >= POD_RUNNING ? traced : explain_present(engine, pod, arena);
}
