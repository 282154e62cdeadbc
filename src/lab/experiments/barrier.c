/* Ways to hand every work-item the same four values. A run is a batch of launches, queued back to
 * back with a new seed each, and its times are divided among them. */
#include "lab/experiments/experiments.h"

#include "base/memory.h"
#include "lab/variant.h"
#include "lab/verdict.h"

#include <stdio.h>
#include <string.h>

#define LEAST_LEAD 0.1 /* less may be the other way round in the next run */

enum {
    BATCH = 4,
};

typedef enum {
    ON_DEVICE,
    AS_ARGUMENTS,
    ONE_BUFFER,
    TWO_BUFFERS,
    BUILT_IN,
} delivery;

typedef struct {
    uint32_t values[4];
} shared_values;

typedef struct {
    shared_values posted[2];
    uint32_t out[]; /* for the check */
} workspace;

static shared_values work_out(uint32_t seed, uint32_t cost)
{
    shared_values shared = {{seed, seed + 1, seed + 2, seed + 3}};
    for (uint32_t round = 0; round < cost; round++)
        for (uint32_t i = 0; i < 4; i++) {
            shared.values[i] = shared.values[i] * 1664525U + 1013904223U;
            shared.values[i] ^= shared.values[i] >> 15;
        }
    return shared;
}

/* Values that are built in cannot change between launches. */
static uint32_t seed_of(const tr_lab_trial *trial, uint32_t turn)
{
    return 1 + (trial->variant->parameter == BUILT_IN ? 0 : 4 * turn);
}

static bool prepare(tr_lab_trial *trial, tr_error *error)
{
    char options[96] = "";
    const shared_values built_in = work_out(seed_of(trial, 0), trial->setting->shared_cost);
    if (trial->variant->parameter == BUILT_IN)
        snprintf(options, sizeof options, "-DBUILT_IN_VALUES=%uU,%uU,%uU,%uU", built_in.values[0],
                 built_in.values[1], built_in.values[2], built_in.values[3]);
    const uint64_t bytes = BATCH * tr_lab_pixels(trial) * sizeof(uint32_t);
    trial->repeats = BATCH;
    if (!tr_lab_load(trial, "lab/barrier.cl", options, TR_LAB_WIDE_GROUPS, error))
        return false;
    trial->output = tr_workbench_buffer_new(trial->bench, bytes, error);
    for (uint32_t i = 0; i < 2; i++)
        trial->spare[i] = tr_workbench_buffer_new(trial->bench, sizeof(shared_values), error);
    if (trial->output && trial->spare[0] && trial->spare[1])
        trial->memory = tr_alloc(1, sizeof(workspace) + bytes, error);
    return trial->memory != NULL;
}

/* With one buffer the host must wait for the last launch to be done with it. With two, it waits
 * only for the write before last to have left its memory. */
static bool send(tr_lab_trial *trial, uint32_t turn, tr_workbench_argument *argument,
                 tr_error *error)
{
    const bool doubled = trial->variant->parameter == TWO_BUFFERS;
    tr_workbench_buffer *buffer = trial->spare[doubled ? turn % 2 : 0];
    shared_values *values = &((workspace *)trial->memory)->posted[turn % 2];
    if (!tr_workbench_await(trial->bench, buffer, error))
        return false;
    *values = work_out(seed_of(trial, turn), trial->setting->shared_cost);
    *argument = tr_workbench_pass(buffer);
    return tr_workbench_post(trial->bench, buffer, values, error) &&
           (doubled || tr_workbench_await(trial->bench, buffer, error));
}

static bool launch(tr_lab_trial *trial, uint32_t turn, tr_error *error)
{
    const tr_lab_setting *setting = trial->setting;
    const delivery how = trial->variant->parameter;
    const uint64_t count = tr_lab_pixels(trial), first = turn * count;
    const uint32_t seed = seed_of(trial, turn);
    tr_workbench_argument arguments[8] = {
        tr_workbench_pass(trial->input), TR_WORKBENCH_VALUE(count),
        TR_WORKBENCH_VALUE(setting->own_cost), tr_workbench_pass(trial->output),
        TR_WORKBENCH_VALUE(first)};
    shared_values values;
    if (how == ON_DEVICE) {
        arguments[5] = TR_WORKBENCH_VALUE(seed);
        arguments[6] = TR_WORKBENCH_VALUE(setting->shared_cost);
    } else if (how == AS_ARGUMENTS) {
        values = work_out(seed, setting->shared_cost);
        arguments[5] = TR_WORKBENCH_VALUE(values);
    } else if (how != BUILT_IN && !send(trial, turn, &arguments[5], error)) {
        return false;
    }
    return tr_workbench_launch(trial->bench, trial->variant->kernel,
                               tr_lab_groups_for(trial, count), arguments, error);
}

