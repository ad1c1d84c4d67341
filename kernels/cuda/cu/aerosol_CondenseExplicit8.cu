// Code generated from github.com/motes/motes/kernels/aerosol.CondenseExplicit8 by gencuda. DO NOT EDIT.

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

struct Condensation {
  int64 Activity;
  bool PureSolutes;
  bool MixedTension;
  bool Kelvin;
  bool Latent;
  bool Heating;
  double Updraft;
  double Accommodation;
  bool operator==(const aerosol::Condensation&) const = default;
};
static_assert(sizeof(Condensation) == 32 &&
FIELD_AT(8, PureSolutes, Condensation) &&
FIELD_AT(9, MixedTension, Condensation) &&
FIELD_AT(10, Kelvin, Condensation) &&
FIELD_AT(11, Latent, Condensation) &&
FIELD_AT(12, Heating, Condensation) &&
FIELD_AT(16, Updraft, Condensation) &&
FIELD_AT(24, Accommodation, Condensation));

struct Vapour {
  aerosol::Species Species;
  double Saturated;
  double Kelvin;
  double Path;
  double HeatPath;
  double Latent;
  double PerSolute;
  double PerMole;
};
static_assert(sizeof(Vapour) == 152 &&
FIELD_AT(96, Saturated, Vapour) &&
FIELD_AT(104, Kelvin, Vapour) &&
FIELD_AT(112, Path, Vapour) &&
FIELD_AT(120, HeatPath, Vapour) &&
FIELD_AT(128, Latent, Vapour) &&
FIELD_AT(136, PerSolute, Vapour) &&
FIELD_AT(144, PerMole, Vapour));

struct CondenseArgs {
  aerosol::Step Step;
  Slice<aerosol::Condensation> Options;
  Slice<aerosol::Gas> Before;
  Slice<uint32> Held;
  Slice<aerosol::Vapour> Vapours;
};
static_assert(sizeof(CondenseArgs) == 360 &&
FIELD_AT(264, Options, CondenseArgs) &&
FIELD_AT(288, Before, CondenseArgs) &&
FIELD_AT(312, Held, CondenseArgs) &&
FIELD_AT(336, Vapours, CondenseArgs));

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

struct verdict {
  int64 cause;
  double value;
  bool operator==(const aerosol::verdict&) const = default;
};
static_assert(sizeof(verdict) == 16 &&
FIELD_AT(8, value, verdict));

template <> struct vapours<Array<double, 8>> {
  aerosol::Condensation Condensation;
  Slice<aerosol::Vapour> species;
  uint32 moving;
  uint32 held;
  bool heat;
  formulas::Air air;
  double volume;
  Array<double, 8> gas;
  Array<double, 8> source;
  Array<double, 8> taken;
  aerosol::verdict verdict;
};
static_assert(sizeof(vapours<Array<double, 8>>) == 320 &&
FIELD_AT(32, species, vapours<Array<double, 8>>) &&
FIELD_AT(56, moving, vapours<Array<double, 8>>) &&
FIELD_AT(60, held, vapours<Array<double, 8>>) &&
FIELD_AT(64, heat, vapours<Array<double, 8>>) &&
FIELD_AT(72, air, vapours<Array<double, 8>>) &&
FIELD_AT(104, volume, vapours<Array<double, 8>>) &&
FIELD_AT(112, gas, vapours<Array<double, 8>>) &&
FIELD_AT(176, source, vapours<Array<double, 8>>) &&
FIELD_AT(240, taken, vapours<Array<double, 8>>) &&
FIELD_AT(304, verdict, vapours<Array<double, 8>>));

template <class V> DEVICE aerosol::vapours<V> newVapours(Team* t, aerosol::CondenseArgs* a, aerosol::box* b);

DEVICE int64 own(Team* t, int64 n);

DEVICE int32 flag(bool b);

template <class V> DEVICE void vapours_refresh(aerosol::vapours<V>* c, Team* t, aerosol::box* b);

}  // namespace aerosol

