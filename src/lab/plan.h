/* What a plan means for one variant. */
#pragma once

#include "lab/variant.h"

bool tr_lab_plan_chooses(const tr_lab_plan *plan, const tr_lab_variant *variant);

/* Whether the variant is to be given a normal map or colours; otherwise it gets grey. */
bool tr_lab_plan_wants_rgb(const tr_lab_plan *plan, const tr_lab_variant *variant);
