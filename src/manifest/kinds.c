#include "manifest/kinds.h"

#include "document/words.h"

#include <string.h>

#define KUEUE "kueue.x-k8s.io", "v1beta2 v1beta1"
#define POLICY "policy.karmada.io", "v1alpha1"
#define SCHEDULER "kubescheduler.config.k8s.io"
#define BERTH "berth.sim", "v1"

enum { GLOBAL, NAMESPACED };

/* clang-format off */
static const KindInfo kinds[] = {
    {KIND_POD, "Pod", "", "v1", "pods", "po", NAMESPACED, NAME_SUBDOMAIN, decode_pod, NULL},
    {KIND_DEPLOYMENT, "Deployment", "apps", "v1", "deployments", "deploy",
     NAMESPACED, NAME_SUBDOMAIN, decode_deployment, NULL},
    {KIND_REPLICA_SET, "ReplicaSet", "apps", "v1", "replicasets", "rs",
     NAMESPACED, NAME_SUBDOMAIN, decode_replica_set, NULL},
    {KIND_REPLICATION_CONTROLLER, "ReplicationController", "", "v1", "replicationcontrollers", "rc",
     NAMESPACED, NAME_SUBDOMAIN, decode_replication_controller, NULL},
    {KIND_STATEFUL_SET, "StatefulSet", "apps", "v1", "statefulsets", "sts",
     NAMESPACED, NAME_DNS_LABEL, decode_stateful_set, NULL},
    {KIND_DAEMON_SET, "DaemonSet", "apps", "v1", "daemonsets", "ds",
     NAMESPACED, NAME_SUBDOMAIN, decode_daemon_set, NULL},
    {KIND_JOB, "Job", "batch", "v1", "jobs", "", NAMESPACED, NAME_SUBDOMAIN, decode_job, NULL},
    {KIND_NODE, "Node", "", "v1", "nodes", "no", GLOBAL, NAME_SUBDOMAIN, decode_node, NULL},
    {KIND_NAMESPACE, "Namespace", "", "v1", "namespaces", "ns",
     GLOBAL, NAME_DNS_LABEL, decode_namespace, NULL},
    {KIND_SERVICE, "Service", "", "v1", "services", "svc",
     NAMESPACED, NAME_SERVICE, decode_service, NULL},
    {KIND_PRIORITY_CLASS, "PriorityClass", "scheduling.k8s.io", "v1", "priorityclasses", "pc",
     GLOBAL, NAME_SUBDOMAIN, decode_priority_class, NULL},
    {KIND_RUNTIME_CLASS, "RuntimeClass", "node.k8s.io", "v1", "runtimeclasses", "",
     GLOBAL, NAME_SUBDOMAIN, decode_runtime_class, NULL},
    {KIND_DISRUPTION_BUDGET, "PodDisruptionBudget", "policy", "v1", "poddisruptionbudgets", "pdb",
     NAMESPACED, NAME_PATH_SEGMENT, decode_disruption_budget, NULL},
    {KIND_LIMIT_RANGE, "LimitRange", "", "v1", "limitranges", "limits",
     NAMESPACED, NAME_SUBDOMAIN, decode_limit_range, NULL},
    {KIND_CONFIG_MAP, "ConfigMap", "", "v1", "configmaps", "cm",
     NAMESPACED, NAME_SUBDOMAIN, decode_config_map, NULL},
    {KIND_SCHEDULER_CONFIG, "KubeSchedulerConfiguration", SCHEDULER, "v1 v1beta3 v1beta2",
     "kubeschedulerconfigurations", "", GLOBAL, NAME_SUBDOMAIN, decode_scheduler_config, "default"},
    {KIND_SCHEDULER_CONFIG, "Policy", SCHEDULER, "v1", "policies", "",
     GLOBAL, NAME_SUBDOMAIN, decode_scheduler_policy, "default"},

    {KIND_CLUSTER, "Cluster", "cluster.karmada.io", "v1alpha1", "clusters", "",
     GLOBAL, NAME_SUBDOMAIN, decode_cluster, NULL},
    {KIND_PROPAGATION_POLICY, "PropagationPolicy", POLICY, "propagationpolicies", "pp",
     NAMESPACED, NAME_SUBDOMAIN, decode_propagation_policy, NULL},
    {KIND_CLUSTER_PROPAGATION_POLICY, "ClusterPropagationPolicy", POLICY,
     "clusterpropagationpolicies", "cpp", GLOBAL, NAME_SUBDOMAIN, decode_propagation_policy, NULL},
    {KIND_OVERRIDE_POLICY, "OverridePolicy", POLICY, "overridepolicies", "op",
     NAMESPACED, NAME_SUBDOMAIN, decode_override_policy, NULL},
    {KIND_CLUSTER_OVERRIDE_POLICY, "ClusterOverridePolicy", POLICY, "clusteroverridepolicies",
     "cop", GLOBAL, NAME_SUBDOMAIN, decode_override_policy, NULL},
    {KIND_RESOURCE_BINDING, "ResourceBinding", "work.karmada.io", "v1alpha2", "resourcebindings",
     "rb", NAMESPACED, NAME_SUBDOMAIN, decode_resource_binding, NULL},
    {KIND_KARMADA, "Karmada", "operator.karmada.io", "v1alpha1", "karmadas", "",
     NAMESPACED, NAME_SUBDOMAIN, decode_karmada, NULL},

    {KIND_RESOURCE_FLAVOR, "ResourceFlavor", KUEUE, "resourceflavors", "flavor flavors rf",
     GLOBAL, NAME_SUBDOMAIN, decode_resource_flavor, NULL},
    {KIND_COHORT, "Cohort", KUEUE " v1alpha1", "cohorts", "",
     GLOBAL, NAME_SUBDOMAIN, decode_cohort, NULL},
    {KIND_CLUSTER_QUEUE, "ClusterQueue", KUEUE, "clusterqueues", "cq",
     GLOBAL, NAME_SUBDOMAIN, decode_cluster_queue, NULL},
    {KIND_LOCAL_QUEUE, "LocalQueue", KUEUE, "localqueues", "queue queues lq",
     NAMESPACED, NAME_SUBDOMAIN, decode_local_queue, NULL},
    {KIND_WORKLOAD_PRIORITY_CLASS, "WorkloadPriorityClass", KUEUE, "workloadpriorityclasses", "",
     GLOBAL, NAME_SUBDOMAIN, decode_workload_priority_class, NULL},
    {KIND_ADMISSION_CHECK, "AdmissionCheck", KUEUE, "admissionchecks", "",
     GLOBAL, NAME_SUBDOMAIN, decode_admission_check, NULL},

    {KIND_SCENARIO, "Scenario", BERTH, "scenarios", "",
     GLOBAL, NAME_PATH_SEGMENT, decode_scenario, "scenario"},
    {KIND_NODE_POOL, "NodePool", BERTH, "nodepools", "",
     GLOBAL, NAME_SUBDOMAIN, decode_node_pool, NULL},
    {KIND_TRACE, "Trace", BERTH, "traces", "", GLOBAL, NAME_PATH_SEGMENT, decode_trace, "trace"},
};
/* clang-format on */

KindInfos kinds_all(void)
{
    return (KindInfos){kinds, G_N_ELEMENTS(kinds)};
}

static bool is_in_group(const KindInfo *info, const char *api_version)
{
    const char *slash = api_version ? strchr(api_version, '/') : NULL;
    /* Policy files were written with `apiVersion: v1`, or with none. */
    if (!slash)
        return info->decode == decode_scheduler_policy || (api_version && info->group[0] == '\0');
    size_t length = (size_t)(slash - api_version);
    return strncmp(info->group, api_version, length) == 0 && info->group[length] == '\0';
}

const KindInfo *kind_find(const char *api_version, const char *name)
{
    FOR_EACH (info, kinds_all())
        if (name && strcmp(info->name, name) == 0)
            return is_in_group(info, api_version) ? info : NULL;
    return NULL;
}

const KindInfo *kind_named(const char *word)
{
    g_autofree char *lower = g_ascii_strdown(word, -1);
    FOR_EACH (info, kinds_all())
        if (g_ascii_strcasecmp(info->name, word) == 0 || strcmp(info->plural, lower) == 0 ||
            word_position(lower, info->short_names) >= 0)
            return info;
    return NULL;
}
