// Code generated from github.com/motes/motes/kernels/aerosol.CarryParticles by gencuda. DO NOT EDIT.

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
  bool operator==(const aerosol::Species&) const = default;
};
static_assert(sizeof(Species) == 80 &&
FIELD_AT(8, MolarMass, Species) &&
FIELD_AT(16, Moles, Species) &&
FIELD_AT(24, Solute, Species) &&
FIELD_AT(32, Tension, Species) &&
FIELD_AT(40, Diffusivity, Species) &&
FIELD_AT(48, Accommodation, Species) &&
FIELD_AT(56, LatentHeat, Species) &&
FIELD_AT(64, VapourPressure, Species) &&
FIELD_AT(72, Phase, Species));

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
  aerosol::Span Links;
  double Outflow;
  double Escape;
  bool operator==(const aerosol::Junction&) const = default;
};
static_assert(sizeof(Junction) == 32 &&
FIELD_AT(16, Outflow, Junction) &&
FIELD_AT(24, Escape, Junction));

struct Link {
  int64 From;
  double Rate;
  bool operator==(const aerosol::Link&) const = default;
};
static_assert(sizeof(Link) == 16 &&
FIELD_AT(8, Rate, Link));

struct Map {
  Slice<aerosol::Junction> Junctions;
  Slice<aerosol::Link> Links;
};
static_assert(sizeof(Map) == 48 &&
FIELD_AT(24, Links, Map));

struct Resampling {
  double Tolerance;
  double MinScale;
  double MinVolume;
  bool operator==(const aerosol::Resampling&) const = default;
};
static_assert(sizeof(Resampling) == 24 &&
FIELD_AT(8, MinScale, Resampling) &&
FIELD_AT(16, MinVolume, Resampling));

struct CarryParticlesArgs {
  aerosol::Step Step;
  aerosol::Map Map;
  aerosol::Resampling Resampling;
  aerosol::Particles Next;
};
static_assert(sizeof(CarryParticlesArgs) == 416 &&
FIELD_AT(264, Map, CarryParticlesArgs) &&
FIELD_AT(312, Resampling, CarryParticlesArgs) &&
FIELD_AT(336, Next, CarryParticlesArgs));

}  // namespace aerosol

namespace formulas {

struct Air {
  double Temperature;
  double Pressure;
  double Viscosity;
  double MeanFreePath;
  bool operator==(const formulas::Air&) const = default;
};
static_assert(sizeof(Air) == 32 &&
FIELD_AT(8, Pressure, Air) &&
FIELD_AT(16, Viscosity, Air) &&
FIELD_AT(24, MeanFreePath, Air));

}  // namespace formulas

namespace aerosol {

struct box {
  aerosol::Particles Particles;
  aerosol::Box* meta;
  Slice<aerosol::Species> species;
  Slice<aerosol::Gas> gas;
  formulas::Air air;
  double volume;
  double seconds;
};
static_assert(sizeof(box) == 184 &&
FIELD_AT(80, meta, box) &&
FIELD_AT(88, species, box) &&
FIELD_AT(112, gas, box) &&
FIELD_AT(136, air, box) &&
FIELD_AT(168, volume, box) &&
FIELD_AT(176, seconds, box));

DEVICE aerosol::Particles Particles_part(aerosol::Particles* p, int64 first, int64 n);

}  // namespace aerosol

namespace formulas {

DEVICE double Viscosity(double temperature);

DEVICE double MeanFreePath(double viscosity, double temperature, double pressure, double molarMass);

DEVICE formulas::Air NewAir(double temperature, double pressure);

}  // namespace formulas

namespace aerosol {

DEVICE aerosol::box Step_box(aerosol::Step* a, int64 index);

DEVICE void Particles_set(aerosol::Particles* p, int64 i, double number, aerosol::Particles* from, int64 j, int64 species);

struct pool {
  aerosol::Particles* from;
  Slice<aerosol::Species> species;
  int64 slots;
  Slice<int64> origin;
  Slice<double> weight;
  Slice<int64> keys;
  Slice<int64> position;
  Slice<int64> piece;
};
static_assert(sizeof(pool) == 160 &&
FIELD_AT(8, species, pool) &&
FIELD_AT(32, slots, pool) &&
FIELD_AT(40, origin, pool) &&
FIELD_AT(64, weight, pool) &&
FIELD_AT(88, keys, pool) &&
FIELD_AT(112, position, pool) &&
FIELD_AT(136, piece, pool));

DEVICE Slice<int64> Step_ints(aerosol::Step* a, Team* t);

DEVICE Slice<double> Step_floats(aerosol::Step* a, Team* t);

DEVICE aerosol::pool Step_pool(aerosol::Step* a, Team* t, int64 boxes);

DEVICE int32 flag(bool b);

}  // namespace aerosol

