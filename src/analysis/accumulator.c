#include "analysis/accumulator.h"

#include "analysis/frame_warnings.h"
#include "analysis/limits.h"
#include "analysis/reference_frames.h"
#include "analysis/rows.h"
#include "analysis/skipping.h"
#include "analysis/table_parameters.h"
#include "analysis/units.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

struct tr_accumulator {
    tr_evaluator *evaluator;
    const tr_measurement *measurement;
    const tr_accumulation *accumulation;
    tr_evaluation how;

    /* To the evaluator, adding a frame is an operation that gives no table. */
    tr_operation adding;
    tr_measurement each_frame;
    tr_added_frame frame;

    /* From the first frame. */
    tr_image_info info;
    uint32_t channel;
    tr_region_set *set;
    uint32_t *chosen, chosen_count;
    uint8_t *states; /* one for each region of the set */

    tr_result *result; /* without a table until the end */
    tr_frame_warnings warnings, dark_warnings;
    bool mixes_channels;
};

static void *state_of(const tr_accumulator *self, uint32_t region)
{
    return self->states + (size_t)region * self->accumulation->state_size;
}

static bool add_region(const tr_run *run, tr_result *warnings, tr_error *error)
{
    const tr_accumulator *self = run->context;
    const tr_accumulation *own = self->accumulation;
    void *state = state_of(self, run->chosen[0]);
    return (self->result || !own->begin || own->begin(state, run, error)) &&
           own->add(state, run, &self->frame, warnings, error);
}

tr_accumulator *tr_accumulator_new(tr_evaluator *evaluator, const tr_measurement *measurement,
                                   const tr_evaluation *how, tr_error *error)
{
    static const tr_column no_columns[] = {{0}};
    const tr_accumulation *own = measurement->operation->accumulation;
    tr_accumulator *self = tr_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->evaluator = evaluator;
    self->measurement = measurement;
    self->accumulation = own;
    self->how = (tr_evaluation){.device = tr_device_is_auto(how->device) ? "host" : how->device,
                                .progress = how->progress,
                                .context = self};
    self->adding = *measurement->operation;
    self->adding.columns = no_columns;
    self->adding.run = add_region;
    self->adding.run_all = NULL;
    self->adding.accumulation = NULL;
    self->each_frame.operation = &self->adding;
    tr_arguments *arguments = &self->each_frame.arguments;
    if (!tr_arguments_inherit(arguments, &measurement->arguments, error)) {
        tr_accumulator_free(self);
        return NULL;
    }
    tr_arguments_remove(arguments, tr_parameter_key(&tr_parameter_limit));
    tr_arguments_remove(arguments, tr_parameter_warnings.name);
    if (own->adds_darks) {
        tr_arguments_remove(arguments, tr_parameter_dark.name);
        tr_arguments_remove(arguments, tr_parameter_flat.name);
    }
    return self;
}

void tr_accumulator_free(tr_accumulator *self)
{
    if (!self)
        return;
    for (uint32_t i = 0; self->states && self->accumulation->clear && i < self->chosen_count; i++)
        self->accumulation->clear(state_of(self, self->chosen[i]));
    free(self->states);
    free(self->chosen);
    tr_region_set_unref(self->set);
    tr_result_unref(self->result);
    tr_frame_warnings_clear(&self->warnings);
    tr_frame_warnings_clear(&self->dark_warnings);
    tr_measurement_clear(&self->each_frame);
    free(self);
}

static bool begin(tr_accumulator *self, const tr_image *image, tr_error *error)
{
    const tr_arguments *arguments = &self->measurement->arguments;
    self->info = image->info;
    if (!(self->set = tr_region_set_new(arguments, tr_image_bounds(image), error)) ||
        !(self->chosen = tr_region_set_choose(self->set, arguments, &self->chosen_count, error)))
        return false;
    const tr_regions *regions = self->set->regions;
    if (self->accumulation->makes_image && self->chosen_count != 1)
        return tr_fail(error, TR_ERROR_USAGE,
                       "%s makes one image, and there are %u regions; choose one with --only-roi",
                       self->adding.name, self->chosen_count);
    if (self->accumulation->makes_image && regions->items[self->chosen[0]].area == 0)
        return tr_fail(error, TR_ERROR_INPUT, "the region holds no pixel of the %u×%u image",
                       image->info.width, image->info.height);
    return (self->states = tr_alloc(regions->count, self->accumulation->state_size, error)) != NULL;
}

