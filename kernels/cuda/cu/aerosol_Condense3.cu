// Code generated from github.com/motes/motes/kernels/aerosol.Condense3 by gencuda. DO NOT EDIT.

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

template <class V> DEVICE void condense(Team* t, aerosol::CondenseArgs* a);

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

template <> struct vapours<Array<double, 3>> {
  aerosol::Condensation Condensation;
  Slice<aerosol::Vapour> species;
  uint32 moving;
  uint32 held;
  bool heat;
  formulas::Air air;
  double volume;
  Array<double, 3> gas;
  Array<double, 3> source;
  Array<double, 3> taken;
  aerosol::verdict verdict;
};
static_assert(sizeof(vapours<Array<double, 3>>) == 200 &&
FIELD_AT(32, species, vapours<Array<double, 3>>) &&
FIELD_AT(56, moving, vapours<Array<double, 3>>) &&
FIELD_AT(60, held, vapours<Array<double, 3>>) &&
FIELD_AT(64, heat, vapours<Array<double, 3>>) &&
FIELD_AT(72, air, vapours<Array<double, 3>>) &&
FIELD_AT(104, volume, vapours<Array<double, 3>>) &&
FIELD_AT(112, gas, vapours<Array<double, 3>>) &&
FIELD_AT(136, source, vapours<Array<double, 3>>) &&
FIELD_AT(160, taken, vapours<Array<double, 3>>) &&
FIELD_AT(184, verdict, vapours<Array<double, 3>>));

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

template <> DEVICE void vapours_refresh<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Team* t, aerosol::box* b);

template <> DEVICE aerosol::vapours<Array<double, 3>> newVapours<Array<double, 3>>(Team* t, aerosol::CondenseArgs* a, aerosol::box* b);

DEVICE Slice<double> Step_floats(aerosol::Step* a, Team* t);

template <class V> DEVICE bool vapours_moves(aerosol::vapours<V>* c, int64 s);

template <> DEVICE bool vapours_moves<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, int64 s);

template <class V> DEVICE bool vapours_holds(aerosol::vapours<V>* c, int64 s);

template <> DEVICE bool vapours_holds<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, int64 s);

template <class V> DEVICE bool vapours_airInRange(aerosol::vapours<V>* c);

template <> DEVICE bool vapours_airInRange<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c);

DEVICE void Step_fail(aerosol::Step* a, Team* t, aerosol::box* b, int64 cause, double value);

template <class V> DEVICE double vapours_supply(aerosol::vapours<V>* c, int64 s, double h);

template <> DEVICE double vapours_supply<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, int64 s, double h);

template <class V> DEVICE double vapours_attempt(aerosol::vapours<V>* c, Team* t, aerosol::box* b, aerosol::Particles* trial, double h, V* uptake);

template <class V> struct ramp;

template <> struct ramp<Array<double, 3>> {
  Array<double, 3> gas;
  Array<double, 3> gasChange;
  Array<double, 3> saturated;
  Array<double, 3> saturatedChange;
  bool operator==(const aerosol::ramp<Array<double, 3>>&) const = default;
};
static_assert(sizeof(ramp<Array<double, 3>>) == 96 &&
FIELD_AT(24, gasChange, ramp<Array<double, 3>>) &&
FIELD_AT(48, saturated, ramp<Array<double, 3>>) &&
FIELD_AT(72, saturatedChange, ramp<Array<double, 3>>));

template <class V> DEVICE aerosol::ramp<V> vapours_ramp(aerosol::vapours<V>* c, V* uptake, V* late, double h);

template <class V> DEVICE bool vapours_thermal(aerosol::vapours<V>* c);

template <> DEVICE bool vapours_thermal<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c);

}  // namespace aerosol

template <class T0, class T1, class T2> struct Results_3 { T0 r0; T1 r1; T2 r2; };

namespace aerosol {

template <class V> DEVICE Results_3<double, double, double> vapours_after(aerosol::vapours<V>* c, V* uptake, double h);

template <> DEVICE Results_3<double, double, double> vapours_after<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Array<double, 3>* uptake, double h);

template <> DEVICE aerosol::ramp<Array<double, 3>> vapours_ramp<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Array<double, 3>* uptake, Array<double, 3>* late, double h);

template <class V> struct sweep;

template <> struct sweep<Array<double, 3>> {
  Array<double, 3> uptake;
  Array<double, 3> traffic;
  Array<double, 3> sink;
  Array<double, 3> buffer;
  Array<double, 3> bend;
  bool operator==(const aerosol::sweep<Array<double, 3>>&) const = default;
};
static_assert(sizeof(sweep<Array<double, 3>>) == 120 &&
FIELD_AT(24, traffic, sweep<Array<double, 3>>) &&
FIELD_AT(48, sink, sweep<Array<double, 3>>) &&
FIELD_AT(72, buffer, sweep<Array<double, 3>>) &&
FIELD_AT(96, bend, sweep<Array<double, 3>>));

}  // namespace aerosol

