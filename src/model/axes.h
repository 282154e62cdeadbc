/* What the frames of a stack are: channels (c), slices (z) and times (t). A frame keeps its number
 * in the file's order, and has a position along each axis that the file declares. */
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef enum {
    TR_STACK_C,
    TR_STACK_Z,
    TR_STACK_T,
    TR_STACK_AXES,
} tr_stack_axis;

/* "c", "z" and "t". */
extern const char *const tr_stack_axis_names[TR_STACK_AXES];

/* Where a frame is. {0} is a frame of which nothing is declared. */
typedef struct {
    bool has_index, has_time;
    uint32_t index[TR_STACK_AXES]; /* from 0, and 0 along an axis that the file does not have */
    double time_s;                 /* NaN for a frame that has none, in a file whose others have */
} tr_position;

/* {0} declares nothing. */
typedef struct {
    uint32_t count;
    tr_stack_axis order[TR_STACK_AXES]; /* the one that changes slowest first, as in NumPy */
    uint32_t sizes[TR_STACK_AXES];      /* by tr_stack_axis; 0 for one that is not declared */
    double interval_s;      /* from one t to the next, or without axes one frame; 0 if unknown */
    tr_position *positions; /* owned: one for each frame, or NULL if the above say it all */
    const char *note;       /* a static string for the notes, or NULL */
} tr_axes;

/* The axes that the user has fixed, and where. {0} fixes none. */
typedef struct {
    bool is_fixed[TR_STACK_AXES];
    uint32_t index[TR_STACK_AXES];
} tr_plane;

static inline bool tr_plane_is_set(const tr_plane *plane)
{
    return plane->is_fixed[TR_STACK_C] || plane->is_fixed[TR_STACK_Z] ||
           plane->is_fixed[TR_STACK_T];
}

/* From and to text such as "c=1,z=0". */
#define TR_AXES_TEXT_SIZE 48
bool tr_plane_parse(const char *text, tr_plane *plane);
const char *tr_plane_print(const tr_plane *plane, char text[TR_AXES_TEXT_SIZE]);

/* The time after so many intervals, to 15 digits, so that three times 0.1 is 0.3. */
double tr_time_of_step(double interval_s, uint32_t step);

/* Declares the next axis, which changes faster than those before it. Refuses one that is empty, or
 * is declared twice. */
bool tr_axes_add(tr_axes *axes, tr_stack_axis axis, uint64_t size, tr_error *error);

/* Refuses axes whose sizes do not multiply to the number of frames. */
bool tr_axes_check(const tr_axes *axes, uint32_t frame_count, tr_error *error);

/* For timestamps, or frames in no regular order: fills `positions` by the axes and the interval,
 * for the caller to change. */
bool tr_axes_list_positions(tr_axes *axes, uint32_t frame_count, tr_error *error);

/* The copy owns its own positions. Clear it after a failure too. */
bool tr_axes_copy(const tr_axes *axes, uint32_t frame_count, tr_axes *copy, tr_error *error);

/* Leaves {0}. */
void tr_axes_clear(tr_axes *axes);

/* The frame must be one of the file's. */
tr_position tr_axes_position(const tr_axes *axes, uint32_t frame);

/* The first frame at this c, z and t, or `frame_count` if there is none. */
uint32_t tr_axes_find(const tr_axes *axes, uint32_t frame_count,
                      const uint32_t index[TR_STACK_AXES]);

/* The axes in the file's order, as "t=2 z=3 c=2". */
const char *tr_axes_print(const tr_axes *axes, char text[TR_AXES_TEXT_SIZE]);
