#include "analysis/combining.h"

#include "analysis/reading.h"
#include "analysis/reference_frames.h"
#include "base/clock.h"
#include "base/parallel.h"
#include "model/region.h"

#include <math.h>

static bool check_circle(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)tidy;
    (void)error;
    return argument->numbers[2] > 0;
}

static void *load_second(const char *path, const tr_arguments *others, tr_error *error)
{
    const tr_load_options options = tr_load_options_of(others);
    tr_image *image = tr_read_lone_frame(path, &options, error);
    if (!image)
        tr_error_set(error, error->kind, "as the second image: %s", error->message);
    return image;
}

static void release_second(void *image)
{
    tr_image_unref(image);
}

const tr_parameter tr_parameter_vignetting = {
    .name = "vignetting",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "C1,C2,…",
    .help = "divide by 1 + C1 r² + C2 r⁴ + …, with r 1 at a corner or on --circle",
    .expected = "up to 16 numbers, such as -0.3,0.05",
    .most = 16,
};

const tr_parameter tr_parameter_circle = {
    .name = "circle",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "X,Y,R",
    .help = "the lens's image circle",
    .expected = "X,Y,R in pixels, with R above 0",
    .least = 3,
    .low = -TR_MAX_COORDINATE,
    .high = TR_MAX_COORDINATE,
    .check = check_circle,
};

const tr_parameter tr_parameter_minus = {
    .name = "minus",
    .kind = TR_PARAMETER_PATH,
    .value = "FILE",
    .help = "measure the difference from this image",
    .expected = "a file's name",
    .load = load_second,
    .release = release_second,
};

const tr_parameter tr_parameter_over = {
    .name = "over",
    .kind = TR_PARAMETER_PATH,
    .value = "FILE",
    .help = "measure the ratio to this image, skipping its zeros",
    .expected = "a file's name",
    .load = load_second,
    .release = release_second,
};

const tr_parameter *const tr_combining_parameters[] = {
    &tr_parameter_vignetting, &tr_parameter_circle, &tr_parameter_minus, &tr_parameter_over, NULL};

const tr_argument *tr_second_image_of(const tr_arguments *arguments)
{
    const tr_argument *minus = tr_argument_for(arguments, &tr_parameter_minus);
    return minus ? minus : tr_argument_for(arguments, &tr_parameter_over);
}

bool tr_check_combining(const tr_arguments *arguments, tr_error *error)
{
    return !(tr_given(arguments, &tr_parameter_minus) && tr_given(arguments, &tr_parameter_over)) ||
           tr_fail(error, TR_ERROR_USAGE, "--minus and --over do not go together");
}

/* One pixel of a correction plane: value = (mixed − offset) × gain. */
typedef struct {
    double offset, gain;
} correction;

typedef struct change change;
struct change {
    correction (*apply)(const change *how, correction old, uint32_t x, uint32_t y);
    const tr_job *job;
    bool keeps_whole; /* whole numbers stay whole */
    double step;      /* how much it widens the steps between values; 0 if they are lost */

    /* What `apply` goes by. */
    tr_scaling scaling;
    const tr_job *second;
    const tr_argument *terms;
    double x, y, radius;

    tr_image *plane;
};

static correction correction_at(const tr_job *job, uint32_t x, uint32_t y)
{
    return job->correction ? ((const correction *)tr_image_row(job->correction, y))[x]
                           : (correction){0, 1};
}

static void fill_row(void *context, uint32_t y, uint32_t thread)
{
    (void)thread;
    const change *how = context;
    correction *row = tr_image_row(how->plane, y);
    for (uint32_t x = 0; x < how->plane->info.width; x++)
        row[x] = how->apply(how, correction_at(how->job, x, y), x, y);
}

static bool make_plane(void *context, void **made, tr_error *error)
{
    change *how = context;
    const tr_job *job = how->job;
    const tr_image_info layout = {
        .width = job->image->info.width,
        .height = job->image->info.height,
        .channels = 2,
        .sample = TR_SAMPLE_F64,
        .whole_numbers =
            how->keeps_whole && (!job->correction || job->correction->info.whole_numbers),
    };
    if (!(*made = how->plane = tr_image_new(&layout, error)))
        return false;
    how->plane->info.full_scale =
        how->step * (job->correction ? job->correction->info.full_scale : 1);
    tr_parallel_for(layout.height, fill_row, how);
    return true;
}

static void identify_job(const tr_job *job, tr_text *key)
{
    tr_key_add(key, job->image->info.width);
    tr_key_add(key, job->image->info.height);
    tr_key_add(key, job->correction ? job->correction->id : 0);
}

