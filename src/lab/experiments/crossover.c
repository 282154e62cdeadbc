/* When a GPU is worth the upload: the product's sums, timed in three ways. */
#include "lab/experiments/experiments.h"

#include "lab/product.h"
#include "lab/verdict.h"

#include <math.h>
#include <string.h>

static bool forget_image(tr_lab_trial *trial, tr_error *error)
{
    (void)error;
    if (trial->bench)
        tr_workbench_forget_image(trial->bench);
    return true;
}

#define SUMS                                                                                       \
    .runs_on_host = true, .prepare = tr_lab_prepare_sums, .run = tr_lab_run_sums,                  \
    .check = tr_lab_check_both_sums

static const tr_lab_variant kernel_only = {
    .name = "kernel-only",
    .summary = "the kernels' own time",
    .by_kernel_time = true,
    SUMS,
};

static const tr_lab_variant resident = {
    .name = "resident",
    .summary = "from the launch to the sums on the host, with the image already there",
    SUMS,
};

static const tr_lab_variant with_upload = {
    .name = "with-upload",
    .summary = "the same, but first the image is sent",
    .reset = forget_image,
    SUMS,
};

/* Two devices at the largest size. Only whole runs are compared: a quick kernel is no gain to
 * someone who waits for the answer. */
typedef struct {
    const tr_lab_point *again, *rival_again; /* with the image there */
    const tr_lab_point *first, *rival_first; /* with the upload; NULL where that is none */
    enum {
        WINS,
        WINS_WITHOUT_UPLOAD,
        LOSES,
        TOO_CLOSE
    } outcome;
} contest;

/* With the image there, or else whatever was timed. */
static const tr_lab_point *run_of(const tr_lab_report *report, const char *device)
{
    const tr_lab_point *point = tr_lab_find(report, device, resident.name, NULL);
    return point ? point
                 : tr_lab_slowest(report, (tr_lab_query){device, .size = tr_lab_largest(report)});
}

static const tr_lab_point *same_on(const tr_lab_report *report, const char *device,
                                   const tr_lab_point *point)
{
    return tr_lab_fastest(report, (tr_lab_query){device, point->variant, .size = point->size});
}

/* The rival is the fastest other device that is no GPU. */
static bool find_contest(const tr_lab_report *report, const char *device, contest *found)
{
    *found = (contest){.again = run_of(report, device)};
    const tr_lab_point *again = found->again;
    for (size_t i = 0; again && i < report->count; i++) {
        const tr_lab_point *rival = same_on(report, report->points[i].device, again);
        if (rival && rival != again && rival->device_kind != TR_DEVICE_GPU &&
            (!found->rival_again || rival->median_ms < found->rival_again->median_ms))
            found->rival_again = rival;
    }
    if (!found->rival_again)
        return false;
    const tr_lab_point *first = tr_lab_find(report, device, with_upload.name, NULL);
    const tr_lab_point *rival_first =
        first ? same_on(report, found->rival_again->device, first) : NULL;
    const bool ahead = tr_lab_is_ahead(again, found->rival_again);
    const bool behind = tr_lab_is_ahead(found->rival_again, again);
    found->outcome = ahead ? WINS : behind ? LOSES : TOO_CLOSE;
    if (!rival_first)
        return true;
    /* An upload cannot save time, and a CPU makes none. Runs that say otherwise were disturbed. */
    const bool uploads = again->device_kind == TR_DEVICE_GPU && first->median_ms > again->median_ms;
    if ((behind && tr_lab_is_ahead(first, rival_first)) ||
        (ahead && !uploads && tr_lab_is_ahead(rival_first, first)))
        found->outcome = TOO_CLOSE;
    else if (uploads && ahead && !tr_lab_is_ahead(first, rival_first))
        found->outcome = WINS_WITHOUT_UPLOAD;
    found->first = uploads ? first : NULL;
    found->rival_first = rival_first;
    return true;
}

/* The GPUs are the challengers, or else the first device. */
static bool challenges(const tr_lab_report *report, const tr_lab_point *point)
{
    for (size_t i = 0; i < report->count; i++)
        if (report->points[i].device_kind == TR_DEVICE_GPU)
            return point->device_kind == TR_DEVICE_GPU;
    return strcmp(point->device, report->points[0].device) == 0;
}

