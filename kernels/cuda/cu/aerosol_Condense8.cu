// Code generated from github.com/motes/motes/kernels/aerosol.Condense8 by gencuda. DO NOT EDIT.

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

struct CondenseArgs {
  aerosol::Step Step;
  Slice<aerosol::Condensation> Options;
  Slice<aerosol::Gas> Before;
  Slice<uint32> Held;
};
static_assert(sizeof(CondenseArgs) == 336 &&
FIELD_AT(264, Options, CondenseArgs) &&
FIELD_AT(288, Before, CondenseArgs) &&
FIELD_AT(312, Held, CondenseArgs));

struct ramp {
  double gas;
  double gasChange;
  double saturated;
  double saturatedChange;
  bool operator==(const aerosol::ramp&) const = default;
};
static_assert(sizeof(ramp) == 32 &&
FIELD_AT(8, gasChange, ramp) &&
FIELD_AT(16, saturated, ramp) &&
FIELD_AT(24, saturatedChange, ramp));

template <class T> struct sweep;

template <> struct sweep<double> {
  double uptake;
  double traffic;
  double sink;
  double buffer;
  double bend;
  bool operator==(const aerosol::sweep<double>&) const = default;
};
static_assert(sizeof(sweep<double>) == 40 &&
FIELD_AT(8, traffic, sweep<double>) &&
FIELD_AT(16, sink, sweep<double>) &&
FIELD_AT(24, buffer, sweep<double>) &&
FIELD_AT(32, bend, sweep<double>));

struct search {
  aerosol::ramp ramp;
  double trend;
  double late;
  aerosol::sweep<double> sums;
  double excess;
  bool operator==(const aerosol::search&) const = default;
};
static_assert(sizeof(search) == 96 &&
FIELD_AT(32, trend, search) &&
FIELD_AT(40, late, search) &&
FIELD_AT(48, sums, search) &&
FIELD_AT(88, excess, search));

struct vapour {
  aerosol::Species Species;
  double saturated;
  double kelvin;
  double path;
  double heatPath;
  double latent;
  double perSolute;
  double perMole;
  double gas;
  double source;
  double uptake;
  double taken;
  bool held;
  aerosol::search search;
};
static_assert(sizeof(vapour) == 288 &&
FIELD_AT(96, saturated, vapour) &&
FIELD_AT(104, kelvin, vapour) &&
FIELD_AT(112, path, vapour) &&
FIELD_AT(120, heatPath, vapour) &&
FIELD_AT(128, latent, vapour) &&
FIELD_AT(136, perSolute, vapour) &&
FIELD_AT(144, perMole, vapour) &&
FIELD_AT(152, gas, vapour) &&
FIELD_AT(160, source, vapour) &&
FIELD_AT(168, uptake, vapour) &&
FIELD_AT(176, taken, vapour) &&
FIELD_AT(184, held, vapour) &&
FIELD_AT(192, search, vapour));

template <class V> DEVICE void condense(Team* t, aerosol::CondenseArgs* a, Slice<aerosol::vapour> room);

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
  Slice<aerosol::vapour> species;
  uint32 moving;
  bool heat;
  formulas::Air air;
  double volume;
  aerosol::verdict verdict;
};
static_assert(sizeof(vapours<Array<double, 8>>) == 120 &&
FIELD_AT(32, species, vapours<Array<double, 8>>) &&
FIELD_AT(56, moving, vapours<Array<double, 8>>) &&
FIELD_AT(60, heat, vapours<Array<double, 8>>) &&
FIELD_AT(64, air, vapours<Array<double, 8>>) &&
FIELD_AT(96, volume, vapours<Array<double, 8>>) &&
FIELD_AT(104, verdict, vapours<Array<double, 8>>));

template <class V> DEVICE aerosol::vapours<V> newVapours(Team* t, aerosol::CondenseArgs* a, aerosol::box* b, Slice<aerosol::vapour> room);

DEVICE int64 own(Team* t, int64 n);

template <class V> DEVICE void vapours_refresh(aerosol::vapours<V>* c, aerosol::vapour* v);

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

}  // namespace aerosol

namespace formulas {

DEVICE double ThermalSpeed(double mass, double temperature);

DEVICE double VapourFreePath(double diffusivity, double molarMass, double temperature);

DEVICE double ThermalConductivity(double temperature);

DEVICE double Air_Density(formulas::Air a);

DEVICE double HeatFreePath(formulas::Air air);

DEVICE double KelvinLength(double tension, double molarMass, double density, double temperature);

DEVICE double LatentResistance(double latentHeat, double diffusivity, double molarMass, double temperature);

}  // namespace formulas

namespace aerosol {

template <> DEVICE void vapours_refresh<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, aerosol::vapour* v);

DEVICE int32 flag(bool b);

template <> DEVICE aerosol::vapours<Array<double, 8>> newVapours<Array<double, 8>>(Team* t, aerosol::CondenseArgs* a, aerosol::box* b, Slice<aerosol::vapour> room);

DEVICE Slice<double> Step_floats(aerosol::Step* a, Team* t);

template <class V> DEVICE bool vapours_moves(aerosol::vapours<V>* c, int64 s);

template <> DEVICE bool vapours_moves<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, int64 s);

template <class V> DEVICE bool vapours_airInRange(aerosol::vapours<V>* c);

template <> DEVICE bool vapours_airInRange<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c);

DEVICE void Step_fail(aerosol::Step* a, Team* t, aerosol::box* b, int64 cause, double value);

template <class V> DEVICE double vapours_attempt(aerosol::vapours<V>* c, Team* t, aerosol::box* b, aerosol::Particles* trial, double h);

DEVICE double vapour_supply(aerosol::vapour* v, double h);

template <class V> DEVICE void vapours_aim(aerosol::vapours<V>* c, Team* t, double h);

template <class V> DEVICE bool vapours_thermal(aerosol::vapours<V>* c);

template <> DEVICE bool vapours_thermal<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c);

}  // namespace aerosol

template <class T0, class T1, class T2> struct Results_3 { T0 r0; T1 r1; T2 r2; };

