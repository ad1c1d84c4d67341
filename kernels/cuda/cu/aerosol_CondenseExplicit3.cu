// Code generated from github.com/motes/motes/kernels/aerosol.CondenseExplicit3 by gencuda. DO NOT EDIT.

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

struct Condensation {
  int64 Activity;
  bool MixedTension;
  bool Kelvin;
  bool Latent;
  bool Heating;
  double Updraft;
  double Accommodation;
  bool operator==(const aerosol::Condensation&) const = default;
};
static_assert(sizeof(Condensation) == 32 &&
FIELD_AT(8, MixedTension, Condensation) &&
FIELD_AT(9, Kelvin, Condensation) &&
FIELD_AT(10, Latent, Condensation) &&
FIELD_AT(11, Heating, Condensation) &&
FIELD_AT(16, Updraft, Condensation) &&
FIELD_AT(24, Accommodation, Condensation));

struct CondenseArgs {
  aerosol::Step Step;
  Slice<aerosol::Condensation> Options;
};
static_assert(sizeof(CondenseArgs) == 288 &&
FIELD_AT(264, Options, CondenseArgs));

template <class V> DEVICE void condenseExplicit(Team* t, aerosol::CondenseArgs* a);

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

template <class V> struct vapours;

template <> struct vapours<Array<double, 3>> {
  aerosol::Condensation Condensation;
  Slice<aerosol::Species> species;
  uint32 moving;
  formulas::Air air;
  double volume;
  double heatPath;
  Array<double, 3> gas;
  Array<double, 3> saturated;
  Array<double, 3> kelvin;
  Array<double, 3> path;
  Array<double, 3> latent;
  Array<double, 3> taken;
};
static_assert(sizeof(vapours<Array<double, 3>>) == 256 &&
FIELD_AT(32, species, vapours<Array<double, 3>>) &&
FIELD_AT(56, moving, vapours<Array<double, 3>>) &&
FIELD_AT(64, air, vapours<Array<double, 3>>) &&
FIELD_AT(96, volume, vapours<Array<double, 3>>) &&
FIELD_AT(104, heatPath, vapours<Array<double, 3>>) &&
FIELD_AT(112, gas, vapours<Array<double, 3>>) &&
FIELD_AT(136, saturated, vapours<Array<double, 3>>) &&
FIELD_AT(160, kelvin, vapours<Array<double, 3>>) &&
FIELD_AT(184, path, vapours<Array<double, 3>>) &&
FIELD_AT(208, latent, vapours<Array<double, 3>>) &&
FIELD_AT(232, taken, vapours<Array<double, 3>>));

template <class V> DEVICE aerosol::vapours<V> newVapours(aerosol::box* b, aerosol::Condensation options);

DEVICE int32 flag(bool b);

template <class V> DEVICE void vapours_refresh(aerosol::vapours<V>* c);

template <class V> DEVICE bool vapours_moves(aerosol::vapours<V>* c, int64 s);

template <> DEVICE bool vapours_moves<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, int64 s);

}  // namespace aerosol

namespace formulas {

DEVICE double WaterVapourPressure(double temperature);

DEVICE double IceVapourPressure(double temperature);

DEVICE double MassConcentration(double pressure, double molarMass, double temperature);

}  // namespace formulas

namespace aerosol {

DEVICE double Species_Saturation(aerosol::Species* s, double temperature);

}  // namespace aerosol

namespace formulas {

DEVICE double ThermalSpeed(double mass, double temperature);

DEVICE double VapourFreePath(double diffusivity, double molarMass, double temperature);

DEVICE double KelvinLength(double tension, double molarMass, double density, double temperature);

DEVICE double ThermalConductivity(double temperature);

DEVICE double LatentResistance(double latentHeat, double diffusivity, double molarMass, double temperature);

DEVICE double Air_Density(formulas::Air a);

DEVICE double HeatFreePath(formulas::Air air);

}  // namespace formulas

namespace aerosol {

template <> DEVICE void vapours_refresh<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c);

template <> DEVICE aerosol::vapours<Array<double, 3>> newVapours<Array<double, 3>>(aerosol::box* b, aerosol::Condensation options);

DEVICE int64 own(Team* t, int64 n);

DEVICE Slice<double> Step_floats(aerosol::Step* a, Team* t);

template <class V> DEVICE bool vapours_airInRange(aerosol::vapours<V>* c);

