/* What an unpacked raw photo says of its sensor and its exposure. */
#pragma once

#include "formats/camera_raw/library.h"
#include "formats/format.h"
#include "formats/tiff/raw_photo.h"

tr_exposure tr_camera_exposure(const tr_libraw_photo *photo);

/* The levels and colours of the image as it is stored. */
tr_sensor tr_camera_sensor(const tr_libraw_photo *photo, const tr_dng_layout *dng);

/* Declares all of that, with the mosaic and the orientation, and notes it. */
void tr_camera_declare(const tr_libraw_photo *photo, const tr_dng_layout *dng, tr_frame *frame);
