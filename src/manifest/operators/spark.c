/* spark.c - SparkApplication: the pods that spark-submit makes and the operator's webhook amends.
 * Each role's template is written out, and then read like any other. */
#include "manifest/fields/decoder_state.h"
#include "manifest/operators/draft.h"
#include "manifest/operators/paths.h"
#include "manifest/operators/spark_settings.h"

#include <string.h>

static const WorkloadKind spark_application = {
    .is_gang = true,
    .labels = "spark-role=" SET_NAME " sparkoperator.k8s.io/launched-by-spark-operator=true",
    .name_label = "sparkoperator.k8s.io/app-name",
    .spec_fields = "type sparkVersion mode proxyUser image imagePullPolicy imagePullSecrets "
                   "mainClass mainApplicationFile arguments sparkConf hadoopConf sparkConfigMap "
                   "hadoopConfigMap volumes driver executor deps restartPolicy nodeSelector "
                   "failureRetries retryInterval pythonVersion memoryOverheadFactor monitoring "
                   "batchScheduler batchSchedulerOptions timeToLiveSeconds sparkUIOptions "
                   "driverIngressOptions dynamicAllocation suspend",
    .suspend = "spec.suspend",
    .time_to_live = "spec.timeToLiveSeconds",
    .priority_class = "spec.batchSchedulerOptions.priorityClassName",
    .status = {"status.applicationState.state", "COMPLETED", "FAILED SUBMISSION_FAILED",
               "status.lastSubmissionAttemptTime"},
};

static const char role_fields[] =
    "template cores coreRequest coreLimit memory memoryLimit memoryOverhead gpu image instances "
    "configMaps secrets env envVars envFrom envSecretKeyRefs labels annotations volumeMounts "
    "affinity tolerations podSecurityContext securityContext schedulerName sidecars initContainers "
    "hostNetwork nodeSelector dnsConfig terminationGracePeriodSeconds serviceAccount hostAliases "
    "shareProcessNamespace podName javaOptions lifecycle kubernetesMaster serviceAnnotations "
    "serviceLabels ports priorityClassName deleteOnTermination";

/* The copy keeps the original's parent, so that a problem in it is reported with that path. */
static void graft(Doc map, const char *key, const Value *written)
{
    if (written)
        value_set(map.map, key, value_copy(map.arena, written))->parent = written->parent;
}

static void graft_entries(Doc doc, const char *path, const Value *map)
{
    VALUE_FOR_EACH (entry, map)
        graft(doc_in(doc, path), entry->key, entry);
}

/* Likewise, the copies count their positions in a stand-in for the written list. */
static void append_items(Doc doc, const char *path, const Value *list)
{
    if (!list)
        return;
    Value *written = value_new(doc.arena, VALUE_LIST);
    written->key = list->key;
    written->parent = list->parent;
    VALUE_FOR_EACH (item, list) {
        Value *copy = value_append(doc_list(doc, path), value_copy(doc.arena, item));
        copy->parent = written;
        written->first = written->first ? written->first : copy;
    }
}

/* Such properties hold one entry each, under the rest of their name. */
static void graft_properties(const SparkRole *role, Doc doc, const char *path, const char *prefix)
{
    VALUE_FOR_EACH (property, role->properties)
        if (g_str_has_prefix(property->key, prefix))
            graft(doc_in(doc, path), property->key + strlen(prefix), property);
}

static const Value *image_of(const SparkRole *role)
{
    const Value *choices[] = {field_any(role->fields, "image"),
                              spark_property(role, "spark.kubernetes.%s.container.image"),
                              field_any(role->application, "image"),
                              spark_property(role, "spark.kubernetes.container.image")};
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++)
        if (choices[i])
            return choices[i];
    return NULL;
}

/* Spark takes over the template's container of its own name, or else the first. */
static void write_container(const SparkRole *role, Doc pod)
{
    const char *name = arena_printf(pod.arena, "spark-kubernetes-%s", role->name);
    Value *containers = doc_list(pod, "containers");
    Doc container = {pod.arena, item_with(containers, "name", name)};
    if (!container.map)
        container.map = value_is(containers->first, VALUE_MAP) ? containers->first
                                                               : doc_append(pod, "containers").map;
    doc_text(container, "name", name);
    graft(container, "image", image_of(role));
    if (!value_get(container.map, "image")) /* the operator's spark-defaults.conf may name it */
        doc_text(container, "image", "spark");
    spark_write_resources(role, doc_in(container, "resources"));
}

