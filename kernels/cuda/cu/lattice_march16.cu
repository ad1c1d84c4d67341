// Code generated from github.com/motes/motes/kernels/lattice.march16 by gencuda. DO NOT EDIT.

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

template <class T> DEVICE void Collide(Array<T, 9>* f, lattice::Rates<T>* r, T shear, bool compressible, bool forced, bool eddy);

template <> DEVICE void Collide<float>(Array<float, 9>* f, lattice::Rates<float>* r, float shear, bool compressible, bool forced, bool eddy);

DEVICE void march16(Team* t, lattice::Args<uint16, float>* a);

}  // namespace lattice

}  // namespace motes

#include "lattice/march.cuh"
#include "lattice/lattice.cuh"

namespace motes {

namespace lattice {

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

// kernels.go
DEVICE void march16(Team* t, lattice::Args<uint16, float>* a) {
  lattice::march<uint16, float>(t, a, false);
}

}  // namespace lattice

extern "C" __global__ void __launch_bounds__(128)
lattice_march16(const __grid_constant__ lattice::Args<uint16, float> args, const Launch launch) {
  if (Team t(launch); t.working()) {
    lattice::march16(&t, const_cast<lattice::Args<uint16, float>*>(&args));
  }
}

}  // namespace motes