static bool run(tr_lab_trial *trial, tr_error *error)
{
    for (uint32_t turn = 0; turn < BATCH; turn++)
        if (!launch(trial, turn, error))
            return false;
    return tr_workbench_finish(trial->bench, error);
}

/* Rounds of x → a x + b make one such step, so the answer has a closed form. */
static bool check_launch(const tr_lab_trial *trial, uint32_t turn, const uint32_t *out,
                         tr_error *error)
{
    const shared_values shared = work_out(seed_of(trial, turn), trial->setting->shared_cost);
    uint32_t factor = 1, offset = 0;
    for (uint32_t round = 0; round < trial->setting->own_cost; round++) {
        factor *= shared.values[0] | 1;
        offset = offset * (shared.values[0] | 1) + shared.values[1];
    }
    const tr_sample sample = trial->image->info.sample;
    const void *pixels = trial->image->pixels;
    for (uint64_t at = 0, count = tr_lab_pixels(trial); at < count; at++) {
        uint32_t bits;
        if (sample == TR_SAMPLE_F32)
            memcpy(&bits, (const float *)pixels + at, sizeof bits);
        else
            bits = sample == TR_SAMPLE_U8 ? ((const uint8_t *)pixels)[at]
                                          : ((const uint16_t *)pixels)[at];
        const uint32_t expected = ((bits * factor + offset) ^ shared.values[2]) + shared.values[3];
        if (out[at] != expected)
            return tr_lab_wrong(error, "launch %u makes pixel %llu %u, not %u", turn,
                                (unsigned long long)at, out[at], expected);
    }
    return true;
}

static bool check(tr_lab_trial *trial, tr_error *error)
{
    uint32_t *out = ((workspace *)trial->memory)->out;
    bool right = tr_workbench_download(trial->bench, trial->output, out, error);
    for (uint32_t turn = 0; right && turn < BATCH; turn++)
        right = check_launch(trial, turn, out + turn * tr_lab_pixels(trial), error);
    return right;
}

#define VARIANT(its_name, its_kernel, how, its_summary)                                            \
    {                                                                                              \
        .name = (its_name), .summary = (its_summary), .kernel = (its_kernel), .parameter = (how),  \
        .prepare = prepare, .run = run, .check = check,                                            \
    }

static const tr_lab_variant privately =
    VARIANT("private", "from_private", ON_DEVICE, "every work-item works the values out");
static const tr_lab_variant locally =
    VARIANT("local", "from_local", ON_DEVICE,
            "one of each group does, into local memory, behind a barrier");
static const tr_lab_variant as_arguments = VARIANT("arguments", "from_arguments", AS_ARGUMENTS,
                                                   "the host does, and passes them as arguments");
static const tr_lab_variant one_buffer =
    VARIANT("constant", "from_constant", ONE_BUFFER, "the host writes them to constant memory");
static const tr_lab_variant two_buffers =
    VARIANT("double-buffered", "from_constant", TWO_BUFFERS, "the same, into two buffers by turns");
static const tr_lab_variant built_in =
    VARIANT("build-options", "from_build_options", BUILT_IN,
            "the host builds them in, and pays setup_ms when they change");

#define SETTING(a, b)                                                                              \
    {                                                                                              \
        "A=" #a " B=" #b, a, b                                                                     \
    }
#define SWEEP_A(b) SETTING(1, b), SETTING(4, b), SETTING(16, b), SETTING(64, b)

static const tr_lab_setting settings[] = {SWEEP_A(1), SWEEP_A(8), SWEEP_A(64), {0}};