template <class T0, class T1> struct Results_2 { T0 r0; T1 r1; };

namespace aerosol {

template <class V> DEVICE Results_2<aerosol::sweep<V>, bool> vapours_sweep(aerosol::vapours<V>* c, Team* t, aerosol::box* b, aerosol::Particles* trial, double h, aerosol::ramp<V>* gas);

template <class V> DEVICE void load(aerosol::Particles* p, int64 i, int64 species, V* m);

template <> DEVICE void load<Array<double, 3>>(aerosol::Particles* p, int64 i, int64 species, Array<double, 3>* m);

template <class V> struct response;

template <> struct response<Array<double, 3>> {
  Array<double, 3> gain;
  Array<double, 3> swept;
  Array<double, 3> mean;
  bool operator==(const aerosol::response<Array<double, 3>>&) const = default;
};
static_assert(sizeof(response<Array<double, 3>>) == 72 &&
FIELD_AT(24, swept, response<Array<double, 3>>) &&
FIELD_AT(48, mean, response<Array<double, 3>>));

template <class V> DEVICE bool vapours_glide(aerosol::vapours<V>* c, V* m, V* start, double seconds, aerosol::ramp<V>* gas, aerosol::response<V>* r);

template <class V> DEVICE void assign(V* to, V* from);

template <> DEVICE void assign<Array<double, 3>>(Array<double, 3>* to, Array<double, 3>* from);

template <class V> DEVICE double total(V* m);

template <> DEVICE double total<Array<double, 3>>(Array<double, 3>* m);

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

template <> DEVICE bool vapours_glide<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Array<double, 3>* m, Array<double, 3>* start, double seconds, aerosol::ramp<Array<double, 3>>* gas, aerosol::response<Array<double, 3>>* r);

template <class V> DEVICE bool vapours_grow(aerosol::vapours<V>* c, V* m, V* start, double seconds, aerosol::ramp<V>* gas, aerosol::response<V>* r);

template <class V> struct stage;

template <> struct stage<Array<double, 3>> {
  Array<double, 3> damping;
  Array<double, 3> swept;
  Array<double, 3> memory;
  bool operator==(const aerosol::stage<Array<double, 3>>&) const = default;
};
static_assert(sizeof(stage<Array<double, 3>>) == 72 &&
FIELD_AT(24, swept, stage<Array<double, 3>>) &&
FIELD_AT(48, memory, stage<Array<double, 3>>));

template <class V> DEVICE bool vapours_relax(aerosol::vapours<V>* c, V* m, V* base, double h, double at, double floor, aerosol::ramp<V>* gas, aerosol::stage<V>* st);

DEVICE Results_2<double, double> dissolved(double supply, double loss, double rest);

DEVICE double greater(double x, double y);

template <> DEVICE bool vapours_relax<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Array<double, 3>* m, Array<double, 3>* base, double h, double at, double floor, aerosol::ramp<Array<double, 3>>* gas, aerosol::stage<Array<double, 3>>* st);

DEVICE double resize(double excess);

template <> DEVICE bool vapours_grow<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Array<double, 3>* m, Array<double, 3>* start, double seconds, aerosol::ramp<Array<double, 3>>* gas, aerosol::response<Array<double, 3>>* r);

template <class V> DEVICE void store(aerosol::Particles* p, int64 i, int64 species, V* m);

template <> DEVICE void store<Array<double, 3>>(aerosol::Particles* p, int64 i, int64 species, Array<double, 3>* m);

template <class V> DEVICE void sumEach(Team* t, V* x, int64 species);

template <> DEVICE void sumEach<Array<double, 3>>(Team* t, Array<double, 3>* x, int64 species);

template <> DEVICE Results_2<aerosol::sweep<Array<double, 3>>, bool> vapours_sweep<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Team* t, aerosol::box* b, aerosol::Particles* trial, double h, aerosol::ramp<Array<double, 3>>* gas);

template <class V> DEVICE Results_2<double, double> vapours_coupling(aerosol::vapours<V>* c, int64 s);

template <> DEVICE Results_2<double, double> vapours_coupling<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, int64 s);

DEVICE double lateness(double z);

template <> DEVICE double vapours_attempt<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Team* t, aerosol::box* b, aerosol::Particles* trial, double h, Array<double, 3>* uptake);

template <class V> DEVICE void vapours_settle(aerosol::vapours<V>* c, Team* t, aerosol::box* b, aerosol::Particles* from, aerosol::Particles* to, V* uptake, double h);

