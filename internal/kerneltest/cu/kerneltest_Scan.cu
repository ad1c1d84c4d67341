// Code generated from github.com/motes/motes/internal/kerneltest.Scan by gencuda. DO NOT EDIT.

#include "team.cuh"

namespace motes {

namespace kerneltest {

struct OrderArgs {
  Slice<int64> Keys;
  int64 Items;
  Slice<int64> Scratch;
  Slice<int64> Totals;
};
static_assert(sizeof(OrderArgs) == 80 &&
FIELD_AT(24, Items, OrderArgs) &&
FIELD_AT(32, Scratch, OrderArgs) &&
FIELD_AT(56, Totals, OrderArgs));

DEVICE void Scan(Team* t, kerneltest::OrderArgs* a);

}  // namespace kerneltest

}  // namespace motes


namespace motes {

namespace kerneltest {

// kerneltest.go
DEVICE void Scan(Team* t, kerneltest::OrderArgs* a) {
  Slice<int64> keys = a->Keys.slice(t->Job() * a->Items).slice(0, a->Items);
  Slice<int64> scratch = a->Scratch.slice(t->Seat() * a->Items).slice(0, a->Items);
  auto _1 = a->Items;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _1; i += t->size()) {
    scratch[a->Items - 1LL - i] = keys[i];
  }
  {
    int64 total = t->Scan(scratch);
    if (t->Leader()) {
      auto& _3 = a->Totals[t->Job()];
      auto _4 = total;
      _3 = _4;
    }
  }
  auto _5 = a->Items;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _5; i += t->size()) {
    keys[i] = scratch[a->Items - 1LL - i];
  }
}

}  // namespace kerneltest

extern "C" __global__ void __launch_bounds__(256)
kerneltest_Scan(const __grid_constant__ kerneltest::OrderArgs args, const Launch launch) {
  for (Team t(launch); t.working(); t.next()) {
    kerneltest::Scan(&t, const_cast<kerneltest::OrderArgs*>(&args));
  }
}

}  // namespace motes
