/* The parameters that give regions, and the regions that they come to on an image of some size. */
#pragma once

#include "formats/regions/region_file.h"
#include "model/arguments.h"
#include "model/region.h"

/* The key under which these three keep their order. */
#define TR_REGIONS "regions"
extern const tr_parameter tr_parameter_region, tr_parameter_roi, tr_parameter_rois;

/* Picks some of the regions for one measurement. */
extern const tr_parameter tr_parameter_only_roi;

/* A panel that is seen at an angle. It is an argument of tr_add_outline(), where it may be NULL. */
extern const tr_parameter tr_parameter_corners;

/* Ends in NULL. */
extern const tr_parameter *const tr_region_parameters[];

/* The content of --rois: ImageJ's regions or labels, or else the regions of a saved analysis. */
typedef struct {
    tr_region_file *file;
    tr_arguments saved;
} tr_rois;

/* A name stands for one region, or for all those of a grid or a set of points. */
typedef struct {
    char *name;
    uint32_t first, count;
    bool is_group; /* and so owns its name */
} tr_region_name;

/* Immutable, and reference-counted. There is at least one region. */
typedef struct {
    tr_regions *regions;
    bool named;   /* false for the whole image, and for one --region alone */
    tr_rect box;  /* holds them all; it may be empty */
    tr_text note; /* what the user must be told of the files that they came from, or empty */
    uint32_t name_count;
    tr_region_name *names; /* sorted */
    atomic_uint references;
} tr_region_set;

/* The arguments' files must have been loaded. A name used twice is TR_ERROR_USAGE. */
tr_region_set *tr_region_set_new(const tr_arguments *arguments, tr_rect bounds, tr_error *error);

/* Both accept NULL. */
tr_region_set *tr_region_set_ref(tr_region_set *set);
void tr_region_set_unref(tr_region_set *set);

/* NULL, with TR_ERROR_USAGE, if no region has the name. */
const tr_region_name *tr_region_set_find(const tr_region_set *set, const char *name,
                                         tr_error *error);

/* The rising indices of the regions that --only-roi picks, or of all, for the caller to free. */
uint32_t *tr_region_set_choose(const tr_region_set *set, const tr_arguments *arguments,
                               uint32_t *count, tr_error *error);

/* A `check` for a parameter whose value is an outline. */
bool tr_check_outline(const tr_argument *argument, tr_text *tidy, tr_error *error);

/* Appends the regions of such an argument. */
bool tr_add_outline(const tr_argument *argument, const tr_argument *corners, const char *name,
                    tr_rect bounds, tr_regions *regions, tr_error *error);
