#include "render/drawing.h"

#include "render/draw/picture_page.h"
#include "render/report/reporter.h"

const tr_drawing tr_linked_drawing = {
    .may_replace = tr_page_may_replace,
    .write_picture = tr_picture_page_write,
    .reporter_new = tr_reporter_new,
    .add_frame = tr_reporter_add_frame,
    .add_accumulated = tr_reporter_add_accumulated,
    .add_file = tr_reporter_add_file,
    .add_picture = tr_reporter_add_picture,
    .write_report = tr_reporter_write,
    .reporter_free = tr_reporter_free,
};
