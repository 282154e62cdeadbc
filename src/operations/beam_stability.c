#include "operations/beam_stability.h"

#include "operations/beam.h"

#include <inttypes.h>

enum {
    X,
    Y,
    D_MAJOR,
    QUANTITIES
};

/* Welford's running mean and sum of squared deviations, in pixels and then in the scale's unit. */
typedef struct {
    uint64_t frames, missed;
    tr_scale scale; /* of the first frame, since later ones may have another unit */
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

static void add_beam(spread *self, const tr_ellipse *in_pixels)
{
    const tr_ellipse beams[] = {*in_pixels,
                                tr_ellipse_scaled(in_pixels, self->scale.x, self->scale.y)};
    self->frames++;
    for (size_t sized = 0; sized < TR_COUNT(beams); sized++) {
        const tr_ellipse *beam = &beams[sized];
        const double values[QUANTITIES] = {beam->x, beam->y, tr_axes_of(beam).major};
        for (size_t i = 0; i < QUANTITIES; i++) {
            const double off = values[i] - self->means[sized][i];
            self->means[sized][i] += off / (double)self->frames;
            self->squares[sized][i] += off * (values[i] - self->means[sized][i]);
        }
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
    tr_ellipse beam;
    if (!tr_measure_beam(run, &beam, warnings, error))
        return false;
    if (isfinite(beam.xx))
        add_beam(self, &beam);
    else
        self->missed++;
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
