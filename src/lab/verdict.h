/* What the experiments' judges share. Only timed points are ever found. */
#pragma once

#include "lab/lab.h"

/* What to look for: NULL, or a size of {0}, matches anything. */
typedef struct {
    const char *device;
    const char *variant;
    const char *setting;
    tr_lab_size size;
    const char *except; /* a variant to leave out */
} tr_lab_query;

bool tr_lab_matches(const tr_lab_point *point, tr_lab_query query);

/* The last size at which anything was timed; {0} if there is none. */
tr_lab_size tr_lab_largest(const tr_lab_report *report);

/* Of the matching points, by `median_ms`. NULL if there are none. */
const tr_lab_point *tr_lab_fastest(const tr_lab_report *report, tr_lab_query query);
const tr_lab_point *tr_lab_slowest(const tr_lab_report *report, tr_lab_query query);

/* One variant's point at the largest size, or NULL. */
const tr_lab_point *tr_lab_find(const tr_lab_report *report, const char *device,
                                const char *variant, const char *setting);

typedef struct {
    char text[32];
} tr_lab_phrase;

/* "38 µs", "1.25 ms" */
tr_lab_phrase tr_lab_time(double ms);

/* "1.4×", "37×" */
tr_lab_phrase tr_lab_ratio(double ratio);

/* Whether three in four of one point's runs were quicker than three in four of the other's. */
bool tr_lab_is_ahead(const tr_lab_point *point, const tr_lab_point *other);

/* The usual headline: which variant is the fastest at the largest size. Nothing if only one ran. */
void tr_lab_say_winner(const tr_lab_report *report, const char *device, tr_text *out);

/* Appends "X is fastest at T, and Y takes N× as long"; false, and nothing, if no point matches. */
bool tr_lab_say_ranking(const tr_lab_report *report, tr_lab_query query, tr_text *out);
