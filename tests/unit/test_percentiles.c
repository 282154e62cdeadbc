/* The oracle sorts every value. */
#include "region_checks.h"

#include "backends/host/host.h"
#include "backends/opencl/opencl.h"
#include "operations/percentiles.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    WIDTH = 300,
    HEIGHT = 230
};

typedef enum {
    NOISE,
    FEW_VALUES,
    ALL_SIZES,
    CONSTANT,
    NO_VALUES
} pattern;

static const double percents[] = {50, 0, 100, 5, 99.9, 50, 33.3, 0.001};

static tr_reduce_histogram *real_histogram;
static uint32_t passes;
static bool loses_a_value;

static bool counted_histogram(tr_device *device, const tr_job *job, const tr_bins *bins,
                              const double *thresholds, uint64_t *counts, tr_error *error)
{
    passes++;
    const bool done = real_histogram(device, job, bins, thresholds, counts, error);
    counts[0] -= loses_a_value;
    return done;
}

static double random_sample(tr_sample sample, pattern kind)
{
    if (kind >= CONSTANT)
        return kind == CONSTANT ? 7 : NAN;
    if (!tr_sample_is_float(sample))
        return (double)random_between(0, kind == FEW_VALUES       ? 2
                                         : sample == TR_SAMPLE_U8 ? 255
                                                                  : 65535);
    const double most = sample == TR_SAMPLE_F32 ? FLT_MAX : DBL_MAX;
    const double odd[] = {NAN, INFINITY, -INFINITY, -0.0, 0, 1, most, -most};
    if (kind == FEW_VALUES || random_between(0, 50) == 0)
        return odd[random_between(0, kind == ALL_SIZES ? 7 : 5)];
    const double noise = (double)random_between(-1000000000, 2000000000) / 3e9;
    return kind == NOISE ? noise : ldexp(noise, (int)random_between(-150, 120));
}

static tr_image *make_image(tr_sample sample, uint32_t channels, pattern kind)
{
    tr_error error;
    tr_image *image = tr_image_new(
        &(tr_image_info){.width = WIDTH, .height = HEIGHT, .channels = channels, .sample = sample},
        &error);
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT * channels; i++) {
        const double value = random_sample(sample, kind);
        if (sample == TR_SAMPLE_U8)
            ((uint8_t *)image->pixels)[i] = (uint8_t)value;
        else if (sample == TR_SAMPLE_U16)
            ((uint16_t *)image->pixels)[i] = (uint16_t)value;
        else if (sample == TR_SAMPLE_F32)
            ((float *)image->pixels)[i] = (float)value;
        else
            ((double *)image->pixels)[i] = value;
    }
    return image;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool measure(tr_device *device, tr_job *job, const tr_values *taken, double *values)
{
    tr_error error;
    tr_timing timing = {0};
    tr_stats_accumulator stats = {0};
    job->timing = &timing;
    assert_true(tr_mix_for(taken, &job->image->info, &job->mix, &error));
    assert_true(device->backend->stats(device, job, TR_AXIS_DEFAULT, &stats, &error));
    const tr_backend *own = device->backend;
    tr_backend counted = *own;
    real_histogram = own->histogram;
    counted.histogram = counted_histogram;
    device->backend = &counted;
    passes = 0;
    const bool done =
        tr_percentiles(device, job, &stats, percents, TR_COUNT(percents), values, &error);
    device->backend = own;
    job->timing = NULL;
    return done;
}

