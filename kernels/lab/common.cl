/* What the lab's kernels share. They read a plain image: rows from the top, with no padding. */

#if SAMPLE_BYTES == 1
typedef uchar sample;
#elif SAMPLE_BYTES == 2
typedef ushort sample;
#else
typedef float sample;
#endif

#if SAMPLE_BYTES == 4
#define IS_FINITE(value) isfinite(value)
#else
#define IS_FINITE(value) true
#endif

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))

/* Merges every work-item's `mine` into shared[0], through a local array of GROUP values. */
#define REDUCE_IN_GROUP(shared, mine, merge)                                                       \
    do {                                                                                           \
        const uint place = get_local_id(0);                                                        \
        shared[place] = mine;                                                                      \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        for (uint reach = GROUP / 2; reach > 0; reach /= 2) {                                      \
            if (place < reach)                                                                     \
                shared[place] = merge(shared[place], shared[place + reach]);                       \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
        }                                                                                          \
    } while (0)
