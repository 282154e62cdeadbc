/* All that the window asks of a frame: the document's measurements, and its own among them. */
#pragma once

#include "app/models/decoded.h"
#include "app/models/document.h"

/* The window's own that follow from those in revision.h. */
#define TR_ROW_PROFILE "(row profile)" /* when the profile does not give the rows too */
#define TR_NORMAL_COLUMNS "(normal columns)"
#define TR_NORMAL_ROWS "(normal rows)"
#define TR_PERIODS "(periods)" /* while there is a spectrum */

/* For the Regions table, unless the document has such measurements. */
#define TR_REGION_ROWS "(regions)"
#define TR_REGION_SUMMARY "(region summary)"

/* Every region's profiles, while they are overlaid. */
#define TR_REGION_COLUMN_PROFILES "(column profiles)"
#define TR_REGION_ROW_PROFILES "(row profiles)"

/* Whether a sample is at full scale, in red or grey, in green and in blue. */
extern const char *const tr_clipping_tests[3];

/* What is measured only while it is shown. */
typedef enum {
    TR_WANT_STATS = 1 << 0,    /* and the histogram */
    TR_WANT_CHANNELS = 1 << 1, /* the profile has red, green and blue */
    TR_WANT_NORMAL_CURVES = 1 << 2,
    TR_WANT_REGION_PROFILES = 1 << 3,
    TR_WANT_EXPORT = 1 << 4, /* the statistics too, for an export that waits */
} tr_wanted;

/* Whether the frame, or the {0} that stands for none, was read as the document says. */
bool tr_is_read_as_asked(TrDocument *document, const tr_decoded *frame);

/* Fills an empty analysis with flattened measurements, in the order in which they are to run. The
 * frame may be {0}. Clear the analysis after a failure too. */
bool tr_question_make(TrDocument *document, const tr_decoded *frame, tr_wanted wanted,
                      tr_analysis *question, tr_error *error);

/* Fills an empty analysis with the one measurement for the plot over time: the Regions table's if
 * regions have names, and otherwise `profile --axis frames`. */
bool tr_question_over_frames(TrDocument *document, const tr_decoded *frame, tr_analysis *question,
                             tr_error *error);
