/* discovery.c - the OpenAPI documents tell kubectl that the server validates, so that it does not
 * try to. Only custom kinds have their fields described. */
#include "server/kube/discovery.h"

#include "server/kube/call.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Resources resources;
    bool in_member;
} Catalogue;

static bool lists(const Catalogue *catalogue, const Resource *resource)
{
    return resource->in_members || !catalogue->in_member;
}

static Doc version(const Scope *scope, Arena *arena)
{
    const Cluster *member = scope->member ? scope_cluster(scope) : NULL;
    const char *text = member && member->spec->version ? member->spec->version : "v1.34.0+berth";
    g_auto(GStrv) numbers = g_strsplit(text + (*text == 'v'), ".", 3);
    Doc doc = doc_new(arena);
    doc_text(doc, "major", numbers[0]);
    doc_text(doc, "minor", numbers[0] ? numbers[1] : NULL);
    doc_text(doc, "gitVersion", text);
    doc_default(doc, "{\"gitCommit\":\"\",\"gitTreeState\":\"\",\"buildDate\":\"\","
                     "\"goVersion\":\"\",\"compiler\":\"\",\"platform\":\"berth\"}");
    return doc;
}

static Doc core_versions(Arena *arena)
{
    Doc doc = doc_typed(arena, NULL, "APIVersions");
    doc_words(doc, "versions", "v1");
    doc_list(doc, "serverAddressByClientCIDRs");
    return doc;
}

static void add_version(Doc group, const Resource *resource)
{
    if (item_with(value_get(group.map, "versions"), "version", resource->version))
        return;
    Doc item = doc_append(group, "versions");
    doc_text(item, "groupVersion", resource->api_version);
    doc_text(item, "version", resource->version);
    if (!value_get(group.map, "preferredVersion"))
        doc_put(group, "preferredVersion", item.map);
}

static Doc groups(const Catalogue *catalogue)
{
    Doc doc = doc_typed(catalogue->arena, "v1", "APIGroupList");
    FOR_EACH (resource, catalogue->resources) {
        if (!*resource->group || !lists(catalogue, resource))
            continue;
        Doc group = {doc.arena, item_with(doc_list(doc, "groups"), "name", resource->group)};
        if (!group.map) {
            group = doc_append(doc, "groups");
            doc_text(group, "name", resource->group);
        }
        add_version(group, resource);
    }
    return doc;
}

static Doc one_group(const Catalogue *catalogue, const char *name)
{
    Doc group = {catalogue->arena,
                 item_with(value_get(groups(catalogue).map, "groups"), "name", name)};
    if (group.map)
        doc_default(group, "{\"kind\":\"APIGroup\",\"apiVersion\":\"v1\"}");
    return group;
}

static Doc add_resource(Doc list, const Resource *resource, const char *part, const char *verbs)
{
    Doc item = doc_append(list, "resources");
    doc_text(item, "name", arena_printf(list.arena, "%s%s", resource->plural, part));
    value_set(item.map, "singularName",
              value_new_string(list.arena, *part ? "" : resource->singular));
    doc_bool(item, "namespaced", resource->namespaced);
    doc_text(item, "kind", resource->name);
    doc_words(item, "verbs", verbs);
    return item;
}

static void set_kind(Doc item, const char *group, const char *version, const char *kind)
{
    value_set(item.map, "group", value_new_string(item.arena, group));
    doc_text(item, "version", version);
    doc_text(item, "kind", kind);
}

static void describe_resource(Doc list, const Resource *resource)
{
    bool is_fixed = resource->kind == KIND_SCENARIO || resource->kind == KIND_TRACE;
    Doc item = add_resource(
        list, resource, "",
        is_fixed ? "get list watch" : "create delete deletecollection get list patch update watch");
    doc_words(item, "shortNames", resource->short_names);
    doc_words(item, "categories", resource->categories);
    if (resource->has_status)
        add_resource(list, resource, "/status", "get patch update");
    if (resource->scale.replicas)
        set_kind(add_resource(list, resource, "/scale", "get patch update"), "autoscaling", "v1",
                 "Scale");
    if (resource->kind == KIND_POD)
        set_kind(add_resource(list, resource, "/eviction", "create"), "policy", "v1", "Eviction");
}

static Doc resource_list(const Catalogue *catalogue, const char *api_version)
{
    Doc list = doc_typed(catalogue->arena, "v1", "APIResourceList");
    doc_text(list, "groupVersion", api_version);
    FOR_EACH (resource, catalogue->resources)
        if (lists(catalogue, resource) && g_str_equal(resource->api_version, api_version))
            describe_resource(list, resource);
    return value_get(list.map, "resources") ? list : (Doc){0};
}

static const char *path_of(Arena *arena, const Resource *resource)
{
    return arena_printf(arena, "%s/%s", *resource->group ? "apis" : "api", resource->api_version);
}

static Doc entry(Doc map, const char *key)
{
    return (Doc){map.arena, value_ensure_map(map.arena, map.map, key)};
}

static Doc openapi_index(const Catalogue *catalogue)
{
    Doc doc = doc_new(catalogue->arena);
    FOR_EACH (resource, catalogue->resources) {
        const char *path = path_of(doc.arena, resource);
        if (lists(catalogue, resource))
            doc_text(entry(doc_in(doc, "paths"), path), "serverRelativeURL",
                     arena_printf(doc.arena, "/openapi/v3/%s", path));
    }
    return doc;
}

