#include "formats/fits/header.h"

#include "base/text.h"

static bool continues(const char *card)
{
    return strncmp(card, "CONTINUE  ", 10) == 0;
}

/* Appends a card's value without its quotes, or its text if it is one like COMMENT. */
static void append_value(char *card, tr_text *text)
{
    char value[FLEN_CARD] = "", comment[FLEN_CARD] = "";
    int status = 0;
    if (continues(card))
        memcpy(card, "ANY     =", 9); /* NOLINT(bugprone-not-null-terminated-result) */
    fits_parse_value(card, value, comment, &status);
    size_t end = strlen(value);
    if (value[0] != '\'') {
        tr_text_append(text,
                       end > 0 || strncmp(card + strnlen(card, 8), "= ", 2) == 0 ? value : comment);
        return;
    }
    for (end--; end > 1 && value[end - 1] == ' ';)
        end--;
    for (size_t i = 1; i < end; i += value[i] == '\'' ? 2 : 1)
        tr_text_append_bytes(text, value + i, 1);
}

void tr_fits_add_header(fitsfile *file, int number, tr_table *header, int *status)
{
    int count = 0;
    tr_fits_move(file, number, status);
    fits_get_hdrspace(file, &count, NULL, status);
    for (int i = 1; i <= count && *status == 0; i++) {
        char card[FLEN_CARD] = "", key[FLEN_CARD] = "";
        int length;
        tr_text value = {0};
        fits_read_record(file, i, card, status);
        fits_get_keyname(card, key, &length, status);
        append_value(card, &value);
        /* A long string ends in & on each of its cards but the last. */
        while (i < count && value.length > 0 && value.data[value.length - 1] == '&' &&
               fits_read_record(file, i + 1, card, status) == 0 && continues(card)) {
            value.data[--value.length] = '\0';
            append_value(card, &value);
            i++;
        }
        header->out_of_memory |= value.out_of_memory;
        tr_header_add(header, key, value.data ? value.data : "");
        tr_text_clear(&value);
    }
}
