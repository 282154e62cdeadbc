/* What files are called. A name never decides how a file is read, only whether it is offered. */
#pragma once

#include "base/path.h"

#define TR_IMAGE_SUFFIXES                                                                          \
    "png jpg jpeg jpe jfif tif tiff btf tf8 stk lsm gel svs fits fit fts fz fits.gz bmp dib tga "  \
    "gif hdr pbm pgm ppm pnm pfm npy webp exr h5 hdf5 nxs nx5 "                                    \
    "dng nef nrw cr2 cr3 crw arw sr2 raf orf rw2 pef srw iiq 3fr mrw"
#define TR_VIDEO_SUFFIXES "mp4 m4v mov mkv webm avi"
#define TR_MATRIX_SUFFIXES "txt csv tsv dat"
#define TR_DUMP_SUFFIXES "raw bin dat img gray y"