DEVICE double ration(Team* t, Slice<double> number, Slice<double> from, Slice<double> to, double gas);

DEVICE void Particles_free(aerosol::Particles* p, int64 i, int64 species);

DEVICE void box_scale(aerosol::box* b, Team* t, double factor);

template <> DEVICE void vapours_settle<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Team* t, aerosol::box* b, aerosol::Particles* from, aerosol::Particles* to, Array<double, 3>* uptake, double h);

template <class V> DEVICE void vapours_finish(aerosol::vapours<V>* c, Team* t, aerosol::CondenseArgs* a, aerosol::box* b, bool emptied);

DEVICE bool Step_convict(aerosol::Step* a, Team* t, aerosol::box* b, aerosol::verdict v);

DEVICE Results_2<double, double> Particles_Size(aerosol::Particles* p, int64 i, Slice<aerosol::Species> species);

DEVICE void Gas_Book(aerosol::Gas* g, double change);

template <> DEVICE void vapours_finish<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Team* t, aerosol::CondenseArgs* a, aerosol::box* b, bool emptied);

template <> DEVICE void condense<Array<double, 3>>(Team* t, aerosol::CondenseArgs* a);

DEVICE void Condense3(Team* t, aerosol::CondenseArgs* a);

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
template <> DEVICE void vapours_refresh<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Team* t, aerosol::box* b) {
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
template <> DEVICE aerosol::vapours<Array<double, 3>> newVapours<Array<double, 3>>(Team* t, aerosol::CondenseArgs* a, aerosol::box* b) {
  aerosol::vapours<Array<double, 3>> c = {};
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
  for (int64 s = 0; s < 3LL; s++) {
    if (s < n) {
      c.gas[s] = b->gas[s].Concentration;
      c.moving |= go::shl(uint32(aerosol::flag(b->gas[s].Partitions)), uint32(s));
      c.heat = c.heat || c.Condensation.Latent && b->gas[s].Partitions && b->species[s].LatentHeat > 0.0;
    }
  }
  if (a->Held.len > 0LL) {
    c.held = a->Held[aerosol::own(t, a->Held.len)];
  }
  aerosol::vapours_refresh<Array<double, 3>>(&c, t, b);
  return c;
}

// state.go
DEVICE Slice<double> Step_floats(aerosol::Step* a, Team* t) {
  return a->Floats.slice(t->Seat() * a->Need.Floats, (t->Seat() + 1LL) * a->Need.Floats);
}

// vapour.go
template <> DEVICE bool vapours_moves<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, int64 s) {
  return ((go::shr(c->moving, (uint32(s) & 31U))) & 1U) != 0U;
}

// vapour.go
template <> DEVICE bool vapours_holds<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, int64 s) {
  return ((go::shr(c->held, (uint32(s) & 31U))) & 1U) != 0U;
}

// vapour.go
template <> DEVICE bool vapours_airInRange<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c) {
  return c->air.Temperature >= 100.0 && c->air.Temperature <= 3000.0;
}

// clock.go
DEVICE void Step_fail(aerosol::Step* a, Team* t, aerosol::box* b, int64 cause, double value) {
  if (t->Leader() && b->meta->Fault.Cause == 0LL) {
    b->meta->Fault = aerosol::Fault{.Cause = cause, .Box = b->meta->ID, .Step = a->State.Clock[0].Step, .Value = value};
  }
}

// vapour.go
template <> DEVICE double vapours_supply<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, int64 s, double h) {
  if (aerosol::vapours_holds<Array<double, 3>>(c, s)) {
    return 1.7976931348623157e+308;
  }
  return c->gas[s] + c->source[s] * h;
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
      heat += c->species[s].Species.LatentHeat * (*uptake)[s];
    }
  }
  temperature = c->air.Temperature + (heat / formulas::Air_Density(c->air) - work) / 1005.0;
  pressure = c->air.Pressure * ::exp(-0.006967233200799068 * work / (temperature + c->air.Temperature));
  return Results_3<double, double, double>{temperature, pressure, temperature * c->air.Pressure / (c->air.Temperature * pressure)};
}

