#include "image.h"

#include "base/assert.h"

#include <zlib.h>

/* Writes report to the output, so what is left for libpng to object to is a mistake of ours. */
static void fail(png_structp png, png_const_charp message) {
    rw_assert_fail(message, __FILE__, __LINE__);
}

static void write_bytes(png_structp png, png_bytep data, size_t length) {
    rw_output_write(png_get_io_ptr(png), data, length);
}

static void flush_nothing(png_structp png) {
}

rw_image rw_image_begin(rw_output *output, rw_image_kind kind, size_t width, size_t height) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, fail, NULL);
    png_infop info = png_create_info_struct(png);
    RW_ASSERT(png && info);
    bool grey = kind == RW_IMAGE_GREY_16;
    png_set_write_fn(png, output, write_bytes, flush_nothing);
    png_set_compression_strategy(png, Z_RLE); /* filtered noise has no longer matches */
    png_set_IHDR(png, info, (png_uint_32)width, (png_uint_32)height, grey ? 16 : 8,
                 grey ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    png_set_swap(png);
    return (rw_image){png, info};
}

void rw_image_row(rw_image *image, const uint8_t *pixels) {
    png_write_row(image->png, pixels);
}

void rw_image_end(rw_image *image) {
    const rw_output *output = png_get_io_ptr(image->png);
    if (!output->error)
        png_write_end(image->png, NULL);
    png_destroy_write_struct(&image->png, &image->info);
}
