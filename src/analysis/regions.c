#include "analysis/regions.h"

#include "base/memory.h"
#include "base/number.h"
#include "model/outline.h"
#include "model/panel.h"

#include <stdlib.h>
#include <string.h>

static bool check_region(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)tidy;
    (void)error;
    return argument->numbers[2] >= 1 && argument->numbers[3] >= 1;
}

bool tr_check_outline(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    tr_outline outline;
    if (!tr_outline_parse(argument->text, &outline, error))
        return false;
    tr_outline_print(&outline, tidy);
    tr_outline_clear(&outline);
    return !argument->name || argument->name[0] ||
           tr_fail(error, TR_ERROR_USAGE, "its name is empty");
}

static void release_rois(void *content)
{
    tr_rois *rois = content;
    tr_region_file_free(rois->file);
    tr_arguments_clear(&rois->saved);
    free(rois);
}

const tr_parameter tr_parameter_region = {
    .name = "region",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "X,Y,W,H",
    .help = "only this rectangle; 0,0 is the top left pixel",
    .expected = "X,Y,W,H in whole pixels, with W and H at least 1",
    .least = 4,
    .low = INT32_MIN,
    .high = INT32_MAX,
    .whole = true,
    .check = check_region,
    .repeats = TR_MAX_REGIONS,
    .list = TR_REGIONS,
};

const tr_parameter tr_parameter_roi = {
    .name = "roi",
    .kind = TR_PARAMETER_TEXT,
    .value = "[NAME=]SHAPE",
    .help = "a region: rect:, circle:, annulus:, ellipse:, polygon:, grid: or points:",
    .expected = "a shape, such as centre=circle:320,240,50",
    .check = tr_check_outline,
    .repeats = TR_MAX_REGIONS,
    .list = TR_REGIONS,
    .takes_name = true,
};

/* It has no `load`, since it may name a saved analysis: see tr_analysis_load(). */
const tr_parameter tr_parameter_rois = {
    .name = "rois",
    .kind = TR_PARAMETER_PATH,
    .value = "FILE",
    .help = "regions from ImageJ, a label image or a saved analysis",
    .expected = "a file's name",
    .repeats = TR_MAX_REGIONS,
    .list = TR_REGIONS,
    .release = release_rois,
};

static bool check_corners(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)tidy;
    return tr_panel_is_valid(argument->numbers) ||
           tr_fail(error, TR_ERROR_USAGE,
                   "they do not go clockwise round a panel: give its top left, top right, bottom "
                   "right and bottom left");
}

const tr_parameter tr_parameter_corners = {
    .name = "corners",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "X,Y,X,Y,X,Y,X,Y",
    .help = "lay points: out on a panel with these corners, clockwise from its top left",
    .expected = "four corners near the image, as X,Y,X,Y,X,Y,X,Y",
    .least = 8,
    .low = -TR_MAX_COORDINATE,
    .high = TR_MAX_COORDINATE,
    .check = check_corners,
};

const tr_parameter tr_parameter_only_roi = {
    .name = "only-roi",
    .kind = TR_PARAMETER_TEXT,
    .value = "NAME",
    .help = "give rows for this region, and not for all",
    .expected = "a region's name",
    .repeats = TR_MAX_REGIONS,
};

const tr_parameter *const tr_region_parameters[] = {
    &tr_parameter_region, &tr_parameter_roi, &tr_parameter_rois, &tr_parameter_corners, NULL};

bool tr_add_outline(const tr_argument *argument, const tr_argument *corners, const char *name,
                    tr_rect bounds, tr_regions *regions, tr_error *error)
{
    if (argument->parameter == &tr_parameter_region)
        return tr_outline_add_regions(&(tr_outline){TR_OUTLINE_RECT, 4, argument->numbers}, name,
                                      bounds, regions, error);
    tr_outline outline;
    const bool done = tr_outline_parse(argument->text, &outline, error) &&
                      tr_outline_add_regions_on(&outline, corners ? corners->numbers : NULL, name,
                                                bounds, regions, error);
    tr_outline_clear(&outline);
    return done;
}

typedef struct {
    tr_region_set *set;
    tr_rect bounds;
    uint32_t unnamed;
} building;

static bool add_name(tr_region_set *set, tr_region_name name, tr_error *error)
{
    if (!tr_grow(&set->names, set->name_count, sizeof name, error) ||
        (name.is_group && !(name.name = tr_copy_string(name.name, error))))
        return false;
    set->names[set->name_count++] = name;
    return true;
}

static bool add_shape(building *work, const tr_argument *argument, const tr_argument *corners,
                      tr_error *error)
{
    char number[TR_NUMBER_SIZE];
    if (!argument->name)
        tr_format_unsigned(++work->unnamed, number);
    char *name = argument->name ? argument->name : number;
    tr_regions *regions = work->set->regions;
    const uint32_t first = regions->count;
    return tr_add_outline(argument, corners, name, work->bounds, regions, error) &&
           (strcmp(regions->items[first].name, name) == 0 ||
            add_name(work->set, (tr_region_name){name, first, regions->count - first, true},
                     error));
}

static bool add_file(building *work, const tr_argument *argument, tr_error *error)
{
    const tr_region_file *file = ((const tr_rois *)argument->content)->file;
    const char *warning = tr_region_file_warning(file);
    tr_text *note = &work->set->note;
    if (warning)
        tr_text_printf(note, "%s%s: %s", note->length ? "; " : "", argument->text, warning);
    return tr_region_file_add_regions(file, work->bounds, work->set->regions, error) ||
           tr_fail(error, error->kind, "%s: %s", argument->text, error->message);
}

