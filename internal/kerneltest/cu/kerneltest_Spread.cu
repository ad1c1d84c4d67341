// Code generated from github.com/motes/motes/internal/kerneltest.Spread by gencuda. DO NOT EDIT.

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

DEVICE void spread(Team* t, kerneltest::ScaleArgs* a);

DEVICE void Spread(Team* t, kerneltest::ScaleArgs* a);

}  // namespace kerneltest

}  // namespace motes


namespace motes {

namespace kerneltest {

// kerneltest.go
DEVICE void spread(Team* t, kerneltest::ScaleArgs* a) {
  Array<double, 40> room = {};
  Array<double, 40>* terms = t->Common(&room);
  auto _1 = 40LL;
  Team::gather();
  #pragma unroll 1
  for (int64 k = threadIdx.x; k < _1; k += blockDim.x) {
    (*terms)[k] = double(1LL + k + t->Job());
  }
  Team::gather();
  auto _3 = a->Items;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _3; i += t->size()) {
    auto _5 = terms;
    for (int64 _6 = 0; _6 < 40; _6++) {
      double term = (*_5)[_6];
      auto& _7 = a->X[t->Job() * a->Items + i];
      _7 += term;
    }
  }
}

// kerneltest.go
DEVICE void Spread(Team* t, kerneltest::ScaleArgs* a) {
  kerneltest::spread(t, a);
}

}  // namespace kerneltest

extern "C" __global__ void __launch_bounds__(256)
kerneltest_Spread(const __grid_constant__ kerneltest::ScaleArgs args, const Launch launch) {
  for (Team t(launch); t.working(); t.next()) {
    kerneltest::Spread(&t, const_cast<kerneltest::ScaleArgs*>(&args));
  }
}

}  // namespace motes