namespace formulas {

DEVICE double ThermalSpeed(double mass, double temperature);

DEVICE double VapourFreePath(double diffusivity, double molarMass, double temperature);

DEVICE double ThermalConductivity(double temperature);

DEVICE double MassConcentration(double pressure, double molarMass, double temperature);

DEVICE double Air_Density(formulas::Air a);

DEVICE double HeatFreePath(formulas::Air air);

DEVICE double WaterVapourPressure(double temperature);

DEVICE double IceVapourPressure(double temperature);

}  // namespace formulas

namespace aerosol {

DEVICE double Species_Pressure(aerosol::Species* s, double temperature);

DEVICE void verdict_note(aerosol::verdict* v, int64 cause, double value);

DEVICE double verdict_saturation(aerosol::verdict* v, aerosol::Species* s, double temperature);

}  // namespace aerosol

namespace formulas {

DEVICE double KelvinLength(double tension, double molarMass, double density, double temperature);

DEVICE double LatentResistance(double latentHeat, double diffusivity, double molarMass, double temperature);

}  // namespace formulas

namespace aerosol {

template <> DEVICE void vapours_refresh<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Team* t, aerosol::box* b);

template <> DEVICE aerosol::vapours<Array<double, 8>> newVapours<Array<double, 8>>(Team* t, aerosol::CondenseArgs* a, aerosol::box* b);

DEVICE Slice<double> Step_floats(aerosol::Step* a, Team* t);

template <class V> DEVICE bool vapours_airInRange(aerosol::vapours<V>* c);

template <> DEVICE bool vapours_airInRange<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c);

template <class V> DEVICE void load(aerosol::Particles* p, int64 i, int64 species, V* m);

template <> DEVICE void load<Array<double, 8>>(aerosol::Particles* p, int64 i, int64 species, Array<double, 8>* m);

struct droplet {
  double volume;
  double moles;
  double solute;
  double radius;
  double inverse;
  double curvature;
  double cooling;
  bool operator==(const aerosol::droplet&) const = default;
};
static_assert(sizeof(droplet) == 56 &&
FIELD_AT(8, moles, droplet) &&
FIELD_AT(16, solute, droplet) &&
FIELD_AT(24, radius, droplet) &&
FIELD_AT(32, inverse, droplet) &&
FIELD_AT(40, curvature, droplet) &&
FIELD_AT(48, cooling, droplet));

template <class V> DEVICE void vapours_describe(aerosol::vapours<V>* c, V* m, aerosol::droplet* d);

}  // namespace aerosol

namespace formulas {

DEVICE double InverseRadius(double volume);

DEVICE double TransitionFactor(double knudsen, double accommodation);

}  // namespace formulas

namespace aerosol {

template <> DEVICE void vapours_describe<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Array<double, 8>* m, aerosol::droplet* d);

template <class V> DEVICE bool vapours_moves(aerosol::vapours<V>* c, int64 s);

template <> DEVICE bool vapours_moves<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, int64 s);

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

}  // namespace aerosol

namespace formulas {

DEVICE double TransferCoefficient(double radius, double diffusivity, double transition);

DEVICE double exp(double x);

DEVICE double KelvinFactor(double curvature);

DEVICE double Activity(double own, double rest);

DEVICE double LatentFactor(double resistance, double heatTransition);

}  // namespace formulas

namespace aerosol {

DEVICE aerosol::exchange Vapour_exchange(aerosol::Vapour* v, aerosol::droplet* d, double m, double saturated);

DEVICE double greater(double x, double y);

DEVICE double exchange_relaxation(aerosol::exchange e, double m, double gas, double h);

template <class V> DEVICE void store(aerosol::Particles* p, int64 i, int64 species, V* m);

template <> DEVICE void store<Array<double, 8>>(aerosol::Particles* p, int64 i, int64 species, Array<double, 8>* m);

template <class V> DEVICE void sumEach(Team* t, V* x, int64 species);

template <> DEVICE void sumEach<Array<double, 8>>(Team* t, Array<double, 8>* x, int64 species);

DEVICE void Step_fail(aerosol::Step* a, Team* t, aerosol::box* b, int64 cause, double value);

template <class V> DEVICE void vapours_settle(aerosol::vapours<V>* c, Team* t, aerosol::box* b, aerosol::Particles* from, aerosol::Particles* to, V* uptake, double h);

template <class V> DEVICE double vapours_supply(aerosol::vapours<V>* c, int64 s, double h);

template <class V> DEVICE bool vapours_holds(aerosol::vapours<V>* c, int64 s);

template <> DEVICE bool vapours_holds<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, int64 s);

