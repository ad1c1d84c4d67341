// Code generated from github.com/motes/motes/kernels/aerosol.CoagulateNarrow by gencuda. DO NOT EDIT.

#define NARROW true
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

struct Mechanisms {
  double Brownian;
  bool Coulomb;
  double Sedimentation;
  double Dissipation;
  double FluidDensity;
  double Constant;
  double Additive;
  bool operator==(const aerosol::Mechanisms&) const = default;
};
static_assert(sizeof(Mechanisms) == 56 &&
FIELD_AT(8, Coulomb, Mechanisms) &&
FIELD_AT(16, Sedimentation, Mechanisms) &&
FIELD_AT(24, Dissipation, Mechanisms) &&
FIELD_AT(32, FluidDensity, Mechanisms) &&
FIELD_AT(40, Constant, Mechanisms) &&
FIELD_AT(48, Additive, Mechanisms));

struct OwnBox {
  double Bound;
  Array<double, 4> Parameter;
  bool operator==(const aerosol::OwnBox&) const = default;
};
static_assert(sizeof(OwnBox) == 40 &&
FIELD_AT(8, Parameter, OwnBox));

struct Own {
  Slice<aerosol::OwnBox> Boxes;
  Array<int64, 4> Species;
  int64 Named;
  int64 Fault;
};
static_assert(sizeof(Own) == 72 &&
FIELD_AT(24, Species, Own) &&
FIELD_AT(56, Named, Own) &&
FIELD_AT(64, Fault, Own));

struct CoagulateArgs {
  aerosol::Step Step;
  Slice<aerosol::Mechanisms> Mechanisms;
  aerosol::Own Own;
  void* Kernel;
};
static_assert(sizeof(CoagulateArgs) == 368 &&
FIELD_AT(264, Mechanisms, CoagulateArgs) &&
FIELD_AT(288, Own, CoagulateArgs) &&
FIELD_AT(360, Kernel, CoagulateArgs));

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

struct Conditions {
  formulas::Air Air;
  double Time;
  double Seconds;
  Array<double, 4> Gas;
  Array<double, 4> Parameter;
  double Random;
  bool operator==(const aerosol::Conditions&) const = default;
};
static_assert(sizeof(Conditions) == 120 &&
FIELD_AT(32, Time, Conditions) &&
FIELD_AT(40, Seconds, Conditions) &&
FIELD_AT(48, Gas, Conditions) &&
FIELD_AT(80, Parameter, Conditions) &&
FIELD_AT(112, Random, Conditions));

struct collider {
  aerosol::Mechanisms Mechanisms;
  formulas::Air air;
  formulas::Shape shape;
  bool spheres;
  bool physical;
  bool charged;
  double ballistic;
  void* hook;
  aerosol::Conditions conditions;
  double wrong;
};
static_assert(sizeof(collider) == 264 &&
FIELD_AT(56, air, collider) &&
FIELD_AT(88, shape, collider) &&
FIELD_AT(112, spheres, collider) &&
FIELD_AT(113, physical, collider) &&
FIELD_AT(114, charged, collider) &&
FIELD_AT(120, ballistic, collider) &&
FIELD_AT(128, hook, collider) &&
FIELD_AT(136, conditions, collider) &&
FIELD_AT(256, wrong, collider));

DEVICE int64 own(Team* t, int64 n);

struct verdict {
  int64 cause;
  double value;
  bool operator==(const aerosol::verdict&) const = default;
};
static_assert(sizeof(verdict) == 16 &&
FIELD_AT(8, value, verdict));

struct caller {
  aerosol::verdict verdict;
  aerosol::Conditions box;
  double bound;
  int64 first;
  bool operator==(const aerosol::caller&) const = default;
};
static_assert(sizeof(caller) == 152 &&
FIELD_AT(16, box, caller) &&
FIELD_AT(136, bound, caller) &&
FIELD_AT(144, first, caller));

DEVICE aerosol::caller Step_caller(aerosol::Step* a, Team* t, aerosol::box* b, aerosol::Own* o);

}  // namespace aerosol

namespace formulas {

DEVICE double ThermalSpeed(double mass, double temperature);

}  // namespace formulas

namespace random {

struct Stream {
  uint32 key;
  uint32 lane;
  uint64 Spare;
  bool operator==(const random::Stream&) const = default;
};
static_assert(sizeof(Stream) == 16 &&
FIELD_AT(4, lane, Stream) &&
FIELD_AT(8, Spare, Stream));

DEVICE Array<uint32, 4> philox4(uint64 seed, Array<uint32, 4> c);

DEVICE random::Stream New(uint64 seed, int64 box, int64 process, int64 use, int64 part);

}  // namespace random

namespace aerosol {

DEVICE random::Stream Step_stream(aerosol::Step* a, aerosol::box* b, int64 process, int64 part);

}  // namespace aerosol

template <class T0, class T1> struct Results_2 { T0 r0; T1 r1; };

namespace aerosol {

DEVICE Results_2<double, double> Particles_Size(aerosol::Particles* p, int64 i, Slice<aerosol::Species> species);

DEVICE int32 roughLog(double x);

DEVICE int32 flag(bool b);

struct envelope {
  int32 smallest;
  int32 largest;
  Array<int32, 4> peak;
  bool operator==(const aerosol::envelope&) const = default;
};
static_assert(sizeof(envelope) == 24 &&
FIELD_AT(4, largest, envelope) &&
FIELD_AT(8, peak, envelope));

struct body {
  double mass;
  double volume;
  double charge;
  bool operator==(const aerosol::body&) const = default;
};
static_assert(sizeof(body) == 24 &&
FIELD_AT(8, volume, body) &&
FIELD_AT(16, charge, body));

DEVICE double roughExp(int32 log);

DEVICE Results_2<double, double> envelope_probe(aerosol::envelope* e, int64 k, int64 count);

}  // namespace aerosol

namespace random {

DEVICE uint64 Stream_Bits(random::Stream s, int64 i);

DEVICE int64 Below(uint32 bits, int64 n);

}  // namespace random

