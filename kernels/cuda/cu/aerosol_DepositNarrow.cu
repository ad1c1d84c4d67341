// Code generated from github.com/motes/motes/kernels/aerosol.DepositNarrow by gencuda. DO NOT EDIT.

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

struct Wall {
  int64 Model;
  Array<double, 3> Size;
  double Eddy;
  double Field;
  double Thickness;
  double Exponent;
  double Factor;
  bool Sample;
  bool operator==(const aerosol::Wall&) const = default;
};
static_assert(sizeof(Wall) == 80 &&
FIELD_AT(8, Size, Wall) &&
FIELD_AT(32, Eddy, Wall) &&
FIELD_AT(40, Field, Wall) &&
FIELD_AT(48, Thickness, Wall) &&
FIELD_AT(56, Exponent, Wall) &&
FIELD_AT(64, Factor, Wall) &&
FIELD_AT(72, Sample, Wall));

struct Memo {
  uint64 Key;
  double Survival;
  bool operator==(const aerosol::Memo&) const = default;
};
static_assert(sizeof(Memo) == 16 &&
FIELD_AT(8, Survival, Memo));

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

struct DepositArgs {
  aerosol::Step Step;
  Slice<aerosol::Wall> Walls;
  Slice<double> LogDiameters;
  Slice<double> Rate;
  Slice<aerosol::Memo> Memos;
  aerosol::Own Own;
  void* Loss;
};
static_assert(sizeof(DepositArgs) == 440 &&
FIELD_AT(264, Walls, DepositArgs) &&
FIELD_AT(288, LogDiameters, DepositArgs) &&
FIELD_AT(312, Rate, DepositArgs) &&
FIELD_AT(336, Memos, DepositArgs) &&
FIELD_AT(360, Own, DepositArgs) &&
FIELD_AT(432, Loss, DepositArgs));

template <class V> DEVICE void deposit(Team* t, aerosol::DepositArgs* a);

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

DEVICE uint64 hash(uint64 key, double x);

struct verdict {
  int64 cause;
  double value;
  bool operator==(const aerosol::verdict&) const = default;
};
static_assert(sizeof(verdict) == 16 &&
FIELD_AT(8, value, verdict));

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

template <class V> DEVICE void load(aerosol::Particles* p, int64 i, int64 species, V* m);

template <> DEVICE void load<Array<double, 3>>(aerosol::Particles* p, int64 i, int64 species, Array<double, 3>* m);

template <class V> DEVICE void ahead(aerosol::Particles* p, int64 i, int64 species, V* m);

template <> DEVICE void ahead<Array<double, 3>>(aerosol::Particles* p, int64 i, int64 species, Array<double, 3>* m);

struct body {
  double mass;
  double volume;
  double charge;
  bool operator==(const aerosol::body&) const = default;
};
static_assert(sizeof(body) == 24 &&
FIELD_AT(8, volume, body) &&
FIELD_AT(16, charge, body));

template <class V> DEVICE aerosol::body weigh(V* m, Slice<aerosol::Species> species);

template <> DEVICE aerosol::body weigh<Array<double, 3>>(Array<double, 3>* m, Slice<aerosol::Species> species);

DEVICE double decay(double x);

DEVICE void verdict_note(aerosol::verdict* v, int64 cause, double value);

DEVICE double caller_bounded(aerosol::caller* c, double rate);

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

}  // namespace formulas

template <class T0, class T1> struct Results_2 { T0 r0; T1 r1; };

namespace fast {

DEVICE double Log(double x);

}  // namespace fast

namespace formulas {

DEVICE double SphereVolume(double radius);

DEVICE double slipLength(double radius, formulas::Air air);

DEVICE Results_2<double, double> Shape_agglomerate(formulas::Shape s, double volume, formulas::Air air);

DEVICE double radiusOfDrag(double drag, formulas::Air air);

DEVICE formulas::Particle Shape_Particle(formulas::Shape s, double mass, double volume, double charge, formulas::Air air);

DEVICE double LayerLoss(double mass, double diffusivity, double temperature, double wall, double floor, double thickness, double exponent);

DEVICE double Shape_WallDiffusivity(formulas::Shape s, double volume, formulas::Air air);

}  // namespace formulas

