// Code generated from github.com/motes/motes/kernels/aerosol.Pace by gencuda. DO NOT EDIT.

#include "team.cuh"

namespace motes {

namespace aerosol {

struct Particles {
  Slice<double> Number;
  Slice<double> Charge;
  Slice<double> Mass;
  int64 Stride;
};
static_assert(sizeof(Particles) == 80 &&
FIELD_AT(24, Charge, Particles) &&
FIELD_AT(48, Mass, Particles) &&
FIELD_AT(72, Stride, Particles));

struct Species {
  double Volume;
  double MolarMass;
  double Moles;
  double Solute;
  double Tension;
  double Diffusivity;
  double Accommodation;
  double LatentHeat;
  double VapourPressure;
  int64 Phase;
  void* Laws;
  int64 Law;
};
static_assert(sizeof(Species) == 96 &&
FIELD_AT(8, MolarMass, Species) &&
FIELD_AT(16, Moles, Species) &&
FIELD_AT(24, Solute, Species) &&
FIELD_AT(32, Tension, Species) &&
FIELD_AT(40, Diffusivity, Species) &&
FIELD_AT(48, Accommodation, Species) &&
FIELD_AT(56, LatentHeat, Species) &&
FIELD_AT(64, VapourPressure, Species) &&
FIELD_AT(72, Phase, Species) &&
FIELD_AT(80, Laws, Species) &&
FIELD_AT(88, Law, Species));

}  // namespace aerosol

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

struct Gas {
  double Concentration;
  double Baseline;
  double Source;
  double Sink;
  double Received;
  double Transfer;
  bool Partitions;
  bool operator==(const aerosol::Gas&) const = default;
};
static_assert(sizeof(Gas) == 56 &&
FIELD_AT(8, Baseline, Gas) &&
FIELD_AT(16, Source, Gas) &&
FIELD_AT(24, Sink, Gas) &&
FIELD_AT(32, Received, Gas) &&
FIELD_AT(40, Transfer, Gas) &&
FIELD_AT(48, Partitions, Gas));

struct Clock {
  int64 Step;
  int64 Nanoseconds;
  bool operator==(const aerosol::Clock&) const = default;
};
static_assert(sizeof(Clock) == 16 &&
FIELD_AT(8, Nanoseconds, Clock));

struct State {
  aerosol::Particles Particles;
  int64 Slots;
  Slice<aerosol::Species> Species;
  Slice<aerosol::Box> Boxes;
  Slice<aerosol::Gas> Gas;
  Slice<aerosol::Clock> Clock;
  uint64 Seed;
};
static_assert(sizeof(State) == 192 &&
FIELD_AT(80, Slots, State) &&
FIELD_AT(88, Species, State) &&
FIELD_AT(112, Boxes, State) &&
FIELD_AT(136, Gas, State) &&
FIELD_AT(160, Clock, State) &&
FIELD_AT(184, Seed, State));

struct Need {
  int64 Floats;
  int64 Ints;
  bool operator==(const aerosol::Need&) const = default;
};
static_assert(sizeof(Need) == 16 &&
FIELD_AT(8, Ints, Need));

struct Step {
  aerosol::State State;
  int64 Nanoseconds;
  Slice<double> Floats;
  Slice<int64> Ints;
  aerosol::Need Need;
};
static_assert(sizeof(Step) == 264 &&
FIELD_AT(192, Nanoseconds, Step) &&
FIELD_AT(200, Floats, Step) &&
FIELD_AT(224, Ints, Step) &&
FIELD_AT(248, Need, Step));

struct Span {
  int64 First;
  int64 End;
  bool operator==(const aerosol::Span&) const = default;
};
static_assert(sizeof(Span) == 16 &&
FIELD_AT(8, End, Span));

struct Junction {
  aerosol::Span Out;
  aerosol::Span In;
  bool operator==(const aerosol::Junction&) const = default;
};
static_assert(sizeof(Junction) == 32 &&
FIELD_AT(16, In, Junction));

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

struct Map {
  Slice<aerosol::Junction> Junctions;
  Slice<aerosol::Link> Links;
  Slice<int64> Arrivals;
  Slice<double> Tallies;
};
static_assert(sizeof(Map) == 96 &&
FIELD_AT(24, Links, Map) &&
FIELD_AT(48, Arrivals, Map) &&
FIELD_AT(72, Tallies, Map));

struct CarryGasArgs {
  aerosol::Step Step;
  aerosol::Map Map;
  Slice<double> Inflow;
  Slice<double> Feed;
  Slice<double> Uptake;
  Slice<aerosol::Gas> Before;
};
static_assert(sizeof(CarryGasArgs) == 456 &&
FIELD_AT(264, Map, CarryGasArgs) &&
FIELD_AT(360, Inflow, CarryGasArgs) &&
FIELD_AT(384, Feed, CarryGasArgs) &&
FIELD_AT(408, Uptake, CarryGasArgs) &&
FIELD_AT(432, Before, CarryGasArgs));

struct Departure {
  int64 Slots;
  double Diffusivity;
  double Settling;
  bool operator==(const aerosol::Departure&) const = default;
};
static_assert(sizeof(Departure) == 24 &&
FIELD_AT(8, Diffusivity, Departure) &&
FIELD_AT(16, Settling, Departure));

struct PaceArgs {
  aerosol::CarryGasArgs CarryGasArgs;
  Slice<aerosol::Departure> Departures;
  Slice<double> Paces;
};
static_assert(sizeof(PaceArgs) == 504 &&
FIELD_AT(456, Departures, PaceArgs) &&
FIELD_AT(480, Paces, PaceArgs));

DEVICE Slice<aerosol::Link> Map_leaving(aerosol::Map* m, int64 box);

DEVICE double Link_rate(aerosol::Link* l, double diffusivity, double settling);

}  // namespace aerosol