static void write_placement(const SparkRole *role, Doc pod)
{
    static const char *const taken[] = {"affinity", "schedulerName", "priorityClassName",
                                        "hostNetwork", "terminationGracePeriodSeconds"};
    Decoder *decoder = role->decoder;
    graft(pod, "schedulerName", spark_property(role, "spark.kubernetes.scheduler.name"));
    if (text_is(role->application, "batchScheduler", "volcano"))
        doc_text(pod, "schedulerName", "volcano");
    for (size_t i = 0; i < G_N_ELEMENTS(taken); i++)
        graft(pod, taken[i], field_any(role->fields, taken[i]));
    graft_properties(role, pod, "nodeSelector", "spark.kubernetes.node.selector.");
    graft_entries(pod, "nodeSelector", field_map(decoder, role->application, "nodeSelector"));
    graft_properties(role, pod, "nodeSelector",
                     arena_printf(pod.arena, "spark.kubernetes.%s.node.selector.", role->name));
    graft_entries(pod, "nodeSelector", field_map(decoder, role->fields, "nodeSelector"));
    append_items(pod, "tolerations", field_list(decoder, role->fields, "tolerations"));
}

/* Writing into the template would replace any of these that has the wrong type. */
static void check_template(Decoder *decoder, Value *template)
{
    field_map(decoder, field_map(decoder, template, "metadata"), "labels");
    Value *pod = field_map(decoder, template, "spec");
    field_list(decoder, pod, "containers");
}

static Value *write_template(const SparkRole *role)
{
    Decoder *decoder = role->decoder;
    Arena *arena = decoder_state(decoder)->scratch;
    Value *written = field_section(decoder, role->fields, "template");
    check_template(decoder, written);
    Doc template = {arena, value_copy(arena, written)};
    template.map->key = written->key;
    template.map->parent = role->fields;
    graft_properties(role, template, "metadata.labels",
                     arena_printf(arena, "spark.kubernetes.%s.label.", role->name));
    graft_entries(template, "metadata.labels", field_map(decoder, role->fields, "labels"));
    graft_entries(template, "metadata.annotations",
                  field_map(decoder, role->fields, "annotations"));
    Doc pod = doc_in(template, "spec");
    doc_text(pod, "restartPolicy", "Never");
    write_container(role, pod);
    append_items(pod, "containers", field_list(decoder, role->fields, "sidecars"));
    append_items(pod, "initContainers", field_list(decoder, role->fields, "initContainers"));
    write_placement(role, pod);
    return template.map;
}

static void add_role(WorkloadDraft *draft, const SparkRole *role, int64_t count)
{
    DraftSet set = draft_set_of(draft, role->name, write_template(role));
    set.count = count;
    draft_add_set(draft, role->fields, set, NULL);
    fields_known(draft->decoder, role->fields, role_fields);
}

static void check_allocation(WorkloadDraft *draft, const SparkRole *executor)
{
    Decoder *decoder = draft->decoder;
    if (!spark_allocates_dynamically(executor))
        return;
    if (draft_forbids_resizing(draft) && text_is(draft->spec, "dynamicAllocation.enabled", "true"))
        field_invalid(
            decoder, value_get(draft->spec, "dynamicAllocation"), "enabled",
            "a kueue managed job can use dynamicAllocation only when it is an elastic job");
    else
        field_warn(decoder, NULL, draft->spec, "dynamicAllocation",
                   "not simulated: the executors stay as many as at the start");
}

static void read_roles(WorkloadDraft *draft)
{
    Decoder *decoder = draft->decoder;
    Value *spec = draft->spec;
    if (field_choice(decoder, spec, "mode", "cluster client in-cluster-client", 0) > 0 &&
        draft_meets_webhook(draft))
        field_invalid(decoder, spec, "mode",
                      "only Cluster mode is supported for a kueue managed job");
    Value *properties = field_bounded(decoder, field_map(decoder, spec, "sparkConf"));
    SparkRole driver = {decoder, spec, properties, "driver",
                        field_section(decoder, spec, "driver")};
    SparkRole executor = driver;
    executor.name = "executor";
    executor.fields = field_section(decoder, spec, "executor");
    add_role(draft, &driver, 1);
    if (draft_is_sound(draft)) /* the two share many settings, which are refused once */
        add_role(draft, &executor, spark_initial_executors(&executor));
    if (draft_is_sound(draft))
        check_allocation(draft, &executor);
}

const void *decode_spark_application(Decoder *decoder, Value *document, Object *object)
{
    WorkloadDraft draft;
    if (draft_begin(&draft, decoder, document, object, &spark_application) &&
        field_require(decoder, document, "spec"))
        read_roles(&draft);
    return draft_finish(&draft);
}