#define OPENAPI_INFO "\"info\":{\"title\":\"berth\",\"version\":\"" PACKAGE_VERSION "\"}"

/* Built-in kinds take strategic merge too. Were it listed, kubectl would build such patches from
 * the schemas here, which have no fields for those kinds. */
static const char patch_operation[] =
    "{\"x-kubernetes-action\":\"patch\","
    "\"parameters\":[{\"name\":\"dryRun\",\"in\":\"query\",\"schema\":{\"type\":\"string\"}},"
    "{\"name\":\"fieldValidation\",\"in\":\"query\",\"schema\":{\"type\":\"string\"}}],"
    "\"requestBody\":{\"content\":{\"application/apply-patch+yaml\":{},"
    "\"application/json-patch+json\":{},\"application/merge-patch+json\":{}}},"
    "\"responses\":{\"200\":{\"description\":\"OK\"}}}";

static void add_schema(Doc schemas, const Resource *resource)
{
    Doc schema = entry(schemas, arena_printf(schemas.arena, "%s%s%s.%s", resource->group,
                                             *resource->group ? "." : "", resource->version,
                                             resource->name));
    if (value_is(resource->schema, VALUE_MAP))
        VALUE_FOR_EACH (field, resource->schema)
            value_set(schema.map, field->key, value_copy(schema.arena, field));
    else
        doc_default(schema,
                    "{\"type\":\"object\",\"x-kubernetes-preserve-unknown-fields\":true,"
                    "\"description\":\"berth describes the fields of custom kinds only. Those of "
                    "this kind are as in the manual of Kubernetes, Karmada, Kueue or berth.\"}");
    set_kind(doc_append(schema, "x-kubernetes-group-version-kind"), resource->group,
             resource->version, resource->name);
}

static Doc openapi_group(const Catalogue *catalogue, const char *api_version)
{
    Doc doc = doc_new(catalogue->arena);
    doc_default(doc, "{\"openapi\":\"3.0.0\"," OPENAPI_INFO "}");
    FOR_EACH (resource, catalogue->resources) {
        if (!lists(catalogue, resource) || !g_str_equal(resource->api_version, api_version))
            continue;
        const char *path =
            arena_printf(doc.arena, "/%s%s/%s/{name}", path_of(doc.arena, resource),
                         resource->namespaced ? "/namespaces/{namespace}" : "", resource->plural);
        Doc patch = doc_in(entry(doc_in(doc, "paths"), path), "patch");
        doc_default(patch, patch_operation);
        set_kind(doc_in(patch, "x-kubernetes-group-version-kind"), resource->group,
                 resource->version, resource->name);
        add_schema(doc_in(doc, "components.schemas"), resource);
    }
    return value_get(doc.map, "paths") ? doc : (Doc){0};
}

/* kubectl asks for this, in protobuf alone, before it applies a List. */
static void reply_swagger(Request *request)
{
    static const char version_only[] = {0x0a, 3, '2', '.', '0'};
    const char *accept = request_header(request, "Accept");
    if (accept && strstr(accept, "protobuf") && !strstr(accept, JSON_TYPE))
        reply_text(request, STATUS_OK, "application/com.github.proto-openapi.spec.v2.v1.0+protobuf",
                   g_string_new_len(version_only, sizeof version_only));
    else
        reply_json(request, g_string_new("{\"swagger\":\"2.0\"," OPENAPI_INFO ",\"paths\":{}}"));
}

/* For "api/v1" and "apis/GROUP/VERSION"; otherwise NULL. */
static const char *api_version_in(const char *path)
{
    if (g_str_equal(path, "api/v1"))
        return "v1";
    return g_str_has_prefix(path, "apis/") && strchr(path + 5, '/') ? path + 5 : NULL;
}

static Doc describe(const Scope *scope, const char *path, Arena *arena)
{
    Catalogue catalogue = {arena, api_resources(scope->api), scope->member != NULL};
    if (g_str_equal(path, "version"))
        return version(scope, arena);
    if (g_str_equal(path, "api"))
        return core_versions(arena);
    if (g_str_equal(path, "apis"))
        return groups(&catalogue);
    if (api_version_in(path))
        return resource_list(&catalogue, api_version_in(path));
    if (g_str_has_prefix(path, "apis/"))
        return one_group(&catalogue, path + strlen("apis/"));
    if (g_str_equal(path, "openapi/v3"))
        return openapi_index(&catalogue);
    const char *described =
        g_str_has_prefix(path, "openapi/v3/") ? api_version_in(path + strlen("openapi/v3/")) : NULL;
    return described ? openapi_group(&catalogue, described) : (Doc){0};
}

bool discovery_reply(Request *request, const Scope *scope, Texts path)
{
    g_autoptr(GString) joined = g_string_new(NULL);
    FOR_EACH (segment, path)
        g_string_append_printf(joined, "%s%s", joined->len ? "/" : "", *segment);
    if (g_str_equal(joined->str, "openapi/v2")) {
        reply_swagger(request);
        return true;
    }
    Doc doc = describe(scope, joined->str, request->arena);
    if (doc.map)
        reply_doc(request, STATUS_OK, doc);
    return doc.map != NULL;
}
