#include "model/values.h"

#include "base/number.h"

#include <math.h>

const char *const tr_channel_names[] = {"luma",  "red",    "green",  "blue",
                                        "alpha", "green1", "green2", NULL};

static bool weights_of_file(const tr_values *values, const tr_image_info *info, double weights[3])
{
    const double *own = info->luminance_weights, total = own[0] + own[1] + own[2];
    /* Integers are summed exactly, which leaves no room for weights of many digits. */
    if (values->weights != TR_WEIGHTS_FILE ||
        !(tr_sample_is_float(info->sample) ||
          (values->luminance && values->linear && !tr_image_info_is_linear(info))))
        return false;
    if (total == 0)
        return tr_primaries_luminance(&info->primaries, weights);
    for (int i = 0; i < 3; i++)
        weights[i] = own[i] / total;
    return values->luminance;
}

static bool luma_by_primaries(const tr_values *values, const tr_image_info *info, tr_mix *mix)
{
    double weights[3];
    if (!weights_of_file(values, info, weights))
        return false;
    /* Files hold their primaries to seven digits. Radiance prescribes its weights to nine. */
    const bool fine = info->luminance_weights[1] != 0 && fabs(weights[0]) + fabs(weights[2]) < 1;
    const int32_t divisor = fine ? 1000000000 : 10000000;
    const int32_t red = (int32_t)lround(weights[0] * divisor);
    const int32_t blue = (int32_t)lround(weights[2] * divisor);
    *mix = (tr_mix){.weights = {red, divisor - red - blue, blue}, .divisor = (uint32_t)divisor};
    return true;
}

static tr_sites sites_of(tr_mosaic mosaic, tr_channel channel)
{
    const uint32_t x = tr_mosaic_red_x(mosaic), y = tr_mosaic_red_y(mosaic);
    switch (channel) {
    case TR_CHANNEL_RED:
        return tr_site_at(x, y);
    case TR_CHANNEL_GREEN1:
        return tr_site_at(x + 1, y);
    case TR_CHANNEL_GREEN2:
        return tr_site_at(x, y + 1);
    case TR_CHANNEL_GREEN:
        return tr_site_at(x + 1, y) | tr_site_at(x, y + 1);
    case TR_CHANNEL_BLUE:
        return tr_site_at(x + 1, y + 1);
    default:
        return 0;
    }
}

static bool check_colour(tr_channel channel, const tr_image_info *info, tr_error *error)
{
    if (info->mosaic || !tr_channel_is_colour(channel))
        return true;
    if (info->has_other_mosaic)
        return tr_fail(error, TR_ERROR_INPUT,
                       "its colours cannot be measured apart, since its mosaic is not Bayer's or "
                       "has no pattern; --bayer can give one");
    if (channel >= TR_CHANNEL_GREEN1)
        return tr_fail(error, TR_ERROR_INPUT,
                       "the image is no colour mosaic, so it has no %s; if it is one, give --bayer",
                       tr_channel_names[channel]);
    return !info->is_colour_plane ||
           tr_fail(error, TR_ERROR_INPUT,
                   "the image is one plane of three; open the file again to measure its %s",
                   tr_channel_names[channel]);
}

