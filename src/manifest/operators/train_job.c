/* train_job.c - TrainJob and its runtimes. A TrainJob is the JobSet of its runtime, as amended by
 * its own patches and its `trainer`. */
#include "document/doc.h"
#include "document/patch.h"
#include "document/reader.h"
#include "document/strategic.h"
#include "manifest/fields/decoder_state.h"
#include "manifest/fields/definitions.h"
#include "manifest/operators/declared.h"
#include "manifest/operators/gang_policies.h"
#include "manifest/operators/job_set.h"
#include "manifest/operators/paths.h"
#include "util/json_writer.h"

#define JOBS "template.spec.replicatedJobs"
#define NODE "node" /* the name of the Job, and of the container, that trains */

static const WorkloadKind train_job = {
    .is_gang = true,
    .name_label = JOB_SET_NAME_LABEL,
    .spec_fields = "runtimeRef initializer trainer runtimePatches podTemplateOverrides "
                   "podSpecOverrides labels annotations suspend activeDeadlineSeconds managedBy",
    .suspend = "spec.suspend",
    .deadline = "spec.activeDeadlineSeconds",
    .status = {.succeeded = "Complete", .failed = "Failed"},
};

static const WorkloadKind training_runtime = {.spec_fields = "mlPolicy podGroupPolicy template"};

static bool is_trainer(const Value *job)
{
    const Value *labels = value_at(job, "template.metadata.labels");
    const Value *step = value_get(labels, "trainer.kubeflow.org/trainjob-ancestor-step");
    return g_strcmp0(value_text(step), "trainer") == 0;
}

static Value *node_container(const Value *job)
{
    return item_with(value_at(job, "template.spec.template.spec.containers"), "name", NODE);
}

static void add_jobs(WorkloadDraft *draft, Value *runtime)
{
    Decoder *decoder = draft->decoder;
    if (field_list(decoder, path_require(decoder, runtime, JOBS), NULL))
        draft_follow_rules(draft, value_get(runtime, "template"), job_set_kind.pod_sets);
    if (draft_is_sound(draft))
        gang_policy_read_job_set(draft, value_at(runtime, "template.spec"));
}

/* Its spec is the JSON of its `spec`. It may leave the trainer's image to each TrainJob. */
const void *decode_training_runtime(Decoder *decoder, Value *document, Object *object)
{
    Arena *arena = decoder_state(decoder)->scratch;
    WorkloadDraft draft;
    if (!draft_begin(&draft, decoder, document, object, &training_runtime))
        return NULL;
    path_count(decoder, draft.spec, "mlPolicy.numNodes", 1);
    Value *runtime = value_copy(arena, draft.spec);
    runtime->key = "spec";
    runtime->parent = document;
    VALUE_FOR_EACH (job, value_at(runtime, JOBS))
        if (is_trainer(job) && node_container(job))
            doc_default((Doc){arena, node_container(job)}, "{\"image\": \"trainer\"}");
    add_jobs(&draft, runtime);
    if (!draft_finish(&draft))
        return NULL;
    g_autofree char *json = value_to_json(draft.spec);
    return pool_sym(decoder->pool, json);
}

static void forget_lines(Value *value)
{
    value->line = value->column = 0;
    VALUE_FOR_EACH (child, value)
        forget_lines(child);
}

/* A problem in it is reported below spec.runtimeRef. */
static Value *copy_runtime(const WorkloadDraft *draft, const Object *definition)
{
    Value *runtime = read_json(decoder_state(draft->decoder)->scratch, definition->spec);
    forget_lines(runtime);
    runtime->key = "spec";
    runtime->parent = value_get(draft->spec, "runtimeRef");
    return runtime;
}

/* `target` has the name of a Job, and `path` leads from that to what is patched. */
static void patch_job(Decoder *decoder, Value *runtime, Value *target, const char *path,
                      const Value *patch)
{
    Sym name = field_item(decoder, target) ? field_required_sym(decoder, target, "name") : NULL;
    Doc job = {decoder_state(decoder)->scratch,
               name ? item_with(value_at(runtime, JOBS), "name", name) : NULL};
    if (name && !job.map)
        field_invalid(decoder, target, "name", "the runtime has no replicated Job of this name");
    if (!job.map || !patch)
        return;
    g_autoptr(GError) error = NULL;
    const Value *patched = patch_strategic(job.arena, doc_in(job, path).map, patch, &error);
    if (patched)
        doc_put(job, path, patched);
    else
        field_invalid(decoder, patch, NULL, error->message);
}

static void apply_runtime_patch(Decoder *decoder, Value *runtime, Value *patch)
{
    Value *jobs = field_list(decoder, path_get(decoder, patch, "trainingRuntimeSpec." JOBS), NULL);
    VALUE_FOR_EACH (job, field_bounded(decoder, jobs))
        patch_job(decoder, runtime, job, "template", field_map(decoder, job, "template"));
}

