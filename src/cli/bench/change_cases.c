/* change_cases.c - cases in which a large fleet changes a little at a time. */
#include "cli/bench/script.h"

#include <inttypes.h>

#define APP_LABELS "{'app':'app-%d'}"
#define APP_PODS 3
#define APP_REPLICAS "'replicas':" G_STRINGIFY(APP_PODS) ","

enum { DAEMON_SETS = 5 };

static void write_template(Script *script, int app, int millicores)
{
    put(script,
        "'template':{'metadata':{'labels':" APP_LABELS "},'spec':{'containers':[{'name':'main',"
        "'image':'app','resources':{'requests':{'cpu':'%dm','memory':'256Mi'}}}]}}",
        app, millicores);
}

/* `metadata` and `spec` are further fields, each with a comma after it. */
static void write_app(Script *script, const char *kind, int app, const char *metadata,
                      const char *spec)
{
    put(script,
        "{'apiVersion':'apps/v1','kind':'%s','metadata':{%s'name':'app-%d'},"
        "'spec':{%s'selector':{'matchLabels':" APP_LABELS "},",
        kind, metadata, app, spec, app);
    write_template(script, app, draw(&script->random, 50, 300));
    put(script, "}},\n");
}

static void write_apps(Script *script)
{
    for (int app = 0; app < script->workloads; app++)
        write_app(script, "Deployment", app, "", APP_REPLICAS);
}

static void write_app_policies(Script *script, int app, const char *metadata)
{
    put(script,
        "{'apiVersion':'policy.karmada.io/v1alpha1','kind':'PropagationPolicy',"
        "'metadata':{%s'name':'app'},'spec':{'placement':{},'resourceSelectors':["
        "{'apiVersion':'apps/v1','kind':'Deployment','name':'app-%d'}]}},\n",
        metadata, app);
    put(script,
        "{'apiVersion':'policy.karmada.io/v1alpha1','kind':'OverridePolicy',"
        "'metadata':{%s'name':'app'},'spec':{'resourceSelectors':["
        "{'apiVersion':'apps/v1','kind':'Deployment','name':'app-%d'}],'overrideRules':["
        "{'overriders':{'labelsOverrider':[{'operator':'add','value':{'site':'a'}}]}}]}},\n",
        metadata, app);
}

/* Each app comes with all the objects that a chart would bring. */
void write_arrivals(Script *script)
{
    begin_scenario(script);
    end_scenario(script, (script->workloads + 1) * SECOND, "'pods':{'Running':%d}",
                 script->workloads * APP_PODS);
    write_pool(script, 0, 32);
    for (int app = 0; app < script->workloads; app++) {
        g_autofree char *when =
            g_strdup_printf("'annotations':{'berth.sim/arrive-at':'%d'},", app + 1);
        g_autofree char *metadata = g_strdup_printf("%s'namespace':'team-%d',", when, app);
        put(script, "{'apiVersion':'v1','kind':'Namespace','metadata':{%s'name':'team-%d'}},\n",
            when, app);
        put(script,
            "{'apiVersion':'scheduling.k8s.io/v1','kind':'PriorityClass',"
            "'metadata':{%s'name':'team-%d'},'value':0},\n",
            when, app);
        put(script,
            "{'apiVersion':'v1','kind':'Service','metadata':{%s'name':'app'},"
            "'spec':{'selector':" APP_LABELS "}},\n",
            metadata, app);
        put(script,
            "{'apiVersion':'policy/v1','kind':'PodDisruptionBudget','metadata':{%s'name':'app'},"
            "'spec':{'maxUnavailable':1,'selector':{'matchLabels':" APP_LABELS "}}},\n",
            metadata, app);
        write_app_policies(script, app, metadata);
        write_app(script, "Deployment", app, metadata, APP_REPLICAS);
    }
}

/* A Deployment and a StatefulSet share the pods, and each replaces them one at a time. */
void write_rollout(Script *script)
{
    static const char *const kinds[] = {"Deployment", "StatefulSet"};
    begin_scenario(script);
    for (int app = 0; app < 2; app++) {
        put(script, "{'at':'1h','patch':{'target':'%s/app-%d','merge':{'spec':{", kinds[app], app);
        write_template(script, app, 400);
        put(script, "}}}},\n");
    }
    end_scenario(script, (script->workloads + 60) * MINUTE, "'pods':{'Running':%d}",
                 script->workloads);
    write_pool(script, 0, 32);
    for (int app = 0; app < 2; app++) {
        g_autofree char *spec = g_strdup_printf(
            "'replicas':%d,%s", part_of(script->workloads, app, 2),
            app ? "'serviceName':'app',"
                : "'strategy':{'rollingUpdate':{'maxSurge':1,'maxUnavailable':0}},");
        write_app(script, kinds[app], app, "", spec);
    }
}

/* Every fifth of the targets fails in turn, and recovers a quarter of an hour later. */
static Time write_failures(Script *script, const char *prefix, int count, Time gap)
{
    int failures = (count + 4) / 5, overlap = (int)(15 * MINUTE / gap), step = 0;
    for (; step < failures + overlap; step++) {
        TimeText at = duration_text((step + 1) * gap);
        if (step >= overlap)
            put(script, "{'at':'%s','recover':'%s-%d'},\n", at.text, prefix, 5 * (step - overlap));
        if (step < failures)
            put(script, "{'at':'%s','fail':'%s-%d'},\n", at.text, prefix, 5 * step);
    }
    return step * gap + HOUR;
}

void write_node_storm(Script *script)
{
    begin_scenario(script);
    Time end = write_failures(script, "node/member-0", script->nodes, 10 * SECOND);
    end_scenario(script, end, "'pods':{'Running':%" PRId64 "}",
                 (int64_t)script->workloads * APP_PODS + (int64_t)script->nodes * DAEMON_SETS);
    write_pool(script, 0, 32);
    write_apps(script);
    for (int agent = 0; agent < DAEMON_SETS; agent++)
        write_app(script, "DaemonSet", script->workloads + agent, "", "");
}

void write_outages(Script *script)
{
    begin_scenario_with(script, "'failoverAfter':'5m',");
    Time end = write_failures(script, "cluster/member", script->members, 15 * MINUTE);
    end_scenario(script, end, "'pods':{'Running':%" PRId64 "}",
                 (int64_t)script->workloads * APP_PODS * script->members);
    put(script, "{'apiVersion':'policy.karmada.io/v1alpha1','kind':'PropagationPolicy',"
                "'metadata':{'name':'everywhere'},'spec':{'placement':{},"
                "'resourceSelectors':[{'apiVersion':'apps/v1','kind':'Deployment'}]}},\n");
    for (int member = 0; member < script->members; member++)
        write_pool(script, member, 32);
    write_apps(script);
}
