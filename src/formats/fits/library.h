/* What it takes to call CFITSIO safely. Its headers are parsed into `file->Fptr`, which is public,
 * and we check and correct them there, so that we see the very numbers that it will use. */
#pragma once

#include "formats/format.h"

#include <fitsio.h>

#define TR_FITS_BLOCK_BYTES 2880
#define TR_FITS_MOST_AXES 99

/* Held around every call: even a reentrant CFITSIO shares its table of open files and its stack of
 * messages, and its decompressors keep static state. */
void tr_fits_lock(void);
void tr_fits_unlock(void);

/* True for a status of 0. */
bool tr_fits_check(int status, tr_error *error);

/* Refuses a header that would crash CFITSIO, which parses one as soon as it moves there. */
bool tr_fits_check_header(const tr_input *input, uint64_t offset, tr_error *error);

/* Makes a unit current. They count from 1, and must first be visited in order. */
void tr_fits_move(fitsfile *file, int number, int *status);

/* A keyword's value as text, without quotes. False, and empty, if it is missing or has none. */
bool tr_fits_text(fitsfile *file, const char *key, char value[FLEN_VALUE]);

/* Leaves `number` alone if the keyword is missing, and fails if it is no number. */
bool tr_fits_number(fitsfile *file, const char *key, double *number, tr_error *error);
