package toolkit

import (
	"cmp"
	"errors"

	"github.com/apache/arrow/go/v17/arrow"
	"golang.org/x/sync/errgroup"

	"github.com/motes/motes/internal/checkpoint"
	"github.com/motes/motes/internal/history"
)

// Results are diagnostics, as tidy tables with a row for each time and box; see [Record].
// Long recordings wait on disk until they are asked for. Diameters are mobility diameters.
type Results struct {
	logs       map[string]*history.Log
	provenance checkpoint.Provenance
	refresh    func() error // brings the logs up to date, if a simulation is adding to them
}

// Totals returns box, time_s, number_m3, gmd_m and gsd (0 for an empty box), surface_m2_m3,
// volume_m3_m3, mass_kg_m3, pm1_kg_m3 and pm2_5_kg_m3 (by aerodynamic diameter), charge_e_m3,
// mixing_state (χ of Riemer & West 2013), active_slots, free_slots, collisions (between slots,
// so far), and the box's temperature_k, pressure_pa and volume_m3.
func (r *Results) Totals() (arrow.Record, error) { return r.table("totals", "") }

// Budget returns, for each species too: gas_kg_m3, particle_kg_m3, saturation_ratio and total_kg;
// the transfer_kg to the particles in the last step of condensation, and its latent_energy_j;
// the source_kg, sink_kg and net received_kg from other boxes so far; and the residual_kg,
// which is what those leave unexplained of the change in the total.
func (r *Results) Budget() (arrow.Record, error) { return r.table("budget", "") }

// Distribution returns, for each of [Record.Bins] too: diameter_m, d_lo_m, d_hi_m,
// dn_dlogdp_m3, and the number_m3, surface_m2_m3 and mass_kg_m3 in the bin.
func (r *Results) Distribution() (arrow.Record, error) {
	return r.table("distribution", "no size distribution was recorded; give Record some Bins, and run to one of its times")
}

// CCN returns, for each of [Record.Supersaturations] too, the ccn_m3 that would activate by κ-Köhler theory.
func (r *Results) CCN() (arrow.Record, error) {
	return r.table("ccn", "no CCN spectrum was recorded; give Record some Supersaturations, and run to one of its times")
}

func newResults(provenance checkpoint.Provenance) *Results {
	r := &Results{logs: map[string]*history.Log{}, provenance: provenance}
	for name, tabulate := range histories {
		r.logs[name] = history.New(tabulate(&batch{layout: &State{}}).Schema())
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

func (r *Results) append(b *batch) error {
	var group errgroup.Group
	for name, tabulate := range histories {
		group.Go(func() error { return r.logs[name].Append(tabulate(b)) })
	}
	return group.Wait()
}

func (r *Results) close() (err error) {
	for _, log := range r.logs {
		err = cmp.Or(err, log.Close())
	}
	return err
}
