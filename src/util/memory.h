/* memory.h - what happens when memory runs out. No caller checks an allocation: a failed one ends
 * in one handler, and the kernel's killer is forestalled so that allocations do fail. */
#ifndef BERTH_UTIL_MEMORY_H
#define BERTH_UTIL_MEMORY_H
#include <stddef.h>
#include <stdint.h>

#define OUT_OF_MEMORY "out of memory"

/* It runs on the thread that asked, perhaps under a lock of GLib or SQLite, and may use neither. If
 * it returns, the allocation is tried again. */
typedef struct {
    void (*handle)(void *context);
    void *context;
} MemoryHandler;

MemoryHandler memory_set_handler(MemoryHandler handler); /* returns the one before */
void memory_ran_out(void);                               /* with no handler, it aborts */

/* Limits the process to the memory of its machine and its control groups. The stacks of so many
 * threads come on top, as they are hardly touched. */
void memory_heed_limits(size_t threads);

typedef struct {
    int64_t limit, left; /* bytes; INT64_MAX where there is no limit, or that is not known */
} MemoryRoom;

MemoryRoom memory_room(void); /* under the limit that is nearest */

/* The least limit of the groups that `membership`, the text of /proc/self/cgroup, names under
 * `root`; or UINT64_MAX. */
uint64_t memory_of_control_groups(const char *membership, const char *root);
#endif
