/* The operations that take a profile on the device, and then measure its curve. */
#include "operations/operations.h"

#include "operations/curve_answers.h"
#include "operations/moments.h"

static bool answer(tr_device *device, const tr_job *job, const tr_result *profile,
                   tr_result *result, tr_error *error)
{
    result->request.axis = profile->request.axis;
    result->request.shape = profile->request.shape;
    for (uint32_t i = 0; i < profile->warning_count; i++)
        tr_result_warn(result, "%s", profile->warnings[i]);
    return tr_answer_profile(device, job, profile, result, error);
}

bool tr_run_answer(tr_device *device, const tr_job *job, tr_result *result, tr_error *error)
{
    if (result->request.axis == TR_AXIS_FRAMES)
        return tr_fail(error, TR_ERROR_USAGE, "a profile over frames cannot be measured");
    tr_result *profile = tr_result_new(&result->request, error);
    if (!profile)
        return false;
    profile->request.spread = false;
    const bool done =
        tr_run_profile(device, job, profile, error) && answer(device, job, profile, result, error);
    tr_result_unref(profile);
    return done && (result->request.op == TR_OP_CURSORS ||
                    tr_warn_of_clipping(device, job, &result->request.shape, result, error));
}
