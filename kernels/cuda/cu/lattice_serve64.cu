// Code generated from github.com/motes/motes/kernels/lattice.serve64 by gencuda. DO NOT EDIT.

#include "team.cuh"

namespace motes {

namespace lattice {

template <class S, class T> struct Args;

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

struct Copy {
  int32 To;
  int32 From;
  uint8 ToQ;
  uint8 FromQ;
  uint16 More;
  bool operator==(const lattice::Copy&) const = default;
};
static_assert(sizeof(Copy) == 12 &&
FIELD_AT(4, From, Copy) &&
FIELD_AT(8, ToQ, Copy) &&
FIELD_AT(9, FromQ, Copy) &&
FIELD_AT(10, More, Copy));

struct Link {
  int32 Cell;
  int32 Other;
  int32 To;
  int32 Term;
  int32 Body;
  uint8 Rule;
  uint8 Q;
  uint8 OtherQ;
  uint8 ToQ;
  double A;
  double B;
  double M;
  double CX;
  double CY;
  double LX;
  double LY;
  double Ambient;
  bool operator==(const lattice::Link&) const = default;
};
static_assert(sizeof(Link) == 88 &&
FIELD_AT(4, Other, Link) &&
FIELD_AT(8, To, Link) &&
FIELD_AT(12, Term, Link) &&
FIELD_AT(16, Body, Link) &&
FIELD_AT(20, Rule, Link) &&
FIELD_AT(21, Q, Link) &&
FIELD_AT(22, OtherQ, Link) &&
FIELD_AT(23, ToQ, Link) &&
FIELD_AT(24, A, Link) &&
FIELD_AT(32, B, Link) &&
FIELD_AT(40, M, Link) &&
FIELD_AT(48, CX, Link) &&
FIELD_AT(56, CY, Link) &&
FIELD_AT(64, LX, Link) &&
FIELD_AT(72, LY, Link) &&
FIELD_AT(80, Ambient, Link));

struct Boundaries {
  Slice<lattice::Copy> Copies;
  Slice<lattice::Link> Links;
  Slice<double> Spins;
  Slice<double> Ramp;
  Slice<Array<double, 3>> Terms;
  int32 PerStep;
};
static_assert(sizeof(Boundaries) == 128 &&
FIELD_AT(24, Links, Boundaries) &&
FIELD_AT(48, Spins, Boundaries) &&
FIELD_AT(72, Ramp, Boundaries) &&
FIELD_AT(96, Terms, Boundaries) &&
FIELD_AT(120, PerStep, Boundaries));

struct Rect {
  int32 X;
  int32 Y;
  int32 W;
  int32 H;
  bool operator==(const lattice::Rect&) const = default;
};
static_assert(sizeof(Rect) == 16 &&
FIELD_AT(4, Y, Rect) &&
FIELD_AT(8, W, Rect) &&
FIELD_AT(12, H, Rect));

struct Ring {
  int32 Cell;
  int32 X;
  int32 Left;
  int32 Right;
  int32 Down;
  int32 Up;
  int32 Child;
  Array<uint8, 4> Crossing;
  bool AlongX;
  bool AlongY;
  bool operator==(const lattice::Ring&) const = default;
};
static_assert(sizeof(Ring) == 36 &&
FIELD_AT(4, X, Ring) &&
FIELD_AT(8, Left, Ring) &&
FIELD_AT(12, Right, Ring) &&
FIELD_AT(16, Down, Ring) &&
FIELD_AT(20, Up, Ring) &&
FIELD_AT(24, Child, Ring) &&
FIELD_AT(28, Crossing, Ring) &&
FIELD_AT(32, AlongX, Ring) &&
FIELD_AT(33, AlongY, Ring));

struct Moments {
  double Sum;
  double UX;
  double UY;
  bool operator==(const lattice::Moments&) const = default;
};
static_assert(sizeof(Moments) == 24 &&
FIELD_AT(8, UX, Moments) &&
FIELD_AT(16, UY, Moments));

template <> struct Args<double, double> {
  lattice::Grid<double, double> Grid;
  lattice::Boundaries Boundaries;
  int32 Task;
  int32 Chunk;
  int32 Step;
  int32 Steps;
  Slice<lattice::Rect> Rects;
  Slice<int32> FirstCopy;
  Slice<int32> FirstLink;
  lattice::Grid<double, double> Fine;
  Slice<lattice::Ring> Rings;
  bool Ray;
  Slice<int32> FirstTerm;
  Slice<Array<double, 3>> Results;
  Slice<uint8> Idle;
  lattice::Moments Start;
};
static_assert(sizeof(Args<double, double>) == 1000 &&
FIELD_AT(328, Boundaries, Args<double, double>) &&
FIELD_AT(456, Task, Args<double, double>) &&
FIELD_AT(460, Chunk, Args<double, double>) &&
FIELD_AT(464, Step, Args<double, double>) &&
FIELD_AT(468, Steps, Args<double, double>) &&
FIELD_AT(472, Rects, Args<double, double>) &&
FIELD_AT(496, FirstCopy, Args<double, double>) &&
FIELD_AT(520, FirstLink, Args<double, double>) &&
FIELD_AT(544, Fine, Args<double, double>) &&
FIELD_AT(872, Rings, Args<double, double>) &&
FIELD_AT(896, Ray, Args<double, double>) &&
FIELD_AT(904, FirstTerm, Args<double, double>) &&
FIELD_AT(928, Results, Args<double, double>) &&
FIELD_AT(952, Idle, Args<double, double>) &&
FIELD_AT(976, Start, Args<double, double>));

template <class S, class T> DEVICE void serve(Team* t, lattice::Args<S, T>* a);

template <class S, class T> DEVICE void bound(Team* t, lattice::Args<S, T>* a);

}  // namespace lattice

template <class T0, class T1> struct Results_2 { T0 r0; T1 r1; };

namespace lattice {

DEVICE Results_2<int64, int64> share(int64 job, int32 chunk, int64 n);

template <class S> DEVICE void transfer(Slice<S> data, Array<int64, 9>* now, lattice::Copy* c);

template <> DEVICE void transfer<double>(Slice<double> data, Array<int64, 9>* now, lattice::Copy* c);

template <class S, class T> DEVICE void reflect(Slice<S> data, Array<int64, 9>* now, lattice::Rates<T>* rates, lattice::Boundaries* b, lattice::Link* l, int32 step);

DEVICE void Boundaries_record(lattice::Boundaries* b, int32 step, int32 place, Array<double, 3> term);

template <class S, class T> DEVICE Array<T, 9> gather(Slice<S> data, Array<int64, 9>* v, int32 cell);

template <> DEVICE Array<double, 9> gather<double, double>(Slice<double> data, Array<int64, 9>* v, int32 cell);

template <class T> DEVICE lattice::Moments Rates_Moments(lattice::Rates<T>* r, Array<T, 9>* g);

template <class T> DEVICE double Rates_inertia(lattice::Rates<T>* r, double sum);

template <> DEVICE double Rates_inertia<double>(lattice::Rates<double>* r, double sum);

template <> DEVICE lattice::Moments Rates_Moments<double>(lattice::Rates<double>* r, Array<double, 9>* g);

template <> DEVICE void reflect<double, double>(Slice<double> data, Array<int64, 9>* now, lattice::Rates<double>* rates, lattice::Boundaries* b, lattice::Link* l, int32 step);

template <> DEVICE void bound<double, double>(Team* t, lattice::Args<double, double>* a);

template <class S, class T> DEVICE void gauge(Team* t, lattice::Args<S, T>* a);

DEVICE void report(Team* t, Slice<Array<double, 3>> results, Array<double, 3> part);

template <> DEVICE void gauge<double, double>(Team* t, lattice::Args<double, double>* a);

template <class S, class T> DEVICE void check(Team* t, lattice::Args<S, T>* a);

template <> DEVICE void check<double, double>(Team* t, lattice::Args<double, double>* a);

template <class T> DEVICE double Rates_Equilibrium(lattice::Rates<T>* r, int32 q, lattice::Moments m);

inline __device__ constexpr auto CX = Array<int32, 9>{{0, 1, 0, -1, 0, 1, -1, -1, 1}};

inline __device__ constexpr auto CY = Array<int32, 9>{{0, 0, 1, 0, -1, 1, 1, -1, -1}};

inline __device__ constexpr auto Weight = Array<double, 9>{{0.4444444444444444, 0.1111111111111111, 0.1111111111111111, 0.1111111111111111, 0.1111111111111111, 0.027777777777777776, 0.027777777777777776, 0.027777777777777776, 0.027777777777777776}};

template <> DEVICE double Rates_Equilibrium<double>(lattice::Rates<double>* r, int32 q, lattice::Moments m);

template <class S, class T> DEVICE void wrap(Team* t, lattice::Grid<S, T>* g);

DEVICE int32 Modulo(int32 i, int32 n);

template <class S, class T> DEVICE void scatter(Slice<S> data, Array<int64, 9>* v, int32 cell, Array<T, 9>* f);

template <> DEVICE void scatter<double, double>(Slice<double> data, Array<int64, 9>* v, int32 cell, Array<double, 9>* f);

template <> DEVICE void wrap<double, double>(Team* t, lattice::Grid<double, double>* g);

template <class S, class T> DEVICE void join(Team* t, lattice::Args<S, T>* a);

DEVICE Array<int64, 9> Arrivals(Array<int64, 9>* g, int32 pitch);

template <class S, class T> DEVICE void explode(lattice::Grid<S, T>* coarse, lattice::Grid<S, T>* fine, lattice::Ring* ring, int32 part, bool ray);

template <class S, class T> DEVICE void Grid_count(lattice::Grid<S, T>* g, int32 cell, int64 event);

template <> DEVICE void Grid_count<double, double>(lattice::Grid<double, double>* g, int32 cell, int64 event);

template <> DEVICE void explode<double, double>(lattice::Grid<double, double>* coarse, lattice::Grid<double, double>* fine, lattice::Ring* ring, int32 part, bool ray);

template <class S, class T> DEVICE void hop(lattice::Grid<S, T>* fine, Array<int64, 9>* from, lattice::Ring* ring, int32 child);

template <> DEVICE void hop<double, double>(lattice::Grid<double, double>* fine, Array<int64, 9>* from, lattice::Ring* ring, int32 child);

template <class S, class T> DEVICE void coalesce(lattice::Grid<S, T>* coarse, lattice::Grid<S, T>* fine, Array<int64, 9>* from, lattice::Ring* ring);

inline __device__ constexpr auto Opposite = Array<int32, 9>{{0, 3, 4, 1, 2, 7, 8, 5, 6}};

template <class T> DEVICE void collide(Array<T, 9>* f, lattice::Rates<T>* r, T shear);

template <class T> DEVICE bool Rates_Forced(lattice::Rates<T>* r);

template <> DEVICE bool Rates_Forced<double>(lattice::Rates<double>* r);

template <class T> DEVICE bool Rates_Eddy(lattice::Rates<T>* r);

template <> DEVICE bool Rates_Eddy<double>(lattice::Rates<double>* r);

template <class T> DEVICE void Collide(Array<T, 9>* f, lattice::Rates<T>* r, T shear, bool compressible, bool forced, bool eddy);

template <> DEVICE void Collide<double>(Array<double, 9>* f, lattice::Rates<double>* r, double shear, bool compressible, bool forced, bool eddy);

template <> DEVICE void collide<double>(Array<double, 9>* f, lattice::Rates<double>* r, double shear);

template <> DEVICE void coalesce<double, double>(lattice::Grid<double, double>* coarse, lattice::Grid<double, double>* fine, Array<int64, 9>* from, lattice::Ring* ring);

template <> DEVICE void join<double, double>(Team* t, lattice::Args<double, double>* a);

template <> DEVICE void serve<double, double>(Team* t, lattice::Args<double, double>* a);

DEVICE void serve64(Team* t, lattice::Args<double, double>* a);

}  // namespace lattice

}  // namespace motes

