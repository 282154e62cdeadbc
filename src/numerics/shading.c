#include "numerics/shading.h"

#include "numerics/order.h"

#include <math.h>
#include <string.h>

#define TERMS TR_SHADING_CURVED
#define MOST_INFLATION 40.0
#define TRIMMED_ROUNDS 4
#define CLIPPED_ROUNDS 3
#define CLIPPING_SDS 3.5

double tr_shading_at(const tr_shading *shading, double x, double y)
{
    const double u = x - shading->x, v = y - shading->y, *c = shading->terms;
    return c[0] + u * (c[1] + c[3] * u + c[4] * v) + v * (c[2] + c[5] * v);
}

tr_shading tr_shading_about(const tr_shading *shading, double x, double y)
{
    const double u = x - shading->x, v = y - shading->y, *c = shading->terms;
    return (tr_shading){x,
                        y,
                        {tr_shading_at(shading, x, y), c[1] + 2 * c[3] * u + c[4] * v,
                         c[2] + c[4] * u + 2 * c[5] * v, c[3], c[4], c[5]}};
}

static double residual_of(const tr_shading *shading, const tr_placed_value *pixel)
{
    return pixel->value - tr_shading_at(shading, pixel->x, pixel->y);
}

tr_shading_sums tr_shading_sum(const tr_shading *shading, const tr_placed_value *pixels,
                               size_t count, double reach)
{
    tr_shading_sums sums = {0};
    for (const tr_placed_value *pixel = pixels; pixel < pixels + count; pixel++) {
        const double residual = residual_of(shading, pixel);
        if (!(fabs(residual) <= reach))
            continue;
        const double u = pixel->x - shading->x, v = pixel->y - shading->y;
        const double factors[TERMS] = {1, u, v, u * u, u * v, v * v};
#pragma GCC unroll 6
        for (size_t i = 0; i < TERMS; i++) {
            sums.residuals[i] += factors[i] * residual;
#pragma GCC unroll 6
            for (size_t j = 0; j <= i; j++)
                sums.products[i][j] += factors[i] * factors[j];
        }
        sums.squares += residual * residual;
    }
    return sums;
}

/* Solves L Lᵀ x = b in place, where L is the first `terms` rows of `lower`. */
static void substitute(double lower[TERMS][TERMS], size_t terms, double *x)
{
    for (size_t i = 0; i < terms; i++) {
        for (size_t k = 0; k < i; k++)
            x[i] -= lower[i][k] * x[k];
        x[i] /= lower[i][i];
    }
    for (size_t i = terms; i-- > 0;) {
        for (size_t k = i + 1; k < terms; k++)
            x[i] -= lower[k][i] * x[k];
        x[i] /= lower[i][i];
    }
}

double tr_shading_correct(tr_shading *shading, const tr_shading_sums *sums, size_t terms)
{
    /* The Cholesky factor of a fit with fewer terms is the top of this one. A term that the earlier
     * ones already explain makes it NaN from that row on. */
    double lower[TERMS][TERMS] = {0};
    for (size_t i = 0; i < terms; i++)
        for (size_t j = 0; j <= i; j++) {
            double rest = sums->products[i][j];
            for (size_t k = 0; k < j; k++)
                rest -= lower[i][k] * lower[j][k];
            lower[i][j] = j < i                                ? rest / lower[j][j]
                          : rest > 1e-9 * sums->products[i][i] ? sqrt(rest)
                                                               : NAN;
        }
    const double count = sums->products[0][0];
    for (; terms > 0; terms /= 2) {
        double variances[TERMS] = {count}, correction[TERMS];
        substitute(lower, terms, variances);
        if (!(variances[0] <= MOST_INFLATION) || (terms > 1 && count < 4 * (double)terms))
            continue;
        memcpy(correction, sums->residuals, sizeof correction);
        substitute(lower, terms, correction);
        for (size_t i = 0; i < terms; i++)
            shading->terms[i] += correction[i];
        return variances[0];
    }
    return 1;
}

/* Fitting the nearer half again and again sheds all that is lit. The later rounds take back the
 * rest of the noise. */
double tr_shading_fit(tr_shading *shading, size_t terms, const tr_placed_value *pixels,
                      size_t count, double least_reach, double *scratch)
{
    for (size_t i = 0; i < count; i++)
        scratch[i] = pixels[i].value;
    *shading = (tr_shading){shading->x, shading->y, {tr_median(scratch, count)}};
    if (!isfinite(shading->terms[0]))
        return NAN;
    double noise = 0;
    for (size_t round = 0; round < TRIMMED_ROUNDS + CLIPPED_ROUNDS; round++) {
        double reach = CLIPPING_SDS * noise;
        if (round <= TRIMMED_ROUNDS) {
            for (size_t i = 0; i < count; i++)
                scratch[i] = fmin(fabs(residual_of(shading, &pixels[i])), INFINITY);
            reach = tr_median(scratch, count) *
                    (round < TRIMMED_ROUNDS ? 1 : CLIPPING_SDS * TR_SD_PER_MEDIAN_DEVIATION);
        }
        const tr_shading_sums sums =
            tr_shading_sum(shading, pixels, count, fmax(reach, least_reach));
        noise = sqrt(sums.squares / sums.products[0][0]);
        tr_shading_correct(shading, &sums, terms);
    }
    return noise;
}
