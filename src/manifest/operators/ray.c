/* ray.c - RayCluster, and RayJob and RayService, which each hold one. */
#include "document/doc.h"
#include "document/reader.h"
#include "manifest/fields/decoder_state.h"
#include "manifest/operators/draft.h"
#include "manifest/operators/paths.h"

#define CLUSTER_FIELDS                                                                             \
    "headGroupSpec workerGroupSpecs rayVersion suspend managedBy enableInTreeAutoscaling "         \
    "autoscalerOptions headServiceAnnotations gcsFaultToleranceOptions upgradeStrategy "           \
    "authOptions historyServerOptions networkPolicy tlsOptions"
#define NODE_LABELS "ray.io/is-ray-node=yes app.kubernetes.io/name=kuberay ray.io/node-type="

#define AUTOSCALER "{\"resources\": {\"limits\": {\"cpu\": \"500m\", \"memory\": \"512Mi\"}}}"
#define SUBMITTER                                                                                  \
    "{\"resources\": {\"requests\": {\"cpu\": \"500m\", \"memory\": \"200Mi\"},"                   \
    " \"limits\": {\"cpu\": \"1\", \"memory\": \"1Gi\"}}}"
#define SUBMITTER_NAME "ray-job-submitter"

typedef enum { MODE_JOB, MODE_HTTP, MODE_INTERACTIVE, MODE_SIDECAR } SubmissionMode;

static const WorkloadKind ray_cluster = {
    .is_indivisible = true,
    .name_label = "ray.io/cluster",
    .spec_fields = CLUSTER_FIELDS,
    .suspend = "spec.suspend",
};

/* Its ttlSecondsAfterFinished is the cluster's, and leaves the RayJob in place. */
static const WorkloadKind ray_job = {
    .is_gang = true,
    .spec_fields = "rayClusterSpec clusterSelector submissionMode submitterPodTemplate "
                   "submitterConfig entrypoint entrypointResources entrypointNumCpus "
                   "entrypointNumGpus runtimeEnv runtimeEnvYAML jobId metadata managedBy suspend "
                   "backoffLimit activeDeadlineSeconds preRunningDeadlineSeconds deletionPolicy "
                   "deletionStrategy shutdownAfterJobFinishes ttlSecondsAfterFinished",
    .suspend = "spec.suspend",
    .deadline = "spec.activeDeadlineSeconds",
    .status = {"status.jobDeploymentStatus", "Complete", "Failed ValidationFailed",
               "status.startTime"},
};

static const WorkloadKind ray_service = {
    .is_indivisible = true,
    .spec_fields = "rayClusterConfig serveConfig serveConfigV2 serveService upgradeStrategy "
                   "managedBy suspend excludeHeadPodFromServeSvc rayClusterDeletionDelaySeconds "
                   "serviceUnhealthySecondThreshold deploymentUnhealthySecondThreshold",
    .suspend = "spec.rayClusterConfig.suspend",
};

static Value *defaults(Decoder *decoder, const char *json)
{
    return read_json(decoder_state(decoder)->scratch, json);
}

static Sym ray_image(const PodTemplate *head)
{
    FOR_EACH (container, head->spec->containers)
        if (container->role == ROLE_MAIN)
            return container->image;
    return SYM_EMPTY;
}

/* The operator runs its helpers from the head's image. `settings` has the `resources`. */
static void add_to_head(WorkloadDraft *draft, const char *name, Value *settings)
{
    Decoder *decoder = draft->decoder;
    Container helper = {.name = pool_sym(decoder->pool, name),
                        .resources = field_container_resources(decoder, settings),
                        .role = ROLE_MAIN};
    if (!draft_is_sound(draft))
        return;
    PodSet *head = &draft->sets[0];
    helper.image = ray_image(head->template);
    head->template = pod_template_with_container(decoder->pool, head->template, helper);
}

static void read_autoscaling(WorkloadDraft *draft, Value *cluster)
{
    Decoder *decoder = draft->decoder;
    if (!field_bool(decoder, cluster, "enableInTreeAutoscaling", false))
        return;
    if (draft_forbids_resizing(draft))
        field_invalid(decoder, cluster, "enableInTreeAutoscaling",
                      "a kueue managed job should only use autoscaling when workload slicing is "
                      "enabled");
    else
        field_warn(decoder, NULL, cluster, "enableInTreeAutoscaling",
                   "Ray's autoscaler is not simulated: the workers stay as many as they are");
    Value *options = field_map(decoder, cluster, "autoscalerOptions");
    add_to_head(draft, "autoscaler",
                field_any(options, "resources") ? options : defaults(decoder, AUTOSCALER));
}

/* Kueue admits `replicas` as it is written; the operator alone keeps it within its bounds. */
static int64_t count_workers(WorkloadDraft *draft, Value *group)
{
    Decoder *decoder = draft->decoder;
    int64_t replicas = path_count(decoder, group, "replicas", 0);
    int64_t least = path_count(decoder, group, "minReplicas", 0);
    int64_t most = path_count(decoder, group, "maxReplicas", INT32_MAX);
    int64_t hosts = path_count(decoder, group, "numOfHosts", 1);
    bool is_suspended = field_bool(decoder, group, "suspend", false);
    if (!draft_is_queued(draft))
        replicas = is_suspended ? 0 : MAX(MIN(replicas, most), least);
    return replicas * MAX(hosts, 1);
}

