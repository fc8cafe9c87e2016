/* pool.h - the immutable data of one simulation, each distinct value held once.
 *
 * Strings become symbols, and structs and lists are shared by content, so that equal values have
 * equal addresses. Nothing is freed before the pool; a server starts a new one when it has grown.
 * Addresses differ between runs: never let their order or hash reach a decision or the output. */
#ifndef BERTH_UTIL_POOL_H
#define BERTH_UTIL_POOL_H
#include "util/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Pool Pool;

/* A C string that can be compared with ==. NULL means absent. */
typedef const char *Sym;

/* These have the same address in every pool. */
#define KNOWN_SYMS(X)                                                                              \
    X(SYM_EMPTY, "")                                                                               \
    X(SYM_DEFAULT, "default")                                                                      \
    X(SYM_CPU, "cpu")                                                                              \
    X(SYM_MEMORY, "memory")                                                                        \
    X(SYM_STORAGE, "ephemeral-storage")                                                            \
    X(SYM_PODS, "pods")                                                                            \
    X(SYM_HOSTNAME, "kubernetes.io/hostname")                                                      \
    X(SYM_ZONE, "topology.kubernetes.io/zone")                                                     \
    X(SYM_REGION, "topology.kubernetes.io/region")                                                 \
    X(SYM_BETA_ZONE, "failure-domain.beta.kubernetes.io/zone")                                     \
    X(SYM_BETA_REGION, "failure-domain.beta.kubernetes.io/region")                                 \
    X(SYM_EXCLUDE_DISRUPTION, "node.kubernetes.io/exclude-disruption")                             \
    X(SYM_POD_INDEX, "batch.kubernetes.io/job-completion-index")                                   \
    X(SYM_NAMESPACE_NAME, "kubernetes.io/metadata.name")                                           \
    X(SYM_METADATA_NAME, "metadata.name")                                                          \
    X(SYM_TEMPLATE_HASH, "pod-template-hash")                                                      \
    X(SYM_REVISION_HASH, "controller-revision-hash")                                               \
    X(SYM_JOB_NAME, "job-name")                                                                    \
    X(SYM_BATCH_JOB_NAME, "batch.kubernetes.io/job-name")                                          \
    X(SYM_QUEUE_NAME, "kueue.x-k8s.io/queue-name")                                                 \
    X(SYM_QUEUE_PRIORITY, "kueue.x-k8s.io/priority-class")                                         \
    X(SYM_DEFAULT_SCHEDULER, "default-scheduler")                                                  \
    X(SYM_ANY_ADDRESS, "0.0.0.0")                                                                  \
    X(SYM_NODE_NOT_READY, "node.kubernetes.io/not-ready")                                          \
    X(SYM_NODE_UNREACHABLE, "node.kubernetes.io/unreachable")                                      \
    X(SYM_NODE_OUT_OF_SERVICE, "node.kubernetes.io/out-of-service")                                \
    X(SYM_NODE_UNSCHEDULABLE, "node.kubernetes.io/unschedulable")                                  \
    X(SYM_CLUSTER_NOT_READY, "cluster.karmada.io/not-ready")                                       \
    X(SYM_CLUSTER_UNREACHABLE, "cluster.karmada.io/unreachable")
#define DECLARE_SYM(name, text) extern const char name[];
KNOWN_SYMS(DECLARE_SYM)
#undef DECLARE_SYM

Pool *pool_new(void);
void pool_free(Pool *pool); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_free)

Arena *pool_arena(Pool *pool); /* for what lives as long as the pool and is not shared */
const char *pool_text(Pool *pool, const char *text, size_t length); /* a copy, and no Sym */
size_t pool_bytes(const Pool *pool);

Sym pool_sym(Pool *pool, const char *text); /* NULL gives NULL */
Sym pool_sym_sized(Pool *pool, const char *text, size_t length);
Sym pool_sym_printf(Pool *pool, const char *format, ...) G_GNUC_PRINTF(2, 3);
Sym pool_find_sym(const Pool *pool, const char *text); /* NULL if it was never made */

/* The pool's one copy of these bytes; NULL for none. Pointers inside must be shared already. */
const void *pool_share(Pool *pool, const void *bytes, size_t size);
#define POOL_SHARE(pool, pointer) pool_share(pool, pointer, sizeof *(pointer))

/* Likewise for bytes that point to `part`, which is shared or NULL. Most parts are in one whole
 * only, which is then found without a search. A type must always be shared through the same field.
 */
const void *pool_share_through(Pool *pool, const void *part, const void *bytes, size_t size);

/* An immutable array. Shared lists are equal when their `at` is. */
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        const Type *at;                                                                            \
        size_t count;                                                                              \
    }
#define LIST_SHARE(pool, items, length)                                                            \
    {                                                                                              \
        pool_share(pool, items, sizeof *(items) * (length)), (length)                              \
    }
#define FOR_EACH(item, list)                                                                       \
    for (__typeof__(&*(list).at) item = (list).at; item && item < (list).at + (list).count; item++)

/* Padding would make equal structs differ as bytes, so shared types are declared between these. */
#define BEGIN_SHARED _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wpadded\"")
#define END_SHARED _Pragma("GCC diagnostic pop")

typedef LIST(Sym) Syms;
typedef Syms Texts; /* plain strings, to be compared with strcmp */

bool syms_contain(Syms syms, Sym sym);
Syms syms_without(Pool *pool, Syms syms, Sym unwanted);
#endif