template <> DEVICE bool vapours_airInRange<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c);

template <class V> DEVICE V load(aerosol::Particles* p, int64 i, int64 species);

template <> DEVICE Array<double, 3> load<Array<double, 3>>(aerosol::Particles* p, int64 i, int64 species);

struct droplet {
  double volume;
  double moles;
  double solute;
  double tension;
  double radius;
  double inverse;
  double cooling;
  bool operator==(const aerosol::droplet&) const = default;
};
static_assert(sizeof(droplet) == 56 &&
FIELD_AT(8, moles, droplet) &&
FIELD_AT(16, solute, droplet) &&
FIELD_AT(24, tension, droplet) &&
FIELD_AT(32, radius, droplet) &&
FIELD_AT(40, inverse, droplet) &&
FIELD_AT(48, cooling, droplet));

template <class V> DEVICE void vapours_describe(aerosol::vapours<V>* c, V* m, aerosol::droplet* d);

}  // namespace aerosol

namespace formulas {

DEVICE double InverseRadius(double volume);

DEVICE double TransitionFactor(double knudsen, double accommodation);

}  // namespace formulas

namespace aerosol {

template <> DEVICE void vapours_describe<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Array<double, 3>* m, aerosol::droplet* d);

struct exchange {
  double conductance;
  double pure;
  double rest;
  double activity;
  bool operator==(const aerosol::exchange&) const = default;
};
static_assert(sizeof(exchange) == 32 &&
FIELD_AT(8, pure, exchange) &&
FIELD_AT(16, rest, exchange) &&
FIELD_AT(24, activity, exchange));

template <class V> DEVICE aerosol::exchange vapours_exchange(aerosol::vapours<V>* c, aerosol::droplet* d, int64 s, double m, double saturated);

}  // namespace aerosol

namespace formulas {

DEVICE double TransferCoefficient(double radius, double diffusivity, double transition);

DEVICE double exp(double x);

DEVICE double KelvinFactor(double curvature);

}  // namespace formulas

namespace aerosol {

template <class V> DEVICE double vapours_curvature(aerosol::vapours<V>* c, aerosol::droplet* d, int64 s);

template <> DEVICE double vapours_curvature<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, aerosol::droplet* d, int64 s);

}  // namespace aerosol

namespace formulas {

DEVICE double Activity(double own, double rest);

}  // namespace formulas

namespace aerosol {

template <> DEVICE aerosol::exchange vapours_exchange<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, aerosol::droplet* d, int64 s, double m, double saturated);

DEVICE double greater(double x, double y);

DEVICE double exchange_relaxation(aerosol::exchange e, double m, double gas, double h);

template <class V> DEVICE void store(aerosol::Particles* p, int64 i, int64 species, V* m);

template <> DEVICE void store<Array<double, 3>>(aerosol::Particles* p, int64 i, int64 species, Array<double, 3>* m);

template <class V> DEVICE void sumEach(Team* t, V* x, int64 species);

template <> DEVICE void sumEach<Array<double, 3>>(Team* t, Array<double, 3>* x, int64 species);

DEVICE void Step_fail(aerosol::Step* a, Team* t, aerosol::box* b, int64 cause, double value);

template <class V> DEVICE void vapours_settle(aerosol::vapours<V>* c, Team* t, aerosol::box* b, aerosol::Particles* from, aerosol::Particles* to, V* uptake, double h);

DEVICE double ration(Team* t, Slice<double> number, Slice<double> from, Slice<double> to, double gas);

template <class V> DEVICE bool vapours_thermal(aerosol::vapours<V>* c);

template <> DEVICE bool vapours_thermal<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c);

}  // namespace aerosol

template <class T0, class T1, class T2> struct Results_3 { T0 r0; T1 r1; T2 r2; };

namespace aerosol {

template <class V> DEVICE Results_3<double, double, double> vapours_after(aerosol::vapours<V>* c, V* uptake, double h);

template <> DEVICE Results_3<double, double, double> vapours_after<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Array<double, 3>* uptake, double h);

DEVICE void Particles_free(aerosol::Particles* p, int64 i, int64 species);

DEVICE void box_scale(aerosol::box* b, Team* t, double factor);

template <> DEVICE void vapours_settle<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Team* t, aerosol::box* b, aerosol::Particles* from, aerosol::Particles* to, Array<double, 3>* uptake, double h);