template <> DEVICE double vapours_supply<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, int64 s, double h);

DEVICE double ration(Team* t, Slice<double> number, Slice<double> from, Slice<double> to, double gas);

template <class V> DEVICE bool vapours_thermal(aerosol::vapours<V>* c);

template <> DEVICE bool vapours_thermal<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c);

}  // namespace aerosol

template <class T0, class T1, class T2> struct Results_3 { T0 r0; T1 r1; T2 r2; };

namespace aerosol {

template <class V> DEVICE Results_3<double, double, double> vapours_after(aerosol::vapours<V>* c, V* uptake, double h);

template <> DEVICE Results_3<double, double, double> vapours_after<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Array<double, 8>* uptake, double h);

DEVICE void Particles_free(aerosol::Particles* p, int64 i, int64 species);

DEVICE void box_scale(aerosol::box* b, Team* t, double factor);

template <> DEVICE void vapours_settle<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Team* t, aerosol::box* b, aerosol::Particles* from, aerosol::Particles* to, Array<double, 8>* uptake, double h);

template <class V> DEVICE void vapours_finish(aerosol::vapours<V>* c, Team* t, aerosol::CondenseArgs* a, aerosol::box* b, bool emptied);

DEVICE bool Step_convict(aerosol::Step* a, Team* t, aerosol::box* b, aerosol::verdict v);

}  // namespace aerosol

template <class T0, class T1> struct Results_2 { T0 r0; T1 r1; };

namespace aerosol {

DEVICE Results_2<double, double> Particles_Size(aerosol::Particles* p, int64 i, Slice<aerosol::Species> species);

DEVICE void Gas_Book(aerosol::Gas* g, double change);

template <> DEVICE void vapours_finish<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Team* t, aerosol::CondenseArgs* a, aerosol::box* b, bool emptied);

template <> DEVICE void condenseExplicit<Array<double, 8>>(Team* t, aerosol::CondenseArgs* a);

DEVICE void CondenseExplicit8(Team* t, aerosol::CondenseArgs* a);

}  // namespace aerosol

}  // namespace motes

#include "formulas/formulas.cuh"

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

// state.go
DEVICE int32 flag(bool b) {
  if (b) {
    return 1;
  }
  return 0;
}

}  // namespace aerosol

namespace formulas {

// air.go
DEVICE double ThermalSpeed(double mass, double temperature) {
  return ::sqrt(3.515793808398115e-23 * temperature * formulas::reciprocal(mass));
}

// vapour.go
DEVICE double VapourFreePath(double diffusivity, double molarMass, double temperature) {
  return 3.0 * diffusivity / formulas::ThermalSpeed(molarMass / 6.02214076e+23, temperature);
}

// air.go
DEVICE double ThermalConductivity(double temperature) {
  return 0.001 * (4.39 + 0.071 * temperature);
}

// air.go
DEVICE double MassConcentration(double pressure, double molarMass, double temperature) {
  return pressure * molarMass / (8.31446261815324 * temperature);
}

// air.go
DEVICE double Air_Density(formulas::Air a) {
  return formulas::MassConcentration(a.Pressure, 0.0289644, a.Temperature);
}

// vapour.go
DEVICE double HeatFreePath(formulas::Air air) {
  return formulas::VapourFreePath(formulas::ThermalConductivity(air.Temperature) / (formulas::Air_Density(air) * 1005.0), 0.0289644, air.Temperature);
}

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

// own.go
DEVICE double verdict_saturation(aerosol::verdict* v, aerosol::Species* s, double temperature) {
  double pressure = aerosol::Species_Pressure(s, temperature);
  if (false && !(pressure >= 0.0 && pressure <= 1e+40)) {
    aerosol::verdict_note(v, 256LL + int64(s->Law - 1LL) * 5LL + 0LL, pressure);
    return 0.0;
  }
  return formulas::MassConcentration(pressure, s->MolarMass, temperature);
}

}  // namespace aerosol

