/* The pixels of a frame that hold no measurement. A format declares them in its frame and delivers
 * the stored samples as they are; the source layer makes the image's masks. */
#pragma once

#include "formats/common/orientation.h"
#include "formats/load_options.h"

#define TR_MAX_NO_DATA_VALUES 2

/* {0} means none. NaN never needs declaring. */
typedef struct {
    uint32_t count;
    double values[TR_MAX_NO_DATA_VALUES]; /* samples as read() delivers them, before any mapping */
    tr_rect area;                         /* no data whatever it holds; in stored coordinates */
    const char *area_name;                /* a static string, as "the microscope's data bar" */
    bool where_transparent;               /* the pixels whose alpha is 0 */
    const tr_mask *kept; /* borrowed; what it does not hold is no data. Only in an upright frame */
} tr_no_data;

static inline bool tr_no_data_is_declared(const tr_no_data *no_data)
{
    return no_data->count > 0 || no_data->where_transparent || no_data->kept ||
           !tr_rect_is_empty(no_data->area);
}

static inline bool tr_no_data_has(const tr_no_data *no_data, double sample)
{
    return (no_data->count > 0 && sample == no_data->values[0]) ||
           (no_data->count > 1 && sample == no_data->values[1]);
}

/* The rest is for the source layer. */

/* What is left of a declaration after the user's options, for samples like `stored`. */
tr_no_data tr_no_data_choose(tr_no_data declared, const tr_load_options *options,
                             const tr_image_info *stored);
void tr_no_data_describe(const tr_no_data *no_data, tr_image_info *info);

/* Gives a new image the masks that it may need. Then any threads mark their own rows, which start
 * at row `first` and are still samples like `stored`. Finishing drops the masks that hold all. */
bool tr_no_data_begin(const tr_no_data *no_data, tr_image *image, tr_error *error);
void tr_no_data_mark(const tr_no_data *no_data, tr_sample stored, tr_image *image, uint32_t first,
                     uint32_t count);
void tr_no_data_finish(const tr_no_data *no_data, tr_orientation orientation, tr_image *image);

/* Gives `displayed` the masks of `stored`, for an orientation that swaps the axes. */
bool tr_no_data_turn(tr_orientation orientation, const tr_image *stored, tr_image *displayed,
                     tr_error *error);
