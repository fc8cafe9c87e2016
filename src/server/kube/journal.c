#include "server/kube/journal.h"

#include <string.h>

enum { MOST_BYTES = 64 << 20 };

static void change_free(void *data)
{
    Change *change = data;
    g_clear_pointer(&change->before, g_ref_string_release);
    g_clear_pointer(&change->after, g_ref_string_release);
    g_free(change->key);
    g_free(change->json);
    g_free(change);
}

void journal_init(Journal *journal, uint64_t since)
{
    *journal = (Journal){.changes = g_ptr_array_new_with_free_func(change_free), .since = since};
}

void journal_clear(Journal *journal)
{
    g_ptr_array_unref(journal->changes);
}

Change *journal_add(Journal *journal, uint64_t revision, const char *key, const char *json)
{
    Change *change = g_new(Change, 1);
    *change = (Change){.revision = revision, .key = g_strdup(key), .json = g_strdup(json)};
    g_ptr_array_add(journal->changes, change);
    journal->bytes += strlen(json);
    return change;
}

static int by_revision(const void *left, const void *right, G_GNUC_UNUSED void *context)
{
    uint64_t a = (*(Change *const *)left)->revision, b = (*(Change *const *)right)->revision;
    return (a > b) - (a < b);
}

static void drop_half(Journal *journal)
{
    guint count = 0;
    while (journal->bytes > MOST_BYTES / 2) {
        const Change *change = journal->changes->pdata[count++];
        journal->bytes -= strlen(change->json);
        journal->since = change->revision;
    }
    g_ptr_array_remove_range(journal->changes, 0, count);
    journal->first += count;
}

void journal_publish(Journal *journal)
{
    GPtrArray *changes = journal->changes;
    guint published = (guint)(journal->end - journal->first);
    /* The sort is stable, so an object's deletion stays before its successor. */
    if (changes->len > published)
        g_qsort_with_data(changes->pdata + published, (int)(changes->len - published),
                          sizeof(Change *), by_revision, NULL);
    journal->end = journal->first + changes->len;
    if (journal->bytes > MOST_BYTES)
        drop_half(journal);
}

uint64_t journal_first_after(const Journal *journal, uint64_t revision)
{
    uint64_t number = journal->end;
    while (number > journal->first && journal_at(journal, number - 1)->revision > revision)
        number--;
    return number;
}
