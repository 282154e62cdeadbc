#include "model/request.h"

const char *const tr_axis_names[] = {"", "columns", "rows", "frames", NULL};
const char *const tr_surface_names[] = {"auto", "map", "height", NULL};
