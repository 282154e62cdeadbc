/* Each kind of profile, run as a user's request is, against the speed of only reading. */
#include "lab/experiments/experiments.h"

#include "analysis/reading.h"
#include "analysis/skipping.h"
#include "lab/product.h"
#include "operations/operations.h"
#include "operations/profile.h"

#include <stdlib.h>

static bool run_profile(tr_lab_trial *trial, tr_error *error)
{
    trial->measurement.operation = &tr_operation_profile;
    return tr_lab_evaluate(trial, &trial->measurement, error);
}

static bool give(tr_lab_trial *trial, const tr_parameter *parameter, double number, tr_error *error)
{
    return tr_arguments_set(&trial->measurement.arguments, parameter, &number, 1, error);
}

/* As if from a file. It takes the caller's reference over. */
static bool give_content(tr_lab_trial *trial, const tr_parameter *parameter, void *content,
                         tr_error *error)
{
    tr_argument *named = tr_argument_parse(parameter, parameter->name, NULL, error);
    if (!named) {
        parameter->release(content);
        return false;
    }
    const bool done = tr_arguments_add(&trial->measurement.arguments,
                                       tr_argument_with_content(named, content, error), error);
    tr_argument_unref(named);
    return done;
}

static bool prepare_masked(tr_lab_trial *trial, tr_error *error)
{
    return give_content(trial, &tr_parameter_mask, tr_mask_ref(trial->oracle->mask), error);
}

static bool prepare_luma(tr_lab_trial *trial, tr_error *error)
{
    return tr_lab_need_rgb(trial, error) &&
           give(trial, &tr_parameter_weights, TR_WEIGHTS_709, error);
}

static bool prepare_linear(tr_lab_trial *trial, tr_error *error)
{
    return prepare_luma(trial, error) && give(trial, &tr_parameter_linear, true, error);
}

static bool prepare_corrected(tr_lab_trial *trial, tr_error *error)
{
    return give_content(trial, &tr_parameter_dark, tr_image_ref(trial->oracle->dark), error) &&
           give_content(trial, &tr_parameter_flat, tr_image_ref(trial->oracle->flat), error);
}

static bool prepare_spread(tr_lab_trial *trial, tr_error *error)
{
    return give(trial, tr_parameter_find(tr_operation_profile.parameters, "spread"), true, error);
}

/* Near the middle, and on no pixel's centre or edge. */
static tr_point centre_of(const tr_lab_trial *trial)
{
    return (tr_point){floor(trial->image->info.width / 2.0) - 0.387,
                      floor(trial->image->info.height / 2.0) + 0.291};
}

static bool prepare_radial(tr_lab_trial *trial, tr_error *error)
{
    const tr_point centre = centre_of(trial);
    return tr_arguments_set(&trial->measurement.arguments, &tr_parameter_radial,
                            (const double[]){centre.x, centre.y}, 2, error);
}

static bool check_radial(tr_lab_trial *trial, tr_error *error)
{
    const tr_point centre = centre_of(trial);
    uint32_t count;
    tr_lab_line *rings = tr_lab_oracle_rings(trial->oracle, centre.x, centre.y, &count, error);
    const bool right =
        rings && tr_lab_compare_lines(trial, &trial->result->table, rings, count, error);
    free(rings);
    return right;
}

#define PROFILE(its_name, its_summary, its_input, its_preparation, its_check)                      \
    &(const tr_lab_variant)                                                                        \
    {                                                                                              \
        .name = (its_name), .summary = (its_summary), .input = (its_input), .runs_on_host = true,  \
        .prepare = (its_preparation), .run = run_profile, .check = (its_check)                     \
    }

static const tr_lab_variant *const variants[] = {
    &tr_lab_read_ceiling,
    PROFILE("masked", "the sums within the largest circle", TR_LAB_CIRCLE, prepare_masked,
            tr_lab_check_profile),
    PROFILE("luma", "the sums of the luma of 8-bit RGB", TR_LAB_COLOUR, prepare_luma,
            tr_lab_check_profile),
    PROFILE("linear", "the same, with sRGB decoded first", TR_LAB_ENCODED, prepare_linear,
            tr_lab_check_profile),
    PROFILE("corrected", "the sums after a dark frame and a flat field", TR_LAB_FRAMED,
            prepare_corrected, tr_lab_check_profile),
    PROFILE("spread", "the sums, with each line's minimum, maximum and sd", TR_LAB_GREY,
            prepare_spread, tr_lab_check_profile),
    PROFILE("radial", "the sums of the rings about the middle", TR_LAB_GREY, prepare_radial,
            check_radial),
    NULL,
};

const tr_lab_experiment tr_lab_profiles = {
    .name = "profiles",
    .summary = "Each kind of profile, against the speed of only reading",
    .variants = variants,
    TR_LAB_AGAINST_THE_CEILING,
};
