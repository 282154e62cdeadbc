/* The pixels of a frame that hold no measurement. A format declares them in its frame and delivers
 * the stored samples as they are; the source layer makes the image's masks. */
#pragma once

#include "model/image.h"

#define TR_MAX_NO_DATA_VALUES 2

/* {0} means none. NaN never needs declaring. */
typedef struct {
    uint32_t count;
    double values[TR_MAX_NO_DATA_VALUES]; /* samples as read() delivers them, before any mapping */
    tr_rect area;                         /* no data whatever it holds; in stored coordinates */
    const char *area_name;                /* a static string, as "the microscope's data bar" */
} tr_no_data;
