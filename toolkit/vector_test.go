//go:build amd64 && !amd64.v3

package toolkit_test

import (
	"fmt"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/janpfeifer/must"
	"pgregory.net/rapid"

	"github.com/motes/motes/internal/testkit"
	"github.com/motes/motes/internal/vector"
	"github.com/motes/motes/toolkit"
)

// sameInVectors fails unless a run ends with the same bits, or the same error, in each width of vector as without.
func sameInVectors(t fataler, dev *toolkit.Device, state *toolkit.State, steps int, all ...toolkit.Setting) {
	widest := vector.Bytes
	defer func() { vector.Bytes = widest }()
	run := func() (*toolkit.Checkpoint, error) {
		sim, err := dev.Upload(state, all...)
		if err != nil {
			return nil, err
		}
		defer func() { _ = sim.Close() }() // A fault has been returned already.
		if err := sim.Step(steps); err != nil {
			return nil, err
		}
		return sim.Download()
	}
	vector.Bytes = 0
	want, wantErr := run()
	for vector.Bytes = 32; vector.Bytes <= widest; vector.Bytes *= 2 {
		got, err := run()
		if fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Fatalf("in %d bytes the error is %v, want %v", vector.Bytes, err, wantErr)
		}
		if err != nil {
			continue
		}
		if !got.Equal(want.State) {
			t.Fatalf("in %d bytes the state differs", vector.Bytes)
		}
		for _, table := range []func(*toolkit.Checkpoint) (arrow.Record, error){(*toolkit.Checkpoint).Totals, (*toolkit.Checkpoint).Budget} {
			if a, b := must.M1(table(got)), must.M1(table(want)); !array.RecordApproxEqual(a, b, array.WithAbsTolerance(0), array.WithNaNsEqual(true)) {
				t.Fatalf("in %d bytes:\n%v\nwant\n%v", vector.Bytes, a, b)
			}
		}
	}
}

func TestVectorsGiveTheSameBits(t *testing.T) {
	if vector.Bytes == 0 {
		t.Skip("this processor has no vectors")
	}
	dev := open(t, "cpu")
	sameInVectors(t, dev, plume(toolkit.Boxes(3)), 30, everything()...)
	sameInVectors(t, dev, urban(toolkit.Slots(3*8192+5)), 20, toolkit.Brownian{}, toolkit.WallLoss{Radius: 1, EddyCoefficient: 0.1}, toolkit.TimeStep(600))
	for name, state := range map[string]func(*rapid.T) *toolkit.State{
		"many species": randomState,
		"three species": func(t *rapid.T) *toolkit.State {
			return plume(toolkit.Boxes(3), toolkit.Slots(rapid.IntRange(8, 600).Draw(t, "slots")), toolkit.Spare(rapid.IntRange(0, 20).Draw(t, "spare")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.Property(t, func(r *rapid.T) {
				seconds := rapid.SampledFrom([]float64{1e-6, 0.01, 1, 60, 1000}).Draw(r, "seconds")
				sameInVectors(r, dev, state(r), 3, randomProcess(r), toolkit.TimeStep(seconds), toolkit.Record{Every: seconds})
			})
		})
	}
}
