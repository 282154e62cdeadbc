/* ISO 11146's second moments above the background, within a rectangle of three diameters that is
 * iterated until it stays put, and then a Gaussian that starts from them. */
#include "operations/beam_search.h"

#include "base/memory.h"
#include "operations/hot_lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define AREA_DIAMETERS 3.0
#define MOST_WIDTH_NOISE 0.5
#define SETTLED 5e-4
#define MOVED 0.1 /* a beam that has changed more needs its surroundings fitted again */
#define MOST_ROUNDS 24
#define UNDAMPED_ROUNDS 4

/* The neighbours of the top of a beam 2 pixels wide have 0.135 of its light. This is not a round
 * fraction, on which whole values could tie and devices then differ. */
#define HOT_SHARE 0.123
#define LIT_SDS 2.5

/* A beam that has lost its top as hot pixels is at most this wide along a row, in pixels. */
#define WIDEST_CUT_BEAM 6.0
#define MOST_CUT_ROWS 0.1

/* The fit reads a grid of at most FIT_GRID² pixels, out to a little over 3σ. */
#define FIT_GRID 40
#define FIT_SDS 3.21

typedef struct {
    tr_beam_search *found;
    const tr_flat_background *given; /* or NULL */
    tr_surroundings around;
    tr_hot_lines lines;
    tr_shading shading;
    double background_pixels;
    tr_ellipse core; /* from only the pixels that are clear of the noise */
} search;

static tr_ellipse ellipse_from(const tr_moments_accumulator *accumulator,
                               const tr_moments_settings *area)
{
    if (accumulator->count == 0 || !(accumulator->sum > 0))
        return TR_NO_ELLIPSE;
    const double x = accumulator->x / accumulator->sum, y = accumulator->y / accumulator->sum;
    return (tr_ellipse){area->x + x, area->y + y, accumulator->xx / accumulator->sum - x * x,
                        accumulator->yy / accumulator->sum - y * y,
                        accumulator->xy / accumulator->sum - x * y};
}

/* The height above the background that noise reaches nowhere in the region. */
static double clear_of_noise(const search *work)
{
    const tr_background *background = &work->around.background;
    const double pixels = (double)tr_rect_area(work->found->job->region);
    return fmax(background->noise * (sqrt(2 * log(pixels)) + 1.5),
                fmax(2.5 * background->quantum, background->least));
}

/* Makes an area's weights those above the background, with hot pixels cooled. */
static tr_moments_settings light_in(const search *work, tr_moments_settings area)
{
    const tr_background *background = &work->around.background;
    const tr_rect region = work->found->job->region;
    tr_moments_subtract(&area, &work->shading);
    area.hot_least = clear_of_noise(work);
    area.hot_share = HOT_SHARE;
    area.lit = fmax(LIT_SDS * background->noise,
                    background->noise > background->least ? 1.5 * background->quantum : 0);
    area.first_x = (uint32_t)region.x;
    area.end_x = (uint32_t)region.x + region.width;
    return area;
}

static bool gather(const search *work, const tr_moments_settings *area,
                   tr_moments_accumulator *accumulator, tr_error *error)
{
    if (!tr_gather_moments(work->found->device, work->found->job, area, accumulator, error))
        return false;
    tr_mend_moments(&work->lines, area, accumulator);
    return true;
}

/* A dome of light that falls to under half at the rim is no shading, but a beam that fills the
 * region. The darkest pixel is then a better first background. Returns whether that is so. */
static bool flatten_dome(search *work)
{
    const tr_surroundings *around = &work->around;
    tr_shading *shading = &work->shading;
    const double middle = shading->terms[0];
    double rim = middle, darkest = middle;
    for (const tr_placed_value *at = around->pixels; at < around->pixels + around->count; at++) {
        rim = fmin(rim, tr_shading_at(shading, at->x, at->y));
        darkest = fmin(darkest, at->value);
    }
    /* A slope leaves the mean of two opposite sides where it was. */
    const double sag = shading->terms[3] * pow(around->window.half_length, 2) +
                       shading->terms[5] * pow(around->window.half_width, 2);
    if (!(rim < middle / 2 && -sag > fmax(fabs(middle) / 2, clear_of_noise(work))))
        return false;
    *shading = (tr_shading){shading->x, shading->y, {darkest}};
    return true;
}

