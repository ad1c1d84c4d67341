package toolkit

import (
	"cmp"
	"fmt"
	"math"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/internal/hook"
	"github.com/motes/motes/kernels/aerosol"
)

// Dilution replaces the air, with its particles and vapours, by clean air.
type Dilution struct {
	// Rate is the flow over the volume.
	Rate float64 `json:"rate" unit:"s-1"`
}

// WallLoss is deposition in a stirred chamber, by diffusion, settling (Crump & Seinfeld 1981)
// and electric drift (McMurry & Rader 1985). Give the radius of a sphere, or the sides of a box.
type WallLoss struct {
	Radius float64 `json:"radius,omitempty" unit:"m"`
	Length float64 `json:"length,omitempty" unit:"m"`
	Width  float64 `json:"width,omitempty" unit:"m"`
	Height float64 `json:"height,omitempty" unit:"m"`
	// EddyCoefficient times the squared distance from a wall is the eddy diffusivity there.
	EddyCoefficient float64 `json:"eddy_coefficient" unit:"s-1"`
	// Field is the mean strength next to the walls. It attracts charges of either sign.
	Field float64 `json:"field,omitempty" unit:"V m-1" want:"-1e9 1e9"`
	// Sample removes whole slots at random. By default their weights decay, which adds no noise.
	Sample bool `json:"sample,omitempty"`
}

// LayerLoss is deposition through a boundary layer, and by settling, in a chamber of any
// shape (Naumann 2003). The layer is Thickness × (D / 1 m²/s)^Exponent thick.
type LayerLoss struct {
	Volume    float64 `json:"volume" unit:"m3" want:"1e-30 1e30"`
	WallArea  float64 `json:"wall_area" unit:"m2"`
	FloorArea float64 `json:"floor_area" unit:"m2"`
	Thickness float64 `json:"thickness" unit:"m" want:"1e-9 1e3"`
	Exponent  float64 `json:"exponent" want:"0 1"`
	Sample    bool    `json:"sample,omitempty"` // as for WallLoss
}

// MeasuredLoss is deposition at measured rates [1/s] for ascending mobility diameters [m].
// The curve is linear in log diameter, and level beyond its ends.
type MeasuredLoss struct {
	Diameters []float64 `json:"diameters"`
	Rates     []float64 `json:"rates"`
	// Factor multiplies the rates. The default is 1.
	Factor float64 `json:"factor,omitempty" default:"1"`
	Sample bool    `json:"sample,omitempty"` // as for WallLoss
}

func (Dilution) kind() string     { return "dilution" }
func (WallLoss) kind() string     { return "wall_loss" }
func (LayerLoss) kind() string    { return "layer_loss" }
func (MeasuredLoss) kind() string { return "measured_loss" }

// Stage implements [Process].
func (Dilution) Stage() Stage { return StageDilution }

// Stage implements [Process].
func (WallLoss) Stage() Stage { return StageWallLoss }

// Stage implements [Process].
func (LayerLoss) Stage() Stage { return StageWallLoss }

// Stage implements [Process].
func (MeasuredLoss) Stage() Stage { return StageWallLoss }

func (Dilution) prepare(p *program, each []Process) error {
	p.dilution = spread(p.dilution, len(each))
	for b := range p.dilution {
		p.dilution[b] += each[min(b, len(each)-1)].(Dilution).Rate
	}
	return nil
}

// dilute adds one kernel for the sum of all rates, prescribed ones too.
func (p *program) dilute() {
	if p.dilution != nil {
		args := &aerosol.DiluteArgs{Rates: device.Put(p, p.dilution), Prescribed: p.prescribed}
		p.position = 2 * int(StageDilution)
		launch(p, forSlots(p.engine, aerosol.DiluteNarrow, aerosol.Dilute), args, &args.Step, aerosol.Need{})
	}
}

func (WallLoss) prepare(p *program, each []Process) error {
	return p.deposit(&aerosol.DepositArgs{Walls: convert(p, each, func(w WallLoss) (aerosol.Wall, error) {
		wall := aerosol.Wall{Size: [3]float64{w.Length, w.Width, w.Height}, Eddy: w.EddyCoefficient, Field: w.Field, Sample: w.Sample}
		if w.Radius >= 1e-9 && wall.Size == [3]float64{} {
			wall.Model, wall.Size[0] = aerosol.SphereWall, w.Radius
		} else if w.Radius > 0 || min(w.Length, w.Width, w.Height) < 1e-9 {
			return wall, fmt.Errorf("radius = %g m with length, width and height = %g m; want a positive radius or three positive sides, not both", w.Radius, wall.Size)
		}
		return wall, nil
	})}, nil)
}

func (LayerLoss) prepare(p *program, each []Process) error {
	return p.deposit(&aerosol.DepositArgs{Walls: convert(p, each, func(l LayerLoss) (aerosol.Wall, error) {
		return aerosol.Wall{
			Model: aerosol.LayerWall, Size: [3]float64{l.WallArea / l.Volume, l.FloorArea / l.Volume},
			Thickness: l.Thickness, Exponent: l.Exponent, Sample: l.Sample,
		}, nil
	})}, nil)
}

func (m MeasuredLoss) prepare(p *program, each []Process) error {
	if len(m.Diameters) == 0 || len(m.Diameters) != len(m.Rates) {
		return fmt.Errorf("there are %d diameters and %d rates, want as many of each, and one at least", len(m.Diameters), len(m.Rates))
	}
	err, logs := checkAscending("diameters", m.Diameters, diameterRule), make([]float64, len(m.Rates))
	for i, rate := range m.Rates {
		err, logs[i] = cmp.Or(err, rateRule.check("rates", rate)), math.Log(m.Diameters[i])
	}
	if err != nil {
		return err
	}
	return p.deposit(&aerosol.DepositArgs{LogDiameters: device.Put(p, logs), Rate: device.Put(p, m.Rates), Walls: convert(p, each, func(m MeasuredLoss) (aerosol.Wall, error) {
		return aerosol.Wall{Model: aerosol.MeasuredWall, Factor: m.Factor, Sample: m.Sample}, nil
	})}, nil)
}

var diameterRule = rule{1e-11, 1, "m", "100 nm is 100e-9"}

func (p *program) deposit(args *aerosol.DepositArgs, hooks hook.Set) error {
	if p.lasting && args.Loss == nil { // A user's rate may depend on the time and the gas.
		args.Memos = device.Make[aerosol.Memo](p, len(p.engine.state.Number))
	}
	kernel := forWidth(p.engine, forSlots(p.engine, aerosol.DepositNarrow, aerosol.Deposit3), aerosol.Deposit8, aerosol.Deposit32)
	defer p.bind(kernel, hooks)()
	launch(p, kernel, args, &args.Step, aerosol.Need{})
	return nil
}