/* Trainer 2.1 has these in place of runtimePatches. */
static void apply_template_override(Decoder *decoder, Value *runtime, Value *override)
{
    Doc patch = doc_new(decoder_state(decoder)->scratch);
    doc_put(patch, "metadata", field_map(decoder, override, "metadata"));
    doc_put(patch, "spec", field_map(decoder, override, "spec"));
    VALUE_FOR_EACH (job, field_bounded(decoder, field_list(decoder, override, "targetJobs")))
        patch_job(decoder, runtime, job, "template.spec.template", patch.map);
}

/* Trainer 2.0 has these. */
static void apply_spec_override(Decoder *decoder, Value *runtime, Value *override)
{
    Value *patch = value_copy(decoder_state(decoder)->scratch, override);
    drop_at(patch, "targetJobs");
    VALUE_FOR_EACH (job, field_bounded(decoder, field_list(decoder, override, "targetJobs")))
        patch_job(decoder, runtime, job, "template.spec.template.spec", patch);
}

static void apply_patches(WorkloadDraft *draft, Value *runtime)
{
    static const struct {
        const char *key;
        void (*apply)(Decoder *decoder, Value *runtime, Value *item);
    } forms[] = {{"podSpecOverrides", apply_spec_override},
                 {"podTemplateOverrides", apply_template_override},
                 {"runtimePatches", apply_runtime_patch}};
    Decoder *decoder = draft->decoder;
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        VALUE_FOR_EACH (item,
                        field_bounded(decoder, field_list(decoder, draft->spec, forms[i].key)))
            if (field_item(decoder, item))
                forms[i].apply(decoder, runtime, item);
}

static int64_t count_at(const Value *root, const char *path)
{
    return text_at(root, path) ? integer_at(root, path) : 1;
}

/* The pods of one Job. `nodes` is the TrainJob's numNodes, or -1. */
static int64_t count_nodes(const Value *runtime, const Value *job, int64_t nodes)
{
    const Value *policy = value_get(runtime, "mlPolicy"), *mpi = value_get(policy, "mpi");
    if (nodes >= 0 && mpi && text_is(job, "name", NODE))
        return text_is(mpi, "runLauncherAsNode", "true") ? MAX(nodes - 1, 1) : nodes;
    if (nodes >= 0 && !mpi && is_trainer(job))
        return nodes;
    return policy && is_trainer(job) ? count_at(policy, "numNodes")
                                     : count_at(job, "template.spec.parallelism");
}

static void apply_trainer(Doc job, const Value *runtime, const Value *trainer, int64_t nodes)
{
    int64_t count = count_nodes(runtime, job.map, nodes);
    doc_integer(job, "template.spec.parallelism", count);
    doc_integer(job, "template.spec.completions", count);
    if (is_trainer(job.map))
        doc_integer(job, "replicas", 1);
    Doc container = {job.arena, node_container(job.map)};
    if (!container.map)
        return;
    if (is_trainer(job.map) && text_at(trainer, "image"))
        doc_put(container, "image", value_get(trainer, "image"));
    const Value *resources = value_get(trainer, "resourcesPerNode");
    bool trains =
        is_trainer(job.map) || (text_is(job.map, "name", NODE) &&
                                text_is(runtime, "mlPolicy.mpi.runLauncherAsNode", "true"));
    if (trains && value_is(resources, VALUE_MAP))
        doc_put(container, "resources",
                patch_merge(job.arena, doc_in(container, "resources").map, resources));
}

static const Object *find_runtime(const WorkloadDraft *draft)
{
    Decoder *decoder = draft->decoder;
    Value *reference = field_section(decoder, draft->spec, "runtimeRef");
    field_required_sym(decoder, reference, "name");
    field_choice(decoder, reference, "kind", "ClusterTrainingRuntime TrainingRuntime", 0);
    field_choice(decoder, reference, "apiGroup", "trainer.kubeflow.org", 0);
    fields_known(decoder, reference, "name kind apiGroup");
    return draft_is_sound(draft) ? definitions_use_runtime(decoder, draft->document, draft->object)
                                 : NULL;
}

static void read_jobs(WorkloadDraft *draft)
{
    Decoder *decoder = draft->decoder;
    const Object *definition = find_runtime(draft);
    if (!definition)
        return;
    Value *runtime = copy_runtime(draft, definition);
    Value *trainer = field_map(decoder, draft->spec, "trainer");
    int64_t nodes = path_count(decoder, trainer, "numNodes", -1);
    field_text(decoder, trainer, "image");
    field_map(decoder, trainer, "resourcesPerNode");
    fields_known(decoder, trainer,
                 "image command args env numNodes resourcesPerNode numProcPerNode");
    apply_patches(draft, runtime);
    VALUE_FOR_EACH (job, value_at(runtime, JOBS))
        apply_trainer((Doc){decoder_state(decoder)->scratch, job}, runtime, trainer, nodes);
    add_jobs(draft, runtime);
}

const void *decode_train_job(Decoder *decoder, Value *document, Object *object)
{
    WorkloadDraft draft;
    if (draft_begin(&draft, decoder, document, object, &train_job))
        read_jobs(&draft);
    return draft_finish(&draft);
}
