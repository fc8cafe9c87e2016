/* trace_cases.c - cases in which hardly two Jobs are alike, and they come faster than they can run.
 * Some lack cores and some lack memory, so no one resource orders them. */
#include "cli/bench/script.h"

enum { PRIORITIES = 3, TEAMS = 10, CORES = 32, MEAN_CORE_SECONDS = 11 * 4 * 3600 / 2 };
enum { FEWEST_SETS = 2 }; /* every other gang has one more */

typedef struct {
    bool is_ranked, is_checked, is_queued, has_gangs;
} TraceStyle;

typedef struct {
    int pods, millicores, mebibytes;
} UnlikeSet;

static UnlikeSet draw_set(Script *script, int most_pods)
{
    static const int counts[] = {1, 1, 1, 1, 2, 2, 4, 4};
    Random *random = &script->random;
    int pods = PICK(random, counts);
    int millicores = 250 * draw(random, 1, 88), mebibytes = draw(random, 1000, 70000);
    return (UnlikeSet){MIN(pods, most_pods), millicores, mebibytes};
}

static void write_metadata(Script *script, TraceStyle style, int number, Time arrival)
{
    put(script,
        "'metadata':{'name':'job-%d','annotations':{"
        "'berth.sim/arrive-at':'%s','berth.sim/run-for':'%ds'%s}",
        number, duration_text(arrival).text, draw(&script->random, 600, 6600),
        style.is_checked ? ",'berth.sim/admission-checks':'budget'" : "");
    if (style.is_queued)
        put(script, ",'labels':{'kueue.x-k8s.io/queue-name':'team-%d'}",
            draw(&script->random, 0, TEAMS - 1));
    put(script, "}");
}

static int draw_level(Script *script, TraceStyle style)
{
    return style.is_ranked ? draw(&script->random, 0, PRIORITIES - 1) : -1;
}

static void write_job_spec(Script *script, UnlikeSet set, int level)
{
    put(script,
        "'spec':{'parallelism':%d,'completions':%d,'backoffLimit':1000,'template':{'spec':{",
        set.pods, set.pods);
    if (level >= 0)
        put(script, "'priorityClassName':'level-%d',", level);
    put(script,
        "'restartPolicy':'Never','containers':[{'name':'main','image':'app',"
        "'resources':{'requests':{'cpu':'%dm','memory':'%dMi'}}}]}}}",
        set.millicores, set.mebibytes);
}

static void write_unlike_job(Script *script, TraceStyle style, int number, Time arrival)
{
    UnlikeSet set = draw_set(script, script->nodes);
    put(script, "{" JOBS ",");
    write_metadata(script, style, number, arrival);
    put(script, ",");
    write_job_spec(script, set, draw_level(script, style));
    put(script, "},\n");
}

/* Each set is drawn as a Job is, so the pods are those of the plain trace. */
static void write_unlike_gang(Script *script, TraceStyle style, int number, Time arrival)
{
    put(script, "{" JOB_SETS ",");
    write_metadata(script, style, number, arrival);
    put(script, ",'spec':{'replicatedJobs':[");
    int sets = MIN(FEWEST_SETS + number % 2, script->nodes), level = draw_level(script, style);
    for (int set = 0; set < sets; set++) {
        put(script, "%s{'name':'set-%d','template':{", set ? "," : "", set);
        write_job_spec(script, draw_set(script, script->nodes / sets), level);
        put(script, "}}");
    }
    put(script, "]}},\n");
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
    if (style.has_gangs)
        gap *= FEWEST_SETS + 0.5;
    for (int number = 0; number < script->workloads; number++) {
        now += 2 * gap * random_fraction(&script->random);
        (style.has_gangs ? write_unlike_gang : write_unlike_job)(script, style, number, (Time)now);
    }
}

void write_trace(Script *script)
{
    write_policy_by_room(script, JOBS);
    write_unlike_jobs(script, (TraceStyle){0}, "");
}

void write_trace_priorities(Script *script)
{
    write_policy_by_room(script, JOBS);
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

/* The teams own three quarters of the nodes, and each at least the largest workload. */
static void write_teams(Script *script, int most_sets)
{
    int cores = MAX(script->nodes * CORES * 3 / 4 / TEAMS, 88 * most_sets);
    put(script, KUEUE_KIND "'ResourceFlavor','metadata':{'name':'standard'}},\n");
    for (int team = 0; team < TEAMS; team++)
        write_queue(script, team, 0, cores, 4 * cores);
}

void write_trace_quota(Script *script)
{
    write_teams(script, 1);
    write_unlike_jobs(script, (TraceStyle){.is_queued = true}, "");
}

void write_gangs(Script *script)
{
    write_policy_by_room(script, JOB_SETS);
    write_unlike_jobs(script, (TraceStyle){.has_gangs = true}, "");
}

void write_gangs_priorities(Script *script)
{
    write_policy_by_room(script, JOB_SETS);
    write_unlike_jobs(script, (TraceStyle){.is_ranked = true, .has_gangs = true},
                      "'bindingPreemption':true,");
}

void write_gangs_quota(Script *script)
{
    write_teams(script, FEWEST_SETS + 1);
    write_unlike_jobs(script, (TraceStyle){.is_queued = true, .has_gangs = true}, "");
}
