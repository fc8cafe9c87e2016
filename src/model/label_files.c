#include "model/label_files.h"

#include "util/links.h"
#include "util/random.h"
#include "util/slab.h"

/* All that is under one heading. It stays when it is empty, so that `changes` only grows. */
typedef struct {
    Heading heading;
    Links cards;
    size_t count;
    uint64_t changes;
} Folder;

/* One item under one heading. */
typedef struct Card {
    const void *item;
    Folder *folder;
    Link link;
    struct Card *next; /* of the same item */
} Card;

struct LabelFiles {
    GHashTable *folders;
    GHashTable *cards; /* an item to the first of its own */
    Slab slab;
};

Heading heading_of_object(Kind kind, Sym ns, Sym name)
{
    static const char keys[KIND_COUNT];
    return (Heading){ns, {&keys[kind], name}};
}

static guint hash_heading(const void *key)
{
    const Heading *heading = key;
    uint64_t hash = hash_mix((uintptr_t)heading->ns, (uintptr_t)heading->label.key);
    return (guint)hash_mix(hash, (uintptr_t)heading->label.value);
}

static gboolean headings_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Heading)) == 0;
}

LabelFiles *label_files_new(void)
{
    LabelFiles *files = g_new(LabelFiles, 1);
    *files = (LabelFiles){.folders = g_hash_table_new(hash_heading, headings_equal),
                          .cards = g_hash_table_new(NULL, NULL),
                          .slab.arena = arena_new()};
    return files;
}

static void discard(LabelFiles *files, Card *first)
{
    for (Card *card = first, *next; card; card = next) {
        next = card->next;
        links_remove(&card->folder->cards, &card->link);
        card->folder->count--;
        card->folder->changes++;
        slab_give(&files->slab, card);
    }
}

void label_files_free(LabelFiles *files)
{
    if (!files)
        return;
    GHashTableIter cards;
    g_hash_table_iter_init(&cards, files->cards);
    for (void *first; g_hash_table_iter_next(&cards, NULL, &first);)
        discard(files, first);
    g_hash_table_unref(files->cards);
    g_hash_table_unref(files->folders);
    arena_free(files->slab.arena);
    g_free(files);
}

/* Never NULL: a heading that was never used has an empty one. */
static const Folder *folder_of(const LabelFiles *files, Heading heading)
{
    static const Folder none;
    const Folder *folder = g_hash_table_lookup(files->folders, &heading);
    return folder ? folder : &none;
}

void label_files_add(LabelFiles *files, Heading heading, const void *item)
{
    Folder *folder = g_hash_table_lookup(files->folders, &heading);
    if (!folder) {
        folder = arena_copy(files->slab.arena, &(Folder){.heading = heading}, sizeof *folder);
        g_hash_table_add(files->folders, folder);
    }
    const Card *last = LINK_ITEM(links_last(&folder->cards), Card, link);
    if (last && last->item == item) /* a selector may repeat a value */
        return;
    Card *card = slab_take(&files->slab, sizeof *card);
    *card = (Card){item, folder, .next = g_hash_table_lookup(files->cards, item)};
    g_hash_table_insert(files->cards, (void *)item, card);
    links_append(&folder->cards, &card->link);
    folder->count++;
    folder->changes++;
}

void label_files_add_for(LabelFiles *files, Sym ns, Labels labels, const void *item)
{
    label_files_add(files, (Heading){.ns = ns}, item);
    FOR_EACH (label, labels)
        label_files_add(files, (Heading){ns, *label}, item);
}

void label_files_remove(LabelFiles *files, const void *item)
{
    void *first;
    if (g_hash_table_steal_extended(files->cards, item, NULL, &first))
        discard(files, first);
}

bool label_files_has(const LabelFiles *files, Heading heading, const void *item)
{
    for (const Card *card = g_hash_table_lookup(files->cards, item); card; card = card->next)
        if (headings_equal(&card->folder->heading, &heading))
            return true;
    return false;
}

void label_files_gather(const LabelFiles *files, Heading heading, GPtrArray *found)
{
    LINKS_FOR_EACH (card, folder_of(files, heading)->cards, Card, link)
        g_ptr_array_add(found, (void *)card->item);
}

void label_files_gather_for(const LabelFiles *files, Sym ns, Labels labels, GPtrArray *found)
{
    label_files_gather(files, (Heading){.ns = ns}, found);
    FOR_EACH (label, labels)
        label_files_gather(files, (Heading){ns, *label}, found);
}

uint64_t label_files_changes_for(const LabelFiles *files, Sym ns, Labels labels)
{
    uint64_t changes = folder_of(files, (Heading){.ns = ns})->changes;
    FOR_EACH (label, labels)
        changes += folder_of(files, (Heading){ns, *label})->changes;
    return changes;
}

static const Requirement *emptiest_requirement(const LabelFiles *files, Sym ns,
                                               const Selector *selector)
{
    static const Sym no_value;
    static const Requirement none = {.values = {&no_value, 1}};
    const Requirement *best = &none;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; selector && i < selector->requirements.count; i++) {
        const Requirement *wanted = &selector->requirements.at[i];
        size_t count = 0;
        FOR_EACH (value, wanted->values)
            count += folder_of(files, (Heading){ns, {wanted->key, *value}})->count;
        if (wanted->op == OPERATOR_IN && count < fewest) {
            fewest = count;
            best = wanted;
        }
    }
    return best;
}

void label_files_add_selecting(LabelFiles *files, Sym ns, const Selector *selector,
                               const void *item)
{
    const Requirement *wanted = emptiest_requirement(files, ns, selector);
    FOR_EACH (value, wanted->values)
        label_files_add(files, (Heading){ns, {wanted->key, *value}}, item);
}

void label_files_gather_selected(const LabelFiles *files, Sym ns, const Selector *selector,
                                 GPtrArray *found)
{
    const Requirement *wanted = emptiest_requirement(files, ns, selector);
    FOR_EACH (value, wanted->values)
        label_files_gather(files, (Heading){ns, {wanted->key, *value}}, found);
}

static int by_address(const void *left, const void *right)
{
    const void *a = *(void *const *)left, *b = *(void *const *)right;
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

void label_files_drop_repeats(GPtrArray *found)
{
    if (found->len < 2)
        return;
    g_ptr_array_sort(found, by_address);
    guint kept = 0;
    for (guint i = 0; i < found->len; i++)
        if (i == 0 || found->pdata[i] != found->pdata[i - 1])
            found->pdata[kept++] = found->pdata[i];
    g_ptr_array_set_size(found, (int)kept);
}
