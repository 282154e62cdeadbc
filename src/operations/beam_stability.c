#include "operations/beam_stability.h"

#include "operations/operations.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    X,
    Y,
    D_MAJOR,
    QUANTITIES
};

/* Welford's running mean and sum of squared deviations, in pixels and then in the scale's unit. */
typedef struct {
    uint64_t frames, missed;
    tr_scale scale; /* of the first frame */
    double means[2][QUANTITIES], squares[2][QUANTITIES];
} spread;

const tr_parameter tr_parameter_stability = {
    .name = "stability",
    .help = "one row for all frames: how much the beam moves and changes",
};

static const tr_column columns[] = {
    {"frames", "Frames", "", .help = "With --stability: how many frames have a beam."},
    {"x", "Mean x", "px", .help = "The mean of its centroid's x."},
    {"y", "Mean y", "px", .help = "The same for y."},
    {"sd_x", "SD of x", "px", .help = "The standard deviation of its centroid's x."},
    {"sd_y", "SD of y", "px", .help = "The same for y."},
    {"sd_d_major", "SD of D4σ major", "px", .help = "The same for its width along its long axis."},
    TR_COLUMN_IN_UNIT("x"),
    TR_COLUMN_IN_UNIT("y"),
    TR_COLUMN_IN_UNIT("sd_x"),
    TR_COLUMN_IN_UNIT("sd_y"),
    TR_COLUMN_IN_UNIT("sd_d_major"),
    {0},
};

static void add_beam(spread *self, const tr_result *beam)
{
    static const char *const names[QUANTITIES] = {"x", "y", "d_major"};
    self->frames++;
    for (size_t sized = 0; sized < 2; sized++)
        for (size_t i = 0; i < QUANTITIES; i++) {
            char name[TR_COLUMN_NAME_SIZE];
            snprintf(name, sizeof name, "%s%s%s", names[i], sized ? "_" : "",
                     sized ? beam->scale.unit : "");
            const double value = tr_table_get(&beam->table, 0, name);
            const double off = value - self->means[sized][i];
            self->means[sized][i] += off / (double)self->frames;
            self->squares[sized][i] += off * (value - self->means[sized][i]);
        }
}

static bool begin(void *state, const tr_run *run, tr_error *error)
{
    (void)error;
    ((spread *)state)->scale = run->scale;
    return true;
}

static bool add(void *state, const tr_run *run, const tr_added_frame *frame, tr_result *warnings,
                tr_error *error)
{
    (void)frame;
    spread *self = state;
    tr_operation one_frame = tr_operation_beam;
    one_frame.accumulation = NULL;
    /* Frames may differ in their scale's unit, and the columns have that of the first. */
    tr_run in_first_scale = *run;
    in_first_scale.scale = self->scale;
    tr_result *beam = tr_operation_apply(&one_frame, &in_first_scale, error);
    if (!beam)
        return false;
    for (size_t i = 0; i < beam->warning_count; i++)
        tr_result_warn(warnings, "%s", beam->warnings[i].text);
    if (isfinite(tr_table_get(&beam->table, 0, "d_major")))
        add_beam(self, beam);
    else
        self->missed++;
    tr_result_unref(beam);
    return true;
}

static bool finish(void *state, const tr_run *run, tr_result *result, tr_error *error)
{
    (void)error;
    const spread *self = state;
    if (self->missed > 0)
        tr_result_warn(result, "%" PRIu64 " of the frames had no beam to measure", self->missed);
    if (self->frames < 2)
        tr_result_warn(result, "stability needs a beam in two frames or more");
    tr_table_add(&result->table, tr_cell_unsigned(self->frames));
    for (size_t sized = 0; sized <= tr_scale_is_set(&run->scale); sized++) {
        for (size_t i = X; i <= Y; i++)
            TR_ADD_NUMBERS(&result->table, self->frames > 0 ? self->means[sized][i] : NAN);
        for (size_t i = 0; i < QUANTITIES; i++)
            TR_ADD_NUMBERS(&result->table, self->frames > 1 ? sqrt(self->squares[sized][i] /
                                                                   (double)(self->frames - 1))
                                                            : NAN);
    }
    return true;
}

const tr_accumulation tr_beam_stability = {
    sizeof(spread), begin, add, finish, .with = &tr_parameter_stability, .columns = columns,
};
