/* pod_groups.c - what a pod group's workload is made from. Its pods are found in the catalog. */
#include "manifest/kueue/pod_group.h"
#include "snapshot/saved.h"
#include "state/roster.h"

#include <string.h>

static const Composition usual_composition = {.run_for = NEVER};

/* clang-format off */
SAVED_FORM(role_form, GroupRole,
    REQUIRED("name", GroupRole, name, TEXT),
    REQUIRED("model", GroupRole, model, MANIFEST),
    REQUIRED("count", GroupRole, count, COUNT));
SAVED_FORM(composition_form, Composition,
    REQUIRED("first", Composition, first, MANIFEST),
    OPTIONAL("roles", Composition, roles, LIST, .form = &role_form),
    OPTIONAL("gates", Composition, gates, TEXTS),
    OPTIONAL("runFor", Composition, run_for, TIME),
    OPTIONAL("unretriable", Composition, is_unretriable, COUNT));
/* clang-format on */

void pod_group_save(Saving *saving, const Object *group)
{
    json_begin_object(&saving->json, "podGroup");
    fields_save(saving, &composition_form, composition_of(group), &usual_composition);
    json_end_object(&saving->json);
}

static bool is_possible(const Composition *composition)
{
    FOR_EACH (role, composition->roles)
        if (!membership_of(role->model) || role->count > INT32_MAX ||
            (role > composition->roles.at && strcmp(role[-1].name, role->name) >= 0))
            return false;
    return membership_of(composition->first) && composition->roles.count <= MOST_ROLES &&
           composition->run_for >= 0;
}

const Object *pod_group_restore(Restoring *restoring, const Value *saved)
{
    Composition composition = usual_composition;
    bool is_whole = fields_restore(restoring, saved, &composition_form, &composition) &&
                    saved_check(restoring, is_possible(&composition), "its pod group is damaged");
    return is_whole ? pod_group_compose(restoring->pool, &composition) : NULL;
}

void pod_groups_finish(Restoring *restoring)
{
    Engine *engine = restoring->engine;
    if (!engine->intake.pod_groups.first)
        return;
    FOR_EACH_ENTRY (entry, &engine->catalog, KIND_POD) {
        if (!entry->binding && membership_of(entry->installed))
            entry->binding = roster_find_binding(engine, entry);
        Roster *roster = entry->binding ? entry->binding->spec.roster : NULL;
        if (roster && saved_check(restoring, membership_of(entry->installed) != NULL,
                                  OBJECT_FORMAT " is of no group", OBJECT_ARGS(entry->installed)))
            roster_add(roster, entry, entry->installed);
    }
}
