/* cases.c - JSON is written here with apostrophes, which become its quotes at the end. */
#include "cli/bench/cases.h"

#include "util/duration.h"
#include "util/random.h"

#include <inttypes.h>

#define OWN_KIND "{'apiVersion':'berth.sim/v1','kind':"
#define KUEUE_KIND "{'apiVersion':'kueue.x-k8s.io/v1beta2','kind':"
#define HOST "kubernetes.io/hostname"
#define ZONE "topology.kubernetes.io/zone"
#define PEERS "'labelSelector':{'matchLabels':{'app':'app-%d'}}"

enum { POD_SHAPES = 30, JOB_SHAPES = 20, QUEUES = 50, COHORTS = 5, RELEASES_A_COMMIT = 64 };

struct Script {
    GString *out;
    Random random;
    const char *name;
    int members, nodes, workloads, replicas;
};

#define put(script, ...) g_string_append_printf((script)->out, __VA_ARGS__)

static int draw(Random *random, int least, int most)
{
    return (int)random_between(random, least, most);
}

#define PICK(random, choices) (choices)[draw(random, 0, G_N_ELEMENTS(choices) - 1)]

/* Steps may follow. Each of those, and each setting, has a comma after it. */
static void begin_scenario_with(Script *script, const char *settings)
{
    put(script, OWN_KIND "'Scenario','metadata':{'name':'%s'},'spec':{%s'steps':[", script->name,
        settings);
}

static void begin_scenario(Script *script)
{
    begin_scenario_with(script, "");
}

G_GNUC_PRINTF(3, 4) static void end_scenario(Script *script, Time at, const char *summary, ...)
{
    put(script, "{'at':'%s','expect':{'summary':{", duration_text(at).text);
    va_list arguments;
    va_start(arguments, summary);
    g_string_append_vprintf(script->out, summary, arguments);
    va_end(arguments);
    put(script, "}}}]}},\n");
}

static void expect_all_running(Script *script, int64_t pods)
{
    begin_scenario(script);
    end_scenario(script, 0, "'bindings':{'Running':%d},'pods':{'Running':%" PRId64 "}",
                 script->workloads, pods);
}

static void write_pool(Script *script, int member, int cores)
{
    put(script,
        OWN_KIND "'NodePool','metadata':{'name':'member-%d'},'spec':{'cluster':'member-%d',"
                 "'count':%d,'template':{'status':{'capacity':{'cpu':%d,'memory':'128Gi'}}}}},\n",
        member, member, script->nodes, cores);
}

static void write_policy_by_room(Script *script)
{
    put(script, "{'apiVersion':'policy.karmada.io/v1alpha1','kind':'PropagationPolicy',"
                "'metadata':{'name':'by-room'},'spec':{"
                "'resourceSelectors':[{'apiVersion':'batch/v1','kind':'Job'}],"
                "'placement':{'replicaScheduling':{'replicaSchedulingType':'Divided',"
                "'replicaDivisionPreference':'Weighted',"
                "'weightPreference':{'dynamicWeight':'AvailableReplicas'}}}}},\n");
}

typedef struct {
    const char *name;
    int number;
    int copies; /* 0: one, under its own name */
    int replicas, millicores, mebibytes;
    Time arrive_at, arrive_every, run_for;
    bool suspended, urgent, queued;
} Job;

static void write_note(Script *script, const char *name, Time time)
{
    if (time)
        put(script, ",'berth.sim/%s':'%s'", name, duration_text(time).text);
}

static void write_job(Script *script, Job job)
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

/* One of `parts` nearly equal parts. */
static int part_of(int whole, int part, int parts)
{
    return (whole + parts - 1 - part) / parts;
}

