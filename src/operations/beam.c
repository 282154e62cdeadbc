/* A beam's centre and D4σ widths by ISO 11146: second moments above the background, within a
 * rectangle of three diameters that is iterated until it stays put. Values are the device's. */
#include "operations/operations.h"

#include "numerics/ellipse.h"
#include "operations/moments.h"
#include "operations/single_row.h"

#include <inttypes.h>
#include <math.h>

#define AREA_DIAMETERS 3.0
#define LIT_DIAMETERS 1.5 /* a Gaussian has 0.5 % of its power outside this */
#define UNLIT_SDS 3.0
#define MOST_WIDTH_NOISE 0.5
#define SETTLED 5e-4
#define MOST_ROUNDS 24
#define UNDAMPED_ROUNDS 4
#define LEAST_WIDTH 1.5 /* pixels */
#define LENGTHS 6

typedef struct {
    tr_device *device;
    const tr_job *job;
    double corners, noise;
    tr_moments_accumulator
        unlit; /* the pixels of the whole region that are at the corners' level */
    double background, background_pixels;
    tr_ellipse core, beam; /* the first from only the pixels that are clear of the noise */
    tr_moments_accumulator inside;
    double change; /* in the last round */
    const char *why_not;
} search;

static const tr_ellipse no_ellipse = {NAN, NAN, NAN, NAN, NAN};

/* Of `ellipse`, or with NULL the whole region. */
static tr_moments_settings area_around(const search *work, const tr_ellipse *ellipse,
                                       double diameters)
{
    tr_moments_settings area = tr_moments_over(work->job->region);
    area.offset = work->background;
    if (!ellipse)
        return area;
    const tr_ellipse_axes axes = tr_axes_of(ellipse);
    area.x = ellipse->x;
    area.y = ellipse->y;
    area.cosine = cos(axes.turn);
    area.sine = sin(axes.turn);
    area.half_length = diameters / 2 * fmax(axes.major, LEAST_WIDTH);
    area.half_width = diameters / 2 * fmax(axes.minor, LEAST_WIDTH);
    return area;
}

static tr_ellipse ellipse_from(const tr_moments_accumulator *accumulator,
                               const tr_moments_settings *area)
{
    if (!(accumulator->sum > 0))
        return no_ellipse;
    const double x = accumulator->x / accumulator->sum, y = accumulator->y / accumulator->sum;
    return (tr_ellipse){area->x + x, area->y + y, accumulator->xx / accumulator->sum - x * x,
                        accumulator->yy / accumulator->sum - y * y,
                        accumulator->xy / accumulator->sum - x * y};
}

static bool gather_unlit(const search *work, const tr_ellipse *ellipse,
                         tr_moments_accumulator *accumulator, tr_error *error)
{
    /* Noise of less than one level still reaches the levels on either side. */
    const double levels = work->noise > 0 ? 1.5 * tr_job_quantum(work->job) : 0;
    const double reach = fmax(UNLIT_SDS * work->noise, levels);
    tr_moments_settings area = area_around(work, ellipse, LIT_DIAMETERS);
    area.offset = work->corners;
    area.low = work->corners - reach;
    area.high = work->corners + reach;
    return tr_gather_moments(work->device, work->job, &area, accumulator, error);
}

/* A beam's wings hide in the noise. Taken for background, they would narrow it by several percent.
 */
static bool settle_background(search *work, const tr_ellipse *ellipse, tr_error *error)
{
    tr_moments_accumulator wings;
    if (!gather_unlit(work, ellipse, &wings, error))
        return false;
    const double count = (double)(work->unlit.count - wings.count);
    work->background = work->corners + (count > 0 ? (work->unlit.sum - wings.sum) / count : 0);
    work->background_pixels = fmax(count, 1);
    return true;
}

