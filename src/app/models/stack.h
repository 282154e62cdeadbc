/* Moving along the channels, slices and times of an open frame's file. */
#pragma once

#include "app/models/decoded.h"

/* In place of an axis: from file to file with every axis fixed, and no choice yet. */
#define TR_ALONG_FILES TR_STACK_AXES
#define TR_ALONG_ANY (TR_STACK_AXES + 1)

/* "c", "z", "t", or else "files". */
const char *tr_along_name(uint32_t axis);

/* Whether there is more than one place along it, and no plane fixes it. */
bool tr_stack_is_free(const tr_decoded *frame, tr_stack_axis axis);

/* Whether going through the frames in their order would mix two axes, or channels with files. */
bool tr_stack_has_choice(const tr_decoded *frame);

/* The chosen axis if it is free; or else the first that is of time, slice, files and channel. */
tr_stack_axis tr_stack_along(const tr_decoded *frame, uint32_t chosen);

/* The frame that lies at `index` along one axis, and as `from` does along the others. It is the
 * count of frames if there is none. */
uint32_t tr_stack_find(const tr_decoded *frame, uint32_t from, tr_stack_axis axis, uint32_t index);

/* The next place along an axis, which goes on in the next file. False at either end. */
bool tr_stack_step(const tr_decoded *frame, tr_stack_axis axis, tr_place from, bool forwards,
                   tr_place *place);

/* The first or the last place along an axis, among all the files. */
tr_place tr_stack_end(const tr_decoded *frame, tr_stack_axis axis, bool last);

/* The frame's own plane, with the other axes fixed where the frame is. */
tr_plane tr_stack_plane(const tr_decoded *frame, tr_stack_axis axis);
