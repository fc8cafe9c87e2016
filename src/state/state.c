#include "state/state.h"

void state_init_catalogs(Engine *engine)
{
    catalog_init(&engine->catalog);
    engine->members_by_name = g_hash_table_new(NULL, NULL);
    policy_index_init(&engine->intake.policies);
    policy_index_init(&engine->intake.overrides);
    engine->intake.changes = g_array_new(FALSE, FALSE, sizeof(ObjectChange));
    engine->intake.cron_jobs = label_files_new();
    engine->intake.restless_cron_jobs = g_hash_table_new(NULL, NULL);
    engine->intake.numbered_pods = g_hash_table_new(NULL, NULL);
}

void state_clear_catalogs(Engine *engine)
{
    catalog_clear(&engine->catalog);
    g_hash_table_unref(engine->members_by_name);
    g_clear_pointer(&engine->arrivals_by_name, g_hash_table_unref);
    policy_index_clear(&engine->intake.policies);
    policy_index_clear(&engine->intake.overrides);
    g_array_unref(engine->intake.changes);
    label_files_free(engine->intake.cron_jobs);
    g_hash_table_unref(engine->intake.restless_cron_jobs);
    g_hash_table_unref(engine->intake.numbered_pods);
    g_slist_free(engine->templates.default_classes);
    label_files_free(engine->templates.dependents);
}

uint64_t emit(Engine *engine, Event event)
{
    engine->seq++;
    if (event.pod)
        event.pod->work->binding->status.pods_revision = engine->seq;
    if (engine->options.on_event) {
        event.seq = engine->seq;
        event.at = engine->now;
        engine->options.on_event(&event, engine->options.context);
    }
    return engine->seq;
}

void timer_set(Engine *engine, TimerKind kind, HeapKey *timer, Time at)
{
    timer->time = at == NEVER ? NEVER : MAX(at, engine->now);
    engine->may_have_due_timer |= at <= engine->now;
    if (at != NEVER)
        heap_put(&engine->timers[kind], timer);
    else if (timer->slot)
        heap_remove(&engine->timers[kind], timer);
}

void warn(Engine *engine, const char *cause, const Object *object, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    problems_warn(engine->decoder->problems, cause, object->place, OBJECT_FORMAT ": %s",
                  OBJECT_ARGS(object), text);
}
