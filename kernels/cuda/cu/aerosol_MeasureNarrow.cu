// Code generated from github.com/motes/motes/kernels/aerosol.MeasureNarrow by gencuda. DO NOT EDIT.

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

struct Totals {
  double Number;
  double Log;
  double LogSquare;
  double Surface;
  double Volume;
  double Mass;
  double PM1;
  double PM25;
  double Entropy;
  double Charge;
  int64 Active;
  aerosol::Box Box;
  bool operator==(const aerosol::Totals&) const = default;
};
static_assert(sizeof(Totals) == 216 &&
FIELD_AT(8, Log, Totals) &&
FIELD_AT(16, LogSquare, Totals) &&
FIELD_AT(24, Surface, Totals) &&
FIELD_AT(32, Volume, Totals) &&
FIELD_AT(40, Mass, Totals) &&
FIELD_AT(48, PM1, Totals) &&
FIELD_AT(56, PM25, Totals) &&
FIELD_AT(64, Entropy, Totals) &&
FIELD_AT(72, Charge, Totals) &&
FIELD_AT(80, Active, Totals) &&
FIELD_AT(88, Box, Totals));

struct Budget {
  aerosol::Gas Gas;
  double Condensed;
  bool operator==(const aerosol::Budget&) const = default;
};
static_assert(sizeof(Budget) == 64 &&
FIELD_AT(56, Condensed, Budget));

struct MeasureArgs {
  aerosol::Step Step;
  Slice<aerosol::Totals> Totals;
  Slice<aerosol::Budget> Budgets;
};
static_assert(sizeof(MeasureArgs) == 312 &&
FIELD_AT(264, Totals, MeasureArgs) &&
FIELD_AT(288, Budgets, MeasureArgs));

template <class V> DEVICE void measure(Team* t, aerosol::MeasureArgs* a);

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

}  // namespace aerosol

namespace formulas {

DEVICE double SphereVolume(double radius);

}  // namespace formulas

namespace fast {

DEVICE double Exp(double x);

}  // namespace fast

namespace formulas {

DEVICE double SlipCorrection(double radius, double meanFreePath);

DEVICE double Mobility(double radius, formulas::Air air);

}  // namespace formulas

namespace aerosol {

DEVICE double waterRelaxation(double diameter, formulas::Air air);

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

}  // namespace aerosol

namespace formulas {

DEVICE double InverseRadius(double volume);

DEVICE double SphereRadius(double volume);

}  // namespace formulas

template <class T0, class T1> struct Results_2 { T0 r0; T1 r1; };

namespace fast {

DEVICE double Log(double x);

}  // namespace fast

namespace formulas {

DEVICE double slipLength(double radius, formulas::Air air);

DEVICE Results_2<double, double> Shape_agglomerate(formulas::Shape s, double volume, formulas::Air air);

DEVICE double radiusOfDrag(double drag, formulas::Air air);

DEVICE double Shape_MobilityRadius(formulas::Shape s, double volume, formulas::Air air);

}  // namespace formulas

namespace aerosol {

template <class V> DEVICE double entropy(V* m, double mass);

}  // namespace aerosol

namespace formulas {

DEVICE double Entropy(double x);

}  // namespace formulas

namespace aerosol {

template <> DEVICE double entropy<Array<double, 3>>(Array<double, 3>* m, double mass);

DEVICE int32 flag(bool b);

template <class V> DEVICE void sumEach(Team* t, V* x, int64 species);

template <> DEVICE void sumEach<Array<double, 3>>(Team* t, Array<double, 3>* x, int64 species);

template <class V> DEVICE double total(V* m);

template <> DEVICE double total<Array<double, 3>>(Array<double, 3>* m);

template <> DEVICE void measure<Array<double, 3>>(Team* t, aerosol::MeasureArgs* a);

DEVICE void MeasureNarrow(Team* t, aerosol::MeasureArgs* a);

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

}  // namespace aerosol

