/* What tags say of the light behind a picture: a camera's exposure, StoNits and a profile. */
#pragma once

#include "formats/format.h"
#include "formats/tiff/tags.h"

/* Editors often leave EXIF damaged while the pixels are sound, so what cannot be read is left
 * unknown, and is no error. */
bool tr_tiff_declare_light(const tr_tiff_tags *tags, tr_image_info *info, tr_error *error);

/* The ICC profile goes before what EXIF says of the colours, so call this second. */
bool tr_tiff_declare_profile(const tr_tiff_tags *tags, tr_image_info *info, tr_error *error);

/* The light and the orientation from the EXIF block of another format. It is a small TIFF, and
 * starts with its byte order. */
bool tr_exif_declare(const uint8_t *block, size_t length, tr_frame *frame, tr_error *error);
