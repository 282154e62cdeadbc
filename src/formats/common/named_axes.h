/* What formats share when they declare their axes. */
#pragma once

#include "formats/format.h"

/* Declares axes by their letters, slowest first. C, Z and T are ours, in either case; along any
 * other, the same positions come round again. Sizes that do not multiply to the number of frames
 * are an error. */
bool tr_declare_axes(tr_reader *reader, const char *letters, const uint64_t *sizes,
                     tr_error *error);

/* A time in seconds, or NaN if the unit is not one that we know. */
double tr_seconds(double time, const char *unit);

#define TR_UNKNOWN_TIME_UNIT "times not used: their unit is unknown"
