package reactor

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/kernels/aerosol"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
)

func speciesNames(s *toolkit.State) []string {
	names, _ := table.Strings(s.Species(), "species") // Every state has the column.
	return names
}

type boxRow struct {
	Box    int64   `json:"box"`
	X      float64 `json:"x_m" unit:"m"`
	Y      float64 `json:"y_m" unit:"m"`
	Width  float64 `json:"dx_m" unit:"m"`
	Height float64 `json:"dy_m" unit:"m"`
	Volume float64 `json:"volume_m3" unit:"m3"`
}

func (g *grid) row(b int) boxRow {
	// span returns the middle and length of the i-th of n runs of cells, cut as in place.
	span := func(i, n int, cells int32) (float64, float64) {
		first, end := (2*i*int(cells)+n-1)/(2*n), (2*(i+1)*int(cells)+n-1)/(2*n)
		return float64(first+end) / 2 * g.size, float64(end-first) * g.size
	}
	x, width := span(g.boxes[b].place%g.NX, g.NX, g.cells.NX)
	y, height := span(g.boxes[b].place/g.NX, g.NY, g.cells.NY)
	return boxRow{int64(b), x, y, width, height, g.volume(b)}
}

func (g *grid) table() arrow.Record {
	rows := make([]boxRow, len(g.boxes))
	for b := range rows {
		rows[b] = g.row(b)
	}
	return table.FromRows(rows)
}

// summary adds the grid to a summary of its boxes.
func (g *grid) summary(boxes arrow.Record) arrow.Record {
	items, _ := table.Strings(boxes, "item") // Every summary has both columns.
	values, _ := table.Strings(boxes, "value")
	motion := map[bool]string{true: "steady", false: "advancing"}[g.Steady]
	return table.New(
		table.String("item", append(items, "grid", "flow")),
		table.String("value", append(values, fmt.Sprintf("%d x %d", g.NX, g.NY), fmt.Sprintf("%d x %d cells, %s", g.cells.NX, g.cells.NY, motion))))
}

func (g *grid) fields(sim *toolkit.Simulation) (arrow.Record, error) {
	now, err := sim.Measure(toolkit.Record{})
	if err != nil {
		return nil, err
	}
	totals, err := now.Totals()
	budget, budgetErr := now.Budget()
	if err = cmp.Or(err, budgetErr); err != nil {
		return nil, err
	}
	places := g.table()
	columns := slices.Concat(table.Columns(places), slices.DeleteFunc(table.Columns(totals), func(c table.Column) bool { return table.Has(places, c.Field.Name) }))
	names, err := table.Strings(budget, "species")
	species := len(names) / len(g.boxes)
	for _, phase := range []string{"gas", "particle"} {
		all, phaseErr := table.Floats(budget, phase+"_kg_m3")
		if err = cmp.Or(err, phaseErr); err != nil {
			return nil, err
		}
		for s, name := range names[:species] {
			columns = append(columns, table.Float64(phase+"_"+name+"_kg_m3", "kg m-3", every(all, s, species)))
		}
	}
	return table.New(columns...), nil
}

// every returns each stride-th value, from the first.
func every(values []float64, first, stride int) (picked []float64) {
	for i := first; i < len(values); i += stride {
		picked = append(picked, values[i])
	}
	return picked
}

// Fields is [Simulation.Fields].
func (c *Checkpoint) Fields() (t arrow.Record, err error) {
	cpu, err := toolkit.Open("cpu")
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, cpu.Close()) }()
	sim, err := cpu.Resume(c.Checkpoint, toolkit.Config{}, toolkit.AllowOtherCode) // It only measures, so it needs no process.
	if err != nil {
		return nil, err
	}
	t, err = c.books.fields(sim)
	return t, cmp.Or(err, sim.Close())
}

// books is what has crossed the boundaries, by account.
type books struct {
	*grid
	species []string
	tallies []float64
	air     []float64 // m³/s, in the last step
}

// sum adds up the accounts into rows, each of the length of a tally. It passes over those in a negative row.
func (b books) sum(rows int, row func(account) int) []float64 {
	length := aerosol.TallyLength(len(b.species))
	sums := make([]float64, rows*length)
	for i := 1; i < len(b.accounts); i++ {
		for k, r := 0, row(b.accounts[i]); k < length && r >= 0; k++ {
			sums[r*length+k] += b.accounts[i].sign * b.tallies[i*length+k]
		}
	}
	return sums
}

func (b books) amounts(sums []float64) []table.Column {
	n := len(b.species)
	length := aerosol.TallyLength(n)
	columns := []table.Column{table.Float64("particles", "1", every(sums, 2*n, length))}
	for s, name := range b.species {
		columns = append(columns,
			table.Float64("gas_"+name+"_kg", "kg", every(sums, s, length)), table.Float64("particle_"+name+"_kg", "kg", every(sums, n+s, length)))
	}
	return columns
}

func (b books) ledger() arrow.Record {
	var names, kinds []string
	rows := make([]int, len(b.boundaries))
	for i, at := range b.boundaries {
		if rows[i] = len(names); at.kind != "" {
			names, kinds = append(names, at.name), append(kinds, at.kind)
		}
	}
	sums := b.sum(len(names), func(a account) int { return rows[a.boundary] })
	return table.New(append([]table.Column{table.String("boundary", names), table.String("kind", kinds)}, b.amounts(sums)...)...)
}

