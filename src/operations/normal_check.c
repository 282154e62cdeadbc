#include "operations/normal_check.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <math.h>
#include <stdlib.h>

#define ROWS_PER_TASK 32
#define GRID 16

/* Nearer the horizon than this, one level's rounding makes a large error of a slope. */
#define LEAST_Z 0.2

/* One convention must leave at most this much of the other's curl, and the difference must be this
 * many standard errors. */
#define MOST_CURL_LEFT 0.9
#define LEAST_SIGNIFICANCE 5

/* How fast the height rises to the right and downwards, if green is up; NaN if it is not known. */
typedef struct {
    double right, down;
} slopes;

typedef struct {
    uint64_t off_length, facing_away;
    double curl_if_up, curl_if_down, squared_differences;
} partial_sums;

typedef struct {
    const tr_job *job;
    const tr_normal_settings *settings;
    slopes *rows;           /* one for each thread */
    partial_sums *partials; /* one for each task, so that the sums do not depend on the threads */
} checking;

static slopes read_texel(const checking *work, uint32_t x, uint32_t y, partial_sums *found)
{
    const tr_normal_settings *map = work->settings;
    const tr_image *image = work->job->image;
    const uint32_t channels = image->info.channels;
    const double nx =
        tr_image_sample(image, x, y, tr_normal_x_channel(map, channels)) - map->centre;
    const double ny =
        tr_image_sample(image, x, y, tr_normal_y_channel(map, channels)) - map->centre;
    const double flat = nx * nx + ny * ny;
    const double nz = map->rebuild_z ? sqrt(fmax(map->unit_square - flat, 0))
                                     : tr_image_sample(image, x, y, 2) - map->centre;
    const double square = flat + nz * nz;
    if (!isfinite(square) || !tr_mask_holds(work->job->mask, x, y))
        return (slopes){NAN, NAN};
    found->off_length += square < map->short_square || square > map->long_square;
    found->facing_away += nz < 0;
    const bool usable = square >= map->least_square && nz > LEAST_Z * sqrt(square);
    return usable ? (slopes){-nx / nz, ny / nz} : (slopes){NAN, NAN};
}

/* On a real surface the slope to the right changes downwards just as the slope downwards changes to
 * the right. Taking green the wrong way round negates the second. */
static void add_curl(const slopes above[2], const slopes below[2], partial_sums *found)
{
    const double first = below[0].right + below[1].right - (above[0].right + above[1].right);
    const double second = above[1].down + below[1].down - (above[0].down + below[0].down);
    const double if_up = fabs(first - second), if_down = fabs(first + second);
    if (isnan(if_up))
        return;
    found->curl_if_up += if_up;
    found->curl_if_down += if_down;
    found->squared_differences += (if_up - if_down) * (if_up - if_down);
}

static void check_rows(void *context, uint32_t task, uint32_t thread)
{
    const checking *work = context;
    const tr_rect box = work->job->region;
    const uint32_t first = task * ROWS_PER_TASK, end = TR_MIN(first + ROWS_PER_TASK, box.height);
    slopes *above = work->rows + (size_t)2 * thread * box.width, *below = above + box.width;
    partial_sums found = {0}, of_row_above = {0};
    for (uint32_t y = TR_MAX(first, 1) - 1; y < end; y++) {
        for (uint32_t x = 0; x < box.width; x++)
            below[x] = read_texel(work, (uint32_t)box.x + x, (uint32_t)box.y + y,
                                  y < first ? &of_row_above : &found);
        for (uint32_t x = 0; y >= TR_MAX(first, 1) && x + 1 < box.width; x++)
            add_curl(above + x, below + x, &found);
        slopes *spare = above;
        above = below;
        below = spare;
    }
    work->partials[task] = found;
}

static tr_normal_findings judge(const partial_sums *partials, uint32_t count)
{
    tr_normal_findings findings = {.green = ""};
    double up = 0, down = 0, squares = 0;
    for (const partial_sums *each = partials; each < partials + count; each++) {
        findings.off_length += each->off_length;
        findings.facing_away += each->facing_away;
        up += each->curl_if_up;
        down += each->curl_if_down;
        squares += each->squared_differences;
    }
    if (fmin(up, down) < MOST_CURL_LEFT * fmax(up, down) &&
        fabs(up - down) > LEAST_SIGNIFICANCE * sqrt(squares))
        findings.green = up < down ? "up" : "down";
    return findings;
}

bool tr_check_normal_map(const tr_job *job, const tr_normal_settings *settings,
                         tr_normal_findings *findings, tr_error *error)
{
    const uint32_t tasks = (uint32_t)tr_divide_up(job->region.height, ROWS_PER_TASK);
    checking work = {.job = job, .settings = settings};
    const bool done = (work.rows = tr_alloc((uint64_t)tr_thread_count() * job->region.width,
                                            2 * sizeof(slopes), error)) &&
                      (work.partials = tr_alloc(tasks, sizeof(partial_sums), error));
    if (done) {
        tr_parallel_for(tasks, check_rows, &work);
        *findings = judge(work.partials, tasks);
    }
    free(work.rows);
    free(work.partials);
    return done;
}

bool tr_alpha_may_hold_values(const tr_job *job)
{
    const tr_rect box = job->region;
    const tr_image_info *info = &job->image->info;
    for (uint32_t i = 0; info->channels == 4 && i < GRID * GRID; i++) {
        const double alpha =
            tr_image_sample(job->image, (uint32_t)box.x + i % GRID * box.width / GRID,
                            (uint32_t)box.y + i / GRID * box.height / GRID, 3);
        if (alpha != 0 && alpha < info->full_scale)
            return true;
    }
    return false;
}
