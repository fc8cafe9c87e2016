/* extenders.c - `extenders` of either form of scheduler settings. */
#include "manifest/fields/resources.h"
#include "manifest/scheduler/settings.h"

#define DEFAULT_TIMEOUT (5 * SECOND)
#define NANOSECONDS_PER_TICK 1000000

/* A Policy gives it as Go's time.Duration: a count of nanoseconds. */
static Time read_timeout(Decoder *decoder, Value *entry, SettingsForm form)
{
    Time timeout;
    if (form == FORM_POLICY && value_is(value_get(entry, "httpTimeout"), VALUE_NUMBER)) {
        int64_t nanoseconds = field_integer(decoder, entry, "httpTimeout", 0, INT64_MAX, 0);
        timeout = nanoseconds / NANOSECONDS_PER_TICK + (nanoseconds % NANOSECONDS_PER_TICK != 0);
    } else {
        timeout = field_duration(decoder, entry, "httpTimeout", 0);
    }
    return timeout ? timeout : DEFAULT_TIMEOUT;
}

typedef struct {
    GHashTable *names;  /* by any extender so far */
    GPtrArray *ignored; /* those that the scheduler leaves to an extender */
} Managed;

static Syms read_managed_resources(Decoder *decoder, Value *extender, Managed *resources)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    Value *list = field_list(decoder, extender, "managedResources");
    VALUE_FOR_EACH (entry, list) {
        Sym name =
            field_map(decoder, entry, NULL) ? field_required_sym(decoder, entry, "name") : NULL;
        if (!name)
            continue;
        if (!resource_is_extended(name))
            field_error(decoder, entry, "name", "\"%s\" is not an extended resource name", name);
        else if (!g_hash_table_add(resources->names, (void *)name))
            field_error(decoder, entry, "name", "duplicate extender managed resource name");
        g_ptr_array_add(names, (void *)name);
        if (field_bool(decoder, entry, "ignoredByScheduler", false))
            g_ptr_array_add(resources->ignored, (void *)name);
        fields_known(decoder, entry, "name ignoredByScheduler");
    }
    return (Syms)LIST_SHARE(decoder->pool, names->pdata, names->len);
}

static void report_what_is_left_out(Decoder *decoder, Value *entry)
{
    bool preempts = field_sym(decoder, entry, "preemptVerb");
    bool binds = field_sym(decoder, entry, "bindVerb");
    bool has_tls_config = field_map(decoder, entry, "tlsConfig");
    if (decoder->refuses_extenders) {
        field_error(decoder, entry, NULL,
                    "extenders cannot be set through the server: only its seed may name them");
        return;
    }
    if (!decoder->allows_extenders) {
        decoder->left_out_extenders = true;
        field_warn(decoder, NULL, entry, NULL,
                   "extenders are left out: berth calls them only with --allow-extenders");
        return;
    }
    if (preempts)
        field_warn(decoder, NULL, entry, "preemptVerb",
                   "not simulated: the extender has no say in the choice of victims");
    if (binds)
        field_warn(decoder, NULL, entry, "bindVerb", "not simulated: berth binds pods itself");
    if (has_tls_config)
        field_warn(decoder, NULL, entry, "tlsConfig",
                   "not used: berth trusts the system's authorities, or those in $SSL_CERT_FILE, "
                   "and presents no certificate");
}

static Extender read_extender(Decoder *decoder, Value *entry, SettingsForm form, Managed *resources)
{
    Extender extender = {.url_prefix = field_required_sym(decoder, entry, "urlPrefix")};
    extender.filter_verb = field_sym(decoder, entry, "filterVerb");
    extender.prioritize_verb = field_sym(decoder, entry, "prioritizeVerb");
    extender.weight = field_integer(decoder, entry, "weight", 0, INT32_MAX, 0);
    extender.timeout = read_timeout(decoder, entry, form);
    extender.node_cache_capable = field_bool(decoder, entry, "nodeCacheCapable", false);
    extender.ignorable = field_bool(decoder, entry, "ignorable", false);
    extender.managed_resources = read_managed_resources(decoder, entry, resources);
    if (extender.prioritize_verb && !extender.weight)
        field_error(decoder, entry, "weight", "must be positive when there is a prioritizeVerb");
    /* The URL's scheme decides whether TLS is used. */
    field_bool(decoder, entry, form == FORM_POLICY ? "enableHttps" : "enableHTTPS", false);
    report_what_is_left_out(decoder, entry);
    fields_known(decoder, entry,
                 "urlPrefix filterVerb prioritizeVerb preemptVerb bindVerb weight httpTimeout "
                 "nodeCacheCapable ignorable managedResources tlsConfig");
    return extender;
}

const SchedulerConfig *settings_with_extenders(Decoder *decoder, Value *document, SettingsForm form,
                                               Profile *profiles, size_t count)
{
    g_autoptr(GHashTable) managed = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) ignored = g_ptr_array_new();
    Managed resources = {managed, ignored};
    Value *list = field_list(decoder, document, "extenders");
    Extender *read = ARENA_NEW(pool_arena(decoder->pool), Extender, list ? list->length : 0);
    size_t length = 0;
    VALUE_FOR_EACH (entry, list)
        if (field_map(decoder, entry, NULL))
            read[length++] = read_extender(decoder, entry, form, &resources);

    /* kube-scheduler asks those that may be ignored last. */
    Extender *ordered = ARENA_NEW(pool_arena(decoder->pool), Extender, length);
    Extenders extenders = {ordered, 0};
    for (int ignorable = 0; ignorable <= 1 && decoder->allows_extenders; ignorable++)
        for (size_t i = 0; i < length; i++)
            if (read[i].ignorable == ignorable)
                ordered[extenders.count++] = read[i];

    /* As in kube-scheduler, these replace a profile's own list. */
    for (size_t i = 0; i < count && ignored->len; i++)
        profiles[i].ignored_resources =
            (Syms)LIST_SHARE(decoder->pool, ignored->pdata, ignored->len);
    return scheduler_config_new(decoder->pool, profiles, count, extenders);
}
