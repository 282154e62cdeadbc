/* ImageJ's description of a TIFF: lines of key=value. */
#pragma once

#include "formats/format.h"

typedef struct {
    uint64_t images; /* that a stack claims to hold, or 0 */
    uint64_t channels, slices, times;
    char order[4];          /* "czt" unless it says otherwise: the fastest axis first */
    bool slices_are_depths; /* it is a hyperstack, or gives their spacing */
    double interval;        /* between times, or 0 */
    char time_unit[TR_VALUE_UNIT_SIZE];
    char x_unit[TR_VALUE_UNIT_SIZE];
    char y_unit[TR_VALUE_UNIT_SIZE];
    char value_unit[TR_VALUE_UNIT_SIZE];
    int64_t function; /* ImageJ's number for its calibration function */
    double coefficients[TR_MAPPING_COEFFICIENTS];
    uint32_t coefficient_count;
    bool clip_at_zero;
} tr_imagej;

void tr_imagej_parse(const char *text, tr_imagej *imagej);

/* Gives a frame of stored samples the mapping that ImageJ would apply to them, or a warning if the
 * function is unknown or incomplete. `shown_inverted` is whether higher samples are shown darker.
 */
void tr_imagej_declare_mapping(const tr_imagej *imagej, bool shown_inverted, tr_frame *frame);
