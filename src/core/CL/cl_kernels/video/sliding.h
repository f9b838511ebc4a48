/* The distances of a tile at a whole column of the window, for dense searches of one channel with float sums.
 *
 * Loads are what limits video/tile.h. Here each work-item's column of pixels stays in registers and slides down the
 * window, at one load for each candidate. The sums have the same bits. But candidates do not come in the order that
 * wins ties, so they are compared by their place in it too.
 *
 * The includer defines Consumer and consume_sums(). The options are those of video/tile.h, and:
 *
 * -DRUN  candidates between two moves of the registers
 */
#ifndef CLSTAT_VIDEO_SLIDING_H
#define CLSTAT_VIDEO_SLIDING_H

#include "video/tile.h"

#define HELD_ROWS (TILE_HEIGHT + RUN - 1)

typedef struct Consumer Consumer;

/* Takes the distances of a work-item's segment. That of a candidate beside the frame is NaN. */
INLINE void consume_sums(Consumer *consumer, const Tile *tile, const PatchJob *job, const sum_t sums[SEGMENT],
                         uint column, uint row);

INLINE bool beats(cost_t cost, uint code, cost_t other_cost, uint other_code)
{
    return upsample(cost, code) < upsample(other_cost, other_code);
}

/* Leaves the column sums for sum_along(), each added to start. All the group's work-items call this together. */
INLINE void exchange_held(const Tile *tile, const operand_t *other, sum_t start, local four_sums_t *exchange)
{
    sum_t sums[ROWS];
#define ADD_HELD_ROW(sum, y) add_distance((y) % PATCH == PATCH - 1 ? start : (sum), tile->own[y][0], other[y])
    SUM_WINDOWS(sums, ROWS, ADD_HELD_ROW)
    publish_columns(sums, exchange);
}

/* All the group's work-items call this together. */
INLINE void slide_down(Consumer *consumer, const Tile *tile, const PatchJob *job, global const staged_t *staged,
                       int slot, int2 corner, uint column, local four_sums_t *exchange)
{
    const int2 shift = corner + (int2)((int)column, 0);
    global const staged_t *top = column_at(job, staged, slot, tile->pixel + shift);
    operand_t other[HELD_ROWS + RUN];
    UNROLL for (int y = 0; y < HELD_ROWS; ++y)
    {
        other[y] = top[y * ROW_PITCH];
    }
    // Pixels beside the frame spoil the sums of every patch that holds them.
    const sum_t start = (uint)(tile->pixel.x + shift.x) < (uint)job->width ? EMPTY_SUM : NAN;

    NO_UNROLL for (int first = 0; first < job->window; first += RUN, top += RUN * ROW_PITCH)
    {
        UNROLL for (int y = HELD_ROWS; y < HELD_ROWS + RUN; ++y)
        {
            other[y] = top[y * ROW_PITCH];
        }
        UNROLL for (int i = 0; i < RUN; ++i)
        {
            const int row = first + i;
            if (row >= job->window)
            {
                break;
            }
            exchange_held(tile, other + i, start, exchange);
            if ((uint)(job->y + tile->row + shift.y + row) <= (uint)(job->height - PATCH))
            {
                sum_t sums[SEGMENT];
                sum_along(exchange, sums);
                consume_sums(consumer, tile, job, sums, column, row);
            }
        }
        UNROLL for (int y = 0; y < HELD_ROWS; ++y)
        {
            other[y] = other[y + RUN];
        }
    }
}

#endif
