/* object_refs.h - which pieces of the engine's state are the objects of a scope. */
#ifndef BERTH_SERVER_KUBE_OBJECT_REFS_H
#define BERTH_SERVER_KUBE_OBJECT_REFS_H
#include "server/kube/api.h"
#include "state/uid.h"

#define IMPLIED_NAMESPACES "default kube-system" /* and each that holds a workload */

/* Its pointers hold until the next event about it. */
typedef struct {
    Identity identity;
    const Object *object;   /* what somebody wrote, or NULL */
    const Binding *binding; /* itself, or a workload's */
    const Pod *pod;
    const Cluster *cluster; /* itself, a node's, or the one whose copy of a workload this is */
    uint64_t revision;
    uint64_t written; /* a revision since which its spec is as it is; or 0 */
    Time created;
} ApiObjectRef;

/* Objects are known by a key: "namespace/name", or "/name". */
char *key_new(const char *ns, const char *name);
char *key_of_object(const Resource *resource, const Object *object);

typedef void ObjectRefFn(const char *key, const ApiObjectRef *ref, void *context);

bool object_ref_find(const Scope *scope, const char *key, ApiObjectRef *ref);
const Object *object_ref_find_arriving(const Scope *scope, const char *key); /* not yet served */
/* In any order. Given a name, it may pass over the Events that are about something else. */
void object_refs_each(const Scope *scope, const char *involved, ObjectRefFn *each, void *context);

/* Whether it exists only in that it was never needed to be written: a namespace, for one. */
bool object_ref_is_implied(const ApiObjectRef *ref);

/* These spare object_ref_find() a search through the pod's siblings. */
ApiObjectRef object_ref_of_pod(const Scope *scope, const Pod *pod); /* or of its Event */
bool object_ref_find_after_pod(const Scope *scope, const char *key,
                               ApiObjectRef *ref); /* was deleted */

ApiObjectRef object_ref_of_binding(const Api *api, const Binding *binding);
bool object_ref_of_workload(const Api *api, const Binding *binding, ApiObjectRef *ref);
#endif
