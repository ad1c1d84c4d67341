// Code generated from github.com/motes/motes/kernels/coupling.Gather64 by gencuda. DO NOT EDIT.

#include "team.cuh"

namespace motes {

namespace coupling {

template <class S, class T> struct GatherArgs;

}  // namespace coupling

namespace lattice {

template <class S, class T> struct Grid;

template <class T> struct Rates;

template <> struct Rates<double> {
  double Bulk;
  double Ghost;
  double Flux;
  double Rest;
  double Slope;
  double KX;
  double KY;
  double Smagorinsky;
  double Follow;
  double FluxUp;
  double FluxDown;
  bool operator==(const lattice::Rates<double>&) const = default;
};
static_assert(sizeof(Rates<double>) == 88 &&
FIELD_AT(8, Ghost, Rates<double>) &&
FIELD_AT(16, Flux, Rates<double>) &&
FIELD_AT(24, Rest, Rates<double>) &&
FIELD_AT(32, Slope, Rates<double>) &&
FIELD_AT(40, KX, Rates<double>) &&
FIELD_AT(48, KY, Rates<double>) &&
FIELD_AT(56, Smagorinsky, Rates<double>) &&
FIELD_AT(64, Follow, Rates<double>) &&
FIELD_AT(72, FluxUp, Rates<double>) &&
FIELD_AT(80, FluxDown, Rates<double>));

template <> struct Grid<double, double> {
  Slice<double> Data;
  Array<int64, 9> Now;
  Array<int64, 9> Next;
  int32 NX;
  int32 NY;
  int32 Pitch;
  Slice<double> Shear;
  lattice::Rates<double> Rates;
  Slice<int32> Tally;
  int32 TallyOrigin;
};
static_assert(sizeof(Grid<double, double>) == 328 &&
FIELD_AT(24, Now, Grid<double, double>) &&
FIELD_AT(96, Next, Grid<double, double>) &&
FIELD_AT(168, NX, Grid<double, double>) &&
FIELD_AT(172, NY, Grid<double, double>) &&
FIELD_AT(176, Pitch, Grid<double, double>) &&
FIELD_AT(184, Shear, Grid<double, double>) &&
FIELD_AT(208, Rates, Grid<double, double>) &&
FIELD_AT(296, Tally, Grid<double, double>) &&
FIELD_AT(320, TallyOrigin, Grid<double, double>));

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

template <> struct GatherArgs<double, double> {
  lattice::Grid<double, double> Grid;
  Slice<coupling::Gate> Gates;
  Slice<coupling::Face> Faces;
  Slice<double> Flows;
};
static_assert(sizeof(GatherArgs<double, double>) == 400 &&
FIELD_AT(328, Gates, GatherArgs<double, double>) &&
FIELD_AT(352, Faces, GatherArgs<double, double>) &&
FIELD_AT(376, Flows, GatherArgs<double, double>));

template <class S, class T> DEVICE void gather(Team* t, coupling::GatherArgs<S, T>* a);

template <class S, class T> DEVICE double diagonals(lattice::Grid<S, T>* g, int32 cell, int32 q);

}  // namespace coupling

namespace lattice {

template <class S, class T> DEVICE double Grid_Flux(lattice::Grid<S, T>* g, int32 cell, int32 q);

inline __device__ constexpr auto Opposite = Array<int32, 9>{{0, 3, 4, 1, 2, 7, 8, 5, 6}};

inline __device__ constexpr auto CY = Array<int32, 9>{{0, 0, 1, 0, -1, 1, 1, -1, -1}};

inline __device__ constexpr auto CX = Array<int32, 9>{{0, 1, 0, -1, 0, 1, -1, -1, 1}};

template <> DEVICE double Grid_Flux<double, double>(lattice::Grid<double, double>* g, int32 cell, int32 q);

}  // namespace lattice

namespace coupling {

template <> DEVICE double diagonals<double, double>(lattice::Grid<double, double>* g, int32 cell, int32 q);

template <> DEVICE void gather<double, double>(Team* t, coupling::GatherArgs<double, double>* a);

DEVICE void Gather64(Team* t, coupling::GatherArgs<double, double>* a);

}  // namespace coupling

}  // namespace motes

#include "lattice/lattice.cuh"

namespace motes {

namespace lattice {

// boundary.go
template <> DEVICE double Grid_Flux<double, double>(lattice::Grid<double, double>* g, int32 cell, int32 q) {
  double out = lattice::Load<double, double>(g->Data[g->Now[q] + int64(cell)]);
  double back = lattice::Load<double, double>(g->Data[g->Now[lattice::Opposite[q]] + int64(cell + lattice::CY[q] * g->Pitch + lattice::CX[q])]);
  return double(out) - double(back);
}

}  // namespace lattice

namespace coupling {

// coupling.go
template <> DEVICE double diagonals<double, double>(lattice::Grid<double, double>* g, int32 cell, int32 q) {
  return lattice::Grid_Flux<double, double>(g, cell, q + 4) + lattice::Grid_Flux<double, double>(g, cell, (q + 2) % 4 + 5);
}

// coupling.go
template <> DEVICE void gather<double, double>(Team* t, coupling::GatherArgs<double, double>* a) {
  lattice::Grid<double, double>* g = &a->Grid;
  auto _1 = a->Faces.len;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _1; i += t->size()) {
    coupling::Face* f = &a->Faces[i];
    double flow = 0.0;
    auto _3 = a->Gates.slice(f->Gates.First, f->Gates.End);
    for (int64 _4 = 0; _4 < _3.len; _4++) {
      coupling::Gate gate = _3[_4];
      int32 cell = gate.Y * g->Pitch + gate.X;
      double slanted = coupling::diagonals<double, double>(g, cell, f->Q);
      if (!f->Open) {
        slanted = (slanted - coupling::diagonals<double, double>(g, gate.NextY * g->Pitch + gate.NextX, lattice::Opposite[f->Q])) / 2.0;
      }
      flow += lattice::Grid_Flux<double, double>(g, cell, f->Q) + slanted;
    }
    a->Flows[i] = flow;
  }
}

// coupling.go
DEVICE void Gather64(Team* t, coupling::GatherArgs<double, double>* a) {
  coupling::gather<double, double>(t, a);
}

}  // namespace coupling

extern "C" __global__ void __launch_bounds__(256)
coupling_Gather64(const __grid_constant__ coupling::GatherArgs<double, double> args, const Launch launch) {
  if (Team t(launch); t.working()) {
    coupling::Gather64(&t, const_cast<coupling::GatherArgs<double, double>*>(&args));
  }
}

}  // namespace motes
