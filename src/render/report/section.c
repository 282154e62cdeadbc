/* Gathers a section's rows and curves. section_print.c prints them. */
#include "render/report/section.h"

#include "operations/plot_parameters.h"
#include "render/draw/words.h"
#include "render/report/section_limits.h"

/* Beyond these, only rows that are outside their limits are kept, and then none. */
#define MOST_ROWS 1000
#define MOST_FAILING_ROWS 1000
#define MOST_FAILING_POINTS 12

/* The tables that are read as a curve, by their columns. */
static const struct {
    const char *operation, *value, *unless;
    const char *positions[8];
} curve_kinds[] = {
    {"profile", "mean", "", {"position", "radius", "distance", "x", "y"}},
    {"histogram", "count", "", {"from"}},
    {"spectrum", "amplitude", "floor", {"frequency"}},
    {"mtf", "mtf", "", {"frequency"}},
};

/* With a scale, the column that is shown has its unit after the name. */
static const tr_shown_column *find_shown(const tr_section *self, const char *name)
{
    const tr_table *table = &self->first->table;
    g_autofree char *scaled = g_strconcat(name, "_", self->first->scale.unit, NULL);
    for (const tr_shown_column *each = self->shown; each < self->shown + self->shown_count; each++)
        if (g_str_equal(table->names[each->index], name) ||
            g_str_equal(table->names[each->index], scaled))
            return each;
    return NULL;
}

/* A limit on what is made of the curve, such as its ratio to a pin, calls for a plot of that. */
static const tr_shown_column *judged_form_of(const tr_section *self, const tr_shown_column *value)
{
    g_autofree char *start = g_strconcat(tr_section_name_of(self, value), "_", NULL);
    for (const tr_shown_column *each = self->shown; each < self->shown + self->shown_count; each++)
        if (g_str_has_prefix(tr_section_name_of(self, each), start) &&
            tr_section_judges(self, each->index))
            return each;
    return value;
}

static void find_curve(tr_section *self)
{
    const tr_arguments *arguments = &self->first->arguments;
    const bool sums = tr_number(arguments, &tr_parameter_plot, 0) == TR_QUANTITY_SUM;
    for (size_t i = 0; i < TR_COUNT(curve_kinds); i++) {
        if (!g_str_equal(curve_kinds[i].operation, self->first->command) ||
            find_shown(self, curve_kinds[i].unless))
            continue;
        for (const char *const *name = curve_kinds[i].positions; *name && !self->position; name++)
            self->position = find_shown(self, *name);
        self->value = find_shown(self, sums ? "sum" : curve_kinds[i].value);
        self->curves.starts_at_zero = g_str_equal(curve_kinds[i].value, "count");
    }
    self->is_curve = self->position && self->value;
    if (self->is_curve)
        self->value = judged_form_of(self, self->value);
}

/* Over the frames, what is plotted is what is judged, or else the likeliest to matter. */
static const tr_shown_column *column_to_follow(const tr_section *self)
{
    const tr_limit limit = self->limit_count ? self->limits[0] : (tr_limit){.column = ""};
    g_autofree char *judged = g_strndup(limit.column, limit.column_length);
    for (size_t i = 0; i < self->shown_count; i++)
        if (g_str_equal(tr_section_name_of(self, &self->shown[i]), judged))
            return &self->shown[i];
    static const char *const names[] = {"net_mean", "mean", "dgp", "mtf50"};
    for (size_t i = 0; i < TR_COUNT(names); i++)
        if (find_shown(self, names[i]))
            return find_shown(self, names[i]);
    return NULL;
}

/* A width in pixels gives way to the one in the scale's unit, and an error stands beside its
 * number. With a limit of its own, each gets a place of its own. */
static void show_judged_columns(tr_section *self)
{
    bool is_shown[TR_MAX_COLUMNS] = {0};
    for (size_t i = 0; i < self->shown_count; i++)
        is_shown[self->shown[i].index] = true;
    for (uint32_t i = 0; i < self->first->table.column_count; i++)
        if (!is_shown[i] && tr_section_judges(self, i))
            self->shown[self->shown_count++] =
                tr_shown_column_alone(self->measurement->operation, self->first, i);
}

