/* subjects.h - which pieces of the engine's state are the objects of a scope. */
#ifndef BERTH_SERVER_KUBE_SUBJECTS_H
#define BERTH_SERVER_KUBE_SUBJECTS_H
#include "model/uid.h"
#include "server/kube/api.h"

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
} Subject;

/* Objects are known by a key: "namespace/name", or "/name". */
char *key_new(const char *ns, const char *name);
char *key_of_object(const Resource *resource, const Object *object);
char *key_of_binding(const Object *workload);

typedef void SubjectFn(const char *key, const Subject *subject, void *context);

bool subject_find(const Scope *scope, const char *key, Subject *subject);
const Object *subject_find_arriving(const Scope *scope, const char *key); /* is no subject yet */
void subjects_each(const Scope *scope, SubjectFn *each, void *context);   /* in any order */

/* Whether it exists only in that it was never needed to be written: a namespace, for one. */
bool subject_is_implied(const Subject *subject);

/* These spare subject_find() a search through the pod's siblings. */
Subject subject_of_pod(const Scope *scope, const Pod *pod); /* or of its Event */
bool subject_find_after_pod(const Scope *scope, const char *key,
                            Subject *subject); /* was deleted */

Subject subject_of_binding(const Api *api, const Binding *binding);
bool subject_of_workload(const Api *api, const Binding *binding, Subject *subject);
#endif
