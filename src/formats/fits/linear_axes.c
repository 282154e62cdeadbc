/* The keywords are those of the FITS standard, section 8, and IRAF's older ones for spectra. */
#include "formats/fits/linear_axes.h"

#include <math.h>
#include <stdio.h>

/* `pattern` has an i for this axis and a j for the other. */
static void spell(const char *pattern, uint32_t index, char key[FLEN_KEYWORD])
{
    snprintf(key, FLEN_KEYWORD, "%s", pattern);
    for (; *key; key++)
        if (*key == 'i' || *key == 'j')
            *key = (char)('1' + (*key == 'i' ? index : 1 - index));
}

static bool text_of(fitsfile *file, const char *pattern, uint32_t index, char text[FLEN_VALUE])
{
    char key[FLEN_KEYWORD];
    spell(pattern, index, key);
    return tr_fits_text(file, key, text);
}

/* NaN if it is there, but is no number. */
static double number_of(fitsfile *file, const char *pattern, uint32_t index, double otherwise)
{
    char key[FLEN_KEYWORD];
    tr_error ignored;
    spell(pattern, index, key);
    return tr_fits_number(file, key, &otherwise, &ignored) ? otherwise : NAN;
}

/* A type such as WAVE-LOG or RA---TAN ends in the name of the function that bends it. */
static bool is_linear(fitsfile *file, uint32_t index)
{
    char type[FLEN_VALUE];
    text_of(file, "CTYPEi", index, type);
    return !(strlen(type) >= 8 && type[4] == '-') && strcmp(type, "MULTISPE") != 0 &&
           !(number_of(file, "DC-FLAG", index, 0) != 0 &&
             number_of(file, "DISPAXIS", index, 1) == index + 1);
}

static void read_unit(fitsfile *file, uint32_t index, char unit[FLEN_VALUE])
{
    char attributes[FLEN_VALUE];
    if (text_of(file, "CUNITi", index, unit) && unit[0])
        return;
    text_of(file, "WATi_001", index, attributes);
    const char *named = strstr(attributes, "units=");
    if (named)
        sscanf(named, "units=%31s", unit);
}

const char *tr_fits_read_linear_axis(fitsfile *file, uint32_t index, tr_linear_axis *axis)
{
    char text[FLEN_VALUE];
    const bool has_pc = text_of(file, "PCi_i", index, text) || text_of(file, "PCi_j", index, text);
    const bool has_cd =
        !has_pc && (text_of(file, "CDi_i", index, text) || text_of(file, "CDi_j", index, text));
    const double step =
        has_cd ? number_of(file, "CDi_i", index, 0)
               : number_of(file, "CDELTi", index, 1) * number_of(file, "PCi_i", index, 1);
    /* FITS counts pixels from 1. */
    const double origin =
        number_of(file, "CRVALi", index, 0) + step * (1 - number_of(file, "CRPIXi", index, 0));
    if (!has_cd && !has_pc && !text_of(file, "CDELTi", index, text) &&
        !text_of(file, "CRVALi", index, text))
        return NULL;
    if (!is_linear(file, index))
        return "it is not linear";
    if (number_of(file, has_cd ? "CDi_j" : "PCi_j", index, 0) != 0 ||
        (!has_cd && !has_pc && number_of(file, "CROTA2", index, 0) != 0))
        return "it is turned against the pixels";
    if (!isnormal(step) || !isfinite(origin))
        return "its step is 0, or a keyword of it is no number";
    read_unit(file, index, text);
    tr_scale spelled = {0};
    if (text[0] == '\0')
        return step == 1 && (origin == 0 || origin == 1) ? NULL : "it has no CUNIT";
    const char *problem = tr_scale_set_declared(&spelled, 1, text, 1, text);
    if (tr_scale_is_set(&spelled)) {
        *axis = (tr_linear_axis){.origin = origin, .step = step};
        memcpy(axis->unit, spelled.unit, sizeof axis->unit);
    }
    return problem;
}
