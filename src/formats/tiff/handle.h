/* libtiff handles on one directory. A handle decodes for one thread at a time, so a pool lends
 * them. */
#pragma once

#include "formats/common/input.h"

#include <pthread.h>
#include <tiffio.h>

typedef struct tr_tiff_handle {
    TIFF *tiff;
    const tr_input *input;
    uint64_t position;
    bool failed;        /* libtiff reported an error, or warned that it made pixels up */
    bool unreadable;    /* a read failed, which libtiff may take for a tag that it can do without */
    bool decoding;      /* the directory has been read */
    bool sizes_guessed; /* the strips' byte counts did not fit the image, so libtiff made its own */
    tr_error error;
    struct tr_tiff_handle *next;
} tr_tiff_handle;

typedef struct {
    const tr_input *input;
    uint64_t directory;
    pthread_mutex_t lock;
    tr_tiff_handle *idle;
} tr_tiff_pool;

/* Closes the idle handles and turns to another directory. None may be out on loan. */
void tr_tiff_pool_reset(tr_tiff_pool *pool, uint64_t directory);

/* A handle that gives RGB for JPEG's YCbCr and floats for LogLuv. Give it back when done. */
tr_tiff_handle *tr_tiff_borrow(tr_tiff_pool *pool, tr_error *error);
void tr_tiff_give_back(tr_tiff_pool *pool, tr_tiff_handle *handle);

/* True if a call `succeeded` and libtiff had no complaint; otherwise fills `error`. */
bool tr_tiff_check(tr_tiff_handle *handle, bool succeeded, tr_error *error);

/* A tag of one 16-bit value, or `otherwise` if it is missing. */
uint16_t tr_tiff_short(TIFF *tiff, uint32_t tag, uint16_t otherwise);

static inline bool tr_tiff_is_deflate(uint16_t compression)
{
    return compression == COMPRESSION_DEFLATE || compression == COMPRESSION_ADOBE_DEFLATE;
}