// implicit.go
template <> DEVICE aerosol::ramp<Array<double, 3>> vapours_ramp<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Array<double, 3>* uptake, Array<double, 3>* late, double h) {
  aerosol::ramp<Array<double, 3>> r = {};
  double temperature = {};
  double expansion = {};
  if (aerosol::vapours_thermal<Array<double, 3>>(c)) {
    auto _1 = aerosol::vapours_after<Array<double, 3>>(c, uptake, h);
    temperature = _1.r0;
    expansion = _1.r2;
  }
  #pragma unroll
  for (int64 s = 0; s < 3LL; s++) {
    if (!aerosol::vapours_moves<Array<double, 3>>(c, s)) {
      continue;
    }
    double saturated = c->species[s].Saturated;
    double rise = 0.0;
    double early = 2.0 * (*late)[s];
    if (aerosol::vapours_thermal<Array<double, 3>>(c)) {
      rise = aerosol::verdict_saturation(&c->verdict, &c->species[s].Species, temperature) * expansion - saturated;
    }
    double gain = (c->source[s] * h - (*uptake)[s]) * double(aerosol::flag(!aerosol::vapours_holds<Array<double, 3>>(c, s)));
    auto& _3 = r.gas[s];
    auto& _4 = r.gasChange[s];
    auto _5 = c->gas[s] + early * gain;
    auto _6 = (1.0 - early) * gain;
    _3 = _5;
    _4 = _6;
    auto& _7 = r.saturated[s];
    auto& _8 = r.saturatedChange[s];
    auto _9 = saturated + early * rise;
    auto _10 = (1.0 - early) * rise;
    _7 = _9;
    _8 = _10;
  }
  return r;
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
template <> DEVICE void assign<Array<double, 3>>(Array<double, 3>* to, Array<double, 3>* from) {
  #pragma unroll
  for (int64 s = 0; s < 3LL; s++) {
    (*to)[s] = (*from)[s];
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
template <> DEVICE void vapours_describe<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Array<double, 3>* m, aerosol::droplet* d) {
  double volume = {};
  double moles = {};
  double solute = {};
  #pragma unroll
  for (int64 s = 0; s < 3LL; s++) {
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
    for (int64 s = 0; s < 3LL; s++) {
      if (s < c->species.len) {
        tension += (*m)[s] * c->species[s].Species.Volume * c->species[s].Species.Tension;
      }
    }
    d->curvature *= tension / volume;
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

// growth.go
template <> DEVICE bool vapours_glide<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Array<double, 3>* m, Array<double, 3>* start, double seconds, aerosol::ramp<Array<double, 3>>* gas, aerosol::response<Array<double, 3>>* r) {
  aerosol::assign<Array<double, 3>>(m, start);
  double floor = 0.001 * aerosol::total<Array<double, 3>>(start);
  #pragma unroll
  for (int64 part = 0LL; part < 2LL; ++part) {
    aerosol::droplet d = {};
    aerosol::vapours_describe<Array<double, 3>>(c, m, &d);
    bool smooth = d.volume > 0.0;
    #pragma unroll
    for (int64 s = 0; s < 3LL; s++) {
      if (!aerosol::vapours_moves<Array<double, 3>>(c, s) || !smooth) {
        continue;
      }
      aerosol::exchange e = aerosol::Vapour_exchange(&c->species[s], &d, (*m)[s], gas->saturated[s] + gas->saturatedChange[s] / 2.0);
      double swept = seconds * e.conductance;
      double surface = e.activity * e.pure;
      double change = swept * (gas->gas[s] + gas->gasChange[s] / 2.0 - surface);
      smooth = (*start)[s] + change >= 0.0 && swept * (e.pure - surface) <= 0.1 * ((*m)[s] + e.rest);
      if (part == 0LL) {
        (*m)[s] += change / 2.0;
        continue;
      }
      double miss = change - 2.0 * ((*m)[s] - (*start)[s]);
      smooth = smooth && ::fabs(miss) <= 0.0004 * ((*m)[s] + floor);
      double drift = gas->gasChange[s];
      if (aerosol::vapours_thermal<Array<double, 3>>(c) && surface > 0.0) {
        drift -= surface * gas->saturatedChange[s] / (gas->saturated[s] + gas->saturatedChange[s] / 2.0);
      }
      auto& _2 = (*m)[s];
      auto& _3 = r->gain[s];
      auto& _4 = r->swept[s];
      auto& _5 = r->mean[s];
      auto _6 = (*start)[s] + change;
      auto _7 = swept;
      auto _8 = swept;
      auto _9 = change / 2.0 - miss / 6.0 - swept * drift / 12.0;
      _2 = _6;
      _3 = _7;
      _4 = _8;
      _5 = _9;
    }
    if (!smooth) {
      return false;
    }
  }
  return true;
}

// growth.go
DEVICE Results_2<double, double> dissolved(double supply, double loss, double rest) {
  double x = {};
  double slope = {};
  double p = rest + loss - supply;
  double root = ::sqrt(p * p + 4.0 * supply * rest);
  x = (root - p) / 2.0;
  if (p > 0.0) {
    x = 2.0 * supply * rest / (root + p);
  }
  return Results_2<double, double>{x, (x + rest) / root};
}

// coagulation.go
DEVICE double greater(double x, double y) {
  return go::cast<double>(go::max(go::cast<uint64>(x), go::cast<uint64>(y)));
}

// growth.go
template <> DEVICE bool vapours_relax<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Array<double, 3>* m, Array<double, 3>* base, double h, double at, double floor, aerosol::ramp<Array<double, 3>>* gas, aerosol::stage<Array<double, 3>>* st) {
  for (int64 _1 = 0; _1 < 12LL; _1++) {
    aerosol::droplet d = {};
    aerosol::vapours_describe<Array<double, 3>>(c, m, &d);
    bool settled = true;
    #pragma unroll
    for (int64 s = 0; s < 3LL; s++) {
      auto& _3 = st->damping[s];
      auto& _4 = st->swept[s];
      auto _5 = 1.0;
      auto _6 = 0.0;
      _3 = _5;
      _4 = _6;
      if (!aerosol::vapours_moves<Array<double, 3>>(c, s) || d.volume == 0.0) {
        continue;
      }
      double guess = (*m)[s];
      aerosol::exchange e = aerosol::Vapour_exchange(&c->species[s], &d, guess, gas->saturated[s] + at * gas->saturatedChange[s]);
      double swept = h * e.conductance;
      double supply = (*base)[s] + swept * (gas->gas[s] + at * gas->gasChange[s]);
      double loss = swept * e.pure;
      double x = go::max(0.0, supply - loss);
      double damping = 1.0;
      if (supply > 0.0 && e.rest > 0.0) {
        auto _7 = aerosol::dissolved(supply, loss, e.rest);
        x = _7.r0;
        damping = _7.r1;
      }
      {
        double feedback = damping * loss * e.activity * c->species[s].Kelvin * d.curvature * c->species[s].Species.Volume;
        if (x > 0.0 && feedback > 0.001 * d.volume) {
          double boost = 1.0 / (1.0 - go::min(0.9, feedback / (3.0 * d.volume)));
          auto _8 = go::max(x / 2.0, guess + (x - guess) * boost);
          auto _9 = damping * boost;
          x = _8;
          damping = _9;
        }
      }
      if (x > 0.0) {
        auto& _10 = st->damping[s];
        auto& _11 = st->swept[s];
        auto _12 = damping;
        auto _13 = swept;
        _10 = _12;
        _11 = _13;
      }
      st->memory[s] = aerosol::greater(st->memory[s], st->damping[s]);
      settled = settled && ::fabs(x - guess) <= 0.0002 * (x + floor);
      (*m)[s] = x;
    }
    if (settled) {
      return true;
    }
  }
  return false;
}

// growth.go
DEVICE double resize(double excess) {
  if (excess <= 0.04) {
    return 4.0;
  } else if (excess <= 0.18) {
    return 2.0;
  } else if (excess <= 1.0) {
    return 1.0;
  } else if (excess <= 3.0) {
    return 0.5;
  }
  return 0.25;
}

// growth.go
template <> DEVICE bool vapours_grow<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Array<double, 3>* m, Array<double, 3>* start, double seconds, aerosol::ramp<Array<double, 3>>* gas, aerosol::response<Array<double, 3>>* r) {
  aerosol::response<Array<double, 3>> nothing = {};
  *r = nothing;
  aerosol::assign<Array<double, 3>>(m, start);
  double least = 0.001 * aerosol::total<Array<double, 3>>(m);
  {
    double done = 0.0;
    double h = 1.0;
    int64 tries = 0LL;
    for (; done < 1.0; ++tries) {
      if (tries == 10000LL) {
        return false;
      }
      h = go::min(h, 1.0 - done);
      double floor = 0.001 * go::max(aerosol::total<Array<double, 3>>(m), least);
      Array<double, 3> base = {};
      Array<double, 3> y = {};
      Array<double, 3> gain = {};
      Array<double, 3> first = {};
      aerosol::assign<Array<double, 3>>(&base, m);
      aerosol::assign<Array<double, 3>>(&y, m);
      aerosol::assign<Array<double, 3>>(&gain, &r->gain);
      aerosol::stage<Array<double, 3>> st = {};
      bool solved = true;
      for (int64 part = 0LL; part < 2LL && solved; ++part) {
        solved = aerosol::vapours_relax<Array<double, 3>>(c, &y, &base, 0.2928932188134525 * h * seconds, done + h * (0.2928932188134525 + 0.7071067811865476 * double(part)), floor, gas, &st);
        #pragma unroll
        for (int64 s = 0; s < 3LL; s++) {
          gain[s] = st.damping[s] * (gain[s] + st.swept[s]);
          if (part == 0LL) {
            first[s] = y[s] - (*m)[s];
            base[s] += 2.414213562373095 * first[s];
            gain[s] = r->gain[s] + 2.414213562373095 * (gain[s] - r->gain[s]);
            y[s] = go::max(y[s] / 2.0, y[s] + 2.414213562373095 * first[s] * st.damping[s]);
          }
        }
      }
      double excess = 100.0;
      if (solved) {
        excess = 0.0;
        #pragma unroll
        for (int64 s = 0; s < 3LL; s++) {
          double miss = ::fabs(y[s] - (*m)[s] - first[s] * 3.414213562373095) * st.memory[s];
          double allowed = 0.0004 * (go::max(y[s], (*m)[s]) + floor);
          if (miss > 0.04 * allowed) {
            excess = go::max(excess, miss / allowed);
          }
        }
      }
      if (excess <= 1.0) {
        if (aerosol::total<Array<double, 3>>(&y) < 1e-26) {
          h = 1.0 - done;
          #pragma unroll
          for (int64 s = 0; s < 3LL; s++) {
            y[s] *= double(aerosol::flag(!aerosol::vapours_moves<Array<double, 3>>(c, s)));
          }
        }
        #pragma unroll
        for (int64 s = 0; s < 3LL; s++) {
          double bend = (y[s] - (*m)[s] - first[s] * 3.414213562373095) * st.damping[s] * 0.4023689270621825;
          gain[s] *= double(aerosol::flag(y[s] > 0.0));
          r->swept[s] += st.swept[s] * 3.414213562373095;
          r->mean[s] += h * (((*m)[s] + y[s]) / 2.0 - (*start)[s] - bend);
        }
        aerosol::assign<Array<double, 3>>(m, &y);
        aerosol::assign<Array<double, 3>>(&r->gain, &gain);
        done += h;
      }
      h *= aerosol::resize(excess);
    }
  }
  return true;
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

// implicit.go
template <> DEVICE Results_2<aerosol::sweep<Array<double, 3>>, bool> vapours_sweep<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Team* t, aerosol::box* b, aerosol::Particles* trial, double h, aerosol::ramp<Array<double, 3>>* gas) {
  aerosol::sweep<Array<double, 3>> sums = {};
  bool ok = {};
  ok = true;
  auto _1 = b->Particles.Number.len;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _1; i += t->size()) {
    Array<double, 3> start = {};
    Array<double, 3> m = {};
    aerosol::load<Array<double, 3>>(&b->Particles, i, b->species.len, &start);
    double n = b->Particles.Number[i];
    if (n == 0.0 || !ok) {
      continue;
    }
    aerosol::response<Array<double, 3>> r = {};
    ok = aerosol::vapours_glide<Array<double, 3>>(c, &m, &start, h, gas, &r) || aerosol::vapours_grow<Array<double, 3>>(c, &m, &start, h, gas, &r);
    aerosol::store<Array<double, 3>>(trial, i, b->species.len, &m);
    #pragma unroll
    for (int64 s = 0; s < 3LL; s++) {
      double change = m[s] - start[s];
      sums.uptake[s] += n * change;
      sums.traffic[s] += n * (::fabs(change) + 1e-10 * m[s]);
      if (r.gain[s] > 0.0) {
        double slow = 1.0;
        if (r.gain[s] < r.swept[s]) {
          slow = r.gain[s] / r.swept[s];
        }
        sums.sink[s] += n * r.gain[s] * slow;
        sums.buffer[s] += n * r.gain[s] * (1.0 - slow);
      }
      sums.bend[s] += n * (change / 2.0 - r.mean[s]);
    }
  }
  #pragma unroll
  for (int64 s = 0; s < 3LL; s++) {
    if (aerosol::vapours_moves<Array<double, 3>>(c, s)) {
      Array<double, 4> four = t->Sum4(Array<double, 4>{{sums.traffic[s], sums.sink[s], sums.buffer[s], sums.bend[s]}});
      auto& _5 = sums.traffic[s];
      auto& _6 = sums.sink[s];
      auto& _7 = sums.buffer[s];
      auto& _8 = sums.bend[s];
      auto _9 = four[0];
      auto _10 = four[1];
      auto _11 = four[2];
      auto _12 = four[3];
      _5 = _9;
      _6 = _10;
      _7 = _11;
      _8 = _12;
    }
  }
  aerosol::sumEach<Array<double, 3>>(t, &sums.uptake, b->species.len);
  return Results_2<aerosol::sweep<Array<double, 3>>, bool>{sums, t->MaxInt32(aerosol::flag(!ok)) == 0};
}