tr_section *tr_section_new(const tr_measurement *measurement, tr_result *first)
{
    tr_section *self = g_new0(tr_section, 1);
    size_t unused;
    self->measurement = measurement;
    self->first = tr_result_ref(first);
    self->shown_count = tr_shown_columns(measurement->operation, first, "", self->shown, &unused);
    const tr_arguments limits = tr_arguments_of(&first->arguments, tr_parameter_limit.name);
    self->limits = g_new(tr_limit, limits.count);
    for (; self->limit_count < limits.count; self->limit_count++)
        self->limits[self->limit_count] = tr_limit_of(limits.items[self->limit_count]);
    show_judged_columns(self);
    self->origins = g_array_new(FALSE, FALSE, sizeof(tr_row_origin));
    for (uint32_t i = 0; i < first->table.column_count; i++)
        tr_table_add_column(&self->rows, first->table.names[i]);
    find_curve(self);
    if (!self->is_curve)
        self->value = column_to_follow(self);
    return self;
}

void tr_section_free(tr_section *section)
{
    tr_result_unref(section->first);
    tr_table_clear(&section->rows);
    g_array_unref(section->origins);
    tr_report_curves_clear(&section->curves);
    g_free(section->limits);
    g_free(section);
}

bool tr_section_fits(const tr_section *section, const tr_result *result)
{
    const tr_result *first = section->first;
    bool same = first->table.column_count == result->table.column_count &&
                g_str_equal(first->unit, result->unit) && first->is_estimate == result->is_estimate;
    for (uint32_t i = 0; same && i < first->table.column_count; i++)
        same = g_str_equal(first->table.names[i], result->table.names[i]);
    return same;
}

char *tr_origin_name(tr_row_origin origin)
{
    return origin.is_one_of_several ? g_strdup_printf("%s, frame %u", origin.file, origin.frame)
                                    : g_strdup(origin.file);
}

static const char *region_at(const tr_table *table, size_t row, int32_t column)
{
    const tr_cell cell = column < 0 ? tr_cell_empty() : tr_table_cell(table, row, (uint32_t)column);
    return cell.kind == TR_CELL_TEXT ? cell.text : "";
}

static char *with_frame(const char *region, tr_row_origin origin)
{
    g_autofree char *frame = tr_origin_name(origin);
    return g_strconcat(region, region[0] ? ", " : "", frame, NULL);
}

static void name_frames(tr_section *self)
{
    self->names_frames = true;
    for (uint32_t i = 0; i < self->curves.count; i++) {
        g_autofree char *region = self->curves.labels[i];
        self->curves.labels[i] = with_frame(region, self->first_origin);
    }
}

static void add_points(tr_section *self, const tr_table *table, tr_row_origin origin)
{
    const int32_t roi = tr_table_find(table, "roi"), bin_end = tr_table_find(table, "to");
    g_autofree char *label = NULL;
    for (size_t row = 0; self->value && row < tr_table_row_count(table); row++) {
        const char *region = region_at(table, row, roi);
        const bool starts = row == 0 || !g_str_equal(region, region_at(table, row - 1, roi));
        /* Several rows for a region, such as its peaks, make no curve over the frames. */
        if (!starts && !self->is_curve) {
            self->value = NULL;
            return;
        }
        if (starts) {
            g_autofree char *name = tr_paper_text(region);
            g_free(label);
            label = self->names_frames ? with_frame(name, origin) : g_strdup(name);
        }
        const double value = tr_cell_number(tr_table_cell(table, row, self->value->index));
        const double position = self->is_curve
                                    ? tr_table_number(table, row, (int32_t)self->position->index)
                                    : (double)origin.place;
        tr_report_curves_add(&self->curves, label, (tr_series_point){position, value});
        if (self->is_curve && bin_end >= 0)
            tr_report_curves_add(&self->curves, label,
                                 (tr_series_point){tr_table_number(table, row, bin_end), value});
    }
}

void tr_section_add(tr_section *section, const tr_result *result, tr_row_origin origin)
{
    const tr_table *table = &result->table;
    const int32_t pass = tr_table_find(table, "pass");
    if (section->result_count++ == 0)
        section->first_origin = origin;
    else if (section->is_curve && !section->names_frames)
        name_frames(section);
    section->several_frames |= origin.is_one_of_several;
    add_points(section, table, origin);
    for (size_t row = 0; row < tr_table_row_count(table); row++) {
        const bool fails = tr_table_number(table, row, pass) == 0;
        section->row_count++;
        section->failing_count += fails;
        const uint64_t most_failing = section->is_curve ? MOST_FAILING_POINTS : MOST_FAILING_ROWS;
        if ((section->is_curve || section->row_count > MOST_ROWS) &&
            !(fails && section->failing_count <= most_failing))
            continue;
        for (uint32_t column = 0; column < table->column_count; column++)
            tr_table_add(&section->rows, tr_table_cell(table, row, column));
        g_array_append_val(section->origins, origin);
    }
}
