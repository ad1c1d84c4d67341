// Code generated from github.com/motes/motes/kernels/aerosol.FirstFault by gencuda. DO NOT EDIT.

#include "team.cuh"

namespace motes {

namespace formulas {

struct Shape {
  double Dimension;
  double PrimaryRadius;
  double Filling;
  bool operator==(const formulas::Shape&) const = default;
};
static_assert(sizeof(Shape) == 24 &&
FIELD_AT(8, PrimaryRadius, Shape) &&
FIELD_AT(16, Filling, Shape));

}  // namespace formulas

namespace aerosol {

struct Fault {
  int64 Cause;
  int64 Box;
  int64 Step;
  double Value;
  bool operator==(const aerosol::Fault&) const = default;
};
static_assert(sizeof(Fault) == 32 &&
FIELD_AT(8, Box, Fault) &&
FIELD_AT(16, Step, Fault) &&
FIELD_AT(24, Value, Fault));

struct Box {
  int64 ID;
  int64 Stream;
  double Temperature;
  double Pressure;
  double Volume;
  formulas::Shape Shape;
  Array<int64, 3> Draws;
  int64 Collisions;
  aerosol::Fault Fault;
  bool operator==(const aerosol::Box&) const = default;
};
static_assert(sizeof(Box) == 128 &&
FIELD_AT(8, Stream, Box) &&
FIELD_AT(16, Temperature, Box) &&
FIELD_AT(24, Pressure, Box) &&
FIELD_AT(32, Volume, Box) &&
FIELD_AT(40, Shape, Box) &&
FIELD_AT(64, Draws, Box) &&
FIELD_AT(88, Collisions, Box) &&
FIELD_AT(96, Fault, Box));

struct FaultArgs {
  Slice<aerosol::Box> Boxes;
  Slice<aerosol::Fault> First;
};
static_assert(sizeof(FaultArgs) == 48 &&
FIELD_AT(24, First, FaultArgs));

DEVICE void FirstFault(Team* t, aerosol::FaultArgs* a);

}  // namespace aerosol

}  // namespace motes


namespace motes {

namespace aerosol {

// clock.go
DEVICE void FirstFault(Team* t, aerosol::FaultArgs* a) {
  int64 step = 4503599627370496LL;
  int64 index = 4503599627370496LL;
  auto _1 = a->Boxes.len;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _1; i += t->size()) {
    {
      aerosol::Fault* f = &a->Boxes[i].Fault;
      if (f->Cause != 0LL && f->Step < step) {
        auto _3 = f->Step;
        auto _4 = i;
        step = _3;
        index = _4;
      }
    }
  }
  if (double(-step) != t->Max(double(-step))) {
    index = 4503599627370496LL;
  }
  index = int64(-t->Max(double(-index)));
  if (t->Leader()) {
    a->First[0] = aerosol::Fault{};
    if (index != 4503599627370496LL) {
      a->First[0] = a->Boxes[index].Fault;
    }
  }
}

}  // namespace aerosol

extern "C" __global__ void __launch_bounds__(256)
aerosol_FirstFault(const __grid_constant__ aerosol::FaultArgs args, const Launch launch) {
  for (Team t(launch); t.working(); t.next()) {
    aerosol::FirstFault(&t, const_cast<aerosol::FaultArgs*>(&args));
  }
}

}  // namespace motes