template <class V> DEVICE void vapours_finish(aerosol::vapours<V>* c, Team* t, aerosol::CondenseArgs* a, aerosol::box* b, bool emptied);

}  // namespace aerosol

template <class T0, class T1> struct Results_2 { T0 r0; T1 r1; };

namespace aerosol {

DEVICE Results_2<double, double> Particles_Size(aerosol::Particles* p, int64 i, Slice<aerosol::Species> species);

template <> DEVICE void vapours_finish<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Team* t, aerosol::CondenseArgs* a, aerosol::box* b, bool emptied);

template <> DEVICE void condenseExplicit<Array<double, 3>>(Team* t, aerosol::CondenseArgs* a);

DEVICE void CondenseExplicit3(Team* t, aerosol::CondenseArgs* a);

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
DEVICE int32 flag(bool b) {
  if (b) {
    return 1;
  }
  return 0;
}

// vapour.go
template <> DEVICE bool vapours_moves<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, int64 s) {
  return ((go::shr(c->moving, uint32(s))) & 1U) != 0U;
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

// air.go
DEVICE double MassConcentration(double pressure, double molarMass, double temperature) {
  return pressure * molarMass / (8.31446261815324 * temperature);
}

}  // namespace formulas

namespace aerosol {

// state.go
DEVICE double Species_Saturation(aerosol::Species* s, double temperature) {
  double pressure = s->VapourPressure;
  if (pressure == 0.0 && s->Phase == 1LL) {
    pressure = formulas::WaterVapourPressure(temperature);
  } else if (pressure == 0.0 && s->Phase == 2LL) {
    pressure = formulas::IceVapourPressure(temperature);
  }
  return formulas::MassConcentration(pressure, s->MolarMass, temperature);
}

}  // namespace aerosol

namespace formulas {

// air.go
DEVICE double ThermalSpeed(double mass, double temperature) {
  return ::sqrt(3.515793808398115e-23 * temperature / mass);
}

// vapour.go
DEVICE double VapourFreePath(double diffusivity, double molarMass, double temperature) {
  return 3.0 * diffusivity / formulas::ThermalSpeed(molarMass / 6.02214076e+23, temperature);
}

// vapour.go
DEVICE double KelvinLength(double tension, double molarMass, double density, double temperature) {
  return 2.0 * tension * molarMass / (8.31446261815324 * temperature * density);
}

// air.go
DEVICE double ThermalConductivity(double temperature) {
  return 0.001 * (4.39 + 0.071 * temperature);
}

// vapour.go
DEVICE double LatentResistance(double latentHeat, double diffusivity, double molarMass, double temperature) {
  return diffusivity * latentHeat / (formulas::ThermalConductivity(temperature) * temperature) * go::max(0.0, latentHeat * molarMass / (8.31446261815324 * temperature) - 1.0);
}

// air.go
DEVICE double Air_Density(formulas::Air a) {
  return formulas::MassConcentration(a.Pressure, 0.0289644, a.Temperature);
}

// vapour.go
DEVICE double HeatFreePath(formulas::Air air) {
  return formulas::VapourFreePath(formulas::ThermalConductivity(air.Temperature) / (formulas::Air_Density(air) * 1005.0), 0.0289644, air.Temperature);
}

}  // namespace formulas

namespace aerosol {

// vapour.go
template <> DEVICE void vapours_refresh<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c) {
  double temperature = c->air.Temperature;
  bool heat = false;
  #pragma unroll
  for (int64 s = 0; s < 3LL; s++) {
    if (!aerosol::vapours_moves<Array<double, 3>>(c, s)) {
      continue;
    }
    aerosol::Species* sp = &c->species[s];
    c->saturated[s] = aerosol::Species_Saturation(sp, temperature);
    c->path[s] = formulas::VapourFreePath(sp->Diffusivity, sp->MolarMass, temperature);
    if (c->Condensation.Kelvin && c->saturated[s] > 0.0) {
      c->kelvin[s] = formulas::KelvinLength(sp->Volume, sp->MolarMass, 1.0, temperature);
    }
    if (c->Condensation.Latent && c->saturated[s] > 0.0 && sp->LatentHeat > 0.0) {
      c->latent[s] = formulas::LatentResistance(sp->LatentHeat, sp->Diffusivity, sp->MolarMass, temperature);
      heat = true;
    }
  }
  if (heat) {
    c->heatPath = formulas::HeatFreePath(c->air);
  }
}

