// Code generated from github.com/motes/motes/kernels/coupling.Gather16 by gencuda. DO NOT EDIT.

#include "team.cuh"

namespace motes {

namespace coupling {

template <class S, class T> struct GatherArgs;

}  // namespace coupling

namespace lattice {

template <class S, class T> struct Grid;

template <class T> struct Rates;

template <> struct Rates<float> {
  float Bulk;
  float Ghost;
  float Flux;
  float Rest;
  float Slope;
  float KX;
  float KY;
  float Smagorinsky;
  float Follow;
  float FluxUp;
  float FluxDown;
  bool operator==(const lattice::Rates<float>&) const = default;
};
static_assert(sizeof(Rates<float>) == 44 &&
FIELD_AT(4, Ghost, Rates<float>) &&
FIELD_AT(8, Flux, Rates<float>) &&
FIELD_AT(12, Rest, Rates<float>) &&
FIELD_AT(16, Slope, Rates<float>) &&
FIELD_AT(20, KX, Rates<float>) &&
FIELD_AT(24, KY, Rates<float>) &&
FIELD_AT(28, Smagorinsky, Rates<float>) &&
FIELD_AT(32, Follow, Rates<float>) &&
FIELD_AT(36, FluxUp, Rates<float>) &&
FIELD_AT(40, FluxDown, Rates<float>));

template <> struct Grid<uint16, float> {
  Slice<uint16> Data;
  Array<int64, 9> Now;
  Array<int64, 9> Next;
  int32 NX;
  int32 NY;
  int32 Pitch;
  Slice<float> Shear;
  lattice::Rates<float> Rates;
  Slice<int32> Tally;
  int32 TallyOrigin;
};
static_assert(sizeof(Grid<uint16, float>) == 288 &&
FIELD_AT(24, Now, Grid<uint16, float>) &&
FIELD_AT(96, Next, Grid<uint16, float>) &&
FIELD_AT(168, NX, Grid<uint16, float>) &&
FIELD_AT(172, NY, Grid<uint16, float>) &&
FIELD_AT(176, Pitch, Grid<uint16, float>) &&
FIELD_AT(184, Shear, Grid<uint16, float>) &&
FIELD_AT(208, Rates, Grid<uint16, float>) &&
FIELD_AT(256, Tally, Grid<uint16, float>) &&
FIELD_AT(280, TallyOrigin, Grid<uint16, float>));

}  // namespace lattice

namespace coupling {

struct Gate {
  int32 X;
  int32 Y;
  int32 NextX;
  int32 NextY;
  bool operator==(const coupling::Gate&) const = default;
};
static_assert(sizeof(Gate) == 16 &&
FIELD_AT(4, Y, Gate) &&
FIELD_AT(8, NextX, Gate) &&
FIELD_AT(12, NextY, Gate));

}  // namespace coupling

namespace aerosol {

struct Span {
  int64 First;
  int64 End;
  bool operator==(const aerosol::Span&) const = default;
};
static_assert(sizeof(Span) == 16 &&
FIELD_AT(8, End, Span));

}  // namespace aerosol

namespace coupling {

struct Face {
  aerosol::Span Gates;
  int32 Q;
  bool Open;
  int64 From;
  int64 To;
  int64 Forward;
  int64 Back;
  double Out;
  double In;
  double Ease;
  aerosol::Span Branch;
  int64 Drain;
  bool operator==(const coupling::Face&) const = default;
};
static_assert(sizeof(Face) == 104 &&
FIELD_AT(16, Q, Face) &&
FIELD_AT(20, Open, Face) &&
FIELD_AT(24, From, Face) &&
FIELD_AT(32, To, Face) &&
FIELD_AT(40, Forward, Face) &&
FIELD_AT(48, Back, Face) &&
FIELD_AT(56, Out, Face) &&
FIELD_AT(64, In, Face) &&
FIELD_AT(72, Ease, Face) &&
FIELD_AT(80, Branch, Face) &&
FIELD_AT(96, Drain, Face));

template <> struct GatherArgs<uint16, float> {
  lattice::Grid<uint16, float> Grid;
  Slice<coupling::Gate> Gates;
  Slice<coupling::Face> Faces;
  Slice<double> Flows;
};
static_assert(sizeof(GatherArgs<uint16, float>) == 360 &&
FIELD_AT(288, Gates, GatherArgs<uint16, float>) &&
FIELD_AT(312, Faces, GatherArgs<uint16, float>) &&
FIELD_AT(336, Flows, GatherArgs<uint16, float>));

template <class S, class T> DEVICE void gather(Team* t, coupling::GatherArgs<S, T>* a);

template <class S, class T> DEVICE double diagonals(lattice::Grid<S, T>* g, int32 cell, int32 q);

}  // namespace coupling

namespace lattice {

template <class S, class T> DEVICE double Grid_Flux(lattice::Grid<S, T>* g, int32 cell, int32 q);

inline __device__ constexpr auto Opposite = Array<int32, 9>{{0, 3, 4, 1, 2, 7, 8, 5, 6}};

inline __device__ constexpr auto CY = Array<int32, 9>{{0, 0, 1, 0, -1, 1, 1, -1, -1}};

inline __device__ constexpr auto CX = Array<int32, 9>{{0, 1, 0, -1, 0, 1, -1, -1, 1}};

template <> DEVICE double Grid_Flux<uint16, float>(lattice::Grid<uint16, float>* g, int32 cell, int32 q);

}  // namespace lattice

namespace coupling {

template <> DEVICE double diagonals<uint16, float>(lattice::Grid<uint16, float>* g, int32 cell, int32 q);

template <> DEVICE void gather<uint16, float>(Team* t, coupling::GatherArgs<uint16, float>* a);

DEVICE void Gather16(Team* t, coupling::GatherArgs<uint16, float>* a);

}  // namespace coupling

}  // namespace motes

