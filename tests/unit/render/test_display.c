#include "../unit.h"

#include "render/render.h"

#include <stdlib.h>
#include <string.h>

static const tr_mix grey = {.weights = {1}, .divisor = 1};

static tr_image *image_of(uint32_t width, uint32_t height, uint32_t channels, tr_sample sample,
                          const void *pixels)
{
    tr_error error;
    tr_image *image = tr_image_new(
        &(tr_image_info){.width = width, .height = height, .channels = channels, .sample = sample},
        &error);
    assert_non_null(image);
    memcpy(image->pixels, pixels, image->row_bytes * height);
    return image;
}

static tr_display stretched(tr_image *image, const tr_mix *mix)
{
    tr_display display = {0};
    tr_display_stretch(&display, &(tr_picture){image, .mix = *mix});
    return display;
}

/* Shows one row of an image on one row of the screen, and releases the image. */
static void expect_row(tr_image *image, const tr_mix *mix, uint32_t width, const uint32_t *colours)
{
    tr_error error;
    const tr_display display = stretched(image, mix);
    const tr_viewport viewport = tr_viewport_fit(image->info.width, 1, width, 1);
    uint32_t *pixels =
        tr_render(&(tr_picture){image, .mix = *mix}, &display, NULL, &viewport, width, 1, &error);
    assert_memory_equal(pixels, colours, width * sizeof *pixels);
    free(pixels);
    tr_image_unref(image);
}

UNIT_TEST(white_in_linear_colour_follows_the_declared_curve)
{
    tr_image *image = image_of(1, 1, 3, TR_SAMPLE_U8, (uint8_t[]){10, 50, 200});
    image->info.transfer = (tr_transfer){.curve = TR_CURVE_POWER, .gamma = 2};
    const tr_mix mix = {.weights = {1, 1, 1}, .divisor = 3, .linear = true};
    /* A quarter of the light is half of full scale, so every level doubles. */
    const tr_display display = {.white = 0.25};
    assert_int_equal(tr_render_pixel(&(tr_picture){image, .mix = mix}, &display, 0, 0), 0xff1464ff);
    tr_image_unref(image);
}

UNIT_TEST(twelve_bits_in_sixteen_reach_white)
{
    expect_row(image_of(3, 1, 1, TR_SAMPLE_U16, (uint16_t[]){0, 1365, 4095}), &grey, 5,
               (uint32_t[]){0, 0xff000000, 0xff555555, 0xffffffff, 0});
}

UNIT_TEST(no_data_is_marked_and_left_out)
{
    tr_error error;
    tr_image *image = image_of(3, 1, 1, TR_SAMPLE_U16, (uint16_t[]){100, 65535, 200});
    image->data[0] = tr_mask_new(tr_image_bounds(image), &error);
    *tr_mask_word(image->data[0], 0, 0) = 0x5;
    expect_row(image, &grey, 3, (uint32_t[]){0xff000000, TR_NOT_FINITE_COLOUR, 0xffffffff});
}

UNIT_TEST(what_is_not_finite_is_marked_and_left_out)
{
    expect_row(image_of(4, 1, 1, TR_SAMPLE_F32, (float[]){NAN, -1, -INFINITY, 3}), &grey, 4,
               (uint32_t[]){TR_NOT_FINITE_COLOUR, 0xff000000, TR_NOT_FINITE_COLOUR, 0xffffffff});
    expect_row(image_of(1, 1, 1, TR_SAMPLE_F32, (float[]){NAN}), &grey, 1,
               (uint32_t[]){TR_NOT_FINITE_COLOUR});
}

UNIT_TEST(colour_stays_and_flat_is_grey)
{
    expect_row(image_of(1, 1, 3, TR_SAMPLE_U8, (uint8_t[]){0x12, 0x34, 0x56}),
               &(tr_mix){.divisor = 3}, 1, (uint32_t[]){0xff123456});
    expect_row(image_of(1, 1, 1, TR_SAMPLE_U16, (uint16_t[]){512}), &grey, 1,
               (uint32_t[]){0xff808080});
}

UNIT_TEST(a_hot_pixel_sets_the_contrast_only_on_a_flat_background)
{
    static uint16_t pixels[200 * 200];
    pixels[777] = 60000;
    for (uint16_t ramp = 0; ramp <= 1; ramp++) {
        for (uint16_t i = 1000; i < 40000; i++)
            pixels[i] = (uint16_t)(ramp * (i % 100));
        tr_image *image = image_of(200, 200, 1, TR_SAMPLE_U16, pixels);
        assert_true(stretched(image, &grey).white == (ramp ? 99 : 60000));
        tr_image_unref(image);
    }
}

