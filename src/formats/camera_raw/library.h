/* LibRaw's C++ interface behind C functions. Only through it can we watch what a decoder reads,
 * and several of them say nothing when the file ends early or makes no sense to them. */
#pragma once

#include <libraw.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tr_libraw tr_libraw;

/* What is known of a photo so far. */
typedef struct {
    const libraw_data_t *data;
    /* ExposureTime and FNumber as the file has them, or 0. LibRaw prefers their rounded twins. */
    double time_s, f_number;
    bool has_colour_matrix;
    bool is_diagonal; /* Fujifilm's Super CCD, whose rows lie at 45° */
    bool is_float;
    bool is_lossy_dng;
    /* The rest describe the last call. */
    bool is_cut_off;
    bool is_corrupt;
    uint64_t bytes_read;
    uint64_t furthest_read; /* the offset after the last byte that was read */
} tr_libraw_photo;

/* Borrows the bytes, which must have a zero after their end. NULL if memory is short. */
tr_libraw *tr_libraw_new(uint8_t *bytes, size_t length);
void tr_libraw_free(tr_libraw *library);

/* Both return one of LibRaw_errors, and fill `photo` even after a failure. */
int tr_libraw_open(tr_libraw *library, uint32_t shot, tr_libraw_photo *photo);
int tr_libraw_unpack(tr_libraw *library, tr_libraw_photo *photo);

#ifdef __cplusplus
}
#endif
