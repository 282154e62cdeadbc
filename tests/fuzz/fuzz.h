/* What the parts of the fuzz target share. */
#pragma once

#include "sources/source.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void require(bool condition, const char *promise)
{
    if (condition)
        return;
    fprintf(stderr, "broken promise: %s\n", promise);
    abort();
}

static inline void require_message(const tr_error *error)
{
    require(error->kind != TR_ERROR_NONE && error->message[0], "a failure has a message");
}

/* A copy with nothing after its end, so that reading one byte too many is noticed. */
static inline uint8_t *exact_copy(const uint8_t *data, size_t size)
{
    uint8_t *copy = malloc(size); /* NOLINT(clang-analyzer-optin.portability.UnixAPI) */
    require(copy != NULL, "there is memory for the input");
    return memcpy(copy, data, size);
}

/* The name of the format that the data would be read as. */
const char *image_format_of(const uint8_t *data, size_t size);

/* Opens the data as an image file, and reads its header and some of its frames. */
void read_image_file(const uint8_t *data, size_t size, const tr_load_options *options);

/* Each gives the data to one parser, and aborts if that breaks a promise. The data has a zero after
 * its end, and may be changed. */
typedef void fuzz_target(uint8_t *data, size_t size);
fuzz_target fuzz_image, fuzz_region_file, fuzz_outline, fuzz_analysis, fuzz_options, fuzz_chunk,
    fuzz_hdf5_recipe, fuzz_camera_frame, fuzz_named_columns, fuzz_pin, fuzz_log, fuzz_old_output;
