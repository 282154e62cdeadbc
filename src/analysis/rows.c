#include "analysis/rows.h"

#include "analysis/limits.h"
#include "analysis/reading.h"
#include "analysis/table_parameters.h"
#include "analysis/units.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Notes that the rows of the regions up to `region` start at `row`, unless they have begun. */
static bool start_at(tr_rows_gathering *all, uint32_t region, size_t row, tr_error *error)
{
    if (!all->starts &&
        !(all->starts = tr_alloc(all->set->regions->count + 1, sizeof *all->starts, error)))
        return false;
    while (all->started <= region)
        all->starts[all->started++] = row;
    return true;
}

static void move_cells(tr_table *table, tr_table *part)
{
    const bool out_of_memory = table->out_of_memory || part->out_of_memory;
    if (table->column_count == 0) {
        *table = *part;
        *part = (tr_table){0};
    }
    for (size_t i = 0; i < part->cell_count; i++)
        tr_table_add(table, part->cells[i]);
    table->out_of_memory |= out_of_memory;
}

/* What only a result of one region can have. */
static void move_details(tr_result *result, tr_result *part)
{
    memcpy(result->why_empty, part->why_empty, sizeof part->why_empty);
    result->arguments = part->arguments;
    result->companion = part->companion;
    result->mask = part->mask;
    result->image = part->image;
    result->sources = part->sources;
    result->source_centres = part->source_centres;
    part->arguments = (tr_arguments){0};
    part->companion = NULL;
    part->mask = part->image = NULL;
    part->sources = NULL;
    part->source_centres = NULL;
}

static void take(tr_rows_gathering *all, uint32_t region, tr_result *part)
{
    for (const tr_warning *each = part->warnings; each < part->warnings + part->warning_count;
         each++)
        tr_result_warn_of(all->result, each->region == TR_ALL_REGIONS ? region : each->region, "%s",
                          each->text);
    move_cells(&all->result->table, &part->table);
    tr_result_copy_curves(all->result, region, part);
    if (all->run->chosen_count == 1)
        move_details(all->result, part);
    tr_result_unref(part);
}

bool tr_rows_add_region(tr_rows_gathering *all, uint32_t region, tr_result *part, tr_error *error)
{
    if (!part)
        return false;
    const size_t row = tr_table_row_count(&all->result->table);
    take(all, region, part);
    return start_at(all, region, row, error);
}

bool tr_rows_add_all(tr_rows_gathering *all, tr_result *part, bool pooled, tr_error *error)
{
    take(all, TR_ALL_REGIONS, part);
    for (uint32_t row = 0; !pooled && row < all->run->chosen_count; row++)
        if (!start_at(all, all->run->chosen[row], row, error))
            return false;
    return true;
}

/* A region without pixels still gets a row, so that its limits fail and are not passed over. */
static void add_empty_row(tr_table *table)
{
    for (uint32_t column = 0; column < table->column_count; column++) {
        const char *name = table->names[column];
        const bool zero = strcmp(name, "count") == 0 || strcmp(name, "sum") == 0;
        tr_table_add(table, zero ? tr_cell_unsigned(0) : tr_cell_empty());
    }
}

static bool add_empty_rows(tr_rows_gathering *all, const bool *chosen, tr_error *error)
{
    tr_table *old = &all->result->table, table = {.column_count = old->column_count};
    memcpy(table.names, old->names, sizeof table.names);
    for (uint32_t region = 0; region <= all->set->regions->count; region++) {
        const size_t first = all->starts[region] * old->column_count;
        all->starts[region] = tr_table_row_count(&table);
        if (region == all->set->regions->count)
            break;
        for (size_t i = first; i < all->starts[region + 1] * old->column_count; i++)
            tr_table_add(&table, old->cells[i]);
        if (chosen[region] && all->set->regions->items[region].area == 0)
            add_empty_row(&table);
    }
    tr_table_clear(old);
    *old = table;
    return tr_table_ok(old, error);
}

static void add_to_list(tr_text *list, const char *text)
{
    tr_text_printf(list, "%s%s", list->length && text[0] ? "; " : "", text);
}

/* Each region's own warnings, and after them those that concern all the rows. */
static tr_text *list_warnings(const tr_rows_gathering *all, tr_error *error)
{
    const tr_result *result = all->result;
    const uint32_t count = all->set->regions->count;
    tr_text *lists = tr_alloc(count + 1, sizeof *lists, error);
    for (size_t i = 0; lists && i < result->warning_count; i++) {
        const tr_warning *warning = &result->warnings[i];
        if (all->starts && warning->region != TR_ALL_REGIONS) {
            add_to_list(&lists[warning->region], warning->text);
            continue;
        }
        tr_text_append(&lists[count], lists[count].length ? "; " : "");
        tr_result_print_warning(result, i, &lists[count]);
    }
    for (uint32_t region = 0; lists && lists[count].data && region < count; region++)
        add_to_list(&lists[region], lists[count].data);
    return lists;
}

