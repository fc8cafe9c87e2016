/* vector.h - plain loops, compiled once for each width of vector and chosen when berth starts. */
#ifndef BERTH_UTIL_VECTOR_H
#define BERTH_UTIL_VECTOR_H
#include "util/arena.h"

/* Such a function needs a name of its own even if it is static: clang exports its resolver. */
#ifdef HAVE_TARGET_CLONES
#define VECTORIZED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORIZED
#endif

/* A vector that straddles two cache lines takes twice as long to load. */
enum { VECTOR_ALIGNMENT = 64 };

void *vector_alloc(Arena *arena, size_t size); /* zeroed and aligned */
#define VECTOR_NEW(arena, Type, count) ((Type *)vector_alloc(arena, sizeof(Type) * (count)))

const char *vector_path(void); /* "AVX-512", "AVX2" or "portable" */
#endif