namespace formulas {

// vapour.go
DEVICE double KelvinLength(double tension, double molarMass, double density, double temperature) {
  return 2.0 * tension * molarMass / (8.31446261815324 * temperature * density);
}

// vapour.go
DEVICE double LatentResistance(double latentHeat, double diffusivity, double molarMass, double temperature) {
  return diffusivity * latentHeat / (formulas::ThermalConductivity(temperature) * temperature) * go::max(0.0, latentHeat * molarMass / (8.31446261815324 * temperature) - 1.0);
}

}  // namespace formulas

namespace aerosol {

// vapour.go
template <> DEVICE void vapours_refresh<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Team* t, aerosol::box* b) {
  double temperature = c->air.Temperature;
  auto _1 = c->species.len;
  #pragma unroll 1
  for (int64 s = t->rank(); s < _1; s += t->size()) {
    aerosol::Vapour v = aerosol::Vapour{.Species = b->species[s], .HeatPath = formulas::HeatFreePath(c->air)};
    v.Species.Accommodation *= c->Condensation.Accommodation;
    v.Saturated = aerosol::verdict_saturation(&c->verdict, &v.Species, temperature);
    v.Path = formulas::VapourFreePath(v.Species.Diffusivity, v.Species.MolarMass, temperature);
    v.Kelvin = double(aerosol::flag(c->Condensation.Kelvin)) * formulas::KelvinLength(v.Species.Volume, v.Species.MolarMass, 1.0, temperature);
    v.Latent = double(aerosol::flag(c->Condensation.Latent)) * formulas::LatentResistance(v.Species.LatentHeat, v.Species.Diffusivity, v.Species.MolarMass, temperature);
    if (!c->Condensation.MixedTension) {
      v.Kelvin *= v.Species.Tension;
    }
    if (c->Condensation.Activity == 0LL && v.Species.Phase != 0LL) {
      v.PerSolute = 1.0 / v.Species.Volume;
    } else if (c->Condensation.Activity != 2LL && (v.Species.Phase != 0LL || !c->Condensation.PureSolutes)) {
      v.PerMole = v.Species.MolarMass;
    }
    c->species[s] = v;
  }
  t->Barrier();
}

// vapour.go
template <> DEVICE aerosol::vapours<Array<double, 8>> newVapours<Array<double, 8>>(Team* t, aerosol::CondenseArgs* a, aerosol::box* b) {
  aerosol::vapours<Array<double, 8>> c = {};
  int64 n = b->species.len;
  auto& _1 = c.Condensation;
  auto& _2 = c.species;
  auto& _3 = c.air;
  auto& _4 = c.volume;
  auto _5 = a->Options[aerosol::own(t, a->Options.len)];
  auto _6 = a->Vapours.slice(t->Seat() * n).slice(0, n);
  auto _7 = b->air;
  auto _8 = b->volume;
  _1 = _5;
  _2 = _6;
  _3 = _7;
  _4 = _8;
  #pragma unroll
  for (int64 s = 0; s < 8LL; s++) {
    if (s < n) {
      c.gas[s] = b->gas[s].Concentration;
      c.moving |= go::shl(uint32(aerosol::flag(b->gas[s].Partitions)), uint32(s));
      c.heat = c.heat || c.Condensation.Latent && b->gas[s].Partitions && b->species[s].LatentHeat > 0.0;
    }
  }
  if (a->Held.len > 0LL) {
    c.held = a->Held[aerosol::own(t, a->Held.len)];
  }
  aerosol::vapours_refresh<Array<double, 8>>(&c, t, b);
  return c;
}

// state.go
DEVICE Slice<double> Step_floats(aerosol::Step* a, Team* t) {
  return a->Floats.slice(t->Seat() * a->Need.Floats, (t->Seat() + 1LL) * a->Need.Floats);
}