namespace aerosol {

DEVICE aerosol::body collider_body(aerosol::collider* c, aerosol::box* b, int64 i);

DEVICE double collider_simpleKernel(aerosol::collider* c, aerosol::body x, aerosol::body y);

}  // namespace aerosol

namespace formulas {

struct Particle {
  double Mass;
  double Charge;
  double Radius;
  double Mobility;
  bool operator==(const formulas::Particle&) const = default;
};
static_assert(sizeof(Particle) == 32 &&
FIELD_AT(8, Charge, Particle) &&
FIELD_AT(16, Radius, Particle) &&
FIELD_AT(24, Mobility, Particle));

}  // namespace formulas

namespace aerosol {

DEVICE double collider_userKernel(aerosol::collider* c, formulas::Particle p, formulas::Particle q);

}  // namespace aerosol

namespace formulas {

DEVICE double InverseRadius(double volume);

DEVICE double SphereRadius(double volume);

}  // namespace formulas

namespace fast {

DEVICE double Exp(double x);

}  // namespace fast

namespace formulas {

DEVICE double SlipCorrection(double radius, double meanFreePath);

DEVICE double Mobility(double radius, formulas::Air air);

DEVICE formulas::Particle NewSphere(double mass, double volume, double charge, formulas::Air air);

DEVICE double Particle_Diffusivity(formulas::Particle p, formulas::Air air);

DEVICE double transitionLength(double d, double l);

DEVICE double BrownianKernel(formulas::Particle a, formulas::Particle b, formulas::Air air);

}  // namespace formulas

namespace fast {

DEVICE double Log(double x);

}  // namespace fast

namespace formulas {

DEVICE double SphereVolume(double radius);

DEVICE double slipLength(double radius, formulas::Air air);

DEVICE Results_2<double, double> Shape_agglomerate(formulas::Shape s, double volume, formulas::Air air);

DEVICE double radiusOfDrag(double drag, formulas::Air air);

DEVICE formulas::Particle Shape_Particle(formulas::Shape s, double mass, double volume, double charge, formulas::Air air);

DEVICE double CoulombPotential(double q1, double q2, double distance, double temperature);

DEVICE double FreeMolecularEnhancement(double phi);

DEVICE double ContinuumEnhancement(double phi);

DEVICE double HardSphereRate(double x);

DEVICE double ChargedKernel(formulas::Particle a, formulas::Particle b, formulas::Air air);

DEVICE double Particle_RelaxationTime(formulas::Particle p);

DEVICE double Particle_StokesVelocity(formulas::Particle p);

DEVICE double slowing(double stokes);

DEVICE double MassConcentration(double pressure, double molarMass, double temperature);

DEVICE double Air_Density(formulas::Air a);

DEVICE double Particle_SettlingVelocity(formulas::Particle p, formulas::Air air);

DEVICE double SedimentationKernel(formulas::Particle a, formulas::Particle b, formulas::Air air);

DEVICE double ShearKernel(formulas::Particle a, formulas::Particle b, double dissipation, double viscosity);

}  // namespace formulas

namespace aerosol {

DEVICE double collider_physicalKernel(aerosol::collider* c, aerosol::body x, aerosol::body y);

DEVICE double collider_frequency(aerosol::collider* c, Team* t, aerosol::box* b, int64 slots, aerosol::envelope* e, double charge, random::Stream stream);

DEVICE Results_2<int64, double> collider_survey(aerosol::collider* c, Team* t, aerosol::box* b, random::Stream stream);

DEVICE void Step_fail(aerosol::Step* a, Team* t, aerosol::box* b, int64 cause, double value);

struct pairing {
  int32 places;
  int32 round;
  uint32 runs;
  uint32 runBits;
  uint32 mask;
  uint32 shift;
  Array<uint32, 2> keys;
  bool operator==(const aerosol::pairing&) const = default;
};
static_assert(sizeof(pairing) == 32 &&
FIELD_AT(4, round, pairing) &&
FIELD_AT(8, runs, pairing) &&
FIELD_AT(12, runBits, pairing) &&
FIELD_AT(16, mask, pairing) &&
FIELD_AT(20, shift, pairing) &&
FIELD_AT(24, keys, pairing));

DEVICE aerosol::pairing newPairing(int64 slots, random::Stream stream);

struct cursor {
  uint32 run;
  uint32 offset;
  bool operator==(const aerosol::cursor&) const = default;
};
static_assert(sizeof(cursor) == 8 &&
FIELD_AT(4, offset, cursor));

DEVICE int64 pairing_pairs(aerosol::pairing* p);

DEVICE Results_2<uint32, uint32> pairing_pair(aerosol::pairing* p, int64 k);

DEVICE uint32 pairing_shuffle(aerosol::pairing* p, uint32 run);

DEVICE int64 pairing_slot(aerosol::pairing* p, uint32 place, aerosol::cursor* c);

DEVICE double greater(double x, double y);

}  // namespace aerosol

namespace random {

DEVICE double Stream_Uniform(random::Stream s, int64 i);

}  // namespace random

namespace aerosol {

DEVICE double roughRadius(double volume);

DEVICE bool collider_misses(aerosol::collider* c, aerosol::body x, aerosol::body y, double exposure, double u);

DEVICE void Particles_free(aerosol::Particles* p, int64 i, int64 species);

DEVICE void Particles_set(aerosol::Particles* p, int64 i, double number, aerosol::Particles* from, int64 j, int64 species);

DEVICE void box_merge(aerosol::box* b, int64 donor, int64 receiver, double times);

DEVICE int64 collider_collide(aerosol::collider* c, Team* t, aerosol::box* b, int64 slots, double h, random::Stream stream);

DEVICE bool Step_convict(aerosol::Step* a, Team* t, aerosol::box* b, aerosol::verdict v);

DEVICE aerosol::verdict collider_verdict(aerosol::collider* c, int64 first);

DEVICE void coagulate(Team* t, aerosol::CoagulateArgs* a, bool spheres);

DEVICE void CoagulateNarrow(Team* t, aerosol::CoagulateArgs* a);

}  // namespace aerosol

}  // namespace motes

