/* script.h - writing a case's objects. JSON is written with apostrophes, which become its quotes at
 * the end, and each object has a comma and a newline after it. */
#ifndef BERTH_CLI_BENCH_SCRIPT_H
#define BERTH_CLI_BENCH_SCRIPT_H
#include "util/duration.h"
#include "util/random.h"

#include <glib.h>

#define OWN_KIND "{'apiVersion':'berth.sim/v1','kind':"
#define KUEUE_KIND "{'apiVersion':'kueue.x-k8s.io/v1beta2','kind':"
#define JOBS "'apiVersion':'batch/v1','kind':'Job'"
#define JOB_SETS "'apiVersion':'jobset.x-k8s.io/v1alpha2','kind':'JobSet'"
#define HOST "kubernetes.io/hostname"
#define ZONE "topology.kubernetes.io/zone"
#define PEERS "'labelSelector':{'matchLabels':{'app':'app-%d'}}"

typedef struct Script {
    GString *out;
    Random random;
    const char *name;
    int members, nodes, workloads, replicas;
} Script;

#define put(script, ...) g_string_append_printf((script)->out, __VA_ARGS__)

static inline int draw(Random *random, int least, int most)
{
    return (int)random_between(random, least, most);
}

#define PICK(random, choices) (choices)[draw(random, 0, G_N_ELEMENTS(choices) - 1)]

/* Steps may follow. Each of those, and each setting, has a comma after it. */
void begin_scenario_with(Script *script, const char *settings);
void begin_scenario(Script *script);
void end_scenario(Script *script, Time at, const char *summary, ...) G_GNUC_PRINTF(3, 4);
void expect_all_running(Script *script, int64_t pods); /* a whole Scenario */

void write_pool(Script *script, int member, int cores);
void write_policy_by_room(Script *script, const char *kind);
void write_queue(Script *script, int team, int cohort, int cores, int gibibytes);

typedef struct {
    const char *name;
    int number;
    int copies; /* 0: one, under its own name */
    int replicas, millicores, mebibytes;
    Time arrive_at, arrive_every, run_for;
    bool suspended, urgent, queued;
} Job;

void write_job(Script *script, Job job);
int part_of(int whole, int part, int parts); /* one of so many nearly equal parts */

/* placement_cases.c */
typedef void CaseWriter(Script *script);
CaseWriter write_repeated, write_distinct, write_uniform, write_spread, write_apart,
    write_preferring, write_weights, write_fleet;
/* queue_cases.c */
CaseWriter write_churn, write_waiting, write_backlog, write_preemption, write_pod_preemption,
    write_quota, write_release;
/* trace_cases.c */
CaseWriter write_trace, write_trace_priorities, write_trace_pods, write_trace_deferred,
    write_trace_quota, write_gangs, write_gangs_priorities, write_gangs_quota;
/* change_cases.c */
CaseWriter write_arrivals, write_rollout, write_node_storm, write_outages;
#endif
