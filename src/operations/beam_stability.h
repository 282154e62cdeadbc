/* beam --stability: how much a beam moves and changes from frame to frame. */
#pragma once

#include "operations/operation.h"

extern const tr_parameter tr_parameter_stability;
extern const tr_accumulation tr_beam_stability;
