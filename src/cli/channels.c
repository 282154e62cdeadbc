#include "cli/channels.h"

#include "render/rgb_profile.h"

tr_result *tr_analyse_with_channels(tr_engine *engine, tr_image *image, const tr_request *request,
                                    tr_progress *progress, tr_error *error)
{
    tr_result *profile = tr_analyse(engine, image, request, progress, error);
    if (!profile)
        return NULL;
    tr_result *channels[3] = {0};
    tr_request each = profile->request;
    each.spread = false;
    bool done = true;
    for (uint32_t i = 0; done && i < TR_COUNT(channels); i++) {
        each.values.channel = TR_CHANNEL_RED + i;
        channels[i] = tr_analyse(engine, image, &each, progress, error);
        done = channels[i] != NULL;
    }
    tr_result *result = done ? tr_result_with_channels(profile, channels, error) : NULL;
    for (uint32_t i = 0; i < TR_COUNT(channels); i++)
        tr_result_unref(channels[i]);
    tr_result_unref(profile);
    return result;
}
