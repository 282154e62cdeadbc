/* Any file may come compressed with gzip, as .fits.gz does. */
#pragma once

#include "formats/common/input.h"

/* Replaces the input with its contents, if it is a gzip file. */
bool tr_gunzip(tr_input *input, tr_progress *progress, tr_error *error);
