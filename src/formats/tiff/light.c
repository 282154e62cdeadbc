#include "formats/tiff/light.h"

#include "formats/common/icc.h"

#include <libexif/exif-tag.h>
#include <math.h>
#include <stdlib.h>
#include <tiffio.h>

#define SRGB 1

/* The ISO tag has 16 bits, and this says that the speed is in another tag. */
#define ISO_ELSEWHERE 65535

typedef struct {
    tr_exposure exposure;
    double output_sensitivity, exposure_index, iso_speed, colour_space, nits, exif_directory;
} findings;

static bool is_only_damage(const tr_error *error)
{
    return error->kind == TR_ERROR_INPUT;
}

/* Leaves `number` as it is unless the tag holds a positive one. */
static bool read_positive(const tr_tiff_tags *tags, uint16_t tag, double *number, tr_error *error)
{
    double found = 0;
    if (!tr_tiff_tag_numbers(tags, tr_tiff_find_tag(tags, tag), &found, 1, error))
        return is_only_damage(error);
    if (isfinite(found) && found > 0)
        *number = found;
    return true;
}

static bool read_findings(const tr_tiff_tags *tags, findings *found, tr_error *error)
{
    return read_positive(tags, EXIF_TAG_EXPOSURE_TIME, &found->exposure.time_s, error) &&
           read_positive(tags, EXIF_TAG_FNUMBER, &found->exposure.f_number, error) &&
           read_positive(tags, EXIF_TAG_ISO_SPEED_RATINGS, &found->exposure.iso, error) &&
           read_positive(tags, EXIF_TAG_STANDARD_OUTPUT_SENSITIVITY, &found->output_sensitivity,
                         error) &&
           read_positive(tags, EXIF_TAG_RECOMMENDED_EXPOSURE_INDEX, &found->exposure_index,
                         error) &&
           read_positive(tags, EXIF_TAG_ISO_SPEED, &found->iso_speed, error) &&
           read_positive(tags, EXIF_TAG_COLOR_SPACE, &found->colour_space, error) &&
           read_positive(tags, TIFFTAG_STONITS, &found->nits, error) &&
           read_positive(tags, TIFFTAG_EXIFIFD, &found->exif_directory, error);
}

bool tr_tiff_declare_light(const tr_tiff_tags *tags, tr_image_info *info, tr_error *error)
{
    findings found = {0};
    tr_tiff_tags exif = {0};
    bool ok = read_findings(tags, &found, error);
    if (ok && found.exif_directory > 0 && found.exif_directory < (double)tags->input->length)
        ok = (tr_tiff_read_tags(tags->input, (uint64_t)found.exif_directory, &exif, error) ||
              is_only_damage(error)) &&
             read_findings(&exif, &found, error);
    free(exif.items);
    if (found.exposure.iso == 0 || found.exposure.iso == ISO_ELSEWHERE)
        found.exposure.iso = found.output_sensitivity > 0 ? found.output_sensitivity
                             : found.exposure_index > 0   ? found.exposure_index
                                                          : found.iso_speed;
    info->exposure = found.exposure;
    info->has_other_primaries = found.colour_space > 0 && found.colour_space != SRGB;
    if (tr_sample_is_float(info->sample))
        info->white_luminance = found.nits;
    return ok;
}

bool tr_tiff_declare_profile(const tr_tiff_tags *tags, tr_image_info *info, tr_error *error)
{
    const tr_tiff_tag *tag = tr_tiff_find_tag(tags, TIFFTAG_ICCPROFILE);
    if (!tag || tr_image_info_is_linear(info))
        return true;
    char *profile = NULL;
    if (!tr_tiff_tag_text(tags, tag, &profile, error) && !is_only_damage(error))
        return false;
    tr_icc_declare(profile ? profile : "", profile ? tag->count : 0, info);
    free(profile);
    return true;
}

bool tr_exif_declare(const uint8_t *block, size_t length, tr_frame *frame, tr_error *error)
{
    if (length < 8 || (memcmp(block, "MM", 2) != 0 && memcmp(block, "II", 2) != 0))
        return true;
    const tr_input input = tr_input_from_memory(block, length);
    tr_tiff_tags tags;
    double orientation = 0;
    const bool ok =
        (tr_tiff_read_tags(&input, tr_get_uint(block + 4, 4, block[0] == 'M'), &tags, error) ||
         is_only_damage(error)) &&
        read_positive(&tags, TIFFTAG_ORIENTATION, &orientation, error) &&
        tr_tiff_declare_light(&tags, &frame->info, error);
    free(tags.items);
    frame->orientation = tr_orientation_from_number((uint32_t)fmin(orientation, UINT16_MAX));
    return ok;
}
