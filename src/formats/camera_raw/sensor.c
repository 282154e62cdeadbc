#include "formats/camera_raw/sensor.h"

#include "base/number.h"

#include <math.h>

/* LibRaw's numbers for the colours of sites. */
enum {
    RED,
    GREEN,
    BLUE,
    OTHER_GREEN
};

/* cblack holds four levels by colour, the rows and columns of a pattern, and then the pattern. */
enum {
    PATTERN_ROWS = 4,
    PATTERN_COLUMNS,
    PATTERN
};

/* Below this, `filters` names a special layout such as X-Trans, and is no table of colours. */
#define LEAST_FILTER_TABLE 1000

static uint32_t colour_at(const libraw_iparams_t *image, uint32_t x, uint32_t y)
{
    return image->filters >> (2 * (2 * (y % 8) + x % 2)) & 3;
}

static tr_mosaic mosaic_of(const libraw_iparams_t *image)
{
    if (image->filters < LEAST_FILTER_TABLE || image->colors != 3 ||
        image->filters != (image->filters & 0xff) * 0x01010101U ||
        strncmp(image->cdesc, "RGB", 3) != 0)
        return TR_MOSAIC_NONE;
    for (uint32_t y = 0; y < 2; y++)
        for (uint32_t x = 0; x < 2; x++)
            if (colour_at(image, x, y) == RED && colour_at(image, x + 1, y + 1) == BLUE &&
                colour_at(image, x + 1, y) % 2 == GREEN && colour_at(image, x, y + 1) % 2 == GREEN)
                return tr_mosaic_with_red_at(x, y);
    return TR_MOSAIC_NONE;
}

/* LibRaw cuts a DNG's levels to integers, but keeps the fractions elsewhere. */
static bool has_fractions(const libraw_data_t *data)
{
    return data->idata.dng_version && (data->idata.filters || data->idata.colors == 1);
}

static double black_entry(const libraw_data_t *data, uint32_t index)
{
    return has_fractions(data) ? (double)data->color.dng_levels.dng_fcblack[index]
                               : data->color.cblack[index];
}

/* The mean black of a colour, over every `step`th site from (x, y) of the pattern. */
static double black_level(const libraw_data_t *data, uint32_t colour, uint32_t x, uint32_t y,
                          uint32_t step)
{
    const double level =
        (has_fractions(data) ? (double)data->color.dng_levels.dng_fblack : data->color.black) +
        black_entry(data, colour);
    const double size[] = {black_entry(data, PATTERN_ROWS), black_entry(data, PATTERN_COLUMNS)};
    if (!(size[0] >= 1 && size[1] >= 1 && size[0] * size[1] <= LIBRAW_CBLACK_SIZE - PATTERN))
        return level;
    const uint32_t rows = (uint32_t)size[0], columns = (uint32_t)size[1];
    double sum = 0;
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t column = 0; column < columns; column++)
            sum += black_entry(data, PATTERN + (y + row * step) % rows * columns +
                                         (x + column * step) % columns);
    return level + sum / (rows * columns);
}

static void take_black_levels(const libraw_data_t *data, const tr_dng_layout *dng, double black[4])
{
    static const uint32_t plain_colours[] = {RED, GREEN, GREEN, BLUE};
    const tr_mosaic mosaic = mosaic_of(&data->idata);
    /* LibRaw moves an odd margin in by one, and leaves the pattern where it was. */
    const uint32_t left = data->idata.dng_version ? data->sizes.left_margin - dng->active_left : 0;
    const uint32_t top = data->idata.dng_version ? data->sizes.top_margin - dng->active_top : 0;
    for (uint32_t i = 0; i < 4; i++) {
        if (mosaic) {
            const uint32_t x = tr_mosaic_red_x(mosaic) + i % 2, y = tr_mosaic_red_y(mosaic) + i / 2;
            black[i] = black_level(data, colour_at(&data->idata, x, y), x + left, y + top, 2);
        } else {
            black[i] = black_level(data, data->idata.colors > 1 ? plain_colours[i] : 0, 0, 0, 1);
        }
    }
}

