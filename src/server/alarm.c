#include "server/alarm.h"

#include <glib.h>

void alarm_set(Alarm *alarm, int64_t microseconds)
{
    alarm->key.time = g_get_monotonic_time() + microseconds;
    alarm->key.order = ++alarm->alarms->times_set;
    heap_put(&alarm->alarms->heap, &alarm->key);
}

void alarm_cancel(Alarm *alarm)
{
    heap_remove(&alarm->alarms->heap, &alarm->key);
}

int64_t alarms_patience(const Alarms *alarms)
{
    const HeapKey *first = heap_first(&alarms->heap);
    int64_t left = first ? first->time - g_get_monotonic_time() : 0;
    return first ? MAX(left, 0) : -1;
}

void alarms_ring(Alarms *alarms)
{
    int64_t now = g_get_monotonic_time();
    uint64_t last = alarms->times_set;
    for (HeapKey *key;
         (key = heap_first(&alarms->heap)) && key->time <= now && key->order <= last;) {
        Alarm *alarm = HEAP_ITEM(key, Alarm, key);
        alarm_cancel(alarm);
        alarm->ring(alarm->context);
    }
}
