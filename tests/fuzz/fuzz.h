/* What the parts of the fuzz target share. */
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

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

/* "roi", "zip" or "outline" if that is how the data starts, else NULL. */
const char *region_format_of(const uint8_t *data, size_t size);

/* `data` is of one of those formats, and has a zero after its end. */
void read_regions(const uint8_t *data, size_t size);

/* "analysis" or "options" if that is how the data starts, else NULL. */
const char *analysis_format_of(const uint8_t *data, size_t size);

/* `text` is of one of those formats, and may be changed. */
void read_analysis(char *text);

/* Whether the data is a compressed chunk of HDF5, behind the prefix that read_chunk() needs. */
bool is_chunk(const uint8_t *data, size_t size);
void read_chunk(const uint8_t *data, size_t size);