static bool check_alike(const tr_accumulator *self, const tr_image_info *info, tr_error *error)
{
    const tr_arguments *arguments = &self->measurement->arguments;
    const tr_image_info *first = &self->info;
    if (info->width != first->width || info->height != first->height)
        return tr_fail(error, TR_ERROR_INPUT, "it is %u×%u, but the first frame is %u×%u",
                       info->width, info->height, first->width, first->height);
    if (info->mosaic != first->mosaic)
        return tr_fail(
            error, TR_ERROR_INPUT,
            "its mosaic is not that of the first frame; if they are alike, give --bayer");
    const char *unit = tr_unit_for(arguments, info), *first_unit = tr_unit_for(arguments, first);
    return strcmp(unit, first_unit) == 0 ||
           tr_fail(error, TR_ERROR_INPUT,
                   "its unit is '%s', but that of the first frame is '%s'; if they are alike, give "
                   "--unit",
                   unit, first_unit);
}

/* With `dry`, no region is finished and the table has no rows. */
static bool fill_table(const tr_accumulator *self, bool dry, tr_result *result, tr_error *error)
{
    const tr_operation *operation = self->measurement->operation;
    const tr_arguments *arguments = &self->measurement->arguments;
    const tr_run all = {.arguments = arguments,
                        .scale = tr_scale_of(arguments, &self->info),
                        .unit = result->unit,
                        .regions = self->set->regions,
                        .chosen = self->chosen,
                        .chosen_count = self->chosen_count,
                        .job = {.progress = self->how.progress, .timing = &result->timing}};
    tr_rows_gathering rows = {.result = result, .set = self->set, .run = &all};
    bool done = true;
    for (uint32_t i = 0; done && !dry && i < self->chosen_count; i++) {
        tr_run one = all;
        one.chosen = &self->chosen[i];
        one.chosen_count = 1;
        one.region = &all.regions->items[self->chosen[i]];
        one.job.region = one.region->box;
        if (one.region->area == 0)
            continue;
        tr_result *part = tr_operation_begin(operation, &one, error);
        if (part &&
            !self->accumulation->finish(state_of(self, self->chosen[i]), &one, part, error)) {
            tr_result_unref(part);
            part = NULL;
        }
        done = tr_rows_add_region(&rows, self->chosen[i], part, error);
    }
    if (result->image)
        memcpy(result->unit, result->image->info.value_unit, sizeof result->unit);
    done = done && tr_rows_finish(&rows, operation, error);
    tr_rows_clear(&rows);
    return done;
}

/* A mistyped limit is refused now, and not after hours. */
static bool begin_result(tr_accumulator *self, const tr_result *first, tr_error *error)
{
    self->result = tr_result_new_blank(first, error);
    tr_result *trial = self->result ? tr_result_new_blank(first, error) : NULL;
    const bool done = trial && fill_table(self, true, trial, error);
    tr_result_unref(trial);
    return done;
}

static void add_timing(tr_timing *total, const tr_timing *more)
{
    total->start_ms += more->start_ms;
    total->build_ms += more->build_ms;
    total->upload_ms += more->upload_ms;
    total->kernel_ms += more->kernel_ms;
    total->readback_ms += more->readback_ms;
    total->wall_ms += more->wall_ms;
    total->bytes += more->bytes;
}

static void warn_of_differences(const tr_accumulator *self, const tr_image_info *info,
                                tr_result *result)
{
    const tr_arguments *arguments = &self->measurement->arguments;
    const tr_scale scale = tr_scale_of(arguments, info),
                   first = tr_scale_of(arguments, &self->info);
    if (!tr_scale_equal(&scale, &first))
        tr_result_warn(result, "the scale is not that of the first frame");
    if (info->whole_numbers && self->info.whole_numbers && info->bits != self->info.bits)
        tr_result_warn(result, "the samples have %u bits, and those of the first frame %u",
                       info->bits, self->info.bits);
}