#include "fast/fast.cuh"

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
DEVICE int64 own(Team* t, int64 n) {
  return go::min(t->Job(), n - 1LL);
}

// own.go
DEVICE aerosol::caller Step_caller(aerosol::Step* a, Team* t, aerosol::box* b, aerosol::Own* o) {
  aerosol::OwnBox* settings = &o->Boxes[aerosol::own(t, o->Boxes.len)];
  aerosol::caller c = aerosol::caller{.bound = settings->Bound, .first = o->Fault};
  c.box = aerosol::Conditions{.Air = b->air, .Time = double(a->State.Clock[0].Nanoseconds) / 1e+09, .Seconds = b->seconds, .Parameter = settings->Parameter};
  #pragma unroll
  for (int64 k = 0; k < 4LL; k++) {
    if (k < o->Named) {
      c.box.Gas[k] = b->gas[o->Species[k]].Concentration;
    }
  }
  return c;
}

}  // namespace aerosol

namespace formulas {

// air.go
DEVICE double ThermalSpeed(double mass, double temperature) {
  return ::sqrt(3.515793808398115e-23 * temperature * fast::Reciprocal(mass));
}

}  // namespace formulas

namespace random {

// random.go
DEVICE Array<uint32, 4> philox4(uint64 seed, Array<uint32, 4> c) {
  uint32 k0 = uint32(seed);
  uint32 k1 = uint32(seed >> 32);
  for (int64 _1 = 0; _1 < 10LL; _1++) {
    uint64 p = 3528531795ULL * uint64(c[0]);
    uint64 q = 3449720151ULL * uint64(c[2]);
    c = Array<uint32, 4>{{(uint32(q >> 32) ^ c[1]) ^ k0, uint32(q), (uint32(p >> 32) ^ c[3]) ^ k1, uint32(p)}};
    k0 += 2654435769U;
    k1 += 3144134277U;
  }
  return c;
}

// random.go
DEVICE random::Stream New(uint64 seed, int64 box, int64 process, int64 use, int64 part) {
  Array<uint32, 4> r = random::philox4(seed, Array<uint32, 4>{{uint32(box), uint32(use), (uint32(box >> 32) & 65535U) | (uint32(use >> 32) << 16), (uint32(process) << 24) | (uint32(part) & 16777215U)}});
  return random::Stream{.key = r[0], .lane = r[1], .Spare = (uint64(r[2]) << 32) | uint64(r[3])};
}

}  // namespace random

namespace aerosol {

// state.go
DEVICE random::Stream Step_stream(aerosol::Step* a, aerosol::box* b, int64 process, int64 part) {
  return random::New(a->State.Seed, b->meta->Stream, process, b->meta->Draws[process], part);
}

// state.go
DEVICE Results_2<double, double> Particles_Size(aerosol::Particles* p, int64 i, Slice<aerosol::Species> species) {
  double mass = {};
  double volume = {};
  mass = p->Mass[i];
  volume = mass * species[0].Volume;
  for (int64 s = 1LL; s < species.len; ++s) {
    double m = p->Mass[s * p->Stride + i];
    mass += m;
    volume += m * species[s].Volume;
  }
  return Results_2<double, double>{mass, volume};
}

// state.go
DEVICE int32 roughLog(double x) {
  return int32(go::cast<uint64>(x) >> 36) - 67043328;
}

// state.go
DEVICE int32 flag(bool b) {
  if (b) {
    return 1;
  }
  return 0;
}

// state.go
DEVICE double roughExp(int32 log) {
  return go::cast<double>(uint64(log + 67043328) << 36);
}

// substep.go
DEVICE Results_2<double, double> envelope_probe(aerosol::envelope* e, int64 k, int64 count) {
  double volume = {};
  double number = {};
  int32 v = e->smallest + (e->largest - e->smallest) * int32(k + 1LL) / int32(count);
  return Results_2<double, double>{aerosol::roughExp(v), aerosol::roughExp(go::min(go::min(go::min(e->peak[0], e->peak[1] - v), e->peak[2] - 2 * v), e->peak[3] - 3 * v) / 3)};
}

}  // namespace aerosol

namespace random {

// random.go
DEVICE uint64 Stream_Bits(random::Stream s, int64 i) {
  uint32 a = uint32(i);
  uint32 b = s.lane;
  uint32 key = s.key;
  #pragma unroll
  for (int64 _1 = 0; _1 < 5LL; _1++) {
    uint64 p = 3528905107ULL * uint64(a);
    uint64 q = 3528905107ULL * uint64((uint32(p >> 32) ^ key) ^ b);
    auto _2 = (uint32(q >> 32) ^ (key + 2654435769U)) ^ uint32(p);
    auto _3 = uint32(q);
    a = _2;
    b = _3;
    key += 1013904242U;
  }
  return (uint64(a) << 32) | uint64(b);
}

// random.go
DEVICE int64 Below(uint32 bits, int64 n) {
  return int64((uint64(bits) * uint64(n)) >> 32);
}

}  // namespace random

