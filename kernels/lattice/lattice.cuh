// The twins of this package's small primitives.
#pragma once

namespace motes::lattice {

// The approximations leave out the branches for numbers that a lattice never meets.
#ifdef __CUDACC_RTC__
DEVICE float widen(uint16 h) { float x; asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(h)); return x; }
DEVICE uint16 narrow(float x) { uint16 h; asm("cvt.rn.f16.f32 %0, %1;" : "=h"(h) : "f"(x)); return h; }
DEVICE float roughReciprocal(float x) { asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x)); return x; }
DEVICE float roughRoot(float x) { asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x)); return x; }
#else  // The emulator.
DEVICE float widen(uint16 h) { return go::cast<_Float16>(h); }
DEVICE uint16 narrow(float x) { return go::cast<uint16>(_Float16(x)); }
DEVICE float roughReciprocal(float x) { return 1 / x; }
DEVICE float roughRoot(float x) { return sqrtf(x); }
#endif

template <class S, class T> DEVICE T Load(S s) { return sizeof(S) == 2 ? T(widen(s) * (1.0f / 32768)) : T(s); }
template <class S, class T> DEVICE S Store(T x) { return sizeof(S) == 2 ? S(narrow(x * 32768)) : S(x); }

template <class T> DEVICE T fma(T a, T b, T c) { return ::fma(a, b, c); }
template <class T> DEVICE T sqrt(T x) { return sizeof(T) == 4 ? T(roughRoot(x)) : T(::sqrt(x)); }

template <class T>
DEVICE T reciprocal(T x) {
  if (sizeof(T) == 8) return 1 / x;
  const T guess = roughReciprocal(x);
  return fma<T>(guess, fma<T>(-x, guess, 1), guess);
}

template <class S>
DEVICE Slice<S> onChip() {
  constexpr int64 n = 9 * (32 * (sizeof(S) == 8 ? 20 : 40) + 2);  // As in WindowRows.
  __shared__ S window[n];
  return {window, n, n};
}

template <class S, class... Any> DEVICE void copyRun(Any...) {}
template <class S, class T, class... Any> DEVICE bool sweepVectors(Any...) { return false; }

}  // namespace motes::lattice
