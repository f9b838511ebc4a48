/* The argument of the kernels that measure a camera's frame zone by zone. */
#ifndef CLSTAT_SHARED_CAMERA_H
#define CLSTAT_SHARED_CAMERA_H

#include "layout.h"

BEGIN_SHARED

enum
{
    WEIGHT_BITS = 16,
    MAX_LUMA_BINS = 1024,
    // The rows that one work-group takes.
    MAX_BAND_ROWS = 128,
    // A zone's 64-bit words: the count and a sum for each channel; then, of the Laplacian, the sum and the squares; and
    // the Sobel energy.
    ZONE_SUMS = 5,
    ZONE_SHARPNESS = 3,
    ZONE_WORDS = ZONE_SUMS + ZONE_SHARPNESS
};

/* Zone i of n starts at i * covered / n, and the last ends at size. */
typedef struct
{
    uint32 origin;
    uint32 size;
    uint32 covered;
    uint32 zones;
} ZoneAxis;

/* Sizes are in pixels, and a Bayer frame's pixel is a quad. */
typedef struct
{
    Layout input;
    Layout luma;
    ZoneAxis across;
    ZoneAxis down;
    uint32 width;
    uint32 height;
    uint32 zones_per_group; // of one row of zones
    uint32 band_rows;
    uint32 bands;     // in each zone
    uint32 lane_bits; // a group has 2^lane_bits work-items side by side, and the rest below them
    uint32 weights[4];
    uint32 lowest; // a sample is valid if sample - lowest < valid_count
    uint32 valid_count;
    uint32 bits;
    uint32 bins;
    // Where the histogram and the row sums start among the totals, in 32-bit words.
    uint32 histogram_at;
    uint32 rows_at;
    uint32 sharp_channel;
    uint32 unused;
} CameraJob;

END_SHARED

#endif
