/* The processor's widest vectors, for loops that compilers do not vectorise well by themselves.
 *
 * C's operators work on them lane by lane, and a cast keeps their bits. Each step for which C has
 * no operator is one function here: an instruction on x86 with AVX2 or AVX-512, and elsewhere a
 * loop that says what that instruction does. Assembly is the one spelling that GCC and PoCL both
 * take. */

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
#define FOR_LANES(count) _Pragma("unroll") for (uint32_t lane = 0; lane < (count); lane++)
#else
#define FOR_LANES(count) for (uint32_t lane = 0; lane < (count); lane++)
#endif

#define EVERY_LANE(type, value) ((type){} + (value))

/* The vector at any address in a buffer, and in an array of the function's own. */
#define STORED(type, address) (*(global const unaligned_##type *)(address))
#define KEPT(type, address) (*(unaligned_##type *)(address))

/* The body of a function that gives a vector: x86's `instruction` on the `operands`, or else
 * `expression` for each `lane`. */
#if ON_AVX
#define LANE_BY_LANE(type, expression, instruction, ...)                                           \
    type result;                                                                                   \
    __asm__(instruction : "=v"(result) : __VA_ARGS__);                                             \
    return result;
#else
#define LANE_BY_LANE(type, expression, instruction, ...)                                           \
    type result = {};                                                                              \
    FOR_LANES (sizeof result / sizeof result[0])                                                   \
        result[lane] = (expression);                                                               \
    return result;
#endif

INLINE vec_u16 lesser_shorts(vec_u16 a,
                             vec_u16 b){LANE_BY_LANE(vec_u16, a[lane] < b[lane] ? a[lane] : b[lane],
                                                     "vpminuw %2, %1, %0", "v"(a), "v"(b))}

INLINE vec_u16 greater_shorts(vec_u16 a, vec_u16 b){
    LANE_BY_LANE(vec_u16, a[lane] > b[lane] ? a[lane] : b[lane], "vpmaxuw %2, %1, %0", "v"(a),
                 "v"(b))}

INLINE vec_u32
    lesser_words(vec_u32 a, vec_u32 b){LANE_BY_LANE(vec_u32, a[lane] < b[lane] ? a[lane] : b[lane],
                                                    "vpminud %2, %1, %0", "v"(a), "v"(b))}

INLINE vec_u16 upper_products(vec_u16 a, vec_u16 b){
    LANE_BY_LANE(vec_u16, (uint16_t)((uint32_t)a[lane] * b[lane] >> 16), "vpmulhuw %2, %1, %0",
                 "v"(a), "v"(b))}

/* Multiplies the lower half of each lane. */
INLINE vec_u64 wide_products(vec_u64 a, vec_u64 b){
    LANE_BY_LANE(vec_u64, (a[lane] & 0xFFFFFFFF) * (b[lane] & 0xFFFFFFFF), "vpmuludq %2, %1, %0",
                 "v"(a), "v"(b))}

/* Multiplies them as signed numbers, and adds each pair of products modulo 2³². */
INLINE vec_u32 add_products(vec_u16 a, vec_u16 b){
    LANE_BY_LANE(vec_u32,
                 (uint32_t)((int16_t)a[2 * lane] * (int16_t)b[2 * lane]) +
                     (uint32_t)((int16_t)a[2 * lane + 1] * (int16_t)b[2 * lane + 1]),
                 "vpmaddwd %2, %1, %0", "v"(a), "v"(b))}

/* Pairs the first four of every eight lanes of `a` with those of `b`. */
INLINE vec_u16 pair_firsts(vec_u16 a, vec_u16 b){
    LANE_BY_LANE(vec_u16, (lane % 2 ? b : a)[lane / 8 * 8 + lane % 8 / 2], "vpunpcklwd %2, %1, %0",
                 "v"(a), "v"(b))}

/* The same for the last four. */
INLINE vec_u16 pair_lasts(vec_u16 a, vec_u16 b){
    LANE_BY_LANE(vec_u16, (lane % 2 ? b : a)[lane / 8 * 8 + lane % 8 / 2 + 4],
                 "vpunpckhwd %2, %1, %0", "v"(a), "v"(b))}

/* Each lane takes a byte from its own group of 16, or 0 if its index is NO_BYTE. */
#define NO_BYTE 0x80U

INLINE vec_u8 pick_bytes(vec_u8 from, vec_u8 indices){
    LANE_BY_LANE(vec_u8, indices[lane] & NO_BYTE ? 0 : from[lane / 16 * 16 + indices[lane] % 16],
                 "vpshufb %2, %1, %0", "v"(from), "v"(indices))}

INLINE vec_u32 pick_words(vec_u32 from, vec_u32 indices){
    LANE_BY_LANE(vec_u32, from[indices[lane] % LANES_32], "vpermd %1, %2, %0", "v"(from),
                 "v"(indices))}

INLINE vec_u16 widen_bytes(half_u8 narrow){
    LANE_BY_LANE(vec_u16, narrow[lane], "vpmovzxbw %1, %0", "v"(narrow))}

INLINE vec_i32 widen_shorts(half_u16 narrow){
    LANE_BY_LANE(vec_i32, narrow[lane], "vpmovzxwd %1, %0", "v"(narrow))}

INLINE vec_i32 widen_bytes_twice(global const uint8_t *narrow)
{
    LANE_BY_LANE(vec_i32, narrow[lane], "vpmovzxbd %1, %0", "m"(STORED(quarter_u8, narrow)))
}

#define AS_WHOLES(floats) __builtin_convertvector(floats, vec_i32)
#define AS_FLOATS(integers) __builtin_convertvector(integers, vec_f32)

/* From memory, where the conversion takes half the work that it does from a register. */
INLINE vec_f64 widen_floats(const float *narrow){
    LANE_BY_LANE(vec_f64, narrow[lane], "vcvtps2pd %1, %0", "m"(KEPT(half_f32, narrow)))}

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

INLINE vec_f32 roots(vec_f32 squares){
    LANE_BY_LANE(vec_f32, (float)real_root((double)squares[lane]), "vsqrtps %1, %0", "v"(squares))}

/* 1/√square, to within 2⁻¹¹ of itself, and 2⁻¹⁴ with AVX-512. */
INLINE vec_f32 rough_inverse_roots(vec_f32 squares)
{
#if VECTOR_BYTES == 64
    LANE_BY_LANE(vec_f32, 0, "vrsqrt14ps %1, %0", "v"(squares))
#else
    LANE_BY_LANE(vec_f32, (float)real_rsqrt((double)squares[lane]), "vrsqrtps %1, %0", "v"(squares))
#endif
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
#if defined(__OPENCL_VERSION__) && !defined(ON_POCL)
    return (uint32_t)popcount(~bits & (bits - 1));
#else
    return (uint32_t)__builtin_ctzl(bits);
#endif
}

INLINE vec_i32 word_numbers(void)
{
    vec_i32 numbers = {};
    FOR_LANES (LANES_32)
        numbers[lane] = (int32_t)lane;
    return numbers;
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
