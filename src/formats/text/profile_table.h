/* The tables named by --pin, read back from the CSV that either program wrote. */
#pragma once

#include "model/table.h"

/* Reads one, with any of , ; and tab between its cells, and decimal points or commas. On failure
 * the table is left {0}. */
bool tr_read_profile_table(const char *path, tr_table *table, tr_error *error);
