// SPDX-License-Identifier: Apache-2.0
// The two nearest descriptors by Hamming distance. A work-item keeps one descriptor in registers
// and goes through its share of the others, so no distance is ever stored.
#include "lib/image.cl"
#include "shared/completion.h"
#include "shared/group.h"
#include "shared/list.h"
#include "shared/nearest.h"

PARAMETER(BYTES);   // The length of a descriptor.
PARAMETER(ALIGNED); // Every descriptor is whole chunks, and is aligned to a chunk.

typedef ulong2 Chunk;
#define CHUNK_BYTES 16
#define CHUNKS DIV_UP(BYTES, CHUNK_BYTES)

INLINE Chunk chunkOf(__global const uchar* row, int chunk)
{
    if (ALIGNED)
        return ((__global const Chunk*)row)[chunk];
    if ((chunk + 1) * CHUNK_BYTES <= BYTES)
        return as_ulong2(vload16(chunk, row));
    Chunk rest = 0;
    UNROLL
    for (int n = 0; n < BYTES % CHUNK_BYTES; ++n) {
        const ulong bits = (ulong)row[chunk * CHUNK_BYTES + n] << n % 8 * 8;
        rest |= n < 8 ? (Chunk)(bits, 0) : (Chunk)(0, bits);
    }
    return rest;
}

INLINE Nearest nothingNear()
{
    Nearest nothing; // NO_TABLES
    nothing.first = nothing.second = ULONG_MAX;
    return nothing;
}

INLINE Nearest merged(Nearest a, Nearest b)
{
    const Nearest both = {min(a.first, b.first),
                          min(max(a.first, b.first), min(a.second, b.second))};
    return both;
}

// Finds the two nearest rows of `among` for each row of `from`, per slice. `mask` may be null.
__kernel void findNearest(IMAGE_PARAMETER(from), IMAGE_PARAMETER(among), __global const uchar* mask,
                          Search search, __global Nearest* results, COMPLETION_PARAMETER)
{
    NULL_IF_ABSENT(mask);
    __local Nearest found[MAX_GROUP];
    const Image from = IMAGE(from), among = IMAGE(among);
    const int me = get_local_id(0), size = get_local_size(0), lanes = size / search.together;
    const int slice = (int)get_group_id(0) % search.slices;
    const int row = (int)get_group_id(0) / search.slices * search.together + me % search.together;
    const int own = min(row, from.rows - 1);
    Chunk chunks[CHUNKS];
    UNROLL
    for (int c = 0; c < CHUNKS; ++c)
        chunks[c] = chunkOf(ROW(uchar, from, own), c);

    Nearest nearest = nothingNear();
    UNROLL_BY_FOUR
    for (int other = search.begin + slice * lanes + me / search.together; other < search.end;
         other += search.slices * lanes) {
        uint distance = 0;
        UNROLL
        for (int c = 0; c < CHUNKS; ++c) {
            const Chunk differing = chunks[c] ^ chunkOf(ROW(uchar, among, other), c);
            distance += (uint)popcount(differing.x) + (uint)popcount(differing.y);
        }
        // Rows are visited in order, so a later one that only ties is worse.
        if (distance < (uint)(nearest.second >> 32) &&
            (!mask || mask[search.maskOffset + own * search.fromStep + other * search.amongStep])) {
            const Nearest offered = {upsample(distance, search.firstIndex + other), ULONG_MAX};
            nearest = merged(nearest, offered);
        }
    }
    found[me] = nearest;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (me < search.together && row < from.rows) {
        __global Nearest* result = results + (search.firstResult + row) * search.slices + slice;
        for (int other = me + search.together; other < size; other += search.together)
            nearest = merged(nearest, found[other]);
        *result = search.continues ? merged(nearest, *result) : nearest;
    }
    SIGNAL_COMPLETION();
}

INLINE Nearest ofAllSlices(__global const Nearest* results, uint row, int slices)
{
    Nearest nearest = nothingNear();
    UNROLL_BY_FOUR
    for (int slice = 0; slice < slices; ++slice)
        nearest = merged(nearest, results[row * slices + slice]);
    return nearest;
}

// Merges the slices and lists each query's result. If `backward`, the search from the train rows,
// is not null, a query keeps its nearest row only if that is mutual.
__kernel void listNearest(__global const Nearest* forward, int slices, int queries,
                          __global const Nearest* backward, int backwardSlices,
                          __global ListHeader* list, COMPLETION_PARAMETER)
{
    NULL_IF_ABSENT(backward);
    const uint query = get_global_id(0);
    if (INPUTS_COMPLETE() && query < queries) {
        Nearest nearest = ofAllSlices(forward, query, slices);
        if (backward && nearest.first != ULONG_MAX &&
            (uint)ofAllSlices(backward, (uint)nearest.first, backwardSlices).first != query)
            nearest = nothingNear();
        ENTRIES(Nearest, list)[query] = nearest;
    }
    if (SIGNAL_COMPLETION()) {
        const ListHeader header = {queries, 0, completion.sequence};
        *list = header;
    }
}
