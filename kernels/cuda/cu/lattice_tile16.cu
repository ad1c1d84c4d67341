// Code generated from github.com/motes/motes/kernels/lattice.tile16 by gencuda. DO NOT EDIT.

#include "team.cuh"

namespace motes {

namespace lattice {

template <class S, class T> struct Args;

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

template <> struct Args<uint16, float> {
  lattice::Grid<uint16, float> Grid;
  lattice::Boundaries Boundaries;
  int32 Task;
  int32 Chunk;
  int32 Step;
  int32 Steps;
  Slice<lattice::Rect> Rects;
  Slice<int32> FirstCopy;
  Slice<int32> FirstLink;
  lattice::Grid<uint16, float> Fine;
  Slice<lattice::Ring> Rings;
  bool Ray;
  Slice<int32> FirstTerm;
  Slice<Array<double, 3>> Results;
  Slice<uint8> Idle;
  lattice::Moments Start;
};
static_assert(sizeof(Args<uint16, float>) == 920 &&
FIELD_AT(288, Boundaries, Args<uint16, float>) &&
FIELD_AT(416, Task, Args<uint16, float>) &&
FIELD_AT(420, Chunk, Args<uint16, float>) &&
FIELD_AT(424, Step, Args<uint16, float>) &&
FIELD_AT(428, Steps, Args<uint16, float>) &&
FIELD_AT(432, Rects, Args<uint16, float>) &&
FIELD_AT(456, FirstCopy, Args<uint16, float>) &&
FIELD_AT(480, FirstLink, Args<uint16, float>) &&
FIELD_AT(504, Fine, Args<uint16, float>) &&
FIELD_AT(792, Rings, Args<uint16, float>) &&
FIELD_AT(816, Ray, Args<uint16, float>) &&
FIELD_AT(824, FirstTerm, Args<uint16, float>) &&
FIELD_AT(848, Results, Args<uint16, float>) &&
FIELD_AT(872, Idle, Args<uint16, float>) &&
FIELD_AT(896, Start, Args<uint16, float>));

template <class S, class T> DEVICE void tile(Team* t, lattice::Args<S, T>* a, bool general);

template <class S, class T> struct window;

template <> struct window<uint16, float> {
  Slice<uint16> cells;
  int32 rows;
  int32 column;
  Slice<lattice::Link> links;
  Slice<lattice::Copy> copies;
  bool general;
};
static_assert(sizeof(window<uint16, float>) == 88 &&
FIELD_AT(24, rows, window<uint16, float>) &&
FIELD_AT(28, column, window<uint16, float>) &&
FIELD_AT(32, links, window<uint16, float>) &&
FIELD_AT(56, copies, window<uint16, float>) &&
FIELD_AT(80, general, window<uint16, float>));

DEVICE Array<int64, 9> Arrivals(Array<int64, 9>* g, int32 pitch);

DEVICE Array<int64, 9> InPlace(Array<int64, 9>* g, int32 pitch);

DEVICE Array<int64, 9> windowView(int64 n, bool odd);

DEVICE int32 Modulo(int32 i, int32 n);

template <class S, class T> DEVICE void window_step(lattice::window<S, T>* w, Team* t, lattice::Args<S, T>* a, Array<int64, 9>* table, Array<int64, 9>* now, Array<int64, 9>* next, int32 step);

template <class S, class T> DEVICE void reflect(Slice<S> data, Array<int64, 9>* now, lattice::Rates<T>* rates, lattice::Boundaries* b, lattice::Link* l, int32 step);

DEVICE void Boundaries_record(lattice::Boundaries* b, int32 step, int32 place, Array<double, 3> term);

template <class S, class T> DEVICE Array<T, 9> gather(Slice<S> data, Array<int64, 9>* v, int32 cell);

template <> DEVICE Array<float, 9> gather<uint16, float>(Slice<uint16> data, Array<int64, 9>* v, int32 cell);

template <class T> DEVICE lattice::Moments Rates_Moments(lattice::Rates<T>* r, Array<T, 9>* g);

template <class T> DEVICE double Rates_inertia(lattice::Rates<T>* r, double sum);

template <> DEVICE double Rates_inertia<float>(lattice::Rates<float>* r, double sum);

template <> DEVICE lattice::Moments Rates_Moments<float>(lattice::Rates<float>* r, Array<float, 9>* g);

template <> DEVICE void reflect<uint16, float>(Slice<uint16> data, Array<int64, 9>* now, lattice::Rates<float>* rates, lattice::Boundaries* b, lattice::Link* l, int32 step);

template <class S> DEVICE void transfer(Slice<S> data, Array<int64, 9>* now, lattice::Copy* c);

template <> DEVICE void transfer<uint16>(Slice<uint16> data, Array<int64, 9>* now, lattice::Copy* c);

template <class T> DEVICE void Collide(Array<T, 9>* f, lattice::Rates<T>* r, T shear, bool compressible, bool forced, bool eddy);

template <> DEVICE void Collide<float>(Array<float, 9>* f, lattice::Rates<float>* r, float shear, bool compressible, bool forced, bool eddy);

template <class T> DEVICE bool Rates_Forced(lattice::Rates<T>* r);

template <> DEVICE bool Rates_Forced<float>(lattice::Rates<float>* r);

template <class T> DEVICE bool Rates_Eddy(lattice::Rates<T>* r);

template <> DEVICE bool Rates_Eddy<float>(lattice::Rates<float>* r);

template <class S, class T> DEVICE void scatter(Slice<S> data, Array<int64, 9>* v, int32 cell, Array<T, 9>* f);

template <> DEVICE void scatter<uint16, float>(Slice<uint16> data, Array<int64, 9>* v, int32 cell, Array<float, 9>* f);

template <> DEVICE void window_step<uint16, float>(lattice::window<uint16, float>* w, Team* t, lattice::Args<uint16, float>* a, Array<int64, 9>* table, Array<int64, 9>* now, Array<int64, 9>* next, int32 step);

template <> DEVICE void tile<uint16, float>(Team* t, lattice::Args<uint16, float>* a, bool general);

DEVICE void tile16(Team* t, lattice::Args<uint16, float>* a);

}  // namespace lattice

}  // namespace motes