namespace aerosol {

template <class V> DEVICE Results_3<double, double, double> vapours_after(aerosol::vapours<V>* c, double h);

template <> DEVICE Results_3<double, double, double> vapours_after<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, double h);

template <> DEVICE void vapours_aim<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Team* t, double h);

template <class V> DEVICE bool vapours_sweep(aerosol::vapours<V>* c, Team* t, aerosol::box* b, aerosol::Particles* trial, double h);

template <> struct sweep<Array<double, 8>> {
  Array<double, 8> uptake;
  Array<double, 8> traffic;
  Array<double, 8> sink;
  Array<double, 8> buffer;
  Array<double, 8> bend;
  bool operator==(const aerosol::sweep<Array<double, 8>>&) const = default;
};
static_assert(sizeof(sweep<Array<double, 8>>) == 320 &&
FIELD_AT(64, traffic, sweep<Array<double, 8>>) &&
FIELD_AT(128, sink, sweep<Array<double, 8>>) &&
FIELD_AT(192, buffer, sweep<Array<double, 8>>) &&
FIELD_AT(256, bend, sweep<Array<double, 8>>));

template <class V> DEVICE void load(aerosol::Particles* p, int64 i, int64 species, V* m);

template <> DEVICE void load<Array<double, 8>>(aerosol::Particles* p, int64 i, int64 species, Array<double, 8>* m);

template <class V> DEVICE void ahead(aerosol::Particles* p, int64 i, int64 species, V* m);

template <> DEVICE void ahead<Array<double, 8>>(aerosol::Particles* p, int64 i, int64 species, Array<double, 8>* m);

template <class V> struct response;

template <> struct response<Array<double, 8>> {
  Array<double, 8> gain;
  Array<double, 8> swept;
  Array<double, 8> mean;
  bool operator==(const aerosol::response<Array<double, 8>>&) const = default;
};
static_assert(sizeof(response<Array<double, 8>>) == 192 &&
FIELD_AT(64, swept, response<Array<double, 8>>) &&
FIELD_AT(128, mean, response<Array<double, 8>>));

template <class V> DEVICE void assign(V* to, V* from);

template <> DEVICE void assign<Array<double, 8>>(Array<double, 8>* to, Array<double, 8>* from);

template <class V> DEVICE double vapours_glide(aerosol::vapours<V>* c, V* m, V* start, double seconds, aerosol::response<V>* r);

template <class V> DEVICE double total(V* m);

template <> DEVICE double total<Array<double, 8>>(Array<double, 8>* m);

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

}  // namespace aerosol

template <class T0, class T1> struct Results_2 { T0 r0; T1 r1; };

namespace aerosol {

DEVICE Results_2<double, double> ramp_at(aerosol::ramp* r, double fraction);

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

}  // namespace formulas

namespace fast {

DEVICE double Exp(double x);

}  // namespace fast

namespace formulas {

DEVICE double KelvinFactor(double curvature);

DEVICE double Activity(double own, double rest);

DEVICE double LatentFactor(double resistance, double heatTransition);

}  // namespace formulas

namespace aerosol {

DEVICE aerosol::exchange vapour_exchange(aerosol::vapour* v, aerosol::droplet* d, double m, double saturated);

DEVICE double greater(double x, double y);

}  // namespace aerosol

namespace fast {

DEVICE double Rough(double x);

}  // namespace fast

namespace aerosol {

DEVICE double resize(double excess);

template <> DEVICE double vapours_glide<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Array<double, 8>* m, Array<double, 8>* start, double seconds, aerosol::response<Array<double, 8>>* r);

template <class V> DEVICE bool vapours_grow(aerosol::vapours<V>* c, V* m, V* start, double seconds, double done, aerosol::response<V>* r);

template <class V> struct stage;

template <> struct stage<Array<double, 8>> {
  Array<double, 8> damping;
  Array<double, 8> swept;
  Array<double, 8> memory;
  bool critical;
  bool operator==(const aerosol::stage<Array<double, 8>>&) const = default;
};
static_assert(sizeof(stage<Array<double, 8>>) == 200 &&
FIELD_AT(64, swept, stage<Array<double, 8>>) &&
FIELD_AT(128, memory, stage<Array<double, 8>>) &&
FIELD_AT(192, critical, stage<Array<double, 8>>));

template <class V> DEVICE bool vapours_relax(aerosol::vapours<V>* c, V* m, V* base, double h, double at, double floor, aerosol::stage<V>* st);

DEVICE Results_2<double, double> dissolved(double supply, double loss, double rest);

template <> DEVICE bool vapours_relax<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Array<double, 8>* m, Array<double, 8>* base, double h, double at, double floor, aerosol::stage<Array<double, 8>>* st);

template <> DEVICE bool vapours_grow<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Array<double, 8>* m, Array<double, 8>* start, double seconds, double done, aerosol::response<Array<double, 8>>* r);

template <class V> DEVICE void store(aerosol::Particles* p, int64 i, int64 species, V* m);

template <> DEVICE void store<Array<double, 8>>(aerosol::Particles* p, int64 i, int64 species, Array<double, 8>* m);

template <class V> DEVICE void sumEach(Team* t, V* x, int64 species);

template <> DEVICE void sumEach<Array<double, 8>>(Team* t, Array<double, 8>* x, int64 species);

template <> DEVICE bool vapours_sweep<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Team* t, aerosol::box* b, aerosol::Particles* trial, double h);

template <class V> DEVICE void vapours_correct(aerosol::vapours<V>* c, aerosol::vapour* v, double h);

template <class V> DEVICE Results_2<double, double> vapours_coupling(aerosol::vapours<V>* c, aerosol::vapour* v);

template <> DEVICE Results_2<double, double> vapours_coupling<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, aerosol::vapour* v);

DEVICE double lateness(double z);

DEVICE double vapour_scale(aerosol::vapour* v, double gas, double drive);

template <> DEVICE void vapours_correct<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, aerosol::vapour* v, double h);

template <> DEVICE double vapours_attempt<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Team* t, aerosol::box* b, aerosol::Particles* trial, double h);

template <class V> DEVICE void vapours_settle(aerosol::vapours<V>* c, Team* t, aerosol::box* b, aerosol::Particles* from, aerosol::Particles* to, double h);

