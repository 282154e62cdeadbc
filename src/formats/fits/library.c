#include "formats/fits/library.h"

#include "base/memory.h"
#include "base/number.h"

#include <pthread.h>

#define CARD_BYTES 80
#define LONGEST_NUMBER 26

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void tr_fits_lock(void)
{
    pthread_mutex_lock(&lock);
}

void tr_fits_unlock(void)
{
    fits_clear_errmsg();
    pthread_mutex_unlock(&lock);
}

bool tr_fits_check(int status, tr_error *error)
{
    if (status == 0)
        return true;
    char cause[FLEN_STATUS];
    fits_get_errstatus(status, cause);
    if (status == MEMORY_ALLOCATION)
        return tr_fail(error, TR_ERROR_MEMORY, "out of memory");
    if (status == END_OF_FILE || status == READ_ERROR || status == NO_END)
        return tr_fail(error, TR_ERROR_INPUT, "the FITS file is cut off (%s)", cause);
    return tr_fail_damaged(error, "FITS", "%s", cause);
}

/* CFITSIO overruns its message buffer when such a keyword has a long value that is no number. */
static bool is_overlong_number(const char *card)
{
    static const char *const keys[] = {"BITPIX",   "NAXIS",   "PCOUNT", "GCOUNT", "TFIELDS",
                                       "THEAP",    "ZBITPIX", "ZNAXIS", "ZTILE",  "ZVAL",
                                       "ZDITHER0", "ZBLANK",  "BLANK",  "TNULL"};
    const char *value = strchrnul(card, '=');
    value += strspn(value, "= ");
    const size_t length =
        *value == '\'' ? strcspn(value + 1, "'") : strcspn(value, *value == '(' ? ")" : " /");
    for (size_t i = 0; length > LONGEST_NUMBER && i < TR_COUNT(keys); i++)
        if (strncasecmp(card, keys[i], strlen(keys[i])) == 0)
            return true;
    return false;
}

/* CFITSIO divides by the sizes of a compressed image, and has room for only so many axes. */
bool tr_fits_check_header(const tr_input *input, uint64_t offset, tr_error *error)
{
    tr_cursor cursor = {.input = input, .position = offset};
    char card[CARD_BYTES + 1] = "";
    bool bad_size = false;
    bool bad_block = false;
    bool is_rice = false;
    while (strncmp(card, "END     ", 8) != 0) {
        if (!tr_cursor_read(&cursor, card, CARD_BYTES, error))
            return false;
        if (is_overlong_number(card))
            return tr_fail_damaged(error, "FITS", "a keyword that must be a number is not one");
        const char *value = strchrnul(card, '=');
        char *end = NULL;
        const double number = tr_strtod(value + strspn(value, "= '"), &end);
        const bool is_size = number >= 1 && number <= INT32_MAX && strchr(" /'", *end);
        if (strncmp(card, "NAXIS ", 6) == 0 && number > TR_FITS_MOST_AXES)
            return tr_fail_damaged(error, "FITS", "it has over %d axes", TR_FITS_MOST_AXES);
        bad_size |=
            !is_size && (strncasecmp(card, "ZTILE", 5) == 0 || strncasecmp(card, "ZNAXIS", 6) == 0);
        bad_block |= !is_size && strncasecmp(card, "ZVAL1", 5) == 0;
        is_rice |= strncasecmp(card, "ZCMPTYPE", 8) == 0 && strcasestr(card, "RICE");
    }
    if (!tr_input_require(input, 0, tr_round_up(cursor.position, TR_FITS_BLOCK_BYTES), error))
        return false;
    return !(bad_size || (is_rice && bad_block)) ||
           tr_fail_damaged(error, "FITS",
                           "a compressed image or its tiles have an impossible size");
}

void tr_fits_move(fitsfile *file, int number, int *status)
{
    FITSfile *unit = file->Fptr;
    if (fits_movabs_hdu(file, number, NULL, status) != 0 || unit->hdutype != BINARY_TBL)
        return;
    /* CFITSIO counts the gap before a THEAP twice, and would miss the units that follow. */
    const uint64_t bytes =
        TR_MIN(tr_product((uint64_t)unit->rowlength, (uint64_t)unit->numrows), INT64_MAX / 4) +
        TR_MIN((uint64_t)unit->heapsize, INT64_MAX / 4);
    unit->headstart[number] = unit->datastart + (LONGLONG)tr_round_up(bytes, TR_FITS_BLOCK_BYTES);
}

bool tr_fits_text(fitsfile *file, const char *key, char value[FLEN_VALUE])
{
    int status = 0;
    if (fits_read_key_str(file, key, value, NULL, &status) != 0)
        value[0] = '\0';
    return status == 0;
}

bool tr_fits_number(fitsfile *file, const char *key, double *number, tr_error *error)
{
    char value[FLEN_VALUE] = "";
    int status = 0;
    if (fits_read_key_str(file, key, value, NULL, &status) == KEY_NO_EXIST)
        return true;
    char *exponent = strpbrk(value, "Dd");
    if (exponent)
        *exponent = 'E';
    return (status == 0 && tr_parse_double(value, number)) ||
           tr_fail_damaged(error, "FITS", "its %s is not a number", key);
}
