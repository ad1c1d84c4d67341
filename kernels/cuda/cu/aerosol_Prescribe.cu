// Code generated from github.com/motes/motes/kernels/aerosol.Prescribe by gencuda. DO NOT EDIT.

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

struct PrescribeArgs {
  aerosol::Step Step;
  Slice<aerosol::Span> Rows;
  Slice<double> Times;
  Slice<double> Values;
  Slice<int64> Targets;
  Slice<double> Dilution;
};
static_assert(sizeof(PrescribeArgs) == 384 &&
FIELD_AT(264, Rows, PrescribeArgs) &&
FIELD_AT(288, Times, PrescribeArgs) &&
FIELD_AT(312, Values, PrescribeArgs) &&
FIELD_AT(336, Targets, PrescribeArgs) &&
FIELD_AT(360, Dilution, PrescribeArgs));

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

struct verdict {
  int64 cause;
  double value;
  bool operator==(const aerosol::verdict&) const = default;
};
static_assert(sizeof(verdict) == 16 &&
FIELD_AT(8, value, verdict));

DEVICE int64 rank(Slice<double> xs, double x);

DEVICE double Interpolate(Slice<double> xs, Slice<double> ys, double x);

DEVICE void Particles_free(aerosol::Particles* p, int64 i, int64 species);

DEVICE void box_scale(aerosol::box* b, Team* t, double factor);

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

DEVICE void Gas_Book(aerosol::Gas* g, double change);

DEVICE void box_prescribe(aerosol::box* b, int64 target, double x, aerosol::verdict* v);

DEVICE void Step_fail(aerosol::Step* a, Team* t, aerosol::box* b, int64 cause, double value);

DEVICE void Prescribe(Team* t, aerosol::PrescribeArgs* a);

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

// forcing.go
DEVICE void Gas_Book(aerosol::Gas* g, double change) {
  g->Source += go::max(change, 0.0);
  g->Sink += go::max(-change, 0.0);
}

// forcing.go
DEVICE void box_prescribe(aerosol::box* b, int64 target, double x, aerosol::verdict* v) {
  auto _1 = target;
  if (_1 == -1LL) {
    auto _2 = b->gas;
    for (int64 s = 0; s < _2.len; s++) {
      b->gas[s].Concentration *= b->volume / x;
    }
    b->meta->Volume = x;
  } else if (_1 == -2LL) {
    b->meta->Temperature = x;
  } else if (_1 == -3LL) {
    b->meta->Pressure = x;
  } else {
    if (target >= 32LL) {
      target -= 32LL;
      x *= aerosol::verdict_saturation(v, &b->species[target], b->meta->Temperature);
    }
    aerosol::Gas* g = &b->gas[target];
    aerosol::Gas_Book(g, (x - g->Concentration) * b->meta->Volume);
    g->Concentration = x;
  }
}

// clock.go
DEVICE void Step_fail(aerosol::Step* a, Team* t, aerosol::box* b, int64 cause, double value) {
  if (t->Leader() && b->meta->Fault.Cause == 0LL) {
    b->meta->Fault = aerosol::Fault{.Cause = cause, .Box = b->meta->ID, .Step = a->State.Clock[0].Step, .Value = value};
  }
}

// forcing.go
DEVICE void Prescribe(Team* t, aerosol::PrescribeArgs* a) {
  aerosol::box b = aerosol::Step_box(&a->Step, t->Job());
  aerosol::Span rows = a->Rows[aerosol::own(t, a->Rows.len)];
  if (rows.First == rows.End) {
    return;
  }
  t->Barrier();
  aerosol::verdict v = {};
  auto _1 = a->Targets;
  for (int64 column = 0; column < _1.len; column++) {
    int64 target = _1[column];
    double now = double(a->Step.State.Clock[0].Nanoseconds + a->Step.Nanoseconds) * 1e-09;
    if (target == -4LL) {
      now -= b.seconds / 2.0;
    }
    Slice<double> values = a->Values.slice(column * a->Times.len);
    double x = aerosol::Interpolate(a->Times.slice(rows.First, rows.End), values.slice(rows.First, rows.End), now);
    if (target == -1LL && x != b.volume) {
      aerosol::box_scale(&b, t, b.volume / x);
    }
    if (t->Leader() && target == -4LL) {
      auto& _3 = a->Dilution[t->Job()];
      auto _4 = x;
      _3 = _4;
    } else if (t->Leader()) {
      aerosol::box_prescribe(&b, target, x, &v);
    }
  }
  if (v.cause != 0LL) {
    aerosol::Step_fail(&a->Step, t, &b, v.cause, v.value);
  }
}

}  // namespace aerosol

extern "C" __global__ void __launch_bounds__(256)
aerosol_Prescribe(const __grid_constant__ aerosol::PrescribeArgs args, const Launch launch) {
  for (Team t(launch); t.working(); t.next()) {
    aerosol::Prescribe(&t, const_cast<aerosol::PrescribeArgs*>(&args));
  }
}

}  // namespace motes