/* The area shrinks onto the beam, which sheds small specks of light elsewhere. */
static bool find_core(search *work, tr_error *error)
{
    tr_beam_search *found = work->found;
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        tr_moments_settings area =
            light_in(work, round ? tr_moments_around(&work->core, AREA_DIAMETERS)
                                 : tr_moments_over(found->job->region));
        area.low = nextafter(area.offset + area.hot_least, INFINITY);
        const uint64_t before = found->inside.count;
        if (!gather(work, &area, &found->inside, error))
            return false;
        work->core = ellipse_from(&found->inside, &area);
        if (!isfinite(work->core.xx + work->core.yy)) {
            found->why_not = "no beam stands above the background";
            break;
        }
        if ((double)found->inside.count > 0.99 * (double)before && round > 0)
            break;
    }
    return true;
}

static bool fit_surroundings(search *work, const tr_ellipse *beam, tr_moments_accumulator *unlit,
                             tr_error *error)
{
    tr_surroundings_centre(&work->around, work->found->job, beam);
    const tr_moments_settings window = tr_unlit_part(&work->around.background, work->around.window);
    return gather(work, &window, unlit, error);
}

/* A beam's wings hide in the noise. Taken for background, they would narrow it by several percent.
 */
static bool settle_background(search *work, const tr_ellipse *beam,
                              const tr_moments_accumulator *unlit, tr_error *error)
{
    const tr_moments_settings hole =
        tr_unlit_part(&work->around.background, tr_surroundings_hole(&work->around, beam));
    tr_moments_accumulator wings;
    if (!gather(work, &hole, &wings, error))
        return false;
    work->shading =
        tr_surroundings_refine(&work->around, unlit, &hole, &wings, &work->background_pixels);
    return true;
}

/* Over ±6σ, u²/σ² − 1 has a mean of 11 and a mean square of 236. */
static double width_noise(const search *work)
{
    const tr_moments_accumulator *inside = &work->found->inside;
    const double count = (double)inside->count;
    return work->around.background.noise *
           sqrt(236 * count + 121 * count * count / work->background_pixels) / (2 * inside->sum);
}

static bool iterate(search *work, tr_error *error)
{
    tr_beam_search *found = work->found;
    tr_ellipse guess = work->core, surrounded = guess;
    tr_moments_accumulator unlit = {0};
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        if (!work->given && (round == 0 || tr_ellipse_change(&surrounded, &guess) > MOVED)) {
            surrounded = guess;
            if (!fit_surroundings(work, &guess, &unlit, error))
                return false;
        }
        if (!work->given && !settle_background(work, &guess, &unlit, error))
            return false;
        const tr_moments_settings area = light_in(work, tr_moments_around(&guess, AREA_DIAMETERS));
        if (!gather(work, &area, &found->inside, error))
            return false;
        found->beam = ellipse_from(&found->inside, &area);
        if (!(tr_axes_of(&found->beam).minor >= TR_LEAST_BEAM_WIDTH)) {
            found->why_not = tr_axes_of(&work->core).minor >= TR_LEAST_BEAM_WIDTH
                                 ? "the beam is too faint for its noise and background"
                                 : "the beam is too narrow or too faint to have a width";
            return true;
        }
        found->change = tr_ellipse_change(&guess, &found->beam);
        found->width_noise = width_noise(work);
        if (found->change < fmax(SETTLED, fmin(found->width_noise / 2, 0.01)))
            break;
        /* Noise at the area's rim can make it swing between two sizes for ever. */
        guess = tr_ellipse_between(&guess, &found->beam, round < UNDAMPED_ROUNDS ? 1 : 0.4);
    }
    if (found->width_noise > MOST_WIDTH_NOISE)
        found->why_not = "the beam is too faint for its noise and background";
    return true;
}

/* The places, one `step` apart, at which a grid crosses a stretch of ±`reach`. */
typedef struct {
    int64_t first, end, step;
} grid_line;

