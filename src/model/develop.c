#include "model/develop.h"

#include "base/parallel.h"
#include "model/colorimetry.h"

#include <math.h>
#include <string.h>

/* In the order of a sensor's black levels. */
enum {
    RED,
    GREEN,
    OTHER_GREEN,
    BLUE,
    SITES
};

bool tr_can_develop(const tr_image_info *info)
{
    bool has_range = true;
    for (int site = 0; site < SITES; site++)
        has_range = has_range && info->sensor.white > fmax(info->sensor.black[site], 0);
    return has_range &&
           (info->mosaic ? info->width > 1 && info->height > 1 : !info->has_other_mosaic);
}

static double above_black(const tr_sensor *sensor, int site, double sample)
{
    return (sample - sensor->black[site]) / (sensor->white - sensor->black[site]);
}

static double clipping_level(const tr_image_info *raw)
{
    return raw->saturation > 0 ? raw->saturation : raw->sensor.white;
}

/* The camera's colours become the image's primaries. The daylight gains keep the light's own
 * colour, whatever white balance was chosen. Without the camera's matrix there are no primaries,
 * and the best guess at the luminance is that of sRGB after the white balance. */
static void describe_colours(const tr_sensor *sensor, tr_image_info *info)
{
    const bool has_matrix = sensor->daylight_gains[1] > 0;
    const double *gains = has_matrix ? sensor->daylight_gains : sensor->as_shot_gains;
    tr_chromaticity *corners[] = {&info->primaries.red, &info->primaries.green,
                                  &info->primaries.blue};
    tr_xyz white = {0};
    for (int channel = 0; channel < 3; channel++) {
        double rgb[3];
        for (int row = 0; row < 3; row++)
            rgb[row] = (gains[1] > 0 ? gains[channel] : 1) *
                       (has_matrix ? sensor->to_srgb[row][channel] : row == channel);
        const tr_xyz own = tr_xyz_of(&tr_srgb_primaries, rgb);
        const double total = own.x + own.y + own.z;
        info->luminance_weights[channel] = own.y;
        if (has_matrix)
            *corners[channel] = (tr_chromaticity){own.x / total, own.y / total};
        white = (tr_xyz){white.x + own.x, white.y + own.y, white.z + own.z};
    }
    if (has_matrix)
        info->primaries.white = tr_chromaticity_of(white);
    const double *weights = info->luminance_weights;
    /* Only a damaged matrix gives weights that all but cancel. */
    if (!(fabs(weights[0]) + fabs(weights[1]) + fabs(weights[2]) < 10 * white.y)) {
        info->primaries = (tr_primaries){0};
        memset(info->luminance_weights, 0, sizeof info->luminance_weights);
    }
}

void tr_describe_developed(tr_image_info *info)
{
    const tr_sensor sensor = info->sensor;
    float level = 0;
    for (int site = 0; site < SITES; site++)
        level = fmaxf(level, (float)above_black(&sensor, site, clipping_level(info)));
    tr_image_info_add_note(info, "then black taken off for the luminance%s",
                           info->mosaic ? ", and each cell of the mosaic made one colour" : "");
    info->channels = info->mosaic ? 3 : info->channels;
    if (info->channels == 3)
        describe_colours(&sensor, info);
    info->mosaic = TR_MOSAIC_NONE;
    info->sensor = (tr_sensor){0};
    info->sample = TR_SAMPLE_F32;
    info->whole_numbers = false;
    info->full_scale = 1;
    info->saturation = level;
    info->declares_saturation = info->calibrated = info->is_developed = true;
}

typedef struct {
    const tr_image *raw;
    tr_image *developed;
} developing;

/* A last cell that the edge cuts short takes the missing site from the cell before. */
static uint32_t place_in_cell(uint32_t at, uint32_t parity, uint32_t length)
{
    const uint32_t place = (at & ~1U) + parity % 2;
    return place < length ? place : place - 2;
}

/* One colour of a pixel, from the sites `first` to `last`. It is clipped if any of them is. */
static float colour_at(const developing *work, uint32_t x, uint32_t y, uint32_t channel,
                       uint32_t first, uint32_t last)
{
    const tr_image_info *info = &work->raw->info;
    double sum = 0;
    for (uint32_t site = first; site <= last; site++) {
        if (info->mosaic) {
            x = place_in_cell(x, tr_mosaic_red_x(info->mosaic) + site % 2, info->width);
            y = place_in_cell(y, tr_mosaic_red_y(info->mosaic) + site / 2, info->height);
        }
        const double sample = tr_image_sample(work->raw, x, y, info->mosaic ? 0 : channel);
        if (!tr_mask_holds(work->raw->data[0], x, y))
            return NAN;
        if (sample >= clipping_level(info))
            return (float)work->developed->info.saturation;
        sum += above_black(&info->sensor, (int)site, sample);
    }
    return (float)(sum / (last - first + 1));
}

static void develop_row(void *context, uint32_t y, uint32_t thread)
{
    (void)thread;
    static const uint32_t first[] = {RED, GREEN, BLUE}, last[] = {RED, OTHER_GREEN, BLUE};
    const developing *work = context;
    const tr_image_info *info = &work->developed->info;
    float *to = tr_image_row(work->developed, y);
    for (uint32_t x = 0; x < info->width; x++)
        for (uint32_t channel = 0; channel < TR_MIN(info->channels, 3); channel++, to++)
            *to = work->raw->info.mosaic && x % 2
                      ? to[-3]
                      : colour_at(work, x, y, channel, first[channel], last[channel]);
}

tr_image *tr_develop(const tr_image *raw, tr_error *error)
{
    tr_image_info info = raw->info;
    tr_describe_developed(&info);
    developing work = {raw, tr_image_new(&info, error)};
    if (work.developed)
        tr_parallel_for(info.height, develop_row, &work);
    return work.developed;
}
