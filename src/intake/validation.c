#include "intake/validation.h"

#include "intake/adoption.h"
#include "intake/objects.h"
#include "manifest/decoder.h"
#include "manifest/fields/metadata.h"
#include "member/members.h"
#include "model/cron_job.h"
#include "state/lookup.h"
#include "state/rounds.h"
#include "templates/classes.h"
#include "templates/shapes.h"
#include "util/text.h"

void draft_init(Draft *draft, Engine *engine)
{
    *draft = (Draft){.engine = engine, .members_declared = engine->fleet.is_declared};
}

void draft_clear(Draft *draft)
{
    if (draft->changes.by_name)
        catalog_clear(&draft->changes);
    g_clear_pointer(&draft->members, g_hash_table_unref);
}

static Entry *change_of(Draft *draft, const Object *object, Sym cluster)
{
    if (!draft->changes.by_name)
        catalog_init(&draft->changes);
    Target target = object_target(object, cluster);
    Entry *entry = catalog_find(&draft->changes, &target);
    if (!entry) {
        entry = catalog_new_entry(&draft->changes,
                                  &(Entry){.stored.object = object, .cluster = cluster});
        catalog_add(&draft->changes, entry);
    }
    entry->stored.object = object;
    return entry;
}

void draft_put(Draft *draft, const Object *object)
{
    change_of(draft, object, lookup_member_name(draft->engine, object))->removed = false;
}

void draft_remove(Draft *draft, const Object *object, Sym cluster)
{
    change_of(draft, object, cluster)->removed = true;
}

const Object *draft_lookup(const Draft *draft, Kind kind, Sym ns, Sym name, Sym cluster)
{
    return draft->changes.by_name ? catalog_lookup(&draft->changes, kind, ns, name, cluster) : NULL;
}

static bool has_member(const Draft *draft, Sym name)
{
    const Member *member = members_find(draft->engine, name);
    return (member && !member->cluster->gone) ||
           (draft->members && g_hash_table_contains(draft->members, name));
}

static bool has_several_members(const Draft *draft)
{
    return draft->engine->fleet.clusters->len +
               (draft->members ? g_hash_table_size(draft->members) : 0) >
           1;
}

/* False if it has one of that name. */
static bool add_member(Draft *draft, Sym name)
{
    if (has_member(draft, name))
        return false;
    if (!draft->members)
        draft->members = g_hash_table_new(NULL, NULL);
    return g_hash_table_add(draft->members, (void *)name);
}

static void declare(Draft *draft, const Object *cluster)
{
    if (cluster->annotations->copies < 0)
        draft->members_declared |= add_member(draft, cluster->name);
    for (int32_t i = 0; i < cluster->annotations->copies; i++)
        declare(draft, object_child(draft->engine->pool, cluster, (size_t)i));
}

void draft_name_members(Draft *draft, ObjectList objects)
{
    FOR_EACH (object, objects)
        if ((*object)->kind == KIND_CLUSTER)
            declare(draft, *object);
    FOR_EACH (object, objects)
        if ((*object)->cluster && !draft->members_declared)
            add_member(draft, (*object)->cluster);
}

/* Whether an entry of the draft, or of the catalog under it, will be there afterwards. */
static bool stays(const Draft *draft, const Entry *entry)
{
    const Catalog *changes = draft_changes(draft);
    Target target = object_target(entry->stored.object, entry->cluster);
    const Entry *change = changes ? catalog_find(changes, &target) : NULL;
    return !change || (change == entry && !entry->removed);
}

/* Appends the objects of a kind, in any member: the draft's first, and each catalog's as they came.
 * With a name, only those that have it. */
