#include "base/module.h"
#include "render/drawing.h"

TR_MODULE(&tr_linked_drawing);