static void take_gains(const float multipliers[4], double gains[3])
{
    if (multipliers[RED] > 0 && multipliers[GREEN] > 0 && multipliers[BLUE] > 0)
        for (int i = 0; i < 3; i++)
            gains[i] = (double)multipliers[i] / multipliers[GREEN];
}

tr_sensor tr_camera_sensor(const tr_libraw_photo *photo, const tr_dng_layout *dng)
{
    const libraw_data_t *data = photo->data;
    tr_sensor sensor = {.white = data->idata.dng_version && data->color.dng_levels.dng_whitelevel[0]
                                     ? data->color.dng_levels.dng_whitelevel[0]
                                     : data->color.maximum};
    take_black_levels(data, dng, sensor.black);
    if (data->idata.colors != 3)
        return sensor;
    take_gains(data->color.cam_mul, sensor.as_shot_gains);
    if (!photo->has_colour_matrix)
        return sensor;
    take_gains(data->color.pre_mul, sensor.daylight_gains);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            sensor.to_srgb[row][column] = data->color.rgb_cam[row][column];
    return sensor;
}

/* A file without an exposure often has zeros for its logarithms, which LibRaw makes 1 s at f/1. */
static double setting(double recorded, float derived)
{
    if (recorded > 0)
        return recorded;
    return isfinite(derived) && derived > 0 && derived != 1 ? derived : 0;
}

tr_exposure tr_camera_exposure(const tr_libraw_photo *photo)
{
    const libraw_imgother_t *other = &photo->data->other;
    return (tr_exposure){setting(photo->time_s, other->shutter),
                         setting(photo->f_number, other->aperture), setting(0, other->iso_speed)};
}

/* Many sensors clip below LibRaw's white, at a level that their maker records. A DNG's is exact. */
static double saturation_of(const libraw_data_t *data, const tr_sensor *sensor)
{
    double level = sensor->white;
    for (int i = 0; i < 4 && !data->idata.dng_version; i++)
        if ((double)data->color.linear_max[i] > sensor->white / 2)
            level = fmin(level, (double)data->color.linear_max[i]);
    return level;
}

static void note_levels(tr_image_info *info)
{
    const double *black = info->sensor.black;
    char text[4][TR_NUMBER_SIZE];
    for (int i = 0; i < 4; i++)
        tr_format_double(black[i], text[i]);
    if (black[0] != black[1] || black[0] != black[2] || black[0] != black[3])
        tr_image_info_add_note(info,
                               "black levels %s (red), %s and %s (green), %s (blue) not taken off",
                               text[0], text[1], text[2], text[3]);
    else if (black[0] != 0)
        tr_image_info_add_note(info, "black level %s not taken off", text[0]);
}

void tr_camera_declare(const tr_libraw_photo *photo, const tr_dng_layout *dng, tr_frame *frame)
{
    static const uint8_t orientation_of_flip[] = {1, 2, 4, 3, 5, 8, 6, 7};
    const libraw_data_t *data = photo->data;
    tr_image_info *info = &frame->info;
    frame->orientation = tr_orientation_from_number(orientation_of_flip[data->sizes.flip & 7]);
    info->mosaic = mosaic_of(&data->idata);
    info->has_other_mosaic = !info->mosaic && data->idata.filters && data->idata.colors > 1;
    info->exposure = tr_camera_exposure(photo);
    info->sensor = tr_camera_sensor(photo, dng);
    info->saturation = saturation_of(data, &info->sensor);
    /* After a quarter turn it is the other green that shares its rows with red. */
    if (tr_orientation_swaps_axes(frame->orientation)) {
        const double green = info->sensor.black[1];
        info->sensor.black[1] = info->sensor.black[2];
        info->sensor.black[2] = green;
    }
    note_levels(info);
    if (info->has_other_mosaic)
        tr_image_info_add_note(info, "a colour mosaic that is not Bayer's");
    if (dng->has_opcodes)
        tr_image_info_add_note(info, "the DNG's corrections (opcodes) not applied");
    if (!data->idata.dng_version && data->idata.colors > 1 && !photo->has_colour_matrix)
        tr_image_info_warn(&frame->info,
                           "LibRaw does not know this camera, so its margins and levels may be "
                           "wrong; convert the photo to DNG");
}
