// Code generated from github.com/motes/motes/internal/kerneltest.Reduce by gencuda. DO NOT EDIT.

#include "team.cuh"

namespace motes {

namespace kerneltest {

struct Totals {
  double Sum;
  double Max;
  int64 Count;
  int64 Added;
  int32 MaxInt32;
  Array<double, 4> Four;
  Array<int32, 8> Eight;
  int64 Rounds;
  bool operator==(const kerneltest::Totals&) const = default;
};
static_assert(sizeof(Totals) == 112 &&
FIELD_AT(8, Max, Totals) &&
FIELD_AT(16, Count, Totals) &&
FIELD_AT(24, Added, Totals) &&
FIELD_AT(32, MaxInt32, Totals) &&
FIELD_AT(40, Four, Totals) &&
FIELD_AT(72, Eight, Totals) &&
FIELD_AT(104, Rounds, Totals));

struct ReduceArgs {
  Slice<double> X;
  int64 Items;
  Slice<kerneltest::Totals> Out;
};
static_assert(sizeof(ReduceArgs) == 56 &&
FIELD_AT(24, Items, ReduceArgs) &&
FIELD_AT(32, Out, ReduceArgs));

DEVICE void reduce(Team* t, kerneltest::ReduceArgs* a);

DEVICE void Reduce(Team* t, kerneltest::ReduceArgs* a);

}  // namespace kerneltest

}  // namespace motes


namespace motes {

namespace kerneltest {

// kerneltest.go
DEVICE void reduce(Team* t, kerneltest::ReduceArgs* a) {
  Slice<double> x = a->X.slice(t->Job() * a->Items).slice(0, a->Items);
  kerneltest::Totals* out = &a->Out[t->Job()];
  kerneltest::Totals own = {};
  auto _1 = x.len;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _1; i += t->size()) {
    auto& _3 = own.Sum;
    auto& _4 = own.Max;
    auto& _5 = own.MaxInt32;
    auto _6 = own.Sum + x[i];
    auto _7 = go::max(own.Max, x[i]);
    auto _8 = go::max(own.MaxInt32, int32(i));
    _3 = _6;
    _4 = _7;
    _5 = _8;
    own.Count += i;
  }
  auto _9 = go::min(x.len, 100LL);
  #pragma unroll 1
  for (int64 i = t->rank(); i < _9; i += t->size()) {
    t->Add(&out->Added, i);
  }
  kerneltest::Totals all = [&] {
    auto&& _11 = t->Sum(own.Sum);
    auto&& _12 = t->Max(own.Max);
    auto&& _13 = t->Count(own.Count);
    auto&& _14 = t->MaxInt32(own.MaxInt32);
    return kerneltest::Totals{.Sum = _11, .Max = _12, .Count = _13, .MaxInt32 = _14};
  }();
  #pragma unroll
  for (int64 k = 0; k < 8LL; k++) {
    auto& _16 = own.Four[k % 4LL];
    auto& _17 = own.Eight[k];
    auto _18 = double(k % 4LL * own.Count);
    auto _19 = own.MaxInt32 + int32(k);
    _16 = _18;
    _17 = _19;
  }
  auto& _20 = all.Four;
  auto& _21 = all.Eight;
  auto _22 = t->Sum4(own.Four);
  auto _23 = t->Max8(own.Eight);
  _20 = _22;
  _21 = _23;
  for (; t->Max(own.Max) >= 1.0; own.Max /= 2.0) {
    ++all.Rounds;
  }
  if (t->Leader()) {
    all.Added = out->Added;
    *out = all;
  }
}

// kerneltest.go
DEVICE void Reduce(Team* t, kerneltest::ReduceArgs* a) {
  kerneltest::reduce(t, a);
}

}  // namespace kerneltest

extern "C" __global__ void __launch_bounds__(256)
kerneltest_Reduce(const __grid_constant__ kerneltest::ReduceArgs args, const Launch launch) {
  for (Team t(launch); t.working(); t.next()) {
    kerneltest::Reduce(&t, const_cast<kerneltest::ReduceArgs*>(&args));
  }
}

}  // namespace motes