// implicit.go
template <> DEVICE Results_2<double, double> vapours_coupling<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, int64 s) {
  double share = {};
  double lever = {};
  aerosol::Vapour* sp = &c->species[s];
  lever = double(aerosol::flag(!aerosol::vapours_holds<Array<double, 3>>(c, s)));
  if (!aerosol::vapours_thermal<Array<double, 3>>(c) || sp->Saturated == 0.0) {
    return Results_2<double, double>{0.0, lever};
  }
  share = go::min(1.0, c->gas[s] / sp->Saturated);
  if (!c->Condensation.Heating || sp->Species.VapourPressure != 0.0) {
    return Results_2<double, double>{share, lever};
  }
  double x = sp->Species.LatentHeat / c->air.Temperature;
  return Results_2<double, double>{share, lever + share * sp->Saturated * x * x * sp->Species.MolarMass / (8356.034931244007 * formulas::Air_Density(c->air))};
}

// implicit.go
DEVICE double lateness(double z) {
  if (z < 0.01) {
    return z / 12.0;
  }
  return go::min(0.499999999999, -1.0 / ::expm1(-z) - 1.0 / z - 0.5);
}

// implicit.go
template <> DEVICE double vapours_attempt<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Team* t, aerosol::box* b, aerosol::Particles* trial, double h, Array<double, 3>* uptake) {
  Array<double, 3> late = {};
  for (int64 _1 = 0; _1 < 10LL; _1++) {
    aerosol::ramp<Array<double, 3>> path = aerosol::vapours_ramp<Array<double, 3>>(c, uptake, &late, h);
    auto _2 = aerosol::vapours_sweep<Array<double, 3>>(c, t, b, trial, h, &path);
    aerosol::sweep<Array<double, 3>> sums = _2.r0;
    bool ok = _2.r1;
    if (!ok) {
      break;
    }
    bool converged = true;
    double excess = 0.0;
    #pragma unroll
    for (int64 s = 0; s < 3LL; s++) {
      double z = sums.sink[s];
      double buffer = sums.buffer[s];
      if (!aerosol::vapours_moves<Array<double, 3>>(c, s)) {
        continue;
      }
      auto _4 = aerosol::vapours_coupling<Array<double, 3>>(c, s);
      double share = _4.r0;
      double lever = _4.r1;
      double gas = c->gas[s] + c->source[s] * h;
      double drive = sums.traffic[s] / go::max(z + buffer, 1e-30);
      {
        double saturated = c->species[s].Saturated;
        if (saturated > 0.0) {
          drive = go::min(drive, gas + saturated + sums.traffic[s] / 10.0);
        }
      }
      double slope = path.gasChange[s] - share * path.saturatedChange[s];
      double change = slope / go::max(1.0 - 2.0 * late[s], 1e-12);
      double residual = (*uptake)[s] - sums.uptake[s];
      double fitted = aerosol::lateness(z * lever / (1.0 + buffer * lever));
      double shift = (fitted - late[s]) * change;
      double step = (residual - z * shift) / (1.0 + lever * (z * (0.5 + fitted) + buffer));
      double floor = 1e-07 * gas;
      converged = converged && ::fabs(lever * (0.5 + fitted) * step + shift) <= 5e-05 * drive + floor && lever * ::fabs(residual - step) <= 5e-05 * (drive + sums.traffic[s]) + floor;
      auto& _5 = (*uptake)[s];
      auto& _6 = late[s];
      auto _7 = go::min(aerosol::vapours_supply<Array<double, 3>>(c, s, h), (*uptake)[s] - step);
      auto _8 = fitted;
      _5 = _7;
      _6 = _8;
      {
        double miss = lever * ::fabs(sums.bend[s] - z * slope / 12.0) / (1.0 + (z + buffer) * lever);
        if (miss != 0.0) {
          excess = go::max(excess, miss / (0.00015 * drive + 3e-07 * gas));
        }
      }
    }
    if (converged) {
      *uptake = sums.uptake;
      return go::min(excess, 50.0);
    }
  }
  return 100.0;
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
template <> DEVICE void vapours_settle<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Team* t, aerosol::box* b, aerosol::Particles* from, aerosol::Particles* to, Array<double, 3>* uptake, double h) {
  #pragma unroll
  for (int64 s = 0; s < 3LL; s++) {
    double supply = aerosol::vapours_supply<Array<double, 3>>(c, s, h);
    if (aerosol::vapours_moves<Array<double, 3>>(c, s) && (*uptake)[s] > supply) {
      (*uptake)[s] = aerosol::ration(t, b->Particles.Number, from->Mass.slice(s * from->Stride), to->Mass.slice(s * to->Stride), supply);
    }
    if (!aerosol::vapours_holds<Array<double, 3>>(c, s)) {
      c->gas[s] = go::max(0.0, supply - (*uptake)[s]);
    }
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
  t->Barrier();
  aerosol::vapours_refresh<Array<double, 3>>(c, t, b);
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
template <> DEVICE void vapours_finish<Array<double, 3>>(aerosol::vapours<Array<double, 3>>* c, Team* t, aerosol::CondenseArgs* a, aerosol::box* b, bool emptied) {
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
      if (aerosol::vapours_holds<Array<double, 3>>(c, s)) {
        aerosol::Gas_Book(&b->gas[s], c->taken[s]);
      }
    }
  }
}

