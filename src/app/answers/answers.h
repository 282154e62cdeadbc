/* The measurements that the Measure menu turns on. Those of a profile all read the same one: the
 * line or the rings if there are any, and otherwise the columns or the rows. */
#pragma once

#include "app/state/view.h"
#include "app/wording.h"

void tr_answers_toggle(TrView *view, tr_measure measure);
void tr_answers_use_rows(TrSession *session, bool rows);
void tr_answers_use_dips(TrSession *session, bool dips);

/* The profile that they read, or NULL. */
const tr_result *tr_answers_profile(const TrSession *session);

/* The answer, if there is one and it is of this kind of profile. */
const tr_result *tr_answer_for(const TrSession *session, tr_measure measure,
                               const tr_result *profile);

/* Moves one cursor; or puts both at the thirds of the profile. */
void tr_answers_move_cursor(TrSession *session, uint32_t cursor, double position);
void tr_answers_spread_cursors(TrSession *session);

/* A length from a result's table: in the scale's unit if it has that column too, else in pixels. */
double tr_answer_length(const tr_result *result, size_t row, const char *column);
const char *tr_answer_unit(const tr_result *result);

/* Five digits and a unit, which may be "". */
tr_words tr_say_figure(double value, const char *unit);
