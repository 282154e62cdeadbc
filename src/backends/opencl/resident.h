/* What a device keeps from job to job: images, correction planes, masks and lists of regions. Each
 * is uploaded once, and stays for as long as someone else references it and there is room. */
#pragma once

#include "backends/opencl/context.h"

/* The part of a resident that fits one buffer. */
typedef struct {
    tr_cl_rows rows;
    cl_mem buffer; /* NULL until needed, and again once evicted */
} tr_cl_band;

/* The calls for the reference-counted type that a resident stands for. */
typedef struct {
    void (*ref)(void *owner);
    void (*unref)(void *owner);
    uint32_t (*references)(const void *owner);
    /* Calls tr_cl_resident_add_band for each band in turn. */
    bool (*cut)(const tr_cl_device *device, tr_cl_resident *resident, tr_error *error);
} tr_cl_resident_kind;

/* Defines the kind `name` for a type that has type_ref, type_unref and a member `references`. */
#define TR_CL_RESIDENT_KIND(name, type, cut)                                                       \
    static void name##_ref(void *owner)                                                            \
    {                                                                                              \
        type##_ref(owner);                                                                         \
    }                                                                                              \
    static void name##_unref(void *owner)                                                          \
    {                                                                                              \
        type##_unref(owner);                                                                       \
    }                                                                                              \
    static uint32_t name##_references(const void *owner)                                           \
    {                                                                                              \
        return atomic_load(&((const type *)owner)->references);                                    \
    }                                                                                              \
    const tr_cl_resident_kind name = {name##_ref, name##_unref, name##_references, cut}

struct tr_cl_resident {
    tr_cl_resident *next, *next_on_any_device;
    const tr_cl_resident_kind *kind;
    void *owner;
    void *made; /* what `cut` got from tr_alloc_pages(), or NULL; freed with the resident */
    tr_cl_band *bands;
    uint32_t band_count;
    uint32_t top,
        band_rows;    /* of a plane: the image row of its first row, and the rows in a band */
    bool in_use;      /* by the current pass */
    uint32_t current; /* the band that the pass last asked for */
};

/* Begins a pass: nothing is in use any more, and what only devices still reference is dropped. */
void tr_cl_residents_sweep(tr_cl_device *device);
void tr_cl_residents_drop_all(tr_cl_device *device);

/* Finds or makes the resident for `owner`, which stays until the next pass. Nothing is sent yet. */
tr_cl_resident *tr_cl_resident_use(tr_cl_device *device, const tr_cl_resident_kind *kind,
                                   void *owner, tr_error *error);
bool tr_cl_resident_add_band(tr_cl_resident *resident, tr_cl_rows rows, tr_error *error);

/* A band's buffer, sent now if it is not there. Valid until another of its bands is asked for. */
cl_mem tr_cl_resident_band(tr_cl_device *device, tr_cl_resident *resident, uint32_t band,
                           const tr_progress *progress, tr_error *error);

/* The most bytes in a band of pixels, and in a band of a mask or of regions. */
uint64_t tr_cl_pixel_band_bytes(const tr_cl_device *device);
uint64_t tr_cl_shape_band_bytes(const tr_cl_device *device);
