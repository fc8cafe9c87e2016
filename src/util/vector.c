#include "util/vector.h"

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
