#include "report/usage.h"

#include "model/node_table.h"
#include "report/curve.h"
#include "scheduler/cluster/estimate.h"

#include <math.h>

/* More would be less than a few pixels each. */
enum { MOST_NODES_SHOWN = 10 * 1000 };

/* One resource of a member or a node, in percent of what is allocatable. */
typedef struct {
    const char *resource;
    double level, peak;
    double area;  /* under the level, until its meter was last read */
    Curve *curve; /* a member's only */
} Gauge;

typedef struct Meter {
    const char *name;
    struct Meter *member; /* of a node */
    GHashTable *nodes;    /* of a member: Meter, by name */
    GArray *gauges;
    Time born, read_at; /* NO_TIME before the first reading */
    bool stale;
} Meter;

struct Usage {
    GStringChunk *names;
    GTree *members;   /* Meter, by name; those that are gone stay */
    GPtrArray *stale; /* Meter */
    Time since;       /* of the first reading, or NO_TIME */
};

static void meter_free(void *data)
{
    Meter *meter = data;
    for (size_t i = 0; i < meter->gauges->len; i++)
        curve_free(g_array_index(meter->gauges, Gauge, i).curve);
    g_array_unref(meter->gauges);
    g_clear_pointer(&meter->nodes, g_hash_table_unref);
    g_free(meter);
}

static Meter *meter_new(Usage *usage, const char *name, Meter *member)
{
    Meter *meter = g_new(Meter, 1);
    *meter = (Meter){.name = g_string_chunk_insert_const(usage->names, name),
                     .member = member,
                     .gauges = g_array_new(FALSE, FALSE, sizeof(Gauge)),
                     .born = NO_TIME,
                     .read_at = NO_TIME};
    if (!member)
        meter->nodes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, meter_free);
    return meter;
}

static int by_name(const void *a, const void *b, G_GNUC_UNUSED void *context)
{
    return strcmp(a, b);
}

Usage *usage_new(void)
{
    Usage *usage = g_new(Usage, 1);
    *usage = (Usage){.names = g_string_chunk_new(4096),
                     .members = g_tree_new_full(by_name, NULL, NULL, meter_free),
                     .stale = g_ptr_array_new(),
                     .since = NO_TIME};
    return usage;
}

void usage_free(Usage *usage)
{
    if (!usage)
        return;
    g_ptr_array_unref(usage->stale);
    g_tree_unref(usage->members);
    g_string_chunk_free(usage->names);
    g_free(usage);
}

static Meter *mark_stale(Usage *usage, Meter *meter)
{
    if (!meter->stale)
        g_ptr_array_add(usage->stale, meter);
    meter->stale = true;
    return meter;
}

static Meter *touch_member(Usage *usage, const Cluster *cluster)
{
    Meter *meter = g_tree_lookup(usage->members, cluster->name);
    if (!meter) {
        meter = meter_new(usage, cluster->name, NULL);
        g_tree_insert(usage->members, (char *)meter->name, meter);
    }
    return mark_stale(usage, meter);
}

static void touch_node(Usage *usage, Meter *member, const char *name)
{
    Meter *meter = g_hash_table_lookup(member->nodes, name);
    if (!meter) {
        meter = meter_new(usage, name, member);
        g_hash_table_insert(member->nodes, (char *)meter->name, meter);
    }
    mark_stale(usage, meter);
}

void usage_note(Usage *usage, const Event *event)
{
    if (event->pod) {
        Meter *member = touch_member(usage, event->pod->work->cluster);
        if (event->pod->node)
            touch_node(usage, member, event->pod->node->object->name);
    } else if (event->type == EVENT_NODE_CHANGED) {
        touch_node(usage, touch_member(usage, event->cluster), event->object->name);
    } else if (event->type == EVENT_CLUSTER_CHANGED) {
        touch_member(usage, event->cluster);
    }
}

/* Levels go to 0, where those of resources that are no longer there remain. */
static void begin_reading(Meter *meter, Time now)
{
    for (size_t i = 0; i < meter->gauges->len; i++) {
        Gauge *gauge = &g_array_index(meter->gauges, Gauge, i);
        gauge->area += gauge->level * (double)(now - meter->read_at);
        gauge->level = 0;
    }
    meter->born = meter->born == NO_TIME ? now : meter->born;
    meter->read_at = now;
    meter->stale = false;
}

static Gauge *find_gauge(Usage *usage, Meter *meter, Sym resource)
{
    for (size_t i = 0; i < meter->gauges->len; i++)
        if (g_str_equal(g_array_index(meter->gauges, Gauge, i).resource, resource))
            return &g_array_index(meter->gauges, Gauge, i);
    Gauge gauge = {.resource = g_string_chunk_insert_const(usage->names, resource),
                   .curve = meter->member ? NULL : curve_new()};
    g_array_append_val(meter->gauges, gauge);
    return &g_array_index(meter->gauges, Gauge, meter->gauges->len - 1);
}

static void set_level(Usage *usage, Meter *meter, Sym resource, double used, int64_t allocatable)
{
    if (allocatable <= 0)
        return;
    Gauge *gauge = find_gauge(usage, meter, resource);
    gauge->level = 100 * used / (double)allocatable;
    gauge->peak = MAX(gauge->peak, gauge->level);
}

