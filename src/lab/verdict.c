#include "lab/verdict.h"

#include "lab/variant.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

bool tr_lab_matches(const tr_lab_point *point, tr_lab_query query)
{
    return point->status == TR_LAB_TIMED && point->median_ms > 0 &&
           (!query.device || strcmp(point->device, query.device) == 0) &&
           (!query.variant || strcmp(point->variant, query.variant) == 0) &&
           (!query.except || strcmp(point->variant, query.except) != 0) &&
           (!query.setting || (point->setting && !strcmp(point->setting->name, query.setting))) &&
           (query.size.width == 0 ||
            (point->size.width == query.size.width && point->size.height == query.size.height));
}

tr_lab_size tr_lab_largest(const tr_lab_report *report)
{
    for (size_t i = report->count; i-- > 0;)
        if (tr_lab_matches(&report->points[i], (tr_lab_query){0}))
            return report->points[i].size;
    return (tr_lab_size){0};
}

static const tr_lab_point *extreme(const tr_lab_report *report, tr_lab_query query, double sign)
{
    const tr_lab_point *best = NULL;
    for (size_t i = 0; i < report->count; i++) {
        const tr_lab_point *point = &report->points[i];
        if (tr_lab_matches(point, query) &&
            (!best || sign * point->median_ms > sign * best->median_ms))
            best = point;
    }
    return best;
}

const tr_lab_point *tr_lab_fastest(const tr_lab_report *report, tr_lab_query query)
{
    return extreme(report, query, -1);
}

const tr_lab_point *tr_lab_slowest(const tr_lab_report *report, tr_lab_query query)
{
    return extreme(report, query, 1);
}

const tr_lab_point *tr_lab_find(const tr_lab_report *report, const char *device,
                                const char *variant, const char *setting)
{
    return tr_lab_fastest(report, (tr_lab_query){.device = device,
                                                 .variant = variant,
                                                 .setting = setting,
                                                 .size = tr_lab_largest(report)});
}

tr_lab_phrase tr_lab_time(double ms)
{
    const double shown = ms < 0.9995 ? ms * 1000 : ms < 999.5 ? ms : ms / 1000;
    const char *unit = ms < 0.9995 ? "µs" : ms < 999.5 ? "ms" : "s";
    tr_lab_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.3g %s", shown, unit);
    return phrase;
}

tr_lab_phrase tr_lab_ratio(double ratio)
{
    tr_lab_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.*f×", ratio < 9.95 ? 1 : 0, ratio);
    return phrase;
}

bool tr_lab_say_ranking(const tr_lab_report *report, tr_lab_query query, tr_text *out)
{
    const tr_lab_point *fastest = tr_lab_fastest(report, query);
    const tr_lab_point *slowest = tr_lab_slowest(report, query);
    if (!fastest)
        return false;
    if (fastest == slowest)
        tr_text_printf(out, "%s takes %s", fastest->variant, tr_lab_time(fastest->median_ms).text);
    else
        tr_text_printf(out, "%s is fastest at %s and %s takes %s as long", fastest->variant,
                       tr_lab_time(fastest->median_ms).text, slowest->variant,
                       tr_lab_ratio(slowest->median_ms / fastest->median_ms).text);
    return true;
}

bool tr_lab_is_ahead(const tr_lab_point *point, const tr_lab_point *other)
{
    return point->q3_ms < other->q1_ms;
}

static const tr_lab_point *runner_up(const tr_lab_report *report, tr_lab_query query,
                                     const tr_lab_point *best)
{
    const tr_lab_point *second = NULL;
    for (const tr_lab_point *each = report->points; each < report->points + report->count; each++)
        if (each != best && tr_lab_matches(each, query) &&
            (!second || each->median_ms < second->median_ms))
            second = each;
    return second;
}

void tr_lab_say_winner(const tr_lab_report *report, const char *device, tr_text *out)
{
    const tr_lab_experiment *experiment = report->experiment;
    const tr_lab_setting *setting = experiment->settings;
    tr_lab_query query = {.device = device,
                          .size = tr_lab_largest(report),
                          .except = experiment->unranked ? experiment->unranked->name : NULL};
    const char *winner = NULL;
    bool clear = false, varies = false;
    do {
        query.setting = setting ? setting->name : NULL;
        const tr_lab_point *best = tr_lab_fastest(report, query);
        const tr_lab_point *second = runner_up(report, query, best);
        if (!second)
            continue;
        varies |= winner && strcmp(winner, best->variant) != 0;
        clear |= tr_lab_is_ahead(best, second);
        winner = best->variant;
    } while (setting && (++setting)->name);
    if (varies)
        tr_text_append(out, "No one way is always the fastest");
    else if (winner)
        tr_text_printf(out, clear ? "The fastest way is %s" : "By a hair, the fastest way is %s",
                       winner);
}

