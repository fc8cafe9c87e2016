/* allocator.c - sends each failed allocation, whichever library asked, to memory_ran_out().
 *
 * GLib would raise a signal, and has no hook; the others would report a fault that is none. So the
 * program defines the allocating functions itself, and each calls the one that it hides. */
#include "util/memory.h"
#include "util/sanitizer.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib.h>

#if !CHECKS_MEMORY
/* Only the libraries call them, which the linker's optimiser cannot see. */
#define EXPORTED __attribute__((used, noinline))

/* Libraries allocate before main(), and before any constructor of ours. */
#define HIDDEN(name)                                                                               \
    static __typeof__(name) *hidden;                                                               \
    if (G_UNLIKELY(!hidden))                                                                       \
    hidden = __extension__(__typeof__(name) *) dlsym(RTLD_NEXT, #name)

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved words */
EXPORTED void *malloc(size_t size)
{
    HIDDEN(malloc);
    void *block;
    while (G_UNLIKELY(!(block = hidden(size))) && size)
        memory_ran_out();
    return block;
}

EXPORTED void *calloc(size_t count, size_t size)
{
    HIDDEN(calloc);
    void *block;
    while (G_UNLIKELY(!(block = hidden(count, size))) && count && size)
        memory_ran_out();
    return block;
}

EXPORTED void *realloc(void *old, size_t size)
{
    HIDDEN(realloc);
    void *block;
    while (G_UNLIKELY(!(block = hidden(old, size))) && size)
        memory_ran_out();
    return block;
}

EXPORTED int posix_memalign(void **block, size_t alignment, size_t size)
{
    HIDDEN(posix_memalign);
    int failure;
    while ((failure = hidden(block, alignment, size)) == ENOMEM)
        memory_ran_out();
    return failure;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
#endif
