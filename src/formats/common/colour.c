#include "formats/common/colour.h"

#include "formats/common/samples.h"

#include <inttypes.h>

uint32_t tr_palette_channels(const tr_colour *colours, uint32_t count)
{
    bool coloured = false;
    bool translucent = false;
    for (uint32_t i = 0; i < count; i++) {
        coloured |= colours[i].red != colours[i].green || colours[i].red != colours[i].blue;
        translucent |= colours[i].alpha != UINT8_MAX;
    }
    return (coloured ? 3 : 1) + translucent;
}

void tr_palette_describe(uint32_t channels, tr_image_info *info)
{
    tr_encoding_describe((tr_encoding){.bits = 8}, info);
    info->channels = channels;
    tr_image_info_add_note(info, "palette looked up");
}

bool tr_palette_check_index(uint32_t index, uint32_t colour_count, tr_error *error)
{
    return index < colour_count ||
           tr_fail(error, TR_ERROR_INPUT,
                   "the file is damaged: a pixel has colour %" PRIu32 " of a palette of %" PRIu32,
                   index, colour_count);
}

bool tr_palette_look_up(const tr_colour *colours, uint32_t colour_count, const uint8_t *indices,
                        size_t count, uint32_t channels, uint8_t *pixels, tr_error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (!tr_palette_check_index(indices[i], colour_count, error))
            return false;
        tr_colour_store(colours[indices[i]], channels, pixels + i * channels);
    }
    return true;
}

tr_transfer tr_transfer_numbered(uint32_t number, bool narrow_range)
{
    static const struct {
        uint8_t number;
        tr_curve curve;
        double gamma;
    } curves[] = {{1, TR_CURVE_BT709, 0},   {2, TR_CURVE_UNDECLARED, 0}, {4, TR_CURVE_POWER, 2.2},
                  {5, TR_CURVE_POWER, 2.8}, {6, TR_CURVE_BT709, 0},      {8, TR_CURVE_POWER, 1},
                  {13, TR_CURVE_SRGB, 0},   {14, TR_CURVE_BT709, 0},     {15, TR_CURVE_BT709, 0},
                  {16, TR_CURVE_PQ, 0},     {18, TR_CURVE_HLG, 0}};
    for (size_t i = 0; i < TR_COUNT(curves); i++)
        if (curves[i].number == number)
            return (tr_transfer){curves[i].curve, curves[i].gamma, .narrow_range = narrow_range};
    return (tr_transfer){.curve = TR_CURVE_UNKNOWN, .narrow_range = narrow_range};
}

void tr_declare_narrow_range(const char *reason, tr_image_info *info)
{
    const uint32_t step = 1U << (info->bits - 8);
    info->transfer.narrow_range = true;
    info->saturation = TR_NARROW_WHITE * step;
    tr_image_info_add_note(info, "%s: black is %u and white %u", reason, TR_NARROW_BLACK * step,
                           TR_NARROW_WHITE * step);
}
