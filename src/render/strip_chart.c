#include "render/strip_chart.h"

#include "base/memory.h"

#include <string.h>

#define NARROWEST_BIN_S 0.01

typedef struct {
    double sum, low, high;
    uint64_t count;
} bin;

struct tr_strip_chart {
    uint32_t width; /* in bins: the times, and then each series */
    bool scrolls;
    double bin_s, latest_s;
    uint64_t newest; /* the latest bin's number, counted from time 0 */
    bin bins[];      /* bin number n is row n % TR_STRIP_BINS */
};

tr_strip_chart *tr_strip_chart_new(uint32_t series_count, double span_s, tr_error *error)
{
    const size_t bins = ((size_t)series_count + 1) * TR_STRIP_BINS;
    tr_strip_chart *strip = tr_alloc(1, sizeof *strip + bins * sizeof(bin), error);
    if (strip) {
        strip->width = series_count + 1;
        strip->scrolls = isfinite(span_s);
        strip->bin_s = strip->scrolls ? span_s / TR_STRIP_BINS : NARROWEST_BIN_S;
    }
    return strip;
}

static size_t row_of(const tr_strip_chart *strip, uint64_t number)
{
    return (size_t)(number % TR_STRIP_BINS) * strip->width;
}

static bin merged(bin a, bin b)
{
    if (a.count == 0 || b.count == 0)
        return a.count ? a : b;
    return (bin){a.sum + b.sum, fmin(a.low, b.low), fmax(a.high, b.high), a.count + b.count};
}

static void widen(tr_strip_chart *strip)
{
    for (size_t row = 0; row < TR_STRIP_BINS; row++)
        for (size_t i = 0; i < strip->width; i++)
            strip->bins[row_of(strip, row) + i] =
                row < TR_STRIP_BINS / 2 ? merged(strip->bins[row_of(strip, 2 * row) + i],
                                                 strip->bins[row_of(strip, 2 * row + 1) + i])
                                        : (bin){0};
    strip->bin_s *= 2;
    strip->newest /= 2;
}

void tr_strip_chart_add(tr_strip_chart *strip, double time_s, const double *values)
{
    time_s = strip->latest_s = fmax(time_s, strip->latest_s);
    while (!strip->scrolls && time_s / strip->bin_s >= TR_STRIP_BINS)
        widen(strip);
    const uint64_t number = (uint64_t)(time_s / strip->bin_s);
    for (uint64_t i = 0; i < TR_MIN(number - strip->newest, TR_STRIP_BINS); i++)
        memset(&strip->bins[row_of(strip, number - i)], 0, strip->width * sizeof(bin));
    strip->newest = number;
    bin *row = &strip->bins[row_of(strip, number)];
    for (uint32_t i = 0; i < strip->width; i++) {
        const double value = i == 0 ? time_s : values[i - 1];
        if (isfinite(value))
            row[i] = merged(row[i], (bin){value, value, value, 1});
    }
}

void tr_first_rows(const tr_result *result, uint32_t count, double *values)
{
    const tr_table *table = &result->table;
    const int32_t roi = result->regions ? tr_table_find(table, "roi") : -1;
    for (uint32_t region = 0; region < count; region++) {
        size_t row = 0;
        while (roi >= 0 && row < tr_table_row_count(table) &&
               strcmp(tr_table_cell(table, row, (uint32_t)roi).text,
                      result->regions->items[region].name) != 0)
            row++;
        for (uint32_t i = 0; row < tr_table_row_count(table) && i < table->column_count; i++)
            values[i * count + region] = tr_table_number(table, row, (int32_t)i);
    }
}

void tr_strip_chart_read(const tr_strip_chart *strip, uint32_t series, tr_strip_curves *curves)
{
    curves->count = 0;
    for (uint64_t number = strip->newest - TR_MIN(strip->newest, TR_STRIP_BINS - 1);
         number <= strip->newest; number++) {
        const bin *times = &strip->bins[row_of(strip, number)], *own = times + 1 + series;
        if (times->count == 0)
            continue;
        const double at = times->sum / (double)times->count;
        const size_t i = curves->count++;
        curves->mean[i] = (tr_series_point){at, own->count ? own->sum / (double)own->count : NAN};
        curves->low[i] = (tr_series_point){at, own->count ? own->low : NAN};
        curves->high[i] = (tr_series_point){at, own->count ? own->high : NAN};
    }
}