static void collect(const Draft *draft, Kind kind, Sym name, GPtrArray *objects)
{
    const Catalog *catalogs[] = {draft_changes(draft), &draft->engine->catalog};
    for (size_t i = catalogs[0] ? 0 : 1; i < G_N_ELEMENTS(catalogs); i++) {
        int first = (int)objects->len;
        if (!name)
            FOR_EACH_ENTRY (entry, catalogs[i], kind)
                if (stays(draft, entry))
                    g_ptr_array_add(objects, (void *)entry->stored.object);
        for (const Entry *entry =
                 catalog_namesakes(catalogs[i], &(Target){.kind = kind, .name = name});
             entry; entry = entry->namesake)
            if (stays(draft, entry))
                g_ptr_array_insert(objects, first, (void *)entry->stored.object);
    }
}

/* A member's new workload cannot use another's class. A stored one may have had no pod to show its
 * own. */
static const Object *find_class(const Draft *draft, Kind kind, Sym name, const Object *workload)
{
    Sym cluster = workload->cluster;
    g_autoptr(GPtrArray) classes = g_ptr_array_new();
    collect(draft, kind, name, classes);
    const Object *found = NULL;
    FOR_EACH_IN (const Object, class, classes)
        if ((!found || class->cluster == cluster) &&
            (!cluster || !class->cluster || class->cluster == cluster || workload->uid))
            found = class;
    return found;
}

static const char *no_such_class(const Draft *draft, const char *path, const char *field, Kind kind,
                                 const char *kind_name, Sym name)
{
    g_autoptr(GPtrArray) classes = g_ptr_array_new();
    collect(draft, kind, NULL, classes);
    Guess guess = {.word = name};
    FOR_EACH_IN (const Object, class, classes)
        if (class->name != name)
            guess_offer(&guess, class->name);
    return pool_sym_printf(draft->engine->pool, "%s%s: no %s with name %s was found%s%s%s", path,
                           field, kind_name, name, guess.best ? "; did you mean \"" : "",
                           guess.best ? guess.best : "", guess.best ? "\"?" : "");
}

/* Of several, the lowest. */
static const Object *find_default_class(const Draft *draft, Sym cluster)
{
    g_autoptr(GPtrArray) classes = g_ptr_array_new();
    collect(draft, KIND_PRIORITY_CLASS, NULL, classes);
    const Object *found = NULL;
    FOR_EACH_IN (const Object, object, classes) {
        const PriorityClass *class = object->spec;
        if (class->global_default && (!object->cluster || object->cluster == cluster) &&
            (!found || class->value < ((const PriorityClass *)found->spec)->value))
            found = object;
    }
    return found;
}

static const char *validate_priority(Draft *draft, const Object *workload,
                                     const PodTemplate *template, const char *path)
{
    Sym name = template->priority_class;
    if (!name && template->has_priority) {
        const Object *fallback = find_default_class(draft, workload->cluster);
        name = fallback ? fallback->name : NULL;
    }
    if (!name)
        return NULL;
    const Object *object = find_class(draft, KIND_PRIORITY_CLASS, name, workload);
    const PriorityClass *class = object ? object->spec : system_priority_class(name);
    if (!class)
        return no_such_class(draft, path, "priorityClassName", KIND_PRIORITY_CLASS, "PriorityClass",
                             name);
    if (!template->has_priority || template->priority == class->value)
        return NULL;
    return pool_sym_printf(draft->engine->pool,
                           "%spriority: the integer value of priority (%d) must not be provided in "
                           "pod spec; PriorityClass %s gives %d",
                           path, template->priority, name, class->value);
}

static const char *validate_template(Draft *draft, const Object *workload, PodSet set)
{
    const PodTemplate *template = set.template;
    const char *path = set.name ? pool_sym_printf(draft->engine->pool, "pod set %s: ", set.name)
                       : workload->kind == KIND_POD ? "spec."
                                                    : "spec.template.spec.";
    Sym name = template->runtime_class;
    if (name && !find_class(draft, KIND_RUNTIME_CLASS, name, workload))
        return no_such_class(draft, path, "runtimeClassName", KIND_RUNTIME_CLASS, "RuntimeClass",
                             name);
    return validate_priority(draft, workload, template, path);
}

