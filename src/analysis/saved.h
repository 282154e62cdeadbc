/* An analysis as a file, `*.transect`. docs/analyses.md describes the format. Every version that
 * has been released must go on being read. */
#pragma once

#include "analysis/analysis.h"

#define TR_ANALYSIS_VERSION 1
#define TR_ANALYSIS_SUFFIX "transect"

/* Appends the text of a file that is to be written at `path`, to which its own paths are relative.
 */
bool tr_analysis_print(const tr_analysis *analysis, const char *path, tr_text *out,
                       tr_error *error);

/* Fills an empty analysis from the text of the file at `path`. The files that it names are not
 * read. Anything that is not understood is TR_ERROR_INPUT, and is named. Clear the analysis after a
 * failure too. */
bool tr_analysis_parse(const char *text, const char *path, tr_analysis *analysis, tr_error *error);

/* The same from the file itself. */
bool tr_analysis_read(const char *path, tr_analysis *analysis, tr_error *error);

/* Whether a regular file starts as an analysis does, and as no image can. */
bool tr_looks_like_analysis(const char *path);
