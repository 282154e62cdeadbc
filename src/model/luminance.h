/* What an image's description says of its luminance. */
#pragma once

#include "model/values.h"

#define TR_LUMINANCE_UNIT "cd/m2"

/* Whether it is one of the ways to write cd/m². */
bool tr_is_luminance_unit(const char *unit);

typedef enum {
    TR_LUMINANCE_UNKNOWN,
    TR_LUMINANCE_ESTIMATED, /* from a camera's exposure */
    TR_LUMINANCE_DECLARED,
} tr_luminance_basis;

tr_luminance_basis tr_luminance_basis_of(const tr_image_info *info);

/* The luminance in cd/m² of a pixel whose linear samples are all 1. If the basis is unknown, white
 * counts as 1. */
double tr_white_luminance(const tr_image_info *info);

/* Whether the samples are those of a picture, which are decoded before they stand for light. An
 * instrument's counts are not, and only an exposure, a declared curve or colour tell them apart. */
bool tr_is_encoded_picture(const tr_image_info *info);

/* The choice as it applies to an image: a picture is decoded for its luminance. */
static inline tr_values tr_values_for(tr_values values, const tr_image_info *info)
{
    values.linear |= values.luminance && tr_is_encoded_picture(info);
    return values;
}

/* Why the basis is unknown, as a clause about "it". */
const char *tr_why_no_luminance(const tr_image_info *info);

/* A unit as people read it: "cd/m²" for that one, and any other as it is. */
const char *tr_unit_for_reading(const char *unit);
