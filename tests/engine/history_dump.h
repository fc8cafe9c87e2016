/* history_dump.h - workloads that were running before a history began, as kubectl would list them:
 * owners, their ReplicaSets and pods, and ResourceBindings. */
#ifndef BERTH_TESTS_HISTORY_DUMP_H
#define BERTH_TESTS_HISTORY_DUMP_H
#include "engine/grammar.h"

enum { MOST_MEMBERS = 3 };

/* What is left of a node. As in a real dump, no node is given more pods than it has room for. */
typedef struct {
    char name[16];
    int64_t member, cores, slots;
} NodeRoom;

typedef struct {
    Grammar *grammar;
    GPtrArray *objects; /* where the manifests go */
    GArray *nodes;      /* NodeRoom */
    int64_t members;
} Dump;

extern const Rule dump_rules[];

/* Adds the workload $name, of the kind $kind, with all that belongs to it. */
void dump_add_workload(Dump *dump);
#endif
