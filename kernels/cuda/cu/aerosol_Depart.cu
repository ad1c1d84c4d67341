// Code generated from github.com/motes/motes/kernels/aerosol.Depart by gencuda. DO NOT EDIT.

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

struct Resampling {
  double Tolerance;
  double MinScale;
  double MinVolume;
  bool operator==(const aerosol::Resampling&) const = default;
};
static_assert(sizeof(Resampling) == 24 &&
FIELD_AT(8, MinScale, Resampling) &&
FIELD_AT(16, MinVolume, Resampling));

struct Departure {
  int64 Slots;
  double Diffusivity;
  double Settling;
  bool operator==(const aerosol::Departure&) const = default;
};
static_assert(sizeof(Departure) == 24 &&
FIELD_AT(8, Diffusivity, Departure) &&
FIELD_AT(16, Settling, Departure));

struct CarryParticlesArgs {
  aerosol::Step Step;
  aerosol::Map Map;
  aerosol::Resampling Resampling;
  int64 Room;
  aerosol::Particles Before;
  Slice<aerosol::Departure> Departures;
  Slice<double> Diffusivity;
  Slice<double> Settling;
};
static_assert(sizeof(CarryParticlesArgs) == 544 &&
FIELD_AT(264, Map, CarryParticlesArgs) &&
FIELD_AT(360, Resampling, CarryParticlesArgs) &&
FIELD_AT(384, Room, CarryParticlesArgs) &&
FIELD_AT(392, Before, CarryParticlesArgs) &&
FIELD_AT(472, Departures, CarryParticlesArgs) &&
FIELD_AT(496, Diffusivity, CarryParticlesArgs) &&
FIELD_AT(520, Settling, CarryParticlesArgs));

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

}  // namespace aerosol

template <class T0, class T1> struct Results_2 { T0 r0; T1 r1; };

namespace aerosol {

DEVICE Results_2<double, double> Particles_Size(aerosol::Particles* p, int64 i, Slice<aerosol::Species> species);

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

namespace fast {

DEVICE double Log(double x);

}  // namespace fast

namespace formulas {

DEVICE double SphereVolume(double radius);

DEVICE double slipLength(double radius, formulas::Air air);

DEVICE Results_2<double, double> Shape_agglomerate(formulas::Shape s, double volume, formulas::Air air);

DEVICE double radiusOfDrag(double drag, formulas::Air air);

DEVICE formulas::Particle Shape_Particle(formulas::Shape s, double mass, double volume, double charge, formulas::Air air);

DEVICE double Particle_Diffusivity(formulas::Particle p, formulas::Air air);

DEVICE double Particle_RelaxationTime(formulas::Particle p);

DEVICE double Particle_StokesVelocity(formulas::Particle p);

DEVICE double slowing(double stokes);

DEVICE double MassConcentration(double pressure, double molarMass, double temperature);

DEVICE double Air_Density(formulas::Air a);

DEVICE double Particle_SettlingVelocity(formulas::Particle p, formulas::Air air);

}  // namespace formulas

namespace aerosol {

DEVICE void Depart(Team* t, aerosol::CarryParticlesArgs* a);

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

}  // namespace formulas

namespace aerosol {

// transport.go
DEVICE void Depart(Team* t, aerosol::CarryParticlesArgs* a) {
  aerosol::box b = aerosol::Step_box(&a->Step, t->Job());
  int64 first = t->Job() * a->Step.State.Slots;
  formulas::Shape shape = b.meta->Shape;
  int32 last = -1;
  aerosol::Departure d = {};
  auto _1 = a->Step.State.Slots;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _1; i += t->size()) {
    aerosol::Particles_set(&a->Before, first + i, b.Particles.Number[i], &b.Particles, i, b.species.len);
    if (b.Particles.Number[i] == 0.0) {
      continue;
    }
    {
      last = int32(i);
      if (a->Settling.len > 0LL) {
        auto _3 = aerosol::Particles_Size(&b.Particles, i, b.species);
        double mass = _3.r0;
        double volume = _3.r1;
        formulas::Particle p = formulas::Shape_Particle(shape, mass, volume, 0.0, b.air);
        double diffusivity = formulas::Particle_Diffusivity(p, b.air);
        double settling = formulas::Particle_SettlingVelocity(p, b.air);
        auto& _4 = a->Diffusivity[first + i];
        auto& _5 = a->Settling[first + i];
        auto _6 = diffusivity;
        auto _7 = settling;
        _4 = _6;
        _5 = _7;
        auto& _8 = d.Diffusivity;
        auto& _9 = d.Settling;
        auto _10 = go::max(d.Diffusivity, diffusivity);
        auto _11 = go::max(d.Settling, settling);
        _8 = _10;
        _9 = _11;
      }
    }
  }
  {
    d = ([&] {
      auto&& _12 = int64(t->MaxInt32(last)) + 1LL;
      auto&& _13 = t->Max(d.Diffusivity);
      auto&& _14 = t->Max(d.Settling);
      return aerosol::Departure{.Slots = _12, .Diffusivity = _13, .Settling = _14};
    }());
    if (t->Leader()) {
      auto& _15 = a->Departures[t->Job()];
      auto _16 = d;
      _15 = _16;
    }
  }
}

}  // namespace aerosol

extern "C" __global__ void __launch_bounds__(128)
aerosol_Depart(const __grid_constant__ aerosol::CarryParticlesArgs args, const Launch launch) {
  for (Team t(launch); t.working(); t.next()) {
    aerosol::Depart(&t, const_cast<aerosol::CarryParticlesArgs*>(&args));
  }
}

}  // namespace motes
