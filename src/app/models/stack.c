#include "app/models/stack.h"

const char *tr_along_name(uint32_t axis)
{
    return axis < TR_STACK_AXES ? tr_stack_axis_names[axis] : "files";
}

bool tr_stack_is_free(const tr_decoded *frame, tr_stack_axis axis)
{
    return axis == TR_ALONG_FILES
               ? frame->image && frame->sequence->count > 1
               : frame->axes.sizes[axis] > 1 && !frame->options.plane.is_fixed[axis];
}

bool tr_stack_has_choice(const tr_decoded *frame)
{
    const bool slices = tr_stack_is_free(frame, TR_STACK_Z),
               times = tr_stack_is_free(frame, TR_STACK_T);
    return (slices && times) || (tr_stack_is_free(frame, TR_STACK_C) &&
                                 (slices || times || tr_stack_is_free(frame, TR_ALONG_FILES)));
}

tr_stack_axis tr_stack_along(const tr_decoded *frame, uint32_t chosen)
{
    const tr_stack_axis order[] = {chosen, TR_STACK_T, TR_STACK_Z, TR_ALONG_FILES, TR_STACK_C};
    for (size_t i = chosen == TR_ALONG_ANY; i < TR_COUNT(order); i++)
        if (tr_stack_is_free(frame, order[i]))
            return order[i];
    return TR_ALONG_FILES;
}

static tr_position position_of(const tr_decoded *frame, uint32_t number)
{
    return tr_axes_position(&frame->axes, MIN(number, frame->frame_count - 1));
}

uint32_t tr_stack_find(const tr_decoded *frame, uint32_t from, tr_stack_axis axis, uint32_t index)
{
    tr_position position = position_of(frame, from);
    position.index[axis] = index;
    return tr_axes_find(&frame->axes, frame->frame_count, position.index);
}

/* The nearest frame from `index` onwards, since a recording may have gaps. */
static uint32_t search(const tr_decoded *frame, uint32_t from, tr_stack_axis axis, uint32_t index,
                       bool forwards)
{
    uint32_t found = frame->frame_count;
    for (; found == frame->frame_count && index < frame->axes.sizes[axis];
         index = forwards ? index + 1 : index - 1)
        found = tr_stack_find(frame, from, axis, index);
    return found;
}

/* Other files are taken to have the axes of this one. */
static uint32_t end_within(const tr_decoded *frame, uint32_t from, tr_stack_axis axis, bool last)
{
    return axis == TR_ALONG_FILES
               ? from
               : search(frame, from, axis, last ? frame->axes.sizes[axis] - 1 : 0, !last);
}

bool tr_stack_step(const tr_decoded *frame, tr_stack_axis axis, tr_place from, bool forwards,
                   tr_place *place)
{
    *place = (tr_place){from.file, frame->frame_count};
    if (axis != TR_ALONG_FILES) {
        const uint32_t index = position_of(frame, from.frame).index[axis];
        place->frame = search(frame, from.frame, axis, forwards ? index + 1 : index - 1, forwards);
    }
    if (place->frame == frame->frame_count)
        *place = (tr_place){forwards ? from.file + 1 : from.file - 1,
                            end_within(frame, from.frame, axis, !forwards)};
    return place->file < frame->sequence->count;
}

tr_place tr_stack_end(const tr_decoded *frame, tr_stack_axis axis, bool last)
{
    const uint32_t plainly = last ? TR_LAST_FRAME : 0;
    return (tr_place){last ? frame->sequence->count - 1 : 0,
                      tr_stack_has_choice(frame) ? end_within(frame, frame->frame, axis, last)
                                                 : plainly};
}

tr_plane tr_stack_plane(const tr_decoded *frame, tr_stack_axis axis)
{
    tr_plane plane = frame->options.plane;
    for (tr_stack_axis each = 0; tr_stack_has_choice(frame) && each < TR_STACK_AXES; each++)
        if (each != axis && tr_stack_is_free(frame, each)) {
            plane.is_fixed[each] = true;
            plane.index[each] = frame->position.index[each];
        }
    return plane;
}
