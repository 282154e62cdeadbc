/* The image as it is on screen, with its overlays, as a file. */
#pragma once

#include "app/state/view.h"
#include "base/text.h"

/* Appends a PNG of the visible part of the image, at twice the canvas's size. */
bool tr_picture_png(const TrView *view, tr_text *out, tr_error *error);
