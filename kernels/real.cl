/* `real` is an IEEE double on every device: native with fp64, and worked out in integers without.
 * Sums therefore have the same range and accuracy everywhere, and doubles can be read at all. */

#pragma OPENCL FP_CONTRACT OFF

#ifdef SIMULATED
#define INLINE static
#else
#define INLINE static inline __attribute__((always_inline))
#endif

#define SIGN_BIT 0x8000000000000000UL
#define INFINITY_BITS 0x7FF0000000000000UL
#define NAN_BITS 0x7FF8000000000000UL

/* Shifts right, and keeps in the lowest bit whether anything fell off. */
INLINE ulong shift_sticky(ulong bits, int distance)
{
    return distance > 62 ? bits != 0 : bits >> distance | ((bits & ((1UL << distance) - 1)) != 0);
}

/* The bits of the double nearest to significand × 2^exponent. */
INLINE ulong pack_double(ulong sign, ulong significand, int exponent)
{
    if (significand == 0)
        return sign;
    const int shift = (int)clz(significand) - 1;
    significand = shift < 0 ? shift_sticky(significand, 1) : significand << shift;
    int biased = exponent - shift + 1085;
    if (biased < 1) {
        significand = shift_sticky(significand, 1 - biased);
        biased = 1;
    }
    if (biased > 2046)
        return sign | INFINITY_BITS;
    const ulong rounded = (significand + 0x1FF + (significand >> 10 & 1)) >> 10;
    return sign | (((ulong)(biased - 1) << 52) + rounded);
}

/* Through the bits, because a device may flush tiny floats to zero. */
INLINE ulong widen_float(float number)
{
    const uint bits = as_uint(number);
    const int biased = bits >> 23 & 0xFF;
    if (biased == 0xFF)
        return NAN_BITS;
    const ulong significand = (bits & 0x7FFFFF) | (biased ? 0x800000 : 0);
    return pack_double((ulong)(bits >> 31) << 63, significand, max(biased, 1) - 150);
}

#if HAS_FP64

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef double real;

#define real_from_bits(bits) as_double((ulong)(bits))
#define real_from_long(number) ((double)(long)(number))
#if KEEPS_TINY_FLOATS
#define real_from_float(number) ((double)(number))
#else
#define real_from_float(number) as_double(widen_float(number))
#endif
#define real_to_float(number) ((float)(number))
#define real_truncate(number) ((int)(number))
#define real_is_finite(number) (real_size(number) <= DBL_MAX)
#define real_less(a, b) ((a) < (b))
#define real_equal(a, b) ((a) == (b))
#define real_add(a, b) ((a) + (b))
#define real_sub(a, b) ((a) - (b))
#define real_mul(a, b) ((a) * (b))
#define real_divide(a, b, inverse_of_b) ((a) / (b))

/* PoCL links its own functions in too late for a loop that calls them to be vectorised. */
#ifndef ON_POCL
#define HAS_FUSED 1
#define real_fused(a, b, c) fma(a, b, c)
#define real_size(number) fabs(number)
#define real_root(number) sqrt(number)
#define real_rsqrt(number) rsqrt(number)
#else
#define real_size(number) __builtin_fabs(number)
#define real_root(number) __builtin_sqrt(number)
#define real_rsqrt(number) (1 / __builtin_sqrt(number))
#if defined(__FMA__) || defined(__ARM_FEATURE_FMA)
#define HAS_FUSED 1
#define real_fused(a, b, c) __builtin_fma(a, b, c)
#else
#define real_fused(a, b, c) ((a) * (b) + (c))
#endif
#endif

#else

/* A struct, so that a stray + or < does not compile. Results that are not finite are all NaN. */
typedef struct {
    ulong bits;
} real;

INLINE real real_from_bits(ulong bits)
{
    const real number = {bits};
    return number;
}

INLINE int exponent_of(real number)
{
    return max((int)(number.bits >> 52 & 0x7FF), 1) - 1075;
}

INLINE ulong significand_of(real number)
{
    return (number.bits & 0xFFFFFFFFFFFFFUL) | (number.bits & INFINITY_BITS ? 1UL << 52 : 0);
}

