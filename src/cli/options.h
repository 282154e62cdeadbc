/* The options of both programs, parsed by one table so that they mean the same in each. */
#pragma once

#include "export/export.h"
#include "model/request.h"
#include "render/plotted.h"
#include "sources/source.h"

/* Options come in groups, and each command takes some of the groups. */
enum {
    TR_OPTIONS_LOAD = 1 << 0,   /* --frame --raw --as-stored --scale */
    TR_OPTIONS_VALUES = 1 << 1, /* --channel --weights --linear */
    TR_OPTIONS_DEVICE = 1 << 2,
    TR_OPTIONS_REGION = 1 << 3,
    TR_OPTIONS_AXIS = 1 << 4,
    TR_OPTIONS_NORMAL = 1 << 5, /* --as --green --rebuild-z --height-scale */
    TR_OPTIONS_STYLE = 1 << 6,  /* --delimiter --decimal-comma */
    TR_OPTIONS_OUTPUT = 1 << 7, /* --format -o */
    TR_OPTIONS_TIMING = 1 << 8,
    TR_OPTIONS_BENCH = 1 << 9,
    TR_OPTIONS_SPREAD = 1 << 10,
    TR_OPTIONS_BINS = 1 << 11, /* --bins --range */
    TR_OPTIONS_ABOVE = 1 << 12,
    TR_OPTIONS_AT = 1 << 13,
    TR_OPTIONS_SHAPE = 1 << 14,      /* --line --width --radial */
    TR_OPTIONS_CORRECTION = 1 << 15, /* --dark --flat */
    TR_OPTIONS_DIPS = 1 << 16,
    TR_OPTIONS_PROMINENCE = 1 << 17,
    TR_OPTIONS_BETWEEN = 1 << 18,
    TR_OPTIONS_PERIODS = 1 << 19,
    TR_OPTIONS_WATCH = 1 << 20,
    TR_OPTIONS_PLOT = 1 << 21,
    TR_OPTIONS_PINS = 1 << 22, /* --normalise --pin --label --compare --align */
    TR_OPTIONS_BATCH = 1 << 23,
    TR_OPTIONS_TABLE = TR_OPTIONS_STYLE | TR_OPTIONS_OUTPUT,
    TR_OPTIONS_READING = TR_OPTIONS_TABLE | TR_OPTIONS_BATCH | TR_OPTIONS_LOAD | TR_OPTIONS_VALUES,
    TR_OPTIONS_WINDOW = TR_OPTIONS_WATCH | TR_OPTIONS_CORRECTION | TR_OPTIONS_SHAPE |
                        TR_OPTIONS_SPREAD | TR_OPTIONS_LOAD | TR_OPTIONS_VALUES |
                        TR_OPTIONS_DEVICE | TR_OPTIONS_REGION | TR_OPTIONS_NORMAL |
                        TR_OPTIONS_STYLE,
};

/* Strings point into the arguments. */
typedef struct {
    tr_request request;
    tr_load_options load;
    const char *dark, *flat;  /* see tr_options_load_correction() */
    tr_plot_options plotting; /* its pins have no tables until these files are read */
    const char *pin_files[TR_MAX_PINS];
    uint32_t frame;
    bool frame_given;
    bool all_frames;
    tr_export_style style;
    bool format_given;
    const char *output;
    bool force;
    bool file_column;
    bool timing;
    bool watch;
    uint32_t width, height; /* 0 for a sweep */
    const char *variants;
    tr_sample sample;
    bool sample_given;
    uint32_t iterations; /* 0 for the experiment's own number */
    bool help;
    bool version;
    char **operands;
    uint32_t operand_count;
} tr_options;

/* Parses `arguments`, which leave out the program's name, and moves the operands to their front.
 * --help and --version are always taken. Every failure is TR_ERROR_USAGE. */
bool tr_options_parse(int count, char **arguments, uint32_t groups, tr_options *options,
                      tr_error *error);

/* The groups that an operation takes. */
uint32_t tr_options_of(tr_op op);

/* Reads --dark and --flat, as the images are read. `*correction` is the caller's, and NULL if
 * neither was given. The error names the file. */
bool tr_options_load_correction(const tr_options *options, tr_correction **correction,
                                tr_error *error);

/* Appends the help for the options in `groups`, a line or two each. */
void tr_options_help(uint32_t groups, tr_text *out);
