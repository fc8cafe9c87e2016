#include "state/catalog.h"

#include "util/random.h"

static guint hash_entry(const void *entry)
{
    const Object *object = ((const Entry *)entry)->stored.object;
    return (guint)hash_mix((uintptr_t)object->ns << 8 | object->kind, (uintptr_t)object->name);
}

/* Objects that differ only in their member or their API group are on one chain of namesakes. */
static gboolean entries_equal(const void *left, const void *right)
{
    Target target = object_target(((const Entry *)left)->stored.object, NULL);
    target.api_version = NULL;
    return target_names(&target, ((const Entry *)right)->stored.object);
}

void catalog_init(Catalog *catalog)
{
    *catalog = (Catalog){
        .by_name = g_hash_table_new(hash_entry, entries_equal),
        .limit_ranges = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .inhabited = g_hash_table_new(NULL, NULL),
        .general = cluster_catalog_new(),
        .entry_slab.arena = arena_new()};
}

void catalog_clear(Catalog *catalog)
{
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        FOR_EACH_ENTRY (entry, catalog, kind)
            catalog_free_entry(catalog, entry);
    arena_free(catalog->entry_slab.arena);
    g_hash_table_unref(catalog->by_name);
    g_hash_table_unref(catalog->limit_ranges);
    label_files_free(catalog->contents);
    g_hash_table_unref(catalog->inhabited);
    cluster_catalog_clear(&catalog->general);
}

Entry *catalog_new_entry(Catalog *catalog, const Entry *model)
{
    Entry *entry = slab_take(&catalog->entry_slab, sizeof *entry);
    *entry = *model;
    return entry;
}

void catalog_free_entry(Catalog *catalog, Entry *entry)
{
    slab_give(&catalog->entry_slab, entry);
}

static GPtrArray *limit_ranges_in(Catalog *catalog, Sym ns)
{
    GPtrArray *entries = g_hash_table_lookup(catalog->limit_ranges, ns);
    if (!entries)
        g_hash_table_insert(catalog->limit_ranges, (void *)ns, entries = g_ptr_array_new());
    return entries;
}

static void file_as_content(Catalog *catalog, const Entry *entry)
{
    if (entry->stored.object->ns)
        label_files_add(catalog->contents,
                        heading_of_object(KIND_NAMESPACE, NULL, entry->stored.object->ns), entry);
    if (entry->cluster)
        label_files_add(catalog->contents, heading_of_object(KIND_CLUSTER, NULL, entry->cluster),
                        entry);
}

void catalog_add(Catalog *catalog, Entry *entry)
{
    entry->namesake = g_hash_table_lookup(catalog->by_name, entry);
    g_hash_table_add(catalog->by_name, entry);
    links_append(&catalog->by_kind[entry->stored.object->kind], &entry->of_kind);
    if (entry->stored.object->kind == KIND_LIMIT_RANGE)
        g_ptr_array_add(limit_ranges_in(catalog, entry->stored.object->ns), entry);
    if (catalog->contents)
        file_as_content(catalog, entry);
    entry->present = true;
}

void catalog_remove(Catalog *catalog, Entry *entry)
{
    Entry *before = g_hash_table_lookup(catalog->by_name, entry);
    if (before != entry) {
        while (before->namesake != entry)
            before = before->namesake;
        before->namesake = entry->namesake;
    } else if (entry->namesake) {
        g_hash_table_add(catalog->by_name, entry->namesake);
    } else {
        g_hash_table_remove(catalog->by_name, entry);
    }
    links_remove(&catalog->by_kind[entry->stored.object->kind], &entry->of_kind);
    if (entry->stored.object->kind == KIND_LIMIT_RANGE)
        g_ptr_array_remove(limit_ranges_in(catalog, entry->stored.object->ns), entry);
    if (catalog->contents)
        label_files_remove(catalog->contents, entry);
    entry->present = false;
}

