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

static Requirements service_requirements(const Object *service, const Shape *shape)
{
    const Selector *selector = service->spec;
    bool selects = service->ns == shape->ns && selector_matches(selector, shape->labels);
    return selects ? selector->requirements : (Requirements){0};
}

bool shape_has_peers(const Shape *shape, const Cluster *cluster)
{
    if (shape->owner_selector && shape->owner_selector->requirements.count > 0)
        return true;
    FOR_EACH (service, cluster->catalog.services)
        if (service_requirements(*service, shape).count > 0)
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
    FOR_EACH (service, subject->facts->cluster->catalog.services) {
        Requirements requirements = service_requirements(*service, shape);
        g_array_append_vals(all, requirements.at, requirements.count);
    }
    Selector *peers = SUBJECT_NEW(subject, Selector, 1);
    peers->requirements.at = arena_copy(subject->arena, all->data, all->len * sizeof(Requirement));
    peers->requirements.count = all->len;
    return peers;
}
