/* table.h - the columns that `kubectl get` prints. */
#ifndef BERTH_SERVER_KUBE_TABLE_H
#define BERTH_SERVER_KUBE_TABLE_H
#include "server/kube/call.h"

void table_add_columns(const Call *call, Doc table);
Doc table_row(const Call *call, Doc object);

const char *age_text(Arena *arena, Time age); /* as kubectl shortens it: "90s", "3m20s", "5d" */

/* Follows a JSONPath made of `.key`, `[N]` and `[?(@.key=="text")]`; NULL if it leads nowhere. */
const Value *json_path_find(const Value *root, const char *path);
#endif
