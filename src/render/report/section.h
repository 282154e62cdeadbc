/* One measurement's part of a report: its results over the frames whose tables are alike. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/limits.h"
#include "render/report/blocks.h"
#include "render/report/curves.h"
#include "render/shown_columns.h"

/* Where a result came from. The name is fit to print, and must outlive the section. */
typedef struct {
    const char *file;
    uint32_t frame;
    bool is_one_of_several; /* of its file's frames */
    uint64_t place; /* along a plot: the frame in the first file, and counted on from there */
} tr_row_origin;

typedef struct {
    const tr_measurement *measurement;
    tr_result *first;
    uint32_t limit_count;
    tr_limit *limits; /* they point into the arguments of `first` */
    size_t shown_count;
    tr_shown_column shown[TR_MAX_COLUMNS];
    uint64_t result_count, row_count, failing_count;
    bool several_frames; /* of one file */

    tr_table rows;   /* those that are printed */
    GArray *origins; /* of tr_row_origin, for each of them */

    /* Each result is a curve of one column over another, or else gives each region a point. */
    bool is_curve;
    bool names_frames; /* in its curves' labels, as it does once there is a second result */
    tr_row_origin first_origin;
    const tr_shown_column *position, *value; /* either may be NULL */
    tr_report_curves curves;
} tr_section;

tr_section *tr_section_new(const tr_measurement *measurement, tr_result *first);
void tr_section_free(tr_section *section);

/* Whether a result has the section's columns, in the same units. */
bool tr_section_fits(const tr_section *section, const tr_result *result);
void tr_section_add(tr_section *section, const tr_result *result, tr_row_origin origin);

static inline bool tr_section_has_limits(const tr_section *section)
{
    return tr_table_find(&section->first->table, "pass") >= 0;
}

static inline const char *tr_section_name_of(const tr_section *section,
                                             const tr_shown_column *column)
{
    return section->first->table.names[column->index];
}

/* The caller frees these two: a frame's name for a reader, and the values of some arguments, with
 * only the last part of any path. */
char *tr_origin_name(tr_row_origin origin);
char *tr_arguments_in_words(const tr_arguments *arguments);

/* Adds its heading, its limits, its plot and its table. The section must outlive the blocks. */
void tr_section_print(tr_section *section, bool several_files, GPtrArray *blocks);