/* Saved analyses nest only as deep as tr_analysis_load() allows. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool add_all(building *work, const tr_arguments *arguments, const tr_argument *corners,
                    tr_error *error)
{
    corners = corners ? corners : tr_argument_for(arguments, &tr_parameter_corners);
    const tr_arguments own = tr_arguments_of(arguments, TR_REGIONS);
    bool done = true;
    for (uint32_t i = 0; done && i < own.count; i++) {
        const tr_rois *rois = own.items[i]->content;
        done = !rois        ? add_shape(work, own.items[i], corners, error)
               : rois->file ? add_file(work, own.items[i], error)
                            : add_all(work, &rois->saved, corners, error);
    }
    return done;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const tr_region_name *)a)->name, ((const tr_region_name *)b)->name);
}

static bool index_names(tr_region_set *set, tr_error *error)
{
    for (uint32_t i = 0; i < set->regions->count; i++)
        if (!add_name(set, (tr_region_name){set->regions->items[i].name, i, 1, false}, error))
            return false;
    if (set->name_count == 0)
        return tr_fail(error, TR_ERROR_INPUT, "the files of --rois hold no regions");
    qsort(set->names, set->name_count, sizeof *set->names, by_name);
    for (uint32_t i = 1; i < set->name_count; i++)
        if (by_name(&set->names[i - 1], &set->names[i]) == 0)
            return tr_fail(error, TR_ERROR_USAGE, "the name '%s' is used for two regions",
                           set->names[i].name);
    return true;
}

/* The whole image, or the one rectangle that stands in for it. */
static bool add_unnamed(tr_region_set *set, const tr_argument *given, tr_rect bounds,
                        tr_error *error)
{
    const tr_rect wanted = given
                               ? (tr_rect){(int32_t)given->numbers[0], (int32_t)given->numbers[1],
                                           (uint32_t)given->numbers[2], (uint32_t)given->numbers[3]}
                               : bounds;
    const tr_rect box = tr_rect_intersect(wanted, bounds);
    if (tr_rect_is_empty(box))
        return tr_fail(error, TR_ERROR_INPUT, "the region %d,%d,%u,%u is outside the %u×%u image",
                       wanted.x, wanted.y, wanted.width, wanted.height, bounds.width,
                       bounds.height);
    tr_region region = {
        .box = box, .area = tr_rect_area(box), .is_cut = !tr_rect_equal(box, wanted)};
    return tr_regions_add(set->regions, &region, error);
}

tr_region_set *tr_region_set_new(const tr_arguments *arguments, tr_rect bounds, tr_error *error)
{
    tr_region_set *set = tr_alloc(1, sizeof *set, error);
    if (!set)
        return NULL;
    atomic_init(&set->references, 1);
    const tr_arguments own = tr_arguments_of(arguments, TR_REGIONS);
    set->named =
        own.count > 1 || (own.count == 1 && own.items[0]->parameter != &tr_parameter_region);
    const bool done =
        (set->regions = tr_regions_new(error)) &&
        (set->named ? add_all(&(building){set, bounds, 0}, arguments, NULL, error) &&
                          index_names(set, error) && tr_text_ok(&set->note, error)
                    : add_unnamed(set, own.count ? own.items[0] : NULL, bounds, error));
    if (!done) {
        tr_region_set_unref(set);
        return NULL;
    }
    for (uint32_t i = 0; i < set->regions->count; i++)
        set->box = tr_rect_union(set->box, set->regions->items[i].box);
    return set;
}

tr_region_set *tr_region_set_ref(tr_region_set *set)
{
    if (set)
        atomic_fetch_add(&set->references, 1);
    return set;
}

void tr_region_set_unref(tr_region_set *set)
{
    if (!set || atomic_fetch_sub(&set->references, 1) > 1)
        return;
    for (uint32_t i = 0; i < set->name_count; i++)
        if (set->names[i].is_group)
            free(set->names[i].name);
    free(set->names);
    tr_text_clear(&set->note);
    tr_regions_unref(set->regions);
    free(set);
}

const tr_region_name *tr_region_set_find(const tr_region_set *set, const char *name,
                                         tr_error *error)
{
    const tr_region_name wanted = {.name = (char *)name};
    const tr_region_name *found =
        set->named ? bsearch(&wanted, set->names, set->name_count, sizeof wanted, by_name) : NULL;
    if (!found)
        tr_error_set(error, TR_ERROR_USAGE, "there is no region '%s'", name);
    return found;
}

uint32_t *tr_region_set_choose(const tr_region_set *set, const tr_arguments *arguments,
                               uint32_t *count, tr_error *error)
{
    const tr_arguments picks = tr_arguments_of(arguments, tr_parameter_only_roi.name);
    /* It first marks the picked ones, and is then packed into their indices. */
    uint32_t *chosen = tr_alloc(set->regions->count, sizeof *chosen, error);
    for (uint32_t i = 0; chosen && i < picks.count; i++) {
        const tr_region_name *found = tr_region_set_find(set, picks.items[i]->text, error);
        if (!found) {
            free(chosen);
            return NULL;
        }
        for (uint32_t index = found->first; index < found->first + found->count; index++)
            chosen[index] = true;
    }
    *count = 0;
    for (uint32_t index = 0; chosen && index < set->regions->count; index++)
        if (picks.count == 0 || chosen[index])
            chosen[(*count)++] = index;
    return chosen;
}
