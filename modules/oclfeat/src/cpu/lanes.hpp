// SPDX-License-Identifier: Apache-2.0
// Short vectors, for loops that compilers do not vectorise by themselves. Inside cpu::vectorized
// eight lanes are one AVX2 register, which OpenCV's universal intrinsics give only to a file that
// is compiled for AVX2 as a whole.
#pragma once

#include <cstring>

namespace cv::oclfeat::cpu {

template <typename T, int N = 8>
struct Lanes {
#ifdef __GNUC__
    using Part [[gnu::vector_size(N * sizeof(T))]] = T;
    // GCC would take a memcpy through the stack, in halves.
    using Unaligned [[gnu::vector_size(N * sizeof(T)), gnu::aligned(alignof(T)), gnu::may_alias]] =
        T;
#else
    using Part = T;
    using Unaligned = T;
#endif
    static constexpr int PARTS = N * sizeof(T) / sizeof(Part);

    static Lanes load(const T* from)
    {
        Lanes lanes;
        for (int i = 0; i < PARTS; ++i)
            lanes.parts[i] = *reinterpret_cast<const Unaligned*>(from + i);
        return lanes;
    }
    void store(T* to) const
    {
        for (int i = 0; i < PARTS; ++i)
            *reinterpret_cast<Unaligned*>(to + i) = parts[i];
    }

    /// The same bits.
    template <typename Other>
    auto as() const
    {
        Lanes<Other, N * sizeof(T) / sizeof(Other)> other;
        std::memcpy(other.parts, parts, sizeof parts);
        return other;
    }

    /// Half 0 or half 1.
    Lanes<T, N / 2> half(int which) const
    {
        return Lanes<T, N / 2>::load(reinterpret_cast<const T*>(parts) + which * N / 2);
    }

    Lanes<float, N> toFloat() const
    {
        Lanes<float, N> floats;
        for (int i = 0; i < PARTS; ++i)
#ifdef __GNUC__
            floats.parts[i] = __builtin_convertvector(parts[i], typename Lanes<float, N>::Part);
#else
            floats.parts[i] = static_cast<float>(parts[i]);
#endif
        return floats;
    }

    // NOLINTBEGIN(bugprone-macro-parentheses)
#define OCLFEAT_LANES_OPERATOR(op, Other, other)                                                   \
    Lanes operator op(Other b) const                                                               \
    {                                                                                              \
        Lanes result;                                                                              \
        for (int i = 0; i < PARTS; ++i)                                                            \
            result.parts[i] = parts[i] op other;                                                   \
        return result;                                                                             \
    }
    // NOLINTEND(bugprone-macro-parentheses)
    OCLFEAT_LANES_OPERATOR(+, const Lanes&, b.parts[i])
    OCLFEAT_LANES_OPERATOR(-, const Lanes&, b.parts[i])
    OCLFEAT_LANES_OPERATOR(&, const Lanes&, b.parts[i])
    OCLFEAT_LANES_OPERATOR(|, const Lanes&, b.parts[i])
    OCLFEAT_LANES_OPERATOR(&, T, b)
    OCLFEAT_LANES_OPERATOR(^, T, b)
    OCLFEAT_LANES_OPERATOR(+, T, b)
    OCLFEAT_LANES_OPERATOR(*, T, b)
    OCLFEAT_LANES_OPERATOR(>>, int, b)
#undef OCLFEAT_LANES_OPERATOR

    Part parts[PARTS];
};

} // namespace cv::oclfeat::cpu