#include "lattice/lattice.cuh"

namespace motes {

namespace lattice {

// sweep.go
DEVICE Results_2<int64, int64> share(int64 job, int32 chunk, int64 n) {
  int64 first = job * int64(chunk);
  return Results_2<int64, int64>{first, go::min(int64(chunk), n - first)};
}

// boundary.go
template <> DEVICE void transfer<double>(Slice<double> data, Array<int64, 9>* now, lattice::Copy* c) {
  int64 to = (*now)[c->ToQ] + int64(c->To);
  int64 from = (*now)[c->FromQ] + int64(c->From);
  {
    data[to] = data[from];
    if (c->More > uint16(0)) {
      lattice::copyRun<double>(data, to + 1LL, from + 1LL, int64(c->More));
    }
  }
}

// boundary.go
DEVICE void Boundaries_record(lattice::Boundaries* b, int32 step, int32 place, Array<double, 3> term) {
  b->Terms[int64(step) * int64(b->PerStep) + int64(place)] = term;
}

// lattice.go
template <> DEVICE Array<double, 9> gather<double, double>(Slice<double> data, Array<int64, 9>* v, int32 cell) {
  int64 i = int64(cell);
  return Array<double, 9>{{lattice::Load<double, double>(data[(*v)[0] + i]), lattice::Load<double, double>(data[(*v)[1] + i]), lattice::Load<double, double>(data[(*v)[2] + i]), lattice::Load<double, double>(data[(*v)[3] + i]), lattice::Load<double, double>(data[(*v)[4] + i]), lattice::Load<double, double>(data[(*v)[5] + i]), lattice::Load<double, double>(data[(*v)[6] + i]), lattice::Load<double, double>(data[(*v)[7] + i]), lattice::Load<double, double>(data[(*v)[8] + i])}};
}

// collide.go
template <> DEVICE double Rates_inertia<double>(lattice::Rates<double>* r, double sum) {
  return double(r->Rest) + double(r->Slope) * sum;
}

// collide.go
template <> DEVICE lattice::Moments Rates_Moments<double>(lattice::Rates<double>* r, Array<double, 9>* g) {
  double sum = double((*g)[0] + (((*g)[1] + (*g)[3]) + ((*g)[2] + (*g)[4])) + (((*g)[5] + (*g)[7]) + ((*g)[6] + (*g)[8])));
  double dp = (*g)[5] - (*g)[7];
  double dm = (*g)[6] - (*g)[8];
  double volume = 1.0;
  if (r->Slope != 0.0) {
    volume /= lattice::Rates_inertia<double>(r, sum);
  }
  return lattice::Moments{.Sum = sum, .UX = double((*g)[1] - (*g)[3] + (dp - dm) - r->KX / 2.0) * volume, .UY = double((*g)[2] - (*g)[4] + (dp + dm) - r->KY / 2.0) * volume};
}

// boundary.go
template <> DEVICE void reflect<double, double>(Slice<double> data, Array<int64, 9>* now, lattice::Rates<double>* rates, lattice::Boundaries* b, lattice::Link* l, int32 step) {
  double g = double(lattice::Load<double, double>(data[(*now)[l->Q] + int64(l->Cell)]));
  if (l->Rule == uint8(0)) {
    double drive = {};
    if (l->Body >= 0) {
      drive = b->Spins[l->Body];
    } else {
      drive = b->Ramp[step];
    }
    double r = l->A * g + l->B * double(lattice::Load<double, double>(data[(*now)[l->OtherQ] + int64(l->Other)])) - l->M * drive;
    data[(*now)[l->ToQ] + int64(l->To)] = lattice::Store<double, double>(double(r));
    if (l->Term >= 0) {
      double sum = g + r - l->Ambient;
      double lag = drive * (g - r);
      double fx = l->CX * sum + l->LY * lag;
      double fy = l->CY * sum - l->LX * lag;
      lattice::Boundaries_record(b, step, l->Term, Array<double, 3>{{fx, fy, l->LX * fy - l->LY * fx}});
    }
    return;
  }
  Array<double, 9> f = lattice::gather<double, double>(data, now, l->Cell);
  lattice::Moments m = lattice::Rates_Moments<double>(rates, &f);
  if (l->Rule == uint8(1)) {
    double cu = l->CX * m.UX + l->CY * m.UY;
    data[(*now)[l->ToQ] + int64(l->To)] = lattice::Store<double, double>(double(l->B * (l->M + lattice::Rates_inertia<double>(rates, l->M) * (4.5 * cu * cu - 1.5 * (m.UX * m.UX + m.UY * m.UY))) - g));
  } else if (l->Term >= 0) {
    lattice::Boundaries_record(b, step, l->Term, Array<double, 3>{{l->A * m.Sum, l->A * m.UX, l->A * m.UY}});
  }
}

// sweep.go
template <> DEVICE void bound<double, double>(Team* t, lattice::Args<double, double>* a) {
  lattice::Grid<double, double>* g = &a->Grid;
  lattice::Boundaries* b = &a->Boundaries;
  auto _1 = lattice::share(t->Job(), a->Chunk, b->Copies.len + b->Links.len);
  int64 first = _1.r0;
  int64 n = _1.r1;
  auto _2 = n;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _2; i += t->size()) {
    {
      int64 k = first + i;
      if (k < b->Copies.len) {
        lattice::transfer<double>(g->Data, &g->Now, &b->Copies[k]);
      } else {
        lattice::reflect<double, double>(g->Data, &g->Now, &g->Rates, b, &b->Links[k - b->Copies.len], a->Step);
      }
    }
  }
}

// sweep.go
DEVICE void report(Team* t, Slice<Array<double, 3>> results, Array<double, 3> part) {
  #pragma unroll
  for (int64 k = 0; k < 3LL; k++) {
    double total = t->Sum(part[k]);
    if (t->Leader()) {
      auto& _2 = results[t->Job()][k];
      auto _3 = total;
      _2 = _3;
    }
  }
}

// sweep.go
template <> DEVICE void gauge<double, double>(Team* t, lattice::Args<double, double>* a) {
  int64 gauges = a->FirstTerm.len - 1LL;
  int64 step = t->Job() / gauges;
  int64 which = t->Job() % gauges;
  int64 first = step * int64(a->Boundaries.PerStep) + int64(a->FirstTerm[which]);
  Array<double, 3> sum = {};
  auto _1 = int64(a->FirstTerm[which + 1LL] - a->FirstTerm[which]);
  #pragma unroll 1
  for (int64 i = t->rank(); i < _1; i += t->size()) {
    Array<double, 3>* term = &a->Boundaries.Terms[first + i];
    sum = Array<double, 3>{{sum[0] + (*term)[0], sum[1] + (*term)[1], sum[2] + (*term)[2]}};
  }
  lattice::report(t, a->Results, sum);
}

// sweep.go
template <> DEVICE void check<double, double>(Team* t, lattice::Args<double, double>* a) {
  lattice::Grid<double, double>* g = &a->Grid;
  double low = double((a->Start.Sum - 0.75) * 4.0 / 9.0);
  double high = double((a->Start.Sum + 1.0) * 4.0 / 9.0);
  Array<double, 3> bad = {};
  for (int64 y = t->Job(); y < int64(g->NY); y += a->Results.len) {
    int64 row = g->Now[0] + y * int64(g->Pitch);
    auto _1 = int64(g->NX);
    #pragma unroll 1
    for (int64 x = t->rank(); x < _1; x += t->size()) {
      {
        double rest = lattice::Load<double, double>(g->Data[row + x]);
        if (!(rest > low && rest < high) && a->Idle[y * int64(g->NX) + x] == uint8(0)) {
          bad = Array<double, 3>{{bad[0] + 1.0, bad[1] + double(x), bad[2] + double(y)}};
        }
      }
    }
  }
  lattice::report(t, a->Results, bad);
}

// collide.go
template <> DEVICE double Rates_Equilibrium<double>(lattice::Rates<double>* r, int32 q, lattice::Moments m) {
  double cu = double(lattice::CX[q]) * m.UX + double(lattice::CY[q]) * m.UY;
  return lattice::Weight[q] * (m.Sum + lattice::Rates_inertia<double>(r, m.Sum) * (3.0 * cu + 4.5 * cu * cu - 1.5 * (m.UX * m.UX + m.UY * m.UY)));
}

// sweep.go
DEVICE int32 Modulo(int32 i, int32 n) {
  for (; i < 0; ) {
    i += n;
  }
  for (; i >= n; ) {
    i -= n;
  }
  return i;
}

// lattice.go
template <> DEVICE void scatter<double, double>(Slice<double> data, Array<int64, 9>* v, int32 cell, Array<double, 9>* f) {
  #pragma unroll
  for (int64 q = 0; q < 9LL; q++) {
    data[(*v)[q] + int64(cell)] = lattice::Store<double, double>((*f)[q]);
  }
}

// sweep.go
template <> DEVICE void wrap<double, double>(Team* t, lattice::Grid<double, double>* g) {
  int32 y = int32(t->Job()) - 8;
  int32 n = g->NX + 16;
  int32 gap = 0;
  if (y >= 0 && y < g->NY) {
    auto _1 = 16;
    auto _2 = g->NX;
    n = _1;
    gap = _2;
  }
  auto _3 = int64(n);
  #pragma unroll 1
  for (int64 i = t->rank(); i < _3; i += t->size()) {
    int32 x = int32(i) - 8;
    if (x >= 0) {
      x += gap;
    }
    Array<double, 9> f = lattice::gather<double, double>(g->Data, &g->Now, lattice::Modulo(y, g->NY) * g->Pitch + lattice::Modulo(x, g->NX));
    lattice::scatter<double, double>(g->Data, &g->Now, y * g->Pitch + x, &f);
  }
}

// lattice.go
DEVICE Array<int64, 9> Arrivals(Array<int64, 9>* g, int32 pitch) {
  return Array<int64, 9>{{(*g)[0], (*g)[1] - 1LL, (*g)[2] - int64(pitch), (*g)[3] + 1LL, (*g)[4] + int64(pitch), (*g)[5] - int64(pitch) - 1LL, (*g)[6] - int64(pitch) + 1LL, (*g)[7] + int64(pitch) + 1LL, (*g)[8] + int64(pitch) - 1LL}};
}

// lattice.go
template <> DEVICE void Grid_count<double, double>(lattice::Grid<double, double>* g, int32 cell, int64 event) {
  if (g->Tally.len > 0LL) {
    ++g->Tally[17LL * int64(g->TallyOrigin + cell) + event];
  }
}

// refine.go
template <> DEVICE void explode<double, double>(lattice::Grid<double, double>* coarse, lattice::Grid<double, double>* fine, lattice::Ring* ring, int32 part, bool ray) {
  uint8 q = ring->Crossing[part];
  if (q == uint8(0)) {
    return;
  }
  int64 plane = coarse->Now[q];
  double mu = double(lattice::CX[q] * lattice::CY[q]);
  double sx = {};
  double sy = {};
  if (ray && ring->AlongX) {
    sx = (lattice::Load<double, double>(coarse->Data[plane + int64(ring->Right)]) - lattice::Load<double, double>(coarse->Data[plane + int64(ring->Left)])) / 8.0;
  }
  if (ray && ring->AlongY) {
    sy = (lattice::Load<double, double>(coarse->Data[plane + int64(ring->Up)]) - lattice::Load<double, double>(coarse->Data[plane + int64(ring->Down)])) / 8.0;
  }
  double px = sx - mu * sy;
  double py = sy - mu * sx;
  if (ring->AlongX && ring->AlongY) {
    auto _1 = px / 2.0;
    auto _2 = -mu * px / 2.0;
    px = _1;
    py = _2;
  }
  double g = lattice::Load<double, double>(coarse->Data[plane + int64(ring->Cell)]);
  int64 low = fine->Now[q] + int64(ring->Child);
  int64 high = low + int64(fine->Pitch);
  auto& _3 = fine->Data[low];
  auto& _4 = fine->Data[low + 1LL];
  auto _5 = lattice::Store<double, double>(g - (px + py));
  auto _6 = lattice::Store<double, double>(g + (px - py));
  _3 = _5;
  _4 = _6;
  auto& _7 = fine->Data[high];
  auto& _8 = fine->Data[high + 1LL];
  auto _9 = lattice::Store<double, double>(g - (px - py));
  auto _10 = lattice::Store<double, double>(g + (px + py));
  _7 = _9;
  _8 = _10;
  for (int32 k = 0; k < 4 && fine->Tally.len > 0LL; ++k) {
    lattice::Grid_count<double, double>(fine, ring->Child + k / 2 * fine->Pitch + k % 2, 0LL + int64(q));
  }
}

// refine.go
template <> DEVICE void hop<double, double>(lattice::Grid<double, double>* fine, Array<int64, 9>* from, lattice::Ring* ring, int32 child) {
  Slice<double> d = fine->Data;
  Array<int64, 9>* to = &fine->Next;
  int64 i = int64(ring->Child + (child >> 1) * fine->Pitch + (child & 1));
  double f1 = d[(*from)[1] + i];
  double f2 = d[(*from)[2] + i];
  double f3 = d[(*from)[3] + i];
  double f4 = d[(*from)[4] + i];
  double f5 = d[(*from)[5] + i];
  double f6 = d[(*from)[6] + i];
  double f7 = d[(*from)[7] + i];
  double f8 = d[(*from)[8] + i];
  auto& _1 = d[(*to)[1] + i];
  auto& _2 = d[(*to)[2] + i];
  auto& _3 = d[(*to)[3] + i];
  auto& _4 = d[(*to)[4] + i];
  auto _5 = f1;
  auto _6 = f2;
  auto _7 = f3;
  auto _8 = f4;
  _1 = _5;
  _2 = _6;
  _3 = _7;
  _4 = _8;
  auto& _9 = d[(*to)[5] + i];
  auto& _10 = d[(*to)[6] + i];
  auto& _11 = d[(*to)[7] + i];
  auto& _12 = d[(*to)[8] + i];
  auto _13 = f5;
  auto _14 = f6;
  auto _15 = f7;
  auto _16 = f8;
  _9 = _13;
  _10 = _14;
  _11 = _15;
  _12 = _16;
}

// collide.go
template <> DEVICE bool Rates_Forced<double>(lattice::Rates<double>* r) {
  return r->KX != 0.0 || r->KY != 0.0;
}

// collide.go
template <> DEVICE bool Rates_Eddy<double>(lattice::Rates<double>* r) {
  return r->Smagorinsky != 0.0;
}

// collide.go
template <> DEVICE void Collide<double>(Array<double, 9>* f, lattice::Rates<double>* r, double shear, bool compressible, bool forced, bool eddy) {
  double sx = (*f)[1] + (*f)[3];
  double sy = (*f)[2] + (*f)[4];
  double sp = (*f)[5] + (*f)[7];
  double sm = (*f)[6] + (*f)[8];
  double axial = sx + sy;
  double diagonal = sp + sm;
  double normal = sx - sy;
  double cross = sp - sm;
  double volume = 1.0;
  if (compressible) {
    volume = lattice::reciprocal<double>(lattice::fma<double>(r->Slope, (*f)[0] + axial + diagonal, r->Rest));
  }
  double energy = lattice::fma<double>(-2.0, (*f)[0], lattice::fma<double>(4.0, diagonal, axial));
  double ghost = (*f)[0] - axial;
  double ax = (*f)[1] - (*f)[3];
  double ay = (*f)[2] - (*f)[4];
  double dp = (*f)[5] - (*f)[7];
  double dm = (*f)[6] - (*f)[8];
  double dx = dp - dm;
  double dy = dp + dm;
  double jx = ax + dx;
  double jy = ay + dy;
  double qx = lattice::fma<double>(2.0, dx, -ax);
  double qy = lattice::fma<double>(2.0, dy, -ay);
  if (forced) {
    auto _1 = lattice::fma<double>(0.5, r->KX, jx);
    auto _2 = lattice::fma<double>(0.5, r->KY, jy);
    jx = _1;
    jy = _2;
  }
  double ux = jx * volume;
  double uy = jy * volume;
  double kinetic = lattice::fma<double>(jx, ux, jy * uy);
  auto _3 = lattice::fma<double>(-jx, ux, lattice::fma<double>(jy, uy, normal));
  auto _4 = lattice::fma<double>(-jx, uy, cross);
  normal = _3;
  cross = _4;
  auto _5 = lattice::fma<double>(-3.0, kinetic, energy);
  auto _6 = ghost + kinetic;
  energy = _5;
  ghost = _6;
  double work = {};
  double pushNormal = {};
  double pushCross = {};
  if (forced) {
    auto _7 = lattice::fma<double>(ux, r->KX, uy * r->KY);
    auto _8 = lattice::fma<double>(ux, r->KX, -uy * r->KY);
    auto _9 = lattice::fma<double>(ux, r->KY, uy * r->KX);
    work = _7;
    pushNormal = _8;
    pushCross = _9;
    auto _10 = lattice::fma<double>(3.0, work, energy);
    auto _11 = ghost - work;
    energy = _10;
    ghost = _11;
    auto _12 = normal + pushNormal;
    auto _13 = lattice::fma<double>(0.5, pushCross, cross);
    normal = _12;
    cross = _13;
  }
  double bulkRate = r->Bulk;
  double ghostRate = r->Ghost;
  double fluxRate = r->Flux;
  if (eddy) {
    double stress = lattice::sqrt<double>(lattice::fma<double>(energy * 0.05555555555555555, energy, lattice::fma<double>(0.5 * normal, normal, 2.0 * cross * cross)));
    shear = 2.0 * shear * lattice::reciprocal<double>(1.0 + lattice::sqrt<double>(lattice::fma<double>(r->Smagorinsky * shear * shear, stress * volume, 1.0)));
    auto _14 = lattice::fma<double>(r->Follow, shear, bulkRate);
    auto _15 = lattice::fma<double>(r->Follow, shear, ghostRate);
    bulkRate = _14;
    ghostRate = _15;
    fluxRate = lattice::fma<double>(r->FluxUp, shear, fluxRate) * lattice::reciprocal<double>(lattice::fma<double>(r->FluxDown, shear, 1.0));
  }
  double sixth = fluxRate * 0.16666666666666666;
  double twelfth = fluxRate * 0.08333333333333333;
  double alongP = qy + qx;
  double alongM = qy - qx;
  auto& _16 = (*f)[1];
  auto& _17 = (*f)[3];
  auto& _18 = (*f)[2];
  auto& _19 = (*f)[4];
  auto _20 = lattice::fma<double>(sixth, qx, (*f)[1]);
  auto _21 = lattice::fma<double>(-sixth, qx, (*f)[3]);
  auto _22 = lattice::fma<double>(sixth, qy, (*f)[2]);
  auto _23 = lattice::fma<double>(-sixth, qy, (*f)[4]);
  _16 = _20;
  _17 = _21;
  _18 = _22;
  _19 = _23;
  auto& _24 = (*f)[5];
  auto& _25 = (*f)[7];
  auto& _26 = (*f)[6];
  auto& _27 = (*f)[8];
  auto _28 = lattice::fma<double>(-twelfth, alongP, (*f)[5]);
  auto _29 = lattice::fma<double>(twelfth, alongP, (*f)[7]);
  auto _30 = lattice::fma<double>(-twelfth, alongM, (*f)[6]);
  auto _31 = lattice::fma<double>(twelfth, alongM, (*f)[8]);
  _24 = _28;
  _25 = _29;
  _26 = _30;
  _27 = _31;
  if (forced) {
    double kx = r->KX * 0.3333333333333333;
    double ky = r->KY * 0.3333333333333333;
    double kp = (r->KY + r->KX) * 0.08333333333333333;
    double km = (r->KY - r->KX) * 0.08333333333333333;
    auto& _32 = (*f)[1];
    auto& _33 = (*f)[3];
    auto& _34 = (*f)[2];
    auto& _35 = (*f)[4];
    auto& _36 = (*f)[5];
    auto& _37 = (*f)[7];
    auto& _38 = (*f)[6];
    auto& _39 = (*f)[8];
    auto _40 = (*f)[1] + kx;
    auto _41 = (*f)[3] - kx;
    auto _42 = (*f)[2] + ky;
    auto _43 = (*f)[4] - ky;
    auto _44 = (*f)[5] + kp;
    auto _45 = (*f)[7] - kp;
    auto _46 = (*f)[6] + km;
    auto _47 = (*f)[8] - km;
    _32 = _40;
    _33 = _41;
    _34 = _42;
    _35 = _43;
    _36 = _44;
    _37 = _45;
    _38 = _46;
    _39 = _47;
  }
  auto _48 = ghost * (ghostRate * 0.08333333333333333);
  auto _49 = -0.25 * shear;
  ghost = _48;
  shear = _49;
  double onAxial = lattice::fma<double>(bulkRate * 0.027777777777777776, energy, ghost + ghost);
  double onDiagonal = lattice::fma<double>(-(bulkRate * 0.05555555555555555), energy, -ghost);
  if (forced) {
    auto _50 = lattice::fma<double>(0.16666666666666666, work, onAxial);
    auto _51 = lattice::fma<double>(0.16666666666666666, work, onDiagonal);
    onAxial = _50;
    onDiagonal = _51;
  }
  double onX = lattice::fma<double>(shear, normal, onAxial);
  double onY = lattice::fma<double>(-shear, normal, onAxial);
  double onP = lattice::fma<double>(shear, cross, onDiagonal);
  double onM = lattice::fma<double>(-shear, cross, onDiagonal);
  if (forced) {
    auto _52 = lattice::fma<double>(0.5, pushNormal, onX);
    auto _53 = lattice::fma<double>(-0.5, pushNormal, onY);
    onX = _52;
    onY = _53;
    auto _54 = lattice::fma<double>(0.25, pushCross, onP);
    auto _55 = lattice::fma<double>(-0.25, pushCross, onM);
    onP = _54;
    onM = _55;
  }
  (*f)[0] = lattice::fma<double>(-4.0, onAxial + onDiagonal, (*f)[0]);
  auto& _56 = (*f)[1];
  auto& _57 = (*f)[3];
  auto& _58 = (*f)[2];
  auto& _59 = (*f)[4];
  auto _60 = (*f)[1] + onX;
  auto _61 = (*f)[3] + onX;
  auto _62 = (*f)[2] + onY;
  auto _63 = (*f)[4] + onY;
  _56 = _60;
  _57 = _61;
  _58 = _62;
  _59 = _63;
  auto& _64 = (*f)[5];
  auto& _65 = (*f)[7];
  auto& _66 = (*f)[6];
  auto& _67 = (*f)[8];
  auto _68 = (*f)[5] + onP;
  auto _69 = (*f)[7] + onP;
  auto _70 = (*f)[6] + onM;
  auto _71 = (*f)[8] + onM;
  _64 = _68;
  _65 = _69;
  _66 = _70;
  _67 = _71;
}

// collide.go
template <> DEVICE void collide<double>(Array<double, 9>* f, lattice::Rates<double>* r, double shear) {
  if (lattice::Rates_Forced<double>(r) || lattice::Rates_Eddy<double>(r)) {
    lattice::Collide<double>(f, r, shear, true, lattice::Rates_Forced<double>(r), lattice::Rates_Eddy<double>(r));
  } else {
    lattice::Collide<double>(f, r, shear, true, false, false);
  }
}

// refine.go
template <> DEVICE void coalesce<double, double>(lattice::Grid<double, double>* coarse, lattice::Grid<double, double>* fine, Array<int64, 9>* from, lattice::Ring* ring) {
  Array<double, 9> f = lattice::gather<double, double>(coarse->Data, from, ring->Cell);
  auto _1 = ring->Crossing;
  #pragma unroll
  for (int64 _2 = 0; _2 < 4; _2++) {
    uint8 out = _1[_2];
    {
      int32 q = lattice::Opposite[out];
      if (q != 0) {
        int64 low = fine->Now[q] + int64(ring->Child);
        int64 high = low + int64(fine->Pitch);
        f[q] = ((lattice::Load<double, double>(fine->Data[low]) + lattice::Load<double, double>(fine->Data[high + 1LL])) + (lattice::Load<double, double>(fine->Data[low + 1LL]) + lattice::Load<double, double>(fine->Data[high]))) / 4.0;
        lattice::Grid_count<double, double>(coarse, ring->Cell, 8LL + int64(q));
      }
    }
  }
  lattice::collide<double>(&f, &coarse->Rates, coarse->Shear[8 + ring->X]);
  lattice::scatter<double, double>(coarse->Data, &coarse->Next, ring->Cell, &f);
  lattice::Grid_count<double, double>(coarse, ring->Cell, 0LL);
}

// refine.go
template <> DEVICE void join<double, double>(Team* t, lattice::Args<double, double>* a) {
  auto _1 = lattice::share(t->Job(), a->Chunk, 4LL * a->Rings.len);
  int64 first = _1.r0;
  int64 n = _1.r1;
  Array<int64, 9> from = lattice::Arrivals(&a->Grid.Now, a->Grid.Pitch);
  auto _2 = n;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _2; i += t->size()) {
    {
      lattice::Ring* ring = &a->Rings[(first + i) / 4LL];
      int32 part = int32((first + i) % 4LL);
      if (a->Task == 1) {
        lattice::explode<double, double>(&a->Grid, &a->Fine, ring, part, a->Ray);
      } else if (a->Task == 2) {
        lattice::hop<double, double>(&a->Grid, &from, ring, part);
      } else if (part == 0) {
        lattice::coalesce<double, double>(&a->Grid, &a->Fine, &from, ring);
      }
    }
  }
}