namespace aerosol {

DEVICE int64 rank(Slice<double> xs, double x);

DEVICE double Interpolate(Slice<double> xs, Slice<double> ys, double x);

}  // namespace aerosol

namespace formulas {

DEVICE double Shape_MobilityRadius(formulas::Shape s, double volume, formulas::Air air);

struct Drift {
  double Diffusion;
  double Settling;
  double Electric;
  bool operator==(const formulas::Drift&) const = default;
};
static_assert(sizeof(Drift) == 24 &&
FIELD_AT(8, Settling, Drift) &&
FIELD_AT(16, Electric, Drift));

DEVICE double Particle_Diffusivity(formulas::Particle p, formulas::Air air);

DEVICE double Particle_RelaxationTime(formulas::Particle p);

DEVICE double Particle_StokesVelocity(formulas::Particle p);

DEVICE double slowing(double stokes);

DEVICE double MassConcentration(double pressure, double molarMass, double temperature);

DEVICE double Air_Density(formulas::Air a);

DEVICE double Particle_SettlingVelocity(formulas::Particle p, formulas::Air air);

DEVICE formulas::Drift NewDrift(formulas::Particle p, formulas::Air air, double eddyCoefficient, double field);

DEVICE double debyeSeries(double x);

DEVICE double Debye(double x);

DEVICE double Drift_deposition(formulas::Drift d, double z);

DEVICE double Drift_SphereLoss(formulas::Drift d, double radius);

DEVICE double Drift_BoxLoss(formulas::Drift d, double length, double width, double height);

}  // namespace formulas

namespace aerosol {

DEVICE double DepositArgs_lossRate(aerosol::DepositArgs* a, aerosol::Wall* w, aerosol::caller* user, aerosol::body x, formulas::Shape shape, formulas::Air air);

DEVICE int32 flag(bool b);

}  // namespace aerosol

namespace random {

DEVICE uint64 Stream_Bits(random::Stream s, int64 i);

DEVICE double Stream_Uniform(random::Stream s, int64 i);

}  // namespace random

