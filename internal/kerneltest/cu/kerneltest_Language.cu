// Code generated from github.com/motes/motes/internal/kerneltest.Language by gencuda. DO NOT EDIT.

#include "team.cuh"

namespace motes {

namespace kerneltest {

struct twice {
  bool operator==(const kerneltest::twice&) const = default;
};
static_assert(sizeof(twice) == 1);

struct Case {
  int8 Small;
  int64 I;
  int64 J;
  double X;
  double Y;
  int64 N;
  int64 M;
  Array<int64, 192> Ints;
  Array<double, 96> Floats;
  bool operator==(const kerneltest::Case&) const = default;
};
static_assert(sizeof(Case) == 2360 &&
FIELD_AT(8, I, Case) &&
FIELD_AT(16, J, Case) &&
FIELD_AT(24, X, Case) &&
FIELD_AT(32, Y, Case) &&
FIELD_AT(40, N, Case) &&
FIELD_AT(48, M, Case) &&
FIELD_AT(56, Ints, Case) &&
FIELD_AT(1592, Floats, Case));

struct LanguageArgs {
  bool Flag;
  Slice<kerneltest::Case> Cases;
  Array<int16, 3> Table;
  uint8 _padding;
};
static_assert(sizeof(LanguageArgs) == 40 &&
FIELD_AT(8, Cases, LanguageArgs) &&
FIELD_AT(32, Table, LanguageArgs));

DEVICE void Case_put(kerneltest::Case* c, int64 n);

DEVICE void Case_putBool(kerneltest::Case* c, bool b);

DEVICE void Case_putFloat(kerneltest::Case* c, double x);

template <class L> DEVICE double apply(L l, double x);

DEVICE double twice_at(kerneltest::twice, double x);

template <> DEVICE double apply<kerneltest::twice>(kerneltest::twice l, double x);

template <> DEVICE double apply<kerneltest::twice*>(kerneltest::twice* l, double x);

DEVICE void integers(kerneltest::Case* c, int64 i, int64 j);

DEVICE void floats(kerneltest::Case* c, double x, double y);

struct Counter {
  int64 n;
  bool operator==(const kerneltest::Counter&) const = default;
};
static_assert(sizeof(Counter) == 8);

struct point {
  int64 x;
  int64 y;
  bool operator==(const kerneltest::point&) const = default;
};
static_assert(sizeof(point) == 16 &&
FIELD_AT(8, y, point));

struct body {
  kerneltest::point point;
  kerneltest::Counter* Counter;
  Array<kerneltest::point, 2> corners;
  bool operator==(const kerneltest::body&) const = default;
};
static_assert(sizeof(body) == 56 &&
FIELD_AT(16, Counter, body) &&
FIELD_AT(24, corners, body));

inline __device__ constexpr auto corners = Array<kerneltest::point, 2>{{kerneltest::point{.x = 1LL, .y = 2LL}, kerneltest::point{.y = 4LL}}};

DEVICE void point_flip(kerneltest::point* p);

DEVICE kerneltest::point point_moved(kerneltest::point p, int64 by);

DEVICE int64 Counter_next(kerneltest::Counter* c);

inline __device__ constexpr auto primes = Array<int64, 7>{{2LL, 3LL, {}, {}, {}, 13LL, 17LL}};

struct offset {
  int64 x;
  int64 y;
  bool operator==(const kerneltest::offset&) const = default;
};
static_assert(sizeof(offset) == 16 &&
FIELD_AT(8, y, offset));

struct level {
  int64 level;
  int64 _blank1;
  bool operator==(const kerneltest::level&) const = default;
};
static_assert(sizeof(level) == 16 &&
FIELD_AT(8, _blank1, level));

}  // namespace kerneltest

template <class T0, class T1> struct Results_2 { T0 r0; T1 r1; };

namespace kerneltest {

DEVICE Results_2<int64, int64> divide(int64 a, int64 b);

DEVICE void values(kerneltest::Case* c, int64 i, int64 j);

DEVICE void control(kerneltest::Case* c, int64 n);

DEVICE int64 digits(int64 a, int64 b, int64 c);

DEVICE int64 Counter_peek(kerneltest::Counter* c);

DEVICE void order(kerneltest::Case* c);

template <class T> struct mean;

template <> struct mean<float> {
  float total;
  int32 count;
  bool operator==(const kerneltest::mean<float>&) const = default;
};
static_assert(sizeof(mean<float>) == 8 &&
FIELD_AT(4, count, mean<float>));

template <> struct mean<double> {
  double total;
  int32 count;
  bool operator==(const kerneltest::mean<double>&) const = default;
};
static_assert(sizeof(mean<double>) == 16 &&
FIELD_AT(8, count, mean<double>));

template <class T> DEVICE void mean_add(kerneltest::mean<T>* m, T x);

template <> DEVICE void mean_add<float>(kerneltest::mean<float>* m, float x);

template <> DEVICE void mean_add<double>(kerneltest::mean<double>* m, double x);

template <class T> DEVICE double mean_at(kerneltest::mean<T>* m, double x);

template <> DEVICE double mean_at<float>(kerneltest::mean<float>* m, double x);

template <> DEVICE double apply<kerneltest::mean<float>*>(kerneltest::mean<float>* l, double x);

template <> DEVICE double mean_at<double>(kerneltest::mean<double>* m, double x);

template <> DEVICE double apply<kerneltest::mean<double>*>(kerneltest::mean<double>* l, double x);

DEVICE double slope_at(double s, double x);

template <> DEVICE double apply<double>(double l, double x);

template <class V, class T> DEVICE T sum(V v);

template <> DEVICE double sum<Array<double, 11>, double>(Array<double, 11> v);

template <> DEVICE float sum<Array<float, 2>, float>(Array<float, 2> v);

DEVICE void generics(kerneltest::Case* c);

DEVICE void Language(Team* t, kerneltest::LanguageArgs* a);

}  // namespace kerneltest

}  // namespace motes

