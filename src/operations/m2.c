/* m2: a laser's beam quality, from its widths at several places along the beam. */
#include "operations/operation.h"

#include "base/memory.h"
#include "formats/text/named_columns.h"
#include "model/length.h"
#include "numerics/caustic.h"
#include "operations/beam.h"

#include <stdlib.h>

#define MOST_PLANES 10000
#define LEAST_PLANES 3
#define ENOUGH_IN_A_ZONE 3
#define CURVE_POINTS 101
#define UM_PER_MM 1000

/* The planes, as --table has them. */
enum {
    Z_MM,
    D_X_UM,
    D_Y_UM
};
static const char *const plane_columns[] = {"z_mm", "d_x_um", "d_y_um", NULL};

static double millimetres_in(const char *text)
{
    tr_scale length = {0};
    return tr_scale_parse(&length, text) ? length.x * tr_length_ratio(length.unit, "mm") : NAN;
}

static bool check_wavelength(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)tidy;
    (void)error;
    return isfinite(millimetres_in(argument->text));
}

static void release_planes(void *planes)
{
    tr_table_clear(planes);
    free(planes);
}

static bool check_planes(const tr_table *planes, tr_error *error)
{
    if (tr_table_row_count(planes) > MOST_PLANES)
        return tr_fail(error, TR_ERROR_INPUT, "it has over %d rows", MOST_PLANES);
    for (size_t row = 0; row < tr_table_row_count(planes); row++)
        if (isnan(tr_table_number(planes, row, Z_MM)) ||
            tr_table_number(planes, row, D_X_UM) <= 0 || tr_table_number(planes, row, D_Y_UM) <= 0)
            return tr_fail(error, TR_ERROR_INPUT,
                           "row %zu below the header needs a z, and diameters above 0", row + 1);
    return true;
}

static void *load_planes(const char *path, const tr_arguments *others, tr_error *error)
{
    (void)others;
    tr_table *planes = tr_alloc(1, sizeof *planes, error);
    if (!planes ||
        (tr_read_named_columns(path, plane_columns, planes, error) && check_planes(planes, error)))
        return planes;
    release_planes(planes);
    return NULL;
}

static const tr_parameter wavelength = {
    .name = "wavelength",
    .kind = TR_PARAMETER_TEXT,
    .value = "LENGTH",
    .help = "of the light, such as 633nm",
    .expected = "a length with its unit, such as 633nm",
    .check = check_wavelength,
};

static const tr_parameter places = {
    .name = "z",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "Z,Z,…",
    .help = "where along the beam each frame was taken, in mm",
    .expected = "3 or more positions in mm, one for each frame",
    .least = LEAST_PLANES,
    .most = MOST_PLANES,
};

static const tr_parameter given_planes = {
    .name = "table",
    .kind = TR_PARAMETER_PATH,
    .value = "FILE",
    .help = "the columns z_mm, d_x_um and d_y_um, in place of images",
    .expected = "a CSV file's name",
    .load = load_planes,
    .release = release_planes,
};

static const tr_column columns[] = {
    {"axis", "Axis", "", .help = "The image's axis along which the widths were taken."},
    {"m2", "M²", "", .help = "How many times faster it spreads than a perfect beam of its waist."},
    {"m2_error", "M² error", "", .help = "Its standard error, from the scatter about the fit."},
    {"waist_um", "Waist", "µm", .help = "The diameter where the beam is narrowest."},
    {"z0_mm", "Waist at", "mm", .help = "Where that is."},
    {"rayleigh_mm", "Rayleigh length", "mm", .help = "How far from there its area has doubled."},
    {"divergence_mrad", "Divergence", "mrad", .help = "The full angle at which it spreads."},
    {0},
};

static bool check(const tr_arguments *arguments, tr_error *error)
{
    if (!tr_given(arguments, &wavelength))
        return tr_fail(error, TR_ERROR_USAGE, "m2 needs --wavelength, such as 633nm");
    return tr_given(arguments, &places) != tr_given(arguments, &given_planes) ||
           tr_fail(error, TR_ERROR_USAGE, "m2 needs either --z with images, or --table");
}

static bool begin(void *planes, const tr_run *run, tr_error *error)
{
    for (const char *const *name = plane_columns; *name; name++)
        tr_table_add_column(planes, *name);
    return isfinite(tr_length_ratio(run->scale.unit, "um")) ||
           tr_fail(error, TR_ERROR_INPUT, "m2 needs the size of a pixel; give --scale, as 3.45um");
}

static bool add(void *planes, const tr_run *run, const tr_added_frame *frame, tr_result *warnings,
                tr_error *error)
{
    const tr_argument *z = tr_argument_for(run->arguments, &places);
    if (frame->index >= z->count)
        return tr_fail(error, TR_ERROR_INPUT, "--z has %zu positions, and there are more frames",
                       z->count);
    tr_ellipse in_pixels;
    if (!tr_measure_beam(run, &in_pixels, warnings, error))
        return false;
    const double in_um = tr_length_ratio(run->scale.unit, "um");
    const tr_ellipse beam =
        tr_ellipse_scaled(&in_pixels, run->scale.x * in_um, run->scale.y * in_um);
    const double d_x = 4 * sqrt(beam.xx), d_y = 4 * sqrt(beam.yy);
    TR_ADD_NUMBERS(planes, z->numbers[frame->index], d_x, d_y);
    /* Across a beam that is turned, each of the image's axes sees some of both of its own. That
     * changes the narrower width by the greater share. */
    if (fmin(d_x, d_y) > 1.05 * tr_axes_of(&beam).minor)
        tr_result_warn(warnings, "the beam's axes are not the image's, so M² may be too high; "
                                 "turn the camera");
    return tr_table_ok(planes, error);
}