// vapour.go
template <> DEVICE aerosol::vapours<Array<double, 3>> newVapours<Array<double, 3>>(aerosol::box* b, aerosol::Condensation options) {
  aerosol::vapours<Array<double, 3>> c = {};
  auto& _1 = c.Condensation;
  auto& _2 = c.species;
  auto& _3 = c.air;
  auto& _4 = c.volume;
  auto _5 = options;
  auto _6 = b->species;
  auto _7 = b->air;
  auto _8 = b->volume;
  _1 = _5;
  _2 = _6;
  _3 = _7;
  _4 = _8;
  #pragma unroll
  for (int64 s = 0; s < 3LL; s++) {
    if (s < b->gas.len) {
      c.gas[s] = b->gas[s].Concentration;
      c.moving |= go::shl(uint32(aerosol::flag(b->gas[s].Partitions)), uint32(s));
    }
  }
  aerosol::vapours_refresh<Array<double, 3>>(&c);
  return c;
}

// state.go
DEVICE int64 own(Team* t, int64 n) {
  return go::min(t->Job(), n - 1LL);
}

// state.go
DEVICE Slice<double> Step_floats(aerosol::Step* a, Team* t) {
  return a->Floats.slice(t->Seat() * a->Need.Floats, (t->Seat() + 1LL) * a->Need.Floats);
}

// vapour.go
template <> DEVICE bool vapours_airInRange<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c) {
  return c->air.Temperature >= 100.0 && c->air.Temperature <= 3000.0;
}

// state.go
template <> DEVICE Array<double, 3> load<Array<double, 3>>(aerosol::Particles* p, int64 i, int64 species) {
  Array<double, 3> m = {};
  #pragma unroll
  for (int64 s = 0; s < 3LL; s++) {
    if (s < species) {
      m[s] = p->Mass[s * p->Stride + i];
    }
  }
  return m;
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

// vapour.go
DEVICE double TransitionFactor(double knudsen, double accommodation) {
  return 0.75 * accommodation * (1.0 + knudsen) / (knudsen * (knudsen + 1.0 + 0.283 * accommodation) + 0.75 * accommodation);
}

}  // namespace formulas

namespace aerosol {

// vapour.go
template <> DEVICE void vapours_describe<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Array<double, 3>* m, aerosol::droplet* d) {
  double volume = {};
  double moles = {};
  double solute = {};
  double tension = {};
  #pragma unroll
  for (int64 s = 0; s < 3LL; s++) {
    if (s < c->species.len) {
      aerosol::Species* sp = &c->species[s];
      volume += (*m)[s] * sp->Volume;
      moles += (*m)[s] * sp->Moles;
      solute += (*m)[s] * sp->Solute;
      if (c->Condensation.MixedTension) {
        tension += (*m)[s] * sp->Volume * sp->Tension;
      }
    }
  }
  {
    auto& _2 = d->volume;
    auto& _3 = d->moles;
    auto& _4 = d->solute;
    auto _5 = volume;
    auto _6 = moles;
    auto _7 = solute;
    _2 = _5;
    _3 = _6;
    _4 = _7;
    if (volume == 0.0) {
      return;
    }
  }
  d->inverse = formulas::InverseRadius(d->volume);
  d->radius = 0.238732414637843 * d->volume * d->inverse * d->inverse;
  if (c->Condensation.MixedTension) {
    d->tension = tension / volume;
  }
  if (c->heatPath != 0.0) {
    d->cooling = 1.0 / formulas::TransitionFactor(c->heatPath * d->inverse, 1.0);
  }
}

}  // namespace aerosol

namespace formulas {

// vapour.go
DEVICE double TransferCoefficient(double radius, double diffusivity, double transition) {
  return 12.566370614359172 * radius * diffusivity * transition;
}

// exp.go
DEVICE double exp(double x) {
  if (x < -700.0) {
    x = -700.0;
  }
  double rounded = x * 1.4426950408889634 + 6.755399441055744e+15;
  double k = rounded - 6.755399441055744e+15;
  double r = x - k * 0.6931471803691238 - k * 1.9082149292705877e-10;
  double r2 = r * r;
  double r4 = r2 * r2;
  double low = (0.5 + r * 0.16666666666666666) + r2 * (0.041666666666666664 + r * 0.008333333333333333);
  double middle = (0.001388888888888889 + r * 0.0001984126984126984) + r2 * (2.48015873015873e-05 + r * 2.7557319223985893e-06);
  double high = (2.755731922398589e-07 + r * 2.505210838544172e-08) + r2 * 2.08767569878681e-09;
  return go::cast<double>(go::cast<uint64>(1.0 + (r + r2 * (low + r4 * (middle + r4 * high)))) + (go::cast<uint64>(rounded) << 52));
}

// vapour.go
DEVICE double KelvinFactor(double curvature) {
  if (curvature > 100.0) {
    curvature = 100.0;
  }
  return formulas::exp(curvature);
}

}  // namespace formulas

