/* Numbers and users' text, as they are printed on paper. The caller frees each with g_free(). */
#pragma once

#include <glib.h>

/* The decimals that give a finite number this many significant digits. */
int tr_decimals_for(double value, int digits);

/* With that many decimals, or with an exponent if it is very large or very small. NaN is a dash. */
char *tr_paper_number(double value, int decimals);

/* Valid UTF-8 on one line, with \xNN for what is not, and cut short if it would fill a page. */
char *tr_paper_text(const char *text);

/* The same with a capital and a full stop, for a warning. */
char *tr_paper_sentence(const char *text);
