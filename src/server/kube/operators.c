/* operators.c - the names of fields, conditions, reasons and columns are those of the operators'
 * API types. */
#include "server/kube/operators.h"

enum {
    SUSPENDED = STAGE_SUSPENDED,
    PENDING = STAGE_PENDING,
    READY = STAGE_READY,
    SUCCEEDED = STAGE_SUCCEEDED,
    FAILED = STAGE_FAILED,
    UNREADY = PENDING | STAGE_STARTING,
    RUNNING = STAGE_STARTING | READY,
    DEPLOYED = PENDING | RUNNING,
    ENDED = SUCCEEDED | FAILED,
    ALWAYS = SUSPENDED | DEPLOYED | ENDED,
};

/* clang-format off */
#define ALL(array) {array, G_N_ELEMENTS(array)}
#define FACT(path, what) {path, .fact = (what)}
#define IF_ANY(path, what) {path, what, .omits_zero = true}
#define TEXT(path, stages, words) {path, FACT_TEXT, stages, .text = (words)}
#define WHEN(type, stages, why) {type, stages, .reason = (why)}
#define SHOW(name, where) {name, .path = (where)}
#define CONDITION(name, type) SHOW(name, ".status.conditions[?(@.type==\"" type "\")].status")

static const StatusField plain_fields[] = {
    FACT("observedGeneration", FACT_GENERATION), FACT("replicas", FACT_ACTIVE),
    FACT("readyReplicas", FACT_READY), FACT("startTime", FACT_STARTED_AT),
    FACT("completionTime", FACT_ENDED_AT)};
static const StatusPart plain[] = {{"status", .fields = ALL(plain_fields)}};
static const StatusCondition plain_conditions[] = {
    {"Ready", READY, ALWAYS, "PodsReady", "PodsNotReady"},
    WHEN("Suspended", SUSPENDED, "Suspended"),
    WHEN("Pending", PENDING, "PodsPending"),
    WHEN("Running", RUNNING, "PodsRunning"),
    WHEN("Complete", SUCCEEDED, "PodsSucceeded"),
    WHEN("Failed", FAILED, "Failed")};
static const Column state_columns[] = {
    NAME_COLUMN, SHOW("State", ".status.conditions[-1:].type"), AGE_COLUMN};

/* JobSet, and Kubeflow's TrainJob, which makes one. */
static const StatusField job_fields[] = {
    FACT("name", FACT_SET_NAME), FACT("ready", FACT_READY), FACT("succeeded", FACT_SUCCEEDED),
    FACT("failed", FACT_FAILED), FACT("active", FACT_ACTIVE), FACT("suspended", FACT_SUSPENDED)};
static const StatusField job_set_fields[] = {
    FACT("restarts", FACT_RESTARTS),
    TEXT("terminalState", SUCCEEDED, "Completed"), TEXT("terminalState", FAILED, "Failed")};
static const StatusPart job_set[] = {
    {"status", .fields = ALL(job_set_fields)},
    {"status.replicatedJobsStatus", ALL(job_fields), .layout = LAYOUT_LIST, .unit = UNIT_JOB}};
static const StatusCondition job_set_conditions[] = {
    {"Suspended", SUSPENDED, ALWAYS, "SuspendedJobs", "ResumeJobs"},
    WHEN("Completed", SUCCEEDED, "AllJobsCompleted"),
    WHEN("Failed", FAILED, "FailedJobs")};
static const Column job_set_columns[] = {
    NAME_COLUMN, SHOW("TerminalState", ".status.terminalState"),
    SHOW("Restarts", ".status.restarts"), CONDITION("Completed", "Completed"),
    SHOW("Suspended", ".spec.suspend"), AGE_COLUMN};

static const StatusPart train_job[] = {
    {"status.jobsStatus", ALL(job_fields), .layout = LAYOUT_LIST, .unit = UNIT_JOB}};
static const StatusCondition train_job_conditions[] = {
    WHEN("Suspended", SUSPENDED, "Suspended"),
    WHEN("Complete", SUCCEEDED, "AllJobsCompleted"),
    WHEN("Failed", FAILED, "FailedJobs")};

