/* What map makers and instruments declare in a page's private tags. Each of these adds to a frame
 * whose layout has been read, and leaves a page of another kind alone. A pixel size replaces the
 * frame's. */
#pragma once

#include "formats/tiff/layout.h"
#include "formats/tiff/tags.h"

/* gdal.c: the no-data value, what unwritten tiles hold, and the values' scale, offset and unit. */
bool tr_tiff_declare_gdal(const tr_tiff_tags *tags, tr_tiff_layout *layout, tr_reader *reader,
                          tr_error *error);

/* geotiff.c: the size of a pixel on the ground. */
bool tr_tiff_declare_geotiff(const tr_tiff_tags *tags, tr_image_info *info, tr_error *error);

/* instruments.c: FEI's and Zeiss's electron microscopes, and Dectris's Pilatus detectors. */
bool tr_tiff_declare_instrument(const tr_tiff_tags *tags, tr_reader *reader, tr_error *error);
