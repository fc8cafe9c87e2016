#include "manifest/fields/kind.h"

#define KUEUE_GROUP "kueue.x-k8s.io"
#define KUEUE KUEUE_GROUP, "v1beta2 v1beta1"
#define POLICY "policy.karmada.io", "v1alpha1"
#define SCHEDULER "kubescheduler.config.k8s.io"
#define BERTH "berth.sim", "v1"
#define KUBEFLOW "kubeflow.org"
#define TRAINER "trainer.kubeflow.org"
#define RAY "ray.io"
#define RBAC "rbac.authorization.k8s.io"
#define WEBHOOKS "admissionregistration.k8s.io"

#define QUOTAS "ResourceQuota is not simulated: no pod is refused for it"
#define AUTOSCALERS "this autoscaler is not simulated: replicas and requests stay as they are"
#define NODE_AUTOSCALERS "node autoscalers are not simulated: no node is added or removed"
#define POD_GROUPS "pod groups and their queues are not simulated: pods are placed one by one"
#define VOLCANO                                                                                    \
    "Volcano's queues and pod groups are not read: each workload is a group, with no quota"
#define INTERPRETERS                                                                               \
    "resource interpreters are not simulated: replicas and requests are read as they are written"
#define KUSTOMIZE "a kustomization is not applied: give berth the output of `kubectl kustomize`"
#define CHARTS "a chart is not rendered: give berth the output of `helm template`"
#define MACHINES "virtual machines are not simulated: no pods are made for them"

KindDecoder decode_pod, decode_deployment, decode_replica_set, decode_replication_controller;
KindDecoder decode_stateful_set, decode_daemon_set, decode_cron_job, decode_autoscaler;
KindDecoder decode_node, decode_node_pool, decode_namespace, decode_service;
KindDecoder decode_priority_class, decode_runtime_class, decode_disruption_budget;
KindDecoder decode_limit_range;
KindDecoder decode_config_map, decode_karmada;
KindDecoder decode_cluster, decode_propagation_policy, decode_override_policy;
KindDecoder decode_cluster_taint_policy, decode_resource_binding, decode_workload_rebalancer;
KindDecoder decode_resource_flavor, decode_cohort, decode_cluster_queue, decode_local_queue;
KindDecoder decode_workload_priority_class, decode_admission_check;
KindDecoder decode_job_set, decode_kubeflow_job, decode_train_job, decode_training_runtime;
KindDecoder decode_volcano_job, decode_ray_cluster, decode_ray_job, decode_ray_service;
KindDecoder decode_spark_application, decode_leader_worker_set, decode_rollout, decode_clone_set;
KindDecoder decode_app_wrapper;
KindDecoder decode_scenario, decode_trace, decode_workload_kind;

enum {
    NAMESPACED = TRAIT_NAMESPACED,
    IN_MEMBERS = TRAIT_IN_MEMBERS,
    SCALABLE = TRAIT_SCALABLE,
    STATUS = TRAIT_STATUS
};

/* clang-format off */
#define STORED(name, group, versions, plural, short_names, traits, warning) \
    {KIND_OTHER, name, group, versions, plural, short_names, (traits) | IN_MEMBERS, \
     .not_simulated = (warning)}
#define WORKLOAD(name, group, versions, plural, short_names, traits, decoder) \
    {KIND_WORKLOAD, name, group, versions, plural, short_names, \
     (traits) | NAMESPACED | IN_MEMBERS, .decode = (decoder)}
#define SKIPPED(name, group, warning) {KIND_OTHER, name, group, .not_simulated = (warning)}

