/* The few steps for which NVIDIA's GPUs have an instruction that OpenCL C cannot ask for, each
 * beside its plain definition. NVIDIA is the chip's generation, and 0 on any other device. */

/* Starts to bring the bytes at an address into the cache, for a load that follows. */
INLINE void fetch_early(global const uchar *address)
{
#if NVIDIA
    asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
}

/* `sum` plus the products of the four bytes of `a` and `b`. */
INLINE uint add_dot(uint sum, uint a, uint b)
{
#if NVIDIA >= 7
    asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
#else
    return sum + (a & 0xFF) * (b & 0xFF) + (a >> 8 & 0xFF) * (b >> 8 & 0xFF) +
           (a >> 16 & 0xFF) * (b >> 16 & 0xFF) + (a >> 24) * (b >> 24);
#endif
}

/* A `pair` is two 16-bit numbers in one word. */
typedef uint pair;

/* `sum` plus the products of the two weights and two bytes of `word`: the lower or the upper. */
INLINE uint add_weighted(uint sum, pair weights, uint word, const bool upper)
{
#if NVIDIA >= 7
    if (upper)
        asm("dp2a.hi.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(word));
    else
        asm("dp2a.lo.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(word));
    return sum;
#else
    word >>= upper ? 16 : 0;
    return sum + (weights & 0xFFFF) * (word & 0xFF) + (weights >> 16) * (word >> 8 & 0xFF);
#endif
}

INLINE pair pair_min(pair a, pair b)
{
#if NVIDIA >= 9
    asm("min.u16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#else
    return min(a & 0xFFFF, b & 0xFFFF) | min(a >> 16, b >> 16) << 16;
#endif
}

INLINE pair pair_max(pair a, pair b)
{
#if NVIDIA >= 9
    asm("max.u16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#else
    return max(a & 0xFFFF, b & 0xFFFF) | max(a >> 16, b >> 16) << 16;
#endif
}

#if HAS_FP64

/* The library's functions test for tiny and huge numbers, and their branches keep the pixels of a
 * chunk from being worked on together. These two are as accurate, but only for normal numbers. */

INLINE double normal_rsqrt(double number)
{
#if NVIDIA
    double root;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(root) : "d"(number));
    /* One step of the third order takes its 20 bits to 53. */
    const double error = fma(-number, root * root, 1);
    return root * fma(error, fma(error, 0.375, 0.5), 1);
#else
    return rsqrt(number);
#endif
}

/* For numbers within the range of floats. It is not finite if the divisor is 0. */
INLINE double normal_quotient(double number, double divisor)
{
#if NVIDIA
    double inverse;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(divisor));
    const double error = fma(-divisor, inverse, 1);
    inverse = fma(inverse, fma(error, error, error), inverse);
    inverse = fma(inverse, fma(-divisor, inverse, 1), inverse);
    const double near = number * inverse;
    return fma(fma(-divisor, near, number), inverse, near);
#else
    return number / divisor;
#endif
}

/* A whole number less another, by an addition in place of a conversion, which GPUs do four times
 * more slowly. */
INLINE double offset_by(uint whole, double offset)
{
    return as_double(upsample(0x43300000U, whole)) - (0x1p52 + offset);
}

#endif
