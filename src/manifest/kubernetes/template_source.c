#include "manifest/kubernetes/template_source.h"

#include "document/doc.h"
#include "document/reader.h"
#include "manifest/kubernetes/pod_spec.h"
#include "manifest/kubernetes/source.h"

static void set_entry(Doc doc, const char *path, const char *key, const char *text)
{
    value_set(doc_in(doc, path).map, key, value_new_string(doc.arena, text));
}

static void write_resources(Doc container, const char *path, ResourceList resources)
{
    FOR_EACH (entry, resources)
        set_entry(container, path, entry->resource,
                  quantity_text(entry->resource, entry->quantity).text);
}

static void add_missing_containers(Doc template, Containers containers)
{
    FOR_EACH (container, containers) {
        if (container->role != ROLE_MAIN ||
            item_with(value_at(template.map, "spec.containers"), "name", container->name))
            continue;
        Doc added = doc_append(template, "spec.containers");
        doc_text(added, "name", container->name);
        doc_text(added, "image", container->image);
        write_resources(added, "resources.requests", container->resources.requests);
        write_resources(added, "resources.limits", container->resources.limits);
    }
}

Value *workload_template_source(Arena *arena, const Object *workload, unsigned set)
{
    const Grouping *grouping = workload_grouping(workload->spec);
    if (set >= grouping->sources.count) {
        Value *source = set == 0 ? object_source(arena, workload) : NULL;
        return workload->kind == KIND_POD ? source : value_at(source, "spec.template");
    }
    const PodTemplate *template = workload_pod_set(workload->spec, set).template;
    Doc doc = {arena, read_json(arena, grouping->sources.at[set])};
    FOR_EACH (label, template->labels)
        set_entry(doc, "metadata.labels", label->key, label->value);
    if (grouping->name_label)
        set_entry(doc, "metadata.labels", grouping->name_label, workload->name);
    if (template->scheduler_name != SYM_DEFAULT_SCHEDULER)
        doc_text(doc, "spec.schedulerName", template->scheduler_name);
    doc_text(doc, "spec.priorityClassName", template->priority_class);
    add_missing_containers(doc, template->spec->containers);
    return doc.map;
}
