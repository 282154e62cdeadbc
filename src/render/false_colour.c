#include "render/false_colour.h"

#include "analysis/combining.h"
#include "base/memory.h"
#include "base/number.h"
#include "model/luminance.h"
#include "operations/operations.h"
#include "operations/profile.h"
#include "render/render.h"

#include <stdio.h>
#include <stdlib.h>

#define THINNEST 24.0
#define MOST_DECADES 6

static const tr_parameter map = {
    .name = "map",
    .kind = TR_PARAMETER_CHOICE,
    .value = "grey|lagoon|ember|cubehelix",
    .help = "the picture's colours",
    .usual = "lagoon",
};

static const tr_parameter range = {
    .name = "range",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "LO,HI",
    .help = "the values at the ends of the picture's legend",
    .expected = "LO,HI with LO below HI",
    .least = 2,
    .most = 2,
    .low = -1e300,
    .high = 1e300,
    .check = tr_check_rising,
};

static const tr_parameter logarithmic = {
    .name = "log",
    .help = "a logarithmic legend, as is usual if the file declares its luminance",
};

static const tr_parameter not_logarithmic = {
    .name = "no-log",
    .help = "a linear legend, whatever the file",
};

static const tr_parameter contours = {
    .name = "contours",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "V,V,…",
    .help = "draw a line where the picture has each of these values",
    .expected = "up to 32 numbers, with commas between them",
    .least = 1,
    .most = TR_MAX_TICKS,
};

const tr_parameter *const tr_false_colour_parameters[] = {&map, &range, &contours, NULL};
const tr_parameter *const tr_legend_scale_parameters[] = {&logarithmic, &not_logarithmic, NULL};

/* The --log of `run` names a file, and is not this one. */
static bool asks_for_log(const tr_arguments *arguments)
{
    const tr_argument *log = tr_argument_for(arguments, &logarithmic);
    return log && log->parameter == &logarithmic;
}

bool tr_check_false_colour(const tr_arguments *arguments, tr_error *error)
{
    if (!asks_for_log(arguments))
        return true;
    if (tr_given(arguments, &not_logarithmic))
        return tr_fail(error, TR_ERROR_USAGE, "give --log or --no-log, not both");
    return tr_number(arguments, &range, 1) > 0 ||
           tr_fail(error, TR_ERROR_USAGE, "with --log, --range must start above 0");
}

tr_false_colour_style tr_false_colour_style_of(const tr_arguments *arguments)
{
    const tr_argument *ends = tr_argument_for(arguments, &range);
    const tr_argument *levels = tr_argument_for(arguments, &contours);
    tr_false_colour_style style = {
        .display = {.black = ends ? ends->numbers[0] : 0,
                    .white = ends ? ends->numbers[1] : 0,
                    .map = (tr_colour_map)tr_number(arguments, &map, TR_MAP_LAGOON),
                    .logarithmic = asks_for_log(arguments)},
        .chooses_scale = asks_for_log(arguments) || tr_given(arguments, &not_logarithmic) ||
                         (ends && ends->numbers[0] <= 0)};
    for (size_t i = 0; levels && i < levels->count; i++) {
        tr_tick *tick = &style.contours.ticks[style.contours.count++];
        tick->value = levels->numbers[i];
        tr_format_double(tick->value, tick->label);
    }
    return style;
}

/* Fills empty arguments with those of an analysis that say what a pixel's value is, and where the
 * regions are. */
static bool take_arguments(const tr_analysis *analysis, tr_arguments *arguments, tr_error *error)
{
    tr_measurement first = {0};
    bool done = tr_arguments_inherit(arguments, &analysis->shared, error) &&
                (analysis->count == 0 ||
                 tr_analysis_flatten(analysis, analysis->measurements, &first, error));
    for (const char *key = NULL; done && (key = tr_syntax_next_key(&tr_shared_syntax, key));) {
        const tr_arguments own = tr_arguments_of(&first.arguments, key);
        done = tr_arguments_inherit(arguments, &own, error);
    }
    tr_measurement_clear(&first);
    return done;
}

static bool measure(tr_evaluator *evaluator, const char *device, tr_image *image,
                    const tr_analysis *analysis, tr_false_colour *self, tr_error *error)
{
    const tr_evaluation how = {.device = device, .for_display = true};
    bool done = true;
    for (uint32_t i = 0; done && i < analysis->count; i++) {
        tr_measurement flat = {0};
        done = tr_analysis_flatten(analysis, &analysis->measurements[i], &flat, error);
        if (done && flat.operation == &tr_operation_glare && !self->glare)
            done = (self->glare = tr_evaluate(evaluator, image, &flat, &how, error)) != NULL;
        const tr_arguments line = tr_arguments_of(&flat.arguments, tr_parameter_line.name);
        done = done && tr_arguments_inherit(&self->lines, &line, error);
        tr_measurement_clear(&flat);
    }
    return done;
}