/* Kubeflow's training operator and MPI operator. */
#define ROLE(key, name) {"status.replicaStatuses." key, ALL(role_fields), .only = (name)}
static const StatusField role_fields[] = {
    IF_ANY("active", FACT_RUNNING), IF_ANY("succeeded", FACT_SUCCEEDED),
    IF_ANY("failed", FACT_FAILED)};
static const StatusField kubeflow_fields[] = {
    FACT("startTime", FACT_STARTED_AT), FACT("completionTime", FACT_ENDED_AT)};
static const StatusField worker_fields[] = {
    {"selector", FACT_SELECTOR,
     .text = "training.kubeflow.org/job-name=*,training.kubeflow.org/replica-type=worker"}};
static const StatusPart kubeflow[] = {
    {"status", .fields = ALL(kubeflow_fields)},
    ROLE("Chief", "chief"), ROLE("Master", "master"), ROLE("Launcher", "launcher"),
    ROLE("PS", "ps"), ROLE("Worker", "worker"), ROLE("Evaluator", "evaluator"),
    {"status.replicaStatuses.Worker", ALL(worker_fields), .only = "worker"}};
static const StatusCondition kubeflow_conditions[] = {
    WHEN("Created", ALWAYS, "*Created"),
    WHEN("Suspended", SUSPENDED, "*Suspended"),
    {"Running", RUNNING, ENDED, "*Running", "*Running"},
    WHEN("Succeeded", SUCCEEDED, "*Succeeded"),
    WHEN("Failed", FAILED, "*Failed")};

/* KubeRay. A RayJob and a RayService hold the status of their cluster. */
#define RAY_CLUSTER(path) \
    {path, ALL(ray_cluster_fields), .except = "submitter"}, \
    {path, ALL(ray_worker_fields), .except = "head submitter"}
static const StatusField ray_cluster_fields[] = {
    TEXT("state", SUSPENDED, "suspended"), TEXT("state", READY, "ready"),
    {"desiredCPU", FACT_REQUEST, .text = "cpu"}, {"desiredMemory", FACT_REQUEST, .text = "memory"},
    {"desiredGPU", FACT_REQUEST, .text = "nvidia.com/gpu"},
    {"desiredTPU", FACT_REQUEST, .text = "google.com/tpu"},
    FACT("lastUpdateTime", FACT_CHANGED_AT), FACT("observedGeneration", FACT_GENERATION)};
static const StatusField ray_worker_fields[] = {
    IF_ANY("desiredWorkerReplicas", FACT_WANTED), IF_ANY("availableWorkerReplicas", FACT_RUNNING),
    IF_ANY("readyWorkerReplicas", FACT_READY)};
static const StatusPart ray_cluster[] = {RAY_CLUSTER("status")};
static const StatusCondition ray_cluster_conditions[] = {
    {"HeadPodReady", READY, ALWAYS, "HeadPodRunningAndReady", "Unknown"},
    {"RayClusterProvisioned", READY, ALWAYS, "AllPodRunningAndReadyFirstTime",
     "RayClusterPodsProvisioning"},
    {"RayClusterSuspended", SUSPENDED, ALWAYS, "RayClusterSuspended", "RayClusterSuspended"}};
static const Column ray_cluster_columns[] = {
    NAME_COLUMN, COUNT_COLUMN("Desired Workers", ".status.desiredWorkerReplicas"),
    COUNT_COLUMN("Available Workers", ".status.availableWorkerReplicas"),
    SHOW("CPUs", ".status.desiredCPU"), SHOW("Memory", ".status.desiredMemory"),
    SHOW("GPUs", ".status.desiredGPU"), {"TPUs", ".status.desiredTPU", .wide = true},
    SHOW("Status", ".status.state"), AGE_COLUMN};

static const StatusField ray_job_fields[] = {
    TEXT("jobDeploymentStatus", SUSPENDED, "Suspended"),
    TEXT("jobDeploymentStatus", UNREADY, "Initializing"),
    TEXT("jobDeploymentStatus", READY, "Running"),
    TEXT("jobDeploymentStatus", SUCCEEDED, "Complete"),
    TEXT("jobDeploymentStatus", FAILED, "Failed"),
    TEXT("jobStatus", READY, "RUNNING"), TEXT("jobStatus", SUCCEEDED, "SUCCEEDED"),
    TEXT("jobStatus", FAILED, "FAILED"),
    {"rayClusterName", FACT_NAME, DEPLOYED | ENDED, .text = ""},
    {"reason", FACT_REASON, FAILED, .text = "AppFailed"}, FACT("message", FACT_MESSAGE),
    FACT("startTime", FACT_STARTED_AT), FACT("endTime", FACT_ENDED_AT),
    FACT("observedGeneration", FACT_GENERATION)};