/* Where simulated kinds share a name, the first is the one that a bare name means. */
static const KindInfo kinds[] = {
    {KIND_POD, "Pod", "", "v1", "pods", "po", NAMESPACED | IN_MEMBERS, .decode = decode_pod},
    {KIND_DEPLOYMENT, "Deployment", "apps", "v1", "deployments", "deploy",
     NAMESPACED | IN_MEMBERS | SCALABLE, .decode = decode_deployment},
    {KIND_REPLICA_SET, "ReplicaSet", "apps", "v1", "replicasets", "rs",
     NAMESPACED | IN_MEMBERS | SCALABLE, .decode = decode_replica_set},
    {KIND_REPLICATION_CONTROLLER, "ReplicationController", "", "v1", "replicationcontrollers", "rc",
     NAMESPACED | IN_MEMBERS | SCALABLE, .decode = decode_replication_controller},
    {KIND_STATEFUL_SET, "StatefulSet", "apps", "v1", "statefulsets", "sts",
     NAMESPACED | IN_MEMBERS | SCALABLE, NAME_DNS_LABEL, .decode = decode_stateful_set},
    {KIND_DAEMON_SET, "DaemonSet", "apps", "v1", "daemonsets", "ds",
     NAMESPACED | IN_MEMBERS, .decode = decode_daemon_set},
    {KIND_JOB, "Job", "batch", "v1", "jobs", "", NAMESPACED | IN_MEMBERS, .decode = decode_job},
    {KIND_NODE, "Node", "", "v1", "nodes", "no", IN_MEMBERS | STATUS, .decode = decode_node},
    {KIND_NAMESPACE, "Namespace", "", "v1", "namespaces", "ns",
     IN_MEMBERS, NAME_DNS_LABEL, .decode = decode_namespace},
    {KIND_SERVICE, "Service", "", "v1", "services", "svc",
     NAMESPACED | IN_MEMBERS, NAME_SERVICE, .decode = decode_service},
    {KIND_PRIORITY_CLASS, "PriorityClass", "scheduling.k8s.io", "v1", "priorityclasses", "pc",
     IN_MEMBERS, .decode = decode_priority_class},
    {KIND_RUNTIME_CLASS, "RuntimeClass", "node.k8s.io", "v1", "runtimeclasses", "",
     IN_MEMBERS, .decode = decode_runtime_class},
    {KIND_DISRUPTION_BUDGET, "PodDisruptionBudget", "policy", "v1", "poddisruptionbudgets", "pdb",
     NAMESPACED | IN_MEMBERS, NAME_PATH_SEGMENT, .decode = decode_disruption_budget},
    {KIND_LIMIT_RANGE, "LimitRange", "", "v1", "limitranges", "limits",
     NAMESPACED | IN_MEMBERS, .decode = decode_limit_range},
    {KIND_CRON_JOB, "CronJob", "batch", "v1", "cronjobs", "cj",
     NAMESPACED | IN_MEMBERS, .decode = decode_cron_job},
    {KIND_AUTOSCALER, "HorizontalPodAutoscaler", "autoscaling", "v2 v1", "horizontalpodautoscalers",
     "hpa", NAMESPACED | IN_MEMBERS, .decode = decode_autoscaler},
    {KIND_CONFIG_MAP, "ConfigMap", "", "v1", "configmaps", "cm",
     NAMESPACED | IN_MEMBERS, .decode = decode_config_map},
    {KIND_SCHEDULER_CONFIG, "KubeSchedulerConfiguration", SCHEDULER, "v1 v1beta3 v1beta2",
     "kubeschedulerconfigurations", "", IN_MEMBERS, .decode = decode_scheduler_config, "default"},
    {KIND_SCHEDULER_CONFIG, "Policy", SCHEDULER, "v1", "policies", "",
     IN_MEMBERS, .decode = decode_scheduler_policy, "default"},

    {KIND_CLUSTER, "Cluster", "cluster.karmada.io", "v1alpha1", "clusters", "",
     STATUS, .decode = decode_cluster},
    {KIND_PROPAGATION_POLICY, "PropagationPolicy", POLICY, "propagationpolicies", "pp",
     NAMESPACED, .decode = decode_propagation_policy},
    {KIND_CLUSTER_PROPAGATION_POLICY, "ClusterPropagationPolicy", POLICY,
     "clusterpropagationpolicies", "cpp", 0, .decode = decode_propagation_policy},
    {KIND_OVERRIDE_POLICY, "OverridePolicy", POLICY, "overridepolicies", "op",
     NAMESPACED, .decode = decode_override_policy},
    {KIND_CLUSTER_OVERRIDE_POLICY, "ClusterOverridePolicy", POLICY,
     "clusteroverridepolicies", "cop", 0, .decode = decode_override_policy},
    {KIND_CLUSTER_TAINT_POLICY, "ClusterTaintPolicy", POLICY, "clustertaintpolicies", "",
     0, .decode = decode_cluster_taint_policy},
    {KIND_RESOURCE_BINDING, "ResourceBinding", "work.karmada.io", "v1alpha2",
     "resourcebindings", "rb", NAMESPACED | IN_MEMBERS, .decode = decode_resource_binding},
    {KIND_WORKLOAD_REBALANCER, "WorkloadRebalancer", "apps.karmada.io", "v1alpha1",
     "workloadrebalancers", "", 0, .decode = decode_workload_rebalancer},
    {KIND_AUTOSCALER, "FederatedHPA", "autoscaling.karmada.io", "v1alpha1", "federatedhpas", "fhpa",
     NAMESPACED, .decode = decode_autoscaler},
    {KIND_KARMADA, "Karmada", "operator.karmada.io", "v1alpha1", "karmadas", "",
     NAMESPACED | IN_MEMBERS, .decode = decode_karmada},

    {KIND_RESOURCE_FLAVOR, "ResourceFlavor", KUEUE, "resourceflavors", "flavor flavors rf",
     0, .decode = decode_resource_flavor},
    {KIND_COHORT, "Cohort", KUEUE " v1alpha1", "cohorts", "", 0, .decode = decode_cohort},
    {KIND_CLUSTER_QUEUE, "ClusterQueue", KUEUE, "clusterqueues", "cq",
     0, .decode = decode_cluster_queue},
    {KIND_LOCAL_QUEUE, "LocalQueue", KUEUE, "localqueues", "queue queues lq",
     NAMESPACED, .decode = decode_local_queue},
    {KIND_WORKLOAD_PRIORITY_CLASS, "WorkloadPriorityClass", KUEUE, "workloadpriorityclasses", "",
     0, .decode = decode_workload_priority_class},
    {KIND_ADMISSION_CHECK, "AdmissionCheck", KUEUE, "admissionchecks", "",
     STATUS, .decode = decode_admission_check},

    WORKLOAD("JobSet", "jobset.x-k8s.io", "v1alpha2", "jobsets", "", 0, decode_job_set),
    WORKLOAD("PyTorchJob", KUBEFLOW, "v1", "pytorchjobs", "", 0, decode_kubeflow_job),
    WORKLOAD("TFJob", KUBEFLOW, "v1", "tfjobs", "", 0, decode_kubeflow_job),
    WORKLOAD("XGBoostJob", KUBEFLOW, "v1", "xgboostjobs", "", 0, decode_kubeflow_job),
    WORKLOAD("PaddleJob", KUBEFLOW, "v1", "paddlejobs", "", 0, decode_kubeflow_job),
    WORKLOAD("JAXJob", KUBEFLOW, "v1", "jaxjobs", "", 0, decode_kubeflow_job),
    WORKLOAD("MPIJob", KUBEFLOW, "v2beta1 v1", "mpijobs", "", 0, decode_kubeflow_job),
    WORKLOAD("TrainJob", TRAINER, "v1alpha1", "trainjobs", "", 0, decode_train_job),
    {KIND_TRAINING_RUNTIME, "TrainingRuntime", TRAINER, "v1alpha1", "trainingruntimes", "",
     NAMESPACED | IN_MEMBERS, .decode = decode_training_runtime},
    {KIND_TRAINING_RUNTIME, "ClusterTrainingRuntime", TRAINER, "v1alpha1",
     "clustertrainingruntimes", "", IN_MEMBERS, .decode = decode_training_runtime},
    WORKLOAD("Job", "batch.volcano.sh", "v1alpha1", "jobs", "vcjob vj", 0, decode_volcano_job),
    WORKLOAD("RayCluster", RAY, "v1 v1alpha1", "rayclusters", "", 0, decode_ray_cluster),
    WORKLOAD("RayJob", RAY, "v1 v1alpha1", "rayjobs", "", 0, decode_ray_job),
    WORKLOAD("RayService", RAY, "v1 v1alpha1", "rayservices", "", 0, decode_ray_service),
    WORKLOAD("SparkApplication", "sparkoperator.k8s.io", "v1beta2", "sparkapplications", "sparkapp",
             0, decode_spark_application),
    WORKLOAD("LeaderWorkerSet", "leaderworkerset.x-k8s.io", "v1", "leaderworkersets", "lws",
             SCALABLE, decode_leader_worker_set),
    WORKLOAD("Rollout", "argoproj.io", "v1alpha1", "rollouts", "ro", SCALABLE, decode_rollout),
    WORKLOAD("CloneSet", "apps.kruise.io", "v1alpha1 v1beta1", "clonesets", "clone",
             SCALABLE, decode_clone_set),
    WORKLOAD("AppWrapper", "workload.codeflare.dev", "v1beta2", "appwrappers", "aw",
             0, decode_app_wrapper),

    {KIND_SCENARIO, "Scenario", BERTH, "scenarios", "",
     0, NAME_PATH_SEGMENT, .decode = decode_scenario, "scenario"},
    {KIND_NODE_POOL, "NodePool", BERTH, "nodepools", "", 0, .decode = decode_node_pool},
    {KIND_TRACE, "Trace", BERTH, "traces", "",
     0, NAME_PATH_SEGMENT, .decode = decode_trace, "trace"},
    {KIND_WORKLOAD_KIND, "WorkloadKind", BERTH, "workloadkinds", "",
     0, .decode = decode_workload_kind},

    STORED("Event", "", "v1", "events", "ev", NAMESPACED, NULL),
    STORED("Endpoints", "", "v1", "endpoints", "ep", NAMESPACED, NULL),
    STORED("PersistentVolume", "", "v1", "persistentvolumes", "pv", 0, NULL),
    STORED("PersistentVolumeClaim", "", "v1", "persistentvolumeclaims", "pvc", NAMESPACED, NULL),
    STORED("ResourceQuota", "", "v1", "resourcequotas", "quota", NAMESPACED, QUOTAS),
    STORED("Secret", "", "v1", "secrets", "", NAMESPACED, NULL),
    STORED("ServiceAccount", "", "v1", "serviceaccounts", "sa", NAMESPACED, NULL),
    STORED("ControllerRevision", "apps", "v1", "controllerrevisions", "", NAMESPACED, NULL),
    STORED("Lease", "coordination.k8s.io", "v1", "leases", "", NAMESPACED, NULL),
    STORED("EndpointSlice", "discovery.k8s.io", "v1", "endpointslices", "", NAMESPACED, NULL),
    STORED("Ingress", "networking.k8s.io", "v1", "ingresses", "ing", NAMESPACED, NULL),
    STORED("NetworkPolicy", "networking.k8s.io", "v1", "networkpolicies", "netpol",
           NAMESPACED, NULL),
    STORED("StorageClass", "storage.k8s.io", "v1", "storageclasses", "sc", 0, NULL),
    STORED("Role", RBAC, "v1", "roles", "", NAMESPACED, NULL),
    STORED("RoleBinding", RBAC, "v1", "rolebindings", "", NAMESPACED, NULL),
    STORED("ClusterRole", RBAC, "v1", "clusterroles", "", 0, NULL),
    STORED("ClusterRoleBinding", RBAC, "v1", "clusterrolebindings", "", 0, NULL),
    STORED("MutatingWebhookConfiguration", WEBHOOKS, "v1", "mutatingwebhookconfigurations", "",
           0, NULL),
    STORED("ValidatingWebhookConfiguration", WEBHOOKS, "v1", "validatingwebhookconfigurations", "",
           0, NULL),
    STORED(DEFINITION_KIND, "apiextensions.k8s.io", "v1", "customresourcedefinitions", "crd crds",
           0, NULL),
    STORED("ClusterResourceBinding", "work.karmada.io", "v1alpha2", "clusterresourcebindings",
           "crb", 0, NULL),

    SKIPPED("PodTemplate", "", NULL),
    SKIPPED("ComponentStatus", "", NULL),
    SKIPPED("Binding", "", NULL),
    SKIPPED("Status", "", NULL),
    SKIPPED("Config", "", NULL),
    SKIPPED("PodSecurityPolicy", "policy", NULL),
    SKIPPED("Eviction", "policy", NULL),
    SKIPPED("Scale", "autoscaling", NULL),
    SKIPPED("Work", "work.karmada.io", NULL),
    SKIPPED("ProvisioningRequestConfig", KUEUE_GROUP, NULL),

    SKIPPED("ClusterResourceQuota", "quota.openshift.io", QUOTAS),
    SKIPPED("VerticalPodAutoscaler", "autoscaling.k8s.io", AUTOSCALERS),
    SKIPPED("CronFederatedHPA", "autoscaling.karmada.io", AUTOSCALERS),
    SKIPPED("ScaledObject", "keda.sh", AUTOSCALERS),
    SKIPPED("ScaledJob", "keda.sh", AUTOSCALERS),
    SKIPPED("NodePool", "karpenter.sh", NODE_AUTOSCALERS),
    SKIPPED("NodeClaim", "karpenter.sh", NODE_AUTOSCALERS),
    SKIPPED("Provisioner", "karpenter.sh", NODE_AUTOSCALERS),
    SKIPPED("ProvisioningRequest", "autoscaling.x-k8s.io", NODE_AUTOSCALERS),
    SKIPPED("ClusterAutoscaler", "autoscaling.openshift.io", NODE_AUTOSCALERS),
    SKIPPED("MachineAutoscaler", "autoscaling.openshift.io", NODE_AUTOSCALERS),
    SKIPPED("ComputeClass", "cloud.google.com", NODE_AUTOSCALERS),
    SKIPPED("ResourceClaim", "resource.k8s.io", RESOURCE_CLAIMS_WARNING),
    SKIPPED("ResourceClaimTemplate", "resource.k8s.io", RESOURCE_CLAIMS_WARNING),
    SKIPPED("DeviceTaintRule", "resource.k8s.io", RESOURCE_CLAIMS_WARNING),
    SKIPPED("DeschedulerPolicy", "descheduler",
            "the descheduler is not simulated: it evicts no pod"),
    SKIPPED("Workload", "scheduling.k8s.io", POD_GROUPS),
    SKIPPED("PodGroup", "scheduling.k8s.io", POD_GROUPS),
    SKIPPED("PodGroup", "scheduling.x-k8s.io", POD_GROUPS),
    SKIPPED("PodGroup", "scheduling.sigs.k8s.io", POD_GROUPS),
    SKIPPED("PodGroup", "scheduling.volcano.sh", VOLCANO),
    SKIPPED("Queue", "scheduling.volcano.sh", VOLCANO),
    SKIPPED("ElasticQuota", "scheduling.x-k8s.io", POD_GROUPS),
    SKIPPED("ElasticQuota", "scheduling.sigs.k8s.io", POD_GROUPS),
    SKIPPED("FederatedResourceQuota", "policy.karmada.io",
            "FederatedResourceQuota is not simulated: no binding is refused for it"),
    SKIPPED("ResourceInterpreterCustomization", "config.karmada.io", INTERPRETERS),
    SKIPPED("ResourceInterpreterWebhookConfiguration", "config.karmada.io", INTERPRETERS),
    SKIPPED("Topology", KUEUE_GROUP, "topology-aware scheduling is not simulated"),
    SKIPPED("MultiKueueCluster", KUEUE_GROUP, "MultiKueue is not simulated"),
    SKIPPED("MultiKueueConfig", KUEUE_GROUP, "MultiKueue is not simulated"),
    SKIPPED("Workload", KUEUE_GROUP,
            "Kueue's Workload objects are not read: each Job is admitted anew"),
    SKIPPED("Configuration", "config." KUEUE_GROUP,
            "Kueue's Configuration is not read: fair sharing and waitForPodsReady are not "
            "simulated"),
    SKIPPED("KubeletConfiguration", "kubelet.config.k8s.io",
            "KubeletConfiguration is not read: give a Node's allocatable, or a NodePool's "
            "`kubelet`"),
    SKIPPED("Kustomization", "kustomize.config.k8s.io", KUSTOMIZE),
    SKIPPED("Component", "kustomize.config.k8s.io", KUSTOMIZE),
    SKIPPED("HelmRelease", "helm.toolkit.fluxcd.io", CHARTS),
    SKIPPED("HelmChart", "helm.cattle.io", CHARTS),
    SKIPPED("VirtualMachine", "kubevirt.io", MACHINES),
    SKIPPED("VirtualMachineInstance", "kubevirt.io", MACHINES),
};
/* clang-format on */

KindInfos kinds_all(void)
{
    return (KindInfos){kinds, G_N_ELEMENTS(kinds)};
}
