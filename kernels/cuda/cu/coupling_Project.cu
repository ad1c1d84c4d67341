// Code generated from github.com/motes/motes/kernels/coupling.Project by gencuda. DO NOT EDIT.

#include "team.cuh"

namespace motes {

namespace coupling {

struct Side {
  int32 Face;
  int32 Other;
  int32 Sign;
  float Ease;
  bool operator==(const coupling::Side&) const = default;
};
static_assert(sizeof(Side) == 16 &&
FIELD_AT(4, Other, Side) &&
FIELD_AT(8, Sign, Side) &&
FIELD_AT(12, Ease, Side));

struct Node {
  Array<coupling::Side, 4> Sides;
  int64 Order;
  bool operator==(const coupling::Node&) const = default;
};
static_assert(sizeof(Node) == 72 &&
FIELD_AT(64, Order, Node));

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

}  // namespace coupling

namespace aerosol {

struct Link {
  int64 From;
  int64 To;
  double Rate;
  double Reach;
  double Fall;
  double Surface;
  int64 Account;
  bool operator==(const aerosol::Link&) const = default;
};
static_assert(sizeof(Link) == 56 &&
FIELD_AT(8, To, Link) &&
FIELD_AT(16, Rate, Link) &&
FIELD_AT(24, Reach, Link) &&
FIELD_AT(32, Fall, Link) &&
FIELD_AT(40, Surface, Link) &&
FIELD_AT(48, Account, Link));

}  // namespace aerosol

namespace coupling {

struct ProjectArgs {
  Slice<coupling::Node> Nodes;
  Slice<coupling::Face> Faces;
  Slice<double> Flows;
  Slice<aerosol::Link> Links;
  int64 Iterations;
  Slice<double> Potential;
  Slice<double> Residual;
  Slice<double> Direction;
  Slice<double> Product;
  Slice<int64> Excess;
  Slice<int64> Units;
};
static_assert(sizeof(ProjectArgs) == 248 &&
FIELD_AT(24, Faces, ProjectArgs) &&
FIELD_AT(48, Flows, ProjectArgs) &&
FIELD_AT(72, Links, ProjectArgs) &&
FIELD_AT(96, Iterations, ProjectArgs) &&
FIELD_AT(104, Potential, ProjectArgs) &&
FIELD_AT(128, Residual, ProjectArgs) &&
FIELD_AT(152, Direction, ProjectArgs) &&
FIELD_AT(176, Product, ProjectArgs) &&
FIELD_AT(200, Excess, ProjectArgs) &&
FIELD_AT(224, Units, ProjectArgs));

DEVICE void ProjectArgs_solve(coupling::ProjectArgs* a, Team* t);

DEVICE void Project(Team* t, coupling::ProjectArgs* a);

}  // namespace coupling

}  // namespace motes


namespace motes {

namespace coupling {

// coupling.go
DEVICE void ProjectArgs_solve(coupling::ProjectArgs* a, Team* t) {
  double norm = {};
  double scale = {};
  auto _1 = a->Nodes.len;
  #pragma unroll 1
  for (int64 b = t->rank(); b < _1; b += t->size()) {
    double excess = 0.0;
    auto _3 = a->Nodes[b].Sides;
    #pragma unroll
    for (int64 _4 = 0; _4 < 4; _4++) {
      coupling::Side side = _3[_4];
      double flow = double(side.Sign) * a->Flows[side.Face];
      auto _5 = excess + flow;
      auto _6 = scale + flow * flow;
      excess = _5;
      scale = _6;
    }
    auto& _7 = a->Potential[b];
    auto& _8 = a->Residual[b];
    auto& _9 = a->Direction[b];
    auto _10 = 0.0;
    auto _11 = excess;
    auto _12 = excess;
    _7 = _10;
    _8 = _11;
    _9 = _12;
    norm += excess * excess;
  }
  auto _13 = t->Sum(norm);
  auto _14 = t->Sum(scale);
  norm = _13;
  scale = _14;
  for (int64 i = 0LL; i < a->Iterations && norm > 9e-10 * scale; ++i) {
    double curvature = 0.0;
    double next = 0.0;
    auto _15 = a->Nodes.len;
    #pragma unroll 1
    for (int64 b = t->rank(); b < _15; b += t->size()) {
      Array<coupling::Side, 4>* sides = &a->Nodes[b].Sides;
      double own = a->Direction[b];
      double product = 0.0;
      #pragma unroll
      for (int64 k = 0; k < 4LL; k++) {
        product += double((*sides)[k].Ease) * (own - a->Direction[(*sides)[k].Other]);
      }
      auto& _18 = a->Product[b];
      auto _19 = product;
      auto _20 = curvature + own * product;
      _18 = _19;
      curvature = _20;
    }
    {
      curvature = t->Sum(curvature);
      if (!(curvature > 0.0)) {
        break;
      }
    }
    double stride = norm / curvature;
    auto _21 = a->Nodes.len;
    #pragma unroll 1
    for (int64 b = t->rank(); b < _21; b += t->size()) {
      a->Potential[b] += stride * a->Direction[b];
      a->Residual[b] -= stride * a->Product[b];
      next += a->Residual[b] * a->Residual[b];
    }
    next = t->Sum(next);
    double turn = next / norm;
    auto _23 = a->Nodes.len;
    #pragma unroll 1
    for (int64 b = t->rank(); b < _23; b += t->size()) {
      a->Direction[b] = a->Residual[b] + turn * a->Direction[b];
    }
    norm = next;
    t->Barrier();
  }
}

// coupling.go
DEVICE void Project(Team* t, coupling::ProjectArgs* a) {
  coupling::ProjectArgs_solve(a, t);
  auto _1 = a->Faces.len;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _1; i += t->size()) {
    coupling::Face* f = &a->Faces[i];
    a->Units[i] = int64(::round(6.8719476736e+10 * (a->Flows[i] - f->Ease * (a->Potential[f->From] - a->Potential[f->To]))));
  }
  t->Barrier();
  auto _3 = a->Nodes.len;
  #pragma unroll 1
  for (int64 b = t->rank(); b < _3; b += t->size()) {
    int64 excess = 0LL;
    auto _5 = a->Nodes[b].Sides;
    #pragma unroll
    for (int64 _6 = 0; _6 < 4; _6++) {
      coupling::Side side = _5[_6];
      excess += int64(side.Sign) * a->Units[side.Face];
    }
    a->Excess[a->Nodes[b].Order] = excess;
  }
  t->Scan(a->Excess);
  auto _7 = a->Faces.len;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _7; i += t->size()) {
    coupling::Face* f = &a->Faces[i];
    double flow = double(a->Units[i] - f->Drain * (a->Excess[f->Branch.End] - a->Excess[f->Branch.First])) / 6.8719476736e+10;
    auto& _9 = a->Links[f->Forward].Rate;
    auto& _10 = a->Links[f->Back].Rate;
    auto _11 = flow * f->Out;
    auto _12 = -flow * f->In;
    _9 = _11;
    _10 = _12;
  }
}

}  // namespace coupling

extern "C" __global__ void __launch_bounds__(256)
coupling_Project(const __grid_constant__ coupling::ProjectArgs args, const Launch launch) {
  for (Team t(launch); t.working(); t.next()) {
    coupling::Project(&t, const_cast<coupling::ProjectArgs*>(&args));
  }
}

}  // namespace motes
