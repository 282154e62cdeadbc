/* Which of the session's results the plots are of. Private to plots.c. */
#pragma once

#include "app/plot/plots.h"

/* Asks the session for what the settings need, and takes the results that it has. */
void tr_plots_follow(tr_plots *plots);
void tr_plots_drop_measured(tr_plots *plots);
