/* change.h - the commands that a write stands for. With a dry run they are decoded, and no more. */
#ifndef BERTH_SERVER_KUBE_CHANGE_H
#define BERTH_SERVER_KUBE_CHANGE_H
#include "server/kube/call.h"

/* Names the call after the object, which generateName may have named, and moves it to the member
 * that the object's label names. */
bool change_create(Call *call, Doc object, GError **error);

/* `before` is the object as it was rendered, and `after` what the client has made of that. */
bool change_update(const Call *call, const ApiObjectRef *ref, Doc before, Doc after,
                   GError **error);

/* Adds to a list the commands that delete the object and what it holds. */
bool change_add_deletion(const Call *call, const char *key, const ApiObjectRef *ref,
                         Value *commands, GError **error);
/* Writes what a deletion leaves on an object that finalizers hold, unless that is there. */
void change_mark_deleted(const Api *api, Doc object);

bool change_execute(const Call *call, Value *commands, GError **error);
bool change_delete_arriving(const Call *call, const Object *object, GError **error);
#endif