static void write_mixed_node(Script *script, int number)
{
    static const int sizes[] = {16, 32, 48, 64, 96}, memory_per_core[] = {3900, 7900};
    static const char *const disks[] = {"ssd", "ssd", "hdd"};
    static const char *const taints[10] = {"{'key':'spot','effect':'PreferNoSchedule'}",
                                           "{'key':'infra','effect':'NoSchedule'}"};
    Random *random = &script->random;
    int cores = PICK(random, sizes), reserved = draw(random, 50, 499);
    g_autofree char *room =
        g_strdup_printf("{'cpu':'%dm','memory':'%dMi','ephemeral-storage':'500Gi','pods':'110'}",
                        cores * 1000 - reserved, cores * PICK(random, memory_per_core));
    const char *taint = PICK(random, taints), *disk = PICK(random, disks);
    put(script,
        "{'apiVersion':'v1','kind':'Node','metadata':{'name':'node-%04d','labels':{'" HOST
        "':'node-%04d','" ZONE "':'zone-%d','disk':'%s'}},'spec':{'taints':[%s]},"
        "'status':{'capacity':%s,'allocatable':%s}},\n",
        number, number, number % 5, disk, taint ? taint : "", room, room);
}

typedef enum { PODS_REPEATED, PODS_DISTINCT, PODS_SPREAD, PODS_APART } PodStyle;

static void write_pod_spec(Script *script, PodStyle style, int app)
{
    Random shape = {random_next(&script->random)};
    if (style != PODS_DISTINCT)
        shape.state %= POD_SHAPES;
    int millicores = draw(&shape, 100, 1499), mebibytes = draw(&shape, 128, 4095);
    put(script,
        "'spec':{'restartPolicy':'Never','containers':[{'name':'main','image':'app',"
        "'resources':{'requests':{'cpu':'%dm','memory':'%dMi','ephemeral-storage':'1Gi'}}",
        millicores, mebibytes);
    if (style == PODS_APART)
        put(script, ",'ports':[{'containerPort':8080,'hostPort':%d}]", 20000 + app % 200);
    put(script, "}]");
    if (random_fraction(&shape) < 0.3)
        put(script, ",'nodeSelector':{'disk':'ssd'}");
    if (random_fraction(&shape) < 0.3)
        put(script, ",'tolerations':[{'key':'infra','operator':'Exists'}]");
    if (style == PODS_SPREAD)
        put(script,
            ",'topologySpreadConstraints':["
            "{'maxSkew':1,'topologyKey':'" ZONE "','whenUnsatisfiable':'DoNotSchedule'," PEERS "},"
            "{'maxSkew':1,'topologyKey':'" HOST "','whenUnsatisfiable':'ScheduleAnyway'," PEERS
            "}]",
            app, app);
    if (style == PODS_APART)
        put(script,
            ",'affinity':{'podAntiAffinity':{'requiredDuringSchedulingIgnoredDuringExecution':"
            "[{'topologyKey':'" HOST "'," PEERS "}]}}",
            app);
    put(script, "}");
}

static void write_one_cluster(Script *script, PodStyle style)
{
    expect_all_running(script, (int64_t)script->workloads * MAX(script->replicas, 1));
    for (int node = 0; node < script->nodes; node++)
        write_mixed_node(script, node);
    for (int app = 0; app < script->workloads; app++) {
        if (script->replicas)
            put(script,
                "{'apiVersion':'batch/v1','kind':'Job','metadata':{'name':'app-%d'},"
                "'spec':{'parallelism':%d,'completions':%d,'template':{'metadata':{",
                app, script->replicas, script->replicas);
        else
            put(script, "{'apiVersion':'v1','kind':'Pod','metadata':{'name':'app-%d',", app);
        put(script, "'labels':{'app':'app-%d'}},", app);
        write_pod_spec(script, style, app);
        put(script, "%s},\n", script->replicas ? "}}" : "");
    }
}

static void write_repeated(Script *script)
{
    write_one_cluster(script, PODS_REPEATED);
}

static void write_distinct(Script *script)
{
    write_one_cluster(script, PODS_DISTINCT);
}

static void write_spread(Script *script)
{
    write_one_cluster(script, PODS_SPREAD);
}

static void write_apart(Script *script)
{
    write_one_cluster(script, PODS_APART);
}

/* Thousands of nodes then score alike, and all but the finest estimates overrate them together. */
static void write_uniform(Script *script)
{
    expect_all_running(script, script->workloads);
    write_pool(script, 0, 96);
    for (int number = 0; number < script->workloads; number++) {
        Job job = {"small", number, .replicas = 1};
        job.millicores = draw(&script->random, 5, 50);
        job.mebibytes = draw(&script->random, 8, 64);
        write_job(script, job);
    }
}

