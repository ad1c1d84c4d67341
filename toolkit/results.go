package toolkit

import (
	"cmp"
	"errors"
	"math"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/checkpoint"
	"github.com/motes/motes/internal/history"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/kernels/aerosol"
	"github.com/motes/motes/kernels/formulas"
)

// Results are diagnostics, as tidy tables with a row for each time and box; see [Record].
// Long recordings wait on disk until they are asked for. Diameters are mobility diameters.
type Results struct {
	logs       map[string]*history.Log
	provenance checkpoint.Provenance
	refresh    func() error // brings the logs up to date, if a simulation is adding to them
}

type totalsRow struct {
	Box         int64   `json:"box"`
	Time        float64 `json:"time_s" unit:"s"`
	Number      float64 `json:"number_m3" unit:"m-3"`
	GMD         float64 `json:"gmd_m" unit:"m"`
	GSD         float64 `json:"gsd" unit:"1"`
	Surface     float64 `json:"surface_m2_m3" unit:"m2 m-3"`
	Volume      float64 `json:"volume_m3_m3" unit:"m3 m-3"`
	Mass        float64 `json:"mass_kg_m3" unit:"kg m-3"`
	PM1         float64 `json:"pm1_kg_m3" unit:"kg m-3"`
	PM25        float64 `json:"pm2_5_kg_m3" unit:"kg m-3"`
	Charge      float64 `json:"charge_e_m3" unit:"e m-3"`
	MixingState float64 `json:"mixing_state" unit:"1"`
	Active      int64   `json:"active_slots"`
	Free        int64   `json:"free_slots"`
	Collisions  int64   `json:"collisions"`
	Temperature float64 `json:"temperature_k" unit:"K"`
	Pressure    float64 `json:"pressure_pa" unit:"Pa"`
	BoxVolume   float64 `json:"volume_m3" unit:"m3"`
}

// Totals returns box, time_s, number_m3, gmd_m and gsd (0 for an empty box), surface_m2_m3,
// volume_m3_m3, mass_kg_m3, pm1_kg_m3 and pm2_5_kg_m3 (by aerodynamic diameter), charge_e_m3,
// mixing_state (χ of Riemer & West 2013), active_slots, free_slots, collisions (between slots,
// so far), and the box's temperature_k, pressure_pa and volume_m3.
func (r *Results) Totals() (arrow.Record, error) { return r.table("totals", "") }

type budgetRow struct {
	Box        int64   `json:"box"`
	Time       float64 `json:"time_s" unit:"s"`
	Species    string  `json:"species"`
	Gas        float64 `json:"gas_kg_m3" unit:"kg m-3"`
	Particles  float64 `json:"particle_kg_m3" unit:"kg m-3"`
	Saturation float64 `json:"saturation_ratio" unit:"1"`
	Total      float64 `json:"total_kg" unit:"kg"`
	Transfer   float64 `json:"transfer_kg" unit:"kg"`
	Latent     float64 `json:"latent_energy_j" unit:"J"`
	Source     float64 `json:"source_kg" unit:"kg"`
	Sink       float64 `json:"sink_kg" unit:"kg"`
	Received   float64 `json:"received_kg" unit:"kg"`
	Residual   float64 `json:"residual_kg" unit:"kg"`
}

// Budget returns, for each species too: gas_kg_m3, particle_kg_m3, saturation_ratio and total_kg;
// the transfer_kg to the particles in the last step of condensation, and its latent_energy_j;
// the source_kg, sink_kg and net received_kg from other boxes so far; and the residual_kg,
// which is what those leave unexplained of the change in the total.
func (r *Results) Budget() (arrow.Record, error) { return r.table("budget", "") }

type sizeRow struct {
	Box      int64   `json:"box"`
	Time     float64 `json:"time_s" unit:"s"`
	Diameter float64 `json:"diameter_m" unit:"m"`
	Low      float64 `json:"d_lo_m" unit:"m"`
	High     float64 `json:"d_hi_m" unit:"m"`
	Number   float64 `json:"number_m3" unit:"m-3"`
	Density  float64 `json:"dn_dlogdp_m3" unit:"m-3"`
	Surface  float64 `json:"surface_m2_m3" unit:"m2 m-3"`
	Mass     float64 `json:"mass_kg_m3" unit:"kg m-3"`
}

// Distribution returns, for each of [Record.Bins] too: diameter_m, d_lo_m, d_hi_m,
// dn_dlogdp_m3, and the number_m3, surface_m2_m3 and mass_kg_m3 in the bin.
func (r *Results) Distribution() (arrow.Record, error) {
	return r.table("distribution", "no size distribution was recorded; give Record some Bins")
}

type ccnRow struct {
	Box             int64   `json:"box"`
	Time            float64 `json:"time_s" unit:"s"`
	Supersaturation float64 `json:"supersaturation" unit:"1"`
	Number          float64 `json:"ccn_m3" unit:"m-3"`
}

