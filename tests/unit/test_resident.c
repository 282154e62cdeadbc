/* What an OpenCL device keeps. It takes the GPU shape here, which copies, so a device that still
 * has an image answers for the pixels as they were sent, and one that sent it again for those it
 * has now. */
#include "unit.h"

#include "backends/devices.h"
#include "backends/opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 128,
    AREA = SIDE * SIDE,
};

static tr_error error;
static tr_timing timing;

/* It has room to keep three of the images below, and not four. */
static tr_device *start(void)
{
    setenv("TRANSECT_OPENCL", "gpu-shape,memory=100000", 1);
    tr_device_list list = {0};
    list.count = tr_opencl_list(list.devices, TR_MAX_DEVICES);
    const tr_device_info *info = tr_device_list_find(&list, "cpu", &error);
    assert_non_null(info);
    tr_device *device = tr_opencl_open(info, &error);
    assert_non_null(device);
    return device;
}

static tr_image *image_of_ones(void)
{
    tr_image *image =
        tr_image_new(&(tr_image_info){.width = SIDE, .height = SIDE, .channels = 1}, &error);
    assert_non_null(image);
    memset(image->pixels, 1, AREA);
    return image;
}

static tr_job job_for(tr_image *image, tr_mask *mask)
{
    return (tr_job){.image = image,
                    .region = tr_image_bounds(image),
                    .mask = mask,
                    .mix = {.weights = {1}, .divisor = 1},
                    .timing = &timing};
}

static uint64_t sum_of(tr_device *device, tr_image *image, tr_mask *mask)
{
    const tr_job job = job_for(image, mask);
    tr_stats_accumulator all;
    assert_true(device->backend->stats(device, &job, TR_AXIS_DEFAULT, &all, &error));
    return (uint64_t)all.sum.rounded;
}

UNIT_TEST(a_sweep_beyond_the_memory_leaves_the_image_on_screen)
{
    tr_device *device = start();
    tr_image *shown = image_of_ones(), *frames[6];
    assert_int_equal(sum_of(device, shown, NULL), AREA);
    memset(shown->pixels, 0, AREA);
    for (size_t i = 0; i < TR_COUNT(frames); i++) {
        frames[i] = image_of_ones();
        assert_int_equal(sum_of(device, frames[i], NULL), AREA);
        memset(frames[i]->pixels, 0, AREA);
    }
    assert_int_equal(sum_of(device, shown, NULL), AREA);
    uint64_t kept = 0;
    for (size_t i = 0; i < TR_COUNT(frames); i++)
        kept += sum_of(device, frames[i], NULL) / AREA;
    assert_in_range(kept, 1, 2);
    for (size_t i = 0; i < TR_COUNT(frames); i++)
        tr_image_unref(frames[i]);
    device->backend->close(device);
    assert_int_equal(atomic_load(&shown->references), 1);
    tr_image_unref(shown);
}

UNIT_TEST(what_only_devices_hold_is_dropped_and_makes_room)
{
    tr_device *devices[] = {start(), start()};
    tr_image *last = image_of_ones();
    for (size_t frame = 0; frame < 4; frame++) {
        tr_image *image = image_of_ones();
        for (size_t i = 0; i < TR_COUNT(devices); i++)
            assert_int_equal(sum_of(devices[i], image, NULL), AREA);
        tr_image_unref(image);
    }
    /* Had the frames stayed, this image would be the newest, and so the next to go. */
    assert_int_equal(sum_of(devices[0], last, NULL), AREA);
    memset(last->pixels, 0, AREA);
    tr_image *other = image_of_ones();
    assert_int_equal(sum_of(devices[0], other, NULL), AREA);
    assert_int_equal(sum_of(devices[0], last, NULL), AREA);
    tr_image_unref(other);
    tr_image_unref(last);
    for (size_t i = 0; i < TR_COUNT(devices); i++)
        devices[i]->backend->close(devices[i]);
}

UNIT_TEST(masks_and_lists_of_regions_are_sent_once)
{
    tr_device *device = start();
    tr_image *image = image_of_ones();
    tr_mask *mask = tr_mask_new(tr_image_bounds(image), &error);
    tr_regions *regions = tr_regions_new(&error);
    assert_true(mask && regions);
    tr_mask_fill(mask, (tr_rect){3, 4, 10, 7}, true);
    tr_region region = {.box = {0, 0, 5, 6}, .area = 30};
    assert_true(tr_regions_add(regions, &region, &error));
    const tr_job job = job_for(image, NULL);
    for (size_t turn = 0; turn < 2; turn++) {
        tr_region_accumulator got;
        assert_true(device->backend->regions(device, &job, regions, false, &got, &error));
        assert_int_equal(got.stats.count, 30);
        assert_int_equal(sum_of(device, image, mask), 70);
        tr_mask_fill(mask, mask->box, false);
        regions->items[0].box.width = 1;
    }
    tr_regions_unref(regions);
    tr_mask_unref(mask);
    tr_image_unref(image);
    device->backend->close(device);
}

int main(void)
{
    tr_prepare_process();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sweep_beyond_the_memory_leaves_the_image_on_screen),
        cmocka_unit_test(what_only_devices_hold_is_dropped_and_makes_room),
        cmocka_unit_test(masks_and_lists_of_regions_are_sent_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