static bool add_frame(void *context, tr_image *image, tr_error *error)
{
    tr_accumulator *self = context;
    if (!(self->set ? check_alike(self, &image->info, error) : begin(self, image, error)))
        return false;
    tr_result *part = tr_evaluate(self->evaluator, image, &self->each_frame, &self->how, error);
    if (!part)
        return false;
    warn_of_differences(self, &image->info, part);
    const bool done =
        tr_table_ok(&part->table, error) && (self->result || begin_result(self, part, error)) &&
        tr_frame_warnings_add(self->frame.is_dark ? &self->dark_warnings : &self->warnings, part,
                              self->set->regions->count, error);
    if (done) {
        add_timing(&self->result->timing, &part->timing);
        self->result->saturated += part->saturated;
    }
    tr_result_unref(part);
    self->frame.index++;
    return done;
}

bool tr_accumulator_add(tr_accumulator *self, tr_image *image, const tr_position *position,
                        tr_error *error)
{
    const uint32_t channel = position->index[TR_STACK_C];
    self->mixes_channels |=
        (self->result && channel != self->channel) || (image->info.is_colour_plane && self->result);
    self->channel = channel;
    self->frame.time_s = position->has_time ? position->time_s : NAN;
    return add_frame(self, image, error);
}

static bool add_darks(tr_accumulator *self, tr_error *error)
{
    const tr_arguments *arguments = &self->measurement->arguments;
    const char *path = tr_string(arguments, &tr_parameter_dark);
    if (tr_given(arguments, &tr_parameter_flat))
        tr_result_warn(self->result, "%s takes the frames uncorrected, so the flat field is unused",
                       self->adding.name);
    if (path && strcmp(path, "-") == 0)
        return tr_fail(error, TR_ERROR_USAGE, "%s needs its darks as a file or a folder",
                       self->adding.name);
    /* A range that suits the bright frames would leave nothing of the dark ones. */
    tr_arguments_remove(&self->each_frame.arguments, tr_parameter_valid.name);
    self->frame = (tr_added_frame){.time_s = NAN, .is_dark = true};
    const tr_load_options options = tr_dark_load_options_of(arguments);
    return !path || tr_read_each_frame(path, &options, add_frame, self, error) ||
           tr_fail(error, error->kind, "%s: as the dark frames: %s", path, error->message);
}

/* The result is then that of one region without a name, on the host. */
static bool begin_without_frames(tr_accumulator *self, tr_error *error)
{
    const tr_arguments none = {0};
    tr_devices *devices = tr_evaluator_devices(self->evaluator);
    tr_result first = {.command = self->adding.name};
    tr_device *host = tr_devices_acquire(devices, "host", &first.timing, error);
    if (!host)
        return false;
    first.device = host->info;
    tr_devices_release(devices, host, false);
    return (self->set = tr_region_set_new(&none, (tr_rect){0, 0, 1, 1}, error)) &&
           (self->chosen = tr_region_set_choose(self->set, &none, &self->chosen_count, error)) &&
           (self->states = tr_alloc(1, self->accumulation->state_size, error)) &&
           begin_result(self, &first, error);
}

tr_result *tr_accumulator_finish(tr_accumulator *self, tr_error *error)
{
    if (tr_operation_instead_of_frames(self->measurement->operation,
                                       &self->measurement->arguments) &&
        !begin_without_frames(self, error))
        return NULL;
    tr_result *result = self->result;
    if (!result) {
        tr_error_set(error, TR_ERROR_INPUT, "there is no frame to measure");
        return NULL;
    }
    if (self->accumulation->adds_darks && !add_darks(self, error))
        return NULL;
    if (self->mixes_channels)
        tr_result_warn(result,
                       "the frames are of several channels, which are taken together; choose "
                       "one with --plane c=N, or a colour with --channel");
    tr_frame_warnings_report(&self->warnings, "", result);
    tr_frame_warnings_report(&self->dark_warnings, "the dark frames: ", result);
    return fill_table(self, false, result, error) &&
                   tr_arguments_inherit(&result->arguments, &self->measurement->arguments, error)
               ? tr_result_ref(result)
               : NULL;
}