// implicit.go
template <> DEVICE void condense<Array<double, 3>>(Team* t, aerosol::CondenseArgs* a) {
  aerosol::box b = aerosol::Step_box(&a->Step, t->Job());
  aerosol::vapours<Array<double, 3>> c = aerosol::newVapours<Array<double, 3>>(t, a, &b);
  aerosol::Particles trial = aerosol::Particles{.Mass = aerosol::Step_floats(&a->Step, t), .Stride = a->Step.State.Slots};
  bool emptied = false;
  Array<double, 3> trend = {};
  #pragma unroll
  for (int64 s = 0; s < 3LL; s++) {
    if (!aerosol::vapours_moves<Array<double, 3>>(&c, s)) {
      continue;
    }
    trend[s] = b.gas[s].Transfer / (b.volume * b.seconds);
    if (a->Before.len > 0LL && !aerosol::vapours_holds<Array<double, 3>>(&c, s)) {
      double start = go::min(c.gas[s], a->Before[t->Job() * b.gas.len + s].Concentration);
      auto& _2 = c.source[s];
      auto& _3 = c.gas[s];
      auto _4 = (c.gas[s] - start) / b.seconds;
      auto _5 = start;
      _2 = _4;
      _3 = _5;
    }
  }
  {
    double left = b.seconds;
    double h = b.seconds;
    int64 tries = 0LL;
    for (; left > 0.0 && aerosol::vapours_airInRange<Array<double, 3>>(&c); ++tries) {
      if (tries == 1048576LL || h < 1e-30) {
        aerosol::Step_fail(&a->Step, t, &b, 3LL, h);
        break;
      }
      if (h > left * 0.999999999) {
        h = left;
      }
      if (c.Condensation.Updraft != 0.0) {
        h = go::min(h, 4.0 / ::fabs(c.Condensation.Updraft));
      }
      Array<double, 3> uptake = {};
      #pragma unroll
      for (int64 s = 0; s < 3LL; s++) {
        uptake[s] = go::min(aerosol::vapours_supply<Array<double, 3>>(&c, s, h), trend[s] * h);
      }
      double excess = aerosol::vapours_attempt<Array<double, 3>>(&c, t, &b, &trial, h, &uptake);
      if (excess < 100.0 && h < 1e-12 * b.seconds) {
        excess = go::min(excess, 1.0);
      }
      if (excess <= 1.0) {
        double volume = c.volume;
        aerosol::vapours_settle<Array<double, 3>>(&c, t, &b, &b.Particles, &trial, &uptake, h);
        auto _7 = b.Particles.Number.len;
        #pragma unroll 1
        for (int64 i = t->rank(); i < _7; i += t->size()) {
          if (b.Particles.Number[i] != 0.0) {
            Array<double, 3> m = {};
            aerosol::load<Array<double, 3>>(&trial, i, b.species.len, &m);
            aerosol::store<Array<double, 3>>(&b.Particles, i, b.species.len, &m);
            emptied = emptied || aerosol::total<Array<double, 3>>(&m) == 0.0;
          }
        }
        #pragma unroll
        for (int64 s = 0; s < 3LL; s++) {
          trend[s] = uptake[s] / h;
          c.source[s] *= volume / c.volume;
        }
        left -= h;
      }
      #pragma unroll
      for (int64 s = 0; s < 3LL; s++) {
        trend[s] *= double(aerosol::flag(excess < 100.0));
      }
      h *= aerosol::resize(excess);
    }
  }
  aerosol::vapours_finish<Array<double, 3>>(&c, t, a, &b, emptied);
}

// implicit.go
DEVICE void Condense3(Team* t, aerosol::CondenseArgs* a) {
  aerosol::condense<Array<double, 3>>(t, a);
}

}  // namespace aerosol

extern "C" __global__ void __launch_bounds__(256, 2)
aerosol_Condense3(const __grid_constant__ aerosol::CondenseArgs args, const Launch launch) {
  for (Team t(launch); t.working(); t.next()) {
    aerosol::Condense3(&t, const_cast<aerosol::CondenseArgs*>(&args));
  }
}

}  // namespace motes
