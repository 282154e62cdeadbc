/* What is common to the back ends' `glare` reductions and their callers. */
#pragma once

#include "backends/accumulator.h"
#include "backends/shared_glare.h"
#include "numerics/lens.h"

extern const tr_accumulator_kind tr_glare_accumulator_kind;

/* The settings for a lens that take every value as the luminance that it is. */
tr_glare_settings tr_glare_settings_for(const tr_lens *lens);

/* Merges the accumulators of slices into those of their regions. */
void tr_glare_merge_slices(const tr_slice *slices, const tr_glare_accumulator *partials,
                           size_t count, tr_glare_accumulator *accumulators);
