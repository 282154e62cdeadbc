/* Gathers frames, and writes their report. render/drawing.h says what each function promises. */
#pragma once

#include "render/drawing.h"

tr_reporter *tr_reporter_new(const tr_analysis *analysis, const char *path,
                             const tr_argument *calibration);
void tr_reporter_add_frame(tr_reporter *self, const tr_reported_frame *frame);
void tr_reporter_add_accumulated(tr_reporter *self, uint32_t index, tr_result *result);
void tr_reporter_add_file(tr_reporter *self, const char *path, tr_stamp stamp);
void tr_reporter_add_picture(tr_reporter *self, const tr_reported_frame *frame,
                             tr_false_colour *picture);
bool tr_reporter_write(tr_reporter *self, const char *name, tr_text *out, tr_error *error);
void tr_reporter_free(tr_reporter *self);
