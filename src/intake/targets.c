#include "intake/targets.h"

#include "manifest/fields/definitions.h"
#include "state/lookup.h"
#include "state/state.h"
#include "util/error.h"

#include <string.h>

typedef struct {
    const Transaction *transaction;
    Engine *engine;
    Target asked;
    GArray *found; /* Target: those of the possible ones that exist */
} Search;

/* It may be yet to arrive, or be in several members. */
static bool exists(const Search *search, const Target *target)
{
    const Transaction *transaction = search->transaction;
    g_autoptr(GError) present = NULL;
    g_autoptr(GError) arriving = NULL;
    return lookup_entry(search->engine, transaction_changes(transaction), target, &present) ||
           present->code != ERROR_NOT_FOUND ||
           lookup_arrival(search->engine, draft_changes(&transaction->arrivals), target,
                          &arriving) ||
           arriving->code != ERROR_NOT_FOUND;
}

static void add(Search *search, Target target)
{
    for (guint i = 0; i < search->found->len; i++)
        if (api_versions_share_group(g_array_index(search->found, Target, i).api_version,
                                     target.api_version))
            return;
    g_array_append_val(search->found, target);
}

static Target as_of_kind(const Search *search, const KindInfo *info)
{
    Target target = search->asked;
    target.kind = info->kind;
    target.kind_name = pool_sym(search->engine->pool, info->name);
    target.api_version = kind_api_version(search->engine->pool, info);
    if (!target.ns && (info->traits & TRAIT_NAMESPACED))
        target.ns = SYM_DEFAULT;
    return target;
}

static void try_kind(Search *search, const KindInfo *info)
{
    Target target = as_of_kind(search, info);
    const Entry *stored =
        lookup_stored_version(search->engine, transaction_changes(search->transaction), &target);
    if (exists(search, &target))
        add(search, target);
    else if (stored)
        add(search, object_target(stored->stored.object, target.cluster));
}

static void try_stored(Search *search, const Catalog *catalog)
{
    FOR_EACH_NAMESAKE (entry, catalog, &search->asked) {
        Target target = object_target(entry->stored.object, search->asked.cluster);
        if (exists(search, &target))
            add(search, target);
    }
}

static bool may_mean(const Search *search, const KindInfo *info)
{
    const Target *asked = &search->asked;
    return info->decode && kind_is_called(info, asked->kind_name) &&
           (!asked->api_version ||
            api_versions_share_group(asked->api_version,
                                     kind_api_version(search->engine->pool, info)));
}

static bool refuse_ambiguous(const Search *search, GError **error)
{
    g_autoptr(GString) choices = g_string_new(NULL);
    for (guint i = 0; i < search->found->len; i++) {
        const Target *target = &g_array_index(search->found, Target, i);
        g_string_append_printf(choices, "%s%s.%.*s", i ? " or " : "", target->kind_name,
                               (int)strcspn(target->api_version, "/"), target->api_version);
    }
    return refuse(error, ERROR_CONFLICT, "%s/%s is ambiguous; write its kind as %s",
                  search->asked.kind_name, search->asked.name, choices->str);
}

static bool may_have_rivals(const Target *target)
{
    if (kind_may_be_stored(target->kind) || target->kind == KIND_OTHER)
        return true;
    return kind_is_workload(target->kind) && target->kind != KIND_POD && !target->api_version;
}

/* As for kubectl, a bare name means the first built-in kind that has it, if that object exists. */
bool target_resolve(const Transaction *transaction, Target *target, GError **error)
{
    if (!may_have_rivals(target))
        return true;
    Engine *engine = transaction->draft.engine;
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Target));
    g_autoptr(GArray) taught = definitions_taught_kinds(engine->decoder);
    Search search = {transaction, engine, *target, found};
    if (target->kind == KIND_OTHER) {
        try_stored(&search, transaction_changes(transaction));
        try_stored(&search, &engine->catalog);
    } else {
        FOR_EACH (info, kinds_all())
            if (found->len == 0 && may_mean(&search, info))
                try_kind(&search, info);
    }
    bool is_settled = target->kind != KIND_OTHER && found->len > 0;
    for (guint i = 0; !is_settled && i < taught->len; i++) {
        const KindInfo *info = &g_array_index(taught, KindInfo, i);
        if (!may_mean(&search, info))
            continue;
        try_kind(&search, info);
        if (target->kind == KIND_OTHER) /* so that a refusal names the kind */
            *target = as_of_kind(&search, info);
    }
    if (found->len == 1)
        *target = g_array_index(found, Target, 0);
    return found->len <= 1 || refuse_ambiguous(&search, error);
}