static Entry *first_named(Entry *entry, const Target *target)
{
    while (entry && !target_names(target, entry->stored.object))
        entry = entry->namesake;
    return entry;
}

Entry *catalog_next_namesake(const Entry *entry, const Target *target)
{
    return first_named(entry->namesake, target);
}

Entry *catalog_namesakes(const Catalog *catalog, const Target *target)
{
    if (!catalog)
        return NULL;
    Object object = {.kind = target->kind,
                     .kind_name = target->kind_name,
                     .ns = target->ns,
                     .name = target->name};
    return first_named(g_hash_table_lookup(catalog->by_name, &(Entry){.stored.object = &object}),
                       target);
}

Entry *catalog_find(const Catalog *catalog, const Target *target)
{
    Entry *entry = catalog_namesakes(catalog, target);
    while (entry && entry->cluster != target->cluster)
        entry = catalog_next_namesake(entry, target);
    return entry;
}

Entry *catalog_entry_of(const Catalog *catalog, const Object *object)
{
    Entry *entry = g_hash_table_lookup(catalog->by_name, &(Entry){.stored.object = object});
    while (entry && entry->stored.object != object && entry->installed != object)
        entry = entry->namesake;
    return entry;
}

const Object *catalog_lookup_target(const Catalog *catalog, const Target *target)
{
    const Object *general = NULL;
    FOR_EACH_NAMESAKE (entry, catalog, target) {
        if (entry->cluster == target->cluster)
            return entry->stored.object;
        if (!entry->cluster)
            general = entry->stored.object;
    }
    return general;
}

const Object *catalog_lookup(const Catalog *catalog, Kind kind, Sym ns, Sym name, Sym cluster)
{
    return catalog_lookup_target(
        catalog, &(Target){.kind = kind, .ns = ns, .name = name, .cluster = cluster});
}

static int by_kind_and_position(const void *left, const void *right)
{
    const Entry *a = *(Entry *const *)left, *b = *(Entry *const *)right;
    Kind first = a->stored.object->kind, second = b->stored.object->kind;
    if (first != second)
        return second == KIND_POD || (first != KIND_POD && first < second) ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

GPtrArray *catalog_contents(Catalog *catalog, Sym ns, Sym cluster)
{
    if (!catalog->contents) {
        catalog->contents = label_files_new();
        for (Kind kind = 0; kind < KIND_COUNT; kind++)
            FOR_EACH_ENTRY (entry, catalog, kind)
                file_as_content(catalog, entry);
    }
    GPtrArray *entries = g_ptr_array_new();
    label_files_gather(catalog->contents,
                       ns ? heading_of_object(KIND_NAMESPACE, NULL, ns)
                          : heading_of_object(KIND_CLUSTER, NULL, cluster),
                       entries);
    for (guint i = cluster ? entries->len : 0; i-- > 0;)
        if (((const Entry *)entries->pdata[i])->cluster != cluster)
            g_ptr_array_remove_index_fast(entries, i);
    g_ptr_array_sort(entries, by_kind_and_position);
    return entries;
}

const GPtrArray *catalog_limit_ranges(const Catalog *catalog, Sym ns)
{
    return g_hash_table_lookup(catalog->limit_ranges, ns);
}

static void collect(const Catalog *catalog, const Entry *entry, Sym cluster, GPtrArray *objects)
{
    const Object *object = entry->stored.object;
    if (entry->cluster
            ? entry->cluster == cluster
            : catalog_lookup(catalog, object->kind, object->ns, object->name, cluster) == object)
        g_ptr_array_add(objects, (void *)object);
}

void catalog_collect_limit_ranges(const Catalog *catalog, Sym ns, Sym cluster, GPtrArray *objects)
{
    const GPtrArray *entries = catalog_limit_ranges(catalog, ns);
    for (guint i = 0; entries && i < entries->len; i++)
        collect(catalog, entries->pdata[i], cluster, objects);
}
