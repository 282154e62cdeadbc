/* A camera's frames as a format, so that a camera can stand wherever a file can. */
#pragma once

#include "formats/format.h"
#include "sources/cameras/camera.h"

/* With a camera's path it opens that camera, and its frames are those that come next, which can be
 * read once and in order. Otherwise the input is one tr_camera_frame. */
extern const tr_format tr_format_camera;
