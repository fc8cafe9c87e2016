#include "util/pages.h"

#include "util/memory.h"
#include "util/sanitizer.h"

#include <glib.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <unistd.h>

static bool is_mapped(size_t size)
{
    return size >= HUGE_PAGE && !CHECKS_MEMORY;
}

static size_t in_whole_pages(size_t size)
{
    size_t page = (size_t)getpagesize();
    return (size + page - 1) / page * page;
}

/* posix_memalign() would keep the slack that aligns a block, which doubles its address space. */
void *pages_new(size_t size)
{
    if (!is_mapped(size))
        return g_malloc(size);
    size = in_whole_pages(size);
    char *room;
    while ((room = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                        -1, 0)) == MAP_FAILED)
        memory_ran_out();
    /* The kernel maps downwards, so the higher place adjoins the block before. */
    size_t behind = (uintptr_t)room % HUGE_PAGE;
    char *block = room + HUGE_PAGE - behind;
    munmap(room, HUGE_PAGE - behind);
    if (behind)
        munmap(block + size, behind);
    madvise(block, size, MADV_HUGEPAGE); /* only advice: a refusal costs time */
    return block;
}

void pages_free(void *block, size_t size)
{
    if (block && is_mapped(size))
        munmap(block, in_whole_pages(size));
    else
        g_free(block);
}
