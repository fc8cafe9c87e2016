#include "util/memory.h"

#include "util/sanitizer.h"

#include <fcntl.h>
#include <glib.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

/* A limit also covers code, page tables and sockets, which RLIMIT_DATA does not count. */
enum { FIXED_OVERHEAD = 8 << 20, OVERHEAD_DIVISOR = 32, THREAD_STACK = 8 << 20 };

static MemoryHandler present_handler;

MemoryHandler memory_set_handler(MemoryHandler handler)
{
    MemoryHandler before = present_handler;
    present_handler = handler;
    return before;
}

void memory_ran_out(void)
{
    if (!present_handler.handle)
        abort();
    present_handler.handle(present_handler.context);
}

/* A group is bound by those above it too, and a container may see only the topmost. */
static uint64_t least_upwards(const char *top, char *group, const char *file)
{
    uint64_t least = UINT64_MAX;
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        g_autofree char *path = g_build_filename(top, group, file, NULL), *text = NULL;
        guint64 bytes;
        if (g_file_get_contents(path, &text, NULL, NULL) &&
            g_ascii_string_to_unsigned(g_strchomp(text), 10, 1, least, &bytes, NULL))
            least = bytes;
    }
    return least;
}

uint64_t memory_of_control_groups(const char *membership, const char *root)
{
    uint64_t least = UINT64_MAX;
    g_autofree char *first_version = g_build_filename(root, "memory", NULL);
    g_auto(GStrv) lines = g_strsplit(membership, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3); /* number, controllers, group */
        uint64_t bytes = UINT64_MAX;
        if (g_strv_length(fields) == 3 && !*fields[1])
            bytes = least_upwards(root, fields[2], "memory.max");
        else if (g_strv_length(fields) == 3 && g_str_equal(fields[1], "memory"))
            bytes = least_upwards(first_version, fields[2], "memory.limit_in_bytes");
        least = MIN(least, bytes);
    }
    return least;
}

void memory_heed_limits(size_t threads)
{
    static struct rlimit given;
    struct sysinfo machine;
    if (CHECKS_MEMORY || (!given.rlim_max && getrlimit(RLIMIT_DATA, &given) != 0) ||
        sysinfo(&machine) != 0)
        return;
    g_autofree char *membership = NULL;
    g_file_get_contents("/proc/self/cgroup", &membership, NULL, NULL);
    uint64_t of_groups = memory_of_control_groups(membership ? membership : "", "/sys/fs/cgroup");
    uint64_t bytes =
        MIN(of_groups, (uint64_t)(machine.totalram + machine.totalswap) * machine.mem_unit);
    bytes -= MIN(bytes / 2, bytes / OVERHEAD_DIVISOR + FIXED_OVERHEAD);
    bytes += threads * THREAD_STACK;
    setrlimit(RLIMIT_DATA, &(struct rlimit){MIN(given.rlim_cur, bytes), given.rlim_max});
}

MemoryRoom memory_room(void)
{
    /* The fields of statm, in pages, and the limit that each counts against. */
    static const int limits[] = {RLIMIT_AS, -1, -1, -1, -1, RLIMIT_DATA};
    static int sizes = -1;
    if (sizes < 0)
        sizes = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    MemoryRoom room = {INT64_MAX, INT64_MAX};
    char text[128] = "", *field = text;
    if (pread(sizes, text, sizeof text - 1, 0) <= 0)
        return room;
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        int64_t used = g_ascii_strtoll(field, &field, 10) * getpagesize();
        struct rlimit limit;
        if (limits[i] >= 0 && getrlimit(limits[i], &limit) == 0 && limit.rlim_cur < INT64_MAX &&
            (int64_t)limit.rlim_cur - used < room.left)
            room = (MemoryRoom){(int64_t)limit.rlim_cur, (int64_t)limit.rlim_cur - used};
    }
    return room;
}
