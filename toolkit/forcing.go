package toolkit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/kernels/aerosol"
)

// Forcing prescribes the boxes' conditions over time. Make it with [Prescribe].
type Forcing struct {
	Series map[string][]float64 `json:"series"` // by column
}

// Prescribe returns the forcing in a table with time_s and any of volume_m3, temperature_k,
// pressure_pa, dilution_per_s, relative_humidity and gas_NAME_kg_m3 (or NAME_kg_m3); columns of notes are passed over.
// With a column box, each box follows its own rows, if it has any. Values are linear between times, and level beyond them.
// A change of volume is physical: concentrations change inversely.
func Prescribe(series arrow.Record) (Forcing, error) {
	_, err := table.Floats(series, "time_s")
	if err != nil {
		return Forcing{}, fmt.Errorf("forcing: %w", err)
	}
	f := Forcing{Series: map[string][]float64{}}
	for _, field := range series.Schema().Fields() {
		name := field.Name
		if strings.HasSuffix(name, "_kg_m3") && !strings.HasPrefix(name, "gas_") {
			name = "gas_" + name
		}
		known := strings.HasPrefix(name, "gas_") || slices.ContainsFunc(targets(speciesList{Water}), func(t target) bool { return t.column == name })
		if id := field.Type.ID(); !known && name != "box" && (id == arrow.TIMESTAMP || id == arrow.STRING) { // Clock times and notes.
			continue
		}
		values, err := table.Floats(series, field.Name)
		if err != nil {
			return Forcing{}, fmt.Errorf("forcing: %w", err)
		}
		if _, twice := f.Series[name]; twice {
			return Forcing{}, fmt.Errorf("forcing: two columns give %s, want one; drop %q or the other", name, field.Name)
		}
		f.Series[name] = slices.Clone(values)
	}
	return f, nil
}

func (Forcing) kind() string { return "forcing" }

// Stage implements [Process]. The volume, the environment and the gas are set in that order.
func (Forcing) Stage() Stage { return StageVolume }

const dilutionColumn = "dilution_per_s"

// target is a column that forcing can have.
type target struct {
	column string
	code   int
	rule   rule
	stage  Stage
}

func targets(species speciesList) []target {
	all := []target{
		{"volume_m3", aerosol.SetVolume, volumeRule, StageVolume},
		{"temperature_k", aerosol.SetTemperature, temperatureRule, StageEnvironment},
		{"pressure_pa", aerosol.SetPressure, pressureRule, StageEnvironment},
		{dilutionColumn, aerosol.SetDilution, rateRule, StageDilution},
	}
	for s, name := range species.names() {
		if name == species.water().Name {
			all = append(all, target{"relative_humidity", aerosol.SetSaturation + s, rule{0, 2, "", "give a fraction"}, StageGas})
		}
		all = append(all, target{"gas_" + name + "_kg_m3", s, gasRule, StageGas})
	}
	return all
}

// columns returns the targets that the forcing sets.
func (f Forcing) columns(species speciesList) (set []target, err error) {
	valid := []string{"time_s", "box"}
	for _, t := range targets(species) {
		if valid = append(valid, t.column); f.Series[t.column] != nil {
			set = append(set, t)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.Series)) {
		if name == "relative_humidity" && !slices.Contains(valid, name) {
			return nil, errors.New("relative_humidity is prescribed, but the state has no water; add it with toolkit.Humidity, or drop the column")
		}
		if !slices.Contains(valid, name) {
			return nil, fmt.Errorf("column %q is unknown; want some of %q", name, valid)
		}
		if n := len(f.Series["time_s"]); len(f.Series[name]) != n {
			return nil, fmt.Errorf("%s has %d values and time_s has %d, want as many", name, len(f.Series[name]), n)
		}
	}
	if len(set) == 0 || len(f.Series["time_s"]) == 0 {
		return nil, fmt.Errorf("nothing is prescribed; want rows of time_s and some of %q", valid[2:])
	}
	return set, nil
}

