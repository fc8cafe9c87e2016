/* cluster_table.c - how much of each member is in use. */
#include "report/tables.h"

#include "scheduler/cluster/estimate.h"

#include <string.h>

enum { MOST_CLUSTERS = 12, MOST_RESOURCES = 4, NEARLY_FULL_PERCENT = 90 };

static Total *find_total(const GArray *usage, Sym resource)
{
    for (size_t i = 0; i < usage->len; i++)
        if (g_array_index(usage, Total, i).resource == resource)
            return &g_array_index(usage, Total, i);
    return NULL;
}

static void add_usage(GArray *sum, const Cluster *cluster)
{
    g_autoptr(GArray) usage = cluster_usage(cluster);
    for (size_t i = 0; i < usage->len; i++) {
        const Total *part = &g_array_index(usage, Total, i);
        Total *total = find_total(sum, part->resource);
        if (!total) {
            g_array_append_vals(sum, part, 1);
            continue;
        }
        total->allocatable = amount_add(total->allocatable, part->allocatable);
        total->requested = amount_add(total->requested, part->requested);
    }
}

/* Cpu and memory, and then those others that something asks for; the count of pods comes last. */
static GPtrArray *choose_resources(const Page *page, const GArray *fleet)
{
    GPtrArray *resources = g_ptr_array_new();
    g_ptr_array_add(resources, (void *)SYM_CPU);
    g_ptr_array_add(resources, (void *)SYM_MEMORY);
    for (size_t i = 0; i < fleet->len; i++) {
        const Total *total = &g_array_index(fleet, Total, i);
        bool wanted = page->unfolded || (total->requested && resources->len < MOST_RESOURCES);
        if (wanted && total->resource != SYM_PODS &&
            !g_ptr_array_find(resources, total->resource, NULL))
            g_ptr_array_add(resources, (void *)total->resource);
    }
    return resources;
}

static void add_use_cells(Table *table, const Total *total)
{
    if (!total || (!total->allocatable && !total->requested)) {
        table_cell(table, TONE_FAINT, "-");
        table_cell(table, TONE_PLAIN, "%s", "");
        return;
    }
    table_cell(table, TONE_PLAIN, "%s/%s", amount_text(total->resource, total->requested).text,
               amount_text(total->resource, total->allocatable).text);
    if (!total->allocatable) {
        table_cell(table, TONE_BAD, "over");
        return;
    }
    double percent = 100 * (double)total->requested / (double)total->allocatable;
    Tone tone = percent > 100                    ? TONE_BAD
                : percent >= NEARLY_FULL_PERCENT ? TONE_WAITING
                                                 : TONE_FAINT;
    table_cell(table, tone, "%.0f%%", percent);
}

static void add_usage_cells(Table *table, const GArray *usage, const GPtrArray *resources)
{
    const Total *pods = find_total(usage, SYM_PODS);
    table_cell(table, TONE_PLAIN, "%s", count_text(pods ? pods->requested : 0).text);
    for (size_t i = 0; i < resources->len; i++)
        add_use_cells(table, find_total(usage, resources->pdata[i]));
}

static void add_cluster_row(Table *table, const Cluster *cluster, const GPtrArray *resources)
{
    bool ready = cluster_is_ready(cluster);
    table_cell(table, ready ? TONE_PLAIN : TONE_BAD, "%s%s", cluster->name,
               ready ? "" : " (not ready)");
    table_cell(table, TONE_PLAIN, "%s",
               cluster_is_summary_only(cluster) ? "-" : count_text(cluster->node_count).text);
    g_autoptr(GArray) usage = cluster_usage(cluster);
    add_usage_cells(table, usage, resources);
}

static Table *start_table(Page *page, const GPtrArray *resources)
{
    Table *table = table_new(page);
    table_column(table, "CLUSTER");
    table_number_column(table, "NODES");
    table_number_column(table, "PODS");
    for (size_t i = 0; i < resources->len; i++) {
        Sym resource = resources->pdata[i];
        const char *slash = strrchr(resource, '/');
        g_autofree char *heading = g_ascii_strup(slash ? slash + 1 : resource, -1);
        table_number_column(table, resource == SYM_STORAGE ? "STORAGE" : heading);
        table_number_column(table, "");
    }
    return table;
}

void page_clusters(Page *page, const Engine *engine)
{
    ClusterList clusters = engine_clusters(engine);
    g_autoptr(GArray) fleet = g_array_new(FALSE, FALSE, sizeof(Total));
    size_t nodes = 0, not_ready = 0;
    FOR_EACH (cluster, clusters) {
        add_usage(fleet, *cluster);
        nodes += (*cluster)->node_count;
        not_ready += !cluster_is_ready(*cluster);
    }
    g_autoptr(GPtrArray) resources = choose_resources(page, fleet);
    Table *table = start_table(page, resources);

    /* Of a folded list, members that are not ready are shown before all others. */
    size_t shown = page_fold(page, clusters.count, MOST_CLUSTERS);
    size_t room[] = {[false] = MIN(not_ready, shown), [true] = shown - MIN(not_ready, shown)};
    FOR_EACH (cluster, clusters) {
        size_t *left = &room[cluster_is_ready(*cluster)];
        if (*left) {
            --*left;
            add_cluster_row(table, *cluster, resources);
        }
    }
    if (shown < clusters.count) {
        table_note(table, TONE_FAINT, "and %s more " UNFOLD_HINT,
                   count_text(clusters.count - shown).text);
        table_cell(table, TONE_STRONG, "all %s", count_text(clusters.count).text);
        table_cell(table, TONE_PLAIN, "%s", count_text(nodes).text);
        add_usage_cells(table, fleet, resources);
    }
    table_finish(table);
}