#include "kerneltest/kerneltest.cuh"

namespace motes {

namespace kerneltest {

// language.go
DEVICE void Case_put(kerneltest::Case* c, int64 n) {
  c->Ints[c->N] = n;
  ++c->N;
}

// language.go
DEVICE void Case_putBool(kerneltest::Case* c, bool b) {
  if (b) {
    kerneltest::Case_put(c, 1LL);
  } else {
    kerneltest::Case_put(c, 0LL);
  }
}

// language.go
DEVICE void Case_putFloat(kerneltest::Case* c, double x) {
  c->Floats[c->M] = x;
  ++c->M;
}

// language.go
DEVICE double twice_at(kerneltest::twice, double x) {
  return 2.0 * x;
}

// language.go
template <> DEVICE double apply<kerneltest::twice>(kerneltest::twice l, double x) {
  return kerneltest::twice_at(l, x);
}

// language.go
template <> DEVICE double apply<kerneltest::twice*>(kerneltest::twice* l, double x) {
  return kerneltest::twice_at(*l, x);
}

// language.go
DEVICE void integers(kerneltest::Case* c, int64 i, int64 j) {
  uint64 u = uint64(i);
  uint32 v = uint32(j);
  uint64 n = uint64(j) % 80ULL;
  kerneltest::Case_put(c, (((i & j) + 3LL) | 20LL) ^ ((j >> 3) & 7LL));
  kerneltest::Case_putBool(c, ((i & 1LL) == (j & 1LL)) != (i < j));
  kerneltest::Case_put(c, int64((go::shl(u, n)) + (go::shr(u, n))));
  kerneltest::Case_put(c, go::shr(i, n));
  kerneltest::Case_put(c, int64((go::shl(v, n)) ^ (go::shr(v, n))));
  kerneltest::Case_put(c, go::shl(1LL, n));
  kerneltest::Case_put(c, (i & ~j) & ~(j | 1LL));
  kerneltest::Case_put(c, i / ((j >> 8) | 1LL) % 1000LL - -(i % 7LL));
  kerneltest::Case_put(c, int64(int8(int8(uint32(c->Small) * c->Small) + int8(100))));
  kerneltest::Case_put(c, int64(int8(int8(-c->Small) >> 1)) + int64(uint8(uint8(~uint8(i)) / uint8(3))));
  kerneltest::Case_put(c, int64(uint16(uint16(uint32(uint16(i)) * uint16(j)) / uint16(5))));
  kerneltest::Case_put(c, go::min(go::min(i, j), 3LL) ^ go::max(i, j));
  kerneltest::Case_putBool(c, i > int64(-9223372036854775807LL - 1) && int32(i) > int32(-2147483647LL - 1) && u < 18446744073709551615ULL);
  uint8 small = uint8(i);
  small = uint8(small + (uint8(200)));
  small = go::shl(small, (n % 4ULL));
  small = uint8(small & ~(uint8(11)));
  --small;
  kerneltest::Case_put(c, int64(small));
  auto _1 = go::Mul(v, uint32(i));
  uint32 hi = _1.r0;
  uint32 lo = _1.r1;
  kerneltest::Case_put(c, int64(hi ^ lo));
  auto _2 = go::Mul(u, uint64(j));
  uint64 top = _2.r0;
  uint64 bottom = _2.r1;
  kerneltest::Case_put(c, int64(top ^ bottom));
  kerneltest::Case_put(c, go::Len(uint64(i)) + 100LL * go::Len(v) + 10000LL * go::TrailingZeros(u) + 1000000LL * go::OnesCount(v));
  kerneltest::Case_put(c, int64(go::RotateLeft(u, j) ^ uint64(go::RotateLeft(v, -3LL) ^ go::Reverse(v))));
}

// language.go
DEVICE void floats(kerneltest::Case* c, double x, double y) {
  double size = ::fabs(x) + 0.001;
  float single = float(x);
  auto _1 = Array<double, 44>{{x - (y - 1.04), x / (y * y + 1.0) * 3.0, go::product(x, y) + 0.1, -(-x), 0.3333333333333333, 5e-324, 3.141592653589793, 1.7976931348623157e+308, double(single * 0.1f + 1.6777216e+07f), double(::sqrtf(single * single)), double(int32(x)), double(c->I), go::min(x, go::NaN()), go::max(go::NaN(), y), go::min(go::min(x, y), 0.5), go::max(x, y), go::Inf(-1LL), ::sqrt(size), ::cbrt(x), ::exp(x), ::expm1(x), ::log(size), ::log1p(size), ::log10(size), ::pow(size, y), ::floor(x), ::ceil(x), ::round(x), ::rint(x), ::trunc(x), ::fmod(x, 0.7), ::hypot(x, y), ::sin(x), ::cos(x), ::tanh(x), ::atan2(x, size), ::erf(x), ::erfc(x), go::Ldexp(x, c->I % 9LL), ::fma(x, y, 1.0), ::copysign(x, y), ::nextafter(x, y), go::cast<double>(go::cast<uint64>(x) ^ 1099511627776ULL), double(go::cast<float>(go::cast<uint32>(single) & ~255U))}};
  for (int64 _2 = 0; _2 < 44; _2++) {
    double result = _1[_2];
    kerneltest::Case_putFloat(c, result);
  }
  auto _3 = go::Frexp(x);
  double fraction = _3.r0;
  int64 exponent = _3.r1;
  auto _4 = go::Modf(y);
  double whole = _4.r0;
  double rest = _4.r1;
  kerneltest::Case_putFloat(c, fraction + double(exponent) + whole * rest);
  kerneltest::Case_putBool(c, go::IsNaN(::sqrt(x)));
  kerneltest::Case_putBool(c, go::IsInf(x / ::floor(y), -1LL) != go::Signbit(y));
}

// language.go
DEVICE void point_flip(kerneltest::point* p) {
  auto& _1 = p->x;
  auto& _2 = p->y;
  auto _3 = p->y;
  auto _4 = p->x;
  _1 = _3;
  _2 = _4;
}

// language.go
DEVICE kerneltest::point point_moved(kerneltest::point p, int64 by) {
  p.x += by;
  return p;
}

// language.go
DEVICE int64 Counter_next(kerneltest::Counter* c) {
  ++c->n;
  return c->n * c->n;
}

// language.go
DEVICE Results_2<int64, int64> divide(int64 a, int64 b) {
  int64 quotient = {};
  int64 remainder = {};
  if (b == 0LL) {
    return Results_2<int64, int64>{quotient, -1LL};
  }
  auto _1 = a / b;
  auto _2 = a % b;
  quotient = _1;
  remainder = _2;
  return Results_2<int64, int64>{quotient, remainder};
}

// language.go
DEVICE void values(kerneltest::Case* c, int64 i, int64 j) {
  Array<int64, 3> a = Array<int64, 3>{{i, j, 7LL}};
  Array<int64, 3> b = a;
  ++b[0];
  kerneltest::Case_putBool(c, a == b || a != Array<int64, 3>{{i, j, 7LL}});
  auto _1 = a;
  #pragma unroll
  for (int64 k = 0; k < 3; k++) {
    int64 x = _1[k];
    a[2] = k;
    kerneltest::Case_put(c, x);
  }
  int64 k = 0LL;
  auto& _3 = a[k];
  auto _4 = 1LL;
  auto _5 = 99LL;
  k = _4;
  _3 = _5;
  Slice<int64> s = a.slice(k);
  auto& _6 = s[0];
  auto& _7 = s[1];
  auto _8 = s[1];
  auto _9 = s[0];
  _6 = _8;
  _7 = _9;
  kerneltest::Case_put(c, a[0] + 3LL * a[1] + 5LL * a[2] + s.slice(0, 1LL).len + s.cap);
  s = go::Nil();
  kerneltest::Case_put(c, s.len);
  kerneltest::Counter counter = {};
  kerneltest::body thing = kerneltest::body{.point = kerneltest::point{.x = i, .y = j}, .corners = kerneltest::corners};
  kerneltest::Case_putBool(c, thing.Counter == nullptr);
  thing.Counter = &counter;
  kerneltest::point_flip(&thing.point);
  kerneltest::body* p = &thing;
  kerneltest::point_flip(&p->corners[1]);
  kerneltest::Case_put(c, [&] {
    auto&& _10 = kerneltest::point_moved(p->point, 5LL).x + p->point.x;
    auto&& _11 = kerneltest::Counter_next(p->Counter);
    return _10 + _11;
  }() + p->corners[1].x + kerneltest::primes[j % 7LL] + go::cast<kerneltest::offset>(p->point).y);
  kerneltest::Case_putBool(c, thing.corners == kerneltest::corners || kerneltest::level{.level = i & 1LL} == kerneltest::level{.level = j & 1LL});
  auto _12 = kerneltest::divide(i, j % 3LL);
  int64 double_ = _12.r0;
  auto _13 = kerneltest::divide(j, 5LL);
  int64 new_ = _13.r1;
  {
    int64 i_2 = i + double_;
    if (i_2 > 500LL) {
      int64 i_3 = j;
      int64 j_2 = i_2;
      kerneltest::Case_put(c, i_3 - j_2);
    } else {
      {
        int64 i_3 = i_2 * new_;
        if (i_3 > 100LL) {
          kerneltest::Case_put(c, i_3);
        } else {
          kerneltest::Case_put(c, -i_3);
        }
      }
    }
  }
}

// language.go
DEVICE void control(kerneltest::Case* c, int64 n) {
  int64 total = 0LL;
  {
    int64 i = 0LL;
    int64 j = 9LL;
    for (; i < j; [&] {
      auto _1 = i + 1LL;
      auto _2 = j - 1LL;
      i = _1;
      j = _2;
    }()) {
      {
        auto _3 = n;
        for (int64 _4 = 0; _4 < _3; _4++) {
          int64 k = _4;
          switch (0) default: {
            if (k == 5LL) {
              goto break_outer;
            } else if (k > i + 2LL) {
              goto continue_outer;
            } else if (k == 1LL) {
              continue;
            }
          }
          k *= 2LL;
          total += k + j;
        }
        {
          int64 m = n + i;
          switch (0) default: {
            auto _5 = m;
            if (_5 == 1LL || _5 == (n & 6LL)) {
              if (i == 0LL) {
                break;
              }
              total *= 3LL;
            } else {
              ++total;
            }
          }
        }
      }
      continue_outer:;
    }
  }
  break_outer:;
  auto _6 = n;
  for (int64 _7 = 0; _7 < _6; _7++) {
    ++n;
  }
  kerneltest::Case_put(c, total * 100LL + n);
}

// language.go
DEVICE int64 digits(int64 a, int64 b, int64 c) {
  return 10000LL * a + 100LL * b + c;
}

// language.go
DEVICE int64 Counter_peek(kerneltest::Counter* c) {
  return c->n;
}

// language.go
DEVICE void order(kerneltest::Case* c) {
  kerneltest::Counter k = {};
  Array<int64, 5> a = {};
  auto& _1 = a[kerneltest::Counter_next(&k)];
  auto _2 = kerneltest::Counter_next(&k);
  _1 = _2;
  auto& _3 = a[kerneltest::Counter_next(&k) % 5LL];
  _3 = go::shl(_3, (kerneltest::Counter_next(&k) % 3LL));
  kerneltest::Case_put(c, a[1] + a[4]);
  kerneltest::Case_put(c, [&] {
    auto&& _4 = kerneltest::Counter_next(&k);
    auto&& _5 = kerneltest::Counter_peek(&k);
    auto&& _6 = kerneltest::Counter_next(&k);
    return kerneltest::digits(_4, _5, _6);
  }());
  kerneltest::Case_put(c, [&] {
    auto&& _7 = kerneltest::Counter_peek(&k);
    auto&& _8 = 2LL * kerneltest::Counter_next(&k);
    return _7 - _8;
  }());
  kerneltest::point p = [&] {
    auto&& _9 = kerneltest::Counter_next(&k);
    auto&& _10 = kerneltest::Counter_next(&k);
    return kerneltest::point{.x = _10, .y = _9};
  }();
  kerneltest::Case_put(c, p.x - p.y);
  kerneltest::Case_putBool(c, c->I > 0LL && [&] {
    auto&& _11 = kerneltest::Counter_next(&k);
    auto&& _12 = 1LL + kerneltest::Counter_next(&k);
    return _11 < _12;
  }());
  kerneltest::Case_put(c, k.n);
}

// language.go
template <> DEVICE void mean_add<float>(kerneltest::mean<float>* m, float x) {
  auto& _1 = m->total;
  auto& _2 = m->count;
  auto _3 = m->total + x * 0.1f;
  auto _4 = m->count + 1;
  _1 = _3;
  _2 = _4;
}

// language.go
template <> DEVICE void mean_add<double>(kerneltest::mean<double>* m, double x) {
  auto& _1 = m->total;
  auto& _2 = m->count;
  auto _3 = m->total + x * 0.1;
  auto _4 = m->count + 1;
  _1 = _3;
  _2 = _4;
}

// language.go
template <> DEVICE double mean_at<float>(kerneltest::mean<float>* m, double x) {
  return x * double(m->total / float(m->count));
}

// language.go
template <> DEVICE double apply<kerneltest::mean<float>*>(kerneltest::mean<float>* l, double x) {
  return kerneltest::mean_at<float>(l, x);
}

// language.go
template <> DEVICE double mean_at<double>(kerneltest::mean<double>* m, double x) {
  return x * double(m->total / double(m->count));
}

// language.go
template <> DEVICE double apply<kerneltest::mean<double>*>(kerneltest::mean<double>* l, double x) {
  return kerneltest::mean_at<double>(l, x);
}

// language.go
DEVICE double slope_at(double s, double x) {
  return double(s) * x;
}

// language.go
template <> DEVICE double apply<double>(double l, double x) {
  return kerneltest::slope_at(l, x);
}

// language.go
template <> DEVICE double sum<Array<double, 11>, double>(Array<double, 11> v) {
  double total = {};
  for (int64 s = 0; s < 11LL; s++) {
    total += v[s];
  }
  return total;
}

// language.go
template <> DEVICE float sum<Array<float, 2>, float>(Array<float, 2> v) {
  float total = {};
  #pragma unroll
  for (int64 s = 0; s < 2LL; s++) {
    total += v[s];
  }
  return total;
}

// language.go
DEVICE void generics(kerneltest::Case* c) {
  kerneltest::mean<float> single = {};
  kerneltest::mean<double> double_ = {};
  kerneltest::mean_add<float>(&single, float(c->X));
  kerneltest::mean_add<double>(&double_, c->X);
  kerneltest::Case_putFloat(c, kerneltest::apply<kerneltest::mean<float>*>(&single, c->Y));
  kerneltest::Case_putFloat(c, kerneltest::apply<kerneltest::mean<double>*>(&double_, c->Y));
  kerneltest::Case_putFloat(c, kerneltest::apply<double>(double(c->X), c->Y));
  kerneltest::Case_putFloat(c, kerneltest::sum<Array<double, 11>, double>(Array<double, 11>{{c->X, {}, {}, {}, {}, {}, {}, {}, {}, {}, c->Y}}));
  kerneltest::Counter k = {};
  kerneltest::Case_putFloat(c, double([&] {
    auto&& _1 = kerneltest::doubled<float>(&k, float(c->X));
    auto&& _2 = kerneltest::doubled<float>(&k, float(c->Y));
    return _1 - _2;
  }()));
}

// language.go
DEVICE void Language(Team* t, kerneltest::LanguageArgs* a) {
  auto _1 = a->Cases.len;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _1; i += t->size()) {
    kerneltest::Case* c = &a->Cases[i];
    kerneltest::Case_putBool(c, a->Flag);
    kerneltest::Case_put(c, int64(a->Table[i % 3LL]));
    kerneltest::Case_putFloat(c, kerneltest::apply<kerneltest::twice>(go::empty<kerneltest::twice>, c->X) + kerneltest::apply<kerneltest::twice*>(&go::empty<kerneltest::twice>, c->Y));
    kerneltest::integers(c, c->I, c->J);
    kerneltest::floats(c, c->X, c->Y);
    kerneltest::values(c, c->I & 1023LL, c->J & 1023LL);
    kerneltest::control(c, c->I & 7LL);
    kerneltest::order(c);
    kerneltest::generics(c);
  }
}

}  // namespace kerneltest

extern "C" __global__ void __launch_bounds__(64)
kerneltest_Language(const __grid_constant__ kerneltest::LanguageArgs args, const Launch launch) {
  if (Team t(launch); t.working()) {
    kerneltest::Language(&t, const_cast<kerneltest::LanguageArgs*>(&args));
  }
}

}  // namespace motes
