/* failing_sync.c - a library to preload. Each byte of the file "failing-syncs" makes one fail,
 * and a file "stalled-sync" keeps one from returning. */
#include <dlfcn.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static int sync_or_fail(const char *name, int descriptor)
{
    if (unlink("stalled-sync") == 0)
        for (;;)
            pause();
    struct stat file;
    if (stat("failing-syncs", &file) == 0 && truncate("failing-syncs", file.st_size - 1) == 0) {
        errno = EIO;
        return -1;
    }
    return (__extension__(int (*)(int)) dlsym(RTLD_NEXT, name))(descriptor);
}

int fsync(int fd)
{
    return sync_or_fail("fsync", fd);
}

int fdatasync(int fildes)
{
    return sync_or_fail("fdatasync", fildes);
}
