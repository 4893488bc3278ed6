// SPDX-License-Identifier: Apache-2.0
// Zeroes a buffer for a later kernel, as a side job of all work-items of this one. If this kernel
// is launched in pieces, the first piece writes all of the zeros.

INLINE void clearWords(__global uint* words, int count)
{
    if (count == 0)
        return;
    const uint across = get_global_size(0), items = across * (uint)get_global_size(1);
    NO_UNROLL
    for (uint i = (uint)get_global_id(1) * across + get_global_id(0); i < count; i += items)
        words[i] = 0;
}
