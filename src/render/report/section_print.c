/* A section as blocks. */
#include "render/report/section.h"

#include "render/draw/result_chart.h"
#include "render/draw/words.h"
#include "render/report/section_limits.h"

#define DIGITS 4
#define MOST_DIGITS 7
#define MOST_VALUES 12
#define CHART_HEIGHT 260.0

static char *heading_of(const tr_section *section)
{
    const tr_operation *operation = section->measurement->operation;
    g_autofree char *name = tr_paper_text(section->measurement->name);
    return g_str_equal(name, operation->name) ? g_strdup(operation->title)
                                              : g_strdup_printf("%s: %s", operation->title, name);
}

char *tr_arguments_in_words(const tr_arguments *arguments)
{
    g_autoptr(GString) all = g_string_new("");
    for (uint32_t i = 0; i < MIN(arguments->count, MOST_VALUES); i++) {
        const tr_argument *each = arguments->items[i];
        g_autofree char *file = tr_argument_is_file(each) ? g_path_get_basename(each->text) : NULL;
        const bool is_switch = each->parameter->kind == TR_PARAMETER_SWITCH;
        g_string_append_printf(all, "%s%s%s%s", i ? "; " : "", each->name ? each->name : "",
                               each->name ? " = " : "",
                               is_switch ? (each->numbers[0] != 0 ? "yes" : "no")
                               : file    ? file
                                         : each->text);
    }
    if (arguments->count > MOST_VALUES)
        g_string_append_printf(all, "; and %u more", arguments->count - MOST_VALUES);
    return tr_paper_text(all->str);
}

static char *title_of(const tr_shown_column *column, const char *before_unit, const char *after)
{
    g_autofree char *title = tr_paper_text(column->title);
    g_autofree char *unit = tr_paper_text(column->unit);
    return g_strconcat(title, unit[0] ? before_unit : NULL, unit, after, NULL);
}

/* A column's numbers share their decimals, unless the smallest would then say too little. */
static int decimals_of(const tr_table *rows, uint32_t column)
{
    double least = INFINITY, most = 0;
    bool whole = true;
    for (size_t row = 0; row < tr_table_row_count(rows); row++) {
        const double size = fabs(tr_cell_number(tr_table_cell(rows, row, column)));
        least = size > 0 ? fmin(least, size) : least;
        most = fmax(most, size);
        whole = whole && (isnan(size) || size == floor(size));
    }
    return whole ? 0 : MIN(tr_decimals_for(least, DIGITS), tr_decimals_for(most, MOST_DIGITS));
}

static char *cell_text(const tr_section *self, size_t row, const tr_shown_column *column,
                       int decimals)
{
    const tr_cell cell = tr_table_cell(&self->rows, row, column->index);
    if (cell.kind == TR_CELL_TEXT)
        return tr_paper_text(cell.text);
    if (cell.kind == TR_CELL_BOOLEAN)
        return g_strdup(cell.boolean ? "yes" : "no");
    if (cell.kind == TR_CELL_INTEGER)
        return g_strdup_printf("%" G_GINT64_FORMAT, cell.integer);
    if (cell.kind == TR_CELL_UNSIGNED)
        return g_strdup_printf("%" G_GUINT64_FORMAT, cell.unsigned_integer);
    const double value = tr_cell_number(cell);
    const double error = tr_table_number(&self->rows, row, column->error_index);
    decimals = value == floor(value) ? decimals : MAX(decimals, tr_decimals_for(value, 2));
    char *text = tr_paper_number(value, decimals);
    for (int more = 1; more < 17 && !tr_section_is_faithful(self, column, value, text); more++) {
        g_free(text);
        text = tr_paper_number(value, decimals + more);
    }
    if (isnan(error))
        return text;
    g_autofree char *number = text;
    g_autofree char *doubt = tr_paper_number(error, tr_decimals_for(error, 2));
    return g_strconcat(number, " ± ", doubt, NULL);
}

/* The warnings have a place of their own, and the verdict a word. */
static bool is_printed(const tr_section *self, const tr_shown_column *column)
{
    return !g_str_equal(tr_section_name_of(self, column), "pass") &&
           !g_str_equal(tr_section_name_of(self, column), "warnings");
}

/* In a long table these would crowd out what is read, so they stay only if they are judged. */
static bool is_tabulated(const tr_section *self, const tr_shown_column *column)
{
    static const char *const details[] = {"sum", "min_x", "min_y", "max_x", "max_y", NULL};
    const bool is_detail = g_str_equal(self->first->command, "stats") &&
                           g_strv_contains(details, tr_section_name_of(self, column));
    return is_printed(self, column) && (!is_detail || tr_section_judges(self, column->index));
}

