#pragma once

/* Writes "tarn: ..." to standard error as one line. Control characters in it become `?`. */
__attribute__((format(printf, 1, 2))) void log_line(const char *format, ...);

/* Seconds on a clock that never steps. */
double seconds_now(void);
