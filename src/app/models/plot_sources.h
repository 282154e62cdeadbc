/* Which results the plots are of. Private to plots.c. */
#pragma once

#include "app/models/plots.h"

/* Asks for what the settings need, and takes the results that there are. */
void tr_plots_gather(TrPlots *plots);
