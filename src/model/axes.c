#include "model/axes.h"

#include "base/memory.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const tr_stack_axis_names[TR_STACK_AXES] = {"c", "z", "t"};

bool tr_plane_parse(const char *text, tr_plane *plane)
{
    *plane = (tr_plane){0};
    do {
        text += strspn(text, " ");
        tr_stack_axis axis = 0;
        while (axis < TR_STACK_AXES && tr_stack_axis_names[axis][0] != tolower((uint8_t)text[0]))
            axis++;
        if (axis == TR_STACK_AXES || plane->is_fixed[axis] || text[1] != '=' ||
            !isdigit((uint8_t)text[2]))
            return false;
        char *end;
        const unsigned long long index = strtoull(text + 2, &end, 10);
        if (index > INT32_MAX)
            return false;
        plane->is_fixed[axis] = true;
        plane->index[axis] = (uint32_t)index;
        text = end;
    } while (*text++ == ',');
    return text[-1] == '\0';
}

const char *tr_plane_print(const tr_plane *plane, char text[TR_AXES_TEXT_SIZE])
{
    text[0] = '\0';
    for (tr_stack_axis axis = 0; axis < TR_STACK_AXES; axis++) {
        const size_t used = strlen(text);
        if (plane->is_fixed[axis])
            snprintf(text + used, TR_AXES_TEXT_SIZE - used, "%s%s=%" PRIu32, used ? "," : "",
                     tr_stack_axis_names[axis], plane->index[axis]);
    }
    return text;
}

double tr_time_of_step(double interval_s, uint32_t step)
{
    const double time = interval_s * step;
    /* Larger powers of ten are not exact, and would add an error of their own. */
    const double digits = 14 - floor(log10(fabs(time)));
    return digits >= 0 && digits <= 22 ? round(time * pow(10, digits)) / pow(10, digits) : time;
}

bool tr_axes_add(tr_axes *axes, tr_stack_axis axis, uint64_t size, tr_error *error)
{
    if (axes->sizes[axis] > 0)
        return tr_fail(error, TR_ERROR_INPUT, "it declares the axis %s twice",
                       tr_stack_axis_names[axis]);
    if (size == 0 || size > INT32_MAX)
        return tr_fail(error, TR_ERROR_INPUT, "it declares an axis %s of size %" PRIu64,
                       tr_stack_axis_names[axis], size);
    axes->order[axes->count++] = axis;
    axes->sizes[axis] = (uint32_t)size;
    return true;
}

bool tr_axes_check(const tr_axes *axes, uint32_t frame_count, tr_error *error)
{
    double product = 1;
    for (uint32_t i = 0; i < axes->count; i++)
        product *= axes->sizes[axes->order[i]];
    char text[TR_AXES_TEXT_SIZE];
    return axes->count == 0 || product == frame_count ||
           tr_fail(error, TR_ERROR_INPUT,
                   "its axes (%s) make %.0f frames, but it holds %" PRIu32
                   "; --as-stored reads those without axes",
                   tr_axes_print(axes, text), product, frame_count);
}

bool tr_axes_list_positions(tr_axes *axes, uint32_t frame_count, tr_error *error)
{
    tr_position *positions = tr_alloc(frame_count, sizeof *positions, error);
    if (!positions)
        return false;
    for (uint32_t frame = 0; frame < frame_count; frame++)
        positions[frame] = tr_axes_position(axes, frame);
    free(axes->positions);
    axes->positions = positions;
    return true;
}

bool tr_axes_copy(const tr_axes *axes, uint32_t frame_count, tr_axes *copy, tr_error *error)
{
    *copy = *axes;
    if (!axes->positions)
        return true;
    copy->positions = tr_alloc(frame_count, sizeof *copy->positions, error);
    if (copy->positions)
        memcpy(copy->positions, axes->positions, frame_count * sizeof *copy->positions);
    return copy->positions != NULL;
}

void tr_axes_clear(tr_axes *axes)
{
    free(axes->positions);
    *axes = (tr_axes){0};
}

tr_position tr_axes_position(const tr_axes *axes, uint32_t frame)
{
    if (axes->positions)
        return axes->positions[frame];
    tr_position position = {.has_index = axes->count > 0, .has_time = axes->interval_s > 0};
    for (uint32_t i = axes->count, rest = frame; i-- > 0;) {
        const tr_stack_axis axis = axes->order[i];
        position.index[axis] = rest % axes->sizes[axis];
        rest /= axes->sizes[axis];
    }
    position.time_s =
        tr_time_of_step(axes->interval_s, position.has_index ? position.index[TR_STACK_T] : frame);
    return position;
}

uint32_t tr_axes_find(const tr_axes *axes, uint32_t frame_count,
                      const uint32_t index[TR_STACK_AXES])
{
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        const tr_position position = tr_axes_position(axes, frame);
        if (position.has_index && memcmp(position.index, index, sizeof position.index) == 0)
            return frame;
    }
    return frame_count;
}

const char *tr_axes_print(const tr_axes *axes, char text[TR_AXES_TEXT_SIZE])
{
    text[0] = '\0';
    for (uint32_t i = 0; i < axes->count; i++) {
        const size_t used = strlen(text);
        snprintf(text + used, TR_AXES_TEXT_SIZE - used, "%s%s=%" PRIu32, used ? " " : "",
                 tr_stack_axis_names[axes->order[i]], axes->sizes[axes->order[i]]);
    }
    return text;
}
