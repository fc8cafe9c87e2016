/* config.c - the KubeSchedulerConfiguration. */
#include "manifest/fields/kind.h"
#include "manifest/scheduler/settings.h"

const char *suggestion(Decoder *decoder, const char *word, const char *known)
{
    Sym nearest = nearest_word(decoder->pool, word, known);
    return nearest ? pool_sym_printf(decoder->pool, "; did you mean \"%s\"?", nearest) : "";
}

/* The field is only validated, since berth scores every node. */
static void check_percentage(Decoder *decoder, Value *map)
{
    field_integer(decoder, map, "percentageOfNodesToScore", 0, 100, 0);
}

static Profile read_profile(Decoder *decoder, Value *entry, bool is_only)
{
    Profile profile = profile_default(decoder->pool, decoder->plugins);
    if (!is_only || field_any(entry, "schedulerName"))
        profile.name = field_required_sym(decoder, entry, "schedulerName");
    check_percentage(decoder, entry);
    read_plugin_sets(decoder, field_map(decoder, entry, "plugins"), &profile);
    read_plugin_arguments(decoder, field_list(decoder, entry, "pluginConfig"), &profile);
    fields_known(decoder, entry, "schedulerName percentageOfNodesToScore plugins pluginConfig");
    return profile;
}

static GArray *read_profiles(Decoder *decoder, Value *list)
{
    GArray *profiles = g_array_new(FALSE, FALSE, sizeof(Profile));
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    VALUE_FOR_EACH (entry, list) {
        if (!field_map(decoder, entry, NULL))
            continue;
        Profile profile = read_profile(decoder, entry, list->length == 1);
        if (profile.name && !g_hash_table_add(names, (void *)profile.name))
            field_error(decoder, entry, "schedulerName", "Duplicate value: \"%s\"", profile.name);
        g_array_append_val(profiles, profile);
    }
    if (!profiles->len) {
        Profile profile = profile_default(decoder->pool, decoder->plugins);
        g_array_append_val(profiles, profile);
    }
    return profiles;
}

const void *decode_scheduler_config(Decoder *decoder, Value *document, Object *object G_GNUC_UNUSED)
{
    check_percentage(decoder, document);
    g_autoptr(GArray) profiles = read_profiles(decoder, field_list(decoder, document, "profiles"));
    const SchedulerConfig *config = settings_with_extenders(
        decoder, document, FORM_CONFIGURATION, &g_array_index(profiles, Profile, 0), profiles->len);
    fields_known(decoder, document,
                 "apiVersion kind metadata profiles extenders percentageOfNodesToScore parallelism "
                 "leaderElection clientConnection enableProfiling enableContentionProfiling "
                 "podInitialBackoffSeconds podMaxBackoffSeconds delayCacheUntilActive "
                 "healthzBindAddress metricsBindAddress");
    return config;
}