DEVICE double ration(Team* t, Slice<double> number, Slice<double> from, Slice<double> to, double gas);

DEVICE void Particles_free(aerosol::Particles* p, int64 i, int64 species);

DEVICE void box_scale(aerosol::box* b, Team* t, double factor);

template <> DEVICE void vapours_settle<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Team* t, aerosol::box* b, aerosol::Particles* from, aerosol::Particles* to, double h);

template <class V> DEVICE void vapours_finish(aerosol::vapours<V>* c, Team* t, aerosol::CondenseArgs* a, aerosol::box* b, bool emptied);

DEVICE bool Step_convict(aerosol::Step* a, Team* t, aerosol::box* b, aerosol::verdict v);

DEVICE Results_2<double, double> Particles_Size(aerosol::Particles* p, int64 i, Slice<aerosol::Species> species);

DEVICE void Gas_Book(aerosol::Gas* g, double change);

template <> DEVICE void vapours_finish<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Team* t, aerosol::CondenseArgs* a, aerosol::box* b, bool emptied);

template <> DEVICE void condense<Array<double, 8>>(Team* t, aerosol::CondenseArgs* a, Slice<aerosol::vapour> room);

DEVICE void Condense8(Team* t, aerosol::CondenseArgs* a);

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

}  // namespace aerosol

namespace formulas {

// air.go
DEVICE double ThermalSpeed(double mass, double temperature) {
  return ::sqrt(3.515793808398115e-23 * temperature * fast::Reciprocal(mass));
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
DEVICE double Air_Density(formulas::Air a) {
  return formulas::MassConcentration(a.Pressure, 0.0289644, a.Temperature);
}

// vapour.go
DEVICE double HeatFreePath(formulas::Air air) {
  return formulas::VapourFreePath(formulas::ThermalConductivity(air.Temperature) / (formulas::Air_Density(air) * 1005.0), 0.0289644, air.Temperature);
}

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
template <> DEVICE void vapours_refresh<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, aerosol::vapour* v) {
  double temperature = c->air.Temperature;
  v->saturated = aerosol::verdict_saturation(&c->verdict, &v->Species, temperature);
  auto& _1 = v->path;
  auto& _2 = v->kelvin;
  auto& _3 = v->latent;
  auto _4 = formulas::VapourFreePath(v->Species.Diffusivity, v->Species.MolarMass, temperature);
  auto _5 = 0.0;
  auto _6 = 0.0;
  _1 = _4;
  _2 = _5;
  _3 = _6;
  v->heatPath = formulas::HeatFreePath(c->air);
  if (c->Condensation.Kelvin) {
    v->kelvin = formulas::KelvinLength(v->Species.Volume, v->Species.MolarMass, 1.0, temperature);
  }
  if (!c->Condensation.MixedTension) {
    v->kelvin *= v->Species.Tension;
  }
  if (c->Condensation.Latent) {
    v->latent = formulas::LatentResistance(v->Species.LatentHeat, v->Species.Diffusivity, v->Species.MolarMass, temperature);
  }
}

// state.go
DEVICE int32 flag(bool b) {
  if (b) {
    return 1;
  }
  return 0;
}

// vapour.go
template <> DEVICE aerosol::vapours<Array<double, 8>> newVapours<Array<double, 8>>(Team* t, aerosol::CondenseArgs* a, aerosol::box* b, Slice<aerosol::vapour> room) {
  aerosol::vapours<Array<double, 8>> c = {};
  auto& _1 = c.Condensation;
  auto& _2 = c.species;
  auto& _3 = c.air;
  auto& _4 = c.volume;
  auto _5 = a->Options[aerosol::own(t, a->Options.len)];
  auto _6 = room.slice(0, b->species.len);
  auto _7 = b->air;
  auto _8 = b->volume;
  _1 = _5;
  _2 = _6;
  _3 = _7;
  _4 = _8;
  auto _9 = c.species.len;
  Team::gather();
  #pragma unroll 1
  for (int64 s = threadIdx.x; s < _9; s += blockDim.x) {
    aerosol::vapour* v = &c.species[s];
    auto& _11 = v->Species;
    auto& _12 = v->gas;
    auto& _13 = v->source;
    auto& _14 = v->taken;
    auto _15 = b->species[s];
    auto _16 = b->gas[s].Concentration;
    auto _17 = 0.0;
    auto _18 = 0.0;
    _11 = _15;
    _12 = _16;
    _13 = _17;
    _14 = _18;
    v->Species.Accommodation *= c.Condensation.Accommodation;
    v->held = a->Held.len > 0LL && ((go::shr(a->Held[aerosol::own(t, a->Held.len)], uint32(s))) & 1U) != 0U;
    auto& _19 = v->perSolute;
    auto& _20 = v->perMole;
    auto _21 = 0.0;
    auto _22 = 0.0;
    _19 = _21;
    _20 = _22;
    if (c.Condensation.Activity == 0LL && v->Species.Phase != 0LL) {
      v->perSolute = 1.0 / v->Species.Volume;
    } else if (c.Condensation.Activity != 2LL && (v->Species.Phase != 0LL || !c.Condensation.PureSolutes)) {
      v->perMole = v->Species.MolarMass;
    }
    aerosol::vapours_refresh<Array<double, 8>>(&c, v);
  }
  Team::gather();
  auto _23 = c.species;
  for (int64 s = 0; s < _23.len; s++) {
    c.moving |= go::shl(uint32(aerosol::flag(b->gas[s].Partitions)), uint32(s));
    c.heat = c.heat || b->gas[s].Partitions && c.species[s].latent != 0.0;
  }
  return c;
}

// state.go
DEVICE Slice<double> Step_floats(aerosol::Step* a, Team* t) {
  return a->Floats.slice(t->Seat() * a->Need.Floats, (t->Seat() + 1LL) * a->Need.Floats);
}

// vapour.go
template <> DEVICE bool vapours_moves<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, int64 s) {
  return ((go::shr(c->moving, (uint32(s) & 31U))) & 1U) != 0U;
}

// vapour.go
template <> DEVICE bool vapours_airInRange<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c) {
  return c->air.Temperature >= 100.0 && c->air.Temperature <= 3000.0;
}