static Job job_of_shape(int number, int shape, int replicas)
{
    return (Job){"job", number, .replicas = replicas, .millicores = 200 + 90 * shape,
                 .mebibytes = 256 + 150 * shape};
}

static void write_weights(Script *script)
{
    write_policy_by_room(script);
    int64_t share = (int64_t)script->workloads * script->replicas / script->members + 1, pods = 0;
    for (int member = 0; member < script->members; member++) {
        int64_t cores = share * draw(&script->random, 150, 450) / 100 + 2;
        put(script,
            "{'apiVersion':'cluster.karmada.io/v1alpha1','kind':'Cluster',"
            "'metadata':{'name':'member-%d'},'status':{'resourceSummary':{'allocatable':"
            "{'cpu':%" PRId64 ",'memory':'%" PRId64 "Gi','pods':%" PRId64 "}}}},\n",
            member, cores, 4 * cores, 4 * cores);
    }
    for (int job = 0; job < script->workloads; job++) {
        int replicas = draw(&script->random, 1, script->replicas);
        write_job(script, job_of_shape(job, draw(&script->random, 0, JOB_SHAPES - 1), replicas));
        pods += replicas;
    }
    expect_all_running(script, pods);
}

static void write_fleet(Script *script)
{
    expect_all_running(script, (int64_t)script->workloads * script->replicas);
    write_policy_by_room(script);
    for (int member = 0; member < script->members; member++)
        write_pool(script, member, 16 + 8 * (member % 5));
    for (int shape = 0; shape < MIN(JOB_SHAPES, script->workloads); shape++) {
        Job job = job_of_shape(shape, shape, script->replicas);
        job.copies = part_of(script->workloads, shape, JOB_SHAPES);
        write_job(script, job);
    }
}

static void write_traffic(Script *script, int passing, int waiting)
{
    int held = waiting / 2;
    Time gap = MAX(1000 * SECOND / script->nodes, 1); /* keeps the nodes a quarter full */
    begin_scenario(script);
    end_scenario(script, passing ? passing * gap + HOUR : 0,
                 "'bindings':{'Finished':%d,'Suspended':%d,'Pending':%d}", passing, held,
                 waiting - held);
    write_policy_by_room(script);
    write_pool(script, 0, 32);
    if (held)
        write_job(script, (Job){"held", 0, held, 1, 1000, 1024, .suspended = true});
    if (waiting)
        write_job(script, (Job){"huge", 0, waiting - held, 1, 33000, .mebibytes = 1024});
    if (passing)
        write_job(script,
                  (Job){"short", 0, passing, 1, 2000, 1024, .arrive_every = gap, .run_for = HOUR});
}

static void write_churn(Script *script)
{
    write_traffic(script, script->workloads, 0);
}

static void write_waiting(Script *script)
{
    write_traffic(script, 0, script->workloads);
}

static void write_backlog(Script *script)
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

static void write_preemption(Script *script)
{
    write_crowd(script, "'bindingPreemption':true,", "victims");
    write_policy_by_room(script);
}

static void write_pod_preemption(Script *script)
{
    write_crowd(script, "", "podVictims");
}

/* Each team's jobs come faster than its quota lets them run, and the teams begin one by one: so
 * lines grow long, and quota is borrowed and taken back. */
