#include "util/vector.h"

#include <stdint.h>

void *vector_alloc(Arena *arena, size_t size)
{
    char *bytes = arena_alloc(arena, size + VECTOR_ALIGNMENT);
    return bytes + -(uintptr_t)bytes % VECTOR_ALIGNMENT;
}

const char *vector_path(void)
{
#ifdef HAVE_TARGET_CLONES
    if (__builtin_cpu_supports("avx512f"))
        return "AVX-512";
    if (__builtin_cpu_supports("avx2"))
        return "AVX2";
#endif
    return "portable";
}
