/* managers.h - server-side apply. Each manager that applies owns the fields that it gave, which are
 * kept in metadata.managedFields; other writes own nothing. */
#ifndef BERTH_SERVER_KUBE_MANAGERS_H
#define BERTH_SERVER_KUBE_MANAGERS_H
#include "document/doc.h"

typedef struct {
    const char *manager;
    const Value *config;
    bool force;
    bool merges_lists; /* as a strategic patch does; otherwise each list is one field */
} Application;

/* Changes the object in place. ERROR_CONFLICT if a field that another manager owns would change. */
bool managers_apply(Doc object, const Application *application, GError **error);
#endif
