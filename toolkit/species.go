package toolkit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/motes/motes/kernels/aerosol"
)

// Species is a substance, in particles or as vapour. Copy one of those below to change a property.
type Species struct {
	Name      string  `json:"species"`
	Density   float64 `json:"density_kg_m3" unit:"kg m-3" want:"10 1e5" hint:"1 g/cm3 is 1000 kg/m3"`
	MolarMass float64 `json:"molar_mass_kg_mol" unit:"kg mol-1" want:"1e-3 10" hint:"18 g/mol is 0.018 kg/mol"`
	// Kappa is its hygroscopicity (Petters & Kreidenweis 2007).
	Kappa float64 `json:"kappa,omitempty" unit:"1" want:"0 10"`
	// Diffusivity is the vapour's, in air. A species without one stays in the particles.
	Diffusivity float64 `json:"diffusivity_m2_s,omitempty" unit:"m2 s-1" want:"0 1e-2"`
	// VapourPressure is over the flat, pure substance. For water, 0 means Buck's formula.
	VapourPressure float64 `json:"vapour_pressure_pa,omitempty" unit:"Pa" want:"0 1e8"`
	LatentHeat     float64 `json:"latent_heat_j_kg,omitempty" unit:"J kg-1" want:"0 1e8"`
	SurfaceTension float64 `json:"surface_tension_n_m,omitempty" unit:"N m-1" want:"0 10" default:"0.072"`
	Accommodation  float64 `json:"accommodation,omitempty" unit:"1" want:"1e-12 1" default:"1"`
	// Water is "liquid" (supercooled too) or "ice" for water, and empty for all else.
	Water string `json:"water,omitempty"`
}

// Common species, near 298 K. The κ values are those of Petters & Kreidenweis (2007).
var (
	Water           = Species{Name: "H2O", Density: 1000, MolarMass: 0.018015, Diffusivity: 2.5e-5, LatentHeat: 2.44e6, Water: "liquid"}
	Ice             = Species{Name: "ice", Density: 917, MolarMass: 0.018015, Diffusivity: 2.1e-5, LatentHeat: 2.83e6, SurfaceTension: 0.106, Water: "ice"}
	NaCl            = Species{Name: "NaCl", Density: 2165, MolarMass: 0.05844, Kappa: 1.28}
	AmmoniumSulfate = Species{Name: "NH42SO4", Density: 1770, MolarMass: 0.13214, Kappa: 0.61}
	SulfuricAcid    = Species{Name: "H2SO4", Density: 1830, MolarMass: 0.098079, Kappa: 0.9, Diffusivity: 1e-5}
	BlackCarbon     = Species{Name: "BC", Density: 1800, MolarMass: 0.012011}
	// Organic is a generic oxidation product that does not evaporate.
	Organic = Species{Name: "organic", Density: 1400, MolarMass: 0.2, Kappa: 0.1, Diffusivity: 6e-6, SurfaceTension: 0.04}
)

// Material is what particles are made of: a [Species] or a [Mixture].
type Material interface{ mixture() Mixture }

// Mixture gives the parts by mass of the species in each particle.
type Mixture map[Species]float64

func (s Species) mixture() Mixture { return Mixture{s: 1} }
func (m Mixture) mixture() Mixture { return m }

// speciesList is the ordered species of a state.
type speciesList []Species

// add returns the index of a species, which it appends if it is new.
func (l *speciesList) add(s Species) (int, error) {
	s, err := checked(fmt.Sprintf("species %q", s.Name), s)
	if err != nil {
		return 0, err
	}
	if _, err := choose("water", s.Water, "", "liquid", "ice"); err != nil {
		return 0, fmt.Errorf("species %q: %w", s.Name, err)
	}
	i, missing := l.index(s.Name)
	switch {
	case s.Name == "":
		return 0, errors.New("a species has no name; give it one")
	case missing == nil && (*l)[i] != s:
		return 0, fmt.Errorf("two different species are named %q; rename one", s.Name)
	case missing == nil:
		return i, nil
	case len(*l) == aerosol.MaxSpecies:
		return 0, fmt.Errorf("%w: species %q is one more than the limit of %d; lump some together", ErrUnsupportedCapability, s.Name, aerosol.MaxSpecies)
	}
	*l = append(*l, s)
	return len(*l) - 1, nil
}

// addMaterial returns the kg of each species so far in 1 m³ of the material.
func (l *speciesList) addMaterial(m Material) ([]float64, error) {
	if m == nil || m == Material((*Species)(nil)) {
		return nil, errors.New("the particles' material is nil; give a species such as toolkit.NaCl")
	}
	mixture, mass, volume := m.mixture(), make([]float64, aerosol.MaxSpecies), 0.0
	for _, s := range slices.SortedFunc(maps.Keys(mixture), func(a, b Species) int { return cmp.Compare(a.Name, b.Name) }) {
		i, err := l.add(s)
		if err = cmp.Or(err, rule{high: huge}.check("the share of "+s.Name, mixture[s])); err != nil {
			return nil, err
		}
		mass[i] += mixture[s]
		volume += mixture[s] / s.Density
	}
	if volume == 0 {
		return nil, errors.New("the mixture is empty; give some species a share above 0")
	}
	for i := range mass {
		mass[i] /= volume
	}
	return mass[:len(*l)], nil
}

func (l speciesList) names() []string {
	names := make([]string, len(l))
	for i, s := range l {
		names[i] = s.Name
	}
	return names
}

func (l speciesList) index(name string) (int, error) {
	if i := slices.IndexFunc(l, func(s Species) bool { return s.Name == name }); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("no species %q; the state has %q, and the option toolkit.Vapour adds others", name, l.names())
}

// water returns the species that humidity refers to: ice only if it has a vapour and the liquid has none, or is alone.
func (l speciesList) water() Species {
	return l.first(
		func(s Species) bool { return s.Water == "liquid" && s.Diffusivity > 0 }, func(s Species) bool { return s.Water == "ice" && s.Diffusivity > 0 },
		isLiquid, func(s Species) bool { return s.Water == "ice" })
}

func isLiquid(s Species) bool { return s.Water == "liquid" }

// first returns a species that passes the earliest test that any does, or else [Water].
func (l speciesList) first(tests ...func(Species) bool) Species {
	for _, test := range tests {
		if i := slices.IndexFunc(l, test); i >= 0 {
			return l[i]
		}
	}
	return withDefaults(Water)
}

func (s Species) kernel() aerosol.Species {
	k := aerosol.Species{
		Volume: 1 / s.Density, MolarMass: s.MolarMass, Moles: 1 / s.MolarMass, Solute: s.Kappa / s.Density,
		Tension: s.SurfaceTension, Diffusivity: s.Diffusivity, Accommodation: s.Accommodation,
		LatentHeat: s.LatentHeat, VapourPressure: s.VapourPressure,
	}
	switch s.Water {
	case "liquid":
		k.Phase, k.Solute = aerosol.Liquid, 0
	case "ice":
		k.Phase, k.Solute = aerosol.Ice, 0
	}
	return k
}

func (l speciesList) kernel() []aerosol.Species {
	species := make([]aerosol.Species, len(l))
	for i, s := range l {
		species[i] = s.kernel()
	}
	return species
}

// saturationRatio is infinite for a vapour that has no vapour pressure.
func saturationRatio(s *aerosol.Species, gas, temperature float64) float64 {
	if gas == 0 {
		return 0
	}
	return gas / s.Saturation(temperature)
}