static grid_line grid_over(double middle, double reach, int32_t start, uint32_t length)
{
    const double first = fmin(fmax(ceil(middle - reach), start), (double)start + length);
    const double end = fmax(fmin(floor(middle + reach) + 1, (double)start + length), first);
    /* An odd step sees every colour of a mosaic. */
    return (grid_line){(int64_t)first, (int64_t)end, (int64_t)ceil((end - first) / FIT_GRID) | 1};
}

/* One pixel's weight as a device takes it. It is NaN if the pixel has no value or is in a hot line.
 */
static double light_at(const search *work, const tr_moments_settings *area, int64_t x, int64_t y)
{
    const tr_job *job = work->found->job;
    const double shading = tr_moments_shading(area, (double)x - area->x, (double)y - area->y);
    double level = tr_device_value(job, x, y) - shading, beside[TR_NEIGHBOURS];
    if (!isfinite(level) || work->lines.columns[x - job->region.x] ||
        work->lines.rows[y - job->region.y])
        return NAN;
    if (tr_moments_may_be_hot(area, level)) {
        tr_read_neighbours(job, x, y, beside);
        level = tr_moments_cooled(area, level, shading, beside);
    }
    return level - area->offset;
}

/* The top of a beam under 3 pixels wide can pass for hot pixels. What is left of it would give too
 * large a width and a fraction of the power. */
static bool has_lost_its_top(const search *work)
{
    const tr_ellipse *beam = &work->found->beam;
    const double shear = beam->xy / beam->yy;
    if (4 * sqrt(beam->xx - shear * beam->xy) > WIDEST_CUT_BEAM)
        return false;
    const tr_rect region = work->found->job->region;
    const tr_moments_settings cooled = light_in(work, tr_moments_around(beam, AREA_DIAMETERS));
    tr_moments_settings whole = cooled;
    whole.hot_share = 0;
    const grid_line rows = grid_over(beam->y, fmax(sqrt(beam->yy), 1), region.y, region.height);
    uint32_t seen = 0, cut = 0;
    for (int64_t y = rows.first; y < rows.end; y += rows.step, seen++) {
        const grid_line ridge =
            grid_over(beam->x + shear * ((double)y - beam->y), 1, region.x, region.width);
        bool is_cut = false;
        for (int64_t x = ridge.first; x < ridge.end; x++)
            is_cut = is_cut || light_at(work, &cooled, x, y) < light_at(work, &whole, x, y);
        cut += is_cut;
    }
    return cut > MOST_CUT_ROWS * seen;
}

/* The grid is sheared along the beam, so that a thin and tilted one gets as many pixels as any. */
static size_t sample_light(const search *work, const tr_ellipse *beam, tr_placed_value *pixels)
{
    const tr_rect region = work->found->job->region;
    const tr_moments_settings area = light_in(work, tr_moments_around(beam, AREA_DIAMETERS));
    const double shear = beam->xy / beam->yy;
    const double across = FIT_SDS * sqrt(fmax(beam->xx - shear * beam->xy, 1));
    const grid_line rows =
        grid_over(beam->y, FIT_SDS * sqrt(fmax(beam->yy, 1)), region.y, region.height);
    size_t count = 0;
    for (int64_t y = rows.first; y < rows.end; y += rows.step) {
        const double dy = (double)y - beam->y;
        const grid_line columns = grid_over(beam->x + shear * dy, across, region.x, region.width);
        for (int64_t x = columns.first; x < columns.end; x += columns.step) {
            const double light = light_at(work, &area, x, y);
            if (isfinite(light))
                pixels[count++] = (tr_placed_value){(double)x, (double)y, light};
        }
    }
    return count;
}

/* Where stray light has made the moments far too large, their grid is too coarse for the beam, and
 * the fit is repeated on a grid of its own. */
static bool fit_gaussian(const search *work, tr_error *error)
{
    tr_gaussian_2d *fit = &work->found->fit;
    tr_placed_value *pixels = tr_alloc((uint64_t)FIT_GRID * FIT_GRID, sizeof *pixels, error);
    tr_ellipse guess = work->found->beam;
    bool done = pixels != NULL;
    for (uint32_t round = 0; done && round < 2; round++) {
        done = tr_fit_gaussian_2d(pixels, sample_light(work, &guess, pixels), &guess, fit, error);
        if (fit->why_not || tr_ellipse_change(&guess, &fit->shape) < 0.5)
            break;
        guess = fit->shape;
    }
    free(pixels);
    return done;
}

