/* kymograph: an image with a row for each frame, which holds that frame's profile. */
#include "base/memory.h"
#include "operations/made_image.h"
#include "operations/profile.h"

#include <stdio.h>
#include <stdlib.h>

/* Containers round their timestamps to a millisecond, so even steps differ a little. */
#define MOST_UNEVENNESS 0.15

typedef struct {
    tr_image_info made; /* as high as the frames so far */
    double *rows;
    double first_time_s, last_time_s, least_step_s, most_step_s;
} stacking;

static bool check(const tr_arguments *arguments, tr_error *error)
{
    return (tr_axis_of(arguments) != TR_AXIS_FRAMES ||
            tr_fail(error, TR_ERROR_USAGE, "a kymograph's --axis is columns or rows")) &&
           tr_check_profile_place(arguments, error);
}

/* The profile's positions, if it has any and they are evenly spaced. They are its last column. */
static tr_linear_axis axis_of(const tr_result *profile)
{
    const tr_table *table = &profile->table;
    const size_t last = tr_table_row_count(table) - 1;
    const int32_t column = (int32_t)table->column_count - 1;
    if (!tr_scale_is_set(&profile->scale) || last == 0)
        return (tr_linear_axis){0};
    tr_linear_axis axis = {.origin = tr_table_number(table, 0, column)};
    axis.step = (tr_table_number(table, last, column) - axis.origin) / (double)last;
    for (size_t i = 0; i <= last; i++)
        if (!(fabs(tr_table_number(table, i, column) - axis.origin - axis.step * (double)i) <
              1e-3 * fabs(axis.step)))
            return (tr_linear_axis){0};
    snprintf(axis.unit, sizeof axis.unit, "%s", profile->scale.unit);
    return axis;
}

static bool add_row(stacking *self, const tr_result *profile, tr_error *error)
{
    const tr_table *table = &profile->table;
    const size_t width = tr_table_row_count(table);
    tr_image_info *made = &self->made;
    if (made->height > 0 && width != made->width)
        return tr_fail(error, TR_ERROR_INPUT, "its profile is not as long as the first frame's");
    if (!tr_image_check_size(width, made->height + 1, error) ||
        !tr_grow(&self->rows, made->height, width * sizeof(double), error))
        return false;
    if (made->height == 0)
        made->scale.axes[0] = axis_of(profile);
    made->width = (uint32_t)width;
    double *row = self->rows + made->height++ * width;
    const int32_t mean = tr_table_find(table, "mean");
    for (size_t i = 0; i < width; i++)
        row[i] = tr_table_number(table, i, mean);
    return true;
}

static void add_time(stacking *self, const tr_added_frame *frame)
{
    /* A frame without a time counts as a step of 0. */
    const double step = fmax(frame->time_s - self->last_time_s, 0);
    self->least_step_s = frame->index <= 1 ? step : fmin(self->least_step_s, step);
    self->most_step_s = frame->index <= 1 ? step : fmax(self->most_step_s, step);
    self->first_time_s = frame->index == 0 ? frame->time_s : self->first_time_s;
    self->last_time_s = frame->time_s;
}

static bool add(void *state, const tr_run *run, const tr_added_frame *frame, tr_result *warnings,
                tr_error *error)
{
    tr_result *profile = tr_operation_apply(&tr_operation_profile, run, error);
    const bool done = profile && add_row(state, profile, error);
    if (done)
        tr_result_copy_warnings(warnings, profile);
    tr_result_unref(profile);
    add_time(state, frame);
    return done;
}

static bool finish(void *state, const tr_run *run, tr_result *result, tr_error *error)
{
    stacking *self = state;
    tr_image_info *made = &self->made;
    if (made->height > 1 && self->least_step_s > 0) {
        const double step = (self->last_time_s - self->first_time_s) / (made->height - 1);
        if (self->most_step_s - self->least_step_s <= MOST_UNEVENNESS * step)
            made->scale.axes[1] = (tr_linear_axis){self->first_time_s, step, "s"};
        else
            tr_result_warn(result, "the frames are unevenly spaced in time, and so are the rows");
    }
    made->sample = TR_SAMPLE_F32;
    snprintf(made->value_unit, sizeof made->value_unit, "%s", run->unit);
    return tr_set_made_image(result, *made, self->rows, made->height, error);
}

static void clear(void *state)
{
    free(((stacking *)state)->rows);
}

static const tr_accumulation accumulation = {
    sizeof(stacking), NULL, add, finish, clear, .makes_image = true,
};

const tr_operation tr_operation_kymograph = {
    .name = "kymograph",
    .title = "Kymograph",
    .summary = "Make an image whose rows are the frames' profiles",
    .parameters = (const tr_parameter *const[]){TR_PROFILE_PARAMETERS, NULL},
    .columns = tr_made_image_columns,
    .accumulation = &accumulation,
    .check = check,
    .count_saturated = tr_count_saturated_in_profile,
    .scales_values = true,
};
