/* kinds.h - the kinds that berth reads. A new one is a decoder and a line in kinds.c. */
#ifndef BERTH_MANIFEST_KINDS_H
#define BERTH_MANIFEST_KINDS_H
#include "manifest/decoder.h"
#include "manifest/fields/names.h"

/* Gets the object with its metadata filled in, which it may amend, and returns its spec. */
typedef const void *KindDecoder(Decoder *decoder, Value *document, Object *object);

typedef struct {
    Kind kind;
    const char *name;     /* "Deployment" */
    const char *group;    /* "" for the core group */
    const char *versions; /* separated by spaces, the preferred one first */
    const char *plural;
    const char *short_names; /* separated by spaces */
    bool namespaced;
    NameForm name_form;
    KindDecoder *decode;
    const char *default_name; /* NULL: it must be given one */
} KindInfo;
typedef LIST(KindInfo) KindInfos;

KindInfos kinds_all(void);
const KindInfo *kind_find(const char *api_version, const char *name); /* by group; or NULL */
const KindInfo *kind_named(const char *word); /* name, plural or short name, in any case */

KindDecoder decode_pod, decode_deployment, decode_replica_set, decode_replication_controller;
KindDecoder decode_stateful_set, decode_daemon_set, decode_job;
KindDecoder decode_node, decode_node_pool, decode_namespace, decode_service;
KindDecoder decode_priority_class, decode_runtime_class, decode_disruption_budget;
KindDecoder decode_limit_range;
KindDecoder decode_config_map, decode_scheduler_config, decode_scheduler_policy, decode_karmada;
KindDecoder decode_cluster, decode_propagation_policy, decode_override_policy;
KindDecoder decode_resource_binding;
KindDecoder decode_resource_flavor, decode_cohort, decode_cluster_queue, decode_local_queue;
KindDecoder decode_workload_priority_class, decode_admission_check;
KindDecoder decode_scenario, decode_trace;
#endif