static const StatusField ray_attempt_fields[] = {
    FACT("succeeded", FACT_SUCCEEDED), FACT("failed", FACT_FAILED)};
static const StatusPart ray_job[] = {
    {"status", .fields = ALL(ray_job_fields)},
    {"status", ALL(ray_attempt_fields), .unit = UNIT_JOB},
    RAY_CLUSTER("status.rayClusterStatus")};
static const Column ray_job_columns[] = {
    NAME_COLUMN, SHOW("Job Status", ".status.jobStatus"),
    SHOW("Deployment Status", ".status.jobDeploymentStatus"),
    SHOW("Ray Cluster Name", ".status.rayClusterName"), SHOW("Start Time", ".status.startTime"),
    SHOW("End Time", ".status.endTime"), AGE_COLUMN};

static const StatusField ray_service_fields[] = {
    TEXT("serviceStatus", READY, "Running"), {"numServeEndpoints", FACT_READY, .stages = READY},
    {"activeServiceStatus.rayClusterName", FACT_NAME, DEPLOYED, .text = ""},
    FACT("observedGeneration", FACT_GENERATION)};
static const StatusPart ray_service[] = {
    {"status", .fields = ALL(ray_service_fields)},
    RAY_CLUSTER("status.activeServiceStatus.rayClusterStatus")};
static const StatusCondition ray_service_conditions[] = {
    {"Ready", READY, ALWAYS, "NonZeroServeEndpoints", "ZeroServeEndpoints"}};
static const Column ray_service_columns[] = {
    NAME_COLUMN, SHOW("Service Status", ".status.serviceStatus"),
    COUNT_COLUMN("Num Serve Endpoints", ".status.numServeEndpoints")};

/* Volcano's conditions have no type, and only repeat the phase. */
static const StatusField volcano_fields[] = {
    TEXT("state.phase", SUSPENDED | PENDING, "Pending"), TEXT("state.phase", RUNNING, "Running"),
    TEXT("state.phase", SUCCEEDED, "Completed"), TEXT("state.phase", FAILED, "Failed"),
    FACT("state.message", FACT_MESSAGE), FACT("state.lastTransitionTime", FACT_CHANGED_AT),
    FACT("minAvailable", FACT_MIN_AVAILABLE), IF_ANY("pending", FACT_PENDING),
    IF_ANY("running", FACT_RUNNING), IF_ANY("succeeded", FACT_SUCCEEDED),
    IF_ANY("failed", FACT_FAILED), IF_ANY("terminating", FACT_TERMINATING),
    IF_ANY("retryCount", FACT_RESTARTS)};
static const StatusField task_fields[] = {
    IF_ANY("phase.Pending", FACT_PENDING), IF_ANY("phase.Running", FACT_RUNNING),
    IF_ANY("phase.Succeeded", FACT_SUCCEEDED), IF_ANY("phase.Failed", FACT_FAILED)};
static const StatusPart volcano[] = {
    {"status", .fields = ALL(volcano_fields)},
    {"status.taskStatusCount", ALL(task_fields), .layout = LAYOUT_MAP}};
static const Column volcano_columns[] = {
    NAME_COLUMN, SHOW("Status", ".status.state.phase"),
    COUNT_COLUMN("MinAvailable", ".status.minAvailable"),
    COUNT_COLUMN("Runnings", ".status.running"), AGE_COLUMN,
    {"Queue", ".spec.queue", .wide = true}};

static const StatusField spark_fields[] = {
    TEXT("applicationState.state", SUSPENDED, "SUSPENDED"),
    TEXT("applicationState.state", PENDING, "SUBMITTED"),
    TEXT("applicationState.state", RUNNING, "RUNNING"),
    TEXT("applicationState.state", SUCCEEDED, "COMPLETED"),
    TEXT("applicationState.state", FAILED, "FAILED"),
    FACT("applicationState.errorMessage", FACT_MESSAGE),
    {"driverInfo.podName", FACT_NAME, DEPLOYED | ENDED, .text = "-driver-0"},
    FACT("lastSubmissionAttemptTime", FACT_STARTED_AT), FACT("terminationTime", FACT_ENDED_AT)};
