package toolkit

import (
	"math"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/kernels/aerosol"
	"github.com/motes/motes/kernels/formulas"
)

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

type ccnRow struct {
	Box             int64   `json:"box"`
	Time            float64 `json:"time_s" unit:"s"`
	Supersaturation float64 `json:"supersaturation" unit:"1"`
	Number          float64 `json:"ccn_m3" unit:"m-3"`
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

// histories are the tables that a batch adds rows to.
var histories = map[string]func(*batch) arrow.Record{
	"totals": (*batch).totalsTable, "budget": (*batch).budgetTable, "distribution": (*batch).sizeTable, "ccn": (*batch).ccnTable,
}

// at returns the box, and the time, of the k-th totals.
func (b *batch) at(k int) (x *aerosol.Totals, id int64, time float64) {
	return &b.totals[k], int64(b.totals[k].Box.ID), b.times[k/len(b.layout.boxes)]
}

func (b *batch) totalsTable() arrow.Record {
	rows, n := make([]totalsRow, len(b.totals)), len(b.layout.species)
	for k := range rows {
		x, _, time := b.at(k)
		rows[k] = newTotalsRow(x, b.budgets[k*n:][:n], time, b.layout.slots)
	}
	return table.FromRows(rows)
}

func (b *batch) budgetTable() arrow.Record {
	rows, species := make([]budgetRow, len(b.budgets)), b.layout.kernelSpecies()
	for i, g := range b.budgets {
		x, id, time := b.at(i / len(species))
		s, total := i%len(species), x.Box.Volume*(g.Concentration+g.Condensed)
		rows[i] = budgetRow{
			id, time, b.layout.species[s].Name, g.Concentration, g.Condensed, saturationRatio(&species[s], g.Concentration, x.Box.Temperature),
			total, g.Transfer, g.Transfer * species[s].LatentHeat, g.Source, g.Sink, g.Received, total - g.Baseline - g.Source - g.Received + g.Sink,
		}
	}
	return table.FromRows(rows)
}

func (b *batch) sizeTable() arrow.Record {
	rows, edges := make([]sizeRow, 0, len(b.sizes)), b.record.Bins
	var decades []float64
	for i := 1; i < len(edges); i++ {
		decades = append(decades, math.Log10(edges[i]/edges[i-1]))
	}
	for k := range b.totals {
		x, id, time := b.at(k)
		for i, width := range decades {
			bin, lo, hi := b.sizes[len(rows)], edges[i], edges[i+1]
			n := share(bin.Number) * x.Number
			rows = append(rows, sizeRow{id, time, math.Sqrt(lo * hi), lo, hi, n, n / width, share(bin.Surface) * x.Surface, share(bin.Mass) * x.Mass})
		}
	}
	return table.FromRows(rows)
}

func (b *batch) ccnTable() arrow.Record {
	rows := make([]ccnRow, 0, len(b.ccn))
	for k := range b.totals {
		x, id, time := b.at(k)
		activated := 0
		for _, s := range b.record.Supersaturations {
			activated += b.ccn[len(rows)].Number
			rows = append(rows, ccnRow{id, time, s, share(activated) * x.Number})
		}
	}
	return table.FromRows(rows)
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