namespace aerosol {

// coagulation.go
DEVICE aerosol::body collider_body(aerosol::collider* c, aerosol::box* b, int64 i) {
  auto _1 = aerosol::Particles_Size(&b->Particles, i, b->species);
  double mass = _1.r0;
  double volume = _1.r1;
  if (c->charged) {
    return aerosol::body{.mass = mass, .volume = volume, .charge = b->Particles.Charge[i]};
  }
  return aerosol::body{.mass = mass, .volume = volume, .charge = 0.0};
}

// coagulation.go
DEVICE double collider_simpleKernel(aerosol::collider* c, aerosol::body x, aerosol::body y) {
  if (c->spheres && false) {
    return 0.0;
  }
  return c->Mechanisms.Constant + c->Mechanisms.Additive * (x.volume + y.volume);
}

// coagulation.go
DEVICE double collider_userKernel(aerosol::collider* c, formulas::Particle p, formulas::Particle q) {
  double r = p.Radius + q.Radius;
  double bound = c->ballistic * 0.934579439253271 * r * r;
  double product = p.Mass * q.Mass;
  double under = bound * bound * (p.Mass + q.Mass);
  double k = double{};
  {
    double over = k * k * product;
    if (!(k >= 0.0 && over < under)) {
      if (k > 0.0 && k <= 1.7976931348623157e+308) {
        k = over / under;
      }
      if (k != 0.0) {
        c->wrong = k;
      }
      return 0.0;
    }
  }
  return k;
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

}  // namespace formulas

namespace fast {

// fast.go
DEVICE double Exp(double x) {
  double r = x;
  double rounded = 0.0;
  if (x * x > 0.12) {
    if (x < -700.0) {
      x = -700.0;
    }
    rounded = x * 1.4426950408889634 + 6.755399441055744e+15;
    double k = rounded - 6.755399441055744e+15;
    r = x - k * 0.6931471803691238 - k * 1.9082149292705877e-10;
  }
  double r2 = r * r;
  double r4 = r2 * r2;
  double low = (0.5 + r * 0.16666666666666666) + r2 * (0.041666666666666664 + r * 0.008333333333333333);
  double middle = (0.001388888888888889 + r * 0.0001984126984126984) + r2 * (2.48015873015873e-05 + r * 2.7557319223985893e-06);
  double high = (2.755731922398589e-07 + r * 2.505210838544172e-08) + r2 * 2.08767569878681e-09;
  return go::cast<double>(go::cast<uint64>(1.0 + (r + r2 * (low + r4 * (middle + r4 * high)))) + (go::cast<uint64>(rounded) << 52));
}

}  // namespace fast

namespace formulas {

// particle.go
DEVICE double SlipCorrection(double radius, double meanFreePath) {
  return 1.0 + meanFreePath * fast::Reciprocal(radius) * (1.257 + 0.4 * fast::Exp(-1.1 * fast::Reciprocal(meanFreePath) * radius));
}

// particle.go
DEVICE double Mobility(double radius, formulas::Air air) {
  return formulas::SlipCorrection(radius, air.MeanFreePath) * fast::Reciprocal(18.84955592153876 * air.Viscosity * radius);
}

// particle.go
DEVICE formulas::Particle NewSphere(double mass, double volume, double charge, formulas::Air air) {
  double radius = formulas::SphereRadius(volume);
  return formulas::Particle{.Mass = mass, .Charge = charge, .Radius = radius, .Mobility = formulas::Mobility(radius, air)};
}

// particle.go
DEVICE double Particle_Diffusivity(formulas::Particle p, formulas::Air air) {
  return 1.380649e-23 * air.Temperature * p.Mobility;
}

// coagulation.go
DEVICE double transitionLength(double d, double l) {
  double s = ::sqrt(d * d + l * l);
  return l * ((3.0 * d + l) * (d + s) - (d * d + d * s + s * s)) * fast::Reciprocal(3.0 * d * (d + s));
}

// coagulation.go
DEVICE double BrownianKernel(formulas::Particle a, formulas::Particle b, formulas::Air air) {
  double da = formulas::Particle_Diffusivity(a, air);
  double db = formulas::Particle_Diffusivity(b, air);
  double ca = formulas::ThermalSpeed(a.Mass, air.Temperature);
  double cb = formulas::ThermalSpeed(b.Mass, air.Temperature);
  double ga = formulas::transitionLength(2.0 * a.Radius, 2.5464790894703255 * da * fast::Reciprocal(ca));
  double gb = formulas::transitionLength(2.0 * b.Radius, 2.5464790894703255 * db * fast::Reciprocal(cb));
  double r = a.Radius + b.Radius;
  double d = da + db;
  double reach = r + ::sqrt(ga * ga + gb * gb);
  double flux = r * ::sqrt(ca * ca + cb * cb);
  return 12.566370614359172 * r * d * reach * flux * fast::Reciprocal(r * flux + 4.0 * d * reach);
}

}  // namespace formulas

namespace fast {

// fast.go
DEVICE double Log(double x) {
  uint64 exponent = (go::cast<uint64>(x) + 2638149301829632ULL) >> 52;
  double f = go::cast<double>(go::cast<uint64>(x) + 4607182418800017408ULL - (exponent << 52));
  double k = go::cast<double>(go::cast<uint64>(6.755399441055744e+15) + exponent) - 6.755399441056767e+15;
  double s = (f - 1.0) * fast::Reciprocal(f + 1.0);
  double s2 = s * s;
  double s4 = s2 * s2;
  double low = (0.6666666666666666 + s2 * 0.4) + s4 * (0.2857142857142857 + s2 * 0.2222222222222222);
  double high = (0.18181818181818182 + s2 * 0.15384615384615385) + s4 * (0.13333333333333333 + s2 * 0.11764705882352941 + s4 * 0.10526315789473684);
  return k * 0.6931471805599453 + s * (2.0 + s2 * (low + s4 * s4 * high));
}

}  // namespace fast

namespace formulas {

// particle.go
DEVICE double SphereVolume(double radius) {
  return 4.188790204786391 * radius * radius * radius;
}

// fractal.go
DEVICE double slipLength(double radius, formulas::Air air) {
  return air.MeanFreePath * (1.142 + 0.588 * fast::Exp(-0.999 * radius / air.MeanFreePath));
}

// fractal.go
DEVICE Results_2<double, double> Shape_agglomerate(formulas::Shape s, double volume, formulas::Air air) {
  double radius = {};
  double drag = {};
  double logCount = fast::Log(volume / formulas::SphereVolume(s.PrimaryRadius));
  radius = s.PrimaryRadius * fast::Exp((logCount + fast::Log(s.Filling)) / s.Dimension);
  double continuum = radius * (-0.4898 + s.Dimension * (0.6353 - 0.06483 * s.Dimension));
  double z = 6.0 / s.Dimension;
  double area = s.PrimaryRadius * s.PrimaryRadius * fast::Exp(logCount * z / 3.0) * ((z - 2.0) * fast::Exp(-0.14 * logCount) + 3.0 - z);
  double effective = area / continuum;
  return Results_2<double, double>{radius, continuum / (1.0 + formulas::slipLength(effective, air) / effective)};
}

// fractal.go
DEVICE double radiusOfDrag(double drag, formulas::Air air) {
  Array<double, 4> r = {};
  double radius = 0.5 * drag + ::sqrt(drag * (0.25 * drag + 1.4 * air.MeanFreePath));
  #pragma unroll
  for (int64 i = 0; i < 4LL; i++) {
    radius = 0.5 * drag + ::sqrt(drag * (0.25 * drag + formulas::slipLength(radius, air)));
    r[i] = radius;
  }
  double last = r[3] - r[2];
  double before = r[2] - r[1];
  if (::fabs(last) < 1e-12 * radius) {
    return radius;
  }
  return radius - last * last / (last - before);
}

// fractal.go
DEVICE formulas::Particle Shape_Particle(formulas::Shape s, double mass, double volume, double charge, formulas::Air air) {
  if (s.Dimension == 0.0) {
    return formulas::NewSphere(mass, volume, charge, air);
  }
  auto _1 = formulas::Shape_agglomerate(s, volume, air);
  double radius = _1.r0;
  double drag = _1.r1;
  return formulas::Particle{.Mass = mass, .Charge = charge, .Radius = radius, .Mobility = formulas::Mobility(formulas::radiusOfDrag(drag, air), air)};
}

// coagulation.go
DEVICE double CoulombPotential(double q1, double q2, double distance, double temperature) {
  return go::max(-200.0, -q1 * q2 * 1.6701233533054343e-05 / (distance * temperature));
}

// coagulation.go
DEVICE double FreeMolecularEnhancement(double phi) {
  if (phi >= 0.0) {
    return 1.0 + phi;
  }
  return ::exp(phi);
}

// coagulation.go
DEVICE double ContinuumEnhancement(double phi) {
  if (phi == 0.0) {
    return 1.0;
  }
  return -phi / ::expm1(-phi);
}

// coagulation.go
DEVICE double HardSphereRate(double x) {
  return x * x * (12.566370614359172 + x * (25.836 + 56.203619173776296 * x)) / (1.0 + x * (3.502 + x * (7.211 + 11.211 * x)));
}

// coagulation.go
DEVICE double ChargedKernel(formulas::Particle a, formulas::Particle b, formulas::Air air) {
  double r = a.Radius + b.Radius;
  double phi = formulas::CoulombPotential(a.Charge, b.Charge, r, air.Temperature);
  double free = formulas::FreeMolecularEnhancement(phi);
  double continuum = formulas::ContinuumEnhancement(phi);
  if (free < 1e-80) {
    return 0.0;
  }
  double mass = a.Mass * b.Mass / (a.Mass + b.Mass);
  double mobility = a.Mobility + b.Mobility;
  double x = ::sqrt(1.380649e-23 * air.Temperature * mass) * continuum * mobility / (r * free);
  return formulas::HardSphereRate(x) * r * r * r * free * free / (mass * mobility * continuum);
}

// particle.go
DEVICE double Particle_RelaxationTime(formulas::Particle p) {
  return p.Mass * p.Mobility;
}

// particle.go
DEVICE double Particle_StokesVelocity(formulas::Particle p) {
  return formulas::Particle_RelaxationTime(p) * 9.80665;
}

// particle.go
DEVICE double slowing(double stokes) {
  double re = stokes;
  for (double change = re; change > 1e-09 * re; re -= change) {
    double drag = 0.15 * fast::Exp(0.687 * fast::Log(re));
    change = (re + drag * (re - 0.01) - stokes) / (1.0 + drag * (1.687 - 0.00687 / re));
  }
  return re / stokes;
}

// air.go
DEVICE double MassConcentration(double pressure, double molarMass, double temperature) {
  return pressure * molarMass / (8.31446261815324 * temperature);
}

// air.go
DEVICE double Air_Density(formulas::Air a) {
  return formulas::MassConcentration(a.Pressure, 0.0289644, a.Temperature);
}

// particle.go
DEVICE double Particle_SettlingVelocity(formulas::Particle p, formulas::Air air) {
  double speed = formulas::Particle_StokesVelocity(p);
  if (0.006967233200799068 * p.Radius * speed * air.Pressure <= 0.01 * air.Viscosity * air.Temperature) {
    return speed;
  }
  return speed * formulas::slowing(2.0 * p.Radius * speed * formulas::Air_Density(air) / air.Viscosity);
}

// coagulation.go
DEVICE double SedimentationKernel(formulas::Particle a, formulas::Particle b, formulas::Air air) {
  double r = a.Radius + b.Radius;
  return 3.141592653589793 * r * r * ::fabs(formulas::Particle_SettlingVelocity(a, air) - formulas::Particle_SettlingVelocity(b, air));
}

// coagulation.go
DEVICE double ShearKernel(formulas::Particle a, formulas::Particle b, double dissipation, double viscosity) {
  double r = a.Radius + b.Radius;
  return ::sqrt(1.6755160819145565 * dissipation / viscosity) * r * r * r;
}

}  // namespace formulas

namespace aerosol {

// coagulation.go
DEVICE double collider_physicalKernel(aerosol::collider* c, aerosol::body x, aerosol::body y) {
  double k = {};
  if (c->spheres && false) {
    return aerosol::collider_userKernel(c, formulas::NewSphere(x.mass, x.volume, x.charge, c->air), formulas::NewSphere(y.mass, y.volume, y.charge, c->air));
  }
  if (c->spheres) {
    return c->Mechanisms.Brownian * formulas::BrownianKernel(formulas::NewSphere(x.mass, x.volume, 0.0, c->air), formulas::NewSphere(y.mass, y.volume, 0.0, c->air), c->air);
  }
  formulas::Particle p = formulas::Shape_Particle(c->shape, x.mass, x.volume, x.charge, c->air);
  formulas::Particle q = formulas::Shape_Particle(c->shape, y.mass, y.volume, y.charge, c->air);
  if (false) {
    k = aerosol::collider_userKernel(c, p, q);
  }
  if (c->Mechanisms.Coulomb) {
    k += c->Mechanisms.Brownian * formulas::ChargedKernel(p, q, c->air);
  } else if (c->Mechanisms.Brownian > 0.0) {
    k += c->Mechanisms.Brownian * formulas::BrownianKernel(p, q, c->air);
  }
  if (c->Mechanisms.Sedimentation > 0.0) {
    k += c->Mechanisms.Sedimentation * formulas::SedimentationKernel(p, q, c->air);
  }
  if (c->Mechanisms.Dissipation > 0.0) {
    double density = c->Mechanisms.FluidDensity;
    if (density == 0.0) {
      density = formulas::Air_Density(c->air);
    }
    k += formulas::ShearKernel(p, q, c->Mechanisms.Dissipation, c->air.Viscosity / density);
  }
  return k;
}

// substep.go
DEVICE double collider_frequency(aerosol::collider* c, Team* t, aerosol::box* b, int64 slots, aerosol::envelope* e, double charge, random::Stream stream) {
  double light = 0.0;
  double heavy = 1.7976931348623157e+308;
  auto _1 = b->species;
  for (int64 s = 0; s < _1.len; s++) {
    auto _3 = go::max(light, b->species[s].Volume);
    auto _4 = go::min(heavy, b->species[s].Volume);
    light = _3;
    heavy = _4;
  }
  int64 count = go::min(16LL, slots / 4LL + 1LL);
  double worst = {};
  double loss = {};
  double number = {};
  auto _5 = count * 4LL;
  #pragma unroll 1
  for (int64 k = t->rank(); k < _5; k += t->size()) {
    aerosol::body x = {};
    aerosol::body y = {};
    double nx = {};
    double ny = {};
    if (k < 2LL * count) {
      auto _7 = aerosol::envelope_probe(e, k / 2LL, count);
      double v = _7.r0;
      double n = _7.r1;
      double partner = aerosol::roughExp(e->smallest);
      if (k % 2LL == 1LL) {
        partner = go::max(partner, v / 4.0);
      }
      auto _8 = aerosol::body{.mass = v / heavy, .volume = v, .charge = charge};
      auto _9 = aerosol::body{.mass = partner / light, .volume = partner, .charge = -charge};
      auto _10 = n;
      auto _11 = n;
      x = _8;
      y = _9;
      nx = _10;
      ny = _11;
    } else {
      uint64 r = random::Stream_Bits(stream, 2147483648LL + k);
      int64 i = random::Below(uint32(r), slots);
      int64 j = random::Below(uint32(r >> 32), slots);
      auto _12 = aerosol::collider_body(c, b, i);
      auto _13 = aerosol::collider_body(c, b, j);
      auto _14 = b->Particles.Number[i];
      auto _15 = b->Particles.Number[j];
      x = _12;
      y = _13;
      nx = _14;
      ny = _15;
      if (false) {
        auto& _16 = x.charge;
        auto& _17 = y.charge;
        auto _18 = b->Particles.Charge[i];
        auto _19 = b->Particles.Charge[j];
        _16 = _18;
        _17 = _19;
      }
      number += nx + ny;
    }
    if (nx != 0.0 && ny != 0.0) {
      double rate = aerosol::collider_simpleKernel(c, x, y);
      if (c->physical) {
        rate += aerosol::collider_physicalKernel(c, x, y);
      }
      worst = go::max(worst, rate * go::min(nx, ny));
      if (k >= 2LL * count) {
        loss += rate * nx * ny;
      }
    }
  }
  Array<double, 4> sums = t->Sum4(Array<double, 4>{{loss, number}});
  return double(slots) * go::max(t->Max(worst) / 0.25, sums[0] / (go::max(sums[1], 1e-100) * 0.004));
}

// substep.go
DEVICE Results_2<int64, double> collider_survey(aerosol::collider* c, Team* t, aerosol::box* b, random::Stream stream) {
  int64 slots = {};
  double frequency = {};
  int32 last = 0;
  int32 small = -1073741824;
  int32 large = -1073741824;
  int32 charged = 0;
  int32 p0 = -1073741824;
  int32 p1 = -1073741824;
  int32 p2 = -1073741824;
  int32 p3 = -1073741824;
  Slice<double> number = b->Particles.Number;
  Slice<aerosol::Species> species = b->species;
  auto _1 = number.len;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _1; i += t->size()) {
    auto _3 = aerosol::Particles_Size(&b->Particles, i, species);
    double volume = _3.r1;
    if (number[i] > 0.0) {
      int32 n = 3 * aerosol::roughLog(number[i]);
      int32 v = aerosol::roughLog(volume);
      auto _4 = int32(i + 1LL);
      auto _5 = go::max(small, -v);
      auto _6 = go::max(large, v);
      last = _4;
      small = _5;
      large = _6;
      auto _7 = go::max(p0, n);
      auto _8 = go::max(p1, n + v);
      auto _9 = go::max(p2, n + 2 * v);
      auto _10 = go::max(p3, n + 3 * v);
      p0 = _7;
      p1 = _8;
      p2 = _9;
      p3 = _10;
    }
  }
  if (c->charged) {
    auto _11 = number.len;
    #pragma unroll 1
    for (int64 i = t->rank(); i < _11; i += t->size()) {
      charged |= aerosol::flag(b->Particles.Charge[i] != 0.0);
    }
  }
  Array<int32, 8> all = t->Max8(Array<int32, 8>{{p0, p1, p2, p3, small, large, charged, last}});
  {
    slots = int64(all[7]);
    if (slots == 0LL) {
      return Results_2<int64, double>{0LL, 0.0};
    }
  }
  aerosol::envelope e = aerosol::envelope{.smallest = -all[4], .largest = all[5], .peak = Array<int32, 4>{{all[0], all[1], all[2], all[3]}}};
  return Results_2<int64, double>{slots, aerosol::collider_frequency(c, t, b, slots, &e, double(all[6]), stream)};
}

// clock.go
DEVICE void Step_fail(aerosol::Step* a, Team* t, aerosol::box* b, int64 cause, double value) {
  if (t->Leader() && b->meta->Fault.Cause == 0LL) {
    b->meta->Fault = aerosol::Fault{.Cause = cause, .Box = b->meta->ID, .Step = a->State.Clock[0].Step, .Value = value};
  }
}

// pairing.go
DEVICE aerosol::pairing newPairing(int64 slots, random::Stream stream) {
  aerosol::pairing p = aerosol::pairing{};
  if (slots >= 512LL) {
    p.runBits = 4U;
  }
  p.runs = (go::shr(uint32(slots - 1LL), p.runBits)) + 1U;
  p.places = int32((go::shl(p.runs, p.runBits)) | 1U);
  uint32 width = uint32(go::Len(p.runs - 1U));
  auto& _1 = p.mask;
  auto& _2 = p.shift;
  auto _3 = (go::shl(1U, width)) - 1U;
  auto _4 = width / 2U + 1U;
  _1 = _3;
  _2 = _4;
  p.round = int32(random::Below(uint32(stream.Spare), int64(p.places)));
  uint32 key = uint32(stream.Spare >> 32);
  p.keys = Array<uint32, 2>{{key, (key * 2654435769U) >> 7}};
  return p;
}

// pairing.go
DEVICE int64 pairing_pairs(aerosol::pairing* p) {
  return int64(p->places / 2 + 1);
}

// pairing.go
DEVICE Results_2<uint32, uint32> pairing_pair(aerosol::pairing* p, int64 k) {
  uint32 up = {};
  uint32 down = {};
  int32 a = p->round + int32(k);
  int32 b = p->round - int32(k);
  if (a >= p->places) {
    a -= p->places;
  }
  if (b < 0) {
    b += p->places;
  }
  return Results_2<uint32, uint32>{uint32(a), uint32(b)};
}

// pairing.go
DEVICE uint32 pairing_shuffle(aerosol::pairing* p, uint32 run) {
  if (run >= p->runs) {
    return run;
  }
  for (; ; ) {
    run = ((run + p->keys[0]) * 739982445U) & p->mask;
    run ^= go::shr(run, p->shift);
    run = ((run + p->keys[1]) * 695872825U) & p->mask;
    run ^= go::shr(run, p->shift);
    if (run < p->runs) {
      return run;
    }
  }
}

// pairing.go
DEVICE int64 pairing_slot(aerosol::pairing* p, uint32 place, aerosol::cursor* c) {
  {
    uint32 run = go::shr(place, (p->runBits & 31U));
    if (run != c->run) {
      auto& _1 = c->run;
      auto& _2 = c->offset;
      auto _3 = run;
      auto _4 = go::shl((aerosol::pairing_shuffle(p, run) - run), (p->runBits & 31U));
      _1 = _3;
      _2 = _4;
    }
  }
  return int64(place + c->offset);
}

// coagulation.go
DEVICE double greater(double x, double y) {
  return go::cast<double>(go::max(go::cast<uint64>(x), go::cast<uint64>(y)));
}

}  // namespace aerosol

