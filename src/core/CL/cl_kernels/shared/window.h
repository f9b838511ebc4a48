/* The arguments of the kernels that work on each pixel's surroundings. */
#ifndef CLSTAT_SHARED_WINDOW_H
#define CLSTAT_SHARED_WINDOW_H

#include "layout.h"

BEGIN_SHARED

enum
{
    SSIM_WINDOW = 11,
    // The values along a row that one work-item takes on a CPU, or one group on a GPU.
    CPU_STRIP = 512,
    GPU_STRIP = 256,
    // The rows of the map that a group takes on a GPU.
    SSIM_ROWS = 4,
    // The most columns that a group holds of a sliding window's strip.
    LOCAL_SPAN = 1024,
    // The rows that a group equalises.
    CLAHE_ROWS = 32
};

typedef struct
{
    Layout input;
    Layout mean;
    Layout deviation;
    uint32 width;
    uint32 height;
    uint32 window;
    // The columns and the rows of results that a group takes.
    uint32 strip;
    uint32 band;
    uint32 unused;
} LocalJob;

typedef struct
{
    Layout first;
    Layout second;
    Layout map;
    uint32 values; // in a row of the map
    uint32 rows;
    int exponent; // values are worked on in units of 2^-exponent
    // Twice Wang's C1 and C2, in those units.
    float luminance_floor;
    float contrast_floor;
    uint32 unused;
} SsimJob;

typedef struct
{
    Layout input;
    Layout output;
    uint32 width;
    uint32 height;
    uint32 columns;
    uint32 rows;
    uint32 tile_width;
    uint32 tile_height;
    uint32 parts; // of a tile, whose levels are counted apart
    uint32 unused;
    uint32 limit; // of a level's count
    float scale;  // from a count of pixels to a level
} ClaheJob;

typedef struct
{
    Layout output;
    uint32 width;
    uint32 first_row;
    uint32 box_width;
    uint32 box_height;
    uint32 columns;
    uint32 unused;
} ZoomJob;

END_SHARED

#endif
