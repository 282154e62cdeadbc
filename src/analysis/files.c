#include "analysis/files.h"

#include "analysis/reading.h"
#include "analysis/reference_frames.h"
#include "analysis/regions.h"
#include "analysis/saved.h"
#include "base/atomic_file.h"
#include "base/memory.h"
#include "sources/folder.h"

#include <string.h>

/* An analysis may take its regions from another, and that from a third. More is a circle. */
#define DEEPEST 4

static bool load_labels(const char *path, const tr_arguments *others, tr_rois *rois,
                        tr_error *error)
{
    const tr_load_options options = {.as_stored = tr_given(others, &tr_parameter_as_stored)};
    tr_image *labels = tr_read_lone_frame(path, &options, error);
    rois->file = labels ? tr_region_file_from_labels(labels, error) : NULL;
    tr_image_unref(labels);
    if (!labels && error->kind == TR_ERROR_UNKNOWN_FORMAT)
        tr_error_set(error, TR_ERROR_INPUT,
                     "this is not ImageJ's .roi or RoiSet.zip, a label image or a saved analysis");
    return rois->file != NULL;
}

static bool load_region_files(tr_arguments *arguments, const tr_arguments *others, uint32_t depth,
                              tr_error *error);

// NOLINTNEXTLINE(misc-no-recursion)
static bool load_saved(const char *path, const tr_arguments *others, uint32_t depth, tr_rois *rois,
                       tr_error *error)
{
    if (depth == DEEPEST)
        return tr_fail(error, TR_ERROR_INPUT, "these analyses take their regions from each other");
    tr_analysis saved = {0};
    bool done = tr_analysis_read(path, &saved, error);
    const tr_arguments regions = tr_arguments_of(&saved.shared, TR_REGIONS);
    const tr_arguments corners = tr_arguments_of(&saved.shared, tr_parameter_corners.name);
    done = done && (regions.count > 0 || tr_fail(error, TR_ERROR_INPUT, "it has no regions")) &&
           tr_arguments_inherit(&rois->saved, &regions, error) &&
           tr_arguments_inherit(&rois->saved, &corners, error) &&
           load_region_files(&rois->saved, others, depth + 1, error);
    tr_analysis_clear(&saved);
    return done;
}

// NOLINTNEXTLINE(misc-no-recursion)
static bool load_region_files(tr_arguments *arguments, const tr_arguments *others, uint32_t depth,
                              tr_error *error)
{
    const tr_arguments own = tr_arguments_of(arguments, TR_REGIONS);
    for (uint32_t i = 0; i < own.count; i++) {
        const char *path = own.items[i]->text;
        if (own.items[i]->parameter != &tr_parameter_rois || own.items[i]->content)
            continue;
        tr_rois *rois = tr_alloc(1, sizeof *rois, error);
        tr_argument *loaded = rois ? tr_argument_with_content(own.items[i], rois, error) : NULL;
        const bool done =
            loaded && (tr_looks_like_analysis(path)
                           ? load_saved(path, others, depth, rois, error)
                           : tr_region_file_read(path, &rois->file, error) &&
                                 (rois->file || load_labels(path, others, rois, error)));
        if (!done) {
            tr_argument_unref(loaded);
            return tr_fail(error, error->kind, "%s: as regions: %s", path, error->message);
        }
        tr_argument_unref(own.items[i]);
        own.items[i] = loaded;
    }
    return true;
}

static bool load(tr_arguments *arguments, const tr_arguments *shared, tr_error *error)
{
    return tr_arguments_load(arguments, shared, error) &&
           load_region_files(arguments, shared, 0, error);
}

bool tr_analysis_load(tr_analysis *analysis, tr_error *error)
{
    bool done = load(&analysis->shared, &analysis->shared, error);
    for (uint32_t i = 0; done && i < analysis->count; i++)
        done = load(&analysis->measurements[i].arguments, &analysis->shared, error);
    return done;
}

tr_load_options tr_analysis_load_options(const tr_analysis *analysis)
{
    tr_load_options options = tr_load_options_of(&analysis->shared);
    for (uint32_t i = 0; i < analysis->count; i++)
        options.as_colour |= tr_load_options_of(&analysis->measurements[i].arguments).as_colour;
    return options;
}

// NOLINTNEXTLINE(misc-no-recursion)
static const tr_argument *find_file(const tr_arguments *arguments, const char *path,
                                    const tr_load_options *options)
{
    const tr_argument *found = NULL;
    for (uint32_t i = 0; !found && i < arguments->count; i++) {
        const tr_argument *each = arguments->items[i];
        if (tr_argument_is_file(each) &&
            (tr_same_input(path, each->text) || tr_folder_has_frame(each->text, path, options)))
            found = each;
        else if (each->parameter == &tr_parameter_rois && each->content)
            found = find_file(&((const tr_rois *)each->content)->saved, path, options);
    }
    return found;
}

const tr_argument *tr_analysis_uses_file(const tr_analysis *analysis, const char *path)
{
    const tr_load_options options = tr_load_options_of(&analysis->shared);
    const tr_argument *found = find_file(&analysis->shared, path, &options);
    for (uint32_t i = 0; !found && i < analysis->count; i++)
        found = find_file(&analysis->measurements[i].arguments, path, &options);
    return found;
}

bool tr_analysis_may_replace(const char *path)
{
    if (!tr_holds_data(path))
        return true;
    tr_analysis old = {0};
    tr_error unused;
    const bool is_one = tr_analysis_read(path, &old, &unused) && old.count > 0;
    tr_analysis_clear(&old);
    return is_one;
}
