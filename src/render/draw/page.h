/* One drawing on white paper, as an SVG, PDF or PNG file. */
#pragma once

#include "base/text.h"
#include "render/draw/plot.h"

/* Paper is laid out in CSS pixels, 96 to the inch. This is one of them in a PDF's points. */
#define TR_POINTS (72 / 96.0)

typedef struct {
    double width, height;
    double dots; /* a PNG's pixels to a unit */
    /* `paper` has the theme, and its area is the whole page. */
    void (*draw)(const tr_plot *paper, const void *context);
    const void *context;
} tr_page;

/* For laying things out before there is a page: it measures text, and draws nowhere. The caller
 * destroys its `cr`. */
tr_plot tr_scratch_paper(void);

/* Appends the file that the name's ending asks for. */
bool tr_page_write(const tr_page *page, const char *name, tr_text *out, tr_error *error);
