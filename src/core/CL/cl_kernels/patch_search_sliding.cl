/* The best candidate of each query in each frame, for dense searches of one channel with float sums.
 *
 * Loads are what limits patch_search_tiles.cl. Here each work-item's column of pixels stays in registers and slides
 * down the window, at one load for each candidate. So candidates do not come in the order that wins ties, and their
 * codes are compared too. A code here holds its remoteness in its slot's place.
 *
 * The options are those of video/tile.h, and:
 *
 * -DRUN  candidates between two moves of the registers
 */
#pragma OPENCL FP_CONTRACT OFF

#include "video/tile.h"

#define HELD_ROWS (TILE_HEIGHT + RUN - 1)

/* Of each query of a work-item's segment. NaN never gets here. */
typedef struct
{
    rank_t ranks[SEGMENT];
    uint codes[SEGMENT];
} Winners;

INLINE bool beats(rank_t rank, uint code, rank_t other_rank, uint other_code)
{
    return upsample(rank, code) < upsample(other_rank, other_code);
}

/* Leaves the column sums for sum_along(), each added to start. All the group's work-items call this together. */
INLINE void exchange_held(const Tile *tile, const operand_t *other, sum_t start, local four_sums_t *exchange)
{
    sum_t sums[ROWS];
#define ADD_HELD_ROW(sum, y) add_distance((y) % PATCH == PATCH - 1 ? start : (sum), tile->own[y][0], other[y])
    SUM_WINDOWS(sums, ROWS, ADD_HELD_ROW)
    publish_columns(sums, exchange);
}

/* The factor is 1, hidden from the compiler: selecting would compete with comparing for one unit. */
INLINE void take_if_better(rank_t *best_rank, uint *best_code, rank_t rank, uint code, uint factor)
{
#ifdef INLINE_PTX
    __asm__("{ .reg .pred p; .reg .u64 a, b; mov.b64 a, {%3, %2}; mov.b64 b, {%1, %0}; setp.lt.u64 p, a, b;"
            "@p mul.lo.u32 %0, %2, %4; @p mul.lo.u32 %1, %3, %4; }"
            : "+r"(*best_rank), "+r"(*best_code)
            : "r"(rank), "r"(code), "r"(factor));
#else
    const bool wins = beats(rank, code, *best_rank, *best_code);
    *best_rank = wins ? rank : *best_rank;
    *best_code = wins ? code : *best_code;
#endif
}

INLINE void contest(Winners *winners, const Job *job, local const four_sums_t *exchange, uint column, uint row)
{
    const uint code = code_of(remoteness_of(job, code_of(0, column, row)), column, row);
    sum_t sums[SEGMENT];
    sum_along(exchange, sums);
    UNROLL for (int q = 0; q < SEGMENT; ++q)
    {
        take_if_better(winners->ranks + q, winners->codes + q, rank_of(sums[q]), code, job->step);
    }
}

/* One column of the window, whose first candidate has this shift. All the group's work-items call this together. */
INLINE void search_column(Winners *winners, const Tile *tile, const Job *job, global const staged_t *top, uint column,
                          int2 shift, local four_sums_t *exchange)
{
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
                contest(winners, job, exchange, column, row);
            }
        }
        UNROLL for (int y = 0; y < HELD_ROWS; ++y)
        {
            other[y] = other[y + RUN];
        }
    }
}

/* The candidate that wins if all tie, in a window with this corner; NO_CODE if none lies in the frame. */
INLINE uint first_code(const Job *job, int2 corner)
{
    // Oclgrind miscomputes max() of a vector and a scalar.
    const int2 first = max(-corner, (int2)0);
    const int2 last = min((int2)(job->width, job->height) - PATCH - corner, (int2)(job->window - 1));
    const int2 place = min(max(first, (int2)(job->prefer_nearest ? job->window / 2 : 0)), last);
    return first.x <= last.x && first.y <= last.y ? code_of(0, place.x, place.y) : NO_CODE;
}

/* A step is a column of the window. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void search_sliding(Job job, Piece piece,
                                                                              global const staged_t *restrict staged,
                                                                              global const uchar *restrict centres,
                                                                              global Match *restrict lists)
{
    local four_sums_t exchange[EXCHANGE_SIZE];
    Tile tile;
    start_tile(&tile, &job, staged, piece.first_tile + get_group_id(0), exchange);
    const uint part = piece.first_part + get_group_id(1);
    const int slot = slot_of_part(&job, part);
    const int2 corner = centre_of(&job, centres, slot, 0, 0) - job.window / 2;

    Winners winners;
    UNROLL for (int q = 0; q < SEGMENT; ++q)
    {
        winners.ranks[q] = NAN_RANK;
        winners.codes[q] = 0;
    }
    NO_UNROLL for (uint column = piece.begin; column < piece.end; ++column)
    {
        const int2 shift = corner + (int2)((int)column, 0);
        search_column(&winners, &tile, &job, column_at(&job, staged, slot, tile.pixel + shift), column, shift,
                      exchange);
    }

    lists += list_of(&job, tile.column, tile.row) + part * job.list_stride;
    uint unmatched = 0;
    UNROLL for (int q = 0; q < SEGMENT; ++q)
    {
        global Match *const entry = lists + q * job.column_stride;
        if ((tile.exists & 1u << q) &&
            (piece.begin == 0 ||
             (winners.ranks[q] != NAN_RANK && beats(winners.ranks[q], winners.codes[q], entry->rank, entry->code))))
        {
            *entry = match_of(winners.ranks[q], winners.codes[q]);
            unmatched |= winners.ranks[q] == NAN_RANK ? 1u << q : 0;
        }
    }
    // Until a number wins, all of a query's candidates are NaN.
    NO_UNROLL for (int q = 0; unmatched != 0; ++q, unmatched >>= 1)
    {
        if (unmatched & 1)
        {
            lists[q * job.column_stride].code = first_code(&job, query_at(&job, tile.column + q, tile.row) + corner);
        }
    }
}
