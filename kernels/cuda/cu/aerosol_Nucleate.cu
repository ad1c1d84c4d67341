// Code generated from github.com/motes/motes/kernels/aerosol.Nucleate by gencuda. DO NOT EDIT.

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

struct Resampling {
  double Tolerance;
  double MinScale;
  double MinVolume;
  bool operator==(const aerosol::Resampling&) const = default;
};
static_assert(sizeof(Resampling) == 24 &&
FIELD_AT(8, MinScale, Resampling) &&
FIELD_AT(16, MinVolume, Resampling));

struct Range {
  double Min;
  double Max;
  bool operator==(const aerosol::Range&) const = default;
};
static_assert(sizeof(Range) == 16 &&
FIELD_AT(8, Max, Range));

struct Nucleation {
  int64 Precursor;
  double Activation;
  double Kinetic;
  aerosol::Range Molecules;
  aerosol::Range Temperature;
  aerosol::Range SaturationRatio;
  int64 Slots;
  bool operator==(const aerosol::Nucleation&) const = default;
};
static_assert(sizeof(Nucleation) == 80 &&
FIELD_AT(8, Activation, Nucleation) &&
FIELD_AT(16, Kinetic, Nucleation) &&
FIELD_AT(24, Molecules, Nucleation) &&
FIELD_AT(40, Temperature, Nucleation) &&
FIELD_AT(56, SaturationRatio, Nucleation) &&
FIELD_AT(72, Slots, Nucleation));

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

struct NucleateArgs {
  aerosol::Step Step;
  aerosol::Resampling Resampling;
  Slice<aerosol::Nucleation> Laws;
  Slice<double> Cluster;
  aerosol::Own Own;
  void* Rate;
};
static_assert(sizeof(NucleateArgs) == 416 &&
FIELD_AT(264, Resampling, NucleateArgs) &&
FIELD_AT(288, Laws, NucleateArgs) &&
FIELD_AT(312, Cluster, NucleateArgs) &&
FIELD_AT(336, Own, NucleateArgs) &&
FIELD_AT(408, Rate, NucleateArgs));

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

DEVICE int64 own(Team* t, int64 n);

}  // namespace aerosol

template <class T0, class T1, class T2> struct Results_3 { T0 r0; T1 r1; T2 r2; };

namespace aerosol {

DEVICE bool Range_holds(aerosol::Range r, double x);

struct verdict {
  int64 cause;
  double value;
  bool operator==(const aerosol::verdict&) const = default;
};
static_assert(sizeof(verdict) == 16 &&
FIELD_AT(8, value, verdict));

}  // namespace aerosol

namespace formulas {

DEVICE double WaterVapourPressure(double temperature);

DEVICE double IceVapourPressure(double temperature);

}  // namespace formulas

namespace aerosol {

DEVICE double Species_Pressure(aerosol::Species* s, double temperature);

DEVICE void verdict_note(aerosol::verdict* v, int64 cause, double value);

}  // namespace aerosol

namespace formulas {

DEVICE double MassConcentration(double pressure, double molarMass, double temperature);

}  // namespace formulas

namespace aerosol {

DEVICE double verdict_saturation(aerosol::verdict* v, aerosol::Species* s, double temperature);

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

DEVICE double caller_bounded(aerosol::caller* c, double rate);

DEVICE Results_3<double, int64, double> NucleateArgs_rate(aerosol::NucleateArgs* a, Team* t, aerosol::box* b, aerosol::Nucleation* law);

}  // namespace aerosol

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

DEVICE void Step_fail(aerosol::Step* a, Team* t, aerosol::box* b, int64 cause, double value);

}  // namespace aerosol

namespace random {

DEVICE uint64 Stream_Bits(random::Stream s, int64 i);

DEVICE double Stream_Uniform(random::Stream s, int64 i);

}  // namespace random

