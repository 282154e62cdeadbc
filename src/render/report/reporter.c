#include "render/report/reporter.h"

#include "model/luminance.h"
#include "render/draw/picture_page.h"
#include "render/draw/words.h"
#include "render/report/provenance.h"
#include "render/report/section.h"
#include "sources/suffixes.h"

#include <locale.h>

#define MOST_WARNINGS 30

/* The first of the warnings that differ only in their numbers and in where they arose. */
typedef struct {
    char *text;
    char *place;
    uint64_t repeats;
} warning;

typedef struct {
    tr_false_colour *picture;
    char *frame;
} pictured;

struct tr_reporter {
    const tr_analysis *analysis;
    tr_provenance *provenance;
    GPtrArray *sections;
    GArray *pictures;
    GHashTable *warnings_by_kind;
    GPtrArray *warnings;
    uint64_t unlisted_warnings;
    tr_row_origin first, last;
    uint64_t file_count, frame_count, failure_count;
    bool accumulates;
};

static void warning_free(gpointer data)
{
    warning *self = data;
    g_free(self->text);
    g_free(self->place);
    g_free(self);
}

tr_reporter *tr_reporter_new(const tr_analysis *analysis, const char *path,
                             const tr_argument *calibration)
{
    tr_reporter *self = g_new(tr_reporter, 1);
    *self = (tr_reporter){.analysis = analysis,
                          .provenance = tr_provenance_new(analysis, path, calibration),
                          .sections = g_ptr_array_new(),
                          .pictures = g_array_new(FALSE, FALSE, sizeof(pictured)),
                          .warnings_by_kind =
                              g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          .warnings = g_ptr_array_new_with_free_func(warning_free)};
    return self;
}

void tr_reporter_free(tr_reporter *self)
{
    for (guint i = 0; i < self->sections->len; i++)
        tr_section_free(self->sections->pdata[i]);
    for (guint i = 0; i < self->pictures->len; i++) {
        tr_false_colour_free(g_array_index(self->pictures, pictured, i).picture);
        g_free(g_array_index(self->pictures, pictured, i).frame);
    }
    g_ptr_array_unref(self->sections);
    g_array_unref(self->pictures);
    g_hash_table_unref(self->warnings_by_kind);
    g_ptr_array_unref(self->warnings);
    tr_provenance_free(self->provenance);
    g_free(self);
}

/* Several measurements of a frame often warn of the very same thing, which is then said once. */
static void warn(tr_reporter *self, tr_row_origin origin, const char *region, const char *text,
                 GHashTable *said)
{
    g_autofree char *whole =
        region ? g_strdup_printf("region %s: %s", region, text) : g_strdup(text);
    if (said && !g_hash_table_add(said, g_strdup(whole)))
        return;
    g_autofree char *kind = g_strdup(text);
    char *end = kind;
    for (const char *letter = text; *letter; letter++)
        if (!g_ascii_isdigit(*letter))
            *end++ = *letter;
    *end = '\0';
    warning *known = g_hash_table_lookup(self->warnings_by_kind, kind);
    if (known) {
        known->repeats++;
    } else if (self->warnings->len == MOST_WARNINGS) {
        self->unlisted_warnings++;
    } else {
        known = g_new(warning, 1);
        *known = (warning){tr_paper_sentence(whole), tr_origin_name(origin), 0};
        g_ptr_array_add(self->warnings, known);
        g_hash_table_insert(self->warnings_by_kind, g_steal_pointer(&kind), known);
    }
}

static tr_section *section_for(tr_reporter *self, const tr_measurement *measurement,
                               tr_result *result)
{
    guint place = 0;
    for (; place < self->sections->len; place++) {
        tr_section *section = self->sections->pdata[place];
        if (section->measurement > measurement)
            break;
        if (section->measurement == measurement && tr_section_fits(section, result))
            return section;
    }
    g_ptr_array_insert(self->sections, (gint)place, tr_section_new(measurement, result));
    return self->sections->pdata[place];
}

static tr_row_origin origin_of(tr_reporter *self, const tr_reported_frame *frame)
{
    return (tr_row_origin){tr_provenance_add_image(self->provenance, frame->path, frame->stamp),
                           frame->frame, frame->frame_count > 1, frame->frame};
}

