/* render_cron_job.c - a CronJob's status, and what its Jobs say of it. */
#include "server/kube/render.h"

static void render_reference(const Api *api, const StoredObject *stored, Doc reference)
{
    const Object *object = stored->object;
    ApiObjectRef ref = {.identity = {SERIES_OBJECT, stored->serial}, .object = object};
    doc_text(reference, "apiVersion", object->api_version);
    doc_text(reference, "kind", object->kind_name);
    doc_text(reference, "name", object->name);
    doc_text(reference, "uid", render_uid(api, &ref, reference.arena));
}

void render_cron_job(const Rendering *rendering)
{
    const Engine *engine = api_engine(rendering->api);
    const CronJobStatus *known = engine_object_status(engine, rendering->ref->object);
    if (!known)
        return;
    drop_at(rendering->doc.map, "status");
    Doc status = doc_in(rendering->doc, "status");
    g_autoptr(GPtrArray) jobs = engine_active_jobs(engine, rendering->ref->object);
    for (guint i = 0; i < jobs->len; i++) {
        Doc reference = doc_append(status, "active");
        render_reference(rendering->api, jobs->pdata[i], reference);
        doc_text(reference, "namespace", rendering->ref->object->ns);
    }
    doc_time(status, "lastScheduleTime", known->runs.last_schedule);
    doc_time(status, "lastSuccessfulTime", known->runs.last_success);
}

void render_cron_job_as_owner(const Rendering *rendering)
{
    const Object *job = rendering->ref->object;
    Target target = owner_target(job, KIND_CRON_JOB, job->cluster);
    const StoredObject *owner = engine_object(api_engine(rendering->api), &target, NULL);
    Value *reference =
        item_with(value_at(rendering->doc.map, "metadata.ownerReferences"), "controller", "true");
    if (owner && reference && !text_at(reference, "uid"))
        render_reference(rendering->api, owner, (Doc){rendering->doc.arena, reference});
}
