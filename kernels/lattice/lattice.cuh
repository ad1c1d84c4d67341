// The twins of this package's small primitives.
#pragma once

namespace motes::lattice {

template <class S, class T>
DEVICE T Load(S s) {
  if constexpr (sizeof(S) == 2) {
    float x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(uint16(s)));
    return x * (1.0f / 32768);
  } else {
    return s;
  }
}

template <class S, class T>
DEVICE S Store(T x) {
  if constexpr (sizeof(S) == 2) {
    uint16 half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(x * 32768));
    return half;
  } else {
    return x;
  }
}

template <class T> DEVICE T fma(T a, T b, T c) { return ::fma(a, b, c); }

// In float32 these two leave out the branches for numbers that a lattice never meets.
template <class T>
DEVICE T reciprocal(T x) {
  if constexpr (sizeof(T) == 4) {
    float guess;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(x));
    return fmaf(guess, fmaf(-x, guess, 1), guess);
  } else {
    return 1 / x;
  }
}

template <class T>
DEVICE T sqrt(T x) {
  if constexpr (sizeof(T) == 4) {
    asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
  } else {
    return ::sqrt(x);
  }
}

template <class S>
DEVICE Slice<S> onChip() {
  constexpr int64 n = 9 * (42 * 32 + 2) * 4 / sizeof(S);  // WindowBytes.
  __shared__ S window[n];
  return {window, n, n};
}

template <class S, class T, class... Any> DEVICE bool sweepVectors(Any...) { return false; }

}  // namespace motes::lattice
