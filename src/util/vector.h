/* vector.h - plain loops, compiled once for each width of vector and chosen when berth starts. */
#ifndef BERTH_UTIL_VECTOR_H
#define BERTH_UTIL_VECTOR_H

#ifdef HAVE_TARGET_CLONES
#define VECTORIZED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORIZED
#endif

const char *vector_path(void); /* "AVX-512", "AVX2" or "portable" */
#endif
