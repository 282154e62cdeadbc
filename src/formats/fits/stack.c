#include "formats/fits/stack.h"

#include "formats/common/named_axes.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

static const char *key_of(const char *stem, int axis, char key[FLEN_KEYWORD])
{
    snprintf(key, FLEN_KEYWORD, "%s%d", stem, axis);
    return key;
}

/* The types are those of the FITS standard's spectral and time coordinates. A suffix such as "-LOG"
 * says how the axis is sampled. */
static char letter_of(const char *type)
{
    static const struct {
        char letter;
        const char *types[14];
    } kinds[] = {
        {'c',
         {"FREQ", "ENER", "WAVN", "VRAD", "WAVE", "VOPT", "ZOPT", "AWAV", "VELO", "BETA", "FELO",
          "WAVELENGTH", "CHANNEL"}},
        {'z', {"STOKES", "Z"}},
        {'t', {"TIME", "UTC", "TAI", "TT", "TDB", "TCG", "TCB", "GPS", "UT1"}},
    };
    const size_t length = strcspn(type, "-");
    for (size_t i = 0; i < TR_COUNT(kinds); i++)
        for (const char *const *known = kinds[i].types; *known; known++)
            if (strlen(*known) == length && strncasecmp(*known, type, length) == 0)
                return kinds[i].letter;
    return '?';
}

static double read_interval(fitsfile *file, int axis)
{
    char key[FLEN_KEYWORD], unit[FLEN_VALUE];
    double step = 0, factor = 1;
    tr_error ignored;
    tr_fits_number(file, key_of("CDELT", axis, key), &step, &ignored);
    snprintf(key, sizeof key, "PC%d_%d", axis, axis);
    tr_fits_number(file, key, &factor, &ignored);
    step *= factor;
    snprintf(key, sizeof key, "CD%d_%d", axis, axis);
    tr_fits_number(file, key, &step, &ignored);
    const bool has_unit = tr_fits_text(file, key_of("CUNIT", axis, key), unit) ||
                          tr_fits_text(file, "TIMEUNIT", unit);
    return step > 0 ? tr_seconds(step, has_unit ? unit : "s") : 0;
}

void tr_fits_read_axes(fitsfile *file, int count, const LONGLONG *shape, tr_fits_axes *axes)
{
    *axes = (tr_fits_axes){0};
    for (int axis = TR_MIN(count, TR_FITS_MOST_AXES), i = 0; axis > 2; axis--, i++) {
        char key[FLEN_KEYWORD], type[FLEN_VALUE];
        tr_fits_text(file, key_of("CTYPE", axis, key), type);
        const char letter = letter_of(type);
        axes->letters[i] = (char)(strchr(axes->letters, letter) ? '?' : letter);
        axes->sizes[i] = (uint64_t)shape[axis - 1];
        if (axes->letters[i] == 't' && axes->sizes[i] > 1 && !strchr(type, '-'))
            axes->interval_s = read_interval(file, axis);
    }
}

bool tr_fits_declare_axes(tr_reader *reader, const tr_fits_axes *axes, tr_error *error)
{
    if (isfinite(axes->interval_s))
        reader->axes.interval_s = axes->interval_s;
    else
        reader->axes.note = TR_UNKNOWN_TIME_UNIT;
    return tr_declare_axes(reader, axes->letters, axes->sizes, error);
}

bool tr_fits_may_be_colour(fitsfile *file, int count, const LONGLONG *shape)
{
    char type[FLEN_VALUE];
    tr_fits_text(file, "CTYPE3", type);
    return count == 3 && shape[2] == 3 && letter_of(type) == '?';
}

static uint32_t read_offset(fitsfile *file, const char *key)
{
    double offset = 0;
    tr_error ignored;
    tr_fits_number(file, key, &offset, &ignored);
    return fabs(fmod(offset, 2)) == 1;
}

/* Capture programs name the sites in the order in which they store them. Only a file that says
 * BOTTOM-UP has had its rows reversed since, and then the pattern starts at its last row. Siril,
 * whose keyword that is, reads it the same way. */
tr_mosaic tr_fits_read_mosaic(fitsfile *file, uint64_t height, bool *is_other)
{
    char text[FLEN_VALUE];
    tr_fits_text(file, "BAYERPAT", text);
    const tr_mosaic named = tr_mosaic_from_name(text);
    *is_other = !named && text[0] && strchr("RGBCYM", text[0]) && strcmp(text, "MONO") != 0;
    if (!named)
        return TR_MOSAIC_NONE;
    const bool reversed =
        tr_fits_text(file, "ROWORDER", text) && strcasecmp(text, "BOTTOM-UP") == 0;
    return tr_mosaic_with_red_at(tr_mosaic_red_x(named) + read_offset(file, "XBAYROFF"),
                                 tr_mosaic_red_y(named) + read_offset(file, "YBAYROFF") +
                                     (reversed ? (uint32_t)height - 1 : 0));
}
