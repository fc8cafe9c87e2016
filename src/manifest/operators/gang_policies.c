#include "manifest/operators/gang_policies.h"

#include "manifest/kubernetes/job_policy.h"

enum { VOLCANO_MAX_RETRY = 3, RAY_SUBMITTER_BACKOFF_LIMIT = 2, SPARK_RETRY_SECONDS = 5 };

/* Reads the policy of one pod set. `spec` is that of the workload. */
typedef GangSetPolicy SetReader(WorkloadDraft *draft, Value *spec, Sym set);

static void read_sets(WorkloadDraft *draft, Value *spec, SetReader *read)
{
    GangSetPolicy sets[MOST_POD_SETS];
    for (unsigned i = 0; i < draft->set_count; i++)
        sets[i] = read(draft, spec, draft->sets[i].name);
    draft->gang.sets = (GangSetPolicies)LIST_SHARE(draft->decoder->pool, sets, draft->set_count);
}

static int32_t read_count(const WorkloadDraft *draft, Value *map, const char *key, int32_t fallback)
{
    return (int32_t)field_integer(draft->decoder, map, key, 0, INT32_MAX, fallback);
}

static void limit_restarts(WorkloadDraft *draft, const char *field, int64_t most)
{
    draft->gang.limit_name = pool_sym(draft->decoder->pool, field);
    draft->gang.max_restarts = most;
}

static GangSetPolicy on_any_failure(GangAction action)
{
    return (GangSetPolicy){.actions = {[GANG_POD_DELETED] = action, [GANG_POD_KILLED] = action}};
}

/* An operator that gives a replacement the old pod's name has to wait for that, too. */
static GangSetPolicy after_exit(GangSetPolicy policy)
{
    policy.awaits_exit = true;
    return policy;
}

/* For a set of one pod. The action is taken when its Job fails. */
static GangSetPolicy made_by_a_job(int32_t backoff_limit, GangAction action)
{
    return (GangSetPolicy){.job_size = 1,
                           .backoff_limit = backoff_limit,
                           .actions[GANG_BACKOFF_LIMIT_EXCEEDED] = action};
}

static bool is_text(const Value *value, const char *text)
{
    return value_text(value) && g_ascii_strcasecmp(value_text(value), text) == 0;
}

/* The entry of a map, or the item of a list, that has the set's name; or NULL. */
static Value *entry_of_set(Value *entries, Sym set)
{
    VALUE_FOR_EACH (entry, entries)
        if (entry->key ? g_ascii_strcasecmp(entry->key, set) == 0
                       : is_text(value_get(entry, "name"), set))
            return entry;
    return NULL;
}

static bool lists(const WorkloadDraft *draft, Value *map, const char *key, const char *text)
{
    Syms texts = field_syms(draft->decoder, map, key);
    FOR_EACH (each, texts)
        if (g_str_equal(*each, text))
            return true;
    return false;
}

static bool selects(const WorkloadDraft *draft, Value *rule, const char *key, const char *text)
{
    const Value *list = field_list(draft->decoder, rule, key);
    return !list || list->length == 0 || lists(draft, rule, key, text);
}

/* JobSet. This follows executeFailurePolicy. */

static GangAction job_set_action(const WorkloadDraft *draft, Value *spec, Sym set,
                                 const char *reason)
{
    static const GangAction actions[] = {GANG_FAIL, GANG_RESTART, GANG_RESTART_FREELY,
                                         GANG_RESTART_JOB, GANG_RESTART_JOB_FREELY};
    Decoder *decoder = draft->decoder;
    Value *policy = field_map(decoder, spec, "failurePolicy");
    Value *rules = field_list(decoder, policy, "rules");
    VALUE_FOR_EACH (rule, rules) {
        if (!field_item(decoder, rule) || !field_require(decoder, rule, "action"))
            break;
        int action = field_choice(decoder, rule, "action",
                                  "FailJobSet RestartJobSet RestartJobSetAndIgnoreMaxRestarts "
                                  "RestartJob RestartJobAndIgnoreMaxRestarts",
                                  0);
        if (selects(draft, rule, "onJobFailureReasons", reason) &&
            selects(draft, rule, "targetReplicatedJobs", set))
            return actions[action];
    }
    return policy ? GANG_RESTART : GANG_FAIL;
}

static int64_t count_of_set(const WorkloadDraft *draft, Sym set)
{
    unsigned i = 0;
    while (draft->sets[i].name != set)
        i++;
    return draft->sets[i].count;
}