static void add_result(tr_reporter *self, uint32_t index, tr_result *result, tr_row_origin origin,
                       GHashTable *said)
{
    tr_section_add(section_for(self, &self->analysis->measurements[index], result), result, origin);
    tr_provenance_add_result(self->provenance, result);
    for (size_t each = 0; each < result->warning_count; each++)
        warn(self, origin, tr_result_warning_region(result, each), result->warnings[each].text,
             said);
}

void tr_reporter_add_frame(tr_reporter *self, const tr_reported_frame *frame)
{
    tr_row_origin origin = origin_of(self, frame);
    self->file_count += origin.file != self->last.file;
    if (self->frame_count > 0 && (self->file_count > 1 || origin.place <= self->last.place))
        origin.place = self->last.place + 1;
    self->first = self->frame_count++ ? self->first : origin;
    self->last = origin;
    if (!frame->results && frame->failure) {
        g_autofree char *text = g_strconcat("not measured: ", frame->failure, NULL);
        self->failure_count++;
        warn(self, origin, NULL, text, NULL);
        return;
    }
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; frame->results && i < self->analysis->count; i++)
        if (frame->results[i])
            add_result(self, i, frame->results[i], origin, said);
}

void tr_reporter_add_accumulated(tr_reporter *self, uint32_t index, tr_result *result)
{
    const tr_measurement *measurement = &self->analysis->measurements[index];
    const tr_parameter *instead =
        tr_operation_instead_of_frames(measurement->operation, &measurement->arguments);
    if (instead && self->frame_count == 0)
        self->first = origin_of(
            self, &(tr_reported_frame){.path = tr_string(&measurement->arguments, instead)});
    self->accumulates = true;
    add_result(self, index, result, (tr_row_origin){.file = "all frames"}, NULL);
}

void tr_reporter_add_file(tr_reporter *self, const char *path, tr_stamp stamp)
{
    tr_provenance_add_image(self->provenance, path, stamp);
}

void tr_reporter_add_picture(tr_reporter *self, const tr_reported_frame *frame,
                             tr_false_colour *picture)
{
    const pictured added = {picture, tr_origin_name(origin_of(self, frame))};
    g_array_append_val(self->pictures, added);
}

static char *subject_of(const tr_reporter *self)
{
    if (self->file_count > 1)
        return g_strdup_printf("%" G_GUINT64_FORMAT " files, from %s to %s", self->file_count,
                               self->first.file, self->last.file);
    if (self->frame_count > 1)
        return g_strdup_printf("%s, %" G_GUINT64_FORMAT " frames", self->first.file,
                               self->frame_count);
    return tr_origin_name(self->first);
}

static void print_verdict(const tr_reporter *self, GPtrArray *blocks)
{
    uint64_t judged = 0, failing = 0;
    bool has_limits = false, estimate = false;
    for (guint i = 0; i < self->sections->len; i++) {
        const tr_section *section = self->sections->pdata[i];
        if (!tr_section_has_limits(section))
            continue;
        has_limits = true;
        estimate |= section->first->is_estimate;
        judged += section->row_count;
        failing += section->failing_count;
    }
    GString *text = g_string_new("");
    if (failing > 0 && judged == 1)
        g_string_append(text, "Fail: the result is outside its limits.");
    else if (failing > 0)
        g_string_append_printf(
            text, "Fail: %" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT " results %s limits.",
            failing, judged, failing == 1 ? "is outside its" : "are outside their");
    else if (self->failure_count > 0)
        g_string_append(text, "Incomplete:");
    else if (judged == 1)
        g_string_append(text, "Pass: the result is within its limits.");
    else if (judged > 0)
        g_string_append_printf(
            text, "Pass: all %" G_GUINT64_FORMAT " results are within their limits.", judged);
    else
        g_string_append(text, has_limits ? "There is no verdict, since there is no result to judge."
                                         : "There is no verdict, since no limits were set.");
    if (self->failure_count > 0)
        g_string_append_printf(
            text, " %" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT " images could not be measured.",
            self->failure_count, self->frame_count);
    if (estimate)
        g_string_append(text, " This rests on an estimated luminance.");
    const tr_block_kind kind = failing > 0 || self->failure_count > 0 ? TR_BLOCK_FAIL
                               : judged > 0                           ? TR_BLOCK_PASS
                                                                      : TR_BLOCK_NOTE;
    tr_blocks_add(blocks, kind, g_string_free(text, FALSE));
}

