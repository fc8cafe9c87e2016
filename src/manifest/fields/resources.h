/* resources.h - requests and limits as they were written, before they are added up and rounded. */
#ifndef BERTH_MANIFEST_FIELDS_RESOURCES_H
#define BERTH_MANIFEST_FIELDS_RESOURCES_H
#include "manifest/fields/fields.h"

#define NOT_NAMED ((Quantity)-1)

enum { MOST_RESOURCES = 256 }; /* of one pod */

typedef enum { ROLE_INIT, ROLE_SIDECAR, ROLE_MAIN } Role;
typedef enum { SIDE_REQUESTS, SIDE_LIMITS } Side;

BEGIN_SHARED
typedef struct {
    Sym resource;
    Quantity quantity;
} ResourceEntry;
typedef LIST(ResourceEntry)
    ResourceList; /* sorted by resource, bytewise; a zero differs from no entry */

typedef struct {
    ResourceList requests, limits;
} ResourceRequirements;

typedef struct {
    Sym name;
    Sym image; /* ":latest" supplied */
    ResourceRequirements resources;
    HostPorts ports; /* an address that was not given is NULL */
    int64_t role;
} Container;
typedef LIST(Container) Containers; /* init containers first */
END_SHARED

static inline Quantity resource_list_get(ResourceList list, Sym resource)
{
    for (size_t i = 0; i < list.count; i++)
        if (list.at[i].resource == resource)
            return list.at[i].quantity;
    return NOT_NAMED;
}

/* `own`, plus the entries of `defaults` for resources that it does not name. */
ResourceList resource_list_merge(Arena *arena, ResourceList own, ResourceList defaults);
ResourceList resource_list_share(Pool *pool, ResourceList list);

/* The most that the containers need at any one time; one that does not name the resource counts
 * `non_missing`. NOT_NAMED if nothing counts. */
Quantity containers_total(Containers containers, Side side, Sym resource, Quantity non_missing);
/* The first main container whose limit is above the pod's, or NULL. */
const Container *container_over_limit(Containers containers, ResourceEntry limit);

bool resource_is_extended(Sym resource);
bool resource_is_huge_pages(Sym resource);
bool resource_may_overcommit(Sym resource);
/* What a name without a domain may stand for: one of the `standard` words, or one with a domain. */
Sym resource_guess(Pool *pool, const char *name, const char *standard);

/* Of resources that a container may ask for. */
ResourceList field_resource_list(Decoder *decoder, Value *map, const char *key);

/* The `resources` of a container or of a pod's spec, with the API server's defaults. */
ResourceRequirements field_container_resources(Decoder *decoder, Value *container);
ResourceRequirements field_pod_resources(Decoder *decoder, Value *spec, Containers containers);
#endif