// CCN returns, for each of [Record.Supersaturations] too, the ccn_m3 that would activate by κ-Köhler theory.
func (r *Results) CCN() (arrow.Record, error) {
	return r.table("ccn", "no CCN spectrum was recorded; give Record some Supersaturations")
}

func newResults(provenance checkpoint.Provenance) *Results {
	r := &Results{logs: map[string]*history.Log{}, provenance: provenance}
	for name, t := range (&batch{layout: &State{}}).tables() {
		r.logs[name] = history.New(t.Schema())
	}
	return r
}

func (r *Results) table(name, ifEmpty string) (arrow.Record, error) {
	if r.refresh != nil {
		if err := r.refresh(); err != nil {
			return nil, err
		}
	}
	if r.logs[name].Rows() == 0 && ifEmpty != "" {
		return nil, errors.New(ifEmpty)
	}
	t, err := r.logs[name].Table()
	if err != nil {
		return nil, err
	}
	return r.provenance.Stamp(t), nil
}

// snapshot returns results that later records do not change.
func (r *Results) snapshot(provenance checkpoint.Provenance) *Results {
	copied := &Results{logs: map[string]*history.Log{}, provenance: provenance}
	for name, log := range r.logs {
		copied.logs[name] = log.Snapshot()
	}
	return copied
}

func (r *Results) append(b *batch) (err error) {
	for name, t := range b.tables() {
		err = cmp.Or(err, r.logs[name].Append(t))
	}
	return err
}

func (r *Results) close() (err error) {
	for _, log := range r.logs {
		err = cmp.Or(err, log.Close())
	}
	return err
}

// batch is records as the kernels leave them.
type batch struct {
	layout     *State
	record     Record
	times      []float64
	totals     []aerosol.Totals
	budgets    []aerosol.Budget
	sizes, ccn []aerosol.Bin
}

func (b *batch) tables() map[string]arrow.Record {
	totals, budgets := make([]totalsRow, 0, len(b.totals)), make([]budgetRow, 0, len(b.budgets))
	sizes, ccn := make([]sizeRow, 0, len(b.sizes)), make([]ccnRow, 0, len(b.ccn))
	species := b.layout.species.kernel()
	for k := range b.totals {
		x, time := &b.totals[k], b.times[k/len(b.layout.boxes)]
		id, own := int64(x.Box.ID), b.budgets[k*len(species):][:len(species)]
		totals = append(totals, newTotalsRow(x, own, time, b.layout.slots))
		for s, g := range own {
			total := x.Box.Volume * (g.Concentration + g.Condensed)
			budgets = append(budgets, budgetRow{
				id, time, b.layout.species[s].Name, g.Concentration, g.Condensed, saturationRatio(&species[s], g.Concentration, x.Box.Temperature),
				total, g.Transfer, g.Transfer * species[s].LatentHeat, g.Source, g.Sink, g.Received, total - g.Baseline - g.Source - g.Received + g.Sink,
			})
		}
		for i := 1; i < len(b.record.Bins); i++ {
			bin, lo, hi := b.sizes[len(sizes)], b.record.Bins[i-1], b.record.Bins[i]
			n := share(bin.Number) * x.Number
			sizes = append(sizes, sizeRow{id, time, math.Sqrt(lo * hi), lo, hi, n, n / math.Log10(hi/lo), share(bin.Surface) * x.Surface, share(bin.Mass) * x.Mass})
		}
		activated := 0
		for _, s := range b.record.Supersaturations {
			activated += b.ccn[len(ccn)].Number
			ccn = append(ccn, ccnRow{id, time, s, share(activated) * x.Number})
		}
	}
	return map[string]arrow.Record{
		"totals": table.FromRows(totals), "budget": table.FromRows(budgets), "distribution": table.FromRows(sizes), "ccn": table.FromRows(ccn),
	}
}

func share(units int) float64 { return float64(units) / aerosol.BinUnit }

func newTotalsRow(x *aerosol.Totals, budgets []aerosol.Budget, time float64, slots int) totalsRow {
	row := totalsRow{
		Box: int64(x.Box.ID), Time: time, Number: x.Number, Surface: x.Surface, Volume: x.Volume, Mass: x.Mass,
		PM1: x.PM1, PM25: x.PM25, Charge: x.Charge, MixingState: 1,
		Active: int64(x.Active), Free: int64(slots - x.Active), Collisions: int64(x.Box.Collisions),
		Temperature: x.Box.Temperature, Pressure: x.Box.Pressure, BoxVolume: x.Box.Volume,
	}
	if x.Active == 0 {
		return row
	}
	mean, bulk := x.Log/x.Number, 0.0
	row.GMD, row.GSD = aerosol.ReferenceDiameter*math.Exp(mean), math.Exp(math.Sqrt(max(0, x.LogSquare/x.Number-mean*mean)))
	for _, g := range budgets {
		bulk += formulas.Entropy(g.Condensed / x.Mass)
	}
	if bulk > 0 { // One species alone counts as fully mixed.
		row.MixingState = math.Expm1(x.Entropy/x.Mass) / math.Expm1(bulk)
	}
	return row
}