/* Small, thin, or no multiple of a block, with a NaN beside the fault. */
UNIT_TEST(a_lone_pixel_stands_out_wherever_it_is)
{
    static const uint32_t sizes[][2] = {{19, 13}, {247, 1}, {1, 247}};
    float pixels[247];
    for (size_t size = 0; size < TR_COUNT(sizes); size++)
        for (uint32_t hot = 0; hot < TR_COUNT(pixels); hot++) {
            const uint32_t width = sizes[size][0];
            for (uint32_t i = 0; i < TR_COUNT(pixels); i++)
                pixels[i] = i == hot ? 900 : i == hot + 1 ? NAN : (float)(100 + i % 2);
            tr_error error;
            tr_image *image = image_of(width, sizes[size][1], 1, TR_SAMPLE_F32, pixels);
            tr_standouts *standouts =
                tr_standouts_new(&(tr_picture){image, .mix = grey}, NULL, &error);
            assert_true(standouts->count > 0);
            for (size_t i = 0; i < standouts->count; i++)
                assert_int_equal(standouts->pixels[i].y * width + standouts->pixels[i].x, hot);
            tr_standouts_free(standouts);
            tr_image_unref(image);
        }
}

/* The image covers columns 5 to 14 of 20, and its hot pixel falls in row 3 of the last. */
UNIT_TEST(an_enlarged_pixel_stays_on_the_image)
{
    static uint16_t values[64 * 64];
    values[20 * 64 + 63] = 60000;
    tr_error error;
    tr_image *image = image_of(64, 64, 1, TR_SAMPLE_U16, values);
    const tr_picture picture = {image, .mix = grey};
    tr_standouts *standouts = tr_standouts_new(&picture, NULL, &error);
    const tr_viewport viewport = tr_viewport_fit(64, 64, 20, 10);
    uint32_t *pixels =
        tr_render(&picture, &(tr_display){.white = 100}, standouts, &viewport, 20, 10, &error);
    assert_memory_equal(&pixels[3 * 20 + 12], ((uint32_t[]){0xff000000, 0xffffffff, 0xffffffff, 0}),
                        4 * sizeof *pixels);
    free(pixels);
    tr_standouts_free(standouts);
    tr_image_unref(image);
}

UNIT_TEST(a_logarithmic_ramp_gives_each_decade_the_same_step)
{
    tr_image *image = image_of(6, 1, 1, TR_SAMPLE_F32, (float[]){-5, 0, 1, 10, 100, 1000});
    const tr_picture picture = {.image = image, .mix = grey};
    tr_display display = {.logarithmic = true};
    tr_display_stretch(&display, &picture);
    assert_true(display.black == 1 && display.white == 1000);
    static const uint32_t levels[] = {0, 0, 0, 85, 170, 255};
    for (uint32_t x = 0; x < 6; x++)
        assert_int_equal(tr_render_pixel(&picture, &display, x, 0),
                         0xff000000 + 0x010101 * levels[x]);
    assert_int_equal(tr_display_ticks(&display, 5).count, 4);
    assert_string_equal(tr_display_ticks(&display, 5).ticks[2].label, "100");
    assert_true(tr_display_ticks(&display, 10).ticks[2].value == 5);
    display.black = 0;
    assert_true(tr_display_range(&display).from == 0.1);
    display.black = 900;
    assert_true(tr_display_ticks(&display, 5).ticks[1].value == 920);
    tr_image_unref(image);
}

UNIT_TEST(without_positive_values_a_logarithmic_ramp_is_linear)
{
    tr_image *image = image_of(3, 1, 1, TR_SAMPLE_F32, (float[]){-5, -4, 0});
    const tr_picture picture = {.image = image, .mix = grey};
    tr_display display = {.logarithmic = true};
    tr_display_stretch(&display, &picture);
    assert_int_equal(tr_render_pixel(&picture, &display, 1, 0), 0xff333333);
    tr_image_unref(image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_logarithmic_ramp_gives_each_decade_the_same_step),
        cmocka_unit_test(without_positive_values_a_logarithmic_ramp_is_linear),
        cmocka_unit_test(white_in_linear_colour_follows_the_declared_curve),
        cmocka_unit_test(twelve_bits_in_sixteen_reach_white),
        cmocka_unit_test(no_data_is_marked_and_left_out),
        cmocka_unit_test(what_is_not_finite_is_marked_and_left_out),
        cmocka_unit_test(colour_stays_and_flat_is_grey),
        cmocka_unit_test(a_hot_pixel_sets_the_contrast_only_on_a_flat_background),
        cmocka_unit_test(a_lone_pixel_stands_out_wherever_it_is),
        cmocka_unit_test(an_enlarged_pixel_stays_on_the_image),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
