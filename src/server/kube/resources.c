#include "server/kube/resources.h"

#include "document/doc.h"
#include "manifest/kubernetes/source.h"
#include "server/kube/operators.h"

#include <string.h>

static const char *copy(Arena *arena, const char *text)
{
    return text ? arena_text(arena, text, strlen(text)) : NULL;
}

static void add_version(GArray *all, Arena *arena, Resource resource, const char *version)
{
    g_autofree char *singular = g_ascii_strdown(resource.name, -1);
    resource.singular = resource.singular ? resource.singular : copy(arena, singular);
    resource.version = copy(arena, version);
    resource.api_version =
        *resource.group ? arena_printf(arena, "%s/%s", resource.group, version) : resource.version;
    g_array_append_val(all, resource);
}

static void add_versions(GArray *all, Arena *arena, Resource resource, const char *versions)
{
    g_auto(GStrv) words = g_strsplit(versions, " ", -1);
    for (char **version = words; *version; version++)
        add_version(all, arena, resource, *version);
}

static bool is_among_all(Kind kind)
{
    return kind_is_workload(kind) || kind == KIND_SERVICE || kind == KIND_CRON_JOB ||
           kind == KIND_AUTOSCALER;
}

static Resource resource_of_kind(const KindInfo *info)
{
    Resource resource = {
        .kind = info->kind,
        .name = info->name,
        .group = info->group,
        .plural = info->plural,
        .short_names = info->short_names ? info->short_names : "",
        .categories = is_among_all(info->kind) ? "all" : "",
        .namespaced = info->traits & TRAIT_NAMESPACED,
        .has_status = info->traits & TRAIT_STATUS,
        .in_members = info->traits & TRAIT_IN_MEMBERS,
    };
    if (info->traits & TRAIT_SCALABLE)
        resource.scale = (ScalePaths){"spec.replicas", "status.replicas", NULL};
    if (info->kind == KIND_WORKLOAD) {
        const OperatorKind *kind = operator_kind(info->group, info->name);
        resource.operator_kind = kind;
        resource.scale = kind->scale;
        resource.categories = kind->categories ? kind->categories : "";
    }
    return resource;
}

static bool is_name(const Value *root, const char *path, NameForm form)
{
    return value_is(value_at(root, path), VALUE_STRING) && !name_fault(form, text_at(root, path));
}

const char *definition_fault(const Value *definition)
{
    const Value *spec = value_get(definition, "spec"), *versions = value_get(spec, "versions");
    if (!is_name(spec, "group", NAME_SUBDOMAIN) || !strchr(text_at(spec, "group"), '.'))
        return "spec.group: Invalid value: should be a domain with at least one dot";
    if (!is_name(spec, "names.plural", NAME_SERVICE))
        return "spec.names.plural: Invalid value: must be a DNS-1035 label";
    if (!g_regex_match_simple("\\A[A-Za-z][A-Za-z0-9-]{0,62}\\z",
                              text_at(spec, "names.kind") ? text_at(spec, "names.kind") : "", 0, 0))
        return "spec.names.kind: Invalid value: may have mixed case, but must be a DNS-1035 label";
    if (!text_is(spec, "scope", "Namespaced") && !text_is(spec, "scope", "Cluster"))
        return "spec.scope: Unsupported value: supported values: \"Cluster\", \"Namespaced\"";
    if (!value_is(versions, VALUE_LIST) || versions->length == 0)
        return "spec.versions: Required value";
    VALUE_FOR_EACH (version, versions)
        if (!is_name(version, "name", NAME_SERVICE))
            return "spec.versions[*].name: Invalid value: must be a DNS-1035 label";
    g_autofree char *name =
        g_strconcat(text_at(spec, "names.plural"), ".", text_at(spec, "group"), NULL);
    return text_is(definition, "metadata.name", name)
               ? NULL
               : "metadata.name: Invalid value: must be spec.names.plural+\".\"+spec.group";
}

static const char *words_of(Arena *arena, const Value *list)
{
    g_autoptr(GString) words = g_string_new(NULL);
    VALUE_FOR_EACH (item, list)
        if (value_text(item))
            g_string_append_printf(words, "%s%s", words->len ? " " : "", item->text);
    return copy(arena, words->str);
}

static bool is_taken(const GArray *all, const Resource *wanted)
{
    for (guint i = 0; i < all->len; i++) {
        const Resource *other = &g_array_index(all, Resource, i);
        if (g_str_equal(other->group, wanted->group) &&
            (g_str_equal(other->plural, wanted->plural) || g_str_equal(other->name, wanted->name)))
            return true;
    }
    return false;
}

/* A definition's paths begin with a dot, and must lead into the spec or the status. */
static const char *scale_path(const Value *scale, const char *key, const char *prefix)
{
    const char *path = text_at(scale, key);
    return path && g_str_has_prefix(path, prefix) ? path + 1 : NULL;
}

static ScalePaths declared_scale(const Value *scale)
{
    ScalePaths paths = {scale_path(scale, "specReplicasPath", ".spec."),
                        scale_path(scale, "statusReplicasPath", ".status."),
                        scale_path(scale, "labelSelectorPath", ".")};
    return paths.status_replicas ? paths : (ScalePaths){0};
}