#include "lattice/lattice.cuh"

namespace motes {

namespace lattice {

// boundary.go
template <> DEVICE double Grid_Flux<uint16, float>(lattice::Grid<uint16, float>* g, int32 cell, int32 q) {
  float out = lattice::Load<uint16, float>(g->Data[g->Now[q] + int64(cell)]);
  float back = lattice::Load<uint16, float>(g->Data[g->Now[lattice::Opposite[q]] + int64(cell + lattice::CY[q] * g->Pitch + lattice::CX[q])]);
  return double(out) - double(back);
}

}  // namespace lattice

namespace coupling {

// coupling.go
template <> DEVICE double diagonals<uint16, float>(lattice::Grid<uint16, float>* g, int32 cell, int32 q) {
  return lattice::Grid_Flux<uint16, float>(g, cell, q + 4) + lattice::Grid_Flux<uint16, float>(g, cell, (q + 2) % 4 + 5);
}

// coupling.go
template <> DEVICE void gather<uint16, float>(Team* t, coupling::GatherArgs<uint16, float>* a) {
  lattice::Grid<uint16, float>* g = &a->Grid;
  auto _1 = a->Faces.len;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _1; i += t->size()) {
    coupling::Face* f = &a->Faces[i];
    double flow = 0.0;
    auto _3 = a->Gates.slice(f->Gates.First, f->Gates.End);
    for (int64 _4 = 0; _4 < _3.len; _4++) {
      coupling::Gate gate = _3[_4];
      int32 cell = gate.Y * g->Pitch + gate.X;
      double slanted = coupling::diagonals<uint16, float>(g, cell, f->Q);
      if (!f->Open) {
        slanted = (slanted - coupling::diagonals<uint16, float>(g, gate.NextY * g->Pitch + gate.NextX, lattice::Opposite[f->Q])) / 2.0;
      }
      flow += lattice::Grid_Flux<uint16, float>(g, cell, f->Q) + slanted;
    }
    a->Flows[i] = flow;
  }
}

// coupling.go
DEVICE void Gather16(Team* t, coupling::GatherArgs<uint16, float>* a) {
  coupling::gather<uint16, float>(t, a);
}

}  // namespace coupling

extern "C" __global__ void __launch_bounds__(256)
coupling_Gather16(const __grid_constant__ coupling::GatherArgs<uint16, float> args, const Launch launch) {
  if (Team t(launch); t.working()) {
    coupling::Gather16(&t, const_cast<coupling::GatherArgs<uint16, float>*>(&args));
  }
}

}  // namespace motes
