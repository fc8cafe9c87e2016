#include "model/cluster.h"

#include "model/node_table.h"
#include "util/vector.h"

static const Sym common_resources[COMMON_STOCKS] = {SYM_CPU, SYM_MEMORY, SYM_STORAGE, SYM_PODS};

static size_t add_total(Cluster *cluster, Sym resource)
{
    size_t place = cluster->total_count++;
    cluster->totals = g_renew(Total, cluster->totals, cluster->total_count);
    cluster->table->excess = g_renew(TotalExcess, cluster->table->excess, cluster->total_count);
    cluster->totals[place] = (Total){.resource = resource};
    cluster->table->excess[place] = (TotalExcess){0};
    return place;
}

static inline size_t total_place(Cluster *cluster, Sym resource)
{
    size_t place = common_stock(resource);
    if (place < COMMON_STOCKS)
        return place;
    for (; place < cluster->total_count; place++)
        if (cluster->totals[place].resource == resource)
            return place;
    return add_total(cluster, resource);
}

static inline void add_to_total(int64_t *total, Sum *excess, Sum change)
{
    Sum exact = *total + *excess + change;
    *total = sum_clamp(exact);
    *excess = exact - *total;
}

/* The same, but it seldom has to fetch the excess. */
static inline void add_times_to_total(int64_t *total, Sum *excess, int64_t amount, int64_t count)
{
    int64_t change, sum = 0;
    if (G_UNLIKELY(*total == INT64_MAX || __builtin_mul_overflow(amount, count, &change) ||
                   __builtin_add_overflow(*total, change, &sum)))
        add_to_total(total, excess, (Sum)amount * count);
    else
        *total = sum;
}

Cluster *cluster_new(Sym name, uint32_t id, uint64_t seed)
{
    static const ClusterSpec no_spec;
    Cluster *cluster = g_aligned_alloc(1, sizeof *cluster, VECTOR_ALIGNMENT);
    *cluster = (Cluster){.name = name, .id = id, .spec = &no_spec, .table = node_table_new(seed)};
    cluster->footprint = &cluster->own_footprint;
    for (size_t i = 0; i < COMMON_STOCKS; i++)
        add_total(cluster, common_resources[i]);
    cluster->catalog = cluster_catalog_new();
    return cluster;
}

void cluster_free(Cluster *cluster)
{
    if (!cluster)
        return;
    node_table_free(cluster->table);
    cluster_catalog_clear(&cluster->catalog);
    g_free(cluster->totals);
    g_aligned_free(cluster);
}

static inline Stock *open_stock(Node *node, Sym resource)
{
    const Stock *stock = node_stock(node, resource);
    if (stock->resource)
        return (Stock *)stock;
    node->others = g_renew(Stock, node->others, node->other_count + 1);
    node->others[node->other_count] = (Stock){.resource = resource};
    return &node->others[node->other_count++];
}

static void count_allocatable(Node *node, int sign)
{
    Cluster *cluster = node->cluster;
    FOR_EACH (amount, node->spec->allocatable) {
        size_t place = total_place(cluster, amount->resource);
        add_to_total(&cluster->totals[place].allocatable,
                     &cluster->table->excess[place].allocatable, (Sum)sign * amount->value);
        open_stock(node, amount->resource)->allocatable = sign > 0 ? amount->value : 0;
    }
}

Node *cluster_add_node(Cluster *cluster, const Object *object)
{
    const NodeSpec *spec = object->spec;
    Node *node = g_new(Node, 1);
    *node = (Node){.object = object, .spec = spec, .cluster = cluster, .taints = spec->taints};
    for (size_t i = 0; i < COMMON_STOCKS; i++)
        node->common[i].resource = common_resources[i];
    count_allocatable(node, 1);
    node_table_add(cluster->table, node);
    cluster->node_count++;
    return node;
}

void cluster_update_node(Node *node, const Object *object, Taints taints)
{
    count_allocatable(node, -1);
    node->object = object;
    node->spec = object->spec;
    node->taints = taints;
    count_allocatable(node, 1);
    node_table_note_change(node->cluster->table, node);
}

void cluster_remove_node(Node *node)
{
    count_allocatable(node, -1);
    node->cluster->node_count--;
    node_table_remove(node->cluster->table, node);
}

ClusterCatalog cluster_catalog_new(void)
{
    return (ClusterCatalog){.namespaces = selector_index_new(),
                            .services = selector_index_new(),
                            .budgets = selector_index_new()};
}

void cluster_catalog_clear(ClusterCatalog *catalog)
{
    selector_index_free(catalog->namespaces);
    selector_index_free(catalog->services);
    selector_index_free(catalog->budgets);
}

void cluster_configure(Cluster *cluster, const SchedulerConfig *config)
{
    cluster->catalog.config = config;
    cluster_forget_verdicts(cluster);
}

void cluster_forget_verdicts(Cluster *cluster)
{
    node_table_forget(cluster->table);
}

