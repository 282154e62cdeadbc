/* The text that electron microscopes and X-ray detectors put in their TIFFs. */
#include "base/number.h"
#include "formats/tiff/declarations.h"
#include "model/length.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Zeiss gives a pixel's size for an image of this width, whatever the image's own. */
#define ZEISS_REFERENCE_WIDTH 1024
#define ZEISS_SIZE_LINE 3

/* What follows `start` on the first line that begins with it, or NULL. */
static const char *after(const char *text, const char *start)
{
    const size_t length = strlen(start);
    for (const char *line = text; line && *line; line += strcspn(line, "\r\n")) {
        line += strspn(line, " \r\n");
        if (strncasecmp(line, start, length) == 0)
            return line + length;
    }
    return NULL;
}

/* 0 if the line is missing, or holds no number. */
static double number_after(const char *text, const char *start)
{
    const char *rest = after(text, start);
    return rest ? tr_strtod(rest, NULL) : 0;
}

/* A change of unit leaves rounding in the last digits, which would show in every position. */
static double tidy(double size)
{
    char digits[TR_NUMBER_SIZE];
    snprintf(digits, sizeof digits, "%.14g", size);
    return strtod(digits, NULL);
}

static void set_size(tr_image_info *info, double width, double height, const char *unit,
                     bool resized)
{
    if (resized || !tr_scale_set(&info->scale, tidy(width), tidy(height), unit))
        tr_image_info_add_note(info, "pixel size not used: %s",
                               resized ? "the image is not as wide as the microscope scanned it"
                                       : "the instrument gives none that is a positive length");
}

/* An INI file, with lengths in metres. The bar is added below the rows that were scanned. */
static bool declare_fei(const char *text, bool skips_bar, tr_frame *frame, tr_error *error)
{
    tr_image_info *info = &frame->info;
    const char *scan = after(text, "[Scan]"), *image = after(text, "[Image]");
    const double width = number_after(scan ? scan : text, "PixelWidth=");
    const double height = number_after(scan ? scan : text, "PixelHeight=");
    const double columns = number_after(image, "ResolutionX=");
    const double rows = number_after(image, "ResolutionY=");
    const bool resized = columns > 0 && columns != info->width;
    set_size(info, 1e9 * width, 1e9 * (height != 0 ? height : width), "nm", resized);
    if (!skips_bar)
        return true;
    const double declared = number_after(text, "DatabarHeight=");
    const double bar = rows >= 1 ? fmax(info->height - rows, 0) : declared;
    if (resized && declared > 0)
        tr_image_info_warn(&frame->info,
                           "the image was resized or cropped, so the microscope's data bar may be "
                           "measured; leave it out with --exclude");
    if (resized || bar == 0)
        return true;
    if (!(bar > 0 && bar < info->height))
        return tr_fail_damaged(error, "TIFF", "the microscope's data bar does not fit its %u rows",
                               info->height);
    frame->no_data.area =
        (tr_rect){0, (int32_t)(info->height - (uint32_t)bar), info->width, (uint32_t)bar};
    frame->no_data.area_name = "the microscope's data bar";
    return true;
}

/* Some bare numbers in SI units, a line each, and then lines such as "Image Pixel Size = 5.0 nm".
 */
static void declare_zeiss(const char *text, tr_image_info *info)
{
    const char *named = after(text, "Image Pixel Size =");
    const double columns = number_after(text, "Store resolution =");
    double size = NAN;
    if (named) {
        char line[64];
        tr_scale scale;
        snprintf(line, sizeof line, "%.*s", (int)strcspn(named, "\r\n"), named);
        for (size_t end = strlen(line); end > 0 && line[end - 1] == ' '; end--)
            line[end - 1] = '\0';
        if (tr_scale_parse(&scale, line))
            size = scale.x * tr_length_ratio(scale.unit, "nm");
    } else {
        const char *line = text;
        for (int i = 0; i < ZEISS_SIZE_LINE; i++)
            line = *line ? strchrnul(line + 1, '\n') : line;
        size = 1e9 * tr_strtod(line, NULL) * ZEISS_REFERENCE_WIDTH / info->width;
    }
    set_size(info, size, size, "nm", columns > 0 && columns != info->width);
}

/* Gaps between modules hold -1, and bad pixels -2. */
static void declare_pilatus(const char *text, tr_frame *frame)
{
    const char *detector = after(text, "# Detector:"), *size = after(text, "# Pixel_size");
    if (!detector || !strcasestr(detector, "PILATUS") || !frame->info.whole_numbers)
        return;
    frame->no_data = (tr_no_data){.count = 2, .values = {-1, -2}};
    const double cutoff = number_after(text, "# Count_cutoff");
    if (cutoff > 0 && isfinite(cutoff))
        frame->info.saturation = cutoff;
    if (size) {
        char *rest;
        const double width = tr_strtod(size, &rest);
        set_size(&frame->info, 1e6 * width, 1e6 * tr_strtod(rest + strspn(rest, " mx"), NULL), "um",
                 false);
    }
}

bool tr_tiff_declare_instrument(const tr_tiff_tags *tags, tr_reader *reader, tr_error *error)
{
    const tr_load_options *options = &reader->options;
    tr_frame *frame = &reader->frame;
    const tr_tiff_tag *helios = tr_tiff_find_tag(tags, TR_TAG_FEI_HELIOS);
    char *fei = NULL, *zeiss = NULL, *description = NULL;
    bool ok = tr_tiff_tag_text(tags, helios ? helios : tr_tiff_find_tag(tags, TR_TAG_FEI_SFEG),
                               &fei, error) &&
              tr_tiff_tag_text(tags, tr_tiff_find_tag(tags, TR_TAG_ZEISS_SEM), &zeiss, error) &&
              tr_tiff_tag_text(tags, tr_tiff_find_tag(tags, TIFFTAG_IMAGEDESCRIPTION), &description,
                               error);
    if (ok && fei)
        ok = declare_fei(fei, !options->as_stored && options->no_data != TR_NO_DATA_NONE, frame,
                         error);
    else if (ok && zeiss)
        declare_zeiss(zeiss, &frame->info);
    else if (ok && description)
        declare_pilatus(description, frame);
    free(fei);
    free(zeiss);
    free(description);
    return ok;
}