bool tr_mix_for(const tr_values *values, const tr_image_info *info, tr_mix *mix, tr_error *error)
{
    static const tr_mix lumas[] = {
        [TR_WEIGHTS_709] = {.weights = {2126, 7152, 722}, .divisor = 10000},
        [TR_WEIGHTS_601] = {.weights = {299, 587, 114}, .divisor = 1000},
        [TR_WEIGHTS_EQUAL] = {.weights = {1, 1, 1}, .divisor = 3},
    };
    const bool colour = info->channels >= 3;
    const bool alpha = values->channel == TR_CHANNEL_ALPHA;
    if (alpha && info->channels % 2 != 0)
        return tr_fail(error, TR_ERROR_INPUT, "the image has no alpha channel");
    if (!check_colour(values->channel, info, error))
        return false;
    if (colour && values->channel == TR_CHANNEL_LUMA) {
        if (!luma_by_primaries(values, info, mix))
            *mix = lumas[values->weights == TR_WEIGHTS_FILE ? TR_WEIGHTS_709 : values->weights];
    } else {
        const uint32_t primary = colour ? values->channel - TR_CHANNEL_RED : 0;
        *mix = (tr_mix){.divisor = 1, .picked = alpha ? info->channels - 1 : primary};
        mix->weights[mix->picked] = 1;
    }
    mix->sites = info->mosaic ? sites_of(info->mosaic, values->channel) : 0;
    /* Alpha is coverage, and never encoded. */
    mix->linear = values->linear && !alpha && !tr_image_info_is_linear(info);
    return !mix->linear || info->transfer.curve != TR_CURVE_UNKNOWN ||
           tr_fail(error, TR_ERROR_INPUT,
                   "the values cannot be made linear: the file declares a transfer curve that is "
                   "damaged or not supported");
}

double tr_mix_sample(const tr_mix *mix, const tr_image *image, uint32_t x, uint32_t y,
                     uint32_t channel)
{
    const double sample = tr_image_sample(image, x, y, channel);
    return mix->linear ? tr_transfer_decode(&image->info.transfer, image->info.full_scale, sample)
                       : sample;
}

double tr_mix_pixel(const tr_mix *mix, const tr_image *image, uint32_t x, uint32_t y)
{
    if (mix->divisor == 1)
        return tr_mix_sample(mix, image, x, y, mix->picked);
    const double red = tr_mix_sample(mix, image, x, y, 0);
    const double green = tr_mix_sample(mix, image, x, y, 1);
    const double blue = tr_mix_sample(mix, image, x, y, 2);
    if (red == green && green == blue)
        return green;
    return (mix->weights[0] * red + mix->weights[1] * green + mix->weights[2] * blue) /
           mix->divisor;
}

static void add_transfer_note(tr_image_info *info)
{
    static const char *const notes[] = {
        [TR_CURVE_UNDECLARED] = "sRGB decoded", [TR_CURVE_SRGB] = "sRGB decoded",
        [TR_CURVE_BT709] = "BT.709 decoded",    [TR_CURVE_PQ] = "PQ decoded",
        [TR_CURVE_HLG] = "HLG decoded",         [TR_CURVE_UNKNOWN] = "unknown transfer curve",
    };
    char gamma[TR_NUMBER_SIZE];
    if (info->transfer.narrow_range)
        tr_image_info_add_note(info, "narrow range stretched");
    if (tr_image_info_is_linear(info))
        tr_image_info_add_note(info, "already linear");
    else if (info->transfer.curve == TR_CURVE_POWER)
        tr_image_info_add_note(info, "gamma %s decoded",
                               tr_format_double(round(info->transfer.gamma * 1000) / 1000, gamma));
    else
        tr_image_info_add_note(info, "%s", notes[info->transfer.curve]);
}

void tr_values_add_notes(const tr_values *values, tr_image_info *info)
{
    static const char *const weights[] = {"Rec. 709", "Rec. 601", "equal weights", "Rec. 709"};
    tr_mix mix;
    const bool alpha = values->channel == TR_CHANNEL_ALPHA;
    const bool colour = info->channels >= 3;
    if (values->linear && !alpha)
        add_transfer_note(info);
    if (colour && values->channel == TR_CHANNEL_LUMA)
        tr_image_info_add_note(info, "made luma (%s)",
                               luma_by_primaries(values, info, &mix) ? "the file's primaries"
                                                                     : weights[values->weights]);
    else if (colour || alpha)
        tr_image_info_add_note(info, "%s channel", tr_channel_names[values->channel]);
    else if (info->mosaic && tr_channel_is_colour(values->channel))
        tr_image_info_add_note(info, "%s sites", tr_channel_names[values->channel]);
    if (!alpha && info->channels % 2 == 0)
        tr_image_info_add_note(info, "alpha ignored");
}
