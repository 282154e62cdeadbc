/* One drawing on white paper, as an SVG, PDF or PNG file. */
#pragma once

#include "base/text.h"
#include "render/draw/plot.h"

/* In every file that is drawn here, so that it is known again. */
#define TR_DRAWN_BY "Drawn by Transect"

/* Paper is laid out in CSS pixels, 96 to the inch. */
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

/* Paper for a PDF of any number of pages, which is appended to `out` as it is finished. */
tr_plot tr_pdf_paper(double width, double height, const char *title, tr_text *out);
bool tr_paper_finish(tr_plot *paper, const tr_text *out, tr_error *error);

/* Whether `path` leads to nothing that could be lost, or to a file that was drawn here. */
bool tr_page_may_replace(const char *path);