static void add_declared_versions(GArray *all, Arena *arena, Resource resource, const Value *spec)
{
    /* The stored version is the preferred one. */
    for (int pass = 0; pass < 2; pass++) {
        VALUE_FOR_EACH (version, value_get(spec, "versions")) {
            if (!text_is(version, "served", "true") ||
                text_is(version, "storage", "true") != (pass == 0))
                continue;
            resource.has_status =
                resource.custom && value_is(value_at(version, "subresources.status"), VALUE_MAP);
            resource.scale = declared_scale(value_at(version, "subresources.scale"));
            resource.columns = value_get(version, "additionalPrinterColumns");
            resource.schema = value_at(version, "schema.openAPIV3Schema");
            add_version(all, arena, resource, text_at(version, "name"));
        }
    }
}

/* A kind that is built in is served as without its definition, but for the schema. */
static void lend_schemas(GArray *all, const Resource *declared, const Value *versions)
{
    for (guint i = 0; i < all->len; i++) {
        Resource *other = &g_array_index(all, Resource, i);
        if (g_str_equal(other->group, declared->group) && g_str_equal(other->name, declared->name))
            other->schema =
                value_at(item_with(versions, "name", other->version), "schema.openAPIV3Schema");
    }
}

static bool is_taught(const GArray *taught, const Resource *resource)
{
    for (guint i = 0; i < taught->len; i++) {
        const KindInfo *info = &g_array_index(taught, KindInfo, i);
        if (g_str_equal(info->group, resource->group) && g_str_equal(info->name, resource->name))
            return true;
    }
    return false;
}

static void add_declared(GArray *all, Arena *arena, const Value *spec, const GArray *taught)
{
    Resource resource = {.kind = KIND_OTHER,
                         .name = text_at(spec, "names.kind"),
                         .group = text_at(spec, "group"),
                         .plural = text_at(spec, "names.plural"),
                         .singular = text_at(spec, "names.singular"),
                         .short_names = words_of(arena, value_at(spec, "names.shortNames")),
                         .categories = words_of(arena, value_at(spec, "names.categories")),
                         .namespaced = text_is(spec, "scope", "Namespaced"),
                         .custom = true,
                         .in_members = true};
    if (is_taught(taught, &resource)) {
        resource.kind = KIND_WORKLOAD;
        resource.operator_kind = operator_kind(resource.group, resource.name);
        resource.namespaced = true;
        resource.custom = false;
    }
    if (is_taken(all, &resource))
        lend_schemas(all, &resource, value_get(spec, "versions"));
    else
        add_declared_versions(all, arena, resource, spec);
}

/* A WorkloadKind holds for any version, but kubectl sends only those that discovery lists. */
static void add_taught(GArray *all, Arena *arena, const KindInfo *info)
{
    Resource resource = resource_of_kind(info);
    resource = *resource_copy(arena, &resource);
    if (!is_taken(all, &resource))
        add_versions(all, arena, resource, "v1 v2 v1beta1 v1beta2 v1alpha1 v1alpha2");
}

Resources resources_collect(const Engine *engine, Arena *arena)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Resource));
    FOR_EACH (info, kinds_all())
        if (info->plural)
            add_versions(all, arena, resource_of_kind(info), info->versions);
    g_autoptr(GArray) taught = engine_taught_kinds(engine);
    g_autoptr(GPtrArray) others = engine_objects(engine, KIND_OTHER);
    for (guint i = 0; i < others->len; i++) {
        const Object *object = ((const StoredObject *)others->pdata[i])->object;
        if (!g_str_equal(object->kind_name, DEFINITION_KIND))
            continue;
        const Value *definition = object_source(arena, object);
        if (!definition_fault(definition))
            add_declared(all, arena, value_get(definition, "spec"), taught);
    }
    for (guint i = 0; i < taught->len; i++)
        add_taught(all, arena, &g_array_index(taught, KindInfo, i));
    return (Resources){arena_copy(arena, all->data, all->len * sizeof(Resource)), all->len};
}

const Resource *resources_find(Resources resources, const char *api_version, const char *plural)
{
    FOR_EACH (resource, resources)
        if (g_str_equal(resource->plural, plural) &&
            g_str_equal(resource->api_version, api_version))
            return resource;
    return NULL;
}

const Resource *resource_copy(Arena *arena, const Resource *resource)
{
    Resource *twin = arena_copy(arena, resource, sizeof *resource);
    const char **texts[] = {&twin->name,           &twin->group,
                            &twin->version,        &twin->api_version,
                            &twin->plural,         &twin->singular,
                            &twin->short_names,    &twin->categories,
                            &twin->scale.replicas, &twin->scale.status_replicas,
                            &twin->scale.selector};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = copy(arena, *texts[i]);
    twin->columns = value_copy(arena, resource->columns);
    twin->schema = NULL;
    return twin;
}

bool resource_is(const Resource *resource, const char *name)
{
    return resource->kind == KIND_OTHER && !resource->custom && g_str_equal(resource->name, name);
}

bool resource_holds(const Resource *resource, const Object *object)
{
    if (!g_str_equal(object->kind_name, resource->name))
        return false;
    if (object->kind != KIND_OTHER && object->kind != KIND_WORKLOAD)
        return object->kind == resource->kind;
    return api_versions_share_group(resource->api_version, object->api_version);
}

const char *resource_title(Arena *arena, const Resource *resource)
{
    return arena_printf(arena, "%s%s%s", resource->plural, *resource->group ? "." : "",
                        resource->group);
}
