/* affected.h - the bindings that changes of members, classes, policies and queues bear on, and in
 * what way. */
#ifndef BERTH_INTAKE_AFFECTED_H
#define BERTH_INTAKE_AFFECTED_H
#include "state/state.h"

/* What of a binding may have to change. Bits. */
typedef enum {
    AFFECTS_SHAPES = 1 << 0, /* and its priority */
    AFFECTS_POLICY = 1 << 1,
    AFFECTS_OVERRIDES = 1 << 2,
    AFFECTS_AWAITING = 1 << 3, /* of its policy's dependentOverrides */
    AFFECTS_SCHEDULE = 1 << 4,
    AFFECTS_ADMISSION = 1 << 5,
} Affects;

typedef struct {
    Binding *binding;
    unsigned affects;
} Affected;
typedef LIST(Affected) AffectedList;

/* Of Affected, each binding once and from the oldest. `stale` has Stale bits. Shapes that have
 * become wrong are forgotten here, whether or not their bindings are listed. */
GArray *affected_bindings(Engine *engine, ObjectChanges changes, unsigned stale);

/* Of Entry: the CronJobs whose propagation the changes of policies bear on, some more than once. */
GPtrArray *affected_cron_jobs(const Engine *engine, ObjectChanges changes);

bool binding_follows_the_fleet(const Binding *binding);     /* it goes wherever it may */
int bindings_by_birth(const void *left, const void *right); /* sorts pointers to them */
#endif
