/* The image as it is on screen, with its overlays, as a file. */
#pragma once

#include "app/models/session.h"
#include "base/text.h"

/* Appends a PNG of the visible part of the image, at twice the canvas's size. */
bool tr_picture_png(const TrSession *session, tr_text *out, tr_error *error);
