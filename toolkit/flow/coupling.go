package flow

import (
	"fmt"

	"github.com/motes/motes/internal/lbm"
	"github.com/motes/motes/internal/lifecycle"
)

func init() {
	lbm.Flows = lbm.Coupling[*Simulation, *Checkpoint]{Hold: (*Simulation).hold, View: (*Checkpoint).view, Encode: (*Checkpoint).file, Decode: restore}
}

func (r *record) view() lbm.View {
	return lbm.View{Mesh: r.mesh, CellSize: r.CellSize, TimeStep: r.dt, Step: r.step}
}

func (s *Simulation) hold(use func(lbm.View) error) error {
	return s.guard.Read(func() (err error) {
		v := s.view()
		if v.Grid, err = lbm.Grid(s.engine, s.step); err != nil {
			return lifecycle.Fatal(fmt.Errorf("flow: %w", err))
		}
		v.Device = s.queue.Device()
		return use(v)
	})
}