// sweep.go
template <> DEVICE void serve<double, double>(Team* t, lattice::Args<double, double>* a) {
  lattice::Grid<double, double>* g = &a->Grid;
  auto _1 = a->Task;
  if (_1 == 0) {
    lattice::bound<double, double>(t, a);
  } else if (_1 == 4) {
    lattice::gauge<double, double>(t, a);
  } else if (_1 == 5) {
    lattice::check<double, double>(t, a);
  } else if (_1 == 6) {
    #pragma unroll
    for (int32 q = 0; q < 9; q++) {
      double value = lattice::Store<double, double>(double(lattice::Rates_Equilibrium<double>(&g->Rates, q, a->Start)));
      auto _3 = int64(g->NX);
      #pragma unroll 1
      for (int64 x = t->rank(); x < _3; x += t->size()) {
        auto& _5 = g->Data[g->Now[q] + t->Job() * int64(g->Pitch) + x];
        auto _6 = value;
        _5 = _6;
      }
    }
  } else if (_1 == 7) {
    lattice::wrap<double, double>(t, g);
  } else {
    lattice::join<double, double>(t, a);
  }
}

// kernels.go
DEVICE void serve64(Team* t, lattice::Args<double, double>* a) {
  lattice::serve<double, double>(t, a);
}

}  // namespace lattice

extern "C" __global__ void __launch_bounds__(256)
lattice_serve64(const __grid_constant__ lattice::Args<double, double> args, const Launch launch) {
  for (Team t(launch); t.working(); t.next()) {
    lattice::serve64(&t, const_cast<lattice::Args<double, double>*>(&args));
  }
}

}  // namespace motes
