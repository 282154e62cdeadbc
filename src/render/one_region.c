#include "render/one_region.h"

#include "analysis/regions.h"

#include <stdlib.h>

#define COLUMN "roi"

static tr_result *checked(tr_result *result, tr_error *error)
{
    if (tr_table_ok(&result->table, error))
        return result;
    tr_result_unref(result);
    return NULL;
}

static void keep_warnings_of(tr_result *result, uint32_t region)
{
    size_t kept = 0;
    for (size_t i = 0; i < result->warning_count; i++) {
        const tr_warning warning = result->warnings[i];
        if (warning.region == region || warning.region == TR_ALL_REGIONS)
            result->warnings[kept++] = (tr_warning){TR_ALL_REGIONS, warning.text};
        else
            free(warning.text);
    }
    result->warning_count = kept;
}

/* The rows of a region follow each other. */
static size_t find_rows(const tr_table *table, const char *name, size_t *first)
{
    size_t count = 0;
    for (size_t row = tr_table_row_count(table); name && row-- > 0;)
        if (strcmp(tr_table_cell(table, row, 0).text, name) == 0) {
            *first = row;
            count++;
        }
    return count;
}

tr_result *tr_result_of_region(tr_result *result, const char *name, tr_error *error)
{
    const tr_table *table = &result->table;
    if (!result->regions || tr_table_find(table, COLUMN) != 0)
        return tr_result_ref(result);
    size_t first = 0;
    const size_t count = find_rows(table, name, &first);
    if (count == 0) {
        tr_error_set(error, TR_ERROR_INPUT, "the region has no rows");
        return NULL;
    }
    tr_result *own = tr_result_new_like(result, error);
    if (!own)
        return NULL;
    uint32_t region = 0;
    while (strcmp(result->regions->items[region].name, name) != 0)
        region++;
    keep_warnings_of(own, region);
    tr_regions_unref(own->regions);
    own->regions = NULL;
    own->box = result->regions->items[region].box;
    own->companion = tr_result_ref(result->companion);
    own->mask = tr_image_ref(result->mask);
    for (uint32_t column = 1; column < table->column_count; column++) {
        tr_table_add_column(&own->table, table->names[column]);
        own->why_empty[column - 1] = result->why_empty[column];
    }
    own->fails_limits = false;
    for (size_t row = first; row < first + count; row++) {
        for (uint32_t column = 1; column < table->column_count; column++)
            tr_table_add(&own->table, tr_table_cell(table, row, column));
        own->fails_limits |= result->fails_limits && tr_table_get(table, row, "pass") == 0;
    }
    return checked(own, error);
}

tr_result *tr_result_with_region_column(tr_result *result, tr_error *error)
{
    const tr_table *table = &result->table;
    const char *name = tr_string(&result->arguments, &tr_parameter_only_roi);
    if (!name || tr_table_find(table, COLUMN) == 0)
        return tr_result_ref(result);
    tr_result *named = tr_result_new_like(result, error);
    if (!named)
        return NULL;
    tr_table_add_column(&named->table, COLUMN);
    for (uint32_t column = 0; column < table->column_count; column++)
        tr_table_add_column(&named->table, table->names[column]);
    for (size_t row = 0; row < tr_table_row_count(table); row++) {
        tr_table_add(&named->table, tr_cell_text(name));
        for (uint32_t column = 0; column < table->column_count; column++)
            tr_table_add(&named->table, tr_table_cell(table, row, column));
    }
    return checked(named, error);
}
