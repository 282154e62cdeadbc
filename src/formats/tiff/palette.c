#include "formats/tiff/palette.h"

#include <math.h>
#include <stddef.h>

#define HUE_TOLERANCE 1.5 /* in 8-bit levels, since each channel is rounded on its own */
#define FEWEST_STEPS 8    /* with fewer, it is a list of colours that happens to be sorted */

uint32_t tr_tiff_palette_shift(const tr_tiff_palette *palette)
{
    const uint16_t *const *channels = palette->channels;
    for (uint32_t i = 0; i < palette->count; i++)
        if ((channels[0][i] | channels[1][i] | channels[2][i]) > UINT8_MAX)
            return 8;
    return 0;
}

bool tr_tiff_palette_is_ramp(const tr_tiff_palette *palette)
{
    const uint32_t last = palette->count - 1;
    const uint16_t *strongest = palette->channels[0];
    for (size_t c = 1; c < 3; c++)
        if (palette->channels[c][last] > strongest[last])
            strongest = palette->channels[c];
    const double top = strongest[last];
    const double tolerance = ldexp(HUE_TOLERANCE, (int)tr_tiff_palette_shift(palette));
    if (top == 0 || strongest[0] != 0)
        return false;
    for (size_t c = 0; c < 3; c++) {
        const uint16_t *levels = palette->channels[c];
        for (uint32_t i = 0; i <= last; i++) {
            const int step = levels[i] - (i > 0 ? levels[i - 1] : 0);
            if (step < 0 || step > top / FEWEST_STEPS ||
                fabs(levels[i] - strongest[i] / top * levels[last]) > tolerance)
                return false;
        }
    }
    return true;
}

static int brightness(const tr_tiff_palette *palette, uint32_t index)
{
    return palette->channels[0][index] + palette->channels[1][index] + palette->channels[2][index];
}

bool tr_tiff_palette_falls(const tr_tiff_palette *palette)
{
    for (uint32_t i = 1; i < palette->count; i++)
        if (brightness(palette, i) > brightness(palette, i - 1))
            return false;
    return brightness(palette, palette->count - 1) < brightness(palette, 0);
}
