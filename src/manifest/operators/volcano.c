/* volcano.c - Volcano's Job: a pod set for each task, with the defaults of its webhook. */
#include "document/doc.h"
#include "manifest/operators/draft.h"
#include "manifest/operators/paths.h"

static const WorkloadKind volcano_job = {
    .is_gang = true,
    .labels = "volcano.sh/task-spec=" SET_NAME,
    .name_label = "volcano.sh/job-name",
    .spec_fields = "schedulerName minAvailable volumes tasks policies plugins runningEstimate "
                   "queue maxRetry ttlSecondsAfterFinished priorityClassName minSuccess "
                   "networkTopology",
    .time_to_live = "spec.ttlSecondsAfterFinished",
    .priority_class = "spec.priorityClassName",
    .status = {"status.state.phase", "Completed Completing",
               "Failed Aborted Aborting Terminated Terminating", NULL},
};

/* What the template leaves open, the Job decides. */
static const PodTemplate *complete_template(WorkloadDraft *draft, DraftSet set, Sym scheduler)
{
    PodTemplate template = *set.template;
    const char *own = text_at(set.source, "spec.schedulerName");
    if (!own || !*own)
        template.scheduler_name = scheduler;
    if (!template.priority_class)
        template.priority_class = draft->grouping.priority_class;
    return pod_template_share(draft->decoder->pool, template, template.spec);
}

/* Gives the task's minAvailable. */
static int64_t read_task(WorkloadDraft *draft, Value *task, unsigned position, Sym scheduler)
{
    Decoder *decoder = draft->decoder;
    DraftSet set = draft_set_at(draft, field_text(decoder, task, "name"), task, "template");
    if (!set.name)
        set.name = pool_sym_printf(decoder->pool, "default%u", position);
    set.count = path_count(decoder, task, "replicas", 0);
    if (set.template)
        set.template = complete_template(draft, set, scheduler);
    draft_add_set(draft, task, set, NULL);
    int64_t least = path_count(decoder, task, "minAvailable", set.count);
    if (least > set.count)
        field_invalid(decoder, task, "minAvailable", "must not be greater than `replicas`");
    fields_known(decoder, task,
                 "name replicas minAvailable template policies topologyPolicy maxRetry dependsOn "
                 "partitionPolicy");
    return least;
}

static void read_min_available(WorkloadDraft *draft, int64_t of_tasks)
{
    int64_t all = 0;
    for (unsigned i = 0; i < draft->set_count; i++)
        all += draft->sets[i].count;
    int64_t least = path_count(draft->decoder, draft->spec, "minAvailable", 0);
    if (least > all)
        field_invalid(draft->decoder, draft->spec, "minAvailable",
                      "must not be greater than the total replicas of the tasks");
    least = least > 0 ? least : of_tasks;
    draft->gang.min_available = least < all ? MAX(least, 1) : 0;
}

static void read_tasks(WorkloadDraft *draft)
{
    Decoder *decoder = draft->decoder;
    Sym scheduler = field_sym(decoder, draft->spec, "schedulerName");
    scheduler = scheduler ? scheduler : pool_sym(decoder->pool, "volcano");
    Value *tasks = field_list(decoder, field_require(decoder, draft->spec, "tasks"), NULL);
    unsigned position = 0;
    int64_t least = 0;
    VALUE_FOR_EACH (task, field_bounded(decoder, tasks))
        if (field_item(decoder, task))
            least += read_task(draft, task, position++, scheduler);
    if (draft_is_sound(draft))
        read_min_available(draft, least);
}

const void *decode_volcano_job(Decoder *decoder, Value *document, Object *object)
{
    WorkloadDraft draft;
    if (draft_begin(&draft, decoder, document, object, &volcano_job))
        read_tasks(&draft);
    return draft_finish(&draft);
}
