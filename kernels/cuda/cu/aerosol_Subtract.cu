// Code generated from github.com/motes/motes/kernels/aerosol.Subtract by gencuda. DO NOT EDIT.

#include "team.cuh"

namespace motes {

namespace aerosol {

struct SubtractArgs {
  Slice<double> After;
  Slice<double> Before;
};
static_assert(sizeof(SubtractArgs) == 48 &&
FIELD_AT(24, Before, SubtractArgs));

DEVICE void Subtract(Team* t, aerosol::SubtractArgs* a);

}  // namespace aerosol

}  // namespace motes


namespace motes {

namespace aerosol {

// vapour.go
DEVICE void Subtract(Team* t, aerosol::SubtractArgs* a) {
  auto _1 = a->After.len;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _1; i += t->size()) {
    a->Before[i] = a->After[i] - a->Before[i];
  }
}

}  // namespace aerosol

extern "C" __global__ void __launch_bounds__(256)
aerosol_Subtract(const __grid_constant__ aerosol::SubtractArgs args, const Launch launch) {
  if (Team t(launch); t.working()) {
    aerosol::Subtract(&t, const_cast<aerosol::SubtractArgs*>(&args));
  }
}

}  // namespace motes
