/* Units of length, as tr_scale spells them. */
#pragma once

/* How many of the unit `to` make one of `from`. NaN unless both are lengths, or are the same. */
double tr_length_ratio(const char *from, const char *to);
