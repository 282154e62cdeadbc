#include "app/models/question.h"

#include "analysis/files.h"
#include "analysis/reading.h"
#include "analysis/regions.h"
#include "analysis/table_parameters.h"
#include "analysis/units.h"
#include "operations/operations.h"
#include "operations/plot_parameters.h"
#include "operations/profile.h"
#include "render/picture.h"

const char *const tr_clipping_tests[3] = {"(clipping)", "(green clipping)", "(blue clipping)"};

typedef struct {
    const tr_revision *revision;
    tr_crosshair crosshair;
    tr_rect bounds;
    tr_arguments shared;
    tr_analysis *question;
    tr_measurement spare; /* stands in for one that could not be added */
    tr_error *error;
} asking;

bool tr_is_read_as_asked(TrDocument *document, const tr_decoded *frame)
{
    const tr_load_options asked = tr_analysis_load_options(&tr_document_get(document)->analysis);
    return !frame->image || tr_reads_alike(&asked, &frame->options, frame->format);
}

/* How tables are written changes no number, so it must not make the results stale. */
static void share(asking *self, const tr_decoded *frame)
{
    tr_arguments *shared = &self->shared;
    tr_arguments_inherit(shared, &self->revision->analysis.shared, self->error);
    for (const tr_parameter *const *each = tr_style_parameters; *each; each++)
        tr_arguments_remove(shared, (*each)->name);
    tr_arguments_remove(shared, tr_parameter_frame.name);
    tr_set_load_options(shared, &frame->options, self->error);
    if (self->crosshair.shown && !tr_has_named_regions(shared))
        tr_arguments_remove(shared, TR_REGIONS);
}

/* A crosshair's profiles are those of regions one pixel thick. */
static void follow_crosshair(const asking *self, tr_arguments *arguments)
{
    static const char *const replaced[] = {TR_REGIONS, "only-roi", "line", "width", "radial"};
    const double row[] = {0, self->crosshair.y, self->bounds.width, 1};
    const double column[] = {self->crosshair.x, 0, 1, self->bounds.height};
    for (size_t i = 0; i < TR_COUNT(replaced); i++)
        tr_arguments_remove(arguments, replaced[i]);
    tr_arguments_set(arguments, &tr_parameter_region, tr_is_by_rows(arguments) ? column : row, 4,
                     self->error);
}

/* Returns its arguments, until the next is added. */
static tr_arguments *add(asking *self, const char *name, const tr_measurement *source)
{
    tr_measurement *added = tr_analysis_add(self->question, source->operation, name, self->error);
    tr_arguments *arguments = &(added ? added : &self->spare)->arguments;
    tr_arguments_inherit(arguments, &source->arguments, self->error);
    tr_arguments_inherit(arguments, &self->shared, self->error);
    if (source->operation->needs_luminance)
        tr_arguments_parse(arguments, &tr_parameter_luminance, "true", self->error);
    return arguments;
}

/* Narrows the regions to the selected one. */
static void keep_selected(const asking *self, tr_arguments *arguments)
{
    const char *selected = self->revision->selected;
    if (tr_has_named_regions(arguments) && !selected)
        tr_arguments_remove(arguments, TR_REGIONS);
    else if (tr_has_named_regions(arguments) && selected[0])
        tr_arguments_parse(arguments, &tr_parameter_only_roi, selected, self->error);
}

/* One of the window's own, for the selected region. */
static tr_arguments *add_own(asking *self, const char *name, const char *source, const char *axis)
{
    tr_arguments *arguments = add(self, name, tr_revision_find(self->revision, source));
    tr_arguments_remove(arguments, tr_parameter_warnings.name);
    if (axis)
        tr_arguments_parse(arguments, &tr_parameter_axis, axis, self->error);
    keep_selected(self, arguments);
    return arguments;
}

static void add_profile(asking *self, const char *name, const char *axis, tr_wanted wanted)
{
    static const char *const place[] = {"line", "width", "radial"};
    tr_arguments *arguments = add_own(self, name, TR_PROFILE, axis);
    const tr_arguments *curves = &tr_revision_find(self->revision, TR_CURVES)->arguments;
    for (size_t i = 0; i < TR_COUNT(place); i++) {
        const tr_arguments given = tr_arguments_of(curves, place[i]);
        tr_arguments_inherit(arguments, &given, self->error);
    }
    if (wanted & TR_WANT_CHANNELS)
        tr_arguments_parse(arguments, &tr_parameter_plot, "rgb", self->error);
    if (self->crosshair.shown)
        follow_crosshair(self, arguments);
}

static tr_arguments *add_users(asking *self, const char *name, const tr_measurement *source)
{
    const tr_arguments frames =
        tr_arguments_of(&self->revision->analysis.shared, tr_parameter_frame.name);
    tr_arguments *arguments = add(self, name, source);
    if (tr_operation_accumulates(source->operation, arguments))
        tr_arguments_inherit(arguments, &frames, self->error);
    if (tr_operation_makes_image(source->operation) && !tr_given(arguments, &tr_parameter_only_roi))
        keep_selected(self, arguments);
    if (self->crosshair.shown && tr_reads_profile(source->operation))
        follow_crosshair(self, arguments);
    return arguments;
}

/* A spot may take seconds to grow, so it goes after everything else. */
static void add_document(asking *self, bool slow)
{
    const tr_analysis *analysis = &self->revision->analysis;
    for (uint32_t i = 0; i < analysis->count; i++) {
        const tr_measurement *each = &analysis->measurements[i];
        if ((each->operation == &tr_operation_spot || each->operation == &tr_operation_spots) ==
            slow)
            add_users(self, each->name, each);
    }
}

