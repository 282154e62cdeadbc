#include "sources/plane.h"

#include "base/memory.h"
#include "base/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static bool check_plane(const tr_plane *plane, const tr_axes *axes, tr_error *error)
{
    char text[TR_AXES_TEXT_SIZE];
    if (axes->count == 0)
        return tr_fail(error, TR_ERROR_INPUT,
                       "it declares no axes for --plane to fix; choose a frame with --frame");
    for (tr_stack_axis axis = 0; axis < TR_STACK_AXES; axis++)
        if (plane->is_fixed[axis] && plane->index[axis] >= axes->sizes[axis])
            return tr_fail(error, TR_ERROR_INPUT,
                           "it has no plane %s=%" PRIu32
                           ": the sizes of its axes are %s, and each is counted from 0",
                           tr_stack_axis_names[axis], plane->index[axis],
                           tr_axes_print(axes, text));
    return true;
}

static bool is_in_plane(const tr_plane *plane, const tr_position *position)
{
    for (tr_stack_axis axis = 0; axis < TR_STACK_AXES; axis++)
        if (plane->is_fixed[axis] && plane->index[axis] != position->index[axis])
            return false;
    return position->has_index;
}

uint32_t *tr_keep_plane(const tr_plane *plane, tr_axes *axes, uint32_t *frame_count,
                        tr_error *error)
{
    if (!check_plane(plane, axes, error) || !tr_axes_list_positions(axes, *frame_count, error))
        return NULL;
    uint32_t *frames = tr_alloc(*frame_count, sizeof *frames, error);
    if (!frames)
        return NULL;
    uint32_t kept = 0;
    for (uint32_t frame = 0; frame < *frame_count; frame++)
        if (is_in_plane(plane, &axes->positions[frame])) {
            axes->positions[kept] = axes->positions[frame];
            frames[kept++] = frame;
        }
    *frame_count = kept;
    if (kept > 0)
        return frames;
    free(frames);
    tr_error_set(error, TR_ERROR_INPUT,
                 "none of its frames is in that plane, which may be in another file of the set");
    return NULL;
}

void tr_note_axes(const tr_axes *axes, uint32_t frame, tr_image_info *info)
{
    char text[TR_AXES_TEXT_SIZE], number[TR_NUMBER_SIZE];
    const tr_position position = tr_axes_position(axes, frame);
    if (axes->count > 0)
        tr_image_info_add_note(info, "axes of sizes %s", tr_axes_print(axes, text));
    if (axes->interval_s > 0)
        tr_image_info_add_note(info, "time step %s s", tr_format_double(axes->interval_s, number));
    else if (position.has_time && !isnan(position.time_s))
        tr_image_info_add_note(info, "timestamp %s s", tr_format_double(position.time_s, number));
    if (axes->note)
        tr_image_info_add_note(info, "%s", axes->note);
}
