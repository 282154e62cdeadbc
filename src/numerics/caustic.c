/* A diameter's error is mostly a share of it, so each residual of d² is taken relative to d².
 * Otherwise the far planes would decide the waist. That is still linear in a, b and c. */
#include "numerics/caustic.h"

#include <math.h>

#define TERMS 3

typedef struct {
    double centre, span; /* t = (z − centre) / span keeps the equations well conditioned */
} frame;

static frame frame_of(const tr_beam_plane *planes, size_t count)
{
    size_t narrowest = 0;
    for (size_t i = 1; i < count; i++)
        if (planes[i].diameter < planes[narrowest].diameter)
            narrowest = i;
    frame made = {planes[narrowest].z, 0};
    for (size_t i = 0; i < count; i++)
        made.span = fmax(made.span, fabs(planes[i].z - made.centre));
    return made;
}

static void weighted_terms(frame at, tr_beam_plane plane, double terms[TERMS])
{
    const double t = (plane.z - at.centre) / at.span;
    terms[0] = 1 / (plane.diameter * plane.diameter);
    terms[1] = terms[0] * t;
    terms[2] = terms[1] * t;
}

static void invert(double m[TERMS][TERMS], double inverse[TERMS][TERMS])
{
    for (size_t i = 0; i < TERMS; i++)
        for (size_t j = 0; j < TERMS; j++) {
            const size_t i1 = (i + 1) % TERMS, i2 = (i + 2) % TERMS;
            const size_t j1 = (j + 1) % TERMS, j2 = (j + 2) % TERMS;
            inverse[j][i] = m[i1][j1] * m[i2][j2] - m[i1][j2] * m[i2][j1];
        }
    const double determinant =
        m[0][0] * inverse[0][0] + m[0][1] * inverse[1][0] + m[0][2] * inverse[2][0];
    for (size_t i = 0; i < TERMS; i++)
        for (size_t j = 0; j < TERMS; j++)
            inverse[i][j] /= determinant;
}

static double dot(const double a[TERMS], const double b[TERMS])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

bool tr_fit_caustic(const tr_beam_plane *planes, size_t count, double wavelength,
                    tr_caustic *caustic)
{
    const frame at = frame_of(planes, count);
    double normal[TERMS][TERMS] = {{0}}, right[TERMS] = {0}, inverse[TERMS][TERMS], terms[TERMS];
    for (size_t k = 0; k < count; k++) {
        weighted_terms(at, planes[k], terms);
        for (size_t i = 0; i < TERMS; i++) {
            right[i] += terms[i];
            for (size_t j = 0; j < TERMS; j++)
                normal[i][j] += terms[i] * terms[j];
        }
    }
    invert(normal, inverse);
    const double fitted[TERMS] = {dot(inverse[0], right), dot(inverse[1], right),
                                  dot(inverse[2], right)};
    const double a = fitted[0], b = fitted[1], c = fitted[2], square = 4 * a * c - b * b;
    if (!(c > 1e-9 * fabs(a) && square > 0))
        return false;

    double residuals = 0;
    for (size_t k = 0; k < count; k++) {
        weighted_terms(at, planes[k], terms);
        residuals += pow(dot(terms, fitted) - 1, 2);
    }
    const double variance = count > TERMS ? residuals / (double)(count - TERMS) : NAN;
    const double slopes[TERMS] = {4 * c, -2 * b, 4 * a}; /* of `square` */
    const double spread[TERMS] = {dot(inverse[0], slopes), dot(inverse[1], slopes),
                                  dot(inverse[2], slopes)};
    const double m2 = M_PI / (8 * wavelength) * sqrt(square) / at.span;
    *caustic = (tr_caustic){.m2 = m2,
                            .m2_error = m2 * sqrt(variance * dot(slopes, spread)) / (2 * square),
                            .waist = sqrt(square / (4 * c)),
                            .z0 = at.centre - at.span * b / (2 * c),
                            .rayleigh = at.span * sqrt(square) / (2 * c),
                            .divergence = sqrt(c) / at.span,
                            .scatter = sqrt(variance) / 2};
    return true;
}

double tr_caustic_diameter(const tr_caustic *caustic, double z)
{
    return hypot(caustic->waist, caustic->divergence * (z - caustic->z0));
}
