/* The table of experiments, and what a plan chooses from it. */
#include "lab/plan.h"

#include "lab/experiments/experiments.h"
#include "lab/images.h"

#include <string.h>

const tr_lab_experiment *const tr_lab_experiments[] = {
    &tr_lab_sums,   &tr_lab_crossover, &tr_lab_barrier,    &tr_lab_subsampling, &tr_lab_any,
    &tr_lab_argmin, &tr_lab_transfer,  &tr_lab_reductions, &tr_lab_profiles,    &tr_lab_passes,
    NULL,
};

const tr_lab_experiment *tr_lab_experiment_find(const char *name)
{
    const tr_lab_experiment *const *experiment = tr_lab_experiments;
    while (*experiment && strcmp((*experiment)->name, name) != 0)
        experiment++;
    return *experiment;
}

const char *tr_lab_variant_name(const tr_lab_variant *variant)
{
    return variant->name;
}

const char *tr_lab_variant_summary(const tr_lab_variant *variant)
{
    return variant->summary;
}

/* The name after this one in a list with commas, or NULL. */
static const char *next_name(const char *list)
{
    const char *comma = strchr(list, ',');
    return comma ? comma + 1 : NULL;
}

static bool first_name_is(const char *list, const char *name)
{
    const size_t length = strcspn(list, ",");
    return length == strlen(name) && strncmp(list, name, length) == 0;
}

bool tr_lab_plan_chooses(const tr_lab_plan *plan, const tr_lab_variant *variant)
{
    for (const char *list = plan->variants; list; list = next_name(list))
        if (first_name_is(list, variant->name))
            return true;
    return plan->variants == NULL;
}

bool tr_lab_plan_check(const tr_lab_plan *plan, tr_error *error)
{
    for (const char *list = plan->variants; list; list = next_name(list)) {
        const tr_lab_variant *const *variant = plan->experiment->variants;
        while (*variant && !first_name_is(list, (*variant)->name))
            variant++;
        if (!*variant)
            return tr_fail(error, TR_ERROR_USAGE, "%s has no variant '%.*s'",
                           plan->experiment->name, (int)strcspn(list, ","), list);
    }
    return true;
}

bool tr_lab_plan_wants_rgb(const tr_lab_plan *plan, const tr_lab_variant *variant)
{
    const tr_lab_input input = variant->input;
    if (input == TR_LAB_GREY || input == TR_LAB_CIRCLE || input == TR_LAB_FRAMED)
        return false;
    if (plan->image)
        return tr_lab_is_map(plan->image);
    return input != TR_LAB_SURFACE || !tr_sample_is_float(plan->sample);
}

const char *tr_lab_plan_note(const tr_lab_plan *plan)
{
    if (!plan->image || tr_lab_is_grey(plan->image))
        return NULL;
    for (const tr_lab_variant *const *variant = plan->experiment->variants; *variant; variant++)
        if (tr_lab_plan_chooses(plan, *variant) && !tr_lab_plan_wants_rgb(plan, *variant))
            return "the variants that read grey are timed on a copy of the image's luma, in one "
                   "channel of u8, u16 or f32";
    return NULL;
}