namespace aerosol {

DEVICE int64 wholeParticles(double number, double supply, double volume, double u);

struct vacancy {
  int64 count;
  int64 lowest;
  double drift;
  bool operator==(const aerosol::vacancy&) const = default;
};
static_assert(sizeof(vacancy) == 24 &&
FIELD_AT(8, lowest, vacancy) &&
FIELD_AT(16, drift, vacancy));

DEVICE aerosol::vacancy box_vacancy(aerosol::box* b, Team* t);

struct pool {
  aerosol::Particles* from;
  Slice<aerosol::Species> species;
  int64 slots;
  int64 mask;
  Slice<int64> origin;
  Slice<double> weight;
  Slice<int64> keys;
  Slice<int64> position;
  Slice<int64> piece;
};
static_assert(sizeof(pool) == 168 &&
FIELD_AT(8, species, pool) &&
FIELD_AT(32, slots, pool) &&
FIELD_AT(40, mask, pool) &&
FIELD_AT(48, origin, pool) &&
FIELD_AT(72, weight, pool) &&
FIELD_AT(96, keys, pool) &&
FIELD_AT(120, position, pool) &&
FIELD_AT(144, piece, pool));

DEVICE Slice<int64> Step_ints(aerosol::Step* a, Team* t);

DEVICE Slice<double> Step_floats(aerosol::Step* a, Team* t);

DEVICE aerosol::pool Step_poolOf(aerosol::Step* a, Team* t, aerosol::Particles* from, int64 n);

DEVICE aerosol::pool Step_pool(aerosol::Step* a, Team* t, int64 boxes);

}  // namespace aerosol

template <class T0, class T1> struct Results_2 { T0 r0; T1 r1; };

namespace aerosol {

struct moments {
  double radius;
  double area;
  double mass;
  double entropy;
  bool operator==(const aerosol::moments&) const = default;
};
static_assert(sizeof(moments) == 32 &&
FIELD_AT(8, area, moments) &&
FIELD_AT(16, mass, moments) &&
FIELD_AT(24, entropy, moments));

struct traits {
  double mass;
  double volume;
  double entropy;
  double most;
  int32 main;
  bool operator==(const aerosol::traits&) const = default;
};
static_assert(sizeof(traits) == 40 &&
FIELD_AT(8, volume, traits) &&
FIELD_AT(16, entropy, traits) &&
FIELD_AT(24, most, traits) &&
FIELD_AT(32, main, traits));

DEVICE double smoothLog(double x);

DEVICE aerosol::traits Particles_traits(aerosol::Particles* p, int64 i, Slice<aerosol::Species> species);

}  // namespace aerosol

namespace formulas {

DEVICE double InverseRadius(double volume);

DEVICE double SphereRadius(double volume);

}  // namespace formulas

namespace aerosol {

DEVICE void moments_add(aerosol::moments* m, double n, aerosol::traits* x);

DEVICE int32 flag(bool b);

DEVICE int64 pool_key(aerosol::pool* p, int64 entry, aerosol::traits* x);

DEVICE void moments_sum(aerosol::moments* m, Team* t);

DEVICE int64 pool_step(aerosol::pool* p, int64 k);

DEVICE int64 gapOf(int64 step);

DEVICE bool pool_cut(aerosol::pool* p, Team* t, int64 live, int64 target, double number, double volume);

DEVICE void Particles_free(aerosol::Particles* p, int64 i, int64 species);

DEVICE void pool_blend(aerosol::pool* p, Slice<int64> keys, aerosol::Particles* to, int64 slot);

DEVICE Results_2<int64, double> pool_regroup(aerosol::pool* p, Team* t, aerosol::Particles* to, int64 target);

DEVICE void Particles_set(aerosol::Particles* p, int64 i, double number, aerosol::Particles* from, int64 j, int64 species);

DEVICE aerosol::vacancy Step_makeRoom(aerosol::Step* a, Team* t, aerosol::box* b, int64 need, double tolerance);

DEVICE void Step_refuse(aerosol::Step* a, Team* t, aerosol::box* b, aerosol::vacancy free, double need);

DEVICE void box_shrink(aerosol::box* b, Team* t, double scale);

DEVICE Slice<int64> Step_lowestFree(aerosol::Step* a, Team* t, aerosol::box* b, aerosol::vacancy free, int64 count);

DEVICE void Nucleate(Team* t, aerosol::NucleateArgs* a);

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
DEVICE int64 own(Team* t, int64 n) {
  return go::min(t->Job(), n - 1LL);
}

// nucleation.go
DEVICE bool Range_holds(aerosol::Range r, double x) {
  return x >= r.Min && x <= r.Max;
}

}  // namespace aerosol

