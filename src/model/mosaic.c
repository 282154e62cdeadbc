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

uint64_t tr_sites_count(tr_sites sites, tr_rect area)
{
    uint64_t count = 0;
    for (uint32_t down = 0; down < 2; down++)
        for (uint32_t across = 0; across < 2; across++)
            if (tr_sites_hold(sites, (uint32_t)area.x + across, (uint32_t)area.y + down))
                count += (uint64_t)((area.width + 1 - across) / 2) * ((area.height + 1 - down) / 2);
    return count;
}
