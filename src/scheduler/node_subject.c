#include "scheduler/node_subject.h"

Tally *subject_tally(Subject *subject, Sym key)
{
    Tally *tally = SUBJECT_NEW(subject, Tally, 1);
    tally->domains = node_facts_domains(subject->facts, key);
    tally->counts = SUBJECT_NEW(subject, int64_t, tally->domains->count + 1);
    tally->older = subject->tallies;
    return subject->tallies = tally;
}

void subject_watch_selected(Subject *subject, const Selector *selector)
{
    if (subject->residents)
        residents_gather_selected(subject->residents, selector);
}

void subject_watch_selecting(Subject *subject)
{
    if (subject->residents)
        residents_gather_selecting(subject->residents, subject->shape->labels);
}

void subject_watch_ports(Subject *subject)
{
    if (subject->residents)
        residents_gather_using(subject->residents, subject->shape->ports);
}

bool subject_may_be_selected(const Subject *subject)
{
    return !subject->residents || residents_may_select(subject->residents, subject->shape->labels);
}

static GPtrArray *services_of(const Shape *shape, const Cluster *cluster)
{
    GPtrArray *services = g_ptr_array_new();
    selector_index_find(cluster->services, shape->ns, shape->labels, services);
    return services;
}

bool shape_has_peers(const Shape *shape, const Cluster *cluster)
{
    if (shape->owner_selector && shape->owner_selector->requirements.count > 0)
        return true;
    if (cluster->catalog.services.count == 0)
        return false;
    g_autoptr(GPtrArray) services = services_of(shape, cluster);
    FOR_EACH (service, objects_in(services))
        if (selector_of(*service)->requirements.count > 0)
            return true;
    return false;
}

const Selector *subject_peers(Subject *subject)
{
    const Shape *shape = subject->shape;
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Requirement));
    if (shape->owner_selector)
        g_array_append_vals(all, shape->owner_selector->requirements.at,
                            shape->owner_selector->requirements.count);
    g_autoptr(GPtrArray) services = services_of(shape, subject->facts->cluster);
    FOR_EACH (service, objects_in(services)) {
        Requirements requirements = selector_of(*service)->requirements;
        g_array_append_vals(all, requirements.at, requirements.count);
    }
    Selector *peers = SUBJECT_NEW(subject, Selector, 1);
    peers->requirements.at = arena_copy(subject->arena, all->data, all->len * sizeof(Requirement));
    peers->requirements.count = all->len;
    return peers;
}
