/* Deflate, fast or small. Any thread may call these. */
#pragma once

#include "render/base/scope.h"

/* Room that is enough for the result of either. */
size_t deflate_bound(size_t size);

/* One part of a stream; parts made by themselves can be joined. Returns the size written. */
size_t deflate_fast(struct bytes input, bool last, uint8_t *output);
/* A whole stream. */
size_t deflate_small(struct bytes input, uint8_t *output);
/* Unpacks what either of those wrote, which was `size` bytes. */
void inflate_part(struct bytes input, uint8_t *output, size_t size);
