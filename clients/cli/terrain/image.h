/* A PNG, written a row at a time. Failures are the output's to report. */
#pragma once
#include "output.h"

#include <png.h>

typedef enum {
    RW_IMAGE_GREY_16, /* a pixel is two bytes, the low one first */
    RW_IMAGE_RGB_8,
} rw_image_kind;

typedef struct {
    png_structp png;
    png_infop info;
} rw_image;

rw_image rw_image_begin(rw_output *output, rw_image_kind kind, size_t width, size_t height);
void rw_image_row(rw_image *image, const uint8_t *pixels);
/* Also after a failed write, with rows missing. */
void rw_image_end(rw_image *image);