/* `passes` and `warnings` are NULL unless their columns are wanted. */
static void widen(tr_rows_gathering *all, const bool *passes, const tr_text *warnings)
{
    tr_result *result = all->result;
    tr_table *old = &result->table, table = {0};
    const bool named = all->set->named && all->starts;
    if (named)
        tr_table_add_column(&table, "roi");
    for (uint32_t column = 0; column < old->column_count; column++)
        tr_table_add_column(&table, old->names[column]);
    if (passes)
        tr_table_add_column(&table, "pass");
    if (warnings)
        tr_table_add_column(&table, "warnings");
    tr_table_reserve(&table, tr_table_row_count(old));
    uint32_t region = all->starts ? 0 : all->set->regions->count;
    for (size_t row = 0, rows = tr_table_row_count(old); row < rows; row++) {
        while (all->starts && row >= all->starts[region + 1])
            region++;
        if (named)
            tr_table_add(&table, tr_cell_text(all->set->regions->items[region].name));
        for (uint32_t column = 0; column < old->column_count; column++)
            tr_table_add(&table, tr_table_cell(old, row, column));
        if (passes)
            tr_table_add(&table, tr_cell_boolean(passes[row]));
        if (warnings)
            tr_table_add(&table, tr_cell_text(warnings[region].data));
        result->fails_limits |= passes && !passes[row];
    }
    memmove(result->why_empty + named, result->why_empty, old->column_count * sizeof(char *));
    result->why_empty[0] = named ? NULL : result->why_empty[0];
    tr_table_clear(old);
    *old = table;
    /* It would lack the new columns, and so differ from what a command prints for its axis. Only
     * its region's name can be put back later. */
    if (passes || warnings) {
        tr_result_unref(result->companion);
        result->companion = NULL;
    }
}

static bool judge_and_widen(tr_rows_gathering *all, const bool *chosen, tr_error *error)
{
    const tr_arguments *arguments = all->run->arguments;
    const tr_table *table = &all->result->table;
    const size_t rows = tr_table_row_count(table);
    bool *passes = NULL;
    tr_text *warnings = NULL;
    bool done = !tr_given(arguments, &tr_parameter_limit) ||
                ((passes = tr_alloc(rows, sizeof *passes, error)) &&
                 tr_apply_limits(arguments, table, all->set, all->starts, chosen,
                                 memset(passes, true, rows), error));
    done = done &&
           (!tr_given(arguments, &tr_parameter_warnings) || (warnings = list_warnings(all, error)));
    if (done && (passes || warnings || (all->set->named && all->starts)))
        widen(all, passes, warnings);
    for (uint32_t i = 0; warnings && i <= all->set->regions->count; i++) {
        done = done && tr_text_ok(&warnings[i], error);
        tr_text_clear(&warnings[i]);
    }
    free(warnings);
    free(passes);
    return done && tr_table_ok(table, error);
}

static bool add_unit(tr_table *old, const char *unit, tr_error *error)
{
    tr_table table = {.column_count = old->column_count, .out_of_memory = old->out_of_memory};
    memcpy(table.names, old->names, sizeof table.names);
    tr_table_add_column(&table, "unit");
    tr_table_reserve(&table, tr_table_row_count(old));
    for (size_t row = 0, rows = tr_table_row_count(old); row < rows; row++) {
        for (uint32_t column = 0; column < old->column_count; column++)
            tr_table_add(&table, tr_table_cell(old, row, column));
        tr_table_add(&table, tr_cell_text(unit));
    }
    tr_table_clear(old);
    *old = table;
    return tr_table_ok(old, error);
}

/* A unit that only the file declares is left off a table that holds no values. */
static bool wants_unit(const tr_run *run, const tr_operation *operation)
{
    bool wanted = tr_given(run->arguments, &tr_parameter_unit) ||
                  tr_given(run->arguments, &tr_parameter_luminance);
    for (const tr_column *column = tr_operation_columns(operation, run->arguments); column->name;
         column++)
        wanted = wanted || strstr(column->unit, "value");
    return wanted && run->unit[0];
}

static bool add_units(tr_rows_gathering *all, const tr_operation *operation, tr_error *error)
{
    tr_result *companion = all->result->companion;
    return !wants_unit(all->run, operation) ||
           (add_unit(&all->result->table, all->run->unit, error) &&
            (!companion || add_unit(&companion->table, all->run->unit, error)));
}

bool tr_rows_finish(tr_rows_gathering *all, const tr_operation *operation, tr_error *error)
{
    const tr_regions *regions = all->set->regions;
    const tr_table *table = &all->result->table;
    /* No region had pixels, so the columns are still to be named. */
    if (table->column_count == 0) {
        tr_result *blank = tr_operation_begin(operation, all->run, error);
        if (!tr_rows_add_region(all, 0, blank, error))
            return false;
    }
    bool *chosen = tr_alloc(regions->count, sizeof *chosen, error);
    const bool each_region =
        operation->run || tr_operation_accumulates(operation, all->run->arguments);
    bool any_empty = false;
    for (uint32_t i = 0; chosen && i < all->run->chosen_count; i++) {
        chosen[all->run->chosen[i]] = true;
        any_empty |= regions->items[all->run->chosen[i]].area == 0;
    }
    const bool done =
        chosen && tr_table_ok(table, error) &&
        (!all->starts || start_at(all, regions->count, tr_table_row_count(table), error)) &&
        (!each_region || !any_empty || add_empty_rows(all, chosen, error)) &&
        add_units(all, operation, error) && judge_and_widen(all, chosen, error);
    free(chosen);
    return done;
}

void tr_rows_clear(tr_rows_gathering *all)
{
    free(all->starts);
}
