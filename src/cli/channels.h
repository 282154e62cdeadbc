/* What `--plot rgb` measures. The window's export of every frame comes through here too. */
#pragma once

#include "analysis/engine.h"

/* As tr_analyse() of a profile, with the means of red, green and blue as three more columns. */
tr_result *tr_analyse_with_channels(tr_engine *engine, tr_image *image, const tr_request *request,
                                    tr_progress *progress, tr_error *error);