namespace formulas {

// particle.go
DEVICE double SphereVolume(double radius) {
  return 4.188790204786391 * radius * radius * radius;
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

}  // namespace formulas

namespace aerosol {

// diagnostics.go
DEVICE double waterRelaxation(double diameter, formulas::Air air) {
  return 1000.0 * formulas::SphereVolume(diameter / 2.0) * formulas::Mobility(diameter / 2.0, air);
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
DEVICE double Shape_MobilityRadius(formulas::Shape s, double volume, formulas::Air air) {
  if (s.Dimension == 0.0) {
    return formulas::SphereRadius(volume);
  }
  auto _1 = formulas::Shape_agglomerate(s, volume, air);
  double drag = _1.r1;
  return formulas::radiusOfDrag(drag, air);
}

// particle.go
DEVICE double Entropy(double x) {
  if (x <= 0.0 || x >= 1.0) {
    return 0.0;
  }
  return -x * fast::Log(x);
}

}  // namespace formulas

namespace aerosol {

// diagnostics.go
template <> DEVICE double entropy<Array<double, 3>>(Array<double, 3>* m, double mass) {
  double h = {};
  #pragma unroll
  for (int64 s = 0; s < 3LL; s++) {
    if ((*m)[s] < mass) {
      h += formulas::Entropy((*m)[s] * fast::Reciprocal(mass));
    }
  }
  return h;
}

// state.go
DEVICE int32 flag(bool b) {
  if (b) {
    return 1;
  }
  return 0;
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

// growth.go
template <> DEVICE double total<Array<double, 3>>(Array<double, 3>* m) {
  double sum = {};
  #pragma unroll
  for (int64 s = 0; s < 3LL; s++) {
    sum += (*m)[s];
  }
  return sum;
}

// diagnostics.go
template <> DEVICE void measure<Array<double, 3>>(Team* t, aerosol::MeasureArgs* a) {
  aerosol::box b = aerosol::Step_box(&a->Step, t->Job());
  formulas::Shape shape = b.meta->Shape;
  int64 species = b.species.len;
  double fine = aerosol::waterRelaxation(1e-06, b.air);
  double coarse = aerosol::waterRelaxation(2.5e-06, b.air);
  aerosol::Totals x = {};
  Array<double, 3> condensed = {};
  auto _1 = b.Particles.Number.len;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _1; i += t->size()) {
    Array<double, 3> m = {};
    aerosol::load<Array<double, 3>>(&b.Particles, i, species, &m);
    double n = b.Particles.Number[i];
    double charge = b.Particles.Charge[i];
    aerosol::ahead<Array<double, 3>>(&b.Particles, i, species, &m);
    fast::Ahead(b.Particles.Charge, i);
    {
      fast::Reread();
      if (n == 0.0) {
        continue;
      }
    }
    aerosol::body p = aerosol::weigh<Array<double, 3>>(&m, b.species);
    double radius = formulas::Shape_MobilityRadius(shape, p.volume, b.air);
    double log = fast::Log(2e+07 * radius);
    ++x.Active;
    auto& _3 = x.Number;
    auto& _4 = x.Log;
    auto& _5 = x.LogSquare;
    auto _6 = x.Number + n;
    auto _7 = x.Log + n * log;
    auto _8 = x.LogSquare + n * log * log;
    _3 = _6;
    _4 = _7;
    _5 = _8;
    auto& _9 = x.Surface;
    auto& _10 = x.Volume;
    auto& _11 = x.Charge;
    auto _12 = x.Surface + n * 4.0 * 3.141592653589793 * radius * radius;
    auto _13 = x.Volume + n * p.volume;
    auto _14 = x.Charge + n * charge;
    _9 = _12;
    _10 = _13;
    _11 = _14;
    x.Entropy += n * p.mass * aerosol::entropy<Array<double, 3>>(&m, p.mass);
    double relaxation = p.mass * formulas::Mobility(radius, b.air);
    x.PM1 += n * p.mass * double(aerosol::flag(relaxation <= fine));
    x.PM25 += n * p.mass * double(aerosol::flag(relaxation <= coarse));
    #pragma unroll
    for (int64 s = 0; s < 3LL; s++) {
      condensed[s] += n * m[s];
    }
  }
  aerosol::sumEach<Array<double, 3>>(t, &condensed, species);
  Array<double, 4> p = t->Sum4(Array<double, 4>{{x.Number, x.Log, x.LogSquare, x.Surface}});
  Array<double, 4> q = t->Sum4(Array<double, 4>{{x.Volume, x.PM1, x.PM25, x.Entropy}});
  Array<double, 4> r = t->Sum4(Array<double, 4>{{x.Charge, double(x.Active)}});
  x = aerosol::Totals{.Number = p[0], .Log = p[1], .LogSquare = p[2], .Surface = p[3], .Volume = q[0], .Mass = aerosol::total<Array<double, 3>>(&condensed), .PM1 = q[1], .PM25 = q[2], .Entropy = q[3], .Charge = r[0], .Active = int64(r[1])};
  if (!t->Leader()) {
    return;
  }
  x.Box = *b.meta;
  auto& _16 = a->Totals[t->Job()];
  auto _17 = x;
  _16 = _17;
  #pragma unroll
  for (int64 s = 0; s < 3LL; s++) {
    if (s < species) {
      auto& _19 = a->Budgets[t->Job() * species + s];
      auto _20 = aerosol::Budget{.Gas = b.gas[s], .Condensed = condensed[s]};
      _19 = _20;
    }
  }
}

// diagnostics.go
DEVICE void MeasureNarrow(Team* t, aerosol::MeasureArgs* a) {
  aerosol::measure<Array<double, 3>>(t, a);
}

}  // namespace aerosol

extern "C" __global__ void __launch_bounds__(32, 16)
aerosol_MeasureNarrow(const __grid_constant__ aerosol::MeasureArgs args, const Launch launch) {
  for (Team t(launch); t.working(); t.next()) {
    aerosol::MeasureNarrow(&t, const_cast<aerosol::MeasureArgs*>(&args));
  }
}

}  // namespace motes