static int by_z(const void *first, const void *second)
{
    const tr_beam_plane *a = first, *b = second;
    return (a->z > b->z) - (a->z < b->z);
}

/* Repeats at one place count once. The planes are in order. */
static size_t count_places(const tr_beam_plane *planes, size_t count, double z0, double from,
                           double to)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += (i == 0 || planes[i].z != planes[i - 1].z) && fabs(planes[i].z - z0) >= from &&
                 fabs(planes[i].z - z0) <= to;
    return found;
}

static void warn_of_doubts(const tr_beam_plane *planes, size_t count, const tr_caustic *fit,
                           const char *axis, tr_result *result)
{
    const size_t near = count_places(planes, count, fit->z0, 0, fit->rayleigh);
    const size_t far = count_places(planes, count, fit->z0, 2 * fit->rayleigh, INFINITY);
    if (near < ENOUGH_IN_A_ZONE || far < ENOUGH_IN_A_ZONE)
        tr_result_warn(result,
                       "in %s the planes do not cover both the waist and the far field: take 5 "
                       "within %.3g mm of z = %.4g mm (there are %zu), and 5 over twice as far "
                       "from it (there are %zu)",
                       axis, fit->rayleigh, fit->z0, near, far);
    if (fit->scatter > 0.05)
        tr_result_warn(result,
                       "in %s the widths lie %.0f %% off the fit; check that each frame has its z",
                       axis, 100 * fit->scatter);
    if (fit->m2 + 2 * fmax(fit->m2_error, 0.01) < 1)
        tr_result_warn(result,
                       "in %s M² is below 1, which no beam has; check the wavelength, the scale "
                       "and the unit of z",
                       axis);
}

static void draw(const tr_beam_plane *planes, size_t count, const tr_caustic *fit, const char *axis,
                 tr_result *result)
{
    tr_point *dots = tr_result_add_curve(result, axis, TR_CURVE_DOTS, count);
    for (size_t i = 0; dots && i < count; i++)
        dots[i] = (tr_point){planes[i].z, planes[i].diameter * UM_PER_MM};
    tr_point *line = fit ? tr_result_add_curve(result, axis, TR_CURVE_FIT, CURVE_POINTS) : NULL;
    for (uint32_t i = 0; line && i < CURVE_POINTS; i++) {
        const double z = planes[0].z + (planes[count - 1].z - planes[0].z) * i / (CURVE_POINTS - 1);
        line[i] = (tr_point){z, tr_caustic_diameter(fit, z) * UM_PER_MM};
    }
}

/* `planes` is room for all of the table's rows. */
static void add_axis(const tr_table *table, int32_t column, double light_mm, tr_beam_plane *planes,
                     tr_result *result)
{
    const char *axis = column == D_X_UM ? "x" : "y";
    size_t count = 0;
    for (size_t row = 0; row < tr_table_row_count(table); row++)
        if (isfinite(tr_table_number(table, row, column)))
            planes[count++] = (tr_beam_plane){tr_table_number(table, row, Z_MM),
                                              tr_table_number(table, row, column) / UM_PER_MM};
    qsort(planes, count, sizeof *planes, by_z);
    if (count < tr_table_row_count(table))
        tr_result_warn(result, "in %s only %zu of the %zu planes have a width", axis, count,
                       tr_table_row_count(table));
    tr_caustic fit = {NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    if (count_places(planes, count, 0, 0, INFINITY) < LEAST_PLANES)
        tr_result_warn(result, "in %s a fit needs widths at %d places or more", axis, LEAST_PLANES);
    else if (!tr_fit_caustic(planes, count, light_mm, &fit))
        tr_result_warn(result, "in %s the widths have no waist; measure through a focus", axis);
    else
        warn_of_doubts(planes, count, &fit, axis, result);
    draw(planes, count, isfinite(fit.m2) ? &fit : NULL, axis, result);
    tr_table_add(&result->table, tr_cell_text(axis));
    TR_ADD_NUMBERS(&result->table, fit.m2, fit.m2_error, fit.waist * UM_PER_MM, fit.z0,
                   fit.rayleigh, fit.divergence * 1000);
}

static bool finish(void *measured, const tr_run *run, tr_result *result, tr_error *error)
{
    const tr_argument *z = tr_argument_for(run->arguments, &places);
    const tr_table *table = z ? measured : tr_argument_for(run->arguments, &given_planes)->content;
    if (z && tr_table_row_count(table) != z->count)
        return tr_fail(error, TR_ERROR_INPUT, "--z has %zu positions, and there are %zu frames",
                       z->count, tr_table_row_count(table));
    tr_beam_plane *planes = tr_alloc(tr_table_row_count(table), sizeof *planes, error);
    if (!planes)
        return false;
    for (int32_t column = D_X_UM; column <= D_Y_UM; column++)
        add_axis(table, column, millimetres_in(tr_string(run->arguments, &wavelength)), planes,
                 result);
    free(planes);
    return true;
}

static void clear(void *planes)
{
    tr_table_clear(planes);
}

static const tr_accumulation accumulation = {
    sizeof(tr_table), begin, add, finish, clear, .instead_of_frames = &given_planes,
};

const tr_operation tr_operation_m2 = {
    .name = "m2",
    .title = "Beam quality",
    .summary = "A laser's M², waist and divergence, from frames along the beam",
    .parameters = (const tr_parameter *const[]){&wavelength, &places, &given_planes,
                                                &tr_parameter_background, NULL},
    .columns = columns,
    .chart = "Diameter (µm) by z (mm)",
    .needed = (const tr_parameter *const[]){&wavelength, &places, NULL},
    .needs_pixel_size = true,
    .accumulation = &accumulation,
    .check = check,
    .scales_values = true,
    .host_ns_per_pixel = 8,
};
