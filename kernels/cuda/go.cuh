// Go's types and built-in operations, for translated code.
#pragma once

#define DEVICE __device__ __forceinline__

// FIELD_AT(offset, field, Type) tests a struct's layout.
#ifdef __CUDACC_RTC__
#define FIELD_AT(offset, field, ...) (__INTADDR__(&((__VA_ARGS__*)0)->field) == offset)
#else
#define FIELD_AT(offset, field, ...) (__builtin_offsetof(__VA_ARGS__, field) == offset)
#endif

namespace motes {

using int8 = signed char;
using int16 = short;
using int32 = int;
using int64 = long long;
using uint8 = unsigned char;
using uint16 = unsigned short;
using uint32 = unsigned;
using uint64 = unsigned long long;

// Slice has the layout of a Go slice. Nothing checks its bounds.
template <class T>
struct Slice {
  T* data;
  int64 len, cap;

  DEVICE T& operator[](int64 i) const { return data[i]; }
  DEVICE Slice slice(int64 low, int64 high) const { return {data + low, high - low, cap - low}; }
  DEVICE Slice slice(int64 low) const { return slice(low, len); }
};

// Array is a value, as in Go.
template <class T, int64 N>
struct Array {
  T items[N];

  DEVICE constexpr T& operator[](int64 i) { return items[i]; }
  DEVICE constexpr const T& operator[](int64 i) const { return items[i]; }
  DEVICE Slice<T> slice(int64 low, int64 high = N) { return {items + low, high - low, N - low}; }
  DEVICE bool operator==(const Array& other) const {
    bool same = true;
    for (int64 i = 0; i < N; i++) same &= items[i] == other.items[i];
    return same;
  }
};

namespace go {

struct Nil {
  template <class T> DEVICE operator T*() const { return nullptr; }
  template <class T> DEVICE operator Slice<T>() const { return {}; }
};

// empty stands for any field that takes no room.
template <class T> __device__ T empty;

template <class To, class From>
DEVICE To cast(From x) {
  To y;
  memcpy(&y, &x, sizeof y);
  return y;
}

// A NaN on either side gives NaN. Unlike Go's, these do not tell -0 from 0.
template <class T> DEVICE T min(T a, T b) { return a < b || a != a ? a : b; }
template <class T> DEVICE T max(T a, T b) { return a > b || a != a ? a : b; }

// Shifts by the width or more are defined.
template <class T> DEVICE T shl(T x, uint64 n) { return n < 8 * sizeof x ? T(x << n) : T(0); }
template <class T> DEVICE T shr(T x, uint64 n) { return n < 8 * sizeof x ? T(x >> n) : T(x >> (8 * sizeof x - 1) >> 1); }

// product is rounded, and never fused with a sum.
DEVICE double product(double a, double b) { return __dmul_rn(a, b); }
DEVICE float product(float a, float b) { return __fmul_rn(a, b); }

// Pair converts to the struct that stands for two results.
template <class A, class B>
struct Pair {
  A r0;
  B r1;
  template <class Results> DEVICE operator Results() const { return {r0, r1}; }
};

// From package math.
DEVICE double NaN() { return cast<double>(0x7FF8000000000001ULL); }
DEVICE double Inf(int64 sign) { return cast<double>(sign >= 0 ? 0x7FF0000000000000ULL : 0xFFF0000000000000ULL); }
DEVICE bool IsNaN(double x) { return x != x; }
DEVICE bool IsInf(double x, int64 sign) { return (sign >= 0 && x == Inf(1)) || (sign <= 0 && x == Inf(-1)); }
DEVICE bool Signbit(double x) { return cast<int64>(x) < 0; }
DEVICE double Ldexp(double x, int64 n) { return ::ldexp(x, int32(max(-9999LL, min(n, 9999LL)))); }
DEVICE Pair<double, double> Sincos(double x) { return {::sin(x), ::cos(x)}; }
DEVICE Pair<double, double> Modf(double x) { return {::trunc(x), ::copysign(x - ::trunc(x), x)}; }
DEVICE Pair<double, int64> Frexp(double x) {
  int32 exponent;
  double fraction = ::frexp(x, &exponent);
  return {fraction, exponent};
}

// From package math/bits.
DEVICE Pair<uint32, uint32> Mul(uint32 a, uint32 b) { return {uint32(uint64(a) * b >> 32), a * b}; }
DEVICE Pair<uint64, uint64> Mul(uint64 a, uint64 b) { return {__umul64hi(a, b), a * b}; }
DEVICE int64 LeadingZeros(uint32 x) { return __clz(x); }
DEVICE int64 LeadingZeros(uint64 x) { return __clzll(x); }
DEVICE int64 OnesCount(uint32 x) { return __popc(x); }
DEVICE int64 OnesCount(uint64 x) { return __popcll(x); }
DEVICE uint32 Reverse(uint32 x) { return __brev(x); }
DEVICE uint64 Reverse(uint64 x) { return __brevll(x); }
template <class T> DEVICE int64 Len(T x) { return 8 * sizeof x - LeadingZeros(x); }
template <class T> DEVICE int64 TrailingZeros(T x) { return LeadingZeros(Reverse(x)); }
template <class T> DEVICE T RotateLeft(T x, int64 n) { return x << (n & (8 * sizeof x - 1)) | x >> (-n & (8 * sizeof x - 1)); }

}  // namespace go
}  // namespace motes