func (f Forcing) prepare(p *program, _ []Process) error {
	set, err := f.columns(p.layout.species)
	if err != nil {
		return err
	}
	n := len(f.Series["time_s"])
	places, rows := []int(nil), []aerosol.Span{{End: n}}
	if ids := f.Series["box"]; ids != nil {
		if places, rows, err = p.layout.groupByBox(table.New(table.Float64("box", "", ids))); err != nil {
			return err
		}
	}
	times, values, codes := make([]float64, n), make([]float64, n*len(set)), make([]int, len(set))
	scatter(times, f.Series["time_s"], places)
	for b, span := range rows {
		err = cmp.Or(err, p.layout.inBox(checkAscending("time_s", times[span.First:span.End], rule{-9e9, 9e9, "s", ""}), b, len(rows)))
	}
	for c, t := range set {
		p.claim(t.column)
		for i, x := range f.Series[t.column] {
			if bad := t.rule.check(t.column, x); bad != nil {
				return fmt.Errorf("row %d: %w", i, bad)
			}
		}
		scatter(values[c*n:(c+1)*n], f.Series[t.column], places)
		if codes[c] = t.code; t.stage == StageGas {
			p.hold(t.code%aerosol.SetSaturation, rows)
		}
	}
	if p.purpose == forUpload && codes[0] == aerosol.SetVolume && err == nil {
		err = p.layout.checkFirstVolumes(rows, times, values)
	}
	err = cmp.Or(err, f.checkHumidity(p))
	if p.claimed["volume_m3"] && p.resampling.MinScale < 1 {
		err = errors.Join(err, fmt.Errorf("%w: a prescribed volume would undo Resampling's scaling of it; leave min_scale at 1", ErrUnsupportedCapability))
	}
	if f.Series[dilutionColumn] != nil {
		p.dilution, p.prescribed = spread(p.dilution, 1), device.Make[float64](p, p.engine.boxes())
	}
	args := &aerosol.PrescribeArgs{Rows: device.Put(p, rows), Times: device.Put(p, times), Values: device.Put(p, values), Targets: device.Put(p, codes), Dilution: p.prescribed}
	hooks := p.layout.withLaws(nil, func(s int) bool { return slices.Contains(codes, aerosol.SetSaturation+s) })
	p.mayFault = p.mayFault || hooks != nil
	defer p.bind(aerosol.Prescribe, hooks)()
	if codes[0] != aerosol.SetVolume { // After any other forcing's volume, and with no particles to visit.
		p.position = 2 * int(StageEnvironment)
		launchShaped(p, aerosol.Prescribe, args, &args.Step, aerosol.Need{}, p.engine.boxes(), 1)
	} else {
		launch(p, aerosol.Prescribe, args, &args.Step, aerosol.Need{})
	}
	return err
}

// checkFirstVolumes refuses volumes that start far from the boxes' own, which would rescale every concentration in the first step.
func (s *State) checkFirstVolumes(rows []aerosol.Span, times, volumes []float64) error {
	for b, box := range s.boxes {
		span := rows[min(b, len(rows)-1)]
		if span.First == span.End {
			continue
		}
		volume := aerosol.Interpolate(times[span.First:span.End], volumes[span.First:span.End], 0)
		if math.Abs(volume/box.Volume-1) > 0.01 {
			return fmt.Errorf("volume_m3 = %g at time 0, but box %d has %g, so its concentrations would jump by a factor of %.4g; "+
				"build the state with toolkit.Volume(%[1]g), or start the series at %[3]g", volume, box.ID, box.Volume, box.Volume/volume)
		}
	}
	return nil
}

// checkHumidity refuses a relative humidity that this forcing and those before it would not leave as prescribed.
func (f Forcing) checkHumidity(p *program) error {
	if !p.claimed["relative_humidity"] {
		return nil
	}
	if gas := "gas_" + p.layout.species.water().Name + "_kg_m3"; p.claimed[gas] {
		return fmt.Errorf("relative_humidity and %s both set the water vapour, want one of them", gas)
	}
	// The forcing with the volume runs first, and the others in the order given.
	humidity, temperature, first := f.Series["relative_humidity"] != nil, f.Series["temperature_k"] != nil, f.Series["volume_m3"] != nil
	if p.claimed["temperature_k"] && (humidity && !temperature && first || temperature && !humidity && !first) {
		return errors.New("relative_humidity would be set before the temperature_k of another forcing, on which it depends; " +
			"put both in one table, or give the temperature's first and keep volume_m3 out of the humidity's")
	}
	return nil
}

// hold notes that a species' gas is prescribed in the boxes that have rows.
func (p *program) hold(species int, rows []aerosol.Span) {
	p.held = spread(p.held, len(rows))
	for b := range p.held {
		if span := rows[min(b, len(rows)-1)]; span.End > span.First {
			p.held[b] |= 1 << species
		}
	}
}