static const StatusPart spark[] = {{"status", .fields = ALL(spark_fields)}};
static const Column spark_columns[] = {
    NAME_COLUMN, SHOW("Suspend", ".spec.suspend"), SHOW("Status", ".status.applicationState.state"),
    SHOW("Start", ".status.lastSubmissionAttemptTime"), SHOW("Finish", ".status.terminationTime"),
    AGE_COLUMN};

static const StatusField app_wrapper_fields[] = {
    TEXT("phase", SUSPENDED, "Suspended"), TEXT("phase", DEPLOYED, "Running"),
    TEXT("phase", SUCCEEDED, "Succeeded"), TEXT("phase", FAILED, "Failed"),
    FACT("resettingCount", FACT_RESTARTS)};
static const StatusPart app_wrapper[] = {{"status", .fields = ALL(app_wrapper_fields)}};
static const StatusCondition app_wrapper_conditions[] = {
    {"QuotaReserved", DEPLOYED, ALWAYS, "Resuming", "Suspended"},
    {"ResourcesDeployed", DEPLOYED | SUCCEEDED, ALWAYS, "Resuming", "Suspended"},
    {"PodsReady", READY, ALWAYS, "SufficientPodsReady", "InsufficientPodsReady"},
    {"Unhealthy", FAILED, ALWAYS, "FoundFailedPods", "Resuming"}};
static const Column app_wrapper_columns[] = {
    NAME_COLUMN, SHOW("Status", ".status.phase"), CONDITION("Quota Reserved", "QuotaReserved"),
    CONDITION("Resources Deployed", "ResourcesDeployed"), CONDITION("Unhealthy", "Unhealthy"),
    AGE_COLUMN};

static const StatusField leader_worker_set_fields[] = {
    FACT("replicas", FACT_ACTIVE), IF_ANY("readyReplicas", FACT_READY),
    IF_ANY("updatedReplicas", FACT_UPDATED), FACT("observedGeneration", FACT_GENERATION),
    {"hpaPodSelector", FACT_SELECTOR,
     .text = "leaderworkerset.sigs.k8s.io/name=*,leaderworkerset.sigs.k8s.io/worker-index=0"}};
static const StatusPart leader_worker_set[] = {
    {"status", ALL(leader_worker_set_fields), .unit = UNIT_GROUP}};
static const StatusCondition leader_worker_set_conditions[] = {
    {"Progressing", SUSPENDED | UNREADY, ALWAYS, "GroupsProgressing", "GroupsProgressing"},
    {"Available", READY, ALWAYS, "AllGroupsReady", "AllGroupsReady"}};
static const Column leader_worker_set_columns[] = {
    NAME_COLUMN, COUNT_COLUMN("Ready", ".status.readyReplicas"),
    COUNT_COLUMN("Desired", ".spec.replicas"),
    COUNT_COLUMN("Up-to-date", ".status.updatedReplicas"), AGE_COLUMN};

static const StatusField rollout_fields[] = {
    TEXT("phase", SUSPENDED | UNREADY, "Progressing"), TEXT("phase", READY, "Healthy"),
    TEXT("phase", FAILED, "Degraded"), IF_ANY("replicas", FACT_ACTIVE),
    IF_ANY("HPAReplicas", FACT_ACTIVE), IF_ANY("updatedReplicas", FACT_UPDATED),
    IF_ANY("readyReplicas", FACT_READY), IF_ANY("availableReplicas", FACT_AVAILABLE),
    FACT("selector", FACT_SELECTOR), FACT("observedGeneration", FACT_GENERATION_TEXT)};
static const StatusPart rollout[] = {{"status", .fields = ALL(rollout_fields)}};
static const StatusCondition rollout_conditions[] = {
    {"Healthy", READY, ALWAYS, "RolloutHealthy", "RolloutHealthy"},
    {"Completed", READY, ALWAYS, "RolloutCompleted", "RolloutCompleted"},
    {"Available", READY, ALWAYS, "AvailableReason", "AvailableReason"}};
static const Column rollout_columns[] = {
    NAME_COLUMN, COUNT_COLUMN("Desired", ".spec.replicas"),
    COUNT_COLUMN("Current", ".status.replicas"),
    COUNT_COLUMN("Up-to-date", ".status.updatedReplicas"),
    COUNT_COLUMN("Available", ".status.availableReplicas"), AGE_COLUMN};