// vapour.go
template <> DEVICE bool vapours_airInRange<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c) {
  return c->air.Temperature >= 100.0 && c->air.Temperature <= 3000.0;
}

// state.go
template <> DEVICE void load<Array<double, 8>>(aerosol::Particles* p, int64 i, int64 species, Array<double, 8>* m) {
  #pragma unroll
  for (int64 s = 0; s < 8LL; s++) {
    if (s < species) {
      (*m)[s] = p->Mass[s * p->Stride + i];
    }
  }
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
  return 0.75 * accommodation * (1.0 + knudsen) * formulas::reciprocal(knudsen * (knudsen + 1.0 + 0.283 * accommodation) + 0.75 * accommodation);
}

}  // namespace formulas

namespace aerosol {

// vapour.go
template <> DEVICE void vapours_describe<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Array<double, 8>* m, aerosol::droplet* d) {
  double volume = {};
  double moles = {};
  double solute = {};
  #pragma unroll
  for (int64 s = 0; s < 8LL; s++) {
    if (s < c->species.len) {
      aerosol::Vapour* v = &c->species[s];
      auto _2 = volume + (*m)[s] * v->Species.Volume;
      auto _3 = moles + (*m)[s] * v->Species.Moles;
      auto _4 = solute + (*m)[s] * v->Species.Solute;
      volume = _2;
      moles = _3;
      solute = _4;
    }
  }
  {
    auto& _5 = d->volume;
    auto& _6 = d->moles;
    auto& _7 = d->solute;
    auto _8 = volume;
    auto _9 = moles;
    auto _10 = solute;
    _5 = _8;
    _6 = _9;
    _7 = _10;
    if (volume == 0.0) {
      return;
    }
  }
  double inverse = formulas::InverseRadius(volume);
  auto& _11 = d->radius;
  auto& _12 = d->inverse;
  auto& _13 = d->curvature;
  auto& _14 = d->cooling;
  auto _15 = 0.238732414637843 * volume * inverse * inverse;
  auto _16 = inverse;
  auto _17 = inverse;
  auto _18 = 1.0;
  _11 = _15;
  _12 = _16;
  _13 = _17;
  _14 = _18;
  if (c->heat) {
    d->cooling = formulas::TransitionFactor(c->species[0].HeatPath * inverse, 1.0);
  }
  if (c->Condensation.MixedTension) {
    double tension = 0.0;
    #pragma unroll
    for (int64 s = 0; s < 8LL; s++) {
      if (s < c->species.len) {
        tension += (*m)[s] * c->species[s].Species.Volume * c->species[s].Species.Tension;
      }
    }
    d->curvature *= tension / volume;
  }
}

// vapour.go
template <> DEVICE bool vapours_moves<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, int64 s) {
  return ((go::shr(c->moving, (uint32(s) & 31U))) & 1U) != 0U;
}

}  // namespace aerosol

