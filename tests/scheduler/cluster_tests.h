/* cluster_tests.h - the parts of the cluster scheduler's test program. */
#ifndef BERTH_TESTS_SCHEDULER_CLUSTER_TESTS_H
#define BERTH_TESTS_SCHEDULER_CLUSTER_TESTS_H
#include "scheduler/fleet_fixture.h"
#include "testing.h"

#define DYNAMIC "replicaScheduling: {weightPreference: {dynamicWeight: AvailableReplicas}}"
#define AGGREGATED "replicaScheduling: {replicaDivisionPreference: Aggregated}"

/* The context of `room_from_table`: free replicas by cluster id. */
typedef struct {
    int32_t room[16];
    int asked[16];
} RoomTable;

/* An estimator that never answers above `enough`, and fails the test if it is asked about a cluster
 * twice. */
int32_t room_from_table(Cluster *cluster, int32_t enough, void *context);

char *assignments_text(Assignments assignments); /* "a=1 b=2" */

void add_property_tests(GArray *tests);
void add_estimate_tests(GArray *tests);
#endif
