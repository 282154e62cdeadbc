/* The processor's widest vectors, for loops that compilers do not vectorise well by themselves.
 *
 * C's operators work on them lane by lane, and a cast keeps their bits. Each step for which C has
 * no operator is one function here. On x86 with AVX2 or AVX-512 that is one instruction, in
 * assembly, which is the only spelling that both GCC and PoCL take. Elsewhere vectors have 16
 * bytes. */

#if defined(__AVX2__) && defined(__FMA__) && (!defined(__OPENCL_VERSION__) || defined(ON_POCL))
#define ON_AVX 1
#else
#define ON_AVX 0
#endif

#if ON_AVX && defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VL__)
#define VECTOR_BYTES 64
#elif ON_AVX
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

#define LANES_16 (VECTOR_BYTES / 2)
#define LANES_32 (VECTOR_BYTES / 4)
#define LANES_64 (VECTOR_BYTES / 8)

#define VECTOR_TYPE(name, lane, bytes)                                                             \
    typedef lane name __attribute__((vector_size(bytes)));                                         \
    typedef lane unaligned_##name __attribute__((vector_size(bytes), aligned(1), may_alias));

VECTOR_TYPE(vec_u8, uint8_t, VECTOR_BYTES)
VECTOR_TYPE(vec_u16, uint16_t, VECTOR_BYTES)
VECTOR_TYPE(vec_u32, uint32_t, VECTOR_BYTES)
VECTOR_TYPE(vec_i32, int32_t, VECTOR_BYTES)
VECTOR_TYPE(vec_u64, uint64_t, VECTOR_BYTES)
VECTOR_TYPE(vec_f32, float, VECTOR_BYTES)
VECTOR_TYPE(vec_f64, double, VECTOR_BYTES)
VECTOR_TYPE(half_u8, uint8_t, VECTOR_BYTES / 2)
VECTOR_TYPE(quarter_u8, uint8_t, VECTOR_BYTES / 4)
VECTOR_TYPE(half_u16, uint16_t, VECTOR_BYTES / 2)
VECTOR_TYPE(half_f32, float, VECTOR_BYTES / 2)

/* PoCL unrolls no loop unless it is asked to, and a lane is quick to reach only by a constant. */
#ifdef __OPENCL_VERSION__
#define float_root sqrt
#define FOR_LANES(count) _Pragma("unroll") for (uint32_t lane = 0; lane < (count); lane++)
#else
#define float_root sqrtf
#define FOR_LANES(count) for (uint32_t lane = 0; lane < (count); lane++)
#endif

#define EVERY_LANE(type, value) ((type){} + (value))

/* For an array of the function's own, so that no vector of it lies across two cache lines. */
#define ALIGNED __attribute__((aligned(VECTOR_BYTES)))

/* The vector at any address in a buffer, and in an array of the function's own. */
#define STORED(type, address) (*(global const unaligned_##type *)(address))
#define KEPT(type, address) (*(unaligned_##type *)(address))

/* The body of a function that gives a vector: x86's `instruction` on the operands that follow, or
 * else the `portable` expression. */
#if ON_AVX
#define ONE_STEP(type, portable, instruction, ...)                                                 \
    type result;                                                                                   \
    __asm__(instruction : "=v"(result) : __VA_ARGS__);                                             \
    return result
#define LANE_BY_LANE ONE_STEP
#else
#define ONE_STEP(type, portable, instruction, ...) return (type)(portable)
/* The same, with an expression for each `lane`. */
#define LANE_BY_LANE(type, portable, instruction, ...)                                             \
    __typeof__(((type){})[0]) lanes[sizeof(type) / sizeof(((type){})[0])];                         \
    FOR_LANES (sizeof lanes / sizeof *lanes)                                                       \
        lanes[lane] = (portable);                                                                  \
    return KEPT(type, lanes)
#endif

#define CHOOSE(type, condition, a, b) (((type)(condition) & (a)) | (~(type)(condition) & (b)))
#define CONVERT __builtin_convertvector