namespace aerosol {

// vapour.go
template <> DEVICE double vapours_curvature<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, aerosol::droplet* d, int64 s) {
  double tension = c->species[s].Tension;
  if (c->Condensation.MixedTension) {
    tension = d->tension;
  }
  return c->kelvin[s] * tension * d->inverse;
}

}  // namespace aerosol

namespace formulas {

// vapour.go
DEVICE double Activity(double own, double rest) {
  if (own == 0.0) {
    return 0.0;
  }
  return own / (own + rest);
}

}  // namespace formulas

namespace aerosol {

// vapour.go
template <> DEVICE aerosol::exchange vapours_exchange<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, aerosol::droplet* d, int64 s, double m, double saturated) {
  aerosol::exchange e = {};
  aerosol::Species* sp = &c->species[s];
  double transition = formulas::TransitionFactor(c->path[s] * d->inverse, sp->Accommodation * c->Condensation.Accommodation);
  e.conductance = formulas::TransferCoefficient(d->radius, sp->Diffusivity, transition);
  if (saturated == 0.0) {
    return e;
  }
  e.pure = saturated * formulas::KelvinFactor(aerosol::vapours_curvature<Array<double, 3>>(c, d, s));
  if (c->Condensation.Activity == 0LL && sp->Phase != 0LL) {
    e.rest = d->solute / sp->Volume;
  } else if (c->Condensation.Activity != 2LL) {
    e.rest = ::fabs(d->moles - m * sp->Moles) * sp->MolarMass;
  }
  e.activity = formulas::Activity(m, e.rest);
  if (c->latent[s] != 0.0) {
    e.conductance /= 1.0 + c->latent[s] * e.activity * e.pure * transition * d->cooling;
  }
  return e;
}

// coagulation.go
DEVICE double greater(double x, double y) {
  return go::cast<double>(go::max(go::cast<uint64>(x), go::cast<uint64>(y)));
}

// explicit.go
DEVICE double exchange_relaxation(aerosol::exchange e, double m, double gas, double h) {
  double pull = e.conductance * e.pure * (1.0 - e.activity);
  double held = m + e.rest;
  if (held == 0.0 && gas > 0.0 && e.pure > gas) {
    return 1.7976931348623157e+308;
  } else if (held == 0.0 || h * pull < held) {
    return 0.0;
  }
  return pull / held;
}

// state.go
template <> DEVICE void store<Array<double, 3>>(aerosol::Particles* p, int64 i, int64 species, Array<double, 3>* m) {
  #pragma unroll
  for (int64 s = 0; s < 3LL; s++) {
    if (s < species) {
      p->Mass[s * p->Stride + i] = (*m)[s];
    }
  }
}

// state.go
template <> DEVICE void sumEach<Array<double, 3>>(Team* t, Array<double, 3>* x, int64 species) {
  #pragma unroll
  for (int64 s = 0; s < 3LL; s++) {
    if (s < species) {
      (*x)[s] = t->Sum((*x)[s]);
    }
  }
}

// clock.go
DEVICE void Step_fail(aerosol::Step* a, Team* t, aerosol::box* b, int64 cause, double value) {
  if (t->Leader() && b->meta->Fault.Cause == 0LL) {
    b->meta->Fault = aerosol::Fault{.Cause = cause, .Box = b->meta->ID, .Step = a->State.Clock[0].Step, .Value = value};
  }
}

// vapour.go
DEVICE double ration(Team* t, Slice<double> number, Slice<double> from, Slice<double> to, double gas) {
  double demand = {};
  double release = {};
  double uptake = {};
  auto _1 = number.len;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _1; i += t->size()) {
    if (number[i] != 0.0) {
      demand += number[i] * go::max(to[i] - from[i], 0.0);
      release += number[i] * go::max(from[i] - to[i], 0.0);
    }
  }
  demand = t->Sum(demand);
  double share = go::min(1.0, (gas + t->Sum(release)) / demand);
  auto _3 = number.len;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _3; i += t->size()) {
    if (number[i] != 0.0) {
      to[i] = go::min(to[i], from[i] + share * go::max(to[i] - from[i], 0.0));
      uptake += number[i] * (to[i] - from[i]);
    }
  }
  return t->Sum(uptake);
}

