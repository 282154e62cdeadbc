/* What the processor's cores can do at most, with all their data in the first cache. Each line is
 * the time that all the host's threads would need to take one such step for each pixel of 8192², so
 * an operation that needs n steps a pixel cannot be quicker than n times that. */
#include "base/clock.h"
#include "base/parallel.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    PIXELS = 8192 * 8192,
    RUN = 4096,
    TASKS = 256,
    ROUNDS = PIXELS / TASKS / RUN,
    CHAINS = 12, /* so that no multiply-add waits for another */
};

typedef double doubles __attribute__((vector_size(32)));
typedef double wide_doubles __attribute__((vector_size(64)));

static uint8_t noise[RUN];
static double table[256];

/* Keeps the compiler from leaving out the work that made these bytes, or from doing it only once.
 */
#define USE(address) __asm__ volatile("" : : "r"(address) : "memory")

#define MULTIPLY_ADDS(name, vector, instructions)                                                  \
    __attribute__((target(instructions))) static void name(void)                                   \
    {                                                                                              \
        vector sums[CHAINS] = {{0}}, factor = {0};                                                 \
        for (size_t done = 0; done < PIXELS / TASKS; done += CHAINS * sizeof factor / 8)           \
            _Pragma("GCC unroll 12") for (size_t i = 0; i < CHAINS; i++) __asm__ volatile(         \
                "vfmadd231pd %1, %1, %0" : "+v"(sums[i]) : "v"(factor));                           \
    }

MULTIPLY_ADDS(multiply_add_fours, doubles, "avx2,fma")
MULTIPLY_ADDS(multiply_add_eights, wide_doubles, "avx512f")

static void multiply_add(void *context, uint32_t task, uint32_t thread)
{
    (void)context, (void)task, (void)thread;
    if (__builtin_cpu_supports("avx512f"))
        multiply_add_eights();
    else
        multiply_add_fours();
}

static void increment(void *context, uint32_t task, uint32_t thread)
{
    (void)context, (void)task, (void)thread;
    uint32_t counts[4][256] = {{0}};
    for (uint32_t round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < RUN; i += 4) {
            const uint8_t a = noise[i], b = noise[i + 1], c = noise[i + 2], d = noise[i + 3];
            counts[0][a]++, counts[1][b]++, counts[2][c]++, counts[3][d]++;
        }
        USE(counts);
    }
}

static void look_up(void *context, uint32_t task, uint32_t thread)
{
    (void)context, (void)task, (void)thread;
    double sums[8] = {0};
    for (uint32_t round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < RUN; i += 8)
            for (size_t lane = 0; lane < 8; lane++)
                sums[lane] += table[noise[i + lane]];
        USE(sums);
    }
}

static void time_step(const char *name, tr_task step)
{
    double best = INFINITY;
    for (int run = 0; run < 25; run++) {
        const double began = tr_clock_ms();
        tr_parallel_for(TASKS, step, NULL);
        best = fmin(best, tr_clock_ms() - began);
    }
    printf("%s,%u,%.3f\n", name, tr_thread_count(), best);
}

int main(void)
{
    for (size_t i = 0; i < RUN; i++)
        table[i % 256] = noise[i] = (uint8_t)lrand48();
    puts("step,threads,ms");
    time_step("multiply-add of doubles in the widest vectors", multiply_add);
    time_step("increment of one of 256 counters", increment);
    time_step("addition of one of 256 doubles", look_up);
    return 0;
}