/* By the bits: Mesa 22.3 loses the sign of a widened int that is compared and given to abs(). */
INLINE real real_from_long(long number)
{
    const ulong bits = as_ulong(number), negative = bits >> 63;
    return real_from_bits(pack_double(bits & SIGN_BIT, (bits ^ -negative) + negative, 0));
}

INLINE real real_from_float(float number)
{
    return real_from_bits(widen_float(number));
}

INLINE float real_to_float(real number)
{
    const float size = ldexp((float)(uint)(significand_of(number) >> 22), exponent_of(number) + 22);
    return number.bits & SIGN_BIT ? -size : size;
}

/* For 0 ≤ number < 2³¹. */
INLINE int real_truncate(real number)
{
    return (int)(significand_of(number) >> min(-exponent_of(number), 63));
}

INLINE bool real_is_finite(real number)
{
    return (number.bits & INFINITY_BITS) != INFINITY_BITS;
}

INLINE long order_of(real number)
{
    const long size = (long)(number.bits & ~SIGN_BIT);
    return number.bits & SIGN_BIT ? -size : size;
}

#define real_fused(a, b, c) real_add_product(c, a, b)
#define real_root(number) real_mul(number, real_rsqrt(number)) /* of a positive number */
#define real_size(number) real_from_bits((number).bits & ~SIGN_BIT)

/* Neither may be given NaN. */
#define real_less(a, b) (order_of(a) < order_of(b))
#define real_equal(a, b) (order_of(a) == order_of(b))

/* Inlined at every use, these two would take a compiler minutes. */
#define CALLED static __attribute__((noinline))

CALLED real real_add(real a, real b)
{
    const bool swap = (a.bits & ~SIGN_BIT) < (b.bits & ~SIGN_BIT);
    const real large = real_from_bits(swap ? b.bits : a.bits);
    const real small = real_from_bits(swap ? a.bits : b.bits);
    if (!real_is_finite(large))
        return real_from_bits(NAN_BITS);
    const int exponent = exponent_of(large);
    const ulong first = significand_of(large) << 10;
    const ulong second = shift_sticky(significand_of(small) << 10, exponent - exponent_of(small));
    const ulong sum = (a.bits ^ b.bits) & SIGN_BIT ? first - second : first + second;
    return real_from_bits(pack_double(sum ? large.bits & SIGN_BIT : 0, sum, exponent - 10));
}

INLINE real real_sub(real a, real b)
{
    return real_add(a, real_from_bits(b.bits ^ SIGN_BIT));
}

CALLED real real_mul(real a, real b)
{
    if (!real_is_finite(a) || !real_is_finite(b))
        return real_from_bits(NAN_BITS);
    const int shift_a = clz(significand_of(a) | 1), shift_b = clz(significand_of(b) | 1);
    const ulong first = significand_of(a) << shift_a, second = significand_of(b) << shift_b;
    const ulong product = mul_hi(first, second) | (first * second != 0);
    const int exponent = exponent_of(a) - shift_a + exponent_of(b) - shift_b + 64;
    return real_from_bits(pack_double((a.bits ^ b.bits) & SIGN_BIT, product, exponent));
}

#define real_divide(a, b, inverse_of_b) real_mul(a, inverse_of_b)

/* For a positive, normal number: a float's estimate, then two Newton steps. */
static real real_rsqrt(real number)
{
    const long half_exponent = (exponent_of(number) + 52) >> 1;
    const real reduced = real_from_bits(number.bits - ((ulong)half_exponent << 53));
    const real halved = real_from_bits(reduced.bits - (1UL << 52));
    real root = real_from_float(rsqrt(real_to_float(reduced)));
#pragma unroll
    for (int step = 0; step < 2; step++) {
        const real square = real_mul(root, root);
        root = real_mul(root, real_sub(real_from_float(1.5f), real_mul(halved, square)));
    }
    return real_from_bits(root.bits - ((ulong)half_exponent << 52));
}

#endif

#define REAL_ZERO real_from_bits(0)
#define REAL_ONE real_from_float(1.0f)

/* sum + a × b, rounded twice. */
#define real_add_product(sum, a, b) real_add(sum, real_mul(a, b))

typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;
