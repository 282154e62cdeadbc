/* One state of the document: the analysis that a file would hold, and what else undo brings back.
 * The functions that change it never fail on the spot. The first failure stays in `error`, and
 * tr_document_commit() then refuses the whole draft. */
#pragma once

#include "analysis/analysis.h"
#include "render/selection.h"

/* The window's own measurements, which are no part of the analysis and follow the selected region.
 * They have arguments like any other. */
#define TR_PROFILE "(profile)"
#define TR_NORMAL "(normal)"
#define TR_STATS "(stats)"
#define TR_HISTOGRAM "(histogram)"

/* This stands for all the measurements that read a profile's curve. What is set here (line, width,
 * radial, axis or dips) is set in each of them, and in any that is added later. */
#define TR_CURVES "(curves)"

typedef struct {
    tr_analysis analysis;
    tr_analysis own; /* the measurements above */
    tr_crosshair crosshair;
    char *selected; /* a region's name; NULL for none, and "" until the first has been found */
    tr_error error;
} tr_revision;

/* Of a copy of an analysis, which may be {0}. The caller clears these two. */
tr_revision tr_revision_of(const tr_analysis *analysis);
tr_revision tr_revision_copy(const tr_revision *revision);
void tr_revision_clear(tr_revision *revision);

/* Fills an empty analysis with what a file is to hold: the revision's, and any of the window's own
 * measurements without which something would be lost, or nothing measured. Clear it after a failure
 * too. */
bool tr_revision_to_analysis(const tr_revision *revision, tr_analysis *analysis, tr_error *error);

/* Whether it is no more than looking at an image leaves behind: one rectangle, a channel, and
 * measurements as they come. */
bool tr_is_only_viewing(const tr_analysis *analysis);

/* Whether they are the same, but for which region is selected. */
bool tr_revision_equal(const tr_revision *a, const tr_revision *b);

/* Names every region, unless there is only one --region, and refuses what contradicts itself. */
bool tr_revision_finish(tr_revision *revision, tr_error *error);

/* The measurement of that name, or else the analysis's first of that operation, or NULL. */
tr_measurement *tr_revision_find(const tr_revision *revision, const char *name);

/* The analysis's first `stats` of all the shared regions, with or without --summary; or NULL. */
const tr_measurement *tr_revision_table(const tr_revision *revision, bool summary);

/* Makes arguments those of a summary over the rows of a `stats`, which may be NULL. */
void tr_summary_arguments(const tr_measurement *rows, tr_arguments *arguments, tr_error *error);

/* Below, `measurement` is a name as above, or NULL for the shared arguments, and `name` is a
 * parameter's. These two give NULL if there is no such thing. */
const tr_parameter *tr_revision_parameter(const tr_revision *revision, const char *measurement,
                                          const char *name);
const tr_argument *tr_revision_argument(const tr_revision *revision, const char *measurement,
                                        const char *name);

/* NULL clears the argument, as does its default. One that may be repeated is added. */
void tr_revision_set(tr_revision *revision, const char *measurement, const char *name,
                     const char *text);
void tr_revision_set_numbers(tr_revision *revision, const char *measurement, const char *name,
                             const double *numbers, size_t count);

/* Returns the new measurement's name, or NULL. */
const char *tr_revision_add(tr_revision *revision, const tr_operation *operation);
void tr_revision_remove(tr_revision *revision, const char *measurement);

/* Puts a region with this outline, as --roi takes it, in the place of the argument `old`, and
 * selects it. With no `old` it is added, with no `outline` the old one is removed, and with no
 * `name` it is numbered. */
void tr_revision_put_region(tr_revision *revision, const tr_argument *old, const char *name,
                            const char *outline);

/* The line, rings or crosshair, and the selected region if it is a rectangle. Setting one with no
 * rectangle removes a lone --region, but only deselects a named region. */
tr_selection tr_revision_selection(const tr_revision *revision);
void tr_revision_select(tr_revision *revision, const tr_selection *selection);

/* Whether tables have a column `roi` with these arguments. */
bool tr_has_named_regions(const tr_arguments *arguments);

/* Whether they have a dark frame or a flat field. */
bool tr_is_corrected(const tr_arguments *arguments);

/* Whether it takes a profile, and so follows the line, the rings and the crosshair. */
bool tr_reads_profile(const tr_operation *operation);

/* The line or the rings that arguments give. Of a path, it is the first stretch. */
tr_shape tr_shape_of(const tr_arguments *arguments);
