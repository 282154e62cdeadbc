/* Which tool goes with which shape. */
#pragma once

#include "app/canvas/tools.h"

/* Details of the view's `changed`, by which a panel is asked to take the keyboard. */
#define TR_TYPE_THE_SHAPE "changed::typing-shape"
#define TR_TYPE_THE_SCALE "changed::typing-scale"
#define TR_TYPE_THE_LENGTH "changed::typing-length"

/* What the view's tool draws; TR_SELECTION_NONE if it draws no shape. */
tr_selection_kind tr_current_tool_shape(const TrSession *session);

/* Changes to the tool that can take hold of the shape, if there is a shape. */
void tr_choose_tool_for_shape(TrSession *session);

/* Of the line or the whole path, with pixels of this size; 0 if there is neither. */
double tr_line_length(const TrSession *session, double x_size, double y_size);
