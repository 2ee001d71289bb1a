#pragma once

#include <stddef.h>

/* Writes "tarn: ..." to standard error as one line. Control characters in it become `?`. */
__attribute__((format(printf, 1, 2))) void log_line(const char *format, ...);
/* Writes a line as it is. It must end in a line break. */
void log_write(const char *line, size_t size);

/* From now on a line is dropped if the reader is behind, since waiting would stall the process. */
void log_never_wait(void);
long log_lost_lines(void);

/* Seconds on a clock that never steps. */
double seconds_now(void);