#include "lattice/lattice.cuh"

namespace motes {

namespace lattice {

// lattice.go
DEVICE Array<int64, 9> Arrivals(Array<int64, 9>* g, int32 pitch) {
  return Array<int64, 9>{{(*g)[0], (*g)[1] - 1LL, (*g)[2] - int64(pitch), (*g)[3] + 1LL, (*g)[4] + int64(pitch), (*g)[5] - int64(pitch) - 1LL, (*g)[6] - int64(pitch) + 1LL, (*g)[7] + int64(pitch) + 1LL, (*g)[8] + int64(pitch) - 1LL}};
}

// lattice.go
DEVICE Array<int64, 9> InPlace(Array<int64, 9>* g, int32 pitch) {
  Array<int64, 9> f = lattice::Arrivals(g, pitch);
  return Array<int64, 9>{{f[0], f[3], f[4], f[1], f[2], f[7], f[8], f[5], f[6]}};
}

// tile.go
DEVICE Array<int64, 9> windowView(int64 n, bool odd) {
  Array<int64, 9> v = {};
  #pragma unroll
  for (int64 q = 0; q < 9; q++) {
    v[q] = q * (n / 9LL) + 1LL;
  }
  if (odd) {
    return lattice::InPlace(&v, 32);
  }
  return v;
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

// boundary.go
DEVICE void Boundaries_record(lattice::Boundaries* b, int32 step, int32 place, Array<double, 3> term) {
  b->Terms[int64(step) * int64(b->PerStep) + int64(place)] = term;
}

// lattice.go
template <> DEVICE Array<float, 9> gather<uint16, float>(Slice<uint16> data, Array<int64, 9>* v, int32 cell) {
  int64 i = int64(cell);
  return Array<float, 9>{{lattice::Load<uint16, float>(data[(*v)[0] + i]), lattice::Load<uint16, float>(data[(*v)[1] + i]), lattice::Load<uint16, float>(data[(*v)[2] + i]), lattice::Load<uint16, float>(data[(*v)[3] + i]), lattice::Load<uint16, float>(data[(*v)[4] + i]), lattice::Load<uint16, float>(data[(*v)[5] + i]), lattice::Load<uint16, float>(data[(*v)[6] + i]), lattice::Load<uint16, float>(data[(*v)[7] + i]), lattice::Load<uint16, float>(data[(*v)[8] + i])}};
}

// collide.go
template <> DEVICE double Rates_inertia<float>(lattice::Rates<float>* r, double sum) {
  return double(r->Rest) + double(r->Slope) * sum;
}

// collide.go
template <> DEVICE lattice::Moments Rates_Moments<float>(lattice::Rates<float>* r, Array<float, 9>* g) {
  double sum = double((*g)[0] + (((*g)[1] + (*g)[3]) + ((*g)[2] + (*g)[4])) + (((*g)[5] + (*g)[7]) + ((*g)[6] + (*g)[8])));
  float dp = (*g)[5] - (*g)[7];
  float dm = (*g)[6] - (*g)[8];
  double volume = 1.0;
  if (r->Slope != 0.0f) {
    volume /= lattice::Rates_inertia<float>(r, sum);
  }
  return lattice::Moments{.Sum = sum, .UX = double((*g)[1] - (*g)[3] + (dp - dm) - r->KX / 2.0f) * volume, .UY = double((*g)[2] - (*g)[4] + (dp + dm) - r->KY / 2.0f) * volume};
}

// boundary.go
template <> DEVICE void reflect<uint16, float>(Slice<uint16> data, Array<int64, 9>* now, lattice::Rates<float>* rates, lattice::Boundaries* b, lattice::Link* l, int32 step) {
  double g = double(lattice::Load<uint16, float>(data[(*now)[l->Q] + int64(l->Cell)]));
  if (l->Rule == uint8(0)) {
    double drive = {};
    if (l->Body >= 0) {
      drive = b->Spins[l->Body];
    } else {
      drive = b->Ramp[step];
    }
    double r = l->A * g + l->B * double(lattice::Load<uint16, float>(data[(*now)[l->OtherQ] + int64(l->Other)])) - l->M * drive;
    data[(*now)[l->ToQ] + int64(l->To)] = lattice::Store<uint16, float>(float(r));
    if (l->Term >= 0) {
      double sum = g + r - l->Ambient;
      double lag = drive * (g - r);
      double fx = l->CX * sum + l->LY * lag;
      double fy = l->CY * sum - l->LX * lag;
      lattice::Boundaries_record(b, step, l->Term, Array<double, 3>{{fx, fy, l->LX * fy - l->LY * fx}});
    }
    return;
  }
  Array<float, 9> f = lattice::gather<uint16, float>(data, now, l->Cell);
  lattice::Moments m = lattice::Rates_Moments<float>(rates, &f);
  if (l->Rule == uint8(1)) {
    double cu = l->CX * m.UX + l->CY * m.UY;
    data[(*now)[l->ToQ] + int64(l->To)] = lattice::Store<uint16, float>(float(l->B * (l->M + lattice::Rates_inertia<float>(rates, l->M) * (4.5 * cu * cu - 1.5 * (m.UX * m.UX + m.UY * m.UY))) - g));
  } else if (l->Term >= 0) {
    lattice::Boundaries_record(b, step, l->Term, Array<double, 3>{{l->A * m.Sum, l->A * m.UX, l->A * m.UY}});
  }
}

// boundary.go
template <> DEVICE void transfer<uint16>(Slice<uint16> data, Array<int64, 9>* now, lattice::Copy* c) {
  int64 to = (*now)[c->ToQ] + int64(c->To);
  int64 from = (*now)[c->FromQ] + int64(c->From);
  {
    data[to] = data[from];
    if (c->More > uint16(0)) {
      lattice::copyRun<uint16>(data, to + 1LL, from + 1LL, int64(c->More));
    }
  }
}

// collide.go
template <> DEVICE void Collide<float>(Array<float, 9>* f, lattice::Rates<float>* r, float shear, bool compressible, bool forced, bool eddy) {
  float sx = (*f)[1] + (*f)[3];
  float sy = (*f)[2] + (*f)[4];
  float sp = (*f)[5] + (*f)[7];
  float sm = (*f)[6] + (*f)[8];
  float axial = sx + sy;
  float diagonal = sp + sm;
  float normal = sx - sy;
  float cross = sp - sm;
  float volume = 1.0f;
  if (compressible) {
    volume = lattice::reciprocal<float>(lattice::fma<float>(r->Slope, (*f)[0] + axial + diagonal, r->Rest));
  }
  float energy = lattice::fma<float>(-2.0f, (*f)[0], lattice::fma<float>(4.0f, diagonal, axial));
  float ghost = (*f)[0] - axial;
  float ax = (*f)[1] - (*f)[3];
  float ay = (*f)[2] - (*f)[4];
  float dp = (*f)[5] - (*f)[7];
  float dm = (*f)[6] - (*f)[8];
  float dx = dp - dm;
  float dy = dp + dm;
  float jx = ax + dx;
  float jy = ay + dy;
  float qx = lattice::fma<float>(2.0f, dx, -ax);
  float qy = lattice::fma<float>(2.0f, dy, -ay);
  if (forced) {
    auto _1 = lattice::fma<float>(0.5f, r->KX, jx);
    auto _2 = lattice::fma<float>(0.5f, r->KY, jy);
    jx = _1;
    jy = _2;
  }
  float ux = jx * volume;
  float uy = jy * volume;
  float kinetic = lattice::fma<float>(jx, ux, jy * uy);
  auto _3 = lattice::fma<float>(-jx, ux, lattice::fma<float>(jy, uy, normal));
  auto _4 = lattice::fma<float>(-jx, uy, cross);
  normal = _3;
  cross = _4;
  auto _5 = lattice::fma<float>(-3.0f, kinetic, energy);
  auto _6 = ghost + kinetic;
  energy = _5;
  ghost = _6;
  float work = {};
  float pushNormal = {};
  float pushCross = {};
  if (forced) {
    auto _7 = lattice::fma<float>(ux, r->KX, uy * r->KY);
    auto _8 = lattice::fma<float>(ux, r->KX, -uy * r->KY);
    auto _9 = lattice::fma<float>(ux, r->KY, uy * r->KX);
    work = _7;
    pushNormal = _8;
    pushCross = _9;
    auto _10 = lattice::fma<float>(3.0f, work, energy);
    auto _11 = ghost - work;
    energy = _10;
    ghost = _11;
    auto _12 = normal + pushNormal;
    auto _13 = lattice::fma<float>(0.5f, pushCross, cross);
    normal = _12;
    cross = _13;
  }
  float bulkRate = r->Bulk;
  float ghostRate = r->Ghost;
  float fluxRate = r->Flux;
  if (eddy) {
    float stress = lattice::sqrt<float>(lattice::fma<float>(energy * 0.055555556f, energy, lattice::fma<float>(0.5f * normal, normal, 2.0f * cross * cross)));
    shear = 2.0f * shear * lattice::reciprocal<float>(1.0f + lattice::sqrt<float>(lattice::fma<float>(r->Smagorinsky * shear * shear, stress * volume, 1.0f)));
    auto _14 = lattice::fma<float>(r->Follow, shear, bulkRate);
    auto _15 = lattice::fma<float>(r->Follow, shear, ghostRate);
    bulkRate = _14;
    ghostRate = _15;
    fluxRate = lattice::fma<float>(r->FluxUp, shear, fluxRate) * lattice::reciprocal<float>(lattice::fma<float>(r->FluxDown, shear, 1.0f));
  }
  float sixth = fluxRate * 0.16666667f;
  float twelfth = fluxRate * 0.083333336f;
  float alongP = qy + qx;
  float alongM = qy - qx;
  auto& _16 = (*f)[1];
  auto& _17 = (*f)[3];
  auto& _18 = (*f)[2];
  auto& _19 = (*f)[4];
  auto _20 = lattice::fma<float>(sixth, qx, (*f)[1]);
  auto _21 = lattice::fma<float>(-sixth, qx, (*f)[3]);
  auto _22 = lattice::fma<float>(sixth, qy, (*f)[2]);
  auto _23 = lattice::fma<float>(-sixth, qy, (*f)[4]);
  _16 = _20;
  _17 = _21;
  _18 = _22;
  _19 = _23;
  auto& _24 = (*f)[5];
  auto& _25 = (*f)[7];
  auto& _26 = (*f)[6];
  auto& _27 = (*f)[8];
  auto _28 = lattice::fma<float>(-twelfth, alongP, (*f)[5]);
  auto _29 = lattice::fma<float>(twelfth, alongP, (*f)[7]);
  auto _30 = lattice::fma<float>(-twelfth, alongM, (*f)[6]);
  auto _31 = lattice::fma<float>(twelfth, alongM, (*f)[8]);
  _24 = _28;
  _25 = _29;
  _26 = _30;
  _27 = _31;
  if (forced) {
    float kx = r->KX * 0.33333334f;
    float ky = r->KY * 0.33333334f;
    float kp = (r->KY + r->KX) * 0.083333336f;
    float km = (r->KY - r->KX) * 0.083333336f;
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
  auto _48 = ghost * (ghostRate * 0.083333336f);
  auto _49 = -0.25f * shear;
  ghost = _48;
  shear = _49;
  float onAxial = lattice::fma<float>(bulkRate * 0.027777778f, energy, ghost + ghost);
  float onDiagonal = lattice::fma<float>(-(bulkRate * 0.055555556f), energy, -ghost);
  if (forced) {
    auto _50 = lattice::fma<float>(0.16666667f, work, onAxial);
    auto _51 = lattice::fma<float>(0.16666667f, work, onDiagonal);
    onAxial = _50;
    onDiagonal = _51;
  }
  float onX = lattice::fma<float>(shear, normal, onAxial);
  float onY = lattice::fma<float>(-shear, normal, onAxial);
  float onP = lattice::fma<float>(shear, cross, onDiagonal);
  float onM = lattice::fma<float>(-shear, cross, onDiagonal);
  if (forced) {
    auto _52 = lattice::fma<float>(0.5f, pushNormal, onX);
    auto _53 = lattice::fma<float>(-0.5f, pushNormal, onY);
    onX = _52;
    onY = _53;
    auto _54 = lattice::fma<float>(0.25f, pushCross, onP);
    auto _55 = lattice::fma<float>(-0.25f, pushCross, onM);
    onP = _54;
    onM = _55;
  }
  (*f)[0] = lattice::fma<float>(-4.0f, onAxial + onDiagonal, (*f)[0]);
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
template <> DEVICE bool Rates_Forced<float>(lattice::Rates<float>* r) {
  return r->KX != 0.0f || r->KY != 0.0f;
}

// collide.go
template <> DEVICE bool Rates_Eddy<float>(lattice::Rates<float>* r) {
  return r->Smagorinsky != 0.0f;
}

// lattice.go
template <> DEVICE void scatter<uint16, float>(Slice<uint16> data, Array<int64, 9>* v, int32 cell, Array<float, 9>* f) {
  #pragma unroll
  for (int64 q = 0; q < 9LL; q++) {
    data[(*v)[q] + int64(cell)] = lattice::Store<uint16, float>((*f)[q]);
  }
}

// tile.go
template <> DEVICE void window_step<uint16, float>(lattice::window<uint16, float>* w, Team* t, lattice::Args<uint16, float>* a, Array<int64, 9>* table, Array<int64, 9>* now, Array<int64, 9>* next, int32 step) {
  lattice::Rates<float>* r = &a->Grid.Rates;
  {
    int64 n = w->links.len + w->copies.len;
    if (n > 0LL) {
      t->Barrier();
      auto _1 = n;
      #pragma unroll 1
      for (int64 i = t->rank(); i < _1; i += t->size()) {
        if (i < w->links.len) {
          lattice::reflect<uint16, float>(w->cells, table, r, &a->Boundaries, &w->links[i], a->Step + step);
        } else {
          lattice::transfer<uint16>(w->cells, table, &w->copies[i - w->links.len]);
        }
      }
    }
  }
  t->Barrier();
  Array<int64, 9> from = lattice::Arrivals(now, 32);
  auto _3 = int64(w->rows - 2 * step - 2) * 32LL;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _3; i += t->size()) {
    int32 cell = (step + 1) * 32 + int32(i);
    Array<float, 9> f = lattice::gather<uint16, float>(w->cells, &from, cell);
    lattice::Collide<float>(&f, r, a->Grid.Shear[w->column + (cell & 31)], w->general, w->general && lattice::Rates_Forced<float>(r), w->general && lattice::Rates_Eddy<float>(r));
    lattice::scatter<uint16, float>(w->cells, next, cell, &f);
  }
}

// tile.go
template <> DEVICE void tile<uint16, float>(Team* t, lattice::Args<uint16, float>* a, bool general) {
  lattice::Grid<uint16, float>* g = &a->Grid;
  lattice::Boundaries* b = &a->Boundaries;
  int64 job = t->Job();
  lattice::Rect r = a->Rects[job];
  lattice::window<uint16, float> w = lattice::window<uint16, float>{.cells = lattice::onChip<uint16>(), .rows = r.H + 2 * a->Steps, .column = 8 + r.X - a->Steps, .links = b->Links.slice(a->FirstLink[job], a->FirstLink[job + 1LL]), .copies = b->Copies.slice(a->FirstCopy[job], a->FirstCopy[job + 1LL]), .general = general};
  Array<int64, 9> even = lattice::windowView(w.cells.len, false);
  Array<int64, 9> odd = lattice::windowView(w.cells.len, true);
  auto _1 = int64((w.rows + 3) / 4) * 32LL;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _1; i += t->size()) {
    int32 x = int32(i) & 31;
    int32 y = int32(i) / 32 * 4;
    Array<int32, 4> cell = {};
    Array<Array<uint16, 4>, 9> kept = {};
    int32 column = lattice::Modulo(r.X - a->Steps + x, g->NX);
    int32 row = lattice::Modulo(r.Y - a->Steps + y, g->NY);
    #pragma unroll
    for (int64 k = 0; k < 4LL; k++) {
      cell[k] = row * g->Pitch + column;
      {
        ++row;
        if (row == g->NY) {
          row = 0;
        }
      }
    }
    #pragma unroll
    for (int64 q = 0; q < 9LL; q++) {
      Slice<uint16> plane = g->Data.slice(g->Now[q]);
      kept[q] = Array<uint16, 4>{{plane[cell[0]], plane[cell[1]], plane[cell[2]], plane[cell[3]]}};
    }
    #pragma unroll
    for (int64 q = 0; q < 9LL; q++) {
      #pragma unroll
      for (int32 k = 0; k < 4; k++) {
        w.cells[even[q] + int64((y + k) * 32 + x)] = kept[q][k];
      }
    }
  }
  for (int32 step = 0; step < a->Steps; step += 2) {
    lattice::window_step<uint16, float>(&w, t, a, &a->Fine.Now, &even, &odd, step);
    lattice::window_step<uint16, float>(&w, t, a, &a->Fine.Next, &odd, &even, step + 1);
  }
  t->Barrier();
  auto _7 = int64(r.H) * 32LL;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _7; i += t->size()) {
    {
      int32 x = int32(i) & 31;
      int32 y = int32(i) / 32;
      if (x < r.W) {
        int64 from = int64((a->Steps + y) * 32 + a->Steps + x);
        int32 to = (r.Y + y) * g->Pitch + r.X + x;
        #pragma unroll
        for (int64 q = 0; q < 9LL; q++) {
          g->Data.slice(g->Next[q])[to] = w.cells[even[q] + from];
        }
      }
    }
  }
}

// kernels.go
DEVICE void tile16(Team* t, lattice::Args<uint16, float>* a) {
  lattice::tile<uint16, float>(t, a, false);
}

}  // namespace lattice

extern "C" __global__ void __launch_bounds__(320, 2)
lattice_tile16(const __grid_constant__ lattice::Args<uint16, float> args, const Launch launch) {
  for (Team t(launch); t.working(); t.next()) {
    lattice::tile16(&t, const_cast<lattice::Args<uint16, float>*>(&args));
  }
}

}  // namespace motes
