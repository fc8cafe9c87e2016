/* trace_cases.c - cases in which hardly two Jobs are alike, and they come faster than they can run.
 * Some lack cores and some lack memory, so no one resource orders them. */
#include "cli/bench/script.h"

enum { PRIORITIES = 3, TEAMS = 10, CORES = 32, MEAN_CORE_SECONDS = 11 * 4 * 3600 / 2 };

typedef struct {
    bool is_ranked, is_checked, is_queued;
} TraceStyle;

static void write_unlike_job(Script *script, TraceStyle style, int number, Time arrival)
{
    static const int counts[] = {1, 1, 1, 1, 2, 2, 4, 4};
    Random *random = &script->random;
    int pods = PICK(random, counts);
    int millicores = 250 * draw(random, 1, 88), mebibytes = draw(random, 1000, 70000);
    int seconds = draw(random, 600, 6600);
    put(script,
        "{'apiVersion':'batch/v1','kind':'Job','metadata':{'name':'job-%d','annotations':{"
        "'berth.sim/arrive-at':'%s','berth.sim/run-for':'%ds'%s}",
        number, duration_text(arrival).text, seconds,
        style.is_checked ? ",'berth.sim/admission-checks':'budget'" : "");
    if (style.is_queued)
        put(script, ",'labels':{'kueue.x-k8s.io/queue-name':'team-%d'}",
            draw(random, 0, TEAMS - 1));
    put(script,
        "},'spec':{'parallelism':%d,'completions':%d,'backoffLimit':1000,'template':{'spec':{",
        MIN(pods, script->nodes), MIN(pods, script->nodes));
    if (style.is_ranked)
        put(script, "'priorityClassName':'level-%d',", draw(random, 0, PRIORITIES - 1));
    put(script,
        "'restartPolicy':'Never','containers':[{'name':'main','image':'app',"
        "'resources':{'requests':{'cpu':'%dm','memory':'%dMi'}}}]}}}},\n",
        millicores, mebibytes);
}

/* The Jobs ask for 1.3 times the cores of the nodes. */
static void write_unlike_jobs(Script *script, TraceStyle style, const char *settings)
{
    begin_scenario_with(script, settings);
    end_scenario(script, 364 * DAY, "'bindings':{'Finished':%d}", script->workloads);
    write_pool(script, 0, CORES);
    for (int level = 0; style.is_ranked && level < PRIORITIES; level++)
        put(script,
            "{'apiVersion':'scheduling.k8s.io/v1','kind':'PriorityClass',"
            "'metadata':{'name':'level-%d'},'value':%d},\n",
            level, 1000 * level);
    double gap = (double)SECOND * MEAN_CORE_SECONDS / (1.3 * CORES * script->nodes), now = 0;
    for (int number = 0; number < script->workloads; number++) {
        now += 2 * gap * random_fraction(&script->random);
        write_unlike_job(script, style, number, (Time)now);
    }
}

void write_trace(Script *script)
{
    write_policy_by_room(script);
    write_unlike_jobs(script, (TraceStyle){0}, "");
}

void write_trace_priorities(Script *script)
{
    write_policy_by_room(script);
    write_unlike_jobs(script, (TraceStyle){.is_ranked = true}, "'bindingPreemption':true,");
}

void write_trace_pods(Script *script)
{
    write_unlike_jobs(script, (TraceStyle){.is_ranked = true}, "");
}

void write_trace_deferred(Script *script)
{
    write_unlike_jobs(script, (TraceStyle){.is_ranked = true, .is_checked = true},
                      "'preemptionTiming':'Deferred','controllers':[{'check':'budget',"
                      "'after':{'max':'10m'},'outcome':{'Ready':0.9,'Retry':0.1}}],");
}

/* The teams own three quarters of the nodes, and each at least the largest Job. */
void write_trace_quota(Script *script)
{
    int cores = MAX(script->nodes * CORES * 3 / 4 / TEAMS, 88);
    put(script, KUEUE_KIND "'ResourceFlavor','metadata':{'name':'standard'}},\n");
    for (int team = 0; team < TEAMS; team++)
        write_queue(script, team, 0, cores, 4 * cores);
    write_unlike_jobs(script, (TraceStyle){.is_queued = true}, "");
}
