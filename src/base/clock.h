#pragma once

/* Milliseconds on a clock that never steps back. Only differences mean anything. */
double tr_clock_ms(void);