template <class T0, class T1> struct Results_2 { T0 r0; T1 r1; };

namespace aerosol {

struct moments {
  double number;
  double radius;
  double area;
  double volume;
  double mass;
  double entropy;
  bool operator==(const aerosol::moments&) const = default;
};
static_assert(sizeof(moments) == 48 &&
FIELD_AT(8, radius, moments) &&
FIELD_AT(16, area, moments) &&
FIELD_AT(24, volume, moments) &&
FIELD_AT(32, mass, moments) &&
FIELD_AT(40, entropy, moments));

DEVICE Results_2<double, double> Particles_Size(aerosol::Particles* p, int64 i, Slice<aerosol::Species> species);

}  // namespace aerosol

namespace formulas {

DEVICE double InverseRadius(double volume);

DEVICE double SphereRadius(double volume);

DEVICE double Entropy(double x);

}  // namespace formulas

namespace aerosol {

DEVICE double Particles_entropy(aerosol::Particles* p, int64 i, double mass, int64 species);

DEVICE Results_2<double, double> moments_add(aerosol::moments* m, aerosol::Particles* p, int64 i, double n, Slice<aerosol::Species> species);

DEVICE int32 roughLog(double x);

DEVICE int64 pool_key(aerosol::pool* p, int64 entry, double mass, double volume);

DEVICE void moments_sum(aerosol::moments* m, Team* t);

struct step {
  int64 gap;
  bool charge;
  bool anything;
  bool operator==(const aerosol::step&) const = default;
};
static_assert(sizeof(step) == 16 &&
FIELD_AT(8, charge, step) &&
FIELD_AT(9, anything, step));

DEVICE int64 pool_entry(aerosol::pool* p, int64 k);

DEVICE aerosol::step pool_step(aerosol::pool* p, int64 k);

DEVICE double pool_share(aerosol::pool* p, int64 k, aerosol::moments* all);

DEVICE bool pool_cut(aerosol::pool* p, Team* t, int64 live, int64 target, aerosol::moments* all);

DEVICE bool pool_ends(aerosol::pool* p, int64 k, int64 live, int64 used);

DEVICE void pool_blend(aerosol::pool* p, int64 last, aerosol::Particles* to);

DEVICE void Particles_free(aerosol::Particles* p, int64 i, int64 species);

DEVICE Results_2<int64, double> pool_regroup(aerosol::pool* p, Team* t, aerosol::Particles* to, int64 target);

DEVICE void Step_fail(aerosol::Step* a, Team* t, aerosol::box* b, int64 cause, double value);

DEVICE void CarryParticles(Team* t, aerosol::CarryParticlesArgs* a);

}  // namespace aerosol

}  // namespace motes