Node *cluster_find_node(const Cluster *cluster, Sym name)
{
    return g_hash_table_lookup(cluster->table->by_name, name);
}

Node *const *cluster_nodes(Cluster *cluster)
{
    return node_table_in_order(cluster->table);
}

/* What `count` times the amount adds to a ledger. Only a pod of a reservation need be given. */
static inline Sum charge(Cluster *cluster, const Pod *pod, Ledger ledger, const Amount *amount,
                         int64_t count)
{
    Sum change = (Sum)count * amount->value;
    if (G_UNLIKELY(pod && pod->reservation))
        return claims_change(&cluster->table->claims, pod, ledger, amount->resource, change);
    return change;
}

/* False if some amount is of another resource. */
static bool spread_over(int64_t *places, size_t count, Amounts amounts)
{
    bool complete = true;
    FOR_EACH (amount, amounts) {
        size_t place = common_stock(amount->resource);
        if (place < count)
            places[place] = amount->value;
        complete &= place < count;
    }
    return complete;
}

void footprint_take(Footprint *footprint, const Shape *shape)
{
    *footprint = (Footprint){.shape = shape, .summary[STOCK_PODS] = 1};
    spread_over(footprint->scored, G_N_ELEMENTS(footprint->scored), shape->scored_bound);
    footprint->complete = spread_over(footprint->request, COMMON_STOCKS, shape->request) &&
                          spread_over(footprint->summary, STOCK_PODS, shape->summary_request);
}

static inline void charge_node(const PodChange *change, const Pod *pod)
{
    Node *node = change->node;
    FOR_EACH (amount, change->shape->request)
        open_stock(node, amount->resource)->charged +=
            charge(node->cluster, pod, LEDGER_CHARGED, amount, change->count);
    FOR_EACH (amount, change->shape->scored_bound) {
        size_t place = common_stock(amount->resource);
        if (place <= STOCK_MEMORY)
            node->scored[place] += charge(node->cluster, pod, LEDGER_SCORED, amount, change->count);
    }
}

void node_suppose(const PodChange *change)
{
    charge_node(change, NULL);
}

static inline void summarize_amount(Cluster *cluster, const Pod *pod, const Amount *amount,
                                    int64_t count)
{
    size_t place = total_place(cluster, amount->resource);
    add_to_total(&cluster->totals[place].summarized, &cluster->table->excess[place].summarized,
                 charge(cluster, pod, LEDGER_SUMMARIZED, amount, count));
}

static inline void summarize(Cluster *cluster, const Pod *pod, const Shape *shape, int64_t count)
{
    FOR_EACH (amount, shape->summary_request)
        summarize_amount(cluster, pod, amount, count);
    summarize_amount(cluster, pod, &(Amount){SYM_PODS, 1}, count);
}

static inline void count_requested(Cluster *cluster, const Shape *shape, int sign)
{
    FOR_EACH (amount, shape->request) {
        size_t place = total_place(cluster, amount->resource);
        add_to_total(&cluster->totals[place].requested, &cluster->table->excess[place].requested,
                     (Sum)sign * amount->value);
    }
}

static inline void summarize_footprint(Cluster *cluster, const Footprint *footprint, int64_t count)
{
    Total *totals = cluster->totals;
    TotalExcess *excess = cluster->table->excess;
#pragma GCC unroll 4
    for (size_t i = 0; i < COMMON_STOCKS; i++)
        add_times_to_total(&totals[i].summarized, &excess[i].summarized, footprint->summary[i],
                           count);
}

/* The same as count_any_pod(), for nearly every pod. */
static inline void count_plain_pod(Cluster *cluster, Node *node, const Footprint *footprint,
                                   int64_t sign)
{
    Total *totals = cluster->totals;
    TotalExcess *excess = cluster->table->excess;
#pragma GCC unroll 4
    for (size_t i = 0; i < COMMON_STOCKS; i++)
        add_times_to_total(&totals[i].requested, &excess[i].requested, footprint->request[i], sign);
    if (!node)
        return;
#pragma GCC unroll 4
    for (size_t i = 0; i < COMMON_STOCKS; i++)
        node->common[i].charged += sign * footprint->request[i];
    node->scored[STOCK_CPU] += (Sum)sign * footprint->scored[STOCK_CPU];
    node->scored[STOCK_MEMORY] += (Sum)sign * footprint->scored[STOCK_MEMORY];
}

static void set_aside(Cluster *cluster, Sym resource, Sum change)
{
    size_t place = total_place(cluster, resource);
    cluster->table->excess[place].set_aside += change;
}

/* A reservation has the larger of its two sides, of which one is among what is requested. */
static void charge_summary(Cluster *cluster, const Pod *pod, int sign)
{
    FOR_EACH (amount, pod->shape->request) {
        Sum requested = pod->state == POD_RESERVED ? 0 : (Sum)sign * amount->value;
        set_aside(cluster, amount->resource,
                  charge(cluster, pod, LEDGER_CHARGED, amount, sign) - requested);
    }
}