static bool is_region(const tr_section *self, const tr_shown_column *column)
{
    return g_str_equal(tr_section_name_of(self, column), "roi");
}

/* One row goes down the page, where there is room to say what each number is. */
static void print_list(const tr_section *self, GPtrArray *blocks)
{
    tr_block *table = tr_table_block_new(false);
    tr_block_add_column(table, (tr_block_column){TR_CELLS_TEXT, 150, true});
    tr_block_add_column(table, (tr_block_column){TR_CELLS_NUMBER, 0, true});
    tr_block_add_column(table, (tr_block_column){TR_CELLS_TEXT, 0, true});
    tr_block_add_column(table, (tr_block_column){TR_CELLS_NOTE, 390, true});
    bool outside[TR_MAX_COLUMNS];
    tr_section_find_outside(self, 0, outside);
    for (const tr_shown_column *each = self->shown; each < self->shown + self->shown_count;
         each++) {
        if (!is_printed(self, each))
            continue;
        const bool fails = outside[each->index];
        const char *why = each->why_empty;
        tr_block_add_cell(table, tr_paper_text(is_region(self, each) ? "Region" : each->title),
                          fails);
        tr_block_add_cell(table, cell_text(self, 0, each, decimals_of(&self->rows, each->index)),
                          fails);
        tr_block_add_cell(table, tr_paper_text(each->unit), fails);
        tr_block_add_cell(table,
                          g_strdup(fails        ? "Outside its limits."
                                   : why        ? why
                                   : each->help ? each->help
                                                : ""),
                          fails);
    }
    tr_blocks_add_table(blocks, table);
}

/* In a list, such as of peaks, the first number is what tells the rows of a frame apart. */
static bool names_row(const tr_section *self, const tr_shown_column *column)
{
    return !g_str_equal(self->first->command, "stats") && self->row_count > self->result_count &&
           column == self->shown + is_region(self, self->shown);
}

static void add_heading(tr_block *table, GPtrArray *titles, char *title, tr_cell_style style,
                        bool repeated)
{
    tr_block_add_column(table, (tr_block_column){.style = style, .repeated = repeated});
    g_ptr_array_add(titles, title);
}

static void print_rows(const tr_section *self, bool several_files, GPtrArray *blocks)
{
    tr_block *table = tr_table_block_new(true);
    g_autoptr(GPtrArray) titles = g_ptr_array_new();
    const tr_shown_column *end = self->shown + self->shown_count;
    int decimals[TR_MAX_COLUMNS];
    bool tabulated[TR_MAX_COLUMNS];
    if (several_files)
        add_heading(table, titles, g_strdup("File"), TR_CELLS_TEXT, true);
    if (self->several_frames)
        add_heading(table, titles, g_strdup("Frame"), TR_CELLS_NUMBER, true);
    for (const tr_shown_column *each = self->shown; each < end; each++) {
        const bool text = tr_table_cell(&self->rows, 0, each->index).kind == TR_CELL_TEXT;
        decimals[each->index] = decimals_of(&self->rows, each->index);
        tabulated[each->index] = is_tabulated(self, each);
        if (is_region(self, each))
            add_heading(table, titles, g_strdup("Region"), TR_CELLS_TEXT, true);
        else if (tabulated[each->index])
            add_heading(table, titles, title_of(each, "\n", ""),
                        text ? TR_CELLS_TEXT : TR_CELLS_NUMBER, names_row(self, each));
    }
    if (tr_section_has_limits(self))
        add_heading(table, titles, g_strdup("Verdict"), TR_CELLS_NUMBER, true);
    for (guint i = 0; i < titles->len; i++)
        tr_block_add_cell(table, titles->pdata[i], false);

    for (size_t row = 0; row < tr_table_row_count(&self->rows); row++) {
        const tr_row_origin *origin = &g_array_index(self->origins, tr_row_origin, row);
        const bool fails = tr_section_row_fails(self, row);
        bool outside[TR_MAX_COLUMNS];
        tr_section_find_outside(self, row, outside);
        if (several_files)
            tr_block_add_cell(table, g_strdup(origin->file), false);
        if (self->several_frames)
            tr_block_add_cell(table, g_strdup_printf("%u", origin->frame), false);
        for (const tr_shown_column *each = self->shown; each < end; each++)
            if (tabulated[each->index])
                tr_block_add_cell(table, cell_text(self, row, each, decimals[each->index]),
                                  outside[each->index]);
        if (tr_section_has_limits(self))
            tr_block_add_cell(table, g_strdup(fails ? "Fail" : "Pass"), fails);
    }
    tr_blocks_add_table(blocks, table);
}