/* `key` has what tells this change from others of its kind. */
static bool change_plane(tr_cache *planes, tr_text *key, change how, tr_job *job, tr_error *error)
{
    const double began = tr_clock_ms();
    how.job = job;
    identify_job(job, key);
    tr_key_add(key, (uintptr_t)how.apply);
    tr_key_add_real(key, how.scaling.factor);
    tr_key_add_real(key, how.scaling.offset);
    if (how.second) {
        identify_job(how.second, key);
        tr_key_add(key, how.second->image->id);
        tr_key_add(key, how.second->mix.linear);
        for (size_t i = 0; i < TR_COUNT(how.second->mix.weights); i++)
            tr_key_add(key, (uint64_t)how.second->mix.weights[i]);
    }
    void *plane;
    if (!tr_cache_get(planes, key, make_plane, &how, &plane, error))
        return false;
    tr_image_unref(job->correction);
    job->correction = plane;
    job->timing->start_ms += tr_clock_ms() - began;
    return true;
}

/* Where the polynomial lets no light through, there is no value. */
static correction devignette(const change *how, correction old, uint32_t x, uint32_t y)
{
    const double dx = (x - how->x) / how->radius, dy = (y - how->y) / how->radius;
    double sum = 0;
    for (size_t i = how->terms->count; i-- > 0;)
        sum = (sum + how->terms->numbers[i]) * (dx * dx + dy * dy);
    return (correction){old.offset, 1 + sum > 0 ? old.gain / (1 + sum) : NAN};
}

bool tr_job_remove_vignetting(tr_cache *planes, const tr_arguments *arguments, tr_job *job,
                              tr_error *error)
{
    const tr_argument *circle = tr_argument_for(arguments, &tr_parameter_circle);
    const double width = job->image->info.width, height = job->image->info.height;
    const change how = {.apply = devignette,
                        .step = 1,
                        .terms = tr_argument_for(arguments, &tr_parameter_vignetting),
                        .x = circle ? circle->numbers[0] : (width - 1) / 2,
                        .y = circle ? circle->numbers[1] : (height - 1) / 2,
                        .radius = circle ? circle->numbers[2] : hypot(width, height) / 2};
    if (!how.terms)
        return true;
    tr_text key = {0};
    tr_arguments_identify(arguments, tr_parameter_vignetting.name, &key);
    tr_arguments_identify(arguments, tr_parameter_circle.name, &key);
    return change_plane(planes, &key, how, job, error);
}

static correction scale(const change *how, correction old, uint32_t x, uint32_t y)
{
    (void)x;
    (void)y;
    const double gain = old.gain * how->scaling.factor;
    return (correction){old.offset - how->scaling.offset / gain, gain};
}

bool tr_job_fuse_scaling(tr_cache *planes, tr_scaling part, tr_job *job, tr_error *error)
{
    const change how = {.apply = scale,
                        .keeps_whole = fabs(part.factor) == 1 && part.offset == 0,
                        .step = fabs(part.factor),
                        .scaling = part};
    return !tr_scaling_is_set(part) || change_plane(planes, &(tr_text){0}, how, job, error);
}

/* The second image's pixel less its offset; NaN if it has no data. */
static double second_above(const tr_job *second, correction own, uint32_t x, uint32_t y)
{
    return tr_mask_holds(tr_mix_data(&second->mix, second->image), x, y)
               ? tr_mix_pixel(&second->mix, second->image, x, y) - own.offset
               : NAN;
}

/* The gains are divided first, so that equal ones leave the difference exact. */
static correction subtract(const change *how, correction old, uint32_t x, uint32_t y)
{
    const correction own = correction_at(how->second, x, y);
    const double ratio = how->scaling.factor * (own.gain / old.gain);
    return (correction){old.offset + ratio * second_above(how->second, own, x, y), old.gain};
}

bool tr_job_subtract(tr_cache *planes, const tr_job *second, tr_job *job, tr_error *error)
{
    const double factor = tr_scaled_difference(job->scaling, 1);
    const double ratio = tr_scaled_difference(second->scaling, 1) / factor;
    const tr_job unscaled = tr_job_unscaled(second);
    const change how = {.apply = subtract,
                        .keeps_whole = ratio == 1 && tr_job_is_whole(&unscaled),
                        .step = 1,
                        .scaling = {.factor = ratio},
                        .second = second};
    job->scaling = tr_scaling_of(factor, 0);
    return change_plane(planes, &(tr_text){0}, how, job, error);
}

static correction divide(const change *how, correction old, uint32_t x, uint32_t y)
{
    const correction own = correction_at(how->second, x, y);
    const double divisor =
        tr_scaled(how->second->scaling, second_above(how->second, own, x, y) * own.gain);
    const correction scaled = tr_scaling_is_set(how->scaling) ? scale(how, old, x, y) : old;
    return (correction){scaled.offset,
                        divisor != 0 && isfinite(divisor) ? scaled.gain / divisor : NAN};
}

bool tr_job_divide(tr_cache *planes, const tr_job *second, tr_job *job, tr_error *error)
{
    const change how = {.apply = divide, .scaling = job->scaling, .second = second};
    tr_text key = {0};
    tr_key_add_real(&key, second->scaling.factor);
    job->scaling = (tr_scaling){0};
    return change_plane(planes, &key, how, job, error);
}
