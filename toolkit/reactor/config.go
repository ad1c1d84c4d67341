package reactor

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/motes/motes/internal/lbm"
	"github.com/motes/motes/kernels/aerosol"
)

// Config says how an aerosol lies in a flow. The zero value will do.
type Config struct {
	// NX and NY count the boxes across and up, each a whole number of the flow's cells.
	// By default they are square, with 32 to 63 on the shorter side, or one to a cell.
	NX int `json:"nx,omitempty"`
	NY int `json:"ny,omitempty"`

	// Steady keeps the flow as it is. Otherwise it advances with the aerosol.
	Steady bool `json:"steady,omitempty"`
	// StartEmpty fills the domain with clean air at first, and not with what enters it.
	StartEmpty bool `json:"start_empty,omitempty"`
	// Inflows names the edges by which the state enters; air leaves by the other inlets and outlets. By default
	// they are those at which the flow is driven in. They must be named if its configuration leaves that open.
	Inflows []string `json:"inflows,omitzero"`

	// Down is where particles settle to: "bottom" (the default), "top", "left", "right" or "none".
	Down string `json:"down,omitempty"`
	// Inert names the walls ("left", "right", "bottom", "top") and bodies on which nothing deposits.
	Inert []string `json:"inert,omitempty"`
	// Uptake is the share of a vapour's collisions with a surface in which it sticks, by species.
	// The default is 1 for those with no vapour pressure, such as sulfuric acid, and 0 for the rest.
	Uptake map[string]float64 `json:"uptake,omitempty"`

	Releases []Release `json:"releases,omitempty"`
}

// Release is a steady source of vapour, spread over the fluid within a disc, or with no Radius at a point.
type Release struct {
	Species string  `json:"species"`
	X       float64 `json:"x"` // m
	Y       float64 `json:"y"`
	Radius  float64 `json:"radius,omitempty"`
	Rate    float64 `json:"rate"` // kg/s, per metre of depth
}

// sides are in the order of a flow's edges, and towards holds the lattice direction that leads to each.
var (
	sides   = []string{"left", "right", "bottom", "top"}
	towards = [4]int32{3, 1, 4, 2}
)

// resolve returns a checked copy of the configuration, with its defaults.
func (c Config) resolve(v lbm.View) (Config, error) {
	nx, ny := int(v.Mesh.NX), int(v.Mesh.NY)
	cells := max(1, min(nx, ny)/32)
	c.NX, c.NY, c.Down = cmp.Or(c.NX, nx/cells), cmp.Or(c.NY, ny/cells), cmp.Or(c.Down, "bottom")
	c.Inert, c.Uptake, c.Releases = slices.Clone(c.Inert), maps.Clone(c.Uptake), slices.Clone(c.Releases)
	c.Inflows = slices.Clone(c.Inflows)
	switch {
	case v.CellSize == 0:
		return c, errors.New("the flow is in lattice units, and an aerosol needs metres and seconds; give the flow a cell_size")
	case len(v.Mesh.Levels) > 1:
		return c, fmt.Errorf("the flow has the refined patch %q, want a uniform grid; use smaller cells throughout", v.Mesh.Levels[1].Name)
	case c.NX < 1 || c.NX > nx || c.NY < 1 || c.NY > ny:
		return c, fmt.Errorf("nx = %d and ny = %d, want from 1 box up to the flow's %d and %d cells", c.NX, c.NY, nx, ny)
	case c.Down != "none" && !slices.Contains(sides, c.Down):
		return c, fmt.Errorf("down = %q, want one of %q or \"none\"", c.Down, sides)
	}
	var surfaces []string
	for _, b := range boundaries(v.Mesh, [4]bool{}) {
		if b.kind == deposit {
			surfaces = append(surfaces, b.name)
		}
	}
	for _, name := range c.Inert {
		if !slices.Contains(surfaces, name) {
			return c, fmt.Errorf("inert has %q, want some of the flow's walls and bodies, %q", name, surfaces)
		}
	}
	return c, nil
}

func speciesIndex(names []string, name string) (int, error) {
	if i := slices.Index(names, name); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("no species %q; the state has %q, and the option toolkit.Vapour adds others", name, names)
}

// uptakes returns the uptake coefficient of each species, for air that enters at a temperature [K].
func (c Config) uptakes(species []aerosol.Species, names []string, temperature float64) ([]float64, error) {
	all := make([]float64, len(species))
	for s := range species {
		if species[s].Phase == aerosol.Other && species[s].Pressure(temperature) == 0 {
			all[s] = 1
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Uptake)) {
		s, err := speciesIndex(names, name)
		if err != nil {
			return nil, fmt.Errorf("uptake: %w", err)
		}
		if all[s] = c.Uptake[name]; !(all[s] >= 0 && all[s] <= 1) {
			return nil, fmt.Errorf("the uptake of %s = %g, want 0 to 1", name, all[s])
		}
	}
	return all, nil
}

// sources returns the kg/(m³ s) that the releases add, by box and species.
func (g *grid) sources(species []aerosol.Species, names []string) ([]float64, error) {
	all := make([]float64, len(g.boxes)*len(names))
	for i, r := range g.Releases {
		s, err := speciesIndex(names, r.Species)
		cells := g.disc(r)
		switch {
		case err != nil:
		case species[s].Diffusivity == 0:
			err = fmt.Errorf("%s is no vapour; give it a diffusivity, or add particles with toolkit.Emission", r.Species)
		case !(r.Rate >= 0 && r.Rate <= 1 && r.Radius >= 0 && r.Radius < math.Inf(1)):
			err = fmt.Errorf("rate = %g kg/(m s) and radius = %g m, want 0 to 1, and a finite 0 or more", r.Rate, r.Radius)
		case len(cells) == 0:
			err = fmt.Errorf("(%g, %g) m is in a body or outside the domain, which spans (0, 0) to (%.6g, %.6g); move it into the fluid",
				r.X, r.Y, float64(g.cells.NX)*g.size, float64(g.cells.NY)*g.size)
		}
		if err != nil {
			return nil, fmt.Errorf("release %d: %w", i, err)
		}
		for _, b := range cells {
			all[b*len(names)+s] += r.Rate / float64(len(cells)) / g.volume(b)
		}
	}
	return all, nil
}

// disc returns the box of each fluid cell that a release covers.
func (g *grid) disc(r Release) (boxes []int) {
	atX, atY, radius := r.X/g.size, r.Y/g.size, r.Radius/g.size
	first := func(at float64) int32 { return int32(min(max(at-radius, 0), 1<<30)) }
	if !(atX >= 0 && atY >= 0 && atX <= float64(g.cells.NX) && atY <= float64(g.cells.NY) && radius >= 0) {
		return nil
	}
	atX, atY = min(atX, float64(g.cells.NX)-1e-6), min(atY, float64(g.cells.NY)-1e-6)
	for y := first(atY); y < g.cells.NY && float64(y) <= atY+radius; y++ {
		for x := first(atX); x < g.cells.NX && float64(x) <= atX+radius; x++ {
			holds := x == int32(atX) && y == int32(atY)
			if g.cells.IsFluid(x, y) && (holds || math.Hypot(float64(x)+0.5-atX, float64(y)+0.5-atY) <= radius) {
				boxes = append(boxes, g.boxOf(x, y))
			}
		}
	}
	return boxes
}