namespace formulas {

// vapour.go
DEVICE double TransferCoefficient(double radius, double diffusivity, double transition) {
  return 12.566370614359172 * radius * diffusivity * transition;
}

// exp.go
DEVICE double exp(double x) {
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

// vapour.go
DEVICE double KelvinFactor(double curvature) {
  if (curvature > 100.0) {
    curvature = 100.0;
  }
  return formulas::exp(curvature);
}

// vapour.go
DEVICE double Activity(double own, double rest) {
  return own * formulas::reciprocal(own + rest + 1e-300);
}

// vapour.go
DEVICE double LatentFactor(double resistance, double heatTransition) {
  return heatTransition * formulas::reciprocal(heatTransition + resistance);
}

}  // namespace formulas

namespace aerosol {

// vapour.go
DEVICE aerosol::exchange Vapour_exchange(aerosol::Vapour* v, aerosol::droplet* d, double m, double saturated) {
  aerosol::exchange e = {};
  double transition = formulas::TransitionFactor(v->Path * d->inverse, v->Species.Accommodation);
  e.conductance = formulas::TransferCoefficient(d->radius, v->Species.Diffusivity, transition);
  if (saturated == 0.0) {
    return e;
  }
  e.pure = saturated * formulas::KelvinFactor(v->Kelvin * d->curvature);
  e.rest = d->solute * v->PerSolute + ::fabs(d->moles - m * v->Species.Moles) * v->PerMole;
  e.activity = formulas::Activity(m, e.rest);
  if (v->Latent != 0.0) {
    e.conductance *= formulas::LatentFactor(v->Latent * e.activity * e.pure * transition, d->cooling);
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
template <> DEVICE void store<Array<double, 8>>(aerosol::Particles* p, int64 i, int64 species, Array<double, 8>* m) {
  #pragma unroll
  for (int64 s = 0; s < 8LL; s++) {
    if (s < species) {
      p->Mass[s * p->Stride + i] = (*m)[s];
    }
  }
}

// state.go
template <> DEVICE void sumEach<Array<double, 8>>(Team* t, Array<double, 8>* x, int64 species) {
  for (int64 first = 0LL; first < 8LL && first < species; first += 4LL) {
    Array<double, 4> four = {};
    #pragma unroll
    for (int64 k = 0; k < 4LL; k++) {
      four[k] = (*x)[go::min(first + k, 8LL - 1LL)];
    }
    four = t->Sum4(four);
    #pragma unroll
    for (int64 k = 0; k < 4LL; k++) {
      (*x)[go::min(first + k, 8LL - 1LL)] = four[k];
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
template <> DEVICE bool vapours_holds<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, int64 s) {
  return ((go::shr(c->held, (uint32(s) & 31U))) & 1U) != 0U;
}

// vapour.go
template <> DEVICE double vapours_supply<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, int64 s, double h) {
  if (aerosol::vapours_holds<Array<double, 8>>(c, s)) {
    return 1.7976931348623157e+308;
  }
  return c->gas[s] + c->source[s] * h;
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
template <> DEVICE bool vapours_thermal<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c) {
  return c->Condensation.Heating || c->Condensation.Updraft != 0.0;
}

// vapour.go
template <> DEVICE Results_3<double, double, double> vapours_after<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Array<double, 8>* uptake, double h) {
  double temperature = {};
  double pressure = {};
  double expansion = {};
  double work = 9.80665 * c->Condensation.Updraft * h;
  double heat = 0.0;
  #pragma unroll
  for (int64 s = 0; s < 8LL; s++) {
    if (c->Condensation.Heating && aerosol::vapours_moves<Array<double, 8>>(c, s)) {
      heat += c->species[s].Species.LatentHeat * (*uptake)[s];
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
  Slice<double> number = b->Particles.Number;
  uint64 limit = go::cast<uint64>(1e-100 / factor) - 1ULL;
  auto _1 = number.len;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _1; i += t->size()) {
    double n = number[i];
    number[i] = n * factor;
    if (go::cast<uint64>(n) - 1ULL < limit) {
      aerosol::Particles_free(&b->Particles, i, b->species.len);
    }
  }
}

// vapour.go
template <> DEVICE void vapours_settle<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Team* t, aerosol::box* b, aerosol::Particles* from, aerosol::Particles* to, Array<double, 8>* uptake, double h) {
  #pragma unroll
  for (int64 s = 0; s < 8LL; s++) {
    double supply = aerosol::vapours_supply<Array<double, 8>>(c, s, h);
    if (aerosol::vapours_moves<Array<double, 8>>(c, s) && (*uptake)[s] > supply) {
      (*uptake)[s] = aerosol::ration(t, b->Particles.Number, from->Mass.slice(s * from->Stride), to->Mass.slice(s * to->Stride), supply);
    }
    if (!aerosol::vapours_holds<Array<double, 8>>(c, s)) {
      c->gas[s] = go::max(0.0, supply - (*uptake)[s]);
    }
    c->taken[s] += (*uptake)[s] * c->volume;
  }
  if (!aerosol::vapours_thermal<Array<double, 8>>(c)) {
    return;
  }
  auto _2 = aerosol::vapours_after<Array<double, 8>>(c, uptake, h);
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
  for (int64 s = 0; s < 8LL; s++) {
    c->gas[s] *= thinning;
  }
  t->Barrier();
  aerosol::vapours_refresh<Array<double, 8>>(c, t, b);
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

// forcing.go
DEVICE void Gas_Book(aerosol::Gas* g, double change) {
  g->Source += go::max(change, 0.0);
  g->Sink += go::max(-change, 0.0);
}

// vapour.go
template <> DEVICE void vapours_finish<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Team* t, aerosol::CondenseArgs* a, aerosol::box* b, bool emptied) {
  if (false && aerosol::Step_convict(&a->Step, t, b, c->verdict)) {
    return;
  }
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
  if (!aerosol::vapours_airInRange<Array<double, 8>>(c)) {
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
  for (int64 s = 0; s < 8LL; s++) {
    if (s < b->gas.len) {
      auto& _11 = b->gas[s].Concentration;
      auto& _12 = b->gas[s].Transfer;
      auto _13 = c->gas[s];
      auto _14 = c->taken[s];
      _11 = _13;
      _12 = _14;
      if (aerosol::vapours_holds<Array<double, 8>>(c, s)) {
        aerosol::Gas_Book(&b->gas[s], c->taken[s]);
      }
    }
  }
}

// explicit.go
template <> DEVICE void condenseExplicit<Array<double, 8>>(Team* t, aerosol::CondenseArgs* a) {
  aerosol::box b = aerosol::Step_box(&a->Step, t->Job());
  aerosol::vapours<Array<double, 8>> c = aerosol::newVapours<Array<double, 8>>(t, a, &b);
  aerosol::Particles from = b.Particles;
  aerosol::Particles to = aerosol::Particles{.Mass = aerosol::Step_floats(&a->Step, t), .Stride = a->Step.State.Slots};
  double h = b.seconds / 4.0;
  int64 species = b.species.len;
  bool emptied = false;
  for (int64 part = 0LL; part < 4LL && aerosol::vapours_airInRange<Array<double, 8>>(&c); ++part) {
    Array<double, 8> uptake = {};
    Array<double, 8> sink = {};
    double fastest = 0.0;
    auto _1 = b.Particles.Number.len;
    #pragma unroll 1
    for (int64 i = t->rank(); i < _1; i += t->size()) {
      Array<double, 8> m = {};
      aerosol::load<Array<double, 8>>(&from, i, species, &m);
      double n = b.Particles.Number[i];
      if (n == 0.0) {
        continue;
      }
      aerosol::droplet d = {};
      aerosol::vapours_describe<Array<double, 8>>(&c, &m, &d);
      #pragma unroll
      for (int64 s = 0; s < 8LL; s++) {
        if (!aerosol::vapours_moves<Array<double, 8>>(&c, s) || d.volume == 0.0) {
          continue;
        }
        aerosol::exchange e = aerosol::Vapour_exchange(&c.species[s], &d, m[s], c.species[s].Saturated);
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
      aerosol::store<Array<double, 8>>(&to, i, species, &m);
    }
    if (part == 0LL) {
      aerosol::sumEach<Array<double, 8>>(t, &sink, species);
      #pragma unroll
      for (int64 s = 0; s < 8LL; s++) {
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
    aerosol::sumEach<Array<double, 8>>(t, &uptake, species);
    aerosol::vapours_settle<Array<double, 8>>(&c, t, &b, &from, &to, &uptake, h);
    auto _7 = to;
    auto _8 = from;
    from = _7;
    to = _8;
  }
  aerosol::vapours_finish<Array<double, 8>>(&c, t, a, &b, emptied);
}

// explicit.go
DEVICE void CondenseExplicit8(Team* t, aerosol::CondenseArgs* a) {
  aerosol::condenseExplicit<Array<double, 8>>(t, a);
}

}  // namespace aerosol

extern "C" __global__ void __launch_bounds__(256, 2)
aerosol_CondenseExplicit8(const __grid_constant__ aerosol::CondenseArgs args, const Launch launch) {
  for (Team t(launch); t.working(); t.next()) {
    aerosol::CondenseExplicit8(&t, const_cast<aerosol::CondenseArgs*>(&args));
  }
}

}  // namespace motes
