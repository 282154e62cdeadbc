/* The keywords of a FITS unit as rows of a header. */
#pragma once

#include "formats/fits/library.h"

/* It leaves that unit current. */
void tr_fits_add_header(fitsfile *file, int number, tr_table *header, int *status);
