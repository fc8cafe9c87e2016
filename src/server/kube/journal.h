/* journal.h - the latest changes to the objects of a watch cache, within a bound on memory. It
 * points to nothing in the engine. Changes are numbered from 0. */
#ifndef BERTH_SERVER_KUBE_JOURNAL_H
#define BERTH_SERVER_KUBE_JOURNAL_H
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t revision;
    char *key;
    char *json;           /* the object as it became, or as it last was */
    char *before, *after; /* facets, or NULL */
    bool existed, exists;
} Change;

typedef struct {
    GPtrArray *changes;
    uint64_t first, end; /* the numbers of those that can be read */
    uint64_t since;      /* every change after this revision is there */
    size_t bytes;
} Journal;

void journal_init(Journal *journal, uint64_t since);
void journal_clear(Journal *journal);

/* Copies the texts, and frees the facets that the caller then sets. */
Change *journal_add(Journal *journal, uint64_t revision, const char *key, const char *json);
/* Puts what was added in order, makes it readable, and drops the oldest if there is too much. */
void journal_publish(Journal *journal);

uint64_t journal_first_after(const Journal *journal, uint64_t revision);

static inline const Change *journal_at(const Journal *journal, uint64_t number)
{
    return journal->changes->pdata[number - journal->first];
}
#endif