/* Appends the size from which a device that wins at the largest has won at each. */
static void say_from_where(const tr_lab_report *report, const tr_lab_point *largest,
                           const char *rival_device, tr_text *out)
{
    const tr_lab_query query = {.device = largest->device, .variant = largest->variant};
    const tr_lab_point *since = NULL;
    uint32_t sizes = 0, wins = 0;
    for (const tr_lab_point *each = report->points; each <= largest; each++) {
        const tr_lab_point *rival =
            tr_lab_matches(each, query) ? same_on(report, rival_device, each) : NULL;
        if (!rival)
            continue;
        const bool won = each->median_ms < rival->median_ms;
        since = !won ? NULL : since ? since : each;
        sizes++;
        wins += won;
    }
    if (sizes > 1 && wins == sizes)
        tr_text_append(out, " (ahead at every size)");
    else if (sizes > 1 && since)
        tr_text_printf(out, " (ahead from %u×%u)", since->size.width, since->size.height);
}

static void judge(const tr_lab_report *report, const char *device, tr_text *out)
{
    contest it;
    const bool contested = find_contest(report, device, &it) && challenges(report, it.again);
    if (it.again)
        tr_text_printf(out, "%s takes %s", it.again->variant,
                       tr_lab_time(it.again->median_ms).text);
    if (!contested)
        return;
    const char *rival = it.rival_again->device;
    tr_text_printf(out, " against %s on %s", tr_lab_time(it.rival_again->median_ms).text, rival);
    if (it.outcome == TOO_CLOSE)
        tr_text_append(out, ", but the runs scatter by more than that difference");
    else if (it.outcome != LOSES)
        say_from_where(report, it.again, rival, out);
    if (!it.first || it.outcome == TOO_CLOSE)
        return;
    tr_text_printf(out, ", and with-upload %s against %s", tr_lab_time(it.first->median_ms).text,
                   tr_lab_time(it.rival_first->median_ms).text);
    const double behind = it.first->median_ms - it.rival_first->median_ms;
    const double gain = it.rival_again->median_ms - it.again->median_ms;
    if (it.outcome == WINS)
        say_from_where(report, it.first, rival, out);
    else if (it.outcome == WINS_WITHOUT_UPLOAD)
        tr_text_printf(out, ", so an upload pays once it is used %.0f times",
                       2 + floor(fmax(behind, 0) / gain));
}

/* Only the first challenger has one, since it names its devices itself. */
static void say_which_is_faster(const tr_lab_report *report, const char *device, tr_text *out)
{
    contest it;
    if (strcmp(device, report->points[0].device) != 0 || !find_contest(report, device, &it))
        return;
    const char *rival = it.rival_again->device;
    if (it.outcome == TOO_CLOSE)
        tr_text_printf(out, "Between %s and %s it is too close to call", device, rival);
    else
        tr_text_printf(out, "The faster is %s%s", it.outcome == LOSES ? rival : device,
                       it.outcome == WINS_WITHOUT_UPLOAD ? ", but only once the image is there"
                       : it.outcome == WINS && it.first  ? ", even with the upload"
                                                         : "");
}

static const tr_lab_variant *const variants[] = {&kernel_only, &resident, &with_upload, NULL};

static const tr_lab_size sweep[] = {
    {64, 64},     {128, 128},   {256, 256},   {512, 512}, {1024, 1024},
    {2048, 2048}, {4096, 4096}, {8192, 8192}, {0},
};

const tr_lab_experiment tr_lab_crossover = {
    .name = "crossover",
    .summary = "CPU against GPU: from which size, or how many uses, the upload pays",
    .columns = "upload_ms,kernel_ms,download_ms,wall_ms,setup_ms",
    .by_wall_clock = true,
    .compares_devices = true,
    .sample = TR_SAMPLE_U16,
    .budget_ms = 60,
    .variants = variants,
    .sweep = sweep,
    .judge = judge,
    .headline = say_which_is_faster,
};
