#include "util/pages.h"

#include <glib.h>
#include <stdlib.h>
#include <sys/mman.h>

void *pages_new(size_t size)
{
#ifdef MADV_HUGEPAGE
    void *block;
    if (size >= HUGE_PAGE && posix_memalign(&block, HUGE_PAGE, size) == 0) {
        madvise(block, size, MADV_HUGEPAGE); /* only advice: a refusal costs time */
        return block;
    }
#endif
    return g_malloc(size);
}
