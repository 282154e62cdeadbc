/* OpenEXR's C++ interface takes memory for whatever size an attribute claims. Its C core compares
 * each with the file's length, so that reads the headers first. */
#pragma once

#include "formats/common/input.h"

bool tr_exr_check_headers(const tr_input *input, tr_error *error);
