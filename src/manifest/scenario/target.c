/* target.c - the text form of an object's identity. */
#include "manifest/fields/kind.h"
#include "manifest/scenario/command.h"
#include "manifest/scenario/input.h"
#include "util/error.h"

#include <string.h>

#define ANY_OTHER_GROUP "custom"

/* As kubectl names kinds: "deploy", "deployments.apps", "Deployment". */
static const KindInfo *find_kind(const char *word, const char *group)
{
    if (g_ascii_strcasecmp(word, "binding") == 0 || g_ascii_strcasecmp(word, "bindings") == 0)
        word = "ResourceBinding";
    return kind_named(word, group);
}

bool target_parse(Pool *pool, const char *text, Target *target, GError **error)
{
    text = text ? text : "";
    g_auto(GStrv) parts = g_strsplit(text, "/", 4);
    guint count = g_strv_length(parts);
    if (count < 2 || count > 3 || g_strv_contains((const char *const *)parts, "") || *text == '.')
        return refuse(error, ERROR_INVALID, "\"%.200s\" is not kind/name or kind/namespace/name",
                      text);
    char *group = strchr(parts[0], '.');
    if (group)
        *group++ = '\0';
    const KindInfo *info = find_kind(parts[0], group);
    bool namespaced = info && (info->traits & TRAIT_NAMESPACED);
    if (info && !namespaced && count == 3)
        return refuse(error, ERROR_INVALID, "a %s has no namespace: write %s/%.200s", info->name,
                      parts[0], parts[2]);
    Sym implied = namespaced ? SYM_DEFAULT : NULL;
    *target = (Target){.kind = info ? info->kind : KIND_OTHER,
                       .kind_name = pool_sym(pool, info ? info->name : parts[0]),
                       .ns = count == 3 ? pool_sym(pool, parts[1]) : implied,
                       .name = pool_sym(pool, parts[count - 1])};
    if (group && strcmp(group, ANY_OTHER_GROUP) != 0)
        target->api_version = pool_sym_printf(pool, "%s/", group);
    else if (info && info != find_kind(info->name, NULL)) /* a short name, such as vcjob */
        target->api_version = kind_api_version(pool, info);
    return true;
}

/* A bare name means the first kind that has it, so any other needs a group. */
static const char *group_text(Arena *arena, const Target *target)
{
    const char *version = target->api_version;
    if (version && kind_is_generic(target->kind) && api_version_is_custom(version))
        return arena_printf(arena, ".%.*s", (int)strcspn(version, "/"), version);
    const KindInfo *own = kind_info(target->kind, target->kind_name);
    if (find_kind(target->kind_name, NULL) == own)
        return "";
    return arena_printf(arena, ".%s", own ? own->group : ANY_OTHER_GROUP);
}

const char *target_text(Arena *arena, const Target *target)
{
    return arena_printf(arena, "%s%s/%s%s%s", target->kind_name, group_text(arena, target),
                        target->ns ? target->ns : "", target->ns ? "/" : "", target->name);
}
