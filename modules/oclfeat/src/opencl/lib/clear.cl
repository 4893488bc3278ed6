// SPDX-License-Identifier: Apache-2.0
// Zeros for a later kernel, written by all work-items of one that has other work too. If that is
// launched in pieces, the first writes them all.

INLINE void clearWords(__global uint* words, int count)
{
    if (count == 0)
        return;
    const uint across = get_global_size(0), items = across * (uint)get_global_size(1);
    NO_UNROLL
    for (uint i = (uint)get_global_id(1) * across + get_global_id(0); i < count; i += items)
        words[i] = 0;
}
