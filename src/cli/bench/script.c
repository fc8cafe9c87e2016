#include "cli/bench/script.h"

#include <inttypes.h>

void begin_scenario_with(Script *script, const char *settings)
{
    put(script, OWN_KIND "'Scenario','metadata':{'name':'%s'},'spec':{%s'steps':[", script->name,
        settings);
}

void begin_scenario(Script *script)
{
    begin_scenario_with(script, "");
}

void end_scenario(Script *script, Time at, const char *summary, ...)
{
    put(script, "{'at':'%s','expect':{'summary':{", duration_text(at).text);
    va_list arguments;
    va_start(arguments, summary);
    g_string_append_vprintf(script->out, summary, arguments);
    va_end(arguments);
    put(script, "}}}]}},\n");
}

void expect_all_running(Script *script, int64_t pods)
{
    begin_scenario(script);
    end_scenario(script, 0, "'bindings':{'Running':%d},'pods':{'Running':%" PRId64 "}",
                 script->workloads, pods);
}

void write_pool(Script *script, int member, int cores)
{
    put(script,
        OWN_KIND "'NodePool','metadata':{'name':'member-%d'},'spec':{'cluster':'member-%d',"
                 "'count':%d,'template':{'status':{'capacity':{'cpu':%d,'memory':'128Gi'}}}}},\n",
        member, member, script->nodes, cores);
}

void write_policy_by_room(Script *script, const char *kind)
{
    put(script,
        "{'apiVersion':'policy.karmada.io/v1alpha1','kind':'PropagationPolicy',"
        "'metadata':{'name':'by-room'},'spec':{"
        "'resourceSelectors':[{%s}],"
        "'placement':{'replicaScheduling':{'replicaSchedulingType':'Divided',"
        "'replicaDivisionPreference':'Weighted',"
        "'weightPreference':{'dynamicWeight':'AvailableReplicas'}}}}},\n",
        kind);
}

static void write_note(Script *script, const char *name, Time time)
{
    if (time)
        put(script, ",'berth.sim/%s':'%s'", name, duration_text(time).text);
}

void write_job(Script *script, Job job)
{
    put(script, "{'apiVersion':'batch/v1','kind':'Job','metadata':{'name':'%s-%d'", job.name,
        job.number);
    if (job.queued)
        put(script, ",'labels':{'kueue.x-k8s.io/queue-name':'team-%d'}", job.number);
    if (job.copies) {
        put(script, ",'annotations':{'berth.sim/copies':'%d'%s", job.copies,
            job.suspended ? ",'berth.sim/suspend':'true'" : "");
        write_note(script, "arrive-at", job.arrive_at);
        write_note(script, "arrive-every", job.arrive_every);
        write_note(script, "run-for", job.run_for);
        put(script, "}");
    }
    put(script,
        "},'spec':{'parallelism':%d,'completions':%d,'template':{'spec':{%s"
        "'restartPolicy':'Never','containers':[{'name':'main','image':'app',"
        "'resources':{'requests':{'cpu':'%dm','memory':'%dMi'}}}]}}}},\n",
        job.replicas, job.replicas, job.urgent ? "'priorityClassName':'urgent'," : "",
        job.millicores, job.mebibytes);
}

int part_of(int whole, int part, int parts)
{
    return (whole + parts - 1 - part) / parts;
}

void write_queue(Script *script, int team, int cohort, int cores, int gibibytes)
{
    put(script,
        KUEUE_KIND "'ClusterQueue','metadata':{'name':'team-%d'},'spec':{"
                   "'cohortName':'cohort-%d','namespaceSelector':{},"
                   "'preemption':{'reclaimWithinCohort':'Any'},'resourceGroups':[{"
                   "'coveredResources':['cpu','memory'],'flavors':[{'name':'standard',"
                   "'resources':[{'name':'cpu','nominalQuota':%d},"
                   "{'name':'memory','nominalQuota':'%dGi'}]}]}]}},\n",
        team, cohort, cores, gibibytes);
    put(script,
        KUEUE_KIND "'LocalQueue','metadata':{'name':'team-%d'},"
                   "'spec':{'clusterQueue':'team-%d'}},\n",
        team, team);
}
