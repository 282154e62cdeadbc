#include "base/number.h"
#include "formats/write/writer.h"
#include "model/length.h"

#include <math.h>
#include <stdio.h>

#define CARD_BYTES 80
#define BLOCK_BYTES 2880

/* In the standard's fixed format, text starts in column 11 and other values end in column 30. */
static void add_card(tr_text *out, const char *key, const char *value)
{
    char card[CARD_BYTES + 1];
    snprintf(card, sizeof card, "%-8s= %*s", key, value[0] == '\'' ? 0 : 20, value);
    tr_text_printf(out, "%-*s", CARD_BYTES, card);
}

static void add_number(tr_text *out, const char *key, double number)
{
    char digits[TR_NUMBER_SIZE];
    char *exponent = strchr(tr_format_double(number, digits), 'e');
    if (exponent)
        *exponent = 'E';
    add_card(out, key, digits);
}

/* A header is ASCII. `text` has under 32 bytes, so it fits even if each is a quote. */
static void add_text(tr_text *out, const char *key, const char *text)
{
    static const char *const spellings[][2] = {{"'", "''"}, {"µ", "u"}, {"μ", "u"},  {"²", "2"},
                                               {"³", "3"},  {"·", "."}, {"°", "deg"}};
    char ascii[CARD_BYTES] = "", quoted[CARD_BYTES];
    for (size_t used = 0; *text; used = strlen(ascii)) {
        const size_t length = TR_MAX(tr_utf8_length(text), 1);
        char own[2] = {(char)(*text >= ' ' && *text <= '~' ? *text : '?')};
        const char *spelled = own;
        for (size_t i = 0; i < TR_COUNT(spellings); i++)
            if (strncmp(text, spellings[i][0], strlen(spellings[i][0])) == 0)
                spelled = spellings[i][1];
        snprintf(ascii + used, sizeof ascii - used, "%s", spelled);
        text += length;
    }
    snprintf(quoted, sizeof quoted, "'%-8s'", ascii);
    add_card(out, key, quoted);
}

/* `first` is the index of the column or the row that is stored first. */
static void add_axis(tr_text *out, uint32_t number, const tr_linear_axis *axis, uint32_t first)
{
    char keys[4][9];
    static const char *const stems[] = {"CRPIX", "CRVAL", "CDELT", "CUNIT"};
    for (size_t i = 0; i < TR_COUNT(keys); i++)
        snprintf(keys[i], sizeof keys[i], "%s%u", stems[i], number);
    add_number(out, keys[0], first + 1);
    add_number(out, keys[1], axis->origin);
    add_number(out, keys[2], first > 0 ? -axis->step : axis->step);
    add_text(out, keys[3], axis->unit);
}

/* XPIXSZ is in micrometres. A size that is no length becomes the step of an axis. */
static void add_scale(tr_text *out, const tr_image_info *info, bool bottom_up)
{
    const tr_scale *scale = &info->scale;
    const double micrometres = tr_length_ratio(scale->unit, "um");
    if (tr_scale_is_set(scale) && !isnan(micrometres)) {
        add_number(out, "XPIXSZ", scale->x * micrometres);
        add_number(out, "YPIXSZ", scale->y * micrometres);
    }
    for (uint32_t i = 0; i < 2; i++) {
        tr_linear_axis axis = scale->axes[i];
        if (axis.step == 0 && tr_scale_is_set(scale) && isnan(micrometres)) {
            axis = (tr_linear_axis){.step = i == 0 ? scale->x : scale->y};
            memcpy(axis.unit, scale->unit, sizeof axis.unit);
        }
        if (axis.step != 0)
            add_axis(out, i + 1, &axis, i == 1 && bottom_up ? info->height - 1 : 0);
    }
}

static void header(const tr_image_info *info, tr_text *out, tr_sample_layout *layout)
{
    const double bits = 8.0 * (double)tr_sample_size(info->sample);
    *layout = (tr_sample_layout){.big_endian = true,
                                 .bottom_up = !info->is_top_down_fits,
                                 .signed_16 = info->sample == TR_SAMPLE_U16,
                                 .block = BLOCK_BYTES};
    add_card(out, "SIMPLE", "T");
    add_number(out, "BITPIX", tr_sample_is_float(info->sample) ? -bits : bits);
    add_number(out, "NAXIS", 2);
    add_number(out, "NAXIS1", info->width);
    add_number(out, "NAXIS2", info->height);
    add_text(out, "CREATOR", TR_WRITTEN_BY);
    if (layout->signed_16) {
        add_number(out, "BSCALE", 1);
        add_number(out, "BZERO", 32768);
    }
    if (!layout->bottom_up)
        add_text(out, "ROWORDER", "TOP-DOWN");
    if (info->value_unit[0])
        add_text(out, "BUNIT", info->value_unit);
    /* The sites are named in the order in which they are stored. */
    if (info->mosaic)
        add_text(out, "BAYERPAT",
                 tr_mosaic_name(tr_mosaic_with_red_at(
                     tr_mosaic_red_x(info->mosaic),
                     tr_mosaic_red_y(info->mosaic) + (layout->bottom_up ? info->height - 1 : 0))));
    add_scale(out, info, layout->bottom_up);
    tr_text_printf(out, "%-*s", (int)(BLOCK_BYTES - out->length), "END");
}

static bool is_own(const tr_head *head)
{
    return tr_head_has(head, (size_t)5 * CARD_BYTES, "CREATOR = '" TR_WRITTEN_BY "'");
}

const tr_image_writer tr_fits_writer = {"fits fit fts", header, is_own};