/* The area shrinks onto the beam, which sheds hot pixels elsewhere. */
static bool find_core(search *work, tr_error *error)
{
    const double pixels = (double)tr_rect_area(work->job->region);
    const double clear = fmax(
        work->noise * (sqrt(2 * log(pixels)) + 1.5),
        fmax(work->noise > 0 ? 2.5 * tr_job_quantum(work->job) : 0, 1e-12 * fabs(work->corners)));
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        tr_moments_settings area = area_around(work, round ? &work->core : NULL, AREA_DIAMETERS);
        area.low = nextafter(work->corners + clear, INFINITY);
        const uint64_t before = work->inside.count;
        if (!tr_gather_moments(work->device, work->job, &area, &work->inside, error))
            return false;
        work->core = ellipse_from(&work->inside, &area);
        if (!isfinite(work->core.xx + work->core.yy)) {
            work->why_not = "no beam stands above the background";
            break;
        }
        if ((double)work->inside.count > 0.99 * (double)before && round > 0)
            break;
    }
    return true;
}

/* The relative sd of a width. Over ±6σ, u²/σ² − 1 has a mean of 11 and a mean square of 236. */
static double width_noise(const search *work)
{
    const double count = (double)work->inside.count;
    return work->noise * sqrt(236 * count + 121 * count * count / work->background_pixels) /
           (2 * work->inside.sum);
}

static bool iterate(search *work, tr_error *error)
{
    tr_ellipse guess = work->core;
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        if (!settle_background(work, &guess, error))
            return false;
        const tr_moments_settings area = area_around(work, &guess, AREA_DIAMETERS);
        if (!tr_gather_moments(work->device, work->job, &area, &work->inside, error))
            return false;
        work->beam = ellipse_from(&work->inside, &area);
        if (!(tr_axes_of(&work->beam).minor >= LEAST_WIDTH)) {
            work->why_not = tr_axes_of(&work->core).minor >= LEAST_WIDTH
                                ? "the beam is too faint for its noise and background"
                                : "the beam is too narrow or too faint to have a width";
            break;
        }
        work->change = tr_ellipse_change(&guess, &work->beam);
        if (work->change < SETTLED)
            break;
        /* Noise at the area's rim can make it swing between two sizes for ever. */
        guess = tr_ellipse_between(&guess, &work->beam, round < UNDAMPED_ROUNDS ? 1 : 0.4);
    }
    if (!work->why_not && width_noise(work) > MOST_WIDTH_NOISE)
        work->why_not = "the beam is too faint for its noise and background";
    return true;
}

static bool find_beam(search *work, tr_error *error)
{
    if (!tr_corner_background(work->device, work->job, &work->corners, &work->noise, error))
        return false;
    work->background = work->corners;
    if (!isfinite(work->corners + work->noise)) {
        work->why_not = "the corners have no values to take a background from";
        return true;
    }
    return find_core(work, error) &&
           (work->why_not ||
            (gather_unlit(work, NULL, &work->unlit, error) && iterate(work, error)));
}

static bool reaches_edge(const tr_ellipse *beam, tr_rect region)
{
    const double across = 2 * LIT_DIAMETERS * sqrt(beam->xx);
    const double down = 2 * LIT_DIAMETERS * sqrt(beam->yy);
    return beam->x - across < region.x - 0.5 || beam->x + across > region.x - 0.5 + region.width ||
           beam->y - down < region.y - 0.5 || beam->y + down > region.y - 0.5 + region.height;
}

/* The ellipse's area over the area that the light really fills: 1 for a Gaussian or a disc. */
static double sparseness(const search *work)
{
    const tr_moments_accumulator *inside = &work->inside;
    const tr_ellipse_axes axes = tr_axes_of(&work->beam);
    const double squares = inside->squares - (double)inside->count * work->noise * work->noise;
    return M_PI / 4 * axes.major * axes.minor * squares / (inside->sum * inside->sum);
}