// clock.go
DEVICE void Step_fail(aerosol::Step* a, Team* t, aerosol::box* b, int64 cause, double value) {
  if (t->Leader() && b->meta->Fault.Cause == 0LL) {
    b->meta->Fault = aerosol::Fault{.Cause = cause, .Box = b->meta->ID, .Step = a->State.Clock[0].Step, .Value = value};
  }
}

// vapour.go
DEVICE double vapour_supply(aerosol::vapour* v, double h) {
  if (v->held) {
    return 1.7976931348623157e+308;
  }
  return v->gas + v->source * h;
}

// vapour.go
template <> DEVICE bool vapours_thermal<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c) {
  return c->Condensation.Heating || c->Condensation.Updraft != 0.0;
}

// vapour.go
template <> DEVICE Results_3<double, double, double> vapours_after<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, double h) {
  double temperature = {};
  double pressure = {};
  double expansion = {};
  double work = 9.80665 * c->Condensation.Updraft * h;
  double heat = 0.0;
  auto _1 = c->species;
  for (int64 s = 0; s < _1.len; s++) {
    if (c->Condensation.Heating && aerosol::vapours_moves<Array<double, 8>>(c, s)) {
      heat += c->species[s].Species.LatentHeat * c->species[s].uptake;
    }
  }
  temperature = c->air.Temperature + (heat / formulas::Air_Density(c->air) - work) / 1005.0;
  pressure = c->air.Pressure * ::exp(-0.006967233200799068 * work / (temperature + c->air.Temperature));
  return Results_3<double, double, double>{temperature, pressure, temperature * c->air.Pressure / (c->air.Temperature * pressure)};
}