/* One pass over every pixel, since the legend must say if any at all is beyond its ends. */
static bool find_extremes(const tr_picture *picture, tr_false_colour *self, tr_error *error)
{
    const tr_image_info *info = &picture->image->info;
    double *row = tr_alloc(info->width, sizeof *row, error);
    if (!row)
        return false;
    double low = INFINITY, high = -INFINITY;
    for (uint32_t y = 0; y < info->height; y++) {
        tr_picture_row(picture, y, row);
        for (uint32_t x = 0; x < info->width; x++) {
            const bool finite = isfinite(row[x]);
            low = finite && row[x] < low ? row[x] : low;
            high = finite && row[x] > high ? row[x] : high;
            self->has_skipped |= !finite;
            self->has_clipped |= finite && tr_pixel_is_clipped(picture, x, y);
        }
    }
    self->values = low <= high ? (tr_extent){low, high} : (tr_extent){NAN, NAN};
    free(row);
    return true;
}

/* A legend of several decades is easiest to read if it starts and ends on one. */
static void round_to_decades(tr_display *display)
{
    if (!display->logarithmic || !(display->black > 0 && display->white > 50 * display->black))
        return;
    const double top = fmin(ceil(log10(display->white) - 1e-6), 308);
    display->white = pow(10, top);
    display->black = pow(10, fmax(floor(log10(display->black) + 1e-6), top - MOST_DECADES));
}

static tr_display display_for(const tr_picture *picture, const tr_arguments *arguments,
                              const tr_false_colour_style *style)
{
    tr_display display = style->display;
    display.never_colour = display.mark_clipped = true;
    /* A difference has both signs, and a logarithmic legend would hide half of it. */
    if (!style->chooses_scale)
        display.logarithmic =
            tr_luminance_basis_of(&picture->image->info) == TR_LUMINANCE_DECLARED &&
            !tr_given(arguments, &tr_parameter_minus);
    if (!(display.black < display.white)) {
        tr_display_stretch(&display, picture);
        round_to_decades(&display);
    }
    return display;
}

static bool render(const tr_picture *picture, tr_false_colour *self, tr_error *error)
{
    const uint32_t width = picture->image->info.width, height = picture->image->info.height;
    const double zoom = fmin(TR_FALSE_COLOUR_WIDTH / width, TR_FALSE_COLOUR_HEIGHT / height);
    const double dots = zoom * TR_FALSE_COLOUR_DOTS;
    self->viewport = (tr_viewport){width, height, width * dots, height * dots, .zoom = dots};
    self->size =
        (tr_point){fmax(round(width * zoom), THINNEST), fmax(round(height * zoom), THINNEST)};
    /* Without these, a small bright source could fall between the pixels that are drawn. */
    tr_standouts *standouts = NULL;
    const bool widened = fmin(width, height) * zoom < THINNEST;
    if (dots < 1 && !widened && !(standouts = tr_standouts_new(picture, NULL, error)))
        return false;
    self->pixels = tr_render(picture, &self->display, standouts, &self->viewport,
                             (uint32_t)self->size.x * TR_FALSE_COLOUR_DOTS,
                             (uint32_t)self->size.y * TR_FALSE_COLOUR_DOTS, error);
    tr_standouts_free(standouts);
    return self->pixels &&
           (self->levels.count == 0 ||
            tr_trace_contours(picture, &self->viewport, &self->levels, &self->contours, error));
}

tr_false_colour *tr_false_colour_new(tr_evaluator *evaluator, const char *device, tr_image *image,
                                     const tr_analysis *analysis,
                                     const tr_false_colour_style *style, tr_error *error)
{
    tr_false_colour *self = tr_alloc(1, sizeof *self, error);
    tr_measurement stats = {.operation = &tr_operation_stats};
    tr_pixel_values values = {0};
    bool done = self && take_arguments(analysis, &stats.arguments, error) &&
                (self->stats = tr_evaluate(evaluator, image, &stats,
                                           &(tr_evaluation){.device = device}, error)) &&
                tr_evaluate_values(evaluator, image, &stats.arguments, &values, error) &&
                measure(evaluator, device, image, analysis, self, error);
    if (done && tr_arguments_of(&stats.arguments, TR_REGIONS).count > 0)
        done = (self->regions =
                    tr_region_set_new(&stats.arguments, tr_image_bounds(image), error)) != NULL;
    if (done) {
        const tr_picture picture = {image,         values.mix,       values.correction,
                                    values.usable, values.saturated, values.scaling};
        self->display = display_for(&picture, &stats.arguments, style);
        self->levels = style->contours;
        done = find_extremes(&picture, self, error) && render(&picture, self, error);
    }
    tr_pixel_values_clear(&values);
    tr_measurement_clear(&stats);
    if (!done)
        tr_false_colour_free(self);
    return done ? self : NULL;
}

void tr_false_colour_free(tr_false_colour *picture)
{
    if (!picture)
        return;
    free(picture->pixels);
    free(picture->contours.segments);
    tr_region_set_unref(picture->regions);
    tr_result_unref(picture->stats);
    tr_result_unref(picture->glare);
    tr_arguments_clear(&picture->lines);
    free(picture);
}