namespace formulas {

// vapour.go
DEVICE double WaterVapourPressure(double temperature) {
  double t = temperature - 273.15;
  return 611.21 * ::exp((18.678 - t / 234.5) * t / (257.14 + t));
}

// vapour.go
DEVICE double IceVapourPressure(double temperature) {
  double t = temperature - 273.15;
  return 611.15 * ::exp((23.036 - t / 333.7) * t / (279.82 + t));
}

}  // namespace formulas

namespace aerosol {

// state.go
DEVICE double Species_Pressure(aerosol::Species* s, double temperature) {
  if (false && s->Law != 0LL) {
    return double{};
  } else if (s->VapourPressure != 0.0 || s->Phase == 0LL) {
    return s->VapourPressure;
  } else if (s->Phase == 1LL) {
    return formulas::WaterVapourPressure(temperature);
  }
  return formulas::IceVapourPressure(temperature);
}

// own.go
DEVICE void verdict_note(aerosol::verdict* v, int64 cause, double value) {
  if (v->cause == 0LL) {
    auto& _1 = v->cause;
    auto& _2 = v->value;
    auto _3 = cause;
    auto _4 = value;
    _1 = _3;
    _2 = _4;
  }
}

}  // namespace aerosol

namespace formulas {

// air.go
DEVICE double MassConcentration(double pressure, double molarMass, double temperature) {
  return pressure * molarMass / (8.31446261815324 * temperature);
}

}  // namespace formulas

