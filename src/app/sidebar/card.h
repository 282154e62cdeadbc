/* A sidebar panel for one answer, which is there only while that is wanted. */
#pragma once

#include "app/models/curves.h"
#include "app/sidebar/sidebar.h"

typedef struct {
    TrSession *session;
    const char *name; /* of its measurement */
    tr_panel panel;
    GtkWidget *numbers; /* an upright box, dimmed while the answer is stale */
    GtkWidget *notice;
    GtkWidget *profile; /* says which is measured, or is NULL */
} tr_card;

/* `name` is that of its operation and of its action, and with "export-" before it, of its export.
 * The card lives as long as its root. */
tr_card *tr_card_new(TrSession *session, const char *name, const char *title);

/* Appends a row that goes between the header and the numbers. */
void tr_card_add_control(tr_card *card, const char *title, GtkWidget *control);

/* The choice between peaks and dips. */
void tr_card_add_dips(tr_card *card);

typedef enum {
    TR_NUMBER_PLAIN,
    TR_NUMBER_LENGTH,
    TR_NUMBER_AREA, /* a value times a length */
    TR_NUMBER_DEGREES,
} tr_number_kind;

typedef struct {
    const char *title, *tooltip; /* marked with N_() */
    const char *column;          /* NULL for a heading */
    tr_number_kind kind;
    const char *percent_column; /* shown after it, or NULL */
} tr_number_row;

/* Rows from a table of one row, each with its standard error if the table has that, or else the
 * reason why it is empty. `rows` must be static. */
void tr_card_add_numbers(tr_card *card, const tr_number_row *rows, size_t count);

typedef struct {
    const char *title; /* marked with N_() */
    const char *column;
    bool is_length;
} tr_list_column;

/* A list of a measurement's rows. Of very many, it shows those that are largest in `ranking`. */
void tr_card_add_list(tr_card *card, const char *name, const tr_list_column *columns, size_t count,
                      const char *ranking);

typedef tr_card *tr_card_builder(TrSession *session);

tr_card_builder tr_card_peaks, tr_card_summary, tr_card_cursors, tr_card_spectrum, tr_card_beam,
    tr_card_uniformity;
