#include "base/guess.h"

#include "base/error.h"

#include <stdint.h>
#include <string.h>

#define LONGEST 24
#define SHORTEST_START 3

/* The fewest letters to add, drop, change or swap with a neighbour. */
static size_t slips_between(const char *a, size_t a_length, const char *b, size_t b_length)
{
    uint32_t slips[LONGEST + 1][LONGEST + 1] = {{0}};
    for (uint32_t i = 0; i <= a_length; i++)
        for (uint32_t j = 0; j <= b_length; j++) {
            uint32_t least = i + j;
            if (i > 0 && j > 0)
                least = TR_MIN(TR_MIN(slips[i - 1][j], slips[i][j - 1]) + 1,
                               slips[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = TR_MIN(least, slips[i - 2][j - 2] + 1);
            slips[i][j] = least;
        }
    return slips[a_length][b_length];
}

void tr_guess_offer(tr_guess *guess, const char *name)
{
    const size_t length = strlen(name), shorter = TR_MIN(length, guess->length);
    if (TR_MAX(length, guess->length) > LONGEST)
        return;
    const size_t slips = slips_between(guess->typed, guess->length, name, length);
    const bool same_start = shorter >= SHORTEST_START && strncmp(guess->typed, name, shorter) == 0;
    if ((same_start || 3 * slips <= shorter) && (!guess->best || slips < guess->slips)) {
        guess->best = name;
        guess->slips = slips;
    }
}