/* How much longer the local variant's kernel takes than another's. False if either is missing. */
static bool excess_over(const tr_lab_report *report, const char *device,
                        const tr_lab_variant *other, const tr_lab_setting *setting, double *ms)
{
    const tr_lab_point *mine = tr_lab_find(report, device, locally.name, setting->name);
    const tr_lab_point *theirs = tr_lab_find(report, device, other->name, setting->name);
    if (mine && theirs)
        *ms = mine->kernel_ms - theirs->kernel_ms;
    return mine && theirs;
}

/* The excess over `arguments` is the barrier plus A rounds of waiting: a line in A, whose intercept
 * is the barrier. It is fitted at the least B, with weights of 1/A as noise grows with time. */
static bool fit_overhead(const tr_lab_report *report, const char *device, double *overhead_ms)
{
    double weights = 0, sum_a = 0, sum_aa = 0, sum_ms = 0, sum_a_ms = 0;
    for (const tr_lab_setting *each = settings; each->own_cost == settings->own_cost; each++) {
        const double a = each->shared_cost, weight = 1 / a;
        double ms;
        if (!excess_over(report, device, &as_arguments, each, &ms))
            return false;
        weights += weight;
        sum_a += weight * a;
        sum_aa += weight * a * a;
        sum_ms += weight * ms;
        sum_a_ms += weight * a * ms;
    }
    *overhead_ms = (sum_aa * sum_ms - sum_a * sum_a_ms) / (weights * sum_aa - sum_a * sum_a);
    return true;
}

/* For each B, the A from which local stays clearly ahead of private, and whether there is any. */
static bool say_winners(const tr_lab_report *report, const char *device, tr_text *out, bool *pays)
{
    tr_text_append(out, "local beats private by a tenth");
    uint32_t since = 0;
    for (const tr_lab_setting *each = settings; each->name; each++) {
        double ms;
        if (!excess_over(report, device, &privately, each, &ms))
            return false;
        const double lead =
            -ms / tr_lab_find(report, device, privately.name, each->name)->kernel_ms;
        since = !(lead > LEAST_LEAD) ? 0 : since ? since : each->shared_cost;
        if (each[1].own_cost == each->own_cost)
            continue;
        tr_text_append(out, each->own_cost == settings->own_cost ? " "
                            : each[1].name                       ? ", "
                                                                 : " and ");
        *pays |= since > 0;
        if (since)
            tr_text_printf(out, "from A=%u at B=%u", since, each->own_cost);
        else
            tr_text_printf(out, "at no A at B=%u", each->own_cost);
        since = 0;
    }
    return true;
}

static void judge(const tr_lab_report *report, const char *device, tr_text *out)
{
    double overhead_ms;
    if (fit_overhead(report, device, &overhead_ms)) {
        if (overhead_ms > 0)
            tr_text_printf(out, "the barrier costs %s a launch, and ",
                           tr_lab_time(overhead_ms).text);
        else
            tr_text_append(out, "the barrier's cost is lost in the noise, and ");
    }
    if (!say_winners(report, device, out, &(bool){false}))
        tr_text_clear(out);
}

static void say_whether_it_pays(const tr_lab_report *report, const char *device, tr_text *out)
{
    tr_text unused = {0};
    bool pays = false;
    if (say_winners(report, device, &unused, &pays))
        tr_text_append(out, pays ? "A barrier can pay for itself" : "A barrier does not pay");
    else
        tr_lab_say_winner(report, device, out);
    tr_text_clear(&unused);
}

static const tr_lab_variant *const variants[] = {
    &privately, &locally, &as_arguments, &one_buffer, &two_buffers, &built_in, NULL,
};

static const tr_lab_size sweep[] = {{64, 64}, {256, 256}, {1024, 1024}, {0}};

const tr_lab_experiment tr_lab_barrier = {
    .name = "barrier",
    .summary = "Ways to share values that cost A, when the rest of the work costs B",
    .columns = "shared_cost,own_cost,kernel_ms,wall_ms,setup_ms",
    .by_wall_clock = true,
    .sample = TR_SAMPLE_U16,
    .budget_ms = 6,
    .variants = variants,
    .sweep = sweep,
    .settings = settings,
    .judge = judge,
    .headline = say_whether_it_pays,
};
