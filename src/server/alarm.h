/* alarm.h - timers by the wall's clock, for the thread that has the simulation. libevent's would
 * ring on whichever thread polls. */
#ifndef BERTH_SERVER_ALARM_H
#define BERTH_SERVER_ALARM_H
#include "util/heap.h"

typedef struct {
    Heap heap;
    uint64_t times_set;
} Alarms; /* zeroed is empty */

/* Start with the first three. It rings once, and must not be freed while it is set. */
typedef struct {
    Alarms *alarms;
    void (*ring)(void *context);
    void *context;
    HeapKey key;
} Alarm;

void alarm_set(Alarm *alarm, int64_t microseconds); /* from now, in place of an earlier setting */
void alarm_cancel(Alarm *alarm);

int64_t alarms_patience(const Alarms *alarms); /* microseconds until the first, or -1 */
void alarms_ring(Alarms *alarms); /* those that are set meanwhile wait for the next call */
#endif
