/* A false-colour picture on paper, with its legend, its contours and its regions. */
#pragma once

#include "render/draw/page.h"
#include "render/false_colour.h"

/* The picture, the legend and the key to its marks. The picture must outlive the page. */
tr_page tr_picture_page(const tr_false_colour *picture);

/* Appends that with a title above it and the warnings below, as tr_page_write() does. */
bool tr_picture_page_write(const tr_false_colour *picture, const char *title, const char *name,
                           tr_text *out, tr_error *error);