namespace motes {

namespace aerosol {

// state.go
DEVICE aerosol::Particles Particles_part(aerosol::Particles* p, int64 first, int64 n) {
  return aerosol::Particles{.Number = p->Number.slice(first, first + n), .Charge = p->Charge.slice(first, first + n), .Mass = p->Mass.slice(first), .Stride = p->Stride};
}

}  // namespace aerosol

namespace formulas {

// air.go
DEVICE double Viscosity(double temperature) {
  double x = temperature * 0.003660992128866923;
  return 0.006581718 * x * ::sqrt(x) / (temperature + 110.4);
}

// air.go
DEVICE double MeanFreePath(double viscosity, double temperature, double pressure, double molarMass) {
  return viscosity / pressure * ::sqrt(13.06032733986859 / molarMass * temperature);
}

// air.go
DEVICE formulas::Air NewAir(double temperature, double pressure) {
  double viscosity = formulas::Viscosity(temperature);
  return formulas::Air{.Temperature = temperature, .Pressure = pressure, .Viscosity = viscosity, .MeanFreePath = formulas::MeanFreePath(viscosity, temperature, pressure, 0.0289644)};
}

}  // namespace formulas

namespace aerosol {

// state.go
DEVICE aerosol::box Step_box(aerosol::Step* a, int64 index) {
  int64 n = a->State.Species.len;
  aerosol::Box* meta = &a->State.Boxes[index];
  return aerosol::box{.Particles = aerosol::Particles_part(&a->State.Particles, index * a->State.Slots, a->State.Slots), .meta = meta, .species = a->State.Species, .gas = a->State.Gas.slice(index * n, (index + 1LL) * n), .air = formulas::NewAir(meta->Temperature, meta->Pressure), .volume = meta->Volume, .seconds = double(a->Nanoseconds) * 1e-09};
}

// state.go
DEVICE void Particles_set(aerosol::Particles* p, int64 i, double number, aerosol::Particles* from, int64 j, int64 species) {
  auto& _1 = p->Number[i];
  auto& _2 = p->Charge[i];
  auto _3 = number;
  auto _4 = from->Charge[j];
  _1 = _3;
  _2 = _4;
  auto _5 = species;
  for (int64 s = 0; s < _5; s++) {
    p->Mass[s * p->Stride + i] = from->Mass[s * from->Stride + j];
  }
}

// state.go
DEVICE Slice<int64> Step_ints(aerosol::Step* a, Team* t) {
  return a->Ints.slice(t->Seat() * a->Need.Ints, (t->Seat() + 1LL) * a->Need.Ints);
}

// state.go
DEVICE Slice<double> Step_floats(aerosol::Step* a, Team* t) {
  return a->Floats.slice(t->Seat() * a->Need.Floats, (t->Seat() + 1LL) * a->Need.Floats);
}

// regroup.go
DEVICE aerosol::pool Step_pool(aerosol::Step* a, Team* t, int64 boxes) {
  int64 n = boxes * a->State.Slots;
  Slice<int64> ints = aerosol::Step_ints(a, t);
  return aerosol::pool{.from = &a->State.Particles, .species = a->State.Species, .slots = a->State.Slots, .origin = ints.slice(0, n), .weight = aerosol::Step_floats(a, t).slice(0, n), .keys = ints.slice(n, 2LL * n), .position = ints.slice(2LL * n, 3LL * n), .piece = ints.slice(3LL * n, 4LL * n)};
}

// state.go
DEVICE int32 flag(bool b) {
  if (b) {
    return 1;
  }
  return 0;
}

// state.go
DEVICE Results_2<double, double> Particles_Size(aerosol::Particles* p, int64 i, Slice<aerosol::Species> species) {
  double mass = {};
  double volume = {};
  auto _1 = species;
  for (int64 s = 0; s < _1.len; s++) {
    double m = p->Mass[s * p->Stride + i];
    mass += m;
    volume += m * species[s].Volume;
  }
  return Results_2<double, double>{mass, volume};
}

}  // namespace aerosol

namespace formulas {

// particle.go
DEVICE double InverseRadius(double volume) {
  double x = 0.238732414637843 * volume;
  double y = go::cast<double>(uint64(1430188287U - uint32(go::cast<uint64>(x) >> 32) / 3U) << 32);
  double e = 1.0 - x * y * (y * y);
  y += y * e * (0.3333333333333333 + e * (0.2222222222222222 + e * 0.1728395061728395));
  e = 1.0 - x * y * (y * y);
  return y + y * e * (0.3333333333333333 + e * (0.2222222222222222 + e * 0.1728395061728395));
}

// particle.go
DEVICE double SphereRadius(double volume) {
  double inverse = formulas::InverseRadius(volume);
  return 0.238732414637843 * volume * inverse * inverse;
}

// particle.go
DEVICE double Entropy(double x) {
  if (x <= 0.0 || x >= 1.0) {
    return 0.0;
  }
  return -x * ::log(x);
}

}  // namespace formulas

namespace aerosol {

// regroup.go
DEVICE double Particles_entropy(aerosol::Particles* p, int64 i, double mass, int64 species) {
  double h = {};
  if (species == 1LL) {
    return 0.0;
  }
  auto _1 = species;
  for (int64 s = 0; s < _1; s++) {
    h += formulas::Entropy(p->Mass[s * p->Stride + i] / mass);
  }
  return h;
}

// regroup.go
DEVICE Results_2<double, double> moments_add(aerosol::moments* m, aerosol::Particles* p, int64 i, double n, Slice<aerosol::Species> species) {
  double mass = {};
  double volume = {};
  auto _1 = aerosol::Particles_Size(p, i, species);
  mass = _1.r0;
  volume = _1.r1;
  double r = formulas::SphereRadius(volume);
  m->number += n;
  m->radius += n * r;
  m->area += n * r * r;
  m->volume += n * volume;
  m->mass += n * mass;
  m->entropy += n * mass * aerosol::Particles_entropy(p, i, mass, species.len);
  return Results_2<double, double>{mass, volume};
}

// state.go
DEVICE int32 roughLog(double x) {
  return int32(go::cast<uint64>(x) >> 36) - 67043328;
}

// regroup.go
DEVICE int64 pool_key(aerosol::pool* p, int64 entry, double mass, double volume) {
  int64 i = p->origin[entry];
  int64 main = 0LL;
  double most = 0.0;
  auto _1 = p->species;
  for (int64 s = 0; s < _1.len; s++) {
    {
      double m = p->from->Mass[s * p->from->Stride + i];
      if (m > most) {
        auto _3 = s;
        auto _4 = m;
        main = _3;
        most = _4;
      }
    }
  }
  int64 purity = int64(aerosol::flag(most > 0.6 * mass) + aerosol::flag(most > 0.8 * mass) + aerosol::flag(most > 0.97 * mass));
  int64 size = go::min(go::max(int64(aerosol::roughLog(volume) >> 9) + 14080LL, 0LL), 16383LL);
  int64 charge = int64(go::min(go::max(p->from->Charge[i], -2047.0), 2047.0)) + 2047LL;
  return ((((((charge << 7) | (main << 2)) | purity) << 14) | size) << 30) | entry;
}

// regroup.go
DEVICE void moments_sum(aerosol::moments* m, Team* t) {
  *m = [&] {
    auto&& _1 = t->Sum(m->number);
    auto&& _2 = t->Sum(m->radius);
    auto&& _3 = t->Sum(m->area);
    auto&& _4 = t->Sum(m->volume);
    auto&& _5 = t->Sum(m->mass);
    auto&& _6 = t->Sum(m->entropy);
    return aerosol::moments{.number = _1, .radius = _2, .area = _3, .volume = _4, .mass = _5, .entropy = _6};
  }();
}

// regroup.go
DEVICE int64 pool_entry(aerosol::pool* p, int64 k) {
  return p->keys[k] & 1073741823LL;
}

// regroup.go
DEVICE aerosol::step pool_step(aerosol::pool* p, int64 k) {
  if (k == 0LL) {
    return aerosol::step{.gap = 0LL, .charge = true, .anything = true};
  }
  int64 i = p->origin[aerosol::pool_entry(p, k)];
  int64 j = p->origin[aerosol::pool_entry(p, k - 1LL)];
  aerosol::step d = aerosol::step{.gap = go::min((p->keys[k] >> 30) - (p->keys[k - 1LL] >> 30), 128LL), .charge = p->from->Charge[i] != p->from->Charge[j]};
  d.anything = d.charge || d.gap != 0LL;
  for (int64 s = 0LL; s < p->species.len && !d.anything; ++s) {
    d.anything = p->from->Mass[s * p->from->Stride + i] != p->from->Mass[s * p->from->Stride + j];
  }
  return d;
}

// regroup.go
DEVICE double pool_share(aerosol::pool* p, int64 k, aerosol::moments* all) {
  int64 entry = aerosol::pool_entry(p, k);
  auto _1 = aerosol::Particles_Size(p->from, p->origin[entry], p->species);
  double volume = _1.r1;
  return p->weight[entry] * (1.0 / all->number + volume / all->volume);
}

// regroup.go
DEVICE bool pool_cut(aerosol::pool* p, Team* t, int64 live, int64 target, aerosol::moments* all) {
  int64 gaps = {};
  int64 charges = {};
  int64 kinds = {};
  auto _1 = live;
  #pragma unroll 1
  for (int64 k = t->rank(); k < _1; k += t->size()) {
    aerosol::step d = aerosol::pool_step(p, k);
    auto _3 = gaps + d.gap;
    auto _4 = charges + int64(aerosol::flag(d.charge));
    auto _5 = kinds + int64(aerosol::flag(d.anything));
    gaps = _3;
    charges = _4;
    kinds = _5;
  }
  auto _6 = t->Count(gaps);
  auto _7 = t->Count(charges);
  auto _8 = t->Count(kinds);
  gaps = _6;
  charges = _7;
  kinds = _8;
  bool lossless = kinds <= target;
  int64 spare = target - charges;
  if (lossless) {
    spare = target - kinds;
  }
  if (spare < 0LL) {
    return false;
  }
  auto _9 = live;
  #pragma unroll 1
  for (int64 k = t->rank(); k < _9; k += t->size()) {
    p->position[k] = 0LL;
    if (k + 1LL < live) {
      double length = (aerosol::pool_share(p, k, all) + aerosol::pool_share(p, k + 1LL, all)) / 2.0 + double(aerosol::pool_step(p, k + 1LL).gap) / double(gaps + 1LL);
      p->position[k] = int64(length * 4.294967296e+09);
    }
  }
  int64 length = t->Scan(p->position.slice(0, live)) + 1LL;
  auto _11 = live;
  #pragma unroll 1
  for (int64 k = t->rank(); k < _11; k += t->size()) {
    bool ends = k + 1LL == live;
    if (!ends) {
      aerosol::step d = aerosol::pool_step(p, k + 1LL);
      bool twins = !d.anything && aerosol::pool_entry(p, k) / p->slots != aerosol::pool_entry(p, k + 1LL) / p->slots;
      ends = d.charge || lossless && d.anything || !twins && p->position[k] * (spare + 1LL) / length != p->position[k + 1LL] * (spare + 1LL) / length;
    }
    p->piece[k] = int64(aerosol::flag(ends));
  }
  return true;
}

// regroup.go
DEVICE bool pool_ends(aerosol::pool* p, int64 k, int64 live, int64 used) {
  if (k + 1LL == live) {
    return used > 0LL;
  }
  return p->piece[k + 1LL] != p->piece[k];
}

// regroup.go
DEVICE void pool_blend(aerosol::pool* p, int64 last, aerosol::Particles* to) {
  int64 slot = p->piece[last];
  int64 model = p->origin[aerosol::pool_entry(p, last)];
  int64 first = last + 1LL;
  double number = 0.0;
  for (; first > 0LL && p->piece[first - 1LL] == slot; ) {
    --first;
    number += p->weight[aerosol::pool_entry(p, first)];
  }
  aerosol::Particles_set(to, slot, number, p->from, model, p->species.len);
  auto _1 = p->species;
  for (int64 s = 0; s < _1.len; s++) {
    Slice<double> masses = p->from->Mass.slice(s * p->from->Stride);
    double sum = 0.0;
    bool alike = true;
    for (int64 k = first; k <= last; ++k) {
      double m = masses[p->origin[aerosol::pool_entry(p, k)]];
      auto _3 = sum + p->weight[aerosol::pool_entry(p, k)] * m;
      auto _4 = alike && m == masses[model];
      sum = _3;
      alike = _4;
    }
    if (!alike) {
      to->Mass[s * to->Stride + slot] = sum / number;
    }
  }
}

// state.go
DEVICE void Particles_free(aerosol::Particles* p, int64 i, int64 species) {
  auto& _1 = p->Number[i];
  auto& _2 = p->Charge[i];
  auto _3 = 0.0;
  auto _4 = 0.0;
  _1 = _3;
  _2 = _4;
  auto _5 = species;
  for (int64 s = 0; s < _5; s++) {
    p->Mass[s * p->Stride + i] = 0.0;
  }
}

// regroup.go
DEVICE Results_2<int64, double> pool_regroup(aerosol::pool* p, Team* t, aerosol::Particles* to, int64 target) {
  int64 used = {};
  double drift = {};
  aerosol::moments before = {};
  aerosol::moments after = {};
  int64 live = 0LL;
  auto _1 = p->keys.len;
  #pragma unroll 1
  for (int64 entry = t->rank(); entry < _1; entry += t->size()) {
    p->keys[entry] = 9223372036854775807LL;
    if (p->weight[entry] != 0.0) {
      auto _3 = aerosol::moments_add(&before, p->from, p->origin[entry], p->weight[entry], p->species);
      double mass = _3.r0;
      double volume = _3.r1;
      p->keys[entry] = aerosol::pool_key(p, entry, mass, volume);
      ++live;
    }
  }
  aerosol::moments_sum(&before, t);
  live = t->Count(live);
  t->Sort(p->keys);
  if (!aerosol::pool_cut(p, t, live, target, &before)) {
    return Results_2<int64, double>{0LL, go::Inf(1LL)};
  }
  used = t->Scan(p->piece.slice(0, live));
  auto _4 = live;
  #pragma unroll 1
  for (int64 k = t->rank(); k < _4; k += t->size()) {
    if (aerosol::pool_ends(p, k, live, used)) {
      aerosol::pool_blend(p, k, to);
    }
  }
  t->Barrier();
  auto _6 = to->Number.len;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _6; i += t->size()) {
    if (i < used) {
      aerosol::moments_add(&after, to, i, to->Number[i], p->species);
    } else {
      aerosol::Particles_free(to, i, p->species.len);
    }
  }
  aerosol::moments_sum(&after, t);
  if (used == 0LL) {
    return Results_2<int64, double>{0LL, 0.0};
  }
  return Results_2<int64, double>{used, go::max(go::max(::fabs(after.radius / before.radius - 1.0), ::fabs(after.area / before.area - 1.0)), ::fabs(::exp(after.entropy / after.mass) - ::exp(before.entropy / before.mass)))};
}

// clock.go
DEVICE void Step_fail(aerosol::Step* a, Team* t, aerosol::box* b, int64 cause, double value) {
  if (t->Leader() && b->meta->Fault.Cause == 0LL) {
    b->meta->Fault = aerosol::Fault{.Cause = cause, .Box = b->meta->ID, .Step = a->State.Clock[0].Step, .Value = value};
  }
}

// transport.go
DEVICE void CarryParticles(Team* t, aerosol::CarryParticlesArgs* a) {
  aerosol::box b = aerosol::Step_box(&a->Step, t->Job());
  aerosol::Junction j = a->Map.Junctions[t->Job()];
  int64 n = a->Step.State.Slots;
  Slice<aerosol::Link> links = a->Map.Links.slice(j.Links.First, j.Links.End);
  aerosol::Particles next = aerosol::Particles_part(&a->Next, t->Job() * n, n);
  if (links.len == 0LL && j.Outflow == 0.0) {
    auto _1 = n;
    #pragma unroll 1
    for (int64 i = t->rank(); i < _1; i += t->size()) {
      aerosol::Particles_set(&next, i, b.Particles.Number[i], &b.Particles, i, b.species.len);
    }
    return;
  }
  aerosol::pool p = aerosol::Step_pool(&a->Step, t, links.len + 1LL);
  auto _3 = links.len + 1LL;
  for (int64 k = 0; k < _3; k++) {
    int64 from = t->Job();
    double share = go::max(0.0, 1.0 - j.Outflow * b.seconds);
    if (k > 0LL) {
      from = links[k - 1LL].From;
      share = links[k - 1LL].Rate * b.seconds * a->Step.State.Boxes[from].Volume / b.volume;
    }
    auto _5 = n;
    #pragma unroll 1
    for (int64 i = t->rank(); i < _5; i += t->size()) {
      double weight = share * a->Step.State.Particles.Number[from * n + i];
      auto& _7 = p.origin[k * n + i];
      auto& _8 = p.weight[k * n + i];
      auto _9 = from * n + i;
      auto _10 = weight * double(aerosol::flag(weight >= 1e-100));
      _7 = _9;
      _8 = _10;
    }
  }
  t->Barrier();
  auto _11 = b.gas;
  for (int64 s = 0; s < _11.len; s++) {
    double change = 0.0;
    auto _13 = p.origin.len;
    #pragma unroll 1
    for (int64 entry = t->rank(); entry < _13; entry += t->size()) {
      double weight = p.weight[entry];
      if (entry < n) {
        weight -= b.Particles.Number[entry];
      }
      change += weight * a->Step.State.Particles.Mass[s * a->Step.State.Particles.Stride + p.origin[entry]];
    }
    {
      change = t->Sum(change);
      if (t->Leader()) {
        b.gas[s].Received += change * b.volume;
      }
    }
  }
  {
    auto _15 = aerosol::pool_regroup(&p, t, &next, n);
    double drift = _15.r1;
    if (!(drift <= go::max(a->Resampling.Tolerance, 1e-12))) {
      aerosol::Step_fail(&a->Step, t, &b, 9LL, drift);
    }
  }
}

}  // namespace aerosol

extern "C" __global__ void __launch_bounds__(256)
aerosol_CarryParticles(const __grid_constant__ aerosol::CarryParticlesArgs args, const Launch launch) {
  for (Team t(launch); t.working(); t.next()) {
    aerosol::CarryParticles(&t, const_cast<aerosol::CarryParticlesArgs*>(&args));
  }
}

}  // namespace motes