namespace aerosol {

DEVICE void Particles_free(aerosol::Particles* p, int64 i, int64 species);

DEVICE void Step_fail(aerosol::Step* a, Team* t, aerosol::box* b, int64 cause, double value);

DEVICE bool Step_convict(aerosol::Step* a, Team* t, aerosol::box* b, aerosol::verdict v);

template <class V> DEVICE void sumEach(Team* t, V* x, int64 species);

template <> DEVICE void sumEach<Array<double, 3>>(Team* t, Array<double, 3>* x, int64 species);

template <> DEVICE void deposit<Array<double, 3>>(Team* t, aerosol::DepositArgs* a);

DEVICE void DepositNarrow(Team* t, aerosol::DepositArgs* a);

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

// loss.go
DEVICE uint64 hash(uint64 key, double x) {
  key = (key ^ go::cast<uint64>(x)) * 11400714819323198485ULL;
  return key ^ (key >> 32);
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

// state.go
template <> DEVICE void load<Array<double, 3>>(aerosol::Particles* p, int64 i, int64 species, Array<double, 3>* m) {
  #pragma unroll
  for (int64 s = 0; s < 3LL; s++) {
    if (s < species) {
      (*m)[s] = p->Mass[s * p->Stride + i];
    }
  }
}

// state.go
template <> DEVICE void ahead<Array<double, 3>>(aerosol::Particles* p, int64 i, int64 species, Array<double, 3>* m) {
  fast::Ahead(p->Number, i);
  #pragma unroll
  for (int64 s = 0; s < 3LL; s++) {
    if (s < species) {
      fast::Ahead(p->Mass, s * p->Stride + i);
    }
  }
}

// loss.go
template <> DEVICE aerosol::body weigh<Array<double, 3>>(Array<double, 3>* m, Slice<aerosol::Species> species) {
  aerosol::body x = {};
  #pragma unroll
  for (int64 s = 0; s < 3LL; s++) {
    if (s < species.len) {
      x.mass += (*m)[s];
      x.volume += (*m)[s] * species[s].Volume;
    }
  }
  return x;
}

// loss.go
DEVICE double decay(double x) {
  if (x > 0.0078125) {
    return ::exp(-x);
  }
  return 1.0 - x * (1.0 - x * (0.5 - x * (0.16666666666666666 - x * (0.041666666666666664 - x * (0.008333333333333333 - x * 0.001388888888888889)))));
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

// wall.go
DEVICE double LayerLoss(double mass, double diffusivity, double temperature, double wall, double floor, double thickness, double exponent) {
  double layer = thickness * fast::Exp(exponent * fast::Log(diffusivity));
  return diffusivity * (wall / layer + mass * 9.80665 * floor / (1.380649e-23 * temperature));
}

// fractal.go
DEVICE double Shape_WallDiffusivity(formulas::Shape s, double volume, formulas::Air air) {
  if (s.Dimension == 0.0) {
    s = formulas::Shape{.Dimension = 3.0, .PrimaryRadius = 1e-08, .Filling = 1.0};
  }
  auto _1 = formulas::Shape_agglomerate(s, volume, air);
  double drag = _1.r1;
  return 1.380649e-23 * air.Temperature / (0.00033552209540338993 * drag);
}

}  // namespace formulas

namespace aerosol {

// forcing.go
DEVICE int64 rank(Slice<double> xs, double x) {
  int64 lo = 0LL;
  int64 hi = xs.len;
  for (; lo < hi; ) {
    {
      int64 mid = (lo + hi) >> 1;
      if (xs[mid] <= x) {
        lo = mid + 1LL;
      } else {
        hi = mid;
      }
    }
  }
  return lo;
}

// forcing.go
DEVICE double Interpolate(Slice<double> xs, Slice<double> ys, double x) {
  int64 i = aerosol::rank(xs, x);
  if (i == 0LL || i == xs.len) {
    return ys[go::max(i - 1LL, 0LL)];
  }
  return ys[i - 1LL] + (ys[i] - ys[i - 1LL]) * ((x - xs[i - 1LL]) / (xs[i] - xs[i - 1LL]));
}

}  // namespace aerosol

namespace formulas {

// fractal.go
DEVICE double Shape_MobilityRadius(formulas::Shape s, double volume, formulas::Air air) {
  if (s.Dimension == 0.0) {
    return formulas::SphereRadius(volume);
  }
  auto _1 = formulas::Shape_agglomerate(s, volume, air);
  double drag = _1.r1;
  return formulas::radiusOfDrag(drag, air);
}

// particle.go
DEVICE double Particle_Diffusivity(formulas::Particle p, formulas::Air air) {
  return 1.380649e-23 * air.Temperature * p.Mobility;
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

// wall.go
DEVICE formulas::Drift NewDrift(formulas::Particle p, formulas::Air air, double eddyCoefficient, double field) {
  return formulas::Drift{.Diffusion = ::sqrt(eddyCoefficient * formulas::Particle_Diffusivity(p, air)), .Settling = formulas::Particle_SettlingVelocity(p, air), .Electric = ::fabs(p.Charge * field) * 1.602176634e-19 * p.Mobility};
}

// wall.go
DEVICE double debyeSeries(double x) {
  double s = x * x;
  double s2 = s * s;
  double low = (0.027777777777777776 - s * 0.0002777777777777778) + s2 * (4.72411186696901e-06 - s * 9.185773074661964e-08);
  double high = (1.8978869988971e-09 - s * 4.0647616451e-11) + s2 * (8.92169102e-13 - s * 1.99393e-14);
  return 1.0 - x / 4.0 + s * (low + s2 * s2 * high);
}

// wall.go
DEVICE double Debye(double x) {
  double a = ::fabs(x);
  if (a <= 1.0) {
    return formulas::debyeSeries(x);
  }
  double u = -fast::Log(1.0 - fast::Exp(-a));
  return (1.6449340668482264 - u * (a + formulas::debyeSeries(u))) * fast::Reciprocal(a) + (a - x) / 4.0;
}

// wall.go
DEVICE double Drift_deposition(formulas::Drift d, double z) {
  if (d.Diffusion == 0.0) {
    return go::max(z, 0.0);
  }
  double x = 1.5707963267948966 * fast::Reciprocal(d.Diffusion) * z;
  if (::fabs(x) < 0.05) {
    return 0.6366197723675814 * d.Diffusion * (1.0 + x * (0.5 + x * (0.08333333333333333 + x * x * (-0.001388888888888889 + x * x * 3.306878306878307e-05))));
  }
  return z * fast::Reciprocal(1.0 - fast::Exp(go::min(-x, 690.0)));
}

// wall.go
DEVICE double Drift_SphereLoss(formulas::Drift d, double radius) {
  if (d.Diffusion == 0.0) {
    if (d.Electric >= d.Settling) {
      return 3.0 * d.Electric / radius;
    }
    return 3.0 * (d.Electric + d.Settling) * (d.Electric + d.Settling) / (4.0 * d.Settling * radius);
  }
  double scale = 1.5707963267948966 * fast::Reciprocal(d.Diffusion);
  double x = scale * d.Settling;
  double y = scale * d.Electric;
  if (y == 0.0) {
    return (1.909859317102744 * d.Diffusion * formulas::Debye(x) + 0.75 * d.Settling) * fast::Reciprocal(radius);
  } else if (x < 0.0001 * go::max(1.0, y)) {
    return 3.0 * formulas::Drift_deposition(d, d.Electric) / radius;
  }
  return 3.0 * d.Diffusion / (3.141592653589793 * radius * x) * ((x + y) * (x + y) / 2.0 + (x + y) * formulas::Debye(x + y) + (x - y) * formulas::Debye(x - y));
}

// wall.go
DEVICE double Drift_BoxLoss(formulas::Drift d, double length, double width, double height) {
  double floor = formulas::Drift_deposition(d, d.Electric + d.Settling);
  double sides = (length + width) * fast::Reciprocal(length * width);
  if (d.Electric == 0.0) {
    return 1.2732395447351628 * d.Diffusion * sides + (2.0 * floor - d.Settling) * fast::Reciprocal(height);
  }
  return 2.0 * formulas::Drift_deposition(d, d.Electric) * sides + (floor + formulas::Drift_deposition(d, d.Electric - d.Settling)) * fast::Reciprocal(height);
}

}  // namespace formulas

namespace aerosol {

// loss.go
DEVICE double DepositArgs_lossRate(aerosol::DepositArgs* a, aerosol::Wall* w, aerosol::caller* user, aerosol::body x, formulas::Shape shape, formulas::Air air) {
  if (false) {
    return aerosol::caller_bounded(user, double{});
  }
  auto _1 = w->Model;
  if (_1 == 2LL) {
    return formulas::LayerLoss(x.mass, formulas::Shape_WallDiffusivity(shape, x.volume, air), air.Temperature, w->Size[0], w->Size[1], w->Thickness, w->Exponent);
  } else if (_1 == 3LL) {
    return w->Factor * aerosol::Interpolate(a->LogDiameters, a->Rate, fast::Log(2.0 * formulas::Shape_MobilityRadius(shape, x.volume, air)));
  }
  formulas::Drift drift = formulas::NewDrift(formulas::Shape_Particle(shape, x.mass, x.volume, x.charge, air), air, w->Eddy, w->Field);
  if (w->Model == 1LL) {
    return formulas::Drift_SphereLoss(drift, w->Size[0]);
  }
  return formulas::Drift_BoxLoss(drift, w->Size[0], w->Size[1], w->Size[2]);
}

// state.go
DEVICE int32 flag(bool b) {
  if (b) {
    return 1;
  }
  return 0;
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

// clock.go
DEVICE void Step_fail(aerosol::Step* a, Team* t, aerosol::box* b, int64 cause, double value) {
  if (t->Leader() && b->meta->Fault.Cause == 0LL) {
    b->meta->Fault = aerosol::Fault{.Cause = cause, .Box = b->meta->ID, .Step = a->State.Clock[0].Step, .Value = value};
  }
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

// state.go
template <> DEVICE void sumEach<Array<double, 3>>(Team* t, Array<double, 3>* x, int64 species) {
  for (int64 first = 0LL; first < 3LL && first < species; first += 4LL) {
    Array<double, 4> four = {};
    #pragma unroll
    for (int64 k = 0; k < 4LL; k++) {
      four[k] = (*x)[go::min(first + k, 3LL - 1LL)];
    }
    four = t->Sum4(four);
    #pragma unroll
    for (int64 k = 0; k < 4LL; k++) {
      (*x)[go::min(first + k, 3LL - 1LL)] = four[k];
    }
  }
}

// loss.go
template <> DEVICE void deposit<Array<double, 3>>(Team* t, aerosol::DepositArgs* a) {
  aerosol::box b = aerosol::Step_box(&a->Step, t->Job());
  aerosol::Wall wall = a->Walls[aerosol::own(t, a->Walls.len)];
  formulas::Shape shape = b.meta->Shape;
  int64 species = b.species.len;
  random::Stream stream = aerosol::Step_stream(&a->Step, &b, 1LL, 0LL);
  uint64 conditions = aerosol::hash(aerosol::hash(aerosol::hash(0ULL, b.air.Temperature), b.air.Pressure), b.seconds);
  Slice<aerosol::Memo> memos = a->Memos;
  if (memos.len > 0LL) {
    memos = memos.slice(t->Job() * a->Step.State.Slots);
  }
  aerosol::caller user = {};
  if (false) {
    user = aerosol::Step_caller(&a->Step, t, &b, &a->Own);
  }
  bool charged = false || wall.Field != 0.0;
  Array<double, 3> lost = {};
  auto _1 = b.Particles.Number.len;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _1; i += t->size()) {
    Array<double, 3> m = {};
    aerosol::load<Array<double, 3>>(&b.Particles, i, species, &m);
    double n = b.Particles.Number[i];
    aerosol::ahead<Array<double, 3>>(&b.Particles, i, species, &m);
    if (n == 0.0) {
      continue;
    }
    aerosol::body x = aerosol::weigh<Array<double, 3>>(&m, b.species);
    if (charged) {
      x.charge = b.Particles.Charge[i];
    }
    aerosol::Memo memo = aerosol::Memo{};
    uint64 key = 1ULL;
    if (memos.len > 0LL) {
      auto _3 = memos[i];
      auto _4 = aerosol::hash(aerosol::hash(aerosol::hash(conditions, x.mass), x.volume), x.charge) | 1ULL;
      memo = _3;
      key = _4;
    }
    if (memo.Key != key) {
      memo = aerosol::Memo{.Key = key, .Survival = aerosol::decay(aerosol::DepositArgs_lossRate(a, &wall, &user, x, shape, b.air) * b.seconds)};
      if (memos.len > 0LL) {
        memos[i] = memo;
      }
    }
    double left = n * memo.Survival;
    if (wall.Sample) {
      left = n * double(aerosol::flag(random::Stream_Uniform(stream, i) * n < left));
    }
    b.Particles.Number[i] = left;
    if (left < 1e-100) {
      aerosol::Particles_free(&b.Particles, i, species);
    }
    #pragma unroll
    for (int64 s = 0; s < 3LL; s++) {
      lost[s] += (n - left) * m[s];
    }
  }
  if (false) {
    aerosol::Step_convict(&a->Step, t, &b, user.verdict);
  }
  aerosol::sumEach<Array<double, 3>>(t, &lost, species);
  if (t->Leader()) {
    b.meta->Draws[1] += int64(aerosol::flag(wall.Sample));
    #pragma unroll
    for (int64 s = 0; s < 3LL; s++) {
      if (s < species) {
        b.gas[s].Sink += lost[s] * b.volume;
      }
    }
  }
}

// loss.go
DEVICE void DepositNarrow(Team* t, aerosol::DepositArgs* a) {
  aerosol::deposit<Array<double, 3>>(t, a);
}

}  // namespace aerosol

extern "C" __global__ void __launch_bounds__(32, 16)
aerosol_DepositNarrow(const __grid_constant__ aerosol::DepositArgs args, const Launch launch) {
  for (Team t(launch); t.working(); t.next()) {
    aerosol::DepositNarrow(&t, const_cast<aerosol::DepositArgs*>(&args));
  }
}

}  // namespace motes
