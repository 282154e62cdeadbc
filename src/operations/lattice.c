#include "operations/lattice.h"

#include <string.h>

static bool is_one_site(tr_sites sites)
{
    return __builtin_popcount(sites) == 1;
}

/* An area's sites, in the lattice that has its origin at the site x, y. */
static tr_rect sites_in(tr_rect area, int32_t x, int32_t y)
{
    const int32_t left = (area.x - x + 1) / 2, top = (area.y - y + 1) / 2;
    return (tr_rect){left, top, (uint32_t)((area.x + (int32_t)area.width - x + 1) / 2 - left),
                     (uint32_t)((area.y + (int32_t)area.height - y + 1) / 2 - top)};
}

static bool copy_image(const tr_lattice *lattice, const tr_image *from, tr_rect bounds,
                       tr_image **copy, tr_error *error)
{
    if (!from)
        return true;
    tr_image_info info = from->info;
    info.width = bounds.width;
    info.height = bounds.height;
    info.mosaic = TR_MOSAIC_NONE;
    if (!(*copy = tr_image_new(&info, error)))
        return false;
    const size_t size = info.channels * tr_sample_size(info.sample);
    for (uint32_t y = 0; y < info.height; y++) {
        const uint8_t *row = tr_image_row(from, (uint32_t)lattice->y + 2 * y);
        uint8_t *to = tr_image_row(*copy, y);
        for (size_t x = 0; x < info.width; x++)
            memcpy(to + x * size, row + ((size_t)lattice->x + 2 * x) * size, size);
    }
    return true;
}

static bool copy_mask(const tr_lattice *lattice, const tr_mask *from, tr_mask **copy,
                      tr_error *error)
{
    const tr_rect box = lattice->run.job.region;
    if (!from)
        return true;
    if (!(*copy = tr_mask_new(box, error)))
        return false;
    for (uint32_t y = (uint32_t)box.y; y < (uint32_t)box.y + box.height; y++)
        for (uint32_t x = (uint32_t)box.x; x < (uint32_t)box.x + box.width; x++)
            if (tr_mask_holds(from, (uint32_t)lattice->x + 2 * x, (uint32_t)lattice->y + 2 * y))
                *tr_mask_word(*copy, x, y) |= UINT64_C(1) << x % 64;
    return true;
}

bool tr_lattice_open(const tr_run *run, tr_lattice *lattice, tr_error *error)
{
    const tr_job *given = &run->job;
    const tr_rect region = given->region;
    *lattice = (tr_lattice){.run = *run, .step = 1};
    if (!is_one_site(given->mix.sites) || tr_sites_count(given->mix.sites, region) == 0)
        return true;
    /* Only the region is copied, with a margin so that messages do not take it for the image. */
    const tr_rect copied = tr_rect_intersect(
        (tr_rect){region.x - 2, region.y - 2, region.width + 4, region.height + 4},
        tr_image_bounds(given->image));
    const int32_t site = __builtin_ctz(given->mix.sites);
    lattice->x = copied.x + (copied.x + site) % 2;
    lattice->y = copied.y + (copied.y + site / 2) % 2;
    lattice->step = 2;
    const tr_rect bounds = sites_in(copied, lattice->x, lattice->y);
    tr_job *job = &lattice->run.job;
    job->image = job->correction = NULL;
    job->mask = lattice->run.usable = NULL;
    job->mix.sites = 0;
    job->region = sites_in(region, lattice->x, lattice->y);
    const bool done = copy_image(lattice, given->image, bounds, &job->image, error) &&
                      copy_image(lattice, given->correction, bounds, &job->correction, error) &&
                      copy_mask(lattice, given->mask, &job->mask, error) &&
                      copy_mask(lattice, run->saturated, &lattice->saturated, error);
    lattice->run.saturated = lattice->saturated;
    return done;
}

void tr_lattice_close(tr_lattice *lattice)
{
    if (lattice->step == 1)
        return;
    tr_image_unref(lattice->run.job.image);
    tr_image_unref(lattice->run.job.correction);
    tr_mask_unref(lattice->run.job.mask);
    tr_mask_unref(lattice->saturated);
}

tr_point tr_lattice_point(const tr_lattice *lattice, tr_point point)
{
    return (tr_point){lattice->x + lattice->step * point.x, lattice->y + lattice->step * point.y};
}

tr_rect tr_lattice_rect(const tr_lattice *lattice, tr_rect rect)
{
    const int32_t step = lattice->step;
    return (tr_rect){lattice->x + step * rect.x, lattice->y + step * rect.y,
                     (uint32_t)step * (rect.width - 1) + 1, (uint32_t)step * (rect.height - 1) + 1};
}

bool tr_check_lattice(const tr_job *job, tr_error *error)
{
    return !job->mix.sites || is_one_site(job->mix.sites) ||
           tr_fail(error, TR_ERROR_INPUT,
                   "a mosaic's green sites make no rectangle of rows and columns; choose "
                   "--channel green1 or green2");
}
