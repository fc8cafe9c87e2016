#include "cli/bench/cases.h"

#include "cli/bench/script.h"

static const BenchCase cases[] = {
    /* members, nodes, workloads, replicas */
    {"repeated", write_repeated, .sizes = {{0, 5000, 1500, 100}}},
    {"distinct", write_distinct, .sizes = {{0, 5000, 50000, 0}}},
    {"uniform", write_uniform, .sizes = {{0, 5000, 50000, 0}}},
    {"spread", write_spread, .sizes = {{0, 5000, 1500, 100}}},
    {"apart", write_apart, .sizes = {{0, 5000, 1500, 100}}},
    {"preferring", write_preferring, .sizes = {{0, 5000, 10000, 5}}},
    {"weights", write_weights, .sizes = {{100, 0, 20000, 99}}},
    {"fleet", write_fleet, .sizes = {{100, 5000, 20000, 100}}},
    {"churn", write_churn, .sizes = {{0, 1000, 200000, 0}}},
    {"waiting", write_waiting, .sizes = {{0, 1000, 200000, 0}}},
    {"backlog", write_backlog, .sizes = {{0, 1000, 200000, 0}}},
    {"preemption", write_preemption, .sizes = {{0, 2000, 2000, 0}}},
    {"pod-preemption", write_pod_preemption, .sizes = {{0, 2000, 2000, 0}}},
    {"quota", write_quota, .sizes = {{0, 1000, 50000, 0}}},
    {"trace", write_trace, .sizes = {{0, 3000, 30000, 0}}},
    {"trace-priorities", write_trace_priorities, .sizes = {{0, 3000, 30000, 0}}},
    {"trace-pods", write_trace_pods, .sizes = {{0, 3000, 30000, 0}}},
    {"trace-deferred", write_trace_deferred, .sizes = {{0, 3000, 30000, 0}}},
    {"trace-quota", write_trace_quota, .sizes = {{0, 3000, 30000, 0}}},
    {"gangs", write_gangs, .sizes = {{0, 3000, 12000, 0}}},
    {"gangs-priorities", write_gangs_priorities, .sizes = {{0, 3000, 12000, 0}}},
    {"gangs-quota", write_gangs_quota, .sizes = {{0, 3000, 12000, 0}}},
    {"arrivals", write_arrivals, .sizes = {{0, 5000, 10000, 0}}},
    {"rollout", write_rollout, .sizes = {{0, 5000, 20000, 0}}},
    {"node-storm", write_node_storm, .sizes = {{0, 5000, 10000, 0}}},
    {"outages", write_outages, {{500, 10, 100, 0}}, .is_duplicated = true},
    {"release", write_release, {{0, 1000, 20000, 0}}, .stored = true},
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
    if (!bench_case->is_duplicated)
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