static const char *validate_classes(Draft *draft, const Object *workload)
{
    Sym name = labels_get(workload->labels, SYM_QUEUE_PRIORITY);
    if (name && !find_class(draft, KIND_WORKLOAD_PRIORITY_CLASS, name, workload))
        return no_such_class(draft, "metadata.labels.", SYM_QUEUE_PRIORITY,
                             KIND_WORKLOAD_PRIORITY_CLASS, "WorkloadPriorityClass", name);
    const char *fault = NULL;
    for (unsigned set = 0; !fault && set < workload_set_count(workload->spec); set++)
        fault = validate_template(draft, workload, workload_pod_set(workload->spec, set));
    return fault;
}

static void collect_limit_ranges(const Draft *draft, const Catalog *catalog, const Object *pod,
                                 GPtrArray *ranges)
{
    Time arrival = MAX(pod->annotations->arrive_at, draft->engine->now);
    const GPtrArray *entries = catalog ? catalog_limit_ranges(catalog, pod->ns) : NULL;
    for (guint i = 0; entries && i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        const Object *range = entry->stored.object;
        if (stays(draft, entry) && (!range->cluster || range->cluster == pod->cluster) &&
            range->annotations->arrive_at <= arrival && range->annotations->delete_at > arrival)
            g_ptr_array_add(ranges, (void *)range);
    }
}

/* Other workloads are accepted, and then make no pods. */
static const char *validate_bare_pod(Draft *draft, const Object *pod)
{
    if (!draft->changes.by_kind[KIND_LIMIT_RANGE].first &&
        !draft->engine->catalog.by_kind[KIND_LIMIT_RANGE].first)
        return NULL;
    g_autoptr(GPtrArray) ranges = g_ptr_array_new();
    collect_limit_ranges(draft, draft_changes(draft), pod, ranges);
    collect_limit_ranges(draft, &draft->engine->catalog, pod, ranges);
    return shapes_try(draft->engine, pod, objects_in(ranges)).refusal;
}

static const char *validate_workload(Draft *draft, const Object *workload)
{
    const WorkloadSpec *spec = workload->spec;
    bool makes_no_pod = workload->kind == KIND_POD || spec->complete || spec->has_failed;
    if (workload->uid && (makes_no_pod || is_part_of_workload(workload)))
        return NULL;
    const char *fault = validate_classes(draft, workload);
    /* A CronJob's Jobs were judged with it. */
    if (fault && (workload->uid || job_is_of_cron_job(workload))) {
        warn(draft->engine, fault, workload, "%s; new pods are made without it", fault);
        return NULL;
    }
    return fault || workload->kind != KIND_POD || spec->resident_on
               ? fault
               : validate_bare_pod(draft, workload);
}

static const char *validate_cron_job(Draft *draft, const Object *cron_job)
{
    Pool *pool = draft->engine->pool;
    Object job = cron_job_make_job(pool, cron_job, 0);
    job.uid = cron_job->uid;
    const char *fault = job.spec ? rounds_fault_of_job(&job) : NULL;
    if (fault || !job.spec)
        return fault;
    fault = validate_classes(draft, &job);
    if (fault && cron_job->uid)
        warn(draft->engine, fault, cron_job, "spec.jobTemplate.%s; pods are made without it",
             fault);
    return fault && !cron_job->uid ? pool_sym_printf(pool, "spec.jobTemplate.%s", fault) : NULL;
}

