/* kind_lookup.c - finding a kind by what a manifest or a user calls it. */
#include "manifest/fields/kind.h"

#include "document/words.h"

#include <string.h>

static bool is_in_group(const KindInfo *info, const char *api_version)
{
    const char *slash = api_version ? strchr(api_version, '/') : NULL;
    /* Policy files were written with `apiVersion: v1`, or with none. */
    if (!slash)
        return info->decode == decode_scheduler_policy || (api_version && info->group[0] == '\0');
    size_t length = (size_t)(slash - api_version);
    return strncmp(info->group, api_version, length) == 0 && info->group[length] == '\0';
}

static const KindInfo *find(const char *api_version, const char *name, bool decoded)
{
    FOR_EACH (info, kinds_all())
        if (name && (info->decode != NULL) == decoded && strcmp(info->name, name) == 0 &&
            is_in_group(info, api_version))
            return info;
    return NULL;
}

const KindInfo *kind_find(const char *api_version, const char *name)
{
    return find(api_version, name, true);
}

const KindInfo *kind_find_unread(const char *api_version, const char *name)
{
    return find(api_version, name, false);
}

const KindInfo *kind_find_in_any_group(const char *name)
{
    FOR_EACH (info, kinds_all())
        if (info->decode && strcmp(info->name, name) == 0)
            return info;
    return NULL;
}

bool kind_has_version(const KindInfo *info, const char *api_version)
{
    const char *slash = strchr(api_version, '/');
    return (info->traits & TRAIT_TAUGHT) ||
           word_position(slash ? slash + 1 : api_version, info->versions) >= 0;
}

Sym kind_api_version(Pool *pool, const KindInfo *info)
{
    return pool_sym_printf(pool, "%s%s%.*s", info->group, info->group[0] ? "/" : "",
                           (int)strcspn(info->versions, " "), info->versions);
}

const KindInfo *kind_info(Kind kind, const char *name)
{
    FOR_EACH (info, kinds_all())
        if (info->kind == kind && info->decode && strcmp(info->name, name) == 0)
            return info;
    return NULL;
}

bool kind_is_called(const KindInfo *info, const char *word)
{
    if (g_ascii_strcasecmp(info->name, word) == 0 || g_ascii_strcasecmp(info->plural, word) == 0)
        return true;
    g_autofree char *lower = *info->short_names ? g_ascii_strdown(word, -1) : NULL;
    return lower && word_position(lower, info->short_names) >= 0;
}

const KindInfo *kind_named(const char *word, const char *group)
{
    FOR_EACH (info, kinds_all())
        if (info->decode && (!group || strcmp(info->group, group) == 0) &&
            kind_is_called(info, word))
            return info;
    return NULL;
}

Kind owner_kind(const Owner *owner)
{
    bool is_custom = owner->api_version && api_version_is_custom(owner->api_version);
    const KindInfo *info = is_custom ? kind_find(owner->api_version, owner->kind_name)
                                     : kind_find_in_any_group(owner->kind_name);
    return info ? info->kind : is_custom ? KIND_WORKLOAD : KIND_OTHER;
}

bool kind_can_be_taught(const char *api_version, const char *name)
{
    if (!api_version_is_custom(api_version) || g_str_has_prefix(api_version, BERTH_GROUP "/"))
        return false;
    FOR_EACH (info, kinds_all())
        if (info->plural && g_ascii_strcasecmp(info->name, name) == 0 &&
            is_in_group(info, api_version))
            return false;
    return true;
}

Sym kind_guess_plural(Pool *pool, const char *kind_name)
{
    g_autofree char *word = g_ascii_strdown(kind_name, -1);
    if (g_str_has_suffix(word, "y"))
        return pool_sym_printf(pool, "%.*sies", (int)strlen(word) - 1, word);
    return pool_sym_printf(pool, "%s%s", word, g_str_has_suffix(word, "s") ? "es" : "s");
}
