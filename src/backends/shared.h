/* The structs that pass between host and kernels, and how accumulators merge. Both compilers read
 * these files, in this order, so each is written once. Wide members come first, and sizes are
 * multiples of 8, so there is no padding. */
#pragma once

#include "backends/shared/reading.h"

#include "backends/shared/stats.h"

#include "backends/shared/bins.h"
#include "backends/shared/line.h"
#include "backends/shared/moments.h"
#include "backends/shared/normal.h"
#include "backends/shared/regions.h"
#include "backends/shared/rings.h"
#include "backends/shared/spot.h"
