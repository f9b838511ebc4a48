/* Reads a work-item's values through axis/sieve.h. The includer has defined Core, clear_core() and add_to_core(). */
#ifndef CLSTAT_AXIS_SIFTING_H
#define CLSTAT_AXIS_SIFTING_H

#include "axis/sieve.h"

INLINE Sieve sift_share(Core *core, Guess guess, const Clip *clip, Tails tails, const Line *line, const LineJob *job,
                        const Seat *seat)
{
    Sieve sieve = start_sieve(guess, clip);
    clear_core(core);
    uint first = seat->first;
    NO_UNROLL for (; clip->iterations == 0 && has_whole_chunk(first, job, seat); first += CHUNK * team_size(job))
    {
        Chunk chunk;
        load_chunk(&chunk, line, job, first, seat->end, CHUNK);
        sift_whole(&chunk, &sieve, tails);
        add_to_core(core, &chunk, job, first);
    }
    if (sieve.end == tails.room)
    {
        clear_core(core);
        sieve.end = 0;
        first = seat->first;
    }
    NO_UNROLL for (; first < seat->end; first += CHUNK * team_size(job))
    {
        Chunk chunk;
        load_chunk(&chunk, line, job, first, seat->end, 0);
        sift(&chunk, &sieve, tails);
        add_to_core(core, &chunk, job, first);
    }
    // A full list has left tails in the core.
    if (sieve.end == tails.room)
    {
        sieve.core = sieve.kept;
    }
    return sieve;
}

#endif