INLINE vec_u16 lesser_shorts(vec_u16 a, vec_u16 b)
{
    ONE_STEP(vec_u16, CHOOSE(vec_u16, a < b, a, b), "vpminuw %2, %1, %0", "v"(a), "v"(b));
}

INLINE vec_u16 greater_shorts(vec_u16 a, vec_u16 b)
{
    ONE_STEP(vec_u16, CHOOSE(vec_u16, a > b, a, b), "vpmaxuw %2, %1, %0", "v"(a), "v"(b));
}

INLINE vec_u32 lesser_words(vec_u32 a, vec_u32 b)
{
    ONE_STEP(vec_u32, CHOOSE(vec_u32, a < b, a, b), "vpminud %2, %1, %0", "v"(a), "v"(b));
}

/* The upper 16 bits of each product. */
INLINE vec_u16 upper_products(vec_u16 a, vec_u16 b)
{
    ONE_STEP(vec_u16,
             ((vec_u32)a & 0xFFFF) * ((vec_u32)b & 0xFFFF) >> 16 |
                 (((vec_u32)a >> 16) * ((vec_u32)b >> 16) & 0xFFFF0000),
             "vpmulhuw %2, %1, %0", "v"(a), "v"(b));
}

/* Multiplies the lower half of each lane. */
INLINE vec_u64 wide_products(vec_u64 a, vec_u64 b)
{
    ONE_STEP(vec_u64, (a & 0xFFFFFFFF) * (b & 0xFFFFFFFF), "vpmuludq %2, %1, %0", "v"(a), "v"(b));
}

/* Multiplies them as signed numbers, and adds each pair of products modulo 2³². */
INLINE vec_u32 add_products(vec_u16 a, vec_u16 b)
{
    ONE_STEP(vec_u32,
             (vec_u32)(((vec_i32)((vec_u32)a << 16) >> 16) * ((vec_i32)((vec_u32)b << 16) >> 16)) +
                 (vec_u32)(((vec_i32)a >> 16) * ((vec_i32)b >> 16)),
             "vpmaddwd %2, %1, %0", "v"(a), "v"(b));
}

/* Pairs the first four of every eight lanes of `a` with those of `b`. */
INLINE vec_u16 pair_firsts(vec_u16 a, vec_u16 b)
{
    ONE_STEP(vec_u16, __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11),
             "vpunpcklwd %2, %1, %0", "v"(a), "v"(b));
}

/* The same for the last four. */
INLINE vec_u16 pair_lasts(vec_u16 a, vec_u16 b)
{
    ONE_STEP(vec_u16, __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15),
             "vpunpckhwd %2, %1, %0", "v"(a), "v"(b));
}

/* Each lane takes a byte from its own group of 16, or 0 if its index is NO_BYTE. */
#define NO_BYTE 0x80U

INLINE vec_u8 pick_bytes(vec_u8 from, vec_u8 indices)
{
    LANE_BY_LANE(vec_u8, indices[lane] & NO_BYTE ? 0 : from[indices[lane] % 16],
                 "vpshufb %2, %1, %0", "v"(from), "v"(indices));
}

INLINE vec_i32 word_numbers(void)
{
    vec_i32 numbers = {};
    FOR_LANES (LANES_32)
        numbers[lane] = (int32_t)lane;
    return numbers;
}

/* One channel of 8-bit pixels that have three or four. It may read a whole vector's bytes. */
INLINE vec_i32 widen_channel(global const uint8_t *pixels, uint32_t channels, uint32_t channel)
{
#if ON_AVX
    const vec_u32 lanes = (vec_u32)word_numbers();
    vec_u8 grouped;
    __asm__("vpermd %1, %2, %0"
            : "=v"(grouped)
            : "v"(STORED(vec_u8, pixels)), "v"(lanes / 4 * channels + lanes % 4));
    return (vec_i32)pick_bytes(grouped,
                               (vec_u8)(lanes % 4 * channels + (channel + NO_BYTE * 0x01010100)));
#else
    pixels += channel;
    return (vec_i32){pixels[0], pixels[channels], pixels[2 * channels], pixels[3 * channels]};
#endif
}

