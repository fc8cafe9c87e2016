#include "manifest/kubernetes/time_zones.h"

#include "document/words.h"
#include "manifest/fields/decoder_state.h"
#include "util/error.h"

/* As the API server has them; so no name leads out of the database. */
static bool is_zone_name(const char *name)
{
    return g_regex_match_simple(
        "\\A((?!-|\\.\\.?/)[\\w.+-]{1,14}/)*(?!-|\\.\\.?\\z)[\\w.+-]{1,14}\\z", name, G_REGEX_RAW,
        0);
}

/* GLib is given a path, as it would read a name such as ABC5 as a rule. */
static GTimeZone *load(const char *name, GError **error)
{
    const char *folder = g_getenv("TZDIR") ? g_getenv("TZDIR") : "/usr/share/zoneinfo";
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GTimeZone *zone = is_zone_name(name) ? g_time_zone_new_identifier(path) : NULL;
    if (!zone && !g_file_test(folder, G_FILE_TEST_IS_DIR))
        refuse(error, ERROR_INVALID, "there are no time zones in %s: install tzdata", folder);
    else if (!zone)
        refuse(error, ERROR_INVALID, "unknown time zone; it must be a name such as Europe/Paris");
    return zone;
}

bool time_zone_find(Decoder *decoder, const char *name, GTimeZone **zone, GError **error)
{
    *zone = NULL;
    if (word_position(name, "UTC Etc/UTC") >= 0)
        return true;
    if (g_ascii_strcasecmp(name, "Local") == 0 || g_str_equal(name, "localtime"))
        return refuse(error, ERROR_INVALID, "must be an explicit time zone, such as Europe/Paris");
    GHashTable *zones = decoder_state(decoder)->time_zones;
    Sym key = pool_sym(decoder->pool, name);
    *zone = g_hash_table_lookup(zones, key);
    if (!*zone && (*zone = load(name, error)))
        g_hash_table_insert(zones, (void *)key, *zone);
    return *zone != NULL;
}