static const StatusField clone_set_fields[] = {
    FACT("replicas", FACT_ACTIVE), FACT("readyReplicas", FACT_READY),
    FACT("availableReplicas", FACT_AVAILABLE), FACT("updatedReplicas", FACT_UPDATED),
    FACT("labelSelector", FACT_SELECTOR), FACT("observedGeneration", FACT_GENERATION)};
static const StatusPart clone_set[] = {{"status", .fields = ALL(clone_set_fields)}};
static const Column clone_set_columns[] = {
    NAME_COLUMN, COUNT_COLUMN("Desired", ".spec.replicas"),
    COUNT_COLUMN("Updated", ".status.updatedReplicas"),
    COUNT_COLUMN("Ready", ".status.readyReplicas"), COUNT_COLUMN("Total", ".status.replicas"),
    AGE_COLUMN};

#define KUBEFLOW(kind) \
    "kubeflow.org", kind, ALL(kubeflow), ALL(kubeflow_conditions), ALL(state_columns), \
    .suspend = "spec.runPolicy.suspend"
#define WORKERS(specs) \
    {"spec." specs ".Worker.replicas", "status.replicaStatuses.Worker.active", \
     "status.replicaStatuses.Worker.selector"}

static const OperatorKind kinds[] = {
    {"jobset.x-k8s.io", "JobSet", ALL(job_set), ALL(job_set_conditions), ALL(job_set_columns),
     .suspend = "spec.suspend"},
    {"trainer.kubeflow.org", "TrainJob", ALL(train_job), ALL(train_job_conditions),
     ALL(state_columns), .suspend = "spec.suspend"},
    {KUBEFLOW("PyTorchJob"), .scale = WORKERS("pytorchReplicaSpecs")},
    {KUBEFLOW("PaddleJob"), .scale = WORKERS("paddleReplicaSpecs")},
    {KUBEFLOW("JAXJob"), .scale = WORKERS("jaxReplicaSpecs")},
    {KUBEFLOW("TFJob")},
    {KUBEFLOW("XGBoostJob")},
    {KUBEFLOW("MPIJob")},
    {"ray.io", "RayCluster", ALL(ray_cluster), ALL(ray_cluster_conditions),
     ALL(ray_cluster_columns), "spec.suspend", .categories = "all"},
    {"ray.io", "RayJob", ALL(ray_job), .columns = ALL(ray_job_columns), "spec.suspend",
     .categories = "all"},
    {"ray.io", "RayService", ALL(ray_service), ALL(ray_service_conditions),
     ALL(ray_service_columns), "spec.rayClusterConfig.suspend", .categories = "all"},
    {"batch.volcano.sh", "Job", ALL(volcano), .columns = ALL(volcano_columns)},
    {"sparkoperator.k8s.io", "SparkApplication", ALL(spark), .columns = ALL(spark_columns),
     .suspend = "spec.suspend"},
    {"workload.codeflare.dev", "AppWrapper", ALL(app_wrapper), ALL(app_wrapper_conditions),
     ALL(app_wrapper_columns), .suspend = "spec.suspend"},
    {"leaderworkerset.x-k8s.io", "LeaderWorkerSet", ALL(leader_worker_set),
     ALL(leader_worker_set_conditions), ALL(leader_worker_set_columns),
     .scale = {"spec.replicas", "status.replicas", "status.hpaPodSelector"}},
    {"argoproj.io", "Rollout", ALL(rollout), ALL(rollout_conditions), ALL(rollout_columns),
     .scale = {"spec.replicas", "status.HPAReplicas", "status.selector"}},
    {"apps.kruise.io", "CloneSet", ALL(clone_set), .columns = ALL(clone_set_columns),
     .scale = {"spec.replicas", "status.replicas", "status.labelSelector"}},
};
static const OperatorKind taught = {
    .parts = ALL(plain), .conditions = ALL(plain_conditions), .columns = ALL(state_columns)};
/* clang-format on */

const OperatorKind *operator_kind(const char *group, const char *kind)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_equal(kinds[i].group, group) && g_str_equal(kinds[i].kind, kind))
            return &kinds[i];
    return &taught;
}
