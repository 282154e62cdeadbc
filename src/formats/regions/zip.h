/* The files in a zip archive. */
#pragma once

#include "formats/common/input.h"

typedef struct {
    /* Names are as stored, with their folders. */
    bool (*wants)(const char *name);
    bool (*take)(void *context, const char *name, const uint8_t *bytes, size_t length,
                 tr_error *error);
    void *context;
    uint64_t most_bytes; /* in all the wanted files, unpacked; under 2 GiB */
} tr_zip_reader;

/* Unpacks each wanted file in turn, checks it, and lends it to `take`. An error about one of them
 * starts with its name. An archive beyond the limit is refused before any is unpacked. */
bool tr_zip_read(const tr_input *input, const tr_zip_reader *reader, tr_error *error);