static void warn_of_doubts(const search *work, tr_result *result)
{
    if (reaches_edge(&work->beam, work->job->region))
        tr_result_warn(result, "the beam is cut by the edge of the %s, or too near it",
                       tr_job_area_name(work->job));
    const tr_scale *scale = &result->request.scale;
    if (tr_scale_is_set(scale) && fabs(scale->x / scale->y - 1) > 1e-3)
        tr_result_warn(result,
                       "the pixels are not square, and the angle and ellipticity are in pixels");
    if (work->inside.holes > 0)
        tr_result_warn(result, "%" PRIu64 " pixels around the beam have no value",
                       work->inside.holes);
    if (width_noise(work) > 0.03)
        tr_result_warn(result, "noise makes the widths uncertain by about %.0f %%",
                       100 * width_noise(work));
    else if (work->change > 0.02)
        tr_result_warn(result, "the integration area does not settle, so the widths are uncertain");
    else if (sparseness(work) > 2)
        tr_result_warn(result, "faint light far from the beam decides its width");
}

/* A flat top of over 2 % of the ellipse counts too, since a file need not say where it clips. */
static bool count_saturated(const search *work, double *count, tr_result *result, tr_error *error)
{
    const tr_ellipse *around = work->why_not ? NULL : &work->beam;
    const tr_moments_settings area = area_around(work, around, LIT_DIAMETERS);
    tr_clipping top;
    if (!tr_find_clipping(work->device, work->job, &area, around != NULL, &top, error))
        return false;
    const tr_ellipse_axes axes = tr_axes_of(&work->beam);
    const bool flat = around && (double)top.count > 4 + 0.02 * M_PI / 4 * axes.major * axes.minor;
    *count = top.at_limit || flat ? (double)top.count : 0;
    if (*count > 0)
        tr_result_warn(result, "%.0f %s saturated%s", *count,
                       *count == 1 ? "pixel is" : "pixels are",
                       around ? ", so the widths may be too large" : "");
    else if (top.near_limit)
        tr_result_warn(result, "the beam comes within 2 %% of full scale, so it may be saturated");
    return true;
}

/* The columns that come both in pixels and in the scale's unit. */
static void put_lengths(const tr_ellipse *beam, const char *why, tr_entry entries[LENGTHS])
{
    const tr_ellipse_axes axes = tr_axes_of(beam);
    entries[0] = (tr_entry){"x", beam->x, why};
    entries[1] = (tr_entry){"y", beam->y, why};
    entries[2] = (tr_entry){"d_x", 4 * sqrt(beam->xx), why};
    entries[3] = (tr_entry){"d_y", 4 * sqrt(beam->yy), why};
    entries[4] = (tr_entry){"d_major", axes.major, why};
    entries[5] = (tr_entry){"d_minor", axes.minor, why};
}

static bool fill(const search *work, double saturated, tr_result *result, tr_error *error)
{
    const char *why = work->why_not;
    const tr_scale *scale = &result->request.scale;
    const tr_ellipse beam = why ? no_ellipse : work->beam;
    const tr_ellipse sized = tr_ellipse_scaled(&beam, scale->x, scale->y);
    const tr_ellipse_axes axes = tr_axes_of(&beam);
    const double divisor = tr_job_divisor(work->job), ellipticity = axes.minor / axes.major;
    tr_entry entries[] = {
        [LENGTHS] = {"angle_deg", ellipticity < 0.999 ? 0 - axes.turn * 180 / M_PI : NAN,
                     why ? why : "the beam is round"},
        {"ellipticity", ellipticity, why},
        {"power", why ? NAN : work->inside.sum / divisor, why},
        {"background", work->background / divisor, why},
        {"noise", work->noise / divisor, why},
        {"saturated", saturated, NULL},
    };
    tr_entry physical[LENGTHS];
    put_lengths(&beam, why, entries);
    put_lengths(&sized, why, physical);
    return tr_fill_single_row(result, entries, TR_COUNT(entries), physical, TR_COUNT(physical),
                              error);
}

bool tr_run_beam(tr_device *device, const tr_job *job, tr_result *result, tr_error *error)
{
    search work = {.device = device, .job = job};
    double saturated;
    if (!find_beam(&work, error) || !count_saturated(&work, &saturated, result, error))
        return false;
    if (work.why_not)
        tr_result_warn(result, "%s", work.why_not);
    else
        warn_of_doubts(&work, result);
    return fill(&work, saturated, result, error);
}
