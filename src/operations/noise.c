/* noise: what changes from frame to frame and what stays, and with darks the numbers of EMVA 1288.
 */
#include "operations/operation.h"
#include "operations/pixel_sums.h"

#include <inttypes.h>

typedef struct {
    tr_pixel_sums bright, dark;
} stacks;

typedef struct {
    double mean, temporal, spatial; /* the last two are variances */
    uint64_t partial;               /* pixels that have a value in only some frames */
} stack_noise;

/* --dark is declared in a later folder. */
static bool has_darks(const tr_arguments *arguments)
{
    return tr_arguments_of(arguments, "dark").count > 0;
}

static const tr_column columns[] = {
    {"frames", "Frames", "", .help = "How many frames there are, without the darks."},
    {"mean", "Mean", "value", .help = "The mean of all their values, uncorrected."},
    {"temporal_sd", "Temporal SD", "value",
     .help = "The root of the mean of each pixel's variance over time."},
    {"spatial_sd", "Spatial SD", "value",
     .help = "The sd of the mean frame, without the temporal noise that is left in it."},
    {"gain", "Gain", "", "Counts an electron. With --dark.", .when = has_darks},
    {"read_noise_e", "Read noise", "e⁻", "The darks' temporal sd, in electrons. With --dark.",
     .when = has_darks},
    {"dsnu_e", "DSNU", "e⁻", "The darks' spatial sd, in electrons. With --dark.",
     .when = has_darks},
    {"prnu_percent", "PRNU", "%", "How much the pixels differ in their response. With --dark.",
     .when = has_darks},
    {0},
};

static bool add(void *state, const tr_run *run, const tr_added_frame *frame, tr_result *warnings,
                tr_error *error)
{
    stacks *self = state;
    if (run->job.image->info.mosaic && !run->job.mix.sites && !frame->is_dark)
        tr_result_warn(warnings,
                       "a mosaic's colours are taken together, so their differences count "
                       "as spatial noise; choose one with --channel");
    return tr_pixel_sums_add(frame->is_dark ? &self->dark : &self->bright, run, true, error);
}

static bool is_whole(const tr_pixel_sums *sums, uint64_t pixel)
{
    return !sums || sums->counts[pixel] == sums->frames;
}

/* Over the pixels that have a value in every frame, and in every frame of `other` unless that is
 * NULL. */
static stack_noise noise_of(const tr_pixel_sums *sums, const tr_pixel_sums *other, uint64_t area)
{
    stack_noise found = {0};
    long double sum = 0, variances = 0, squares = 0;
    uint64_t count = 0;
    for (uint64_t i = 0; i < area; i++) {
        found.partial += sums->counts[i] > 0 && !is_whole(sums, i);
        if (is_whole(sums, i) && is_whole(other, i)) {
            count++;
            sum += tr_pixel_sums_mean(sums, i);
            variances += tr_pixel_sums_variance(sums, i);
        }
    }
    found.mean = count > 0 ? (double)(sum / count) : NAN;
    found.temporal = count > 0 ? (double)(variances / count) : NAN;
    for (uint64_t i = 0; i < area; i++)
        if (is_whole(sums, i) && is_whole(other, i)) {
            const double deviation = tr_pixel_sums_mean(sums, i) - found.mean;
            squares += deviation * deviation;
        }
    found.spatial =
        count > 1 ? (double)(squares / (count - 1)) - found.temporal / sums->frames : NAN;
    return found;
}

/* An estimate of a variance that is far below the temporal noise can come out negative. */
static double root(double variance, const char *column, tr_result *result)
{
    if (variance < 0)
        tr_result_warn(result, "%s is too small to tell from the temporal noise; take more frames",
                       column);
    return variance < 0 ? NAN : sqrt(variance);
}

static void warn_of_partial(uint64_t count, const char *frames, tr_result *result)
{
    if (count > 0)
        tr_result_warn(result, "%" PRIu64 " %s left out for having no value in some %s", count,
                       count == 1 ? "pixel is" : "pixels are", frames);
}

static void add_sensor_cells(const stacks *self, uint64_t area, tr_result *result)
{
    const stack_noise bright = noise_of(&self->bright, &self->dark, area);
    const stack_noise dark = noise_of(&self->dark, &self->bright, area);
    const double signal = bright.mean - dark.mean, shot = bright.temporal - dark.temporal;
    warn_of_partial(dark.partial, "dark frames", result);
    if (self->dark.frames < 2)
        tr_result_warn(result, "one dark frame has no temporal noise; give a stack or a folder");
    else if (signal <= 0 || shot <= 0)
        tr_result_warn(result, "the frames are no %s than the darks, so they give no gain",
                       signal <= 0 ? "brighter" : "noisier");
    const bool has_gain = signal > 0 && shot > 0;
    const double gain = has_gain ? shot / signal : NAN;
    const double dsnu = has_gain ? root(dark.spatial, "dsnu_e", result) : NAN;
    const double prnu =
        has_gain ? root(bright.spatial - dark.spatial, "prnu_percent", result) : NAN;
    TR_ADD_NUMBERS(&result->table, gain, sqrt(dark.temporal) / gain, dsnu / gain,
                   100 * prnu / signal);
}

static bool finish(void *state, const tr_run *run, tr_result *result, tr_error *error)
{
    const stacks *self = state;
    if (self->bright.frames < 2)
        return tr_fail(error, TR_ERROR_INPUT, "noise needs two frames or more");
    const stack_noise bright = noise_of(&self->bright, NULL, run->region->area);
    warn_of_partial(bright.partial, "frames", result);
    if (isnan(bright.mean) && bright.partial == 0)
        tr_result_warn(result, "no pixel has a value");
    const double spatial_sd = root(bright.spatial, "spatial_sd", result);
    tr_table_add(&result->table, tr_cell_integer(self->bright.frames));
    TR_ADD_NUMBERS(&result->table, bright.mean, sqrt(bright.temporal), spatial_sd);
    if (has_darks(run->arguments))
        add_sensor_cells(self, run->region->area, result);
    return true;
}

static void clear(void *state)
{
    stacks *self = state;
    tr_pixel_sums_clear(&self->bright);
    tr_pixel_sums_clear(&self->dark);
}

static const tr_accumulation accumulation = {
    sizeof(stacks), NULL, add, finish, clear, .adds_darks = true,
};

const tr_operation tr_operation_noise = {
    .name = "noise",
    .title = "Noise",
    .summary = "Tell temporal from spatial noise over all frames; with darks, the gain",
    .parameters = (const tr_parameter *const[]){NULL},
    .columns = columns,
    .accumulation = &accumulation,
    .on_host = true,
    .scales_values = true,
};
