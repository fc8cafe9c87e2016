/* view.h - the objects of one scope in order, and a journal of their changes.
 *
 * A view is made by the first list or watch, follows the engine from then on, and is dropped a
 * minute after its last use: what nobody watches costs nothing. Events only say where to look. At
 * each commit the view compares those places with what it had, so the journal has one entry for
 * each object that a commit changed, and none for a state that was never on disk. */
#ifndef BERTH_SERVER_KUBE_VIEW_H
#define BERTH_SERVER_KUBE_VIEW_H
#include "server/kube/filter.h"
#include "server/kube/subjects.h"

typedef struct View View;

typedef struct {
    Subject subject;
    char *facets; /* NULL in a view that keeps none */
    char key[];
} Item;

typedef struct {
    uint64_t revision;
    char *key;
    char *json;           /* the object as it became, or as it last was */
    char *before, *after; /* facets */
    bool existed, exists;
} Change;

/* All of the engine's state must be committed. A view that is held is not dropped. */
View *view_hold(const Scope *scope, const Filter *filter);
void view_release(View *view);
const Scope *view_scope(const View *view);

/* The first item that the filter admits after this key, which may be "". NULL at the end. */
const Item *view_next_item(const View *view, const Filter *filter, const char *after);

/* Changes are numbered from 0. False if those after the revision are not all known. */
bool view_seek(View *view, uint64_t revision, uint64_t *number);
uint64_t view_first_change(const View *view); /* that is still kept */
uint64_t view_change_count(const View *view);
const Change *view_change(const View *view, uint64_t number);

void views_follow_event(Api *api, const Event *event);
void views_follow_commit(Api *api);
void views_follow_reload(Api *api);
void view_free(View *view);
#endif
