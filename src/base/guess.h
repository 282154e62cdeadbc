/* What a mistyped name was probably meant to be. A guess is only ever shown, never acted on. */
#pragma once

#include <stddef.h>

/* Fill in `typed` and `length`, zero the rest, and offer it every name. */
typedef struct {
    const char *typed;
    size_t length;
    const char *best; /* NULL while no name has come close */
    size_t slips;
} tr_guess;

/* `name` must outlive the guess. */
void tr_guess_offer(tr_guess *guess, const char *name);
