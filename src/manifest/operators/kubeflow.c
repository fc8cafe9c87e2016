/* kubeflow.c - Kubeflow's training jobs: a pod set for each role, in Kueue's order. */
#include "manifest/operators/declared.h"
#include "manifest/operators/paths.h"

#define LABEL "training.kubeflow.org/"

/* clang-format off */
#define ROLE_WITH(specs, name, label) \
    {.each = "spec." specs "ReplicaSpecs", .role = (name), .template = "template", \
     .count = "replicas", .labels = (label), .fields = "replicas template restartPolicy"}
#define ROLE(specs, name) ROLE_WITH(specs, name, NULL)
#define MASTER(specs, name) ROLE_WITH(specs, name, LABEL "job-role=master")
#define MPI_ROLE(name) ROLE_WITH("mpi", name, LABEL "job-role=" name)

#define JOB(name, operator, fields, ...) \
    {.kind = (name), .pod_sets = RULES(__VA_ARGS__), .is_gang = true, \
     .labels = LABEL "replica-type=" SET_NAME " " LABEL "operator-name=" operator, \
     .name_label = LABEL "job-name", \
     .spec_fields = "runPolicy " fields, \
     .suspend = "spec.runPolicy.suspend", \
     .deadline = "spec.runPolicy.activeDeadlineSeconds", \
     .time_to_live = "spec.runPolicy.ttlSecondsAfterFinished", \
     .priority_class = "spec.runPolicy.schedulingPolicy.priorityClass", \
     .status = {.succeeded = "Succeeded", .failed = "Failed", .started = "status.startTime"}}

static const WorkloadKind jobs[] = {
    JOB("PyTorchJob", "pytorchjob-controller", "pytorchReplicaSpecs elasticPolicy nprocPerNode",
        MASTER("pytorch", "master"), ROLE("pytorch", "worker")),
    JOB("TFJob", "tfjob-controller", "tfReplicaSpecs successPolicy enableDynamicWorker",
        MASTER("tf", "chief"), MASTER("tf", "master"), ROLE("tf", "ps"), ROLE("tf", "worker"),
        ROLE("tf", "evaluator")),
    JOB("XGBoostJob", "xgboostjob-controller", "xgbReplicaSpecs",
        MASTER("xgb", "master"), ROLE("xgb", "worker")),
    JOB("PaddleJob", "paddlejob-controller", "paddleReplicaSpecs elasticPolicy",
        MASTER("paddle", "master"), ROLE("paddle", "worker")),
    JOB("JAXJob", "jaxjob-controller", "jaxReplicaSpecs", ROLE("jax", "worker")),
    JOB("MPIJob", "mpi-operator",
        "mpiReplicaSpecs slotsPerWorker runLauncherAsWorker sshAuthMountPath mpiImplementation "
        "launcherCreationPolicy cleanPodPolicy mainContainer",
        MPI_ROLE("launcher"), MPI_ROLE("worker")),
};
/* clang-format on */

static void check_role(Decoder *decoder, const Value *role, PodSetRules rules)
{
    g_autoptr(GString) supported = g_string_new(NULL);
    FOR_EACH (rule, rules) {
        if (g_ascii_strcasecmp(role->key, rule->role) == 0)
            return;
        g_string_append_printf(supported, "%s%s", supported->len > 0 ? ", " : "", rule->role);
    }
    field_error(decoder, role, NULL, "Unsupported value: the replica types, in any case, are %s",
                supported->str);
}

static void read_roles(WorkloadDraft *draft)
{
    Decoder *decoder = draft->decoder;
    PodSetRules rules = draft->kind->pod_sets;
    Value *roles = field_map(decoder, path_require(decoder, draft->document, rules.at->each), NULL);
    VALUE_FOR_EACH (role, field_bounded(decoder, roles))
        check_role(decoder, role, rules);
    if (roles)
        draft_follow_rules(draft, draft->document, rules);
}

static void warn_of_minimum(const WorkloadDraft *draft, const char *path, int64_t pods)
{
    const Value *minimum = value_at(draft->spec, path);
    int64_t fewest;
    if (value_integer(minimum, &fewest) && fewest < pods)
        field_warn(draft->decoder, path, minimum, NULL,
                   "not simulated: the job works only while it has all its pods");
}

static void warn_of_minimums(const WorkloadDraft *draft)
{
    int64_t all = 0, workers = 0;
    for (unsigned i = 0; i < draft->set_count; i++) {
        all += draft->sets[i].count;
        workers += g_str_equal(draft->sets[i].name, "worker") ? draft->sets[i].count : 0;
    }
    warn_of_minimum(draft, "elasticPolicy.minReplicas", workers);
    warn_of_minimum(draft, "runPolicy.schedulingPolicy.minAvailable", all);
}

const void *decode_kubeflow_job(Decoder *decoder, Value *document, Object *object)
{
    const WorkloadKind *kind = jobs;
    while (!g_str_equal(kind->kind, object->kind_name))
        kind++;
    WorkloadDraft draft;
    if (draft_begin(&draft, decoder, document, object, kind))
        read_roles(&draft);
    warn_of_minimums(&draft);
    fields_known(decoder, value_at(document, "spec.runPolicy"),
                 "cleanPodPolicy ttlSecondsAfterFinished activeDeadlineSeconds backoffLimit "
                 "schedulingPolicy suspend managedBy");
    fields_known(decoder, value_at(document, "spec.runPolicy.schedulingPolicy"),
                 "minAvailable queue minResources priorityClass scheduleTimeoutSeconds");
    return draft_finish(&draft);
}