// vapour.go
template <> DEVICE bool vapours_thermal<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c) {
  return c->Condensation.Heating || c->Condensation.Updraft != 0.0;
}

// vapour.go
template <> DEVICE Results_3<double, double, double> vapours_after<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Array<double, 3>* uptake, double h) {
  double temperature = {};
  double pressure = {};
  double expansion = {};
  double work = 9.80665 * c->Condensation.Updraft * h;
  double heat = 0.0;
  #pragma unroll
  for (int64 s = 0; s < 3LL; s++) {
    if (c->Condensation.Heating && aerosol::vapours_moves<Array<double, 3>>(c, s)) {
      heat += c->species[s].LatentHeat * (*uptake)[s];
    }
  }
  temperature = c->air.Temperature + (heat / formulas::Air_Density(c->air) - work) / 1005.0;
  pressure = c->air.Pressure * ::exp(-0.006967233200799068 * work / (temperature + c->air.Temperature));
  return Results_3<double, double, double>{temperature, pressure, temperature * c->air.Pressure / (c->air.Temperature * pressure)};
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
DEVICE void box_scale(aerosol::box* b, Team* t, double factor) {
  auto _1 = b->Particles.Number.len;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _1; i += t->size()) {
    double n = b->Particles.Number[i];
    b->Particles.Number[i] = n * factor;
    if (n != 0.0 && n * factor < 1e-100) {
      aerosol::Particles_free(&b->Particles, i, b->species.len);
    }
  }
}

// vapour.go
template <> DEVICE void vapours_settle<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Team* t, aerosol::box* b, aerosol::Particles* from, aerosol::Particles* to, Array<double, 3>* uptake, double h) {
  #pragma unroll
  for (int64 s = 0; s < 3LL; s++) {
    if (aerosol::vapours_moves<Array<double, 3>>(c, s) && (*uptake)[s] > c->gas[s]) {
      (*uptake)[s] = aerosol::ration(t, b->Particles.Number, from->Mass.slice(s * from->Stride), to->Mass.slice(s * to->Stride), c->gas[s]);
    }
    c->gas[s] = go::max(0.0, c->gas[s] - (*uptake)[s]);
    c->taken[s] += (*uptake)[s] * c->volume;
  }
  if (!aerosol::vapours_thermal<Array<double, 3>>(c)) {
    return;
  }
  auto _2 = aerosol::vapours_after<Array<double, 3>>(c, uptake, h);
  double temperature = _2.r0;
  double pressure = _2.r1;
  double expansion = _2.r2;
  double thinning = c->volume / (c->volume * expansion);
  auto& _3 = c->air;
  auto& _4 = c->volume;
  auto _5 = formulas::NewAir(temperature, pressure);
  auto _6 = c->volume * expansion;
  _3 = _5;
  _4 = _6;
  aerosol::box_scale(b, t, thinning);
  #pragma unroll
  for (int64 s = 0; s < 3LL; s++) {
    c->gas[s] *= thinning;
  }
  aerosol::vapours_refresh<Array<double, 3>>(c);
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

// vapour.go
template <> DEVICE void vapours_finish<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Team* t, aerosol::CondenseArgs* a, aerosol::box* b, bool emptied) {
  if (t->MaxInt32(aerosol::flag(emptied)) != 0) {
    auto _1 = b->Particles.Number.len;
    #pragma unroll 1
    for (int64 i = t->rank(); i < _1; i += t->size()) {
      {
        auto _3 = aerosol::Particles_Size(&b->Particles, i, b->species);
        double mass = _3.r0;
        if (mass == 0.0) {
          aerosol::Particles_free(&b->Particles, i, b->species.len);
        }
      }
    }
  }
  if (!aerosol::vapours_airInRange<Array<double, 3>>(c)) {
    aerosol::Step_fail(&a->Step, t, b, 4LL, c->air.Temperature);
    return;
  }
  if (!t->Leader()) {
    return;
  }
  auto& _4 = b->meta->Temperature;
  auto& _5 = b->meta->Pressure;
  auto& _6 = b->meta->Volume;
  auto _7 = c->air.Temperature;
  auto _8 = c->air.Pressure;
  auto _9 = c->volume;
  _4 = _7;
  _5 = _8;
  _6 = _9;
  #pragma unroll
  for (int64 s = 0; s < 3LL; s++) {
    if (s < b->gas.len) {
      auto& _11 = b->gas[s].Concentration;
      auto& _12 = b->gas[s].Transfer;
      auto _13 = c->gas[s];
      auto _14 = c->taken[s];
      _11 = _13;
      _12 = _14;
    }
  }
}