static const char *validate_membership(Draft *draft, const Object *object)
{
    Pool *pool = draft->engine->pool;
    const char *field = object->kind == KIND_NODE_POOL ? "spec.cluster" : "metadata.labels";
    if (!object->cluster && kind_is_of_nodes(object->kind) && has_several_members(draft))
        return pool_sym_printf(
            pool,
            "%s: there are several members, so a node must name its own: use %s "
            "or --cluster NAME=PATH",
            field, object->kind == KIND_NODE ? "the label berth.sim/cluster" : "this field");
    if (!object->cluster || has_member(draft, object->cluster))
        return NULL;
    bool by_flag = object->kind != KIND_NODE_POOL &&
                   !labels_get(object->labels, pool_sym(pool, CLUSTER_LABEL));
    return pool_sym_printf(pool, "%s: it belongs to member \"%s\", but no Cluster has that name",
                           by_flag ? "--cluster" : field, object->cluster);
}

/* The API server's NamespaceLifecycle. The control plane's workloads may go to other members. */
static const char *validate_namespace(Draft *draft, const Object *object)
{
    const Engine *engine = draft->engine;
    if (object->uid || !(draft->changes.by_kind[KIND_NAMESPACE].first ||
                         engine->catalog.by_kind[KIND_NAMESPACE].first))
        return NULL;
    Target target = {.kind = KIND_NAMESPACE, .name = object->ns, .cluster = object->cluster};
    const Entry *ns = lookup_entry(engine, draft_changes(draft), &target, NULL);
    if (!ns || !ns->stored.object->deleting ||
        (ns->cluster != object->cluster && has_several_members(draft)))
        return NULL;
    return pool_sym_printf(engine->pool,
                           "metadata.namespace: Forbidden: unable to create new content in "
                           "namespace %s because it is being terminated",
                           object->ns);
}

const char *validate_object(Draft *draft, const Object *object)
{
    const char *fault = validate_membership(draft, object);
    if (!fault && (kind_is_workload(object->kind) || object->kind == KIND_CRON_JOB))
        fault = validate_namespace(draft, object);
    if (!fault && kind_is_workload(object->kind))
        return validate_workload(draft, object);
    if (!fault && object->kind == KIND_CRON_JOB)
        return validate_cron_job(draft, object);
    for (size_t i = 0; !fault && object->kind == KIND_KARMADA && object->annotations->copies < 0 &&
                       i < object_child_count(object);
         i++)
        fault = validate_classes(draft, ((const ObjectList *)object->spec)->at[i]);
    return fault;
}

static int64_t nodes_of(const Object *object)
{
    Annotations single = *object->annotations;
    single.copies = -1;
    Object one = *object;
    one.annotations = &single;
    return object->kind == KIND_NODE ? 1 : (int64_t)object_child_count(&one);
}

/* Pods that come later may find the earlier ones gone; their limit is kept as they are made. */
const char *validate_size(Draft *draft, const Object *object)
{
    const Engine *engine = draft->engine;
    const Annotations *annotations = object->annotations;
    int64_t copies = annotations->copies < 0 ? 1 : annotations->copies;
    if (kind_is_of_nodes(object->kind)) {
        Target target = object_target(object, lookup_member_name(engine, object));
        const Entry *known = catalog_find(&engine->catalog, &target);
        int64_t total =
            draft->nodes + nodes_of(object) * copies - (known ? nodes_of(known->installed) : 0);
        int64_t present = 0;
        FOR_EACH_MEMBER (member, engine)
            present += (int64_t)member->cluster->node_count;
        if (total + present > MOST_NODES)
            return "with it, the fleet is over the limit of 5 million nodes";
        draft->nodes = total;
    } else if (kind_is_workload(object->kind) && !is_part_of_workload(object) &&
               annotations->arrive_at <= engine->now && annotations->arrive_every == 0) {
        const WorkloadSpec *spec = object->spec;
        int64_t each =
            spec->completions < 0 ? spec->replicas : MIN(spec->replicas, spec->completions);
        FOR_EACH (set, spec->further_sets)
            each += set->count;
        if (draft->pods + MAX(each, 1) * copies > MOST_PODS)
            return "with it, the workloads are over the limit of 20 million live pods";
        draft->pods += MAX(each, 1) * copies;
    }
    return object->kind == KIND_JOB ? rounds_fault_of_job(object) : NULL;
}