static void read_member(Usage *usage, Meter *meter, const Cluster *cluster)
{
    g_autoptr(GArray) totals = cluster ? cluster_usage(cluster) : NULL;
    for (size_t i = 0; totals && i < totals->len; i++) {
        const Total *total = &g_array_index(totals, Total, i);
        set_level(usage, meter, total->resource, (double)total->requested, total->allocatable);
    }
    for (size_t i = 0; i < meter->gauges->len; i++) {
        const Gauge *gauge = &g_array_index(meter->gauges, Gauge, i);
        curve_set(gauge->curve, meter->read_at, gauge->level);
    }
}

/* Reserved room is left out, as it is from a member's total. */
static double requested_on(const Node *node, Sym resource)
{
    if (!node->reserved)
        return (double)node_stock(node, resource)->charged;
    double requested = 0;
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
        if (pod->state != POD_RESERVED)
            requested += (double)amounts_get(pod->shape->request, resource);
    return requested;
}

static void read_node(Usage *usage, Meter *meter, Engine *engine)
{
    const Cluster *cluster = engine_find_cluster(engine, meter->member->name);
    Sym name = pool_find_sym(engine_decoder(engine)->pool, meter->name);
    const Node *node = cluster && name ? cluster_find_node(cluster, name) : NULL;
    if (!node) {
        g_hash_table_remove(meter->member->nodes, meter->name);
        return;
    }
    FOR_EACH (amount, node->spec->allocatable)
        set_level(usage, meter, amount->resource, requested_on(node, amount->resource),
                  amount->value);
}

static void touch_fleet(Usage *usage, const Engine *engine)
{
    ClusterList clusters = engine_clusters(engine);
    FOR_EACH (cluster, clusters) {
        Meter *member = touch_member(usage, *cluster);
        Node *const *nodes = cluster_nodes(*cluster);
        for (size_t i = 0; i < (*cluster)->node_count; i++)
            touch_node(usage, member, nodes[i]->object->name);
    }
}

void usage_read(Usage *usage, Engine *engine)
{
    if (usage->since == NO_TIME) {
        usage->since = engine_now(engine);
        touch_fleet(usage, engine);
    }
    for (size_t i = 0; i < usage->stale->len; i++) {
        Meter *meter = usage->stale->pdata[i];
        begin_reading(meter, engine_now(engine));
        if (meter->member)
            read_node(usage, meter, engine);
        else
            read_member(usage, meter, engine_find_cluster(engine, meter->name));
    }
    g_ptr_array_set_size(usage->stale, 0);
}

static void write_percent(JsonWriter *json, double percent)
{
    json_thousandths(json, NULL, 100 * llround(10 * MIN(percent, 1e9)));
}

static void write_levels(JsonWriter *json, const Meter *meter, Time now)
{
    json_begin_object(json, "use");
    for (size_t i = 0; meter && i < meter->gauges->len; i++) {
        const Gauge *gauge = &g_array_index(meter->gauges, Gauge, i);
        double area = gauge->area + gauge->level * (double)(now - meter->read_at);
        json_begin_list(json, gauge->resource);
        write_percent(json, gauge->level);
        write_percent(json, now > meter->born ? area / (double)(now - meter->born) : gauge->level);
        write_percent(json, gauge->peak);
        json_end_list(json);
    }
    json_end_object(json);
}

static void write_curves(JsonWriter *json, const Meter *member)
{
    json_begin_object(json, "curves");
    for (size_t i = 0; i < member->gauges->len; i++) {
        const Gauge *gauge = &g_array_index(member->gauges, Gauge, i);
        CurveSteps steps = curve_steps(gauge->curve);
        json_begin_list(json, gauge->resource);
        FOR_EACH (step, steps) {
            json_seconds(json, NULL, step->at);
            write_percent(json, step->level);
        }
        json_end_list(json);
    }
    json_end_object(json);
}

static void write_nodes(JsonWriter *json, const Meter *member, Cluster *cluster, Time now)
{
    json_begin_list(json, "nodes");
    for (size_t i = 0; cluster && i < MIN(cluster->node_count, MOST_NODES_SHOWN); i++) {
        const Node *node = cluster_nodes(cluster)[i];
        json_begin_object(json, NULL);
        json_string(json, "name", node->object->name);
        if (node_is_down(node) || node->spec->unschedulable)
            json_string(json, "condition", node_is_down(node) ? "down" : "cordoned");
        write_levels(json, g_hash_table_lookup(member->nodes, node->object->name), now);
        json_end_object(json);
    }
    json_end_list(json);
}

void json_usage(JsonWriter *json, const char *key, Usage *usage, Engine *engine)
{
    usage_read(usage, engine);
    json_begin_object(json, key);
    json_seconds(json, "since", usage->since);
    json_begin_list(json, "members");
    for (GTreeNode *at = g_tree_node_first(usage->members); at; at = g_tree_node_next(at)) {
        const Meter *member = g_tree_node_value(at);
        json_begin_object(json, NULL);
        json_string(json, "name", member->name);
        write_levels(json, member, engine_now(engine));
        write_curves(json, member);
        write_nodes(json, member, engine_find_cluster(engine, member->name), engine_now(engine));
        json_end_object(json);
    }
    json_end_list(json);
    json_end_object(json);
}
