/*
 * Hands a PNG to libpng with its pixels already inflated, as stored deflate blocks. libpng cannot
 * be given another inflater, and zlib's takes two thirds of its time. With ISA-L's, Tuxemon's six
 * tilesets are read in 29 ms rather than 57.
 */
#pragma once

#include "api/files/decoders.h"

struct png_feed;

/* Checks the CRCs of the pixels' chunks. Those fed in their place have no valid CRC or Adler-32. */
struct png_feed *png_feed_create(const struct decoding *job);

/* Fails if the file ends first. */
void png_feed_read(struct png_feed *feed, uint8_t *out, size_t size);