// implicit.go
template <> DEVICE void vapours_aim<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Team* t, double h) {
  auto _1 = c->species.len;
  Team::gather();
  #pragma unroll 1
  for (int64 s = threadIdx.x; s < _1; s += blockDim.x) {
    aerosol::vapour* v = &c->species[s];
    double rise = 0.0;
    if (aerosol::vapours_thermal<Array<double, 8>>(c) && aerosol::vapours_moves<Array<double, 8>>(c, s)) {
      auto _3 = aerosol::vapours_after<Array<double, 8>>(c, h);
      double temperature = _3.r0;
      double expansion = _3.r2;
      rise = aerosol::verdict_saturation(&c->verdict, &v->Species, temperature) * expansion - v->saturated;
    }
    double gain = (v->source * h - v->uptake) * double(aerosol::flag(!v->held));
    double early = 2.0 * v->search.late;
    v->search.ramp = aerosol::ramp{.gas = v->gas + early * gain, .gasChange = (1.0 - early) * gain, .saturated = v->saturated + early * rise, .saturatedChange = (1.0 - early) * rise};
  }
  Team::gather();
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

// state.go
template <> DEVICE void ahead<Array<double, 8>>(aerosol::Particles* p, int64 i, int64 species, Array<double, 8>* m) {
  fast::Ahead(p->Number, i);
  #pragma unroll
  for (int64 s = 0; s < 8LL; s++) {
    if (s < species) {
      fast::Ahead(p->Mass, s * p->Stride + i);
    }
  }
}

// state.go
template <> DEVICE void assign<Array<double, 8>>(Array<double, 8>* to, Array<double, 8>* from) {
  #pragma unroll
  for (int64 s = 0; s < 8LL; s++) {
    (*to)[s] = (*from)[s];
  }
}

// growth.go
template <> DEVICE double total<Array<double, 8>>(Array<double, 8>* m) {
  double sum = {};
  #pragma unroll
  for (int64 s = 0; s < 8LL; s++) {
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
  return 0.75 * accommodation * (1.0 + knudsen) * fast::Reciprocal(knudsen * (knudsen + 1.0 + 0.283 * accommodation) + 0.75 * accommodation);
}

}  // namespace formulas

namespace aerosol {

// droplet.go
template <> DEVICE void vapours_describe<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Array<double, 8>* m, aerosol::droplet* d) {
  fast::Reread();
  double volume = {};
  double moles = {};
  double solute = {};
  #pragma unroll
  for (int64 s = 0; s < 8LL; s++) {
    if (s < c->species.len) {
      aerosol::vapour* v = &c->species[s];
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
    d->cooling = formulas::TransitionFactor(c->species[0].heatPath * inverse, 1.0);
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

// growth.go
DEVICE Results_2<double, double> ramp_at(aerosol::ramp* r, double fraction) {
  double gas = {};
  double saturated = {};
  return Results_2<double, double>{r->gas + fraction * r->gasChange, r->saturated + fraction * r->saturatedChange};
}

}  // namespace aerosol

namespace formulas {

// vapour.go
DEVICE double TransferCoefficient(double radius, double diffusivity, double transition) {
  return 12.566370614359172 * radius * diffusivity * transition;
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

// vapour.go
DEVICE double KelvinFactor(double curvature) {
  if (curvature > 100.0) {
    curvature = 100.0;
  }
  return fast::Exp(curvature);
}

// vapour.go
DEVICE double Activity(double own, double rest) {
  return own * fast::Reciprocal(own + rest + 1e-300);
}

// vapour.go
DEVICE double LatentFactor(double resistance, double heatTransition) {
  return heatTransition * fast::Reciprocal(heatTransition + resistance);
}

}  // namespace formulas

namespace aerosol {

// droplet.go
DEVICE aerosol::exchange vapour_exchange(aerosol::vapour* v, aerosol::droplet* d, double m, double saturated) {
  aerosol::exchange e = {};
  double transition = formulas::TransitionFactor(v->path * d->inverse, v->Species.Accommodation);
  e.conductance = formulas::TransferCoefficient(d->radius, v->Species.Diffusivity, transition);
  if (saturated == 0.0) {
    return e;
  }
  e.pure = saturated * formulas::KelvinFactor(v->kelvin * d->curvature);
  e.rest = d->solute * v->perSolute + ::fabs(d->moles - m * v->Species.Moles) * v->perMole;
  e.activity = formulas::Activity(m, e.rest);
  if (v->latent != 0.0) {
    e.conductance *= formulas::LatentFactor(v->latent * e.activity * e.pure * transition, d->cooling);
  }
  return e;
}

// coagulation.go
DEVICE double greater(double x, double y) {
  return go::cast<double>(go::max(go::cast<uint64>(x), go::cast<uint64>(y)));
}

}  // namespace aerosol

namespace fast {

// fast.go
DEVICE double Rough(double x) {
  return go::cast<double>(9213909880891250406ULL - go::cast<uint64>(x));
}

}  // namespace fast

namespace aerosol {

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

// glide.go
template <> DEVICE double vapours_glide<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Array<double, 8>* m, Array<double, 8>* start, double seconds, aerosol::response<Array<double, 8>>* r) {
  double done = {};
  {
    double h = 1.0;
    int64 tries = 0LL;
    for (; done < 1.0; ++tries) {
      h = go::min(h, 1.0 - done);
      double mass = aerosol::total<Array<double, 8>>(m);
      if (tries == 1000LL || mass < 1e-26 + 1e-06 * aerosol::total<Array<double, 8>>(start)) {
        return done;
      }
      Array<double, 8> y = {};
      Array<double, 8> rate = {};
      Array<double, 8> swept = {};
      double pace = {};
      double slant = {};
      double moved = {};
      double missed = {};
      double excess = {};
      aerosol::assign<Array<double, 8>>(&y, m);
      {
        int64 round = 0LL;
        bool more = true;
        for (; round < 3LL && more; ++round) {
          aerosol::droplet d = {};
          aerosol::vapours_describe<Array<double, 8>>(c, &y, &d);
          double at = done + h * (double(go::min(round, 1LL) + 1LL) / 3.0);
          double stiffness = 0.0;
          bool positive = d.volume > 0.0;
          #pragma unroll
          for (int64 s = 0; s < 8LL; s++) {
            if (!aerosol::vapours_moves<Array<double, 8>>(c, s)) {
              continue;
            }
            aerosol::vapour* v = &c->species[s];
            auto _2 = aerosol::ramp_at(&v->search.ramp, at);
            double gas = _2.r0;
            double saturated = _2.r1;
            aerosol::exchange e = aerosol::vapour_exchange(v, &d, y[s], saturated);
            swept[s] = h * seconds * e.conductance;
            double surface = e.activity * e.pure;
            double change = swept[s] * (gas - surface);
            stiffness = aerosol::greater(stiffness, ::fabs(swept[s] * (e.pure - surface)) * fast::Rough(y[s] + e.rest));
            if (round == 0LL) {
              double drift = v->search.ramp.gasChange;
              if (aerosol::vapours_thermal<Array<double, 8>>(c) && surface > 0.0) {
                drift -= surface * v->search.ramp.saturatedChange / saturated;
              }
              drift *= h * swept[s];
              slant = aerosol::greater(slant, ::fabs(drift) * fast::Rough(::fabs(change) + 0.01 * (y[s] + 0.001 * mass)));
              auto& _3 = y[s];
              auto& _4 = rate[s];
              auto _5 = y[s] + 0.6666666666666666 * change;
              auto _6 = change + drift / 3.0;
              auto _7 = moved + 0.6666666666666666 * ::fabs(change);
              _3 = _5;
              _4 = _6;
              moved = _7;
            } else {
              auto& _8 = y[s];
              auto& _9 = rate[s];
              auto _10 = y[s] + (change - rate[s]) * 0.3333333333333333;
              auto _11 = change;
              auto _12 = missed + ::fabs(change - rate[s]);
              _8 = _10;
              _9 = _11;
              missed = _12;
            }
            positive = positive && y[s] >= 0.0 && (*m)[s] + 3.0 * y[s] + 2.0 * rate[s] >= 0.0;
          }
          if (!(stiffness <= 0.1)) {
            return done;
          }
          {
            pace = aerosol::greater(pace, stiffness);
            if (!positive) {
              auto _13 = 100.0;
              auto _14 = false;
              excess = _13;
              more = _14;
            } else if (round == 1LL) {
              pace = aerosol::greater(pace, aerosol::greater(missed * fast::Rough(moved + 1e-06 * mass), moved * fast::Rough(mass)));
              excess = pace * (slant * 100.0 + pace * 39.0625);
              more = excess <= 1.0 && pace * (slant * 100.0 + pace * 625.0) > 1.0;
            }
          }
        }
      }
      if (excess <= 1.0) {
        #pragma unroll
        for (int64 s = 0; s < 8LL; s++) {
          double mean = 0.75 * (y[s] - (*m)[s]);
          r->mean[s] += h * ((*m)[s] - (*start)[s] + mean);
          r->swept[s] += swept[s];
          r->gain[s] = r->swept[s];
          (*m)[s] = go::max(0.0, (*m)[s] + (mean + rate[s] / 2.0));
        }
        done += h;
      }
      h *= aerosol::resize(excess);
    }
  }
  return done;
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

// growth.go
template <> DEVICE bool vapours_relax<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Array<double, 8>* m, Array<double, 8>* base, double h, double at, double floor, aerosol::stage<Array<double, 8>>* st) {
  for (int64 _1 = 0; _1 < 12LL; _1++) {
    aerosol::droplet d = {};
    aerosol::vapours_describe<Array<double, 8>>(c, m, &d);
    bool settled = true;
    #pragma unroll
    for (int64 s = 0; s < 8LL; s++) {
      auto& _3 = st->damping[s];
      auto& _4 = st->swept[s];
      auto _5 = 1.0;
      auto _6 = 0.0;
      _3 = _5;
      _4 = _6;
      if (!aerosol::vapours_moves<Array<double, 8>>(c, s) || d.volume == 0.0) {
        continue;
      }
      double guess = (*m)[s];
      auto _7 = aerosol::ramp_at(&c->species[s].search.ramp, at);
      double gas = _7.r0;
      double saturated = _7.r1;
      aerosol::exchange e = aerosol::vapour_exchange(&c->species[s], &d, guess, saturated);
      double swept = h * e.conductance;
      double supply = (*base)[s] + swept * gas;
      double loss = swept * e.pure;
      double x = go::max(0.0, supply - loss);
      double damping = 1.0;
      if (supply > 0.0 && e.rest > 0.0) {
        auto _8 = aerosol::dissolved(supply, loss, e.rest);
        x = _8.r0;
        damping = _8.r1;
      }
      {
        double feedback = damping * loss * e.activity * c->species[s].kelvin * d.curvature * c->species[s].Species.Volume;
        if (x > 0.0 && feedback > 0.001 * d.volume) {
          st->critical = st->critical || feedback > 1.5 * d.volume * (1.0 - damping);
          double boost = 1.0 / (1.0 - go::min(0.9, feedback / (3.0 * d.volume)));
          auto _9 = go::max(x / 2.0, guess + (x - guess) * boost);
          auto _10 = damping * boost;
          x = _9;
          damping = _10;
        }
      }
      if (x > 0.0) {
        auto& _11 = st->damping[s];
        auto& _12 = st->swept[s];
        auto _13 = damping;
        auto _14 = swept;
        _11 = _13;
        _12 = _14;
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
template <> DEVICE bool vapours_grow<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Array<double, 8>* m, Array<double, 8>* start, double seconds, double done, aerosol::response<Array<double, 8>>* r) {
  double least = 0.001 * aerosol::total<Array<double, 8>>(start);
  {
    double h = 1.0;
    int64 tries = 0LL;
    for (; done < 1.0; ++tries) {
      if (tries == 10000LL) {
        return false;
      }
      h = go::min(h, 1.0 - done);
      double mass = go::max(aerosol::total<Array<double, 8>>(m), least);
      double floor = 0.001 * mass;
      Array<double, 8> base = {};
      Array<double, 8> y = {};
      Array<double, 8> gain = {};
      Array<double, 8> first = {};
      aerosol::assign<Array<double, 8>>(&base, m);
      aerosol::assign<Array<double, 8>>(&y, m);
      aerosol::assign<Array<double, 8>>(&gain, &r->gain);
      aerosol::stage<Array<double, 8>> st = {};
      bool solved = true;
      for (int64 part = 0LL; part < 2LL && solved; ++part) {
        solved = aerosol::vapours_relax<Array<double, 8>>(c, &y, &base, 0.2928932188134525 * h * seconds, done + h * (0.2928932188134525 + 0.7071067811865476 * double(part)), floor, &st);
        #pragma unroll
        for (int64 s = 0; s < 8LL; s++) {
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
        for (int64 s = 0; s < 8LL; s++) {
          double change = ::fabs(y[s] - (*m)[s]);
          double size = go::max(y[s], (*m)[s]) + floor;
          double miss = (::fabs(y[s] - (*m)[s] - first[s] * 3.414213562373095) + 0.2 * change * change * fast::Rough(mass)) * st.memory[s];
          if (st.critical && st.memory[s] > 0.5) {
            size = go::min(size, 20.0 * change + 0.003 * size);
          }
          double allowed = 0.0004 * size;
          if (miss > 0.04 * allowed) {
            excess = go::max(excess, miss / allowed);
          }
        }
      }
      if (excess <= 1.0) {
        if (aerosol::total<Array<double, 8>>(&y) < 1e-26) {
          h = 1.0 - done;
          #pragma unroll
          for (int64 s = 0; s < 8LL; s++) {
            y[s] *= double(aerosol::flag(!aerosol::vapours_moves<Array<double, 8>>(c, s)));
          }
        }
        #pragma unroll
        for (int64 s = 0; s < 8LL; s++) {
          double bend = (y[s] - (*m)[s] - first[s] * 3.414213562373095) * st.damping[s] * 0.4023689270621825;
          gain[s] *= double(aerosol::flag(y[s] > 0.0));
          r->swept[s] += st.swept[s] * 3.414213562373095;
          r->mean[s] += h * (((*m)[s] + y[s]) / 2.0 - (*start)[s] - bend);
        }
        aerosol::assign<Array<double, 8>>(m, &y);
        aerosol::assign<Array<double, 8>>(&r->gain, &gain);
        done += h;
      }
      h *= aerosol::resize(excess);
    }
  }
  return true;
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

// implicit.go
template <> DEVICE bool vapours_sweep<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Team* t, aerosol::box* b, aerosol::Particles* trial, double h) {
  aerosol::sweep<Array<double, 8>> sums = {};
  bool ok = true;
  auto _1 = b->Particles.Number.len;
  #pragma unroll 1
  for (int64 i = t->rank(); i < _1; i += t->size()) {
    Array<double, 8> start = {};
    Array<double, 8> m = {};
    aerosol::load<Array<double, 8>>(&b->Particles, i, b->species.len, &start);
    double n = b->Particles.Number[i];
    aerosol::ahead<Array<double, 8>>(&b->Particles, i, b->species.len, &start);
    if (n == 0.0 || !ok) {
      continue;
    }
    aerosol::response<Array<double, 8>> r = {};
    aerosol::assign<Array<double, 8>>(&m, &start);
    {
      double done = aerosol::vapours_glide<Array<double, 8>>(c, &m, &start, h, &r);
      if (done < 1.0) {
        ok = aerosol::vapours_grow<Array<double, 8>>(c, &m, &start, h, done, &r);
      }
    }
    aerosol::store<Array<double, 8>>(trial, i, b->species.len, &m);
    #pragma unroll
    for (int64 s = 0; s < 8LL; s++) {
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
  for (int64 s = 0; s < 8LL; s++) {
    if (aerosol::vapours_moves<Array<double, 8>>(c, s)) {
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
  if (!ok) {
    sums.uptake[0] = go::NaN();
  }
  aerosol::sumEach<Array<double, 8>>(t, &sums.uptake, b->species.len);
  auto _13 = 1LL;
  Team::gather();
  #pragma unroll 1
  for (int64 _14 = threadIdx.x; _14 < _13; _14 += blockDim.x) {
    #pragma unroll
    for (int64 s = 0; s < 8LL; s++) {
      if (s < c->species.len) {
        c->species[s].search.sums = aerosol::sweep<double>{.uptake = sums.uptake[s], .traffic = sums.traffic[s], .sink = sums.sink[s], .buffer = sums.buffer[s], .bend = sums.bend[s]};
      }
    }
  }
  Team::gather();
  return !go::IsNaN(sums.uptake[0]);
}

// implicit.go
template <> DEVICE Results_2<double, double> vapours_coupling<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, aerosol::vapour* v) {
  double share = {};
  double lever = {};
  lever = double(aerosol::flag(!v->held));
  if (!aerosol::vapours_thermal<Array<double, 8>>(c) || v->saturated == 0.0) {
    return Results_2<double, double>{0.0, lever};
  }
  share = go::min(1.0, v->gas / v->saturated);
  if (!c->Condensation.Heating || v->Species.VapourPressure != 0.0) {
    return Results_2<double, double>{share, lever};
  }
  double x = v->Species.LatentHeat / c->air.Temperature;
  return Results_2<double, double>{share, lever + share * v->saturated * x * x * v->Species.MolarMass / (8356.034931244007 * formulas::Air_Density(c->air))};
}

// implicit.go
DEVICE double lateness(double z) {
  if (z < 0.01) {
    return z / 12.0;
  }
  return go::min(0.499999999999, -1.0 / ::expm1(-z) - 1.0 / z - 0.5);
}

// implicit.go
DEVICE double vapour_scale(aerosol::vapour* v, double gas, double drive) {
  if (gas >= 4.0 * v->saturated) {
    return drive + 0.002 * gas;
  }
  return 0.1 * drive + gas * (2e-06 + 0.1 * go::max(0.0, 1.0 - gas / v->saturated));
}

// implicit.go
template <> DEVICE void vapours_correct<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, aerosol::vapour* v, double h) {
  aerosol::sweep<double>* sums = &v->search.sums;
  double z = v->search.sums.sink;
  double buffer = v->search.sums.buffer;
  auto _1 = aerosol::vapours_coupling<Array<double, 8>>(c, v);
  double share = _1.r0;
  double lever = _1.r1;
  double gas = v->gas + v->source * h;
  double drive = sums->traffic / go::max(z + buffer, 1e-30);
  if (v->saturated > 0.0) {
    drive = go::min(drive, gas + v->saturated + sums->traffic / 10.0);
  }
  double slope = v->search.ramp.gasChange - share * v->search.ramp.saturatedChange;
  double change = slope / go::max(1.0 - 2.0 * v->search.late, 1e-12);
  double residual = v->uptake - sums->uptake;
  double fitted = aerosol::lateness(z * lever / (1.0 + buffer * lever));
  double shift = (fitted - v->search.late) * change;
  double step = (residual - z * shift) / (1.0 + lever * (z * (0.5 + fitted) + buffer));
  bool converged = ::fabs(lever * (0.5 + fitted) * step + shift) <= 5e-05 * aerosol::vapour_scale(v, gas, drive) && lever * ::fabs(residual - step) <= 5e-05 * aerosol::vapour_scale(v, gas, drive + sums->traffic);
  auto& _2 = v->uptake;
  auto& _3 = v->search.late;
  auto& _4 = v->search.excess;
  auto _5 = go::min(aerosol::vapour_supply(v, h), v->uptake - step);
  auto _6 = fitted;
  auto _7 = 0.0;
  _2 = _5;
  _3 = _6;
  _4 = _7;
  {
    double miss = lever * ::fabs(sums->bend - z * slope / 12.0);
    if (!converged) {
      v->search.excess = 100.0;
    } else if (miss != 0.0) {
      v->search.excess = go::min(50.0, miss / ((1.0 + (z + buffer) * lever) * 0.00015 * aerosol::vapour_scale(v, gas, drive)));
    }
  }
}

// implicit.go
template <> DEVICE double vapours_attempt<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Team* t, aerosol::box* b, aerosol::Particles* trial, double h) {
  auto _1 = c->species.len;
  Team::gather();
  #pragma unroll 1
  for (int64 s = threadIdx.x; s < _1; s += blockDim.x) {
    aerosol::vapour* v = &c->species[s];
    auto& _3 = v->uptake;
    auto& _4 = v->search.late;
    auto& _5 = v->search.excess;
    auto _6 = go::min(aerosol::vapour_supply(v, h), v->search.trend * h);
    auto _7 = 0.0;
    auto _8 = 0.0;
    _3 = _6;
    _4 = _7;
    _5 = _8;
  }
  Team::gather();
  for (int64 _9 = 0; _9 < 10LL; _9++) {
    {
      aerosol::vapours_aim<Array<double, 8>>(c, t, h);
      if (!aerosol::vapours_sweep<Array<double, 8>>(c, t, b, trial, h)) {
        break;
      }
    }
    auto _10 = c->species.len;
    Team::gather();
    #pragma unroll 1
    for (int64 s = threadIdx.x; s < _10; s += blockDim.x) {
      if (aerosol::vapours_moves<Array<double, 8>>(c, s)) {
        aerosol::vapours_correct<Array<double, 8>>(c, &c->species[s], h);
      }
    }
    Team::gather();
    double excess = 0.0;
    auto _12 = c->species;
    for (int64 s = 0; s < _12.len; s++) {
      excess = go::max(excess, c->species[s].search.excess);
    }
    if (excess < 100.0) {
      return excess;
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
template <> DEVICE void vapours_settle<Array<double, 8>>(aerosol::vapours<Array<double, 8>>* c, Team* t, aerosol::box* b, aerosol::Particles* from, aerosol::Particles* to, double h) {
  auto _1 = c->species;
  for (int64 s = 0; s < _1.len; s++) {
    {
      aerosol::vapour* v = &c->species[s];
      if (v->uptake > aerosol::vapour_supply(v, h)) {
        double uptake = aerosol::ration(t, b->Particles.Number, from->Mass.slice(s * from->Stride), to->Mass.slice(s * to->Stride), aerosol::vapour_supply(v, h));
        auto _3 = 1LL;
        Team::gather();
        #pragma unroll 1
        for (int64 _4 = threadIdx.x; _4 < _3; _4 += blockDim.x) {
          v->uptake = uptake;
        }
        Team::gather();
      }
    }
  }
  auto _5 = c->species.len;
  Team::gather();
  #pragma unroll 1
  for (int64 s = threadIdx.x; s < _5; s += blockDim.x) {
    aerosol::vapour* v = &c->species[s];
    {
      v->taken += v->uptake * c->volume;
      if (!v->held) {
        v->gas = go::max(0.0, aerosol::vapour_supply(v, h) - v->uptake);
      }
    }
  }
  Team::gather();
  if (!aerosol::vapours_thermal<Array<double, 8>>(c)) {
    return;
  }
  auto _7 = aerosol::vapours_after<Array<double, 8>>(c, h);
  double temperature = _7.r0;
  double pressure = _7.r1;
  double expansion = _7.r2;
  double thinning = c->volume / (c->volume * expansion);
  auto& _8 = c->air;
  auto& _9 = c->volume;
  auto _10 = formulas::NewAir(temperature, pressure);
  auto _11 = c->volume * expansion;
  _8 = _10;
  _9 = _11;
  aerosol::box_scale(b, t, thinning);
  auto _12 = c->species.len;
  Team::gather();
  #pragma unroll 1
  for (int64 s = threadIdx.x; s < _12; s += blockDim.x) {
    aerosol::vapour* v = &c->species[s];
    auto& _14 = v->gas;
    auto& _15 = v->source;
    auto _16 = v->gas * thinning;
    auto _17 = v->source * thinning;
    _14 = _16;
    _15 = _17;
    aerosol::vapours_refresh<Array<double, 8>>(c, v);
  }
  Team::gather();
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
  if (t->Leader()) {
    auto& _4 = b->meta->Temperature;
    auto& _5 = b->meta->Pressure;
    auto& _6 = b->meta->Volume;
    auto _7 = c->air.Temperature;
    auto _8 = c->air.Pressure;
    auto _9 = c->volume;
    _4 = _7;
    _5 = _8;
    _6 = _9;
  }
  auto _10 = c->species.len;
  #pragma unroll 1
  for (int64 s = t->rank(); s < _10; s += t->size()) {
    aerosol::vapour* v = &c->species[s];
    {
      auto& _12 = b->gas[s].Concentration;
      auto& _13 = b->gas[s].Transfer;
      auto _14 = v->gas;
      auto _15 = v->taken;
      _12 = _14;
      _13 = _15;
      if (v->held) {
        aerosol::Gas_Book(&b->gas[s], v->taken);
      }
    }
  }
}

// implicit.go
template <> DEVICE void condense<Array<double, 8>>(Team* t, aerosol::CondenseArgs* a, Slice<aerosol::vapour> room) {
  aerosol::box b = aerosol::Step_box(&a->Step, t->Job());
  aerosol::vapours<Array<double, 8>> c = aerosol::newVapours<Array<double, 8>>(t, a, &b, room);
  aerosol::Particles trial = aerosol::Particles{.Mass = aerosol::Step_floats(&a->Step, t), .Stride = a->Step.State.Slots};
  bool emptied = false;
  auto _1 = c.species.len;
  Team::gather();
  #pragma unroll 1
  for (int64 s = threadIdx.x; s < _1; s += blockDim.x) {
    aerosol::vapour* v = &c.species[s];
    v->search.trend = b.gas[s].Transfer / (b.volume * b.seconds) * double(aerosol::flag(aerosol::vapours_moves<Array<double, 8>>(&c, s)));
    if (a->Before.len > 0LL && aerosol::vapours_moves<Array<double, 8>>(&c, s) && !v->held) {
      double start = go::min(v->gas, a->Before[t->Job() * b.gas.len + s].Concentration);
      auto& _3 = v->source;
      auto& _4 = v->gas;
      auto _5 = (v->gas - start) / b.seconds;
      auto _6 = start;
      _3 = _5;
      _4 = _6;
    }
  }
  Team::gather();
  {
    double left = b.seconds;
    double h = b.seconds;
    int64 tries = 0LL;
    for (; left > 0.0 && aerosol::vapours_airInRange<Array<double, 8>>(&c); ++tries) {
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
      double excess = aerosol::vapours_attempt<Array<double, 8>>(&c, t, &b, &trial, h);
      if (excess < 100.0 && h < 1e-12 * b.seconds) {
        excess = go::min(excess, 1.0);
      }
      auto _7 = c.species.len;
      Team::gather();
      #pragma unroll 1
      for (int64 s = threadIdx.x; s < _7; s += blockDim.x) {
        aerosol::vapour* v = &c.species[s];
        {
          v->uptake = v->search.sums.uptake;
          if (excess <= 1.0) {
            v->search.trend = v->uptake / h;
          } else if (excess == 100.0) {
            v->search.trend = 0.0;
          }
        }
      }
      Team::gather();
      if (excess <= 1.0) {
        aerosol::vapours_settle<Array<double, 8>>(&c, t, &b, &b.Particles, &trial, h);
        auto _9 = b.Particles.Number.len;
        #pragma unroll 1
        for (int64 i = t->rank(); i < _9; i += t->size()) {
          Array<double, 8> m = {};
          {
            aerosol::load<Array<double, 8>>(&trial, i, b.species.len, &m);
            if (b.Particles.Number[i] != 0.0) {
              aerosol::store<Array<double, 8>>(&b.Particles, i, b.species.len, &m);
              emptied = emptied || aerosol::total<Array<double, 8>>(&m) == 0.0;
            }
          }
        }
        left -= h;
      }
      h *= aerosol::resize(excess);
    }
  }
  aerosol::vapours_finish<Array<double, 8>>(&c, t, a, &b, emptied);
}

// implicit.go
DEVICE void Condense8(Team* t, aerosol::CondenseArgs* a) {
  Array<aerosol::vapour, 8> room = {};
  aerosol::condense<Array<double, 8>>(t, a, (*t->Common(&room)).slice(0));
}

}  // namespace aerosol

extern "C" __global__ void __launch_bounds__(128, 3)
aerosol_Condense8(const __grid_constant__ aerosol::CondenseArgs args, const Launch launch) {
  for (Team t(launch); t.working(); t.next()) {
    aerosol::Condense8(&t, const_cast<aerosol::CondenseArgs*>(&args));
  }
}

}  // namespace motes
