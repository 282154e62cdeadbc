/* The parameters that put other curves beside an operation's own. The evaluator applies them to the
 * table of any operation that lists them. */
#pragma once

#include "model/arguments.h"

#define TR_MAX_PINS 8

/* The choices of --plot, --compare and --align, in their order. */
typedef enum {
    TR_QUANTITY_MEAN,
    TR_QUANTITY_SUM,
    TR_QUANTITY_RGB,    /* see rgb_profile.h */
    TR_QUANTITY_NORMAL, /* nx and ny: the way the surface leans */
} tr_quantity;

typedef enum {
    TR_COMPARE_OVERLAY,
    TR_COMPARE_DIFFERENCE, /* measured − pinned */
    TR_COMPARE_RATIO,      /* measured / pinned */
} tr_compare;

typedef enum {
    TR_ALIGN_POSITION, /* physical if both tables have a scale, and otherwise in pixels */
    TR_ALIGN_START,    /* first point with first, second with second */
} tr_align;

/* A pin's content is a tr_table, and its name is the label. */
extern const tr_parameter tr_parameter_plot, tr_parameter_normalise, tr_parameter_pin,
    tr_parameter_compare, tr_parameter_align;

#define TR_PIN_PARAMETERS                                                                          \
    &tr_parameter_normalise, &tr_parameter_pin, &tr_parameter_compare, &tr_parameter_align

/* For an operation's `check`. `is_curve` says whether its table has a row for each position. */
bool tr_check_plot_arguments(const tr_arguments *arguments, bool is_curve, tr_error *error);