// explicit.go
template <> DEVICE void condenseExplicit<Array<double, 3>>(Team* t, aerosol::CondenseArgs* a) {
  aerosol::box b = aerosol::Step_box(&a->Step, t->Job());
  aerosol::vapours<Array<double, 3>> c = aerosol::newVapours<Array<double, 3>>(&b, a->Options[aerosol::own(t, a->Options.len)]);
  aerosol::Particles from = b.Particles;
  aerosol::Particles to = aerosol::Particles{.Mass = aerosol::Step_floats(&a->Step, t), .Stride = a->Step.State.Slots};
  double h = b.seconds / 4.0;
  int64 species = b.species.len;
  bool emptied = false;
  for (int64 part = 0LL; part < 4LL && aerosol::vapours_airInRange<Array<double, 3>>(&c); ++part) {
    Array<double, 3> uptake = {};
    Array<double, 3> sink = {};
    double fastest = 0.0;
    auto _1 = b.Particles.Number.len;
    #pragma unroll 1
    for (int64 i = t->rank(); i < _1; i += t->size()) {
      double n = b.Particles.Number[i];
      Array<double, 3> m = aerosol::load<Array<double, 3>>(&from, i, species);
      if (n == 0.0) {
        continue;
      }
      aerosol::droplet d = {};
      aerosol::vapours_describe<Array<double, 3>>(&c, &m, &d);
      #pragma unroll
      for (int64 s = 0; s < 3LL; s++) {
        if (!aerosol::vapours_moves<Array<double, 3>>(&c, s) || d.volume == 0.0) {
          continue;
        }
        aerosol::exchange e = aerosol::vapours_exchange<Array<double, 3>>(&c, &d, s, m[s], c.saturated[s]);
        if (part == 0LL) {
          sink[s] += n * e.conductance;
          fastest = aerosol::greater(fastest, aerosol::exchange_relaxation(e, m[s], c.gas[s], h));
        }
        double next = m[s] + h * e.conductance * (c.gas[s] - e.activity * e.pure);
        if (next < 0.0) {
          auto _4 = 0.0;
          auto _5 = true;
          next = _4;
          emptied = _5;
        }
        uptake[s] += n * (next - m[s]);
        m[s] = next;
      }
      aerosol::store<Array<double, 3>>(&to, i, species, &m);
    }
    if (part == 0LL) {
      aerosol::sumEach<Array<double, 3>>(t, &sink, species);
      #pragma unroll
      for (int64 s = 0; s < 3LL; s++) {
        fastest = go::max(fastest, sink[s]);
      }
      {
        fastest = t->Max(fastest);
        if (!(h * fastest < 2.0)) {
          aerosol::Step_fail(&a->Step, t, &b, 2LL, 8.0 / fastest);
          return;
        }
      }
    }
    aerosol::sumEach<Array<double, 3>>(t, &uptake, species);
    aerosol::vapours_settle<Array<double, 3>>(&c, t, &b, &from, &to, &uptake, h);
    auto _7 = to;
    auto _8 = from;
    from = _7;
    to = _8;
  }
  aerosol::vapours_finish<Array<double, 3>>(&c, t, a, &b, emptied);
}

// explicit.go
DEVICE void CondenseExplicit3(Team* t, aerosol::CondenseArgs* a) {
  aerosol::condenseExplicit<Array<double, 3>>(t, a);
}

}  // namespace aerosol

extern "C" __global__ void __launch_bounds__(256)
aerosol_CondenseExplicit3(const __grid_constant__ aerosol::CondenseArgs args, const Launch launch) {
  for (Team t(launch); t.working(); t.next()) {
    aerosol::CondenseExplicit3(&t, const_cast<aerosol::CondenseArgs*>(&args));
  }
}

}  // namespace motes
