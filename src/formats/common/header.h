/* A file's own metadata, as the rows of a table with the columns key and value. As with any table,
 * adding never fails on the spot. */
#pragma once

#include "model/table.h"

/* Both texts are copied, without the space around them. Bytes that are not UTF-8 are taken to be
 * Latin-1. A row with neither a key nor a value is left out. */
void tr_header_add(tr_table *header, const char *key, const char *value);

/* The same for texts that need not end in NUL. They do end at one. */
void tr_header_add_bytes(tr_table *header, const char *key, size_t key_length, const char *value,
                         size_t value_length);

/* Writes the numbers with a space between them, whatever the locale. */
void tr_header_add_numbers(tr_table *header, const char *key, const double *numbers, size_t count);

/* Adds each line of a text. A line is parted into a key and a value at the first of `marks` in it;
 * one without any is a Comment. A leading # or % is left out. */
void tr_header_add_lines(tr_table *header, const char *text, const char *marks);