static void print_warnings(const tr_reporter *self, GPtrArray *blocks)
{
    for (guint i = 0; i < self->warnings->len; i++) {
        const warning *each = self->warnings->pdata[i];
        GString *text = g_string_new("Warning");
        if (self->frame_count > 1)
            g_string_append_printf(text, " for %s", each->place);
        g_string_append_printf(text, ". %s", each->text);
        if (each->repeats > 0)
            g_string_append_printf(text, " There %s %" G_GUINT64_FORMAT " more like this.",
                                   each->repeats == 1 ? "is" : "are", each->repeats);
        tr_blocks_add(blocks, TR_BLOCK_WARNING, g_string_free(text, FALSE));
    }
    if (self->unlisted_warnings > 0)
        tr_blocks_add(blocks, TR_BLOCK_WARNING,
                      g_strdup_printf("Warnings of other kinds: %" G_GUINT64_FORMAT ".",
                                      self->unlisted_warnings));
}

static void print_pictures(const tr_reporter *self, guint first, guint end, GPtrArray *blocks)
{
    for (guint i = first; i < MIN(end, self->pictures->len); i++) {
        const pictured *each = &g_array_index(self->pictures, pictured, i);
        const tr_viewport *size = &each->picture->viewport;
        const bool logarithmic = tr_display_range(&each->picture->display).logarithmic;
        tr_blocks_add_figure(blocks, tr_picture_page(each->picture),
                             g_strdup_printf("%s: %u × %u pixels, in false colour on a %s scale.",
                                             each->frame, size->image_width, size->image_height,
                                             logarithmic ? "logarithmic" : "linear"));
    }
}

static bool compose(tr_reporter *self, const char *subject, GPtrArray *blocks, tr_error *error)
{
    bool luminance = true;
    for (guint i = 0; i < self->sections->len; i++) {
        const tr_section *section = self->sections->pdata[i];
        luminance = luminance && tr_is_luminance_unit(section->first->unit);
        if (!tr_table_ok(&section->rows, error))
            return false;
    }
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *date = g_date_time_format(now, "%Y-%m-%d at %H:%M (UTC%:z)");
    tr_blocks_add(blocks, TR_BLOCK_TITLE,
                  g_strdup(luminance ? "Luminance report" : "Measurement report"));
    tr_blocks_add(blocks, TR_BLOCK_TEXT, g_strdup(subject));
    tr_blocks_add(blocks, TR_BLOCK_NOTE, g_strconcat("Made on ", date, ".", NULL));
    print_verdict(self, blocks);
    print_warnings(self, blocks);
    print_pictures(self, 0, 1, blocks);
    for (guint i = 0; i < self->sections->len; i++)
        tr_section_print(self->sections->pdata[i], self->file_count > 1 && !self->accumulates,
                         blocks);
    if (self->pictures->len > 1)
        tr_blocks_add(blocks, TR_BLOCK_HEADING, g_strdup("More pictures"));
    print_pictures(self, 1, G_MAXUINT, blocks);
    return tr_provenance_print(self->provenance, blocks, error);
}

bool tr_reporter_write(tr_reporter *self, const char *name, tr_text *out, tr_error *error)
{
    if (!tr_has_suffix(name, TR_REPORT_SUFFIXES))
        return tr_fail(error, TR_ERROR_USAGE, "the name must end in .pdf or .html");
    /* A report is in English, with a decimal point, whatever the window's locale. */
    const locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0), old = uselocale(plain);
    g_autofree char *subject = subject_of(self);
    g_autoptr(GPtrArray) blocks = tr_blocks_new();
    const bool done = compose(self, subject, blocks, error) &&
                      (tr_has_suffix(name, "pdf") ? tr_blocks_write_pdf : tr_blocks_write_html)(
                          blocks, subject, out, error);
    uselocale(old);
    freelocale(plain);
    return done;
}
