// Code generated from github.com/motes/motes/internal/kerneltest.Scale by gencuda. DO NOT EDIT.

#include "team.cuh"

namespace motes {

namespace kerneltest {

struct ScaleArgs {
  Slice<double> X;
  int64 Items;
  double Factor;
  double Plus;
};
static_assert(sizeof(ScaleArgs) == 48 &&
FIELD_AT(24, Items, ScaleArgs) &&
FIELD_AT(32, Factor, ScaleArgs) &&
FIELD_AT(40, Plus, ScaleArgs));

DEVICE void Scale(Team* t, kerneltest::ScaleArgs* a);

}  // namespace kerneltest

}  // namespace motes


namespace motes {

namespace kerneltest {

// kerneltest.go
DEVICE void Scale(Team* t, kerneltest::ScaleArgs* a) {
  Slice<double> x = a->X.slice(t->Job() * a->Items);
  auto _1 = a->Items;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _1; i += t->size()) {
    x[i] = a->Factor * x[i] + a->Plus;
  }
}

}  // namespace kerneltest

extern "C" __global__ void __launch_bounds__(256)
kerneltest_Scale(const __grid_constant__ kerneltest::ScaleArgs args, const Launch launch) {
  if (Team t(launch); t.working()) {
    kerneltest::Scale(&t, const_cast<kerneltest::ScaleArgs*>(&args));
  }
}

}  // namespace motes