namespace random {

// random.go
DEVICE double Stream_Uniform(random::Stream s, int64 i) {
  return double(int64(random::Stream_Bits(s, i) >> 11)) * 1.1102230246251565e-16;
}

}  // namespace random

namespace aerosol {

// coagulation.go
DEVICE double roughRadius(double volume) {
  uint32 high = uint32(go::cast<uint64>(0.238732414637843 * volume) >> 32);
  return go::cast<double>(uint64(high / 3U + 715094163U) << 32);
}

// coagulation.go
DEVICE bool collider_misses(aerosol::collider* c, aerosol::body x, aerosol::body y, double exposure, double u) {
  double r = aerosol::roughRadius(x.volume) + aerosol::roughRadius(y.volume);
  double bound = c->ballistic * exposure * r * r;
  return u * u * x.mass * y.mass > bound * bound * (x.mass + y.mass);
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

// coagulation.go
DEVICE void box_merge(aerosol::box* b, int64 donor, int64 receiver, double times) {
  if (b->Particles.Number[donor] < b->Particles.Number[receiver]) {
    auto _1 = receiver;
    auto _2 = donor;
    donor = _1;
    receiver = _2;
  }
  double n = b->Particles.Number[receiver];
  int64 species = b->species.len;
  times = go::min(times, ::floor(b->Particles.Number[donor] / n * 1.0000000000001));
  b->Particles.Charge[receiver] += times * b->Particles.Charge[donor];
  auto _3 = species;
  for (int64 s = 0; s < _3; s++) {
    b->Particles.Mass[s * b->Particles.Stride + receiver] += times * b->Particles.Mass[s * b->Particles.Stride + donor];
  }
  double rest = b->Particles.Number[donor] - times * n;
  if (rest > 1e-13 * b->Particles.Number[donor]) {
    b->Particles.Number[donor] = rest;
  } else if (donor != receiver && n * b->volume < 1.5) {
    aerosol::Particles_free(&b->Particles, donor, species);
  } else {
    b->Particles.Number[receiver] = n / 2.0;
    aerosol::Particles_set(&b->Particles, donor, n / 2.0, &b->Particles, receiver, species);
  }
}

// coagulation.go
DEVICE int64 collider_collide(aerosol::collider* c, Team* t, aerosol::box* b, int64 slots, double h, random::Stream stream) {
  int64 events = {};
  aerosol::pairing p = aerosol::newPairing(slots, stream);
  aerosol::cursor up = aerosol::cursor{.run = 4294967295U};
  aerosol::cursor down = aerosol::cursor{.run = 4294967295U};
  Slice<double> number = b->Particles.Number;
  Slice<aerosol::Species> species = b->species;
  h *= double(p.places);
  auto _1 = aerosol::pairing_pairs(&p);
  #pragma unroll 1
  for (int64 k = t->rank(); k < _1; k += t->size()) {
    auto _3 = aerosol::pairing_pair(&p, k);
    uint32 first = _3.r0;
    uint32 second = _3.r1;
    int64 i = aerosol::pairing_slot(&p, first, &up);
    int64 j = aerosol::pairing_slot(&p, second, &down);
    if (go::max(i, j) >= slots) {
      continue;
    }
    double ni = number[i];
    double nj = number[j];
    aerosol::body x = {};
    aerosol::body y = {};
    auto& _4 = x.mass;
    auto& _5 = x.volume;
    auto _6 = aerosol::Particles_Size(&b->Particles, i, species);
    _4 = _6.r0;
    _5 = _6.r1;
    auto& _7 = y.mass;
    auto& _8 = y.volume;
    auto _9 = aerosol::Particles_Size(&b->Particles, j, species);
    _7 = _9.r0;
    _8 = _9.r1;
    if (ni == 0.0 || nj == 0.0) {
      continue;
    }
    double exposure = h * aerosol::greater(ni, nj);
    if (k == 0LL) {
      exposure -= h / b->volume;
    }
    double u = random::Stream_Uniform(stream, k);
    if (c->spheres && aerosol::collider_misses(c, x, y, exposure, u)) {
      continue;
    }
    if (c->charged || false) {
      auto& _10 = x.charge;
      auto& _11 = y.charge;
      auto _12 = b->Particles.Charge[i];
      auto _13 = b->Particles.Charge[j];
      _10 = _12;
      _11 = _13;
    }
    double rate = aerosol::collider_simpleKernel(c, x, y);
    if (c->physical) {
      rate += aerosol::collider_physicalKernel(c, x, y);
    }
    {
      double expected = rate * exposure;
      if (expected > u) {
        aerosol::box_merge(b, i, j, ::ceil(expected - u));
        ++events;
      }
    }
  }
  return events;
}

// own.go
DEVICE bool Step_convict(aerosol::Step* a, Team* t, aerosol::box* b, aerosol::verdict v) {
  int64 cause = int64(t->MaxInt32(int32(v.cause)));
  if (cause == 0LL) {
    return false;
  }
  if (v.cause != cause) {
    v.value = go::Inf(-1LL);
  }
  aerosol::Step_fail(a, t, b, cause, t->Max(v.value));
  return true;
}

// coagulation.go
DEVICE aerosol::verdict collider_verdict(aerosol::collider* c, int64 first) {
  if (c->wrong == 0.0) {
    return aerosol::verdict{};
  } else if (c->wrong > 0.0 && c->wrong <= 1.7976931348623157e+308) {
    return aerosol::verdict{.cause = first + 1LL, .value = ::sqrt(c->wrong)};
  }
  return aerosol::verdict{.cause = first + 0LL, .value = c->wrong};
}

// coagulation.go
DEVICE void coagulate(Team* t, aerosol::CoagulateArgs* a, bool spheres) {
  aerosol::box b = aerosol::Step_box(&a->Step, t->Job());
  aerosol::collider c = aerosol::collider{.Mechanisms = a->Mechanisms[aerosol::own(t, a->Mechanisms.len)], .air = b.air, .shape = b.meta->Shape, .spheres = spheres};
  double most = c.Mechanisms.Brownian;
  {
    c.hook = a->Kernel;
    if (false) {
      aerosol::caller user = aerosol::Step_caller(&a->Step, t, &b, &a->Own);
      auto& _1 = c.conditions;
      auto _2 = user.box;
      auto _3 = user.bound;
      _1 = _2;
      most = _3;
    }
  }
  c.ballistic = most * 1.07 * 3.141592653589793 * formulas::ThermalSpeed(1.0, b.air.Temperature);
  c.physical = false || c.Mechanisms.Brownian != 0.0 || c.Mechanisms.Sedimentation != 0.0 || c.Mechanisms.Dissipation != 0.0;
  c.charged = !spheres && (false || c.Mechanisms.Coulomb);
  int64 events = 0LL;
  {
    double left = b.seconds;
    int64 part = 0LL;
    for (; left > 0.0; ++part) {
      random::Stream stream = aerosol::Step_stream(&a->Step, &b, 0LL, part);
      auto _4 = aerosol::collider_survey(&c, t, &b, stream);
      int64 slots = _4.r0;
      double frequency = _4.r1;
      if (part == 1048576LL || !(frequency < 1.7976931348623157e+308)) {
        aerosol::Step_fail(&a->Step, t, &b, 1LL, frequency);
        break;
      }
      if (slots == 0LL) {
        break;
      }
      double h = left / go::max(1.0, ::ceil(left * frequency));
      int64 count = aerosol::collider_collide(&c, t, &b, slots, h, stream);
      if (false && c.wrong != 0.0) {
        count = -4294967296LL;
      }
      {
        count = t->Count(count);
        if (false && count < 0LL) {
          aerosol::Step_convict(&a->Step, t, &b, aerosol::collider_verdict(&c, a->Own.Fault));
          break;
        }
      }
      events += count;
      left -= h;
    }
  }
  if (t->Leader()) {
    ++b.meta->Draws[0];
    b.meta->Collisions += events;
  }
}

// coagulation.go
DEVICE void CoagulateNarrow(Team* t, aerosol::CoagulateArgs* a) {
  aerosol::coagulate(t, a, false);
}

}  // namespace aerosol

extern "C" __global__ void __launch_bounds__(32, 16)
aerosol_CoagulateNarrow(const __grid_constant__ aerosol::CoagulateArgs args, const Launch launch) {
  for (Team t(launch); t.working(); t.next()) {
    aerosol::CoagulateNarrow(&t, const_cast<aerosol::CoagulateArgs*>(&args));
  }
}

}  // namespace motes