/* Of the same light that the moments were taken of. */
static bool find_power_widths(const search *work, tr_error *error)
{
    tr_beam_search *found = work->found;
    const tr_moments_settings area =
        light_in(work, tr_moments_around(&found->beam, AREA_DIAMETERS));
    const tr_rect box = tr_moments_box(found->job, &area);
    tr_power_sums sums;
    if (!tr_power_sums_begin(&sums, box, area.x, area.y, error))
        return false;
    for (int32_t y = box.y; y < box.y + (int32_t)box.height; y++)
        for (int32_t x = box.x; x < box.x + (int32_t)box.width; x++) {
            const double light = tr_moments_hold(&area, x, y) ? light_at(work, &area, x, y) : NAN;
            if (isfinite(light))
                tr_power_sums_add(&sums, x, y, light);
        }
    for (size_t i = 0; i < work->lines.count; i++) {
        const tr_line_pixel *pixel = &work->lines.pixels[i];
        const double shading = tr_moments_shading(&area, pixel->x - area.x, pixel->y - area.y);
        if (tr_moments_hold(&area, pixel->x, pixel->y) && isfinite(pixel->mended))
            tr_power_sums_add(&sums, pixel->x, pixel->y, pixel->mended - shading - area.offset);
    }
    found->widths = tr_power_sums_finish(&sums);
    return true;
}

/* The reduction counts what a mask leaves out among the holes, though it has not been lost. */
static bool count_lost(const search *work, tr_error *error)
{
    tr_beam_search *found = work->found;
    found->lost = found->inside.holes;
    if (!found->job->mask || found->lost == 0)
        return true;
    tr_job unmasked = *found->job;
    unmasked.mask = NULL;
    const tr_moments_settings area = tr_moments_around(&found->beam, AREA_DIAMETERS);
    tr_moments_accumulator all;
    if (!tr_gather_moments(found->device, &unmasked, &area, &all, error))
        return false;
    found->lost = all.holes;
    return true;
}

static bool run(search *work, tr_error *error)
{
    tr_beam_search *found = work->found;
    if (!tr_surroundings_open(&work->around, found->job, error))
        return false;
    if (work->given) {
        tr_background *background = &work->around.background;
        memset(background->shading.terms, 0, sizeof background->shading.terms);
        background->shading.terms[0] = work->given->level;
        background->noise = work->given->noise;
        work->background_pixels = work->given->pixels;
    }
    work->shading = work->around.background.shading;
    if (!isfinite(work->shading.terms[0] + work->around.background.noise)) {
        found->why_not = "there are no values to take a background from";
        return true;
    }
    if (!tr_find_hot_lines(found->job, &work->around.background, &work->lines, error) ||
        !find_core(work, error))
        return false;
    if (found->why_not && flatten_dome(work)) {
        found->why_not = NULL;
        if (!find_core(work, error))
            return false;
    }
    if (!found->why_not && !iterate(work, error))
        return false;
    if (!found->why_not && has_lost_its_top(work))
        found->why_not = "the beam is too narrow to tell from hot pixels";
    return found->why_not || (count_lost(work, error) && fit_gaussian(work, error));
}

bool tr_find_beam(tr_device *device, const tr_job *job, const tr_flat_background *given,
                  bool with_widths, tr_beam_search *found, tr_error *error)
{
    *found = (tr_beam_search){.device = device, .job = job};
    search work = {.found = found, .given = given};
    const bool done =
        run(&work, error) && (!with_widths || found->why_not || find_power_widths(&work, error));
    found->noise = work.around.background.noise;
    found->background = found->why_not ? work.shading.terms[0]
                                       : tr_shading_at(&work.shading, found->beam.x, found->beam.y);
    tr_hot_lines_clear(&work.lines);
    tr_surroundings_clear(&work.around);
    return done;
}
