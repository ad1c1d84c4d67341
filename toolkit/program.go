package toolkit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/motes/motes/internal/device"
	"github.com/motes/motes/kernels/aerosol"
	"github.com/motes/motes/kernels/team"
)

// program is the work of one step, with the parameters that it keeps on the device.
type program struct {
	device.Arena
	engine     *engine
	layout     *State
	seconds    float64 // of its longest step
	resampling aerosol.Resampling
	purpose    purpose
	lasting    bool // it will run many times, and most particles outlast a step unchanged

	tasks    []task
	position int          // of the tasks being added
	build    device.Build // of their kernel; see bind
	need     aerosol.Need
	mayFault bool // a box can refuse it part-way

	// What several processes add to, or may do only once.
	mechanisms []aerosol.Mechanisms
	ownKernel  ownKernel
	dilution   []float64
	prescribed []float64 // dilution, on the device
	transfer   []float64 // on the device
	condense   *aerosol.CondenseArgs
	implicit   bool
	held       []uint32 // see CondenseArgs
	claimed    map[string]bool
}

// purpose is what a program is compiled for.
type purpose int

const (
	forCall purpose = iota // a direct one
	forUpload
	forResume
)

type task struct {
	position int
	run      func(nanoseconds int)
}

// position orders the processes within a step.
func position(p Process) int {
	n, _ := unwrap(p).Process.(Nucleation)
	if o, _ := asOwn(p); n.BeforeCondensation || o.Nucleation.BeforeCondensation {
		return 2*int(StageCondensation) - 1
	}
	return 2 * int(p.Stage())
}

// compile checks the processes and readies them for steps of up to the given length. It changes no state.
func (e *engine) compile(processes Processes, seconds float64, resampling Resampling, purpose purpose) (*program, error) {
	p := &program{Arena: device.Arena{Queue: e.q}, engine: e, layout: e.layout, seconds: seconds, resampling: resampling.kernel(), purpose: purpose, claimed: map[string]bool{}}
	p.lasting = purpose != forCall && !slices.ContainsFunc(processes, func(p Process) bool {
		f, _ := unwrap(p).Process.(Forcing)
		return f.Series["temperature_k"] != nil || p.Stage() == StageCondensation || p.kind() == ParticleTransport{}.kind()
	})
	for _, process := range processes {
		p.position = position(process)
		each, err := unwrap(process).expand(e.layout)
		if err == nil && hostOnly(process) && e.q.Device().IsGPU() {
			err = errHostOnly
		}
		if err == nil {
			err = each[0].prepare(p, each)
		}
		if err = cmp.Or(err, p.Err); err != nil {
			p.Free()
			return nil, fmt.Errorf("%s: %w", process.kind(), err)
		}
	}
	p.coagulate()
	p.dilute()
	p.feedCondensation()
	return p, p.finish()
}

// finish orders the tasks and reserves their scratch. After an error the program holds no memory.
func (p *program) finish() error {
	slices.SortStableFunc(p.tasks, func(a, b task) int { return a.position - b.position })
	if p.Err == nil {
		p.Err = p.engine.reserve(p.need)
	}
	if p.Err != nil {
		p.Free()
	}
	return p.Err
}

// claim refuses a second process of a sort.
func (p *program) claim(what string) {
	if p.claimed[what] {
		p.Fail(fmt.Errorf("%s is given twice, want it once", what))
	}
	p.claimed[what] = true
}

func (p *program) do(run func(nanoseconds int)) { p.tasks = append(p.tasks, task{p.position, run}) }

func (p *program) run(nanoseconds int) {
	for _, t := range p.tasks {
		t.run(nanoseconds)
	}
}

// launch adds a kernel with a team for each box. Step is the part of args that it fills in.
func launch[A any](p *program, kernel func(*team.Team, *A), args *A, step *aerosol.Step, need aerosol.Need) {
	launchShaped(p, kernel, args, step, need, p.engine.boxes(), p.layout.slots)
}

func launchShaped[A any](p *program, kernel func(*team.Team, *A), args *A, step *aerosol.Step, need aerosol.Need, jobs, items int) {
	if need != (aerosol.Need{}) {
		seats := device.Seats(p.Queue, kernel, jobs, items)
		p.need = aerosol.Need{Floats: max(p.need.Floats, seats*need.Floats), Ints: max(p.need.Ints, seats*need.Ints)}
	}
	build := p.build
	p.do(func(nanoseconds int) {
		*step = p.engine.step(nanoseconds)
		step.Need = need
		p.Queue.Use(build)
		device.Launch(p.Queue, kernel, args, jobs, items)
		p.Queue.Use(device.Build{})
	})
}

// spread returns a list that has one item, or one for each box, lengthened to n items if it is shorter.
func spread[T any](list []T, n int) []T {
	if len(list) == 0 {
		list = make([]T, 1)
	}
	if len(list) < n {
		return slices.Repeat(list, n)
	}
	return list
}
