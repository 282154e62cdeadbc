#include "formats/tiff/handle.h"

#include "base/memory.h"
#include "formats/format.h"

#include <stdio.h>
#include <stdlib.h>

static tmsize_t read_bytes(thandle_t user, void *bytes, tmsize_t size)
{
    tr_tiff_handle *handle = user;
    const uint64_t left = handle->input->length - TR_MIN(handle->position, handle->input->length);
    const size_t count = TR_MIN((uint64_t)size, left);
    if (count > 0 &&
        !tr_input_read(handle->input, handle->position, bytes, count, &handle->error)) {
        handle->failed = handle->unreadable = true;
        return 0; /* after -1, libtiff would clear its buffer from one byte before the start */
    }
    handle->position += count;
    return (tmsize_t)count;
}

static tmsize_t refuse_write(thandle_t user, void *bytes, tmsize_t size)
{
    (void)user;
    (void)bytes;
    (void)size;
    return -1;
}

static toff_t seek(thandle_t user, toff_t offset, int whence)
{
    tr_tiff_handle *handle = user;
    const uint64_t origin = whence == SEEK_END ? handle->input->length : handle->position;
    handle->position = offset + (whence == SEEK_SET ? 0 : origin);
    return handle->position;
}

static int close_nothing(thandle_t user)
{
    (void)user;
    return 0;
}

static toff_t input_length(thandle_t user)
{
    return ((const tr_tiff_handle *)user)->input->length;
}

static __attribute__((format(printf, 4, 0))) int
on_error(TIFF *tiff, void *user, const char *module, const char *format, va_list arguments)
{
    (void)tiff;
    (void)module;
    tr_tiff_handle *handle = user;
    char message[256];
    vsnprintf(message, sizeof message, format, arguments);
    message[strcspn(message, "\n")] = '\0';
    if (!handle->failed)
        tr_error_set(&handle->error, TR_ERROR_INPUT,
                     "the TIFF file is damaged or of an unsupported kind: %s", message);
    handle->failed = true;
    return 1;
}

static bool is_harmless(const char *warning)
{
    static const char *const starts[] = {
        "Old-style LZW codes",        "LZWDecode: Strip", /* without its end code */
        "JPEG strip size exceeds",    "The JPEG strip/tile is encoded with progressive",
        "Deprecated and troublesome", "Subsampling",
        "Unexpected version number"};
    for (size_t i = 0; i < TR_COUNT(starts); i++)
        if (strncmp(warning, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

/* Most decoders only warn when they drop data, or fill in for what is missing. */
static __attribute__((format(printf, 4, 0))) int
on_warning(TIFF *tiff, void *user, const char *module, const char *format, va_list arguments)
{
    tr_tiff_handle *handle = user;
    if (handle->decoding && !is_harmless(format))
        on_error(tiff, user, module, format, arguments);
    handle->sizes_guessed |= strstr(format, "\"StripByteCounts\" field, ignoring") != NULL;
    return 1;
}

bool tr_tiff_check(tr_tiff_handle *handle, bool succeeded, tr_error *error)
{
    if (succeeded && !handle->failed)
        return true;
    if (!handle->failed)
        (void)tr_fail_damaged(&handle->error, "TIFF", "its pixels cannot be decoded");
    handle->failed = true;
    *error = handle->error;
    return false;
}

uint16_t tr_tiff_short(TIFF *tiff, uint32_t tag, uint16_t otherwise)
{
    uint16_t value;
    return TIFFGetField(tiff, tag, &value) ? value : otherwise;
}

static void close_handle(tr_tiff_handle *handle)
{
    if (handle->tiff)
        TIFFClose(handle->tiff);
    free(handle);
}

static void choose_output(TIFF *tiff)
{
    const uint16_t compression = tr_tiff_short(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (!TIFFIsCODECConfigured(compression))
        return;
    if (compression == COMPRESSION_JPEG &&
        tr_tiff_short(tiff, TIFFTAG_PHOTOMETRIC, 0) == PHOTOMETRIC_YCBCR)
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    /* For the pages that libtiff renders; see deflate.c. */
    if (tr_tiff_is_deflate(compression))
        TIFFSetField(tiff, TIFFTAG_DEFLATE_SUBCODEC, DEFLATE_SUBCODEC_ZLIB);
    if (compression == COMPRESSION_SGILOG || compression == COMPRESSION_SGILOG24)
        TIFFSetField(tiff, TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);
}

static bool open_handle(tr_tiff_handle *handle, uint64_t directory, tr_error *error)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return tr_fail(error, TR_ERROR_MEMORY, "out of memory");
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, handle);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, handle);
    /* Read only, unmapped, with its strips left whole, and no directory read yet. */
    handle->tiff = TIFFClientOpenExt("TIFF", "rmch", handle, read_bytes, refuse_write, seek,
                                     close_nothing, input_length, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    if (!handle->tiff || !TIFFSetSubDirectory(handle->tiff, directory) || handle->unreadable)
        return tr_tiff_check(handle, false, error);
    choose_output(handle->tiff);
    handle->failed = false; /* what libtiff got over concerned some other tag */
    handle->decoding = true;
    return true;
}

tr_tiff_handle *tr_tiff_borrow(tr_tiff_pool *pool, tr_error *error)
{
    pthread_mutex_lock(&pool->lock);
    tr_tiff_handle *handle = pool->idle;
    if (handle)
        pool->idle = handle->next;
    pthread_mutex_unlock(&pool->lock);
    if (handle)
        return handle;
    handle = tr_alloc(1, sizeof *handle, error);
    if (!handle)
        return NULL;
    handle->input = pool->input;
    if (open_handle(handle, pool->directory, error))
        return handle;
    close_handle(handle);
    return NULL;
}

void tr_tiff_give_back(tr_tiff_pool *pool, tr_tiff_handle *handle)
{
    if (handle->failed) {
        close_handle(handle);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    handle->next = pool->idle;
    pool->idle = handle;
    pthread_mutex_unlock(&pool->lock);
}

void tr_tiff_pool_reset(tr_tiff_pool *pool, uint64_t directory)
{
    while (pool->idle) {
        tr_tiff_handle *handle = pool->idle;
        pool->idle = handle->next;
        close_handle(handle);
    }
    pool->directory = directory;
}