static void write_quota(Script *script)
{
    begin_scenario(script);
    end_scenario(script, 364 * DAY, "'bindings':{'Finished':%d}", script->workloads);
    write_pool(script, 0, 32);
    put(script, KUEUE_KIND "'ResourceFlavor','metadata':{'name':'standard'}},\n");
    for (int team = 0; team < MIN(QUEUES, script->workloads); team++) {
        int cores = MAX(8, script->nodes * 24 / QUEUES);
        put(script,
            KUEUE_KIND "'ClusterQueue','metadata':{'name':'team-%d'},'spec':{"
                       "'cohortName':'cohort-%d','namespaceSelector':{},"
                       "'preemption':{'reclaimWithinCohort':'Any'},'resourceGroups':[{"
                       "'coveredResources':['cpu','memory'],'flavors':[{'name':'standard',"
                       "'resources':[{'name':'cpu','nominalQuota':%d},"
                       "{'name':'memory','nominalQuota':'%dGi'}]}]}]}},\n",
            team, team % COHORTS, cores, cores);
        put(script,
            KUEUE_KIND "'LocalQueue','metadata':{'name':'team-%d'},"
                       "'spec':{'clusterQueue':'team-%d'}},\n",
            team, team);
        Job job = {"team", team, part_of(script->workloads, team, QUEUES), 2, .queued = true};
        job.millicores = 1000 << draw(&script->random, 0, 2);
        job.mebibytes = 1024;
        job.arrive_at = team * MINUTE;
        job.run_for = draw(&script->random, 600, 3600) * SECOND;
        job.arrive_every = MAX(job.run_for * job.millicores / 1000 / cores / 2, 1);
        write_job(script, job);
    }
}

static void write_release(Script *script)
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

static const BenchCase cases[] = {
    /* members, nodes, workloads, replicas */
    {"repeated", write_repeated, {{0, 5000, 1500, 100}}, false},
    {"distinct", write_distinct, {{0, 5000, 50000, 0}}, false},
    {"uniform", write_uniform, {{0, 5000, 50000, 0}}, false},
    {"spread", write_spread, {{0, 5000, 1500, 100}}, false},
    {"apart", write_apart, {{0, 5000, 1500, 100}}, false},
    {"weights", write_weights, {{100, 0, 20000, 99}}, false},
    {"fleet", write_fleet, {{100, 5000, 20000, 100}}, false},
    {"churn", write_churn, {{0, 1000, 200000, 0}}, false},
    {"waiting", write_waiting, {{0, 1000, 200000, 0}}, false},
    {"backlog", write_backlog, {{0, 1000, 200000, 0}}, false},
    {"preemption", write_preemption, {{0, 2000, 2000, 0}}, false},
    {"pod-preemption", write_pod_preemption, {{0, 2000, 2000, 0}}, false},
    {"quota", write_quota, {{0, 1000, 50000, 0}}, false},
    {"release", write_release, {{0, 1000, 20000, 0}}, true},
};

BenchCases bench_cases(void)
{
    return (BenchCases){cases, G_N_ELEMENTS(cases)};
}

Sizes case_sizes(const BenchCase *bench_case, int64_t percent, Sizes given)
{
    Sizes sizes = bench_case->sizes;
    SizeKind supply = sizes.of[SIZE_MEMBERS] ? SIZE_MEMBERS : SIZE_NODES;
    sizes.of[supply] = MAX(1, sizes.of[supply] * percent / 100);
    sizes.of[SIZE_WORKLOADS] = MAX(1, sizes.of[SIZE_WORKLOADS] * percent / 100);
    for (SizeKind kind = 0; kind < SIZE_KINDS; kind++)
        if (sizes.of[kind] && given.of[kind])
            sizes.of[kind] = given.of[kind];
    /* Replicas that keep apart need a node each, and not every node takes them. */
    if (supply == SIZE_NODES && !given.of[SIZE_REPLICAS])
        sizes.of[SIZE_REPLICAS] = MIN(sizes.of[SIZE_REPLICAS], MAX(1, sizes.of[SIZE_NODES] / 5));
    return sizes;
}

GString *case_text(const BenchCase *bench_case, Sizes sizes, uint64_t seed)
{
    Script script = {.out = g_string_new("{'apiVersion':'v1','kind':'List','items':[\n"),
                     .random = {seed},
                     .name = bench_case->name,
                     .members = (int)sizes.of[SIZE_MEMBERS],
                     .nodes = (int)sizes.of[SIZE_NODES],
                     .workloads = (int)sizes.of[SIZE_WORKLOADS],
                     .replicas = (int)sizes.of[SIZE_REPLICAS]};
    bench_case->write(&script);
    g_string_truncate(script.out, script.out->len - 2); /* the last item's comma and newline */
    put(&script, "\n]}\n");
    g_strdelimit(script.out->str, "'", '"');
    return script.out;
}
