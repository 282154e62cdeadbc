/* For hot loops on the host. */
#pragma once

/* Compiles a function for several instruction sets; the loader picks one. ThreadSanitizer is not
 * yet running when it does. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_THREAD__)
#define TR_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define TR_VECTORISED
#endif

#define TR_INLINE static inline __attribute__((always_inline))