namespace aerosol {

// own.go
DEVICE double verdict_saturation(aerosol::verdict* v, aerosol::Species* s, double temperature) {
  double pressure = aerosol::Species_Pressure(s, temperature);
  if (false && !(pressure >= 0.0 && pressure <= 1e+40)) {
    aerosol::verdict_note(v, 256LL + int64(s->Law - 1LL) * 5LL + 0LL, pressure);
    return 0.0;
  }
  return formulas::MassConcentration(pressure, s->MolarMass, temperature);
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

// own.go
DEVICE double caller_bounded(aerosol::caller* c, double rate) {
  if (!(rate >= 0.0 && rate <= 1.7976931348623157e+308)) {
    aerosol::verdict_note(&c->verdict, c->first + 0LL, rate);
  } else if (rate > c->bound) {
    aerosol::verdict_note(&c->verdict, c->first + 1LL, rate / c->bound);
  } else {
    return rate;
  }
  return 0.0;
}

// nucleation.go
DEVICE Results_3<double, int64, double> NucleateArgs_rate(aerosol::NucleateArgs* a, Team* t, aerosol::box* b, aerosol::Nucleation* law) {
  double rate = {};
  int64 cause = {};
  double value = {};
  aerosol::Species* precursor = &b->species[law->Precursor];
  double temperature = b->air.Temperature;
  double gas = b->gas[law->Precursor].Concentration;
  double molecules = gas * precursor->Moles * 6.02214076e+23;
  if (gas == 0.0) {
    return Results_3<double, int64, double>{0.0, 0LL, 0.0};
  } else if (!aerosol::Range_holds(law->Molecules, molecules)) {
    return Results_3<double, int64, double>{0.0, 5LL, molecules};
  } else if (!aerosol::Range_holds(law->Temperature, temperature)) {
    return Results_3<double, int64, double>{0.0, 6LL, temperature};
  }
  aerosol::verdict v = {};
  double ratio = gas / aerosol::verdict_saturation(&v, precursor, temperature);
  if (v.cause != 0LL) {
    return Results_3<double, int64, double>{0.0, v.cause, v.value};
  }
  if (ratio > law->SaturationRatio.Max) {
    return Results_3<double, int64, double>{0.0, 7LL, ratio};
  }
  if (ratio < law->SaturationRatio.Min) {
    return Results_3<double, int64, double>{0.0, 0LL, 0.0};
  }
  if (false) {
    aerosol::caller user = aerosol::Step_caller(&a->Step, t, b, &a->Own);
    rate = aerosol::caller_bounded(&user, double{});
    return Results_3<double, int64, double>{rate, user.verdict.cause, user.verdict.value};
  }
  return Results_3<double, int64, double>{(law->Activation + law->Kinetic * molecules) * molecules, 0LL, 0.0};
}

}  // namespace aerosol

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

// clock.go
DEVICE void Step_fail(aerosol::Step* a, Team* t, aerosol::box* b, int64 cause, double value) {
  if (t->Leader() && b->meta->Fault.Cause == 0LL) {
    b->meta->Fault = aerosol::Fault{.Cause = cause, .Box = b->meta->ID, .Step = a->State.Clock[0].Step, .Value = value};
  }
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
DEVICE double Stream_Uniform(random::Stream s, int64 i) {
  return double(int64(random::Stream_Bits(s, i) >> 11)) * 1.1102230246251565e-16;
}

}  // namespace random

namespace aerosol {

// nucleation.go
DEVICE int64 wholeParticles(double number, double supply, double volume, double u) {
  return int64(go::min(go::min(::floor(number * volume + u), ::floor(supply * volume)), 4.503599627370496e+15));
}

// slots.go
DEVICE aerosol::vacancy box_vacancy(aerosol::box* b, Team* t) {
  int64 count = 0LL;
  int32 lowest = 2147483647;
  auto _1 = b->Particles.Number.len;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _1; i += t->size()) {
    if (b->Particles.Number[i] == 0.0) {
      auto _3 = count + 1LL;
      auto _4 = go::min(lowest, int32(i));
      count = _3;
      lowest = _4;
    }
  }
  return [&] {
    auto&& _5 = t->Count(count);
    auto&& _6 = int64(-t->MaxInt32(-lowest));
    return aerosol::vacancy{.count = _5, .lowest = _6};
  }();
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
DEVICE aerosol::pool Step_poolOf(aerosol::Step* a, Team* t, aerosol::Particles* from, int64 n) {
  Slice<int64> ints = aerosol::Step_ints(a, t);
  return aerosol::pool{.from = from, .species = a->State.Species, .slots = a->State.Slots, .mask = (go::shl(1LL, go::Len(uint64(go::max(n, 1LL) - 1LL)))) - 1LL, .origin = ints.slice(0, n), .weight = aerosol::Step_floats(a, t).slice(0, n), .keys = ints.slice(n, 2LL * n), .position = ints.slice(2LL * n, 3LL * n), .piece = ints.slice(3LL * n, 4LL * n)};
}

// regroup.go
DEVICE aerosol::pool Step_pool(aerosol::Step* a, Team* t, int64 boxes) {
  return aerosol::Step_poolOf(a, t, &a->State.Particles, boxes * a->State.Slots);
}

// regroup.go
DEVICE double smoothLog(double x) {
  uint64 word = go::cast<uint64>(x);
  double f = go::cast<double>((word & 4503599627370495ULL) | 4607182418800017408ULL) - 1.0;
  return double(int32(word >> 52) - 1023) + f + f * (1.0 - f) * (0.4417403 + f * (-0.26602988 + f * (0.14631434 - f * 0.04400469)));
}

// regroup.go
DEVICE aerosol::traits Particles_traits(aerosol::Particles* p, int64 i, Slice<aerosol::Species> species) {
  aerosol::traits x = {};
  auto _1 = species;
  for (int64 s = 0; s < _1.len; s++) {
    double m = p->Mass[s * p->Stride + i];
    auto& _3 = x.mass;
    auto& _4 = x.volume;
    auto& _5 = x.entropy;
    auto _6 = x.mass + m;
    auto _7 = x.volume + m * species[s].Volume;
    auto _8 = x.entropy - go::product(m, aerosol::smoothLog(m));
    _3 = _6;
    _4 = _7;
    _5 = _8;
    if (m > x.most) {
      auto& _9 = x.main;
      auto& _10 = x.most;
      auto _11 = int32(s);
      auto _12 = m;
      _9 = _11;
      _10 = _12;
    }
  }
  x.entropy += go::product(x.mass, aerosol::smoothLog(x.mass));
  return x;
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

namespace aerosol {

// regroup.go
DEVICE void moments_add(aerosol::moments* m, double n, aerosol::traits* x) {
  double r = formulas::SphereRadius(x->volume);
  *m = aerosol::moments{.radius = m->radius + n * r, .area = m->area + n * r * r, .mass = m->mass + n * x->mass, .entropy = m->entropy + n * x->entropy};
}

// state.go
DEVICE int32 flag(bool b) {
  if (b) {
    return 1;
  }
  return 0;
}

// regroup.go
DEVICE int64 pool_key(aerosol::pool* p, int64 entry, aerosol::traits* x) {
  int32 purity = aerosol::flag(x->most > 0.6 * x->mass) + aerosol::flag(x->most > 0.8 * x->mass) + aerosol::flag(x->most > 0.97 * x->mass);
  int64 size = go::min(go::max(int64(go::cast<uint64>(x->volume) >> 15) - 125481764519936LL, 0LL), 17592186044415LL);
  int64 charge = go::min(go::max(int64(p->from->Charge[p->origin[entry]]), -2047LL), 2047LL) + 2047LL;
  return ((((charge << 7) | int64((x->main << 2) | purity)) << 44) | (size & ~p->mask)) | entry;
}

// regroup.go
DEVICE void moments_sum(aerosol::moments* m, Team* t) {
  Array<double, 4> x = t->Sum4(Array<double, 4>{{m->radius, m->area, m->mass, m->entropy}});
  *m = aerosol::moments{.radius = x[0], .area = x[1], .mass = x[2], .entropy = x[3]};
}

// regroup.go
DEVICE int64 pool_step(aerosol::pool* p, int64 k) {
  if (k == 0LL) {
    return 3LL;
  }
  int64 key = p->keys[k];
  int64 last = p->keys[k - 1LL];
  int64 i = p->origin[key & p->mask];
  int64 j = p->origin[last & p->mask];
  int64 gap = go::min((key >> 30) - (last >> 30), 128LL) << 3;
  if (p->from->Charge[i] != p->from->Charge[j]) {
    return (gap | 1LL) | 2LL;
  }
  bool alike = (key ^ last) <= p->mask;
  for (int64 s = 0LL; s < p->species.len && alike; ++s) {
    double m = p->from->Mass[s * p->from->Stride + i];
    alike = ::fabs(m - p->from->Mass[s * p->from->Stride + j]) <= 1e-12 * m;
  }
  if (!alike) {
    return gap | 2LL;
  }
  return 4LL * int64(aerosol::flag(i / p->slots != j / p->slots));
}

// regroup.go
DEVICE int64 gapOf(int64 step) {
  return (step & 2047LL) >> 3;
}

// regroup.go
DEVICE bool pool_cut(aerosol::pool* p, Team* t, int64 live, int64 target, double number, double volume) {
  int64 gaps = {};
  int64 charges = {};
  int64 kinds = {};
  double perNumber = 4.294967296e+09 / number;
  double perVolume = 4.294967296e+09 / volume;
  auto _1 = live;
  #pragma unroll 1
  for (int64 k = t->rank(); k < _1; k += t->size()) {
    int64 entry = p->keys[k] & p->mask;
    int64 step = aerosol::pool_step(p, k);
    double length = p->weight[entry] * (perNumber + go::product(perVolume, go::cast<double>(uint64(p->position[entry]))));
    p->piece[k] = (int64(length) << 11) | step;
    auto _3 = gaps + aerosol::gapOf(step);
    auto _4 = charges + (step & 1LL);
    auto _5 = kinds + (step & 2LL) / 2LL;
    gaps = _3;
    charges = _4;
    kinds = _5;
  }
  Array<double, 4> counts = t->Sum4(Array<double, 4>{{double(gaps), double(charges), double(kinds), 0.0}});
  int64 perGap = 4294967296LL / (int64(counts[0]) + 1LL);
  int64 apart = 1LL;
  int64 spare = target - int64(counts[1]);
  {
    kinds = int64(counts[2]);
    if (kinds <= target) {
      auto _6 = 2LL;
      auto _7 = target - kinds;
      apart = _6;
      spare = _7;
    }
  }
  if (spare < 0LL) {
    return false;
  }
  auto _8 = live;
  #pragma unroll 1
  for (int64 k = t->rank(); k < _8; k += t->size()) {
    int64 span = 0LL;
    if (k + 1LL < live) {
      int64 next = p->piece[k + 1LL];
      span = ((p->piece[k] >> 11) + (next >> 11)) / 2LL + aerosol::gapOf(next) * perGap;
      p->keys[k] = (p->keys[k] & p->mask) | ((next & 7LL) << 30);
    }
    p->position[k] = span;
  }
  double pieces = double(spare + 1LL) / double(t->Scan(p->position.slice(0, live)) + 1LL);
  auto _10 = live;
  #pragma unroll 1
  for (int64 k = t->rank(); k < _10; k += t->size()) {
    int64 next = p->keys[k] >> 30;
    p->piece[k] = int64(aerosol::flag(k + 1LL == live || (next & apart) != 0LL || (next & 4LL) == 0LL && int64(double(p->position[k]) * pieces) != int64(double(p->position[k + 1LL]) * pieces)));
  }
  return true;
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
DEVICE void pool_blend(aerosol::pool* p, Slice<int64> keys, aerosol::Particles* to, int64 slot) {
  int64 model = p->origin[keys[0] & p->mask];
  int64 species = p->species.len;
  aerosol::Particles* from = p->from;
  to->Charge[slot] = from->Charge[model];
  for (int64 first = 0LL; first < species; first += 4LL) {
    Array<double, 4> mass = {};
    Array<double, 4> sum = {};
    #pragma unroll
    for (int64 s = 0; s < 4LL; s++) {
      if (first + s < species) {
        mass[s] = from->Mass[(first + s) * from->Stride + model];
      }
    }
    double number = 0.0;
    int32 mixed = 0;
    auto _2 = keys;
    for (int64 _3 = 0; _3 < _2.len; _3++) {
      int64 key = _2[_3];
      int64 i = p->origin[key & p->mask];
      double n = p->weight[key & p->mask];
      number += n;
      #pragma unroll
      for (int64 s = 0; s < 4LL; s++) {
        if (first + s < species) {
          double m = from->Mass[(first + s) * from->Stride + i];
          auto& _5 = sum[s];
          auto _6 = sum[s] + n * m;
          auto _7 = mixed | (go::shl(aerosol::flag(m != mass[s]), s));
          _5 = _6;
          mixed = _7;
        }
      }
    }
    to->Number[slot] = number;
    #pragma unroll
    for (int64 s = 0; s < 4LL; s++) {
      if (((go::shr(mixed, s)) & 1) != 0) {
        mass[s] = sum[s] / number;
      }
      if (first + s < species) {
        to->Mass[(first + s) * to->Stride + slot] = mass[s];
      }
    }
  }
}

// regroup.go
DEVICE Results_2<int64, double> pool_regroup(aerosol::pool* p, Team* t, aerosol::Particles* to, int64 target) {
  int64 used = {};
  double drift = {};
  aerosol::moments before = {};
  aerosol::moments after = {};
  Array<double, 4> all = {};
  auto _1 = p->keys.len;
  #pragma unroll 1
  for (int64 entry = t->rank(); entry < _1; entry += t->size()) {
    int64 key = 9223372036854775807LL;
    {
      double n = p->weight[entry];
      if (n != 0.0) {
        aerosol::traits x = aerosol::Particles_traits(p->from, p->origin[entry], p->species);
        aerosol::moments_add(&before, n, &x);
        auto& _3 = all[0];
        auto& _4 = all[1];
        auto& _5 = all[2];
        auto _6 = all[0] + n;
        auto _7 = all[1] + n * x.volume;
        auto _8 = all[2] + 1.0;
        _3 = _6;
        _4 = _7;
        _5 = _8;
        auto& _9 = p->position[entry];
        auto _10 = aerosol::pool_key(p, entry, &x);
        auto _11 = int64(go::cast<uint64>(x.volume));
        key = _10;
        _9 = _11;
      }
    }
    p->keys[entry] = key;
  }
  aerosol::moments_sum(&before, t);
  all = t->Sum4(all);
  int64 live = int64(all[2]);
  t->Sort(p->keys);
  if (!aerosol::pool_cut(p, t, live, target, all[0], all[1])) {
    return Results_2<int64, double>{0LL, go::Inf(1LL)};
  }
  used = t->Scan(p->piece.slice(0, live));
  auto _12 = live;
  #pragma unroll 1
  for (int64 k = t->rank(); k < _12; k += t->size()) {
    if (k == 0LL || p->piece[k] != p->piece[k - 1LL]) {
      p->position[p->piece[k]] = k;
    }
  }
  t->Barrier();
  auto _14 = to->Number.len;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _14; i += t->size()) {
    if (i >= used) {
      aerosol::Particles_free(to, i, p->species.len);
      continue;
    }
    int64 end = live;
    if (i + 1LL < used) {
      end = p->position[i + 1LL];
    }
    aerosol::pool_blend(p, p->keys.slice(p->position[i], end), to, i);
    aerosol::traits x = aerosol::Particles_traits(to, i, p->species);
    aerosol::moments_add(&after, to->Number[i], &x);
  }
  aerosol::moments_sum(&after, t);
  if (used == 0LL) {
    return Results_2<int64, double>{0LL, 0.0};
  }
  return Results_2<int64, double>{used, go::max(go::max(::fabs(after.radius / before.radius - 1.0), ::fabs(after.area / before.area - 1.0)), ::fabs(::exp2(after.entropy / after.mass) - ::exp2(before.entropy / before.mass)))};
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

// slots.go
DEVICE aerosol::vacancy Step_makeRoom(aerosol::Step* a, Team* t, aerosol::box* b, int64 need, double tolerance) {
  aerosol::vacancy free = aerosol::box_vacancy(b, t);
  int64 n = a->State.Slots;
  if (free.count >= need || need >= n || tolerance == 0.0) {
    return free;
  }
  aerosol::pool p = aerosol::Step_pool(a, t, 1LL);
  auto _1 = n;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _1; i += t->size()) {
    auto& _3 = p.origin[i];
    auto& _4 = p.weight[i];
    auto _5 = t->Job() * n + i;
    auto _6 = b->Particles.Number[i];
    _3 = _5;
    _4 = _6;
  }
  Slice<double> spare = aerosol::Step_floats(a, t).slice(n);
  aerosol::Particles next = aerosol::Particles{.Number = spare.slice(0, n), .Charge = spare.slice(n, 2LL * n), .Mass = spare.slice(2LL * n), .Stride = n};
  auto _7 = aerosol::pool_regroup(&p, t, &next, n - go::max(need, n / 8LL));
  int64 used = _7.r0;
  double drift = _7.r1;
  if (!(drift <= tolerance)) {
    free.drift = drift;
    return free;
  }
  auto _8 = n;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _8; i += t->size()) {
    aerosol::Particles_set(&b->Particles, i, next.Number[i], &next, i, b->species.len);
  }
  t->Barrier();
  return aerosol::vacancy{.count = n - used, .lowest = used};
}

// slots.go
DEVICE void Step_refuse(aerosol::Step* a, Team* t, aerosol::box* b, aerosol::vacancy free, double need) {
  if (free.drift > 0.0) {
    aerosol::Step_fail(a, t, b, 9LL, free.drift);
  } else {
    aerosol::Step_fail(a, t, b, 8LL, need - double(free.count));
  }
}

// nucleation.go
DEVICE void box_shrink(aerosol::box* b, Team* t, double scale) {
  b->volume *= scale;
  if (!t->Leader()) {
    return;
  }
  b->meta->Volume = b->volume;
  auto _1 = b->gas;
  for (int64 s = 0; s < _1.len; s++) {
    aerosol::Gas* g = &b->gas[s];
    auto& _3 = g->Baseline;
    auto& _4 = g->Source;
    auto& _5 = g->Sink;
    auto _6 = g->Baseline * scale;
    auto _7 = g->Source * scale;
    auto _8 = g->Sink * scale;
    _3 = _6;
    _4 = _7;
    _5 = _8;
    auto& _9 = g->Received;
    auto& _10 = g->Transfer;
    auto _11 = g->Received * scale;
    auto _12 = g->Transfer * scale;
    _9 = _11;
    _10 = _12;
  }
}

// slots.go
DEVICE Slice<int64> Step_lowestFree(aerosol::Step* a, Team* t, aerosol::box* b, aerosol::vacancy free, int64 count) {
  Slice<int64> ints = aerosol::Step_ints(a, t);
  Slice<int64> list = ints.slice(0, count);
  Slice<int64> ranks = ints.slice(a->State.Slots, 2LL * a->State.Slots);
  if (count == 1LL || free.lowest + free.count == a->State.Slots) {
    auto _1 = count;
    #pragma unroll 1
    for (int64 k = t->rank(); k < _1; k += t->size()) {
      list[k] = free.lowest + k;
    }
  } else {
    auto _3 = a->State.Slots;
    #pragma unroll 1
    for (int64 i = t->rank(); i < _3; i += t->size()) {
      ranks[i] = int64(aerosol::flag(b->Particles.Number[i] == 0.0));
    }
    t->Scan(ranks);
    auto _5 = a->State.Slots;
    #pragma unroll 1
    for (int64 i = t->rank(); i < _5; i += t->size()) {
      if (b->Particles.Number[i] == 0.0 && ranks[i] < count) {
        list[ranks[i]] = i;
      }
    }
  }
  t->Barrier();
  return list;
}

// nucleation.go
DEVICE void Nucleate(Team* t, aerosol::NucleateArgs* a) {
  aerosol::box b = aerosol::Step_box(&a->Step, t->Job());
  aerosol::Nucleation* law = &a->Laws[aerosol::own(t, a->Laws.len)];
  auto _1 = aerosol::NucleateArgs_rate(a, t, &b, law);
  double rate = _1.r0;
  int64 cause = _1.r1;
  double value = _1.r2;
  double supply = 1.7976931348623157e+308;
  auto _2 = a->Cluster;
  for (int64 s = 0; s < _2.len; s++) {
    double m = _2[s];
    if (m > 0.0) {
      supply = go::min(supply, b.gas[s].Concentration / m);
    }
  }
  double number = go::min(rate * b.seconds, supply);
  int64 count = law->Slots;
  random::Stream stream = aerosol::Step_stream(&a->Step, &b, 2LL, 0LL);
  t->Barrier();
  if (cause != 0LL) {
    aerosol::Step_fail(&a->Step, t, &b, cause, value);
  }
  if (law->Slots == 0LL && t->Leader()) {
    ++b.meta->Draws[2];
  }
  if (number < 1e-100 * double(a->Step.State.Slots)) {
    return;
  }
  double u = random::Stream_Uniform(stream, 0LL);
  if (law->Slots == 0LL) {
    count = aerosol::wholeParticles(number, supply, b.volume, u);
  }
  if (count == 0LL) {
    return;
  }
  aerosol::vacancy free = aerosol::vacancy{};
  {
    int64 try_ = 0LL;
    int64 need = count;
    for (; try_ < 2LL && free.count < need; [&] {
      auto _4 = try_ + 1LL;
      auto _5 = 1LL;
      try_ = _4;
      need = _5;
    }()) {
      if (try_ == 0LL || law->Slots == 0LL && a->Resampling.MinScale < 1.0) {
        free = aerosol::Step_makeRoom(&a->Step, t, &b, need, a->Resampling.Tolerance);
      }
    }
  }
  if (free.count < count) {
    double scale = double(free.count) / (number * b.volume);
    if (law->Slots != 0LL || scale < a->Resampling.MinScale || scale * b.volume < a->Resampling.MinVolume) {
      aerosol::Step_refuse(&a->Step, t, &b, free, double(count));
      return;
    }
    aerosol::box_shrink(&b, t, scale);
    count = free.count;
  }
  if (law->Slots == 0LL) {
    number = double(count) / b.volume;
  }
  Slice<int64> slots = aerosol::Step_lowestFree(&a->Step, t, &b, free, count);
  auto _6 = count;
  #pragma unroll 1
  for (int64 k = t->rank(); k < _6; k += t->size()) {
    b.Particles.Number[slots[k]] = number / double(count);
    auto _8 = a->Cluster;
    for (int64 s = 0; s < _8.len; s++) {
      double m = _8[s];
      b.Particles.Mass[s * b.Particles.Stride + slots[k]] = m;
    }
  }
  auto _10 = b.gas.len;
  #pragma unroll 1
  for (int64 s = t->rank(); s < _10; s += t->size()) {
    b.gas[s].Concentration = go::max(0.0, b.gas[s].Concentration - number * a->Cluster[s]);
  }
}

}  // namespace aerosol

extern "C" __global__ void __launch_bounds__(256, 4)
aerosol_Nucleate(const __grid_constant__ aerosol::NucleateArgs args, const Launch launch) {
  for (Team t(launch); t.working(); t.next()) {
    aerosol::Nucleate(&t, const_cast<aerosol::NucleateArgs*>(&args));
  }
}

}  // namespace motes