G_GNUC_NO_INLINE static void count_any_pod(Cluster *cluster, const Pod *pod, int sign)
{
    if (pod->state != POD_RESERVED)
        count_requested(cluster, pod->shape, sign);
    if (!pod->node && pod->reservation)
        charge_summary(cluster, pod, sign);
    if (!pod->node)
        return;
    PodChange change = pod_change(pod, sign);
    charge_node(&change, pod);
    if (pod->state == POD_RESERVED)
        pod->node->reserved += sign;
}

static inline void summarize_pod(Cluster *cluster, const Pod *pod, int sign)
{
    if (pod->reservation)
        summarize(cluster, pod, pod->shape, sign);
    else
        cluster_count_waiting(cluster, pod->shape, sign);
}

/* In all but the summary. */
static inline void count_pod(Cluster *cluster, const Pod *pod, int sign)
{
    const Footprint *footprint = cluster_footprint(cluster, pod->shape);
    if (footprint && !pod->reservation && pod->state != POD_RESERVED)
        count_plain_pod(cluster, pod->node, footprint, sign);
    else
        count_any_pod(cluster, pod, sign);
    if (pod->node)
        node_table_record(cluster->table, pod_change(pod, sign));
}

void cluster_bind_waiting(Cluster *cluster, Pod *pod, Node *node)
{
    NodeTable *table = cluster->table;
    if (pod->nominated)
        cluster_nominate(cluster, pod, NULL);
    pod->node = node;
    pod->bound = true;
    table->bound++;
    table->lowest_priority = MIN(table->lowest_priority, pod->shape->priority);
    count_pod(cluster, pod, 1);
    if (node) {
        links_append(&node->pods, &pod->on_node);
        links_append(&node_table_resident(table, pod->shape)->pods, &pod->with_shape);
    }
}

void cluster_bind(Cluster *cluster, Pod *pod, Node *node)
{
    cluster_bind_waiting(cluster, pod, node);
    summarize_pod(cluster, pod, 1);
}

void cluster_unbind(Cluster *cluster, Pod *pod)
{
    NodeTable *table = cluster->table;
    pod->bound = false;
    if (--table->bound == 0)
        table->lowest_priority = INT32_MAX;
    count_pod(cluster, pod, -1);
    summarize_pod(cluster, pod, -1);
    if (pod->node) {
        links_remove(&pod->node->pods, &pod->on_node);
        links_remove(&node_table_resident(table, pod->shape)->pods, &pod->with_shape);
    }
}

void cluster_nominate(Cluster *cluster, Pod *pod, Node *node)
{
    if (pod->nominated) {
        links_remove(&cluster->nominees, &pod->on_node);
        pod->node->nominees = g_slist_remove(pod->node->nominees, pod);
        node_table_record(cluster->table, pod_change(pod, 0));
        pod->nominated = false;
        if (!pod->tied)
            pod->node = NULL;
    }
    if (node) {
        pod->nominated = true;
        pod->node = node;
        links_append(&cluster->nominees, &pod->on_node);
        node->nominees = g_slist_prepend(node->nominees, pod);
        node_table_record(cluster->table, pod_change(pod, 0));
        node_table_resident(cluster->table, pod->shape); /* its terms now bear on other pods */
    }
}

void cluster_count_waiting(Cluster *cluster, const Shape *shape, int64_t change)
{
    const Footprint *footprint = cluster_footprint(cluster, shape);
    if (footprint)
        summarize_footprint(cluster, footprint, change);
    else
        summarize(cluster, NULL, shape, change);
}

void cluster_presume(Cluster *cluster, const Shape *shape, int64_t count)
{
    cluster_count_waiting(cluster, shape, -count);
    FOR_EACH (amount, shape->request)
        set_aside(cluster, amount->resource, (Sum)-count * amount->value);
}

static Sum summary_free(const Cluster *cluster, Sym resource)
{
    Sum free = 0;
    FOR_EACH (entry, cluster->spec->summary->entries)
        if (entry->resource == resource)
            free = (Sum)entry->allocatable - entry->allocated;
    for (size_t i = 0; i < cluster->total_count; i++)
        if (cluster->totals[i].resource == resource)
            free -= cluster->totals[i].requested + cluster->table->excess[i].set_aside;
    return free;
}

Sym cluster_summary_lacks(const Cluster *cluster, const Shape *shape)
{
    FOR_EACH (amount, shape->request)
        if (amount->value > 0 && amount->value > summary_free(cluster, amount->resource))
            return amount->resource;
    return NULL;
}

int64_t node_free(const Node *node, Sym resource)
{
    return stock_free(node_stock(node, resource));
}

bool cluster_has_pods_below(const Cluster *cluster, int32_t priority)
{
    return cluster->table->lowest_priority < priority;
}

bool node_is_ready(const Node *node)
{
    return !taints_have_key(node->taints, SYM_NODE_NOT_READY) &&
           !taints_have_key(node->taints, SYM_NODE_UNREACHABLE);
}
