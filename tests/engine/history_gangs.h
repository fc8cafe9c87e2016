/* history_gangs.h - the grammar of workloads whose pods belong together. */
#ifndef BERTH_TESTS_HISTORY_GANGS_H
#define BERTH_TESTS_HISTORY_GANGS_H
#include "engine/grammar.h"

extern const Rule gang_rules[];
extern const Rule pod_group_rules[];
extern const char *const pod_group_constants[];
#endif
