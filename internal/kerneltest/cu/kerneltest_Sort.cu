// Code generated from github.com/motes/motes/internal/kerneltest.Sort by gencuda. DO NOT EDIT.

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

DEVICE void Sort(Team* t, kerneltest::OrderArgs* a);

}  // namespace kerneltest

}  // namespace motes


namespace motes {

namespace kerneltest {

// kerneltest.go
DEVICE void Sort(Team* t, kerneltest::OrderArgs* a) {
  t->Sort(a->Keys.slice(t->Job() * a->Items).slice(0, a->Items));
}

}  // namespace kerneltest

extern "C" __global__ void __launch_bounds__(256)
kerneltest_Sort(const __grid_constant__ kerneltest::OrderArgs args, const Launch launch) {
  for (Team t(launch); t.working(); t.next()) {
    kerneltest::Sort(&t, const_cast<kerneltest::OrderArgs*>(&args));
  }
}

}  // namespace motes
