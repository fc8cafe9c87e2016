/* validation.h - whether objects go together: what an API server's admission would refuse. */
#ifndef BERTH_INTAKE_VALIDATION_H
#define BERTH_INTAKE_VALIDATION_H
#include "state/catalog.h"

/* The objects as they will be, once what is being checked has been carried out. */
typedef struct {
    Engine *engine;
    Catalog changes;     /* it lies over the engine's catalog */
    GHashTable *members; /* the names of those that it adds; or NULL */
    bool members_declared;
    int64_t nodes, pods; /* that are added */
} Draft;

void draft_init(Draft *draft, Engine *engine);
void draft_clear(Draft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

static inline const Catalog *draft_changes(const Draft *draft) /* NULL while there are none */
{
    return draft->changes.by_name ? &draft->changes : NULL;
}

void draft_put(Draft *draft, const Object *object);
void draft_remove(Draft *draft, const Object *object, Sym cluster);
/* As catalog_lookup(), among what has been put. */
const Object *draft_lookup(const Draft *draft, Kind kind, Sym ns, Sym name, Sym cluster);
/* Counts the members that these objects declare or name. */
void draft_name_members(Draft *draft, ObjectList objects);

/* These give NULL, or "field.path: what is wrong". */
const char *validate_size(Draft *draft, const Object *object); /* before its copies are made */
const char *validate_object(Draft *draft, const Object *object);
#endif
