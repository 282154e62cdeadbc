#include "model/mosaic.h"

#include <strings.h>

const char *tr_mosaic_name(tr_mosaic mosaic)
{
    static const char *const names[] = {"", "RGGB", "GRBG", "GBRG", "BGGR"};
    return names[mosaic];
}

tr_mosaic tr_mosaic_from_name(const char *name)
{
    for (tr_mosaic mosaic = TR_MOSAIC_RGGB; mosaic <= TR_MOSAIC_BGGR; mosaic++)
        if (strcasecmp(name, tr_mosaic_name(mosaic)) == 0)
            return mosaic;
    return TR_MOSAIC_NONE;
}