static GangSetPolicy read_replicated_job(WorkloadDraft *draft, Value *spec, Sym set)
{
    Decoder *decoder = draft->decoder;
    Value *item = entry_of_set(field_list(decoder, spec, "replicatedJobs"), set);
    Value *job = field_map(decoder, field_map(decoder, item, "template"), "spec");
    GangSetPolicy policy = {.backoff_limit =
                                read_count(draft, job, "backoffLimit", DEFAULT_BACKOFF_LIMIT)};
    policy.job_size =
        (int32_t)MAX(1, count_of_set(draft, set) / MAX(1, read_count(draft, item, "replicas", 1)));
    if (field_any(job, "backoffLimitPerIndex")) {
        policy.job_size = 1;
        policy.backoff_limit = read_count(draft, job, "backoffLimitPerIndex", 0);
    }
    JobPolicy rules = {job_policy_read_rules(decoder, job), .limit_per_index = -1};
    if (rules.failure_rules.count > 0)
        policy.job_policy = POOL_SHARE(decoder->pool, &rules);
    policy.awaits_exit = field_choice(decoder, job, "podReplacementPolicy",
                                      "TerminatingOrFailed Failed", policy.job_policy != NULL);
    if (draft_is_sound(draft))
        policy.actions[GANG_BACKOFF_LIMIT_EXCEEDED] =
            job_set_action(draft, spec, set, "BackoffLimitExceeded");
    if (draft_is_sound(draft))
        policy.actions[GANG_POD_FAILURE_POLICY] =
            job_set_action(draft, spec, set, "PodFailurePolicy");
    return policy;
}

void gang_policy_read_job_set(WorkloadDraft *draft, Value *spec)
{
    Value *policy = field_map(draft->decoder, spec, "failurePolicy");
    limit_restarts(draft, "failurePolicy.maxRestarts", read_count(draft, policy, "maxRestarts", 0));
    read_sets(draft, spec, read_replicated_job);
}

/* Kubeflow's training operator counts a deleted pod as failed, and SIGKILL as worth a retry. */

static GangSetPolicy read_kubeflow_role(WorkloadDraft *draft, Value *spec, Sym set)
{
    Value *role = NULL;
    VALUE_FOR_EACH (entry, spec)
        if (g_str_has_suffix(entry->key, "ReplicaSpecs") && value_is(entry, VALUE_MAP) && !role)
            role = entry_of_set(entry, set);
    bool by_default = word_position(draft->object->kind_name, "PyTorchJob PaddleJob") >= 0;
    bool restarts = field_choice(draft->decoder, role, "restartPolicy",
                                 "Never OnFailure Always ExitCode", by_default) > 0;
    return after_exit(on_any_failure(restarts ? GANG_RESTART_POD : GANG_FAIL));
}

static void read_kubeflow_job(WorkloadDraft *draft, Value *spec)
{
    Value *policy = field_map(draft->decoder, spec, "runPolicy");
    limit_restarts(draft, "runPolicy.backoffLimit",
                   read_count(draft, policy, "backoffLimit", INT32_MAX));
    read_sets(draft, spec, read_kubeflow_role);
}

/* An MPIJob's launcher is a Job whose podReplacementPolicy is Failed. A worker that its kubelet
 * evicts fails it. */
static GangSetPolicy read_mpi_role(WorkloadDraft *draft, Value *spec, Sym set)
{
    if (!g_str_equal(set, "launcher"))
        return after_exit((GangSetPolicy){.actions[GANG_POD_KILLED] = GANG_FAIL});
    Value *policy = field_map(draft->decoder, spec, "runPolicy");
    return after_exit(
        made_by_a_job(read_count(draft, policy, "backoffLimit", DEFAULT_BACKOFF_LIMIT), GANG_FAIL));
}

static void read_mpi_job(WorkloadDraft *draft, Value *spec)
{
    read_sets(draft, spec, read_mpi_role);
}

/* A RayJob's work dies with its head, and each retry gets a new cluster. */
static GangSetPolicy read_ray_group(WorkloadDraft *draft, Value *spec, Sym set)
{
    if (!g_str_equal(set, "submitter"))
        return on_any_failure(g_str_equal(set, "head") ? GANG_RESTART : GANG_REPLACE_POD);
    Value *config = field_map(draft->decoder, spec, "submitterConfig");
    return made_by_a_job(read_count(draft, config, "backoffLimit", RAY_SUBMITTER_BACKOFF_LIMIT),
                         GANG_RESTART);
}

static void read_ray_job(WorkloadDraft *draft, Value *spec)
{
    limit_restarts(draft, "backoffLimit", read_count(draft, spec, "backoffLimit", 0));
    read_sets(draft, spec, read_ray_group);
}

/* Volcano. This follows applyPolicies. */

