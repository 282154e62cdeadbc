/* Which channels of an OpenEXR file make the image. A layer is the channels whose names agree up to
 * their last dot. In a file of several parts, names start with the part's and a slash. */
#pragma once

#include "base/error.h"
#include "formats/exr/library.h"

typedef struct {
    tr_exr_channel stored;
    char *name;         /* in full; owned */
    const char *own;    /* the end of `name` that the part knows it by */
    const char *suffix; /* the end of `name` after the layer */
} tr_exr_entry;

typedef struct {
    tr_exr_entry *entries;
    uint32_t count;
} tr_exr_entries;

typedef struct {
    const tr_exr_entry *channels[4];
    uint32_t count;
    bool has_chroma; /* the first three are Y, RY and BY */
    char name[600];  /* as --dataset takes it; empty for the plain channels of the only part */
} tr_exr_layer;

bool tr_exr_entries_add(tr_exr_entries *all, const tr_exr_channel *stored, const char *part_name,
                        const char *name, tr_error *error);
void tr_exr_entries_clear(tr_exr_entries *all);

/* The layer or single channel that is `wanted`. If that is empty: the first RGB or Y that is in no
 * layer, else the only layer of RGB or Y, else the only channel. The error lists the choices. */
bool tr_exr_choose(const tr_exr_entries *all, const char *wanted, tr_exr_layer *chosen,
                   tr_error *error);
