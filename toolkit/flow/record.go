package flow

import (
	"errors"
	"fmt"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/motes/motes/internal/checkpoint"
	"github.com/motes/motes/internal/history"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/kernels/lattice"
	"github.com/motes/motes/tables"
)

// Force is what the fluid does to a body, per unit depth. The torque is anticlockwise,
// about its centre. CD and CL are 0 without a reference length and speed.
type Force struct{ X, Y, Torque, CD, CL float64 }

// Reading is the flow at a sensor. The pressure is above that of the fluid at rest.
type Reading struct{ Density, UX, UY, Pressure float64 }

// record is all of a flow but its populations.
type record struct {
	*setup
	provenance       checkpoint.Provenance
	step             int64
	forces, readings *history.Log
	last             []lattice.Term // By body, then sensor.
	sums             []lattice.Term // Likewise, since the averages began;
	samples          int64          // over this many steps.
}

func newRecord(s *setup) record {
	gauges := len(s.Bodies) + len(s.Sensors)
	return record{
		setup: s, last: make([]lattice.Term, gauges), sums: make([]lattice.Term, gauges),
		forces: history.New(s.forceTable(rows{}).Schema()), readings: history.New(s.readingTable(rows{}).Schema()),
	}
}

// clone returns a record that goes its own way.
func (r record) clone() record {
	r.forces, r.readings, r.last, r.sums = r.forces.Snapshot(), r.readings.Snapshot(), slices.Clone(r.last), slices.Clone(r.sums)
	return r
}

// rows are gauges' values, to go in a table.
type rows struct {
	steps []int64
	names []string
	terms []lattice.Term
}

func roomFor(n int) rows {
	return rows{make([]int64, 0, n), make([]string, 0, n), make([]lattice.Term, 0, n)}
}

func (r *rows) add(step int64, names []string, terms []lattice.Term) {
	for range names {
		r.steps = append(r.steps, step)
	}
	r.names, r.terms = append(r.names, names...), append(r.terms, terms[:len(names)]...)
}

// part returns the kth number of each term, scaled.
func (r *rows) part(k int, scale float64) []float64 {
	values := make([]float64, len(r.terms))
	for i := range values {
		values[i] = r.terms[i][k] * scale
	}
	return values
}

// publish counts n completed steps, and records their gauges.
func (r *record) publish(terms []lattice.Term, n int) error {
	bodies, sensors := r.bodyNames(), r.sensorNames()
	forces, readings := roomFor((n/r.RecordEvery+1)*len(bodies)), roomFor((n/r.RecordEvery+1)*len(sensors))
	for i := range n {
		r.last = terms[i*len(r.last):][:len(r.last)]
		r.step++
		r.samples++
		for g, term := range r.last {
			r.sums[g] = lattice.Term{r.sums[g][0] + term[0], r.sums[g][1] + term[1], r.sums[g][2] + term[2]}
		}
		if r.step%int64(r.RecordEvery) == 0 {
			forces.add(r.step, bodies, r.last)
			readings.add(r.step, sensors, r.last[len(bodies):])
		}
	}
	var err error
	if len(forces.steps) > 0 {
		err = r.forces.Append(r.forceTable(forces))
	}
	if len(readings.steps) > 0 {
		err = errors.Join(err, r.readings.Append(r.readingTable(readings)))
	}
	return err
}

func (s *setup) bodyNames() (names []string) {
	for _, b := range s.Bodies {
		names = append(names, b.Name)
	}
	return names
}

func (s *setup) sensorNames() (names []string) {
	for _, sensor := range s.Sensors {
		names = append(names, sensor.Name)
	}
	return names
}

// hasReference reports whether there is a reference length and speed.
func (s *setup) hasReference() bool { return s.Length > 0 && s.Speed > 0 }

// coefficient returns what turns a lattice force into a force coefficient.
func (s *setup) coefficient() float64 {
	if !s.hasReference() {
		return 0
	}
	return 2 * s.unit(force) / (s.Density * s.Speed * s.Speed * s.Length)
}

// clock returns the columns step, time_s if the units are SI, and time if there is a D/U to measure it in.
func (s *setup) clock(steps []int64) []table.Column {
	scaled := func(by float64) []float64 {
		times := make([]float64, len(steps))
		for i, step := range steps {
			times[i] = float64(step) * by
		}
		return times
	}
	columns := []table.Column{table.Int64("step", steps)}
	if s.CellSize > 0 {
		columns = append(columns, table.Float64("time_s", "s", scaled(s.dt)))
	}
	if s.hasReference() {
		columns = append(columns, table.Float64("time", "D/U", scaled(s.dt*s.Speed/s.Length)))
	}
	return columns
}

