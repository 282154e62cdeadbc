/* What an embedded ICC profile says of the light behind the samples. */
#pragma once

#include "model/image.h"

/* Takes the profile's tone curve for the transfer, and notes primaries that are not sRGB's. A
 * profile without tone curves, such as a printer's, changes nothing. Damage is no error yet, since
 * it matters only to someone who wants linear values. */
void tr_icc_declare(const void *bytes, size_t length, tr_image_info *info);
