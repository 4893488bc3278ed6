// SPDX-License-Identifier: Apache-2.0
// Sums over a window, in floats and in the order of OpenCV's x86 build, which decides the last bits
// of every position.
//
// A sum has five *chains* that are added up term by term. Whole runs feed the first four, by column
// modulo 4; the columns that are left over feed the fifth. The terms go to local memory, and one
// work-item adds each chain.
#include "flow/window.cl"

#define MAX_SUMS 3
#define CHAINS 5
#define WHOLE_RUNS (WINDOW_COLS / FLOW_RUN)
#define LEFT_OVER (WINDOW_COLS % FLOW_RUN)

// *Paired* terms are added as integers first, two of a whole run at a time.
#define RUN_CHAIN_LENGTH(paired) (WHOLE_RUNS * WINDOW_ROWS * ((paired) ? 1 : 2))
#define LAST_CHAIN_LENGTH (LEFT_OVER * WINDOW_ROWS)

// A chain's room, in float4s. It is odd, so that the chains start in different banks.
#define ROOM_FOR(length) (DIV_UP(length, 4) | 1)
#define RUN_CHAIN_ROOM ROOM_FOR(RUN_CHAIN_LENGTH(false))
#define SUM_ROOM (4 * RUN_CHAIN_ROOM + ROOM_FOR(LAST_CHAIN_LENGTH))

typedef struct {
    float4 terms[MAX_SUMS][SUM_ROOM];
    float chains[DIV_UP(MAX_SUMS * CHAINS, 4) * 4];
#if FEW_REGISTERS
    short8 parked[WINDOW_ROWS][RUNS_ACROSS][RUN_ARRAYS];
#endif
} Sums;

INLINE __local short8* parkedAt(__local Sums* sums, int2 place)
{
#if FEW_REGISTERS
    return sums->parked[place.y][place.x];
#else
    return 0;
#endif
}

INLINE void storeTerms(__local Sums* sums, int sum, int2 place, const int* terms, bool paired)
{
    const bool isWhole = LEFT_OVER == 0 || place.x < WHOLE_RUNS;
    const int stride = isWhole ? 4 * RUN_CHAIN_ROOM : 1;
    __local float* to = (__local float*)sums->terms[sum] +
                        (isWhole ? (place.y * WHOLE_RUNS + place.x) * (paired ? 1 : 2)
                                 : 16 * RUN_CHAIN_ROOM + place.y * LEFT_OVER);
    UNROLL
    for (int c = 0; c < 4; ++c) {
        if (isWhole || c < LEFT_OVER)
            to[c * stride] = terms[c] + (paired && isWhole ? terms[c + 4] : 0);
        if (isWhole ? !paired : c + 4 < LEFT_OVER)
            to[c * stride + (isWhole ? 1 : 4)] = terms[c + 4];
    }
}

INLINE void storeProducts(__local Sums* sums, int sum, int2 place, const int* a, const int* b,
                          bool paired)
{
    int terms[FLOW_RUN];
    UNROLL
    for (int c = 0; c < FLOW_RUN; ++c)
        terms[c] = a[c] * b[c];
    storeTerms(sums, sum, place, terms, paired);
}

// Adds terms [begin, end) of a chain to `total`. Both bounds must be constants.
INLINE float addTerms(float total, __local const float4* chain, int begin, int end)
{
    UNROLL
    for (int i = 0; i < SUM_ROOM * 4; i += 4) {
        if (i + 4 <= begin || i >= end)
            continue;
        const float4 four = chain[i / 4];
        UNROLL
        for (int n = 0; n < 4; ++n)
            if (i + n >= begin && i + n < end)
                total += ONE_OF_FOUR(four, n);
    }
    return total;
}

// Adds up the chains of the first `count` sums. The whole group calls it after storing the terms.
INLINE void addChains(__local Sums* sums, int count, bool paired)
{
    const int runLength = RUN_CHAIN_LENGTH(paired);
    const bool lastIsLonger = LAST_CHAIN_LENGTH > runLength;
    const int shorter = lastIsLonger ? runLength : LAST_CHAIN_LENGTH;
    LOCAL_BARRIER(GROUP);
    NO_UNROLL
    for (uint i = get_local_id(0); i < count * CHAINS; i += GROUP) {
        __local const float4* chain = sums->terms[i / CHAINS] + i % CHAINS * RUN_CHAIN_ROOM;
        float total = addTerms(0, chain, 0, shorter);
        if ((i % CHAINS == CHAINS - 1) == lastIsLonger)
            total = addTerms(total, chain, shorter, runLength + LAST_CHAIN_LENGTH - shorter);
        sums->chains[i] = total;
    }
    LOCAL_BARRIER(GROUP);
}

INLINE float totalOf(__local const Sums* sums, int sum)
{
    __local const float* chain = sums->chains + sum * CHAINS;
    return chain[4] + ((chain[0] + chain[2]) + (chain[1] + chain[3]));
}
