/* fleet_fixture.h - members and Karmada's objects for tests, made from flow-style YAML. */
#ifndef BERTH_TESTS_SCHEDULER_FLEET_FIXTURE_H
#define BERTH_TESTS_SCHEDULER_FLEET_FIXTURE_H
#include "manifest/decoder.h"
#include "scheduler/cluster/scheduler.h"

typedef struct {
    Decoder decoder;
    Arena *arena;
    GPtrArray *clusters; /* Cluster, in the order of creation */
} TestFleet;

TestFleet *test_fleet_new(void);
void test_fleet_free(TestFleet *fleet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestFleet, test_fleet_free)

/* `rest` follows the metadata: "spec: {...}, status: {...}". NULL if the object is invalid. */
const Object *test_fleet_try(TestFleet *fleet, const char *kind, const char *metadata,
                             const char *rest);
/* These fail the test if the object is invalid. */
const Object *test_fleet_object(TestFleet *fleet, const char *kind, const char *metadata,
                                const char *rest);
Cluster *test_fleet_add(TestFleet *fleet, const char *name, const char *rest);
/* A ResourceBinding for a Deployment, with these fields in its spec. */
const ResourceBinding *test_fleet_binding(TestFleet *fleet, const char *fields);

ClusterScheduler *test_fleet_scheduler(TestFleet *fleet, bool reference);
#endif