static void add_periods(asking *self)
{
    const tr_measurement *spectrum = tr_revision_find(self->revision, "spectrum");
    if (spectrum && spectrum->operation == &tr_operation_spectrum)
        tr_arguments_parse(add_users(self, TR_PERIODS, spectrum),
                           tr_parameter_find(spectrum->operation->parameters, "periods"), "true",
                           self->error);
}

static void add_region_table(asking *self)
{
    const tr_measurement plain = {.operation = &tr_operation_stats};
    const tr_measurement *rows = tr_revision_table(self->revision, false);
    if (!rows)
        add(self, TR_REGION_ROWS, &plain);
    if (!tr_revision_table(self->revision, true))
        tr_summary_arguments(NULL, add(self, TR_REGION_SUMMARY, rows ? rows : &plain), self->error);
}

static void add_region_profiles(asking *self)
{
    const tr_measurement *profile = tr_revision_find(self->revision, TR_PROFILE);
    add(self, TR_REGION_COLUMN_PROFILES, profile);
    tr_arguments_parse(add(self, TR_REGION_ROW_PROFILES, profile), &tr_parameter_axis, "rows",
                       self->error);
}

/* A normal map's colours are no light, so a luminance would only add warnings beside its normal. */
static void add_normal(asking *self, const tr_decoded *frame)
{
    tr_arguments *arguments = add_own(self, TR_NORMAL, TR_NORMAL, NULL);
    if (!frame->image || frame->image->info.channels < 3 || frame->image->info.is_developed ||
        !tr_given(arguments, &tr_parameter_luminance) ||
        tr_string(arguments, tr_parameter_find(tr_operation_normal.parameters, "as")))
        return;
    for (const tr_parameter *const *each = tr_unit_parameters; *each; each++)
        tr_arguments_remove(arguments, (*each)->name);
}

/* Clipping happened in the camera, so it is sought in the samples as the file has them. */
static void add_clipping_tests(asking *self, const tr_image_info *info)
{
    static const char *const dropped[] = {"channel",    "weights",   "linear", "dark",   "flat",
                                          "valid",      "luminance", "factor", "offset", "unit",
                                          "vignetting", "minus",     "over"};
    const bool colour = info->channels >= 3;
    for (uint32_t i = 0; i < (colour ? 3 : 1); i++) {
        tr_arguments *arguments =
            add(self, tr_clipping_tests[i], &(tr_measurement){.operation = &tr_operation_any});
        for (size_t k = 0; k < TR_COUNT(dropped); k++)
            tr_arguments_remove(arguments, dropped[k]);
        keep_selected(self, arguments);
        if (colour)
            tr_arguments_parse(arguments, &tr_parameter_channel,
                               tr_channel_names[TR_CHANNEL_RED + i], self->error);
        tr_arguments_set(arguments, tr_parameter_find(tr_operation_any.parameters, "above"),
                         &(double){info->full_scale - 1}, 1, self->error);
    }
}

static bool finish(asking *self)
{
    tr_arguments_clear(&self->shared);
    tr_measurement_clear(&self->spare);
    return self->error->kind == TR_ERROR_NONE;
}

bool tr_question_make(TrDocument *document, const tr_decoded *frame, tr_wanted wanted,
                      tr_analysis *question, tr_error *error)
{
    asking self = {.revision = tr_document_get(document), .question = question, .error = error};
    if (frame->image) {
        self.crosshair = tr_document_get_selection(document).crosshair;
        self.bounds = tr_image_bounds(frame->image);
    }
    *error = (tr_error){0};
    share(&self, frame);
    /* The profile runs first: a drag can cancel every later step, and the plot must still update.
     */
    add_profile(&self, TR_PROFILE, NULL, wanted);
    if (self.crosshair.shown)
        add_profile(&self, TR_ROW_PROFILE, "rows", wanted);
    if (wanted & TR_WANT_NORMAL_CURVES) {
        add_own(&self, TR_NORMAL_COLUMNS, TR_NORMAL, "columns");
        add_own(&self, TR_NORMAL_ROWS, TR_NORMAL, "rows");
    }
    add_document(&self, false);
    if (tr_has_named_regions(&self.shared))
        add_region_table(&self);
    if (wanted & TR_WANT_REGION_PROFILES)
        add_region_profiles(&self);
    add_periods(&self);
    add_normal(&self, frame);
    if (wanted & (TR_WANT_STATS | TR_WANT_EXPORT)) {
        add_own(&self, TR_STATS, TR_STATS, NULL);
        add_own(&self, TR_HISTOGRAM, TR_HISTOGRAM, NULL);
    }
    if (frame->image && tr_can_clip(&frame->image->info))
        add_clipping_tests(&self, &frame->image->info);
    add_document(&self, true);
    return finish(&self);
}

bool tr_question_over_frames(TrDocument *document, const tr_decoded *frame, tr_analysis *question,
                             tr_error *error)
{
    asking self = {.revision = tr_document_get(document), .question = question, .error = error};
    *error = (tr_error){0};
    share(&self, frame);
    const tr_measurement *table = tr_revision_table(self.revision, false);
    if (tr_has_named_regions(&self.shared))
        add(&self, TR_STATS, table ? table : &(tr_measurement){.operation = &tr_operation_stats});
    else
        add_own(&self, TR_PROFILE, TR_PROFILE, "frames");
    return finish(&self);
}
