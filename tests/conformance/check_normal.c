#include "trial.h"

#include <math.h>
#include <string.h>

#define HEIGHT_SCALE (-0.003)

static bool is_map(const tr_result *result)
{
    return strcmp(tr_arguments_of(&result->arguments, "as").items[0]->text, "map") == 0;
}

typedef struct {
    long double x, y, z;
} vector;

static bool any_negative(const tr_image *image)
{
    FOR_PIXELS(x, y, tr_image_bounds(image))
    {
        for (uint32_t channel = 0; channel < image->info.channels; channel++)
            if (tr_image_sample(image, x, y, channel) < 0 &&
                isfinite(tr_image_sample(image, x, y, channel)))
                return true;
    }
    return false;
}

static vector texel_at(const trial *test, bool is_signed, int32_t x, int32_t y)
{
    const tr_image *image = test->scene->image;
    long double parts[3] = {0};
    for (uint32_t channel = 0; channel < TR_MIN(image->info.channels, 3); channel++) {
        const long double sample = tr_image_sample(image, x, y, channel);
        parts[channel] = is_signed ? sample : 2 * sample / image->info.full_scale - 1;
    }
    if (trial_given(test, "rebuild-z", 0, false))
        parts[2] = sqrtl(fmaxl(1 - parts[0] * parts[0] - parts[1] * parts[1], 0));
    return (vector){parts[0], trial_given(test, "green", 0, false) ? -parts[1] : parts[1],
                    parts[2]};
}

static vector slope_at(const trial *test, int32_t x, int32_t y)
{
    const scene *made = test->scene;
    const tr_image_info *info = &made->image->info;
    const long double usual = info->sample == TR_SAMPLE_U16 ? 1 / 257.0L : 1;
    const long double scale =
        tr_arguments_of(&test->measurement.arguments, "height-scale").count ? HEIGHT_SCALE : usual;
    const int32_t left = TR_MAX(x - 1, 0), right = TR_MIN(x + 1, (int32_t)info->width - 1);
    const int32_t up = TR_MAX(y - 1, 0), down = TR_MIN(y + 1, (int32_t)info->height - 1);
    const long double rise_x = (long double)value_at(made, right, y) - value_at(made, left, y);
    const long double rise_y = (long double)value_at(made, x, up) - value_at(made, x, down);
    return (vector){-scale * rise_x / TR_MAX(right - left, 1),
                    -scale * rise_y / TR_MAX(down - up, 1), isnan(value_at(made, x, y)) ? NAN : 1};
}

static void check_line(trial *test, const tr_result *result, size_t row, tr_rect line,
                       bool is_signed)
{
    const bool map = is_map(result);
    vector sum = {0};
    uint64_t count = 0;
    FOR_PIXELS(x, y, line)
    {
        const vector v = map ? texel_at(test, is_signed, x, y) : slope_at(test, x, y);
        const long double length = sqrtl(v.x * v.x + v.y * v.y + v.z * v.z);
        if (!isfinite(length) || length < 0.1L)
            continue;
        sum = (vector){sum.x + v.x / length, sum.y + v.y / length, sum.z + v.z / length};
        count++;
    }
    const long double lean = hypotl(sum.x, sum.y), length = hypotl(lean, sum.z);
    expect_cell(test, result, row, "count", count, 0);
    expect_cell(test, result, row, "length", length / count, 1e-6);
    /* Normals that all but cancel leave no direction to compare. */
    if (count > 0 && length / count < 1e-7)
        return;
    expect_cell(test, result, row, "nx", sum.x / length, 1e-6);
    expect_cell(test, result, row, "ny", sum.y / length, 1e-6);
    expect_cell(test, result, row, "nz", sum.z / length, 1e-6);
    expect_cell(test, result, row, "tilt_deg", count ? atan2l(lean, sum.z) * 180 / M_PI : NAN,
                1e-4);
    if (lean / count > 1e-6 && (sum.x > 0 || fabsl(sum.y / lean) > 1e-6))
        expect_cell(test, result, row, "azimuth_deg", atan2l(sum.y, sum.x) * 180 / M_PI, 1e-4);
}

void check_normal(trial *test)
{
    scene *made = test->scene;
    const uint32_t channels = made->format->channels;
    const bool map = channels > 1 && !made->format->linear && random_below(&made->random, 3);
    const tr_axis axis = random_below(&made->random, 3);
    if (axis != TR_AXIS_DEFAULT)
        GIVE(test, "axis", axis == TR_AXIS_ROWS);
    if (map) {
        const bool green_down = random_below(&made->random, 2);
        GIVE(test, "green", green_down);
        GIVE(test, "rebuild-z", channels == 2 || (channels == 4 && green_down));
    } else {
        GIVE(test, "as", channels > 1 ? 2 : 0); /* heights, or automatically */
        if (random_below(&made->random, 2))
            GIVE(test, "height-scale", HEIGHT_SCALE);
    }
    tr_result *result = trial_run(test);
    const uint32_t lines = line_count(test->region, axis);
    if (!result)
        return;
    if (is_map(result) != map)
        trial_fail(test, "the surface was read the wrong way");
    const bool is_signed = map && any_negative(made->image);
    for (uint32_t row = 0; expect_rows(test, result, lines) && row < lines; row++)
        check_line(test, result, row, line_of(test->region, axis, row), is_signed);
    tr_result_unref(result);
}