static void read_workers(WorkloadDraft *draft, Value *group)
{
    Decoder *decoder = draft->decoder;
    DraftSet set =
        draft_set_at(draft, field_required_sym(decoder, group, "groupName"), group, "template");
    set.count = count_workers(draft, group);
    draft_add_set(draft, value_get(group, "groupName"), set,
                  NODE_LABELS "worker ray.io/group=" SET_NAME);
    fields_known(decoder, group,
                 "groupName replicas minReplicas maxReplicas numOfHosts suspend template priority "
                 "rayStartParams scaleStrategy idleTimeoutSeconds resources labels");
}

static void read_cluster(WorkloadDraft *draft, Value *cluster)
{
    Decoder *decoder = draft->decoder;
    if (!cluster)
        return;
    DraftSet head = draft_set_at(draft, "head", cluster, "headGroupSpec.template");
    draft_add_set(draft, cluster, head, NODE_LABELS "head ray.io/group=headgroup");
    fields_known(decoder, value_get(cluster, "headGroupSpec"),
                 "template rayStartParams serviceType headService enableIngress ingressOptions "
                 "resources labels replicas");
    read_autoscaling(draft, cluster);
    VALUE_FOR_EACH (group, field_bounded(decoder, field_list(decoder, cluster, "workerGroupSpecs")))
        if (field_item(decoder, group))
            read_workers(draft, group);
    fields_known(decoder, cluster, CLUSTER_FIELDS);
}

static void read_cluster_in(WorkloadDraft *draft, const char *key)
{
    Decoder *decoder = draft->decoder;
    read_cluster(draft, field_map(decoder, field_require(decoder, draft->spec, key), NULL));
}

const void *decode_ray_cluster(Decoder *decoder, Value *document, Object *object)
{
    WorkloadDraft draft;
    if (draft_begin(&draft, decoder, document, object, &ray_cluster))
        read_cluster(&draft, draft.spec);
    return draft_finish(&draft);
}

const void *decode_ray_service(Decoder *decoder, Value *document, Object *object)
{
    WorkloadDraft draft;
    if (draft_begin(&draft, decoder, document, object, &ray_service))
        read_cluster_in(&draft, "rayClusterConfig");
    draft.workload.suspend =
        field_bool(decoder, draft.spec, "suspend", false) || draft.workload.suspend;
    return draft_finish(&draft);
}

static Value *submitter_template(WorkloadDraft *draft)
{
    Decoder *decoder = draft->decoder;
    Value *written = field_map(decoder, draft->spec, "submitterPodTemplate");
    if (written)
        return written;
    Doc template = doc_new(decoder_state(decoder)->scratch);
    Doc container = doc_append(template, "spec.containers");
    doc_default(container, SUBMITTER);
    doc_text(container, "name", SUBMITTER_NAME);
    doc_text(container, "image", draft->set_count > 0 ? ray_image(draft->sets[0].template) : "ray");
    doc_text(template, "spec.restartPolicy", "Never");
    return template.map;
}

/* A RayJob that neither has a cluster nor needs a submitter keeps an empty set for that. */
static void add_submitter(WorkloadDraft *draft)
{
    Decoder *decoder = draft->decoder;
    SubmissionMode mode = field_choice(decoder, draft->spec, "submissionMode",
                                       "K8sJobMode HTTPMode InteractiveMode SidecarMode", MODE_JOB);
    if (!draft_is_sound(draft))
        return;
    if (mode == MODE_JOB || draft->set_count == 0) {
        DraftSet set = draft_set_of(draft, "submitter", submitter_template(draft));
        set.count = mode == MODE_JOB;
        draft_add_set(draft, draft->spec, set, NULL);
    } else if (mode == MODE_SIDECAR) {
        add_to_head(draft, SUBMITTER_NAME, defaults(decoder, SUBMITTER));
    }
}

/* Kueue leaves alone a RayJob that runs on a cluster of another's. */
static void use_other_cluster(WorkloadDraft *draft)
{
    if (field_any(draft->spec, "rayClusterSpec") && draft_meets_webhook(draft))
        field_invalid(draft->decoder, draft->spec, "clusterSelector",
                      "a kueue managed job should not use an existing cluster");
    Object *object = draft->object;
    Label *others = SCRATCH_NEW(draft->decoder, Label, object->labels.count);
    size_t count = 0;
    FOR_EACH (label, object->labels)
        if (label->key != SYM_QUEUE_NAME)
            others[count++] = *label;
    object->labels = labels_share(draft->decoder->pool, others, count);
}

static void read_job(WorkloadDraft *draft)
{
    Decoder *decoder = draft->decoder;
    const Value *selector = field_map(decoder, draft->spec, "clusterSelector");
    if (selector && selector->length > 0)
        use_other_cluster(draft);
    else
        read_cluster_in(draft, "rayClusterSpec");
    add_submitter(draft);
    if (!field_bool(decoder, draft->spec, "shutdownAfterJobFinishes", false) &&
        draft_meets_webhook(draft))
        field_invalid(decoder, draft->spec, "shutdownAfterJobFinishes",
                      "a kueue managed job should delete the cluster after finishing");
    if (draft->workload.complete && text_is(draft->document, "status.jobStatus", "FAILED")) {
        draft->workload.complete = false;
        draft->workload.has_failed = true;
    }
}

const void *decode_ray_job(Decoder *decoder, Value *document, Object *object)
{
    WorkloadDraft draft;
    if (draft_begin(&draft, decoder, document, object, &ray_job))
        read_job(&draft);
    return draft_finish(&draft);
}