// Ledger returns what has crossed each edge and body so far: boundary, its kind ("inflow", "outflow"
// or "deposit"), the number of particles, and gas_NAME_kg and particle_NAME_kg for each species.
func (c *Checkpoint) Ledger() arrow.Record { return c.books.ledger() }

// Deposits says where things have deposited. It has a row for each wall or body and each box
// that touches it: boundary, the columns of [Config.Boxes], and the amounts of [Checkpoint.Ledger].
func (c *Checkpoint) Deposits() arrow.Record {
	b, rows := c.books, map[[2]int]int{}
	var names []string
	var places []boxRow
	for _, a := range b.accounts[1:] {
		if key := [2]int{a.box, a.boundary}; b.boundaries[a.boundary].kind == deposit && rows[key] == 0 {
			names, places = append(names, b.boundaries[a.boundary].name), append(places, b.row(a.box))
			rows[key] = len(places)
		}
	}
	sums := b.sum(len(places), func(a account) int { return rows[[2]int{a.box, a.boundary}] - 1 })
	return table.New(slices.Concat([]table.Column{table.String("boundary", names)}, table.Columns(table.FromRows(places)), b.amounts(sums))...)
}

// Balance returns the whole domain's budget so far, with a row for each species: inflow_kg, outflow_kg and
// deposit_kg; the source_kg and sink_kg of releases and processes; storage_kg, which is what the
// boxes have gained; and the residual_kg that these leave unexplained.
func (c *Checkpoint) Balance() arrow.Record {
	type row struct {
		Species  string  `json:"species"`
		Inflow   float64 `json:"inflow_kg" unit:"kg"`
		Source   float64 `json:"source_kg" unit:"kg"`
		Outflow  float64 `json:"outflow_kg" unit:"kg"`
		Deposit  float64 `json:"deposit_kg" unit:"kg"`
		Sink     float64 `json:"sink_kg" unit:"kg"`
		Storage  float64 `json:"storage_kg" unit:"kg"`
		Residual float64 `json:"residual_kg" unit:"kg"`
	}
	b, state, n := c.books, aerosols.Arrays(c.State), len(c.books.species)
	sums := b.sum(3, func(a account) int {
		return slices.Index([]string{inflow, outflow, deposit}, b.boundaries[a.boundary].kind)
	})
	rows := make([]row, n)
	for s, name := range b.species {
		crossed := func(kind int) float64 { tally := sums[kind*aerosol.TallyLength(n):]; return tally[s] + tally[n+s] }
		r := row{Species: name, Inflow: crossed(0), Outflow: crossed(1), Deposit: crossed(2)}
		for i, box := range state.Boxes {
			g := state.Gas[i*n+s]
			held := g.Concentration
			for k := i * state.Slots; k < (i+1)*state.Slots; k++ {
				held += state.Number[k] * state.Mass[s*state.Stride+k]
			}
			r.Source, r.Sink, r.Storage = r.Source+g.Source, r.Sink+g.Sink, r.Storage+(held*box.Volume-g.Baseline)
		}
		r.Residual = r.Inflow + r.Source - r.Outflow - r.Deposit - r.Sink - r.Storage
		rows[s] = r
	}
	return table.FromRows(rows)
}

// Outlet returns the air that is leaving by the outflows, mixed in proportion to its flow, as one box with
// the slots of all the boxes there. Its volume is what leaves in a second. It can be plotted, or be another run's state.
func (c *Checkpoint) Outlet() (*toolkit.State, error) {
	b, state, total := c.books, aerosols.Arrays(c.State), 0.0
	var leaving []int
	for i, a := range b.accounts {
		if b.air[i] > 0 && a.sign > 0 && b.boundaries[a.boundary].kind == outflow {
			leaving, total = append(leaving, i), total+b.air[i]
		}
	}
	if len(leaving) == 0 {
		return nil, errors.New("reactor: no air is leaving; the flow is at rest, or no edge is an outflow in the Ledger")
	}
	n, temperature, pressure := len(b.species), 0.0, 0.0
	var number, charge []float64
	mass, gas := make([][]float64, n), make([]float64, n)
	for _, i := range leaving {
		box, share := b.accounts[i].box, b.air[i]/total
		temperature, pressure = temperature+share*state.Boxes[box].Temperature, pressure+share*state.Boxes[box].Pressure
		for s := range gas {
			gas[s] += share * state.Gas[box*n+s].Concentration
		}
		for k := box * state.Slots; k < (box+1)*state.Slots; k++ {
			if share*state.Number[k] < 1e-60 {
				continue
			}
			number, charge = append(number, share*state.Number[k]), append(charge, state.Charge[k])
			for s := range mass {
				mass[s] = append(mass[s], state.Mass[s*state.Stride+k])
			}
		}
	}
	particles := []table.Column{table.Int64("box", make([]int64, len(number))), table.Float64("number_m3", "m-3", number), table.Float64("charge_e", "e", charge)}
	for s, name := range b.species {
		particles = append(particles, table.Float64("mass_"+name+"_kg", "kg", mass[s]))
	}
	vapours, gasErr := tables.With(c.feed.Gas(), tables.Col("box", make([]int, n)), tables.Col("concentration_kg_m3", gas))
	air, err := tables.With(c.feed.Environment(), tables.Col("box", []int{0}), tables.Col("volume_m3", []float64{total}),
		tables.Col("temperature_k", []float64{temperature}), tables.Col("pressure_pa", []float64{pressure}))
	if err = cmp.Or(gasErr, err); err != nil {
		return nil, err
	}
	return toolkit.FromTables(table.New(particles...), c.Species(), vapours, air)
}