static void print_settings(const tr_section *self, GPtrArray *blocks)
{
    const tr_syntax syntax = tr_measurement_syntax(self->measurement->operation);
    GString *text = g_string_new("");
    for (const char *key = NULL; (key = tr_syntax_next_key(&syntax, key));) {
        const tr_arguments own = tr_arguments_of(&self->measurement->arguments, key);
        if (own.count == 0 || g_str_equal(key, self->measurement->name) ||
            g_str_equal(key, tr_parameter_limit.name))
            continue;
        g_autofree char *values = tr_arguments_in_words(&own);
        g_string_append_printf(text, "%s%s: %s", text->len ? " · " : "", key, values);
    }
    const tr_measurement *own = self->measurement;
    if (tr_operation_accumulates(own->operation, &own->arguments) &&
        !tr_operation_instead_of_frames(own->operation, &own->arguments))
        g_string_append_printf(text, "%sThe frames are taken together.", text->len ? " · " : "");
    if (self->first->is_estimate)
        g_string_append_printf(text, "%sThe luminance is an estimate.", text->len ? " · " : "");
    if (text->len)
        tr_blocks_add(blocks, TR_BLOCK_NOTE, g_string_free(text, FALSE));
    else
        g_string_free(text, TRUE);
}

static void print_plot(tr_section *self, bool several_files, GPtrArray *blocks)
{
    tr_report_curves *curves = &self->curves;
    if (!self->value || curves->count == 0 || (!self->is_curve && self->result_count < 3))
        return;
    const bool bins =
        self->is_curve && g_str_equal(tr_section_name_of(self, self->position), "from");
    tr_shown_column position = self->is_curve ? *self->position : (tr_shown_column){0};
    position.title = bins             ? "Value"
                     : self->is_curve ? position.title
                     : several_files  ? "Image"
                                      : "Frame";
    g_free(curves->position_title);
    g_free(curves->value_title);
    curves->position_title = title_of(&position, " (", ")");
    curves->value_title = title_of(self->value, " (", ")");
    curves->whole_positions = !self->is_curve || g_str_equal(position.unit, "px");
    g_autofree char *along = g_strdup(curves->position_title);
    along[0] = g_ascii_tolower(along[0]);
    g_autofree char *rest =
        g_strdup_printf(" Only the first %d curves are drawn.", TR_MAX_REPORT_CURVES);
    tr_blocks_add_figure(blocks, tr_report_curves_page(curves),
                         g_strconcat(curves->value_title, " against ", along, ".",
                                     curves->is_partial ? rest : NULL, NULL));
}

static void draw_chart(const tr_plot *paper, const void *context)
{
    const tr_section *self = context;
    tr_draw_result_chart(paper->cr, &paper->theme, (tr_point){paper->width, paper->height},
                         self->measurement->operation->chart, self->first, NULL);
}

/* An operation's own chart is of one result, so it would misrepresent several. */
static void print_chart(const tr_section *self, GPtrArray *blocks)
{
    if (self->result_count == 1 && self->first->curve_count > 0 && !self->is_curve)
        tr_blocks_add_figure(blocks, (tr_page){TR_REPORT_WIDTH, CHART_HEIGHT, 1, draw_chart, self},
                             g_strconcat(self->measurement->operation->chart, ".", NULL));
}

void tr_section_print(tr_section *section, bool several_files, GPtrArray *blocks)
{
    const size_t printed = tr_table_row_count(&section->rows);
    tr_blocks_add(blocks, TR_BLOCK_HEADING, heading_of(section));
    print_settings(section, blocks);
    tr_section_print_limits(section, blocks);
    print_plot(section, several_files, blocks);
    print_chart(section, blocks);
    if (section->row_count == 0)
        tr_blocks_add(blocks, TR_BLOCK_TEXT, g_strdup("Nothing was found."));
    else if (printed == 1 && section->row_count == 1 && section->result_count == 1 &&
             !several_files)
        print_list(section, blocks);
    else if (printed > 0)
        print_rows(section, several_files, blocks);
    if (printed > 0 && printed < section->row_count)
        tr_blocks_add(blocks, TR_BLOCK_NOTE,
                      g_strdup_printf(
                          "The table has %zu of the %" G_GUINT64_FORMAT " rows: %s.%s", printed,
                          section->row_count,
                          section->is_curve ? "the first that are outside their limits"
                          : section->failing_count
                              ? "the first, and later ones that are outside their limits"
                              : "the first",
                          tr_section_has_limits(section) ? " The verdict rests on them all." : ""));
}