static bool volcano_policy_matches(const WorkloadDraft *draft, Value *policy, GangEvent event)
{
    static const char *const names[] = {"PodEvicted", "PodFailed", "PodPending"};
    if (event == GANG_POD_PENDING && !field_any(policy, "timeout"))
        return false;
    const char *own = field_text(draft->decoder, policy, "event");
    int64_t code = field_integer(draft->decoder, policy, "exitCode", INT32_MIN, INT32_MAX, 0);
    return g_strcmp0(own, names[event]) == 0 || g_strcmp0(own, "*") == 0 ||
           lists(draft, policy, "events", names[event]) || lists(draft, policy, "events", "*") ||
           (event == GANG_POD_KILLED && code == EXIT_CODE_OF_KILL);
}

/* False if no policy of that task or Job matches. */
static bool read_volcano_action(const WorkloadDraft *draft, Value *owner, GangEvent event,
                                GangSetPolicy *set)
{
    static const GangAction actions[] = {GANG_REPLACE_POD, GANG_RESTART_POD, GANG_RESTART_SET,
                                         GANG_RESTART_SET, GANG_RESTART,     GANG_FAIL,
                                         GANG_FAIL,        GANG_COMPLETE};
    Decoder *decoder = draft->decoder;
    Value *policies = field_list(decoder, owner, "policies");
    VALUE_FOR_EACH (policy, policies) {
        if (!draft_is_sound(draft) || !field_item(decoder, policy) ||
            !volcano_policy_matches(draft, policy, event))
            continue;
        set->timeouts[event] = field_duration(decoder, policy, "timeout", 0);
        set->actions[event] =
            actions[field_choice(decoder, policy, "action",
                                 "ResumeJob RestartPod RestartTask RestartPartition RestartJob "
                                 "AbortJob TerminateJob CompleteJob",
                                 0)];
        return true;
    }
    return false;
}

static GangSetPolicy read_volcano_task(WorkloadDraft *draft, Value *spec, Sym set)
{
    Value *task = entry_of_set(field_list(draft->decoder, spec, "tasks"), set);
    GangSetPolicy policy = {0};
    for (GangEvent event = GANG_POD_DELETED; event <= GANG_POD_PENDING; event++)
        if (!read_volcano_action(draft, task, event, &policy))
            read_volcano_action(draft, spec, event, &policy);
    return after_exit(policy);
}

/* The restart that reaches maxRetry fails the Job, and 0 stands for the default. */
static void read_volcano_job(WorkloadDraft *draft, Value *spec)
{
    int32_t most = read_count(draft, spec, "maxRetry", 0);
    limit_restarts(draft, "maxRetry", (most > 0 ? most : VOLCANO_MAX_RETRY) - 1);
    read_sets(draft, spec, read_volcano_task);
}

/* A Spark driver replaces its executors, and takes them with it. */
static GangSetPolicy read_spark_role(G_GNUC_UNUSED WorkloadDraft *draft, G_GNUC_UNUSED Value *spec,
                                     Sym set)
{
    return on_any_failure(g_str_equal(set, "driver") ? GANG_RESTART : GANG_REPLACE_POD);
}

static void read_spark_application(WorkloadDraft *draft, Value *spec)
{
    Value *policy = field_map(draft->decoder, spec, "restartPolicy");
    int64_t by_type[] = {0, read_count(draft, policy, "onFailureRetries", 0), INT32_MAX};
    limit_restarts(
        draft, "restartPolicy",
        by_type[field_choice(draft->decoder, policy, "type", "Never OnFailure Always", 0)]);
    draft->gang.retry_interval = field_seconds(draft->decoder, policy, "onFailureRetryInterval", 1,
                                               SPARK_RETRY_SECONDS * SECOND);
    read_sets(draft, spec, read_spark_role);
}

void gang_policy_read(WorkloadDraft *draft)
{
    static const struct {
        const char *group, *kinds;
        void (*read)(WorkloadDraft *draft, Value *spec);
    } operators[] = {
        {"jobset.x-k8s.io/", "JobSet", gang_policy_read_job_set},
        {"kubeflow.org/", "PyTorchJob TFJob XGBoostJob PaddleJob JAXJob", read_kubeflow_job},
        {"kubeflow.org/", "MPIJob", read_mpi_job},
        {"ray.io/", "RayJob", read_ray_job},
        {"batch.volcano.sh/", "Job", read_volcano_job},
        {"sparkoperator.k8s.io/", "SparkApplication", read_spark_application},
    };
    const Object *object = draft->object;
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
        if (g_str_has_prefix(object->api_version, operators[i].group) &&
            word_position(object->kind_name, operators[i].kinds) >= 0)
            operators[i].read(draft, draft->spec);
}
