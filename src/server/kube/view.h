/* view.h - the objects of one scope in order, and a journal of their changes.
 *
 * A view is made by the first list or watch, follows the engine from then on, and is dropped a
 * minute after its last use: what nobody watches costs nothing. Events only say where to look. At
 * each commit the view compares those places with what it had, so the journal has one entry for
 * each object that a commit changed, and none for a state that was never on disk. */
#ifndef BERTH_SERVER_KUBE_VIEW_H
#define BERTH_SERVER_KUBE_VIEW_H
#include "server/kube/filter.h"
#include "server/kube/journal.h"
#include "server/kube/subjects.h"

typedef struct View View;

typedef struct {
    Subject subject;
    char *facets; /* NULL in a view that keeps none */
    char key[];
} Item;

/* A view that is held is not dropped. */
View *view_hold(const Scope *scope, const Filter *filter);
/* It may have no more than the filter admits, and then must be released within the turn. */
View *view_hold_for_list(const Scope *scope, const Filter *filter);
void view_release(View *view);

/* Where that is cheap, begins the journal, so that a watch can start from any reply's version. */
void view_expect_watch(const Scope *scope);

/* The first item that the filter admits after this key, which may be "". NULL at the end. */
const Item *view_next_item(const View *view, const Filter *filter, const char *after);

const Journal *view_journal(const View *view);
/* The number of the first change after a revision. False if those are not all known. */
bool view_seek(const View *view, uint64_t revision, uint64_t *number);

void views_follow_event(Api *api, const Event *event);
void views_follow_commit(Api *api);
void views_follow_reload(Api *api);
void view_free(View *view);
#endif
