/* OpenEXR's C++ interface behind C functions. Its C interfaces cut floats to halves, or lack DWA
 * and luminance-chroma. Each call opens the file anew, so any number may run at once. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The file, and whoever wants to hear of it. A callback that returns false ends the call. */
typedef struct {
    void *context;
    bool (*read)(void *context, uint64_t offset, void *bytes, size_t length);
    /* Called unless a callback was the cause of the failure. */
    void (*failed)(void *context, bool out_of_memory, const char *message);
} tr_exr_file;

typedef struct {
    int32_t index;
    int32_t left, top, right, bottom; /* the data window, with its last column and row */
    uint32_t chunk_rows;
    bool is_deep;
    bool has_chromaticities;
    float chromaticities[8]; /* x and y of red, green, blue and white */
    float white_luminance;   /* 0 if there is none */
} tr_exr_part;

typedef struct {
    tr_exr_part part;
    uint32_t bits;
    bool is_integer;
    bool is_subsampled;
} tr_exr_channel;

/* In a file of one part, the library looks up the first chunk of a run of rows and assumes that the
 * others follow it. Unless they do, a result would depend on where the bands begin. */
bool tr_exr_check_offsets(const tr_exr_file *file);

/* Visits every channel of every part. `part_name` is empty in a file of one part. */
bool tr_exr_list_channels(const tr_exr_file *file,
                          bool (*visit)(void *context, const tr_exr_channel *channel,
                                        const char *part_name, const char *name));

/* Visits a part's attributes that are text or numbers, with `text` NULL for numbers. */
bool tr_exr_list_attributes(const tr_exr_file *file, int32_t part,
                            void (*visit)(void *context, const char *name, const char *text,
                                          const double *numbers, size_t count));

typedef struct {
    tr_exr_part part;
    const char *names[4];
    uint32_t channels;
    bool as_integers;         /* uint32_t in place of float */
    const char *chroma_layer; /* if not NULL, RGB(A) is made from this layer's Y, RY and BY */
} tr_exr_image;

/* Writes interleaved rows, counted from the top of the data window. */
bool tr_exr_read_rows(const tr_exr_file *file, const tr_exr_image *image, uint32_t first,
                      uint32_t count, void *samples);

#ifdef __cplusplus
}
#endif
