/* placement_cases.c - cases in which all the work is there at once, and has room. */
#include "cli/bench/script.h"

#include <inttypes.h>

enum { POD_SHAPES = 30, JOB_SHAPES = 20 };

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

typedef enum { PODS_REPEATED, PODS_DISTINCT, PODS_SPREAD, PODS_APART, PODS_PREFERRING } PodStyle;

static void write_preferences(Script *script, Random *random)
{
    int zone = draw(random, 0, 4), for_zone = draw(random, 1, 100), for_disk = draw(random, 1, 100);
    put(script,
        ",'affinity':{'nodeAffinity':{'preferredDuringSchedulingIgnoredDuringExecution':["
        "{'weight':%d,'preference':{'matchExpressions':["
        "{'key':'" ZONE "','operator':'In','values':['zone-%d']}]}},"
        "{'weight':%d,'preference':{'matchExpressions':["
        "{'key':'disk','operator':'In','values':['ssd']}]}}]}}",
        for_zone, zone, for_disk);
}

static void write_pod_spec(Script *script, PodStyle style, int app)
{
    Random shape = {random_next(&script->random)};
    if (style != PODS_DISTINCT && style != PODS_PREFERRING)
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
    if (style == PODS_PREFERRING)
        write_preferences(script, &shape);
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

void write_repeated(Script *script)
{
    write_one_cluster(script, PODS_REPEATED);
}

void write_distinct(Script *script)
{
    write_one_cluster(script, PODS_DISTINCT);
}

void write_spread(Script *script)
{
    write_one_cluster(script, PODS_SPREAD);
}

void write_apart(Script *script)
{
    write_one_cluster(script, PODS_APART);
}

void write_preferring(Script *script)
{
    write_one_cluster(script, PODS_PREFERRING);
}

/* Thousands of nodes then score alike, and all but the finest estimates overrate them together. */
void write_uniform(Script *script)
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

void write_weights(Script *script)
{
    write_policy_by_room(script, JOBS);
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

void write_fleet(Script *script)
{
    expect_all_running(script, (int64_t)script->workloads * script->replicas);
    write_policy_by_room(script, JOBS);
    for (int member = 0; member < script->members; member++)
        write_pool(script, member, 16 + 8 * (member % 5));
    for (int shape = 0; shape < MIN(JOB_SHAPES, script->workloads); shape++) {
        Job job = job_of_shape(shape, shape, script->replicas);
        job.copies = part_of(script->workloads, shape, JOB_SHAPES);
        write_job(script, job);
    }
}
