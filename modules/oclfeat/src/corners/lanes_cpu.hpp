// SPDX-License-Identifier: Apache-2.0
// A vector with operators, so that one formula serves shorts, floats and doubles.
#pragma once

#include "cpu/simd.hpp"

namespace cv::oclfeat::corners {
OCLFEAT_SIMD_BEGIN

/// Shorts wrap around, since saturating would be slower.
template <typename T>
struct Lanes {
    static constexpr int COUNT = LANES<T>;

    static Lanes all(T value) { return {broadcast(value)}; }
    static Lanes at(const T* first) { return {vx_load(first)}; }
    void store(T* first) const { v_store(first, values); }

    void storeAsFloats(float* first) const
    {
        if constexpr (std::is_same_v<T, float>)
            store(first);
        else
            v_store_low(first, v_cvt_f32(values));
    }

    Lanes operator+(const Lanes& other) const
    {
        if constexpr (std::is_same_v<T, short>)
            return {v_add_wrap(values, other.values)};
        else
            return {v_add(values, other.values)};
    }

    Lanes operator-(const Lanes& other) const
    {
        if constexpr (std::is_same_v<T, short>)
            return {v_sub_wrap(values, other.values)};
        else
            return {v_sub(values, other.values)};
    }

    Lanes operator*(const Lanes& other) const
    {
        if constexpr (std::is_same_v<T, short>)
            return {v_mul_wrap(values, other.values)};
        else
            return {v_mul(values, other.values)};
    }

    decltype(broadcast(T{})) values;
};

#if !CV_SIMD_64F
template <>
struct Lanes<double> {
    static constexpr int COUNT = 1;

    static Lanes all(double value) { return {value}; }
    static Lanes at(const double* first) { return {*first}; }
    void store(double* first) const { *first = value; }
    void storeAsFloats(float* first) const { *first = static_cast<float>(value); }
    Lanes operator+(Lanes other) const { return {value + other.value}; }
    Lanes operator-(Lanes other) const { return {value - other.value}; }
    Lanes operator*(Lanes other) const { return {value * other.value}; }

    double value;
};
#endif

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::corners