INLINE vec_u16 widen_bytes(half_u8 narrow)
{
    ONE_STEP(vec_u16, CONVERT(narrow, vec_u16), "vpmovzxbw %1, %0", "v"(narrow));
}

INLINE vec_i32 widen_shorts(half_u16 narrow)
{
    ONE_STEP(vec_i32, CONVERT(narrow, vec_i32), "vpmovzxwd %1, %0", "v"(narrow));
}

INLINE vec_i32 widen_bytes_twice(global const uint8_t *narrow)
{
    ONE_STEP(vec_i32, CONVERT(STORED(quarter_u8, narrow), vec_i32), "vpmovzxbd %1, %0",
             "m"(STORED(quarter_u8, narrow)));
}

/* From memory, where the conversion takes half the work that it does from a register. */
INLINE vec_f64 widen_floats(const float *narrow)
{
    ONE_STEP(vec_f64, CONVERT(KEPT(half_f32, narrow), vec_f64), "vcvtps2pd %1, %0",
             "m"(KEPT(half_f32, narrow)));
}

#define AS_WHOLES(floats) CONVERT(floats, vec_i32)
#define AS_FLOATS(integers) CONVERT(integers, vec_f32)

/* a × b + c */
INLINE vec_f64 fused(vec_f64 a, vec_f64 b, vec_f64 c)
{
#if ON_AVX
    __asm__("vfmadd231pd %2, %1, %0" : "+v"(c) : "v"(a), "v"(b));
    return c;
#else
    return a * b + c;
#endif
}

INLINE vec_f32 fused_floats(vec_f32 a, vec_f32 b, vec_f32 c)
{
#if ON_AVX
    __asm__("vfmadd231ps %2, %1, %0" : "+v"(c) : "v"(a), "v"(b));
    return c;
#else
    return a * b + c;
#endif
}

INLINE vec_f32 roots(vec_f32 squares)
{
    LANE_BY_LANE(vec_f32, float_root(squares[lane]), "vsqrtps %1, %0", "v"(squares));
}

#if VECTOR_BYTES == 64
#define INVERSE_ROOTS "vrsqrt14ps"
#else
#define INVERSE_ROOTS "vrsqrtps"
#endif

/* 1/√square, to within 2⁻¹¹ of itself, and 2⁻¹⁴ with AVX-512. */
INLINE vec_f32 rough_inverse_roots(vec_f32 squares)
{
    LANE_BY_LANE(vec_f32, 1 / float_root(squares[lane]), INVERSE_ROOTS " %1, %0", "v"(squares));
}

/* A bit for each lane, which must be 0 or 255. */
INLINE uint64_t bits_of_flags(vec_u8 flags)
{
    uint64_t bits = 0;
#if VECTOR_BYTES == 64
    __asm__("vpmovb2m %1, %0" : "=k"(bits) : "v"(flags));
#elif ON_AVX
    __asm__("vpmovmskb %1, %k0" : "=r"(bits) : "v"(flags));
#else
    for (uint32_t i = 0; i < LANES_64; i++)
        bits |= (((vec_u64)flags)[i] & 0x8040201008040201) * 0x0101010101010101 >> 56 << 8 * i;
#endif
    return bits;
}

/* The number of the lowest bit that is set. */
INLINE uint32_t first_bit(uint64_t bits)
{
#if ON_AVX || !defined(__OPENCL_VERSION__)
    return (uint32_t)__builtin_ctzl(bits);
#else
    return (uint32_t)popcount(~bits & (bits - 1));
#endif
}

INLINE vec_f64 lane_numbers(void)
{
    vec_f64 numbers = {};
    FOR_LANES (LANES_64)
        numbers[lane] = lane;
    return numbers;
}

INLINE uint64_t sum_of_words(vec_u32 words)
{
    const vec_u64 pairs = ((vec_u64)words & 0xFFFFFFFF) + ((vec_u64)words >> 32);
    uint64_t sum = 0;
    FOR_LANES (LANES_64)
        sum += pairs[lane];
    return sum;
}

INLINE double sum_of_doubles(vec_f64 doubles)
{
    double sum = 0;
    FOR_LANES (LANES_64)
        sum += doubles[lane];
    return sum;
}
