/* catalog.h - objects by kind, namespace, name and member. */
#ifndef BERTH_STATE_CATALOG_H
#define BERTH_STATE_CATALOG_H
#include "model/cluster.h"
#include "state/query.h"
#include "util/slab.h"

typedef struct Entry {
    StoredObject stored;
    Sym cluster; /* the object's; for a node, always set */
    union {
        Binding *binding; /* of a workload or a ResourceBinding; also the one that adopted it */
        Node *node;
        const void *status; /* CronJobStatus or AutoscalerStatus, in the pool */
    };
    const Object *installed; /* the version that has taken effect, or NULL */
    struct Entry *namesake;  /* in another member, or of another API group */
    Link of_kind;            /* before it arrives: among the arrivals of its name */
    Link as_unsaved;
    uint64_t position; /* orders those of a kind as they came; 0 before that */
    HeapKey timer;     /* its arrival or, once it is present, its departure */
    int64_t leeway;    /* of a budget: what its status allowed beyond what its spec and pods did */
    bool heeds_status; /* of a budget: it was loaded with one */
    bool present;      /* in a catalog */
    bool listed;       /* among the entries that are being installed */
    bool removed;      /* in a draft: it stands for a deletion */
} Entry;

typedef struct {
    GHashTable *by_name;
    Links by_kind[KIND_COUNT];
    GHashTable *limit_ranges;     /* namespace to a GPtrArray of Entry, oldest first */
    LabelFiles *contents;         /* Entry, by namespace and by member; NULL until it is needed */
    GHashTable *inhabited;        /* the namespaces that have had a binding, or a member's copy */
    ClusterCatalog general;       /* what every member inherits */
    bool has_hard_default_spread; /* some member's scheduler does */
    Slab entry_slab;
} Catalog;

#define FOR_EACH_ENTRY(entry, catalog, kind)                                                       \
    LINKS_FOR_EACH (entry, (catalog)->by_kind[kind], Entry, of_kind)

#define FOR_EACH_NAMESAKE(entry, catalog, target)                                                  \
    for (Entry *entry = catalog_namesakes(catalog, target); entry;                                 \
         entry = catalog_next_namesake(entry, target))

void catalog_init(Catalog *catalog);
void catalog_clear(Catalog *catalog); /* frees the entries that were added */

/* A copy, which is in no catalog yet, and can only be added to this one. */
Entry *catalog_new_entry(Catalog *catalog, const Entry *model);
void catalog_free_entry(Catalog *catalog, Entry *entry);

void catalog_add(Catalog *catalog, Entry *entry); /* its name must be free in its member */
void catalog_remove(Catalog *catalog, Entry *entry);

/* These three find nothing in a catalog that is NULL. */
Entry *catalog_next_namesake(const Entry *entry, const Target *target);
Entry *catalog_namesakes(const Catalog *catalog, const Target *target); /* in any member */
Entry *catalog_find(const Catalog *catalog, const Target *target);      /* in just that one */
Entry *catalog_entry_of(const Catalog *catalog, const Object *object);

/* The member's own object of that name, or else the one that holds in every member; or NULL. */
const Object *catalog_lookup_target(const Catalog *catalog, const Target *target);
const Object *catalog_lookup(const Catalog *catalog, Kind kind, Sym ns, Sym name, Sym cluster);

/* Of Entry: all in the namespace and in the member, of which one may be NULL for any. They go by
 * kind with pods last, after their owners, and then as they came. */
GPtrArray *catalog_contents(Catalog *catalog, Sym ns, Sym cluster);

const GPtrArray *catalog_limit_ranges(const Catalog *catalog, Sym ns); /* of Entry; or NULL */
/* Appends those that hold in the member, oldest first. */
void catalog_collect_limit_ranges(const Catalog *catalog, Sym ns, Sym cluster, GPtrArray *objects);
#endif
