#include "formats/common/named_axes.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

/* TR_STACK_AXES for a letter that is none of ours. */
static tr_stack_axis axis_of(char letter)
{
    tr_stack_axis axis = 0;
    while (axis < TR_STACK_AXES && tr_stack_axis_names[axis][0] != tolower((unsigned char)letter))
        axis++;
    return axis;
}

bool tr_declare_axes(tr_reader *reader, const char *letters, const uint64_t *sizes, tr_error *error)
{
    tr_axes *axes = &reader->axes;
    const size_t count = strlen(letters);
    uint64_t others = 1, all = 1;
    for (size_t i = 0; i < count; i++) {
        all = tr_product(all, sizes[i]);
        if (axis_of(letters[i]) == TR_STACK_AXES)
            others = tr_product(others, sizes[i]);
        else if (!tr_axes_add(axes, axis_of(letters[i]), sizes[i], error))
            return false;
    }
    if (others == 1 || axes->count == 0)
        return tr_axes_check(axes, reader->frame_count, error);
    if (all != reader->frame_count)
        return tr_fail(error, TR_ERROR_INPUT,
                       "its axes make %" PRIu64 " frames, but it holds %" PRIu32
                       "; --as-stored reads those without axes",
                       all, reader->frame_count);
    if (!tr_axes_list_positions(axes, reader->frame_count, error))
        return false;
    for (uint32_t frame = 0; frame < reader->frame_count; frame++) {
        tr_position *position = &axes->positions[frame];
        for (uint64_t i = count, rest = frame; i-- > 0; rest /= sizes[i])
            if (axis_of(letters[i]) != TR_STACK_AXES)
                position->index[axis_of(letters[i])] = (uint32_t)(rest % sizes[i]);
        position->time_s = tr_time_of_step(axes->interval_s, position->index[TR_STACK_T]);
    }
    return true;
}

double tr_seconds(double time, const char *unit)
{
    /* OME and FITS use the symbols. In ImageJ the unit is whatever its user typed. */
    static const struct {
        const char *names;
        double times, over;
    } units[] = {
        {" s sec secs second seconds ", 1, 1},
        {" ms msec millisecond milliseconds ", 1, 1e3},
        {" us usec µs μs µsec microsecond microseconds ", 1, 1e6},
        {" ns nsec ", 1, 1e9},
        {" ps ", 1, 1e12},
        {" fs ", 1, 1e15},
        {" cs ", 1, 100},
        {" ds ", 1, 10},
        {" ks ", 1e3, 1},
        {" min mins minute minutes ", 60, 1},
        {" h hr hrs hour hours ", 3600, 1},
        {" d day days ", 86400, 1},
    };
    const size_t length = strlen(unit);
    for (size_t i = 0; length > 0 && i < TR_COUNT(units); i++)
        for (const char *at = units[i].names; (at = strstr(at + 1, unit));)
            if (at[-1] == ' ' && at[length] == ' ')
                return tr_time_of_step(time * units[i].times / units[i].over, 1);
    return NAN;
}