namespace formulas {

DEVICE double ThermalSpeed(double mass, double temperature);

}  // namespace formulas

namespace aerosol {

DEVICE double CarryGasArgs_rate(aerosol::CarryGasArgs* a, aerosol::Link* l, int64 s);

DEVICE double Departure_fastest(aerosol::Departure* d, aerosol::Link* l);

DEVICE void Pace(Team* t, aerosol::PaceArgs* a);

}  // namespace aerosol

}  // namespace motes

#include "fast/fast.cuh"

namespace motes {

namespace aerosol {

// transport.go
DEVICE Slice<aerosol::Link> Map_leaving(aerosol::Map* m, int64 box) {
  return m->Links.slice(m->Junctions[box].Out.First, m->Junctions[box].Out.End);
}

// transport.go
DEVICE double Link_rate(aerosol::Link* l, double diffusivity, double settling) {
  double rate = l->Rate + go::product(l->Fall, settling);
  {
    double central = rate / 2.0 + go::product(l->Reach, diffusivity);
    if (central > rate) {
      rate = central;
    }
  }
  if (rate > 0.0) {
    return rate;
  }
  return 0.0;
}

}  // namespace aerosol

namespace formulas {

// air.go
DEVICE double ThermalSpeed(double mass, double temperature) {
  return ::sqrt(3.515793808398115e-23 * temperature * fast::Reciprocal(mass));
}

}  // namespace formulas

namespace aerosol {

// transport.go
DEVICE double CarryGasArgs_rate(aerosol::CarryGasArgs* a, aerosol::Link* l, int64 s) {
  double rate = aerosol::Link_rate(l, a->Step.State.Species[s].Diffusivity, 0.0);
  if (l->Surface == 0.0 || rate == 0.0) {
    return rate;
  }
  double speed = formulas::ThermalSpeed(a->Step.State.Species[s].MolarMass / 6.02214076e+23, a->Step.State.Boxes[l->From].Temperature);
  double uptake = l->Surface * a->Uptake[s] * speed / 4.0;
  return rate * uptake / (rate + uptake);
}

// transport.go
DEVICE double Departure_fastest(aerosol::Departure* d, aerosol::Link* l) {
  return go::max(aerosol::Link_rate(l, d->Diffusivity, 0.0), aerosol::Link_rate(l, d->Diffusivity, d->Settling));
}

// transport.go
DEVICE void Pace(Team* t, aerosol::PaceArgs* a) {
  double gas = {};
  double particles = {};
  auto _1 = a->CarryGasArgs.Step.State.Boxes.len;
  #pragma unroll 1
  for (int64 index = t->rank(); index < _1; index += t->size()) {
    Slice<aerosol::Link> out = aerosol::Map_leaving(&a->CarryGasArgs.Map, index);
    auto _3 = a->CarryGasArgs.Step.State.Species.len + 1LL;
    for (int64 s = 0; s < _3; s++) {
      double rate = 0.0;
      auto _5 = out;
      for (int64 i = 0; i < _5.len; i++) {
        if (s < a->CarryGasArgs.Step.State.Species.len) {
          rate += aerosol::CarryGasArgs_rate(&a->CarryGasArgs, &out[i], s);
        } else {
          rate += aerosol::Departure_fastest(&a->Departures[index], &out[i]);
        }
      }
      if (s < a->CarryGasArgs.Step.State.Species.len) {
        gas = go::max(gas, rate);
      } else {
        particles = go::max(particles, rate);
      }
    }
  }
  {
    auto _7 = t->Max(gas);
    auto _8 = t->Max(particles);
    gas = _7;
    particles = _8;
    if (t->Leader()) {
      auto& _9 = a->Paces[0];
      auto& _10 = a->Paces[1];
      auto _11 = gas;
      auto _12 = particles;
      _9 = _11;
      _10 = _12;
    }
  }
}

}  // namespace aerosol

extern "C" __global__ void __launch_bounds__(256)
aerosol_Pace(const __grid_constant__ aerosol::PaceArgs args, const Launch launch) {
  for (Team t(launch); t.working(); t.next()) {
    aerosol::Pace(&t, const_cast<aerosol::PaceArgs*>(&args));
  }
}

}  // namespace motes