static const char *name_of(const tr_lab_point *point)
{
    return point->device_kind == TR_DEVICE_HOST ? "the host" : point->device;
}

static bool is_first_of_its_device(const tr_lab_report *report, const tr_lab_point *point)
{
    for (const tr_lab_point *earlier = report->points; earlier < point; earlier++)
        if (strcmp(earlier->device, point->device) == 0)
            return false;
    return true;
}

/* Where a judge lacks the variants that it compares, those that ran are simply ranked. */
static void judge_device(const tr_lab_report *report, const char *device, tr_text *out)
{
    report->experiment->judge(report, device, out);
    tr_lab_query query = {.device = device, .size = tr_lab_largest(report)};
    const tr_lab_point *slowest = tr_lab_slowest(report, query);
    if (out->length > 0 || !slowest)
        return;
    query.setting = slowest->setting ? slowest->setting->name : NULL;
    if (tr_lab_say_ranking(report, query, out) && query.setting)
        tr_text_printf(out, " (%s)", query.setting);
}

/* That of the first device which has one. It names that device if another would say otherwise. */
static void say_headline(const tr_lab_report *report, tr_text *out)
{
    const tr_lab_point *first = NULL;
    bool differs = false;
    for (const tr_lab_point *each = report->points; each < report->points + report->count; each++) {
        tr_text own = {0};
        if (is_first_of_its_device(report, each))
            (report->experiment->headline ? report->experiment->headline
                                          : tr_lab_say_winner)(report, each->device, &own);
        if (own.length > 0 && !first) {
            first = each;
            tr_text_append(out, own.data);
        }
        differs |= own.length > 0 && out->data && strcmp(own.data, out->data) != 0;
        tr_text_clear(&own);
    }
    if (differs)
        tr_text_printf(out, " on %s", name_of(first));
    tr_text_append(out, first ? "." : "There is nothing to compare.");
}

size_t tr_lab_verdict(const tr_lab_report *report, char verdict[TR_LAB_VERDICT_SIZE])
{
    const tr_lab_size size = tr_lab_largest(report);
    const size_t faults = tr_lab_report_faults(report);
    tr_text sentence = {0};
    if (size.width > 0)
        say_headline(report, &sentence);
    const size_t headline = sentence.length;
    for (size_t i = 0; size.width > 0 && i < report->count; i++) {
        const char *device = report->points[i].device;
        tr_text clause = {0};
        if (is_first_of_its_device(report, &report->points[i]))
            judge_device(report, device, &clause);
        if (clause.length > 0) {
            if (sentence.length == headline)
                tr_text_printf(&sentence, " At %u×%u ", size.width, size.height);
            else
                tr_text_append(&sentence, "; ");
            tr_text_printf(&sentence, "on %s, %s", name_of(&report->points[i]), clause.data);
        }
        tr_text_clear(&clause);
    }
    if (sentence.length == 0)
        tr_text_append(&sentence, "Nothing could be timed");
    if (faults > 0)
        tr_text_printf(&sentence, "; %zu %s wrong or failed, and %s no time", faults,
                       faults == 1 ? "result was" : "results were", faults == 1 ? "has" : "have");
    /* With more devices than fit, the sentence ends after a whole clause. */
    while (sentence.data && sentence.length + 2 > TR_LAB_VERDICT_SIZE) {
        const char *cut = strrchr(sentence.data, ';');
        sentence.length = cut ? (size_t)(cut - sentence.data) : 0;
        sentence.data[sentence.length] = '\0';
    }
    snprintf(verdict, TR_LAB_VERDICT_SIZE, "%s.", sentence.data ? sentence.data : "Out of memory");
    tr_text_clear(&sentence);
    return headline > 0 ? TR_MIN(headline, strlen(verdict)) : strlen(verdict);
}