static void compare(tr_device *device, tr_job job, const tr_values *taken)
{
    static double sorted[WIDTH * HEIGHT];
    double values[TR_COUNT(percents)];
    assert_true(measure(device, &job, taken, values));
    size_t count = 0;
    for (uint32_t y = 0; y < job.region.height; y++)
        for (uint32_t x = 0; x < job.region.width; x++) {
            sorted[count] = tr_job_value(&job, job.region.x + x, job.region.y + y);
            count += isfinite(sorted[count]) != 0;
        }
    qsort(sorted, count, sizeof *sorted, compare_doubles);
    for (size_t i = 0; i < TR_COUNT(percents); i++) {
        if (count == 0) {
            assert_true(isnan(values[i]));
            continue;
        }
        const double place = percents[i] / 100 * (double)(count - 1);
        const long double low = sorted[(size_t)place], high = sorted[(size_t)ceil(place)];
        const long double expected = low + (high - low) * (place - floor(place));
        const long double rounding = low == high ? 0 : 2 * DBL_EPSILON * fmaxl(-low, high);
        if (!(fabsl(values[i] - expected) <= rounding))
            fail_msg("p%g is %.17g, not %.17Lg", percents[i], values[i], expected);
    }
}

static void compare_regions(tr_device *device, tr_image *image, const tr_values *taken)
{
    const tr_rect regions[] = {{5, 7, 1, 1}, {3, 2, 41, 30}, {1, 1, WIDTH - 2, HEIGHT - 1}};
    tr_error error;
    tr_mask *mask = random_between(0, 1) ? tr_mask_new(tr_image_bounds(image), &error) : NULL;
    for (int32_t y = 0; mask && y < HEIGHT; y++)
        tr_mask_fill(mask, (tr_rect){(int32_t)random_between(0, 20), y, 200, 1}, true);
    for (size_t i = 0; i < TR_COUNT(regions); i++)
        compare(device, (tr_job){.image = image, .region = regions[i], .mask = mask}, taken);
    tr_mask_unref(mask);
    tr_image_unref(image);
}

UNIT_TEST(every_kind_of_pixel_takes_few_passes)
{
    static const uint32_t most_passes[] = {1, 1, 4, 7};
    tr_error error;
    tr_device *host = tr_host_open(&error);
    for (tr_sample sample = TR_SAMPLE_U8; sample <= TR_SAMPLE_F64; sample++) {
        for (pattern kind = NOISE; kind <= (tr_sample_is_float(sample) ? NO_VALUES : CONSTANT);
             kind++) {
            /* A GPU takes every pass itself, where a CPU reads the last few values. */
            for (size_t as_gpu = 0; as_gpu < 2; as_gpu++) {
                host->info.kind = as_gpu ? TR_DEVICE_GPU : TR_DEVICE_HOST;
                compare_regions(host, make_image(sample, 1, kind), &(tr_values){0});
                assert_in_range(passes, kind < CONSTANT, as_gpu ? most_passes[sample] : 1);
            }
            host->info.kind = TR_DEVICE_HOST;
        }
        compare_regions(host, make_image(sample, 3, NOISE), &(tr_values){0});
        compare_regions(host, make_image(sample, 3, NOISE), &(tr_values){.linear = true});
    }
    host->backend->close(host);
}

UNIT_TEST(opencl_agrees)
{
    tr_error error;
    tr_device_info info;
    if (tr_opencl_list(&info, 1) == 0)
        skip();
    tr_device *device = tr_opencl_open(&info, &error);
    assert_non_null(device);
    device->info.kind = TR_DEVICE_GPU;
    compare_regions(device, make_image(TR_SAMPLE_F32, 1, ALL_SIZES), &(tr_values){0});
    device->backend->close(device);
}

UNIT_TEST(a_miscount_is_an_error)
{
    tr_error error;
    tr_device *host = tr_host_open(&error);
    tr_job job = {.image = make_image(TR_SAMPLE_U8, 1, NOISE), .region = {0, 0, WIDTH, HEIGHT}};
    double values[TR_COUNT(percents)];
    loses_a_value = true;
    assert_false(measure(host, &job, &(tr_values){0}, values));
    loses_a_value = false;
    tr_image_unref(job.image);
    host->backend->close(host);
}

int main(void)
{
    tr_opencl_prepare_environment();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_pixel_takes_few_passes),
        cmocka_unit_test(opencl_agrees),
        cmocka_unit_test(a_miscount_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
