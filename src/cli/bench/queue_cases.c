/* queue_cases.c - cases in which Jobs of a few shapes come, wait and preempt. */
#include "cli/bench/script.h"

enum { QUEUES = 50, COHORTS = 5, RELEASES_A_COMMIT = 64 };

static void write_traffic(Script *script, int passing, int waiting)
{
    int held = waiting / 2;
    Time gap = MAX(1000 * SECOND / script->nodes, 1); /* keeps the nodes a quarter full */
    begin_scenario(script);
    end_scenario(script, passing ? passing * gap + HOUR : 0,
                 "'bindings':{'Finished':%d,'Suspended':%d,'Pending':%d}", passing, held,
                 waiting - held);
    write_policy_by_room(script, JOBS);
    write_pool(script, 0, 32);
    if (held)
        write_job(script, (Job){"held", 0, held, 1, 1000, 1024, .suspended = true});
    if (waiting)
        write_job(script, (Job){"huge", 0, waiting - held, 1, 33000, .mebibytes = 1024});
    if (passing)
        write_job(script,
                  (Job){"short", 0, passing, 1, 2000, 1024, .arrive_every = gap, .run_for = HOUR});
}

void write_churn(Script *script)
{
    write_traffic(script, script->workloads, 0);
}

void write_waiting(Script *script)
{
    write_traffic(script, 0, script->workloads);
}

void write_backlog(Script *script)
{
    write_traffic(script, script->workloads, script->workloads);
}

/* Four jobs fill each node, and each urgent one needs the room of two. */
static void write_crowd(Script *script, const char *settings, const char *victims)
{
    int urgent = script->workloads, common = 4 * script->nodes;
    begin_scenario_with(script, settings);
    end_scenario(script, urgent * SECOND + HOUR, "'pods':{'Running':%d},'preemption':{'%s':%d}",
                 common - urgent, victims, 2 * urgent);
    write_pool(script, 0, 8);
    put(script, "{'apiVersion':'scheduling.k8s.io/v1','kind':'PriorityClass',"
                "'metadata':{'name':'urgent'},'value':1000},\n");
    write_job(script, (Job){"common", 0, common, 1, 2000, .mebibytes = 1024});
    write_job(script, (Job){"urgent", 0, urgent, 1, 4000, 1024, .arrive_at = SECOND,
                            .arrive_every = SECOND, .urgent = true});
}

void write_preemption(Script *script)
{
    write_crowd(script, "'bindingPreemption':true,", "victims");
    write_policy_by_room(script, JOBS);
}

void write_pod_preemption(Script *script)
{
    write_crowd(script, "", "podVictims");
}

/* Each team's jobs come faster than its quota lets them run, and the teams begin one by one: so
 * lines grow long, and quota is borrowed and taken back. */
void write_quota(Script *script)
{
    begin_scenario(script);
    end_scenario(script, 364 * DAY, "'bindings':{'Finished':%d}", script->workloads);
    write_pool(script, 0, 32);
    put(script, KUEUE_KIND "'ResourceFlavor','metadata':{'name':'standard'}},\n");
    for (int team = 0; team < MIN(QUEUES, script->workloads); team++) {
        int cores = MAX(8, script->nodes * 24 / QUEUES);
        write_queue(script, team, team % COHORTS, cores, cores);
        Job job = {"team", team, part_of(script->workloads, team, QUEUES), 2, .queued = true};
        job.millicores = 1000 << draw(&script->random, 0, 2);
        job.mebibytes = 1024;
        job.arrive_at = team * MINUTE;
        job.run_for = draw(&script->random, 600, 3600) * SECOND;
        job.arrive_every = MAX(job.run_for * job.millicores / 1000 / cores / 2, 1);
        write_job(script, job);
    }
}

void write_release(Script *script)
{
    begin_scenario(script);
    for (int job = 0; job < script->workloads; job++)
        put(script, "\n {'at':%d,'release':'default/held-0-%d-job'},", 1 + job / RELEASES_A_COMMIT,
            job);
    end_scenario(script, (1 + (script->workloads - 1) / RELEASES_A_COMMIT) * SECOND,
                 "'bindings':{'Running':%d}", script->workloads);
    write_pool(script, 0, 32);
    write_job(script, (Job){"held", 0, script->workloads, 1, 1000, 1024, .suspended = true});
}