func (s *setup) forceTable(r rows) arrow.Record {
	columns := append(s.clock(r.steps), table.String("body", r.names))
	if s.hasReference() {
		columns = append(columns, table.Float64("cd", "1", r.part(0, s.coefficient())), table.Float64("cl", "1", r.part(1, s.coefficient())))
	}
	return table.New(append(columns, s.columns(nil,
		measured{"fx", force, r.part(0, 1)}, measured{"fy", force, r.part(1, 1)}, measured{"torque", torque, r.part(2, 1)})...)...)
}

func (s *setup) readingTable(r rows) arrow.Record {
	return table.New(slices.Concat(s.clock(r.steps), []table.Column{table.String("sensor", r.names)},
		s.flowColumns(nil, r.part(0, 1), r.part(1, 1), r.part(2, 1)))...)
}

// flowColumns turns lattice moments, in place, into density, ux, uy and pressure.
func (s *setup) flowColumns(valid []bool, sum, ux, uy []float64) []table.Column {
	p := make([]float64, len(sum))
	for i := range sum {
		excess := sum[i] - s.mesh.RestSum()
		sum[i], p[i] = 1+excess, excess/3
	}
	return s.columns(valid, measured{"density", density, sum}, measured{"ux", speed, ux}, measured{"uy", speed, uy}, measured{"pressure", pressure, p})
}

func (r *record) status() Status {
	s := Status{
		Device: r.provenance.Device, Step: r.step, Time: float64(r.step) * r.dt, TimeStep: r.dt,
		Tau: r.mesh.Physics.Tau, Collision: r.Collision, Updates: r.mesh.Updates(), Forces: map[string]Force{}, Readings: map[string]Reading{},
	}
	f, c, u := r.unit(force), r.coefficient(), r.unit(speed)
	for i, t := range r.last {
		if i < len(r.Bodies) {
			s.Forces[r.Bodies[i].Name] = Force{t[0] * f, t[1] * f, t[2] * r.unit(torque), t[0] * c, t[1] * c}
		} else if excess := t[0] - r.mesh.RestSum(); r.step > 0 {
			s.Readings[r.Sensors[i-len(r.Bodies)].Name] = Reading{(1 + excess) * r.Density, t[1] * u, t[2] * u, excess / 3 * r.unit(pressure)}
		}
	}
	return s
}

func (r *record) forceHistory() (arrow.Record, error) {
	return r.history(r.forces, r.forceTable, r.bodyNames(), r.last)
}

func (r *record) readingHistory() (arrow.Record, error) {
	return r.history(r.readings, r.readingTable, r.sensorNames(), r.last[len(r.Bodies):])
}

// history returns a log's rows, and then the latest step's if it lacks them.
// Those are never logged, so that the log does not depend on where calls end.
func (r *record) history(log *history.Log, format func(rows) arrow.Record, names []string, last []lattice.Term) (arrow.Record, error) {
	t, err := log.Table()
	if err == nil && r.step > 0 {
		if steps := t.Column(0).(*array.Int64); steps.Len() == 0 || steps.Value(steps.Len()-1) < r.step {
			var latest rows
			latest.add(r.step, names, last)
			t, err = tables.Stack(t, format(latest))
		}
	}
	if err != nil {
		return nil, fmt.Errorf("flow: %w", err)
	}
	return r.provenance.Stamp(t), nil
}

func (r *record) averages() (arrow.Record, error) {
	if r.samples == 0 {
		return nil, errors.New("flow: there is nothing to average yet; take some steps first")
	}
	sums, mean := rows{terms: r.sums[len(r.Bodies):]}, 1/float64(r.samples)
	labels := []table.Column{table.String("sensor", r.sensorNames()), table.Int64("samples", slices.Repeat([]int64{r.samples}, len(r.Sensors)))}
	return r.provenance.Stamp(table.New(append(labels, r.flowColumns(nil, sums.part(0, mean), sums.part(1, mean), sums.part(2, mean))...)...)), nil
}

// Forces returns a row for each recorded step and body: step, time in units of D/U,
// body, cd, cl, fx, fy and torque. Each force is the mean over its step.
// The table ends with the latest step, whatever RecordEvery is, as does that of readings.
func (s *Simulation) Forces() (arrow.Record, error) {
	return read(s, s.forceHistory)
}

// Readings returns a row for each recorded step and sensor: step, time, sensor, density, ux, uy and pressure.
func (s *Simulation) Readings() (arrow.Record, error) {
	return read(s, s.readingHistory)
}

// Averages returns each sensor's mean over every step since the start or [Simulation.ResetAverages].
func (s *Simulation) Averages() (arrow.Record, error) { return read(s, s.averages) }

// ResetAverages starts the sensors' averages afresh, as after a transient.
func (s *Simulation) ResetAverages() error {
	return s.guard.Write(func() error {
		clear(s.sums)
		s.samples = 0
		return nil
	})
}
