package cluster

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"html"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/motes/motes/internal/atomicfile"
	"github.com/motes/motes/internal/display"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
)

// Slurm says how shards are submitted. Each is one task of a job array.
type Slurm struct {
	// GPUs is how many each task asks for. A task that is given none runs on its CPUs.
	GPUs int
	// AtOnce limits how many tasks of an array run at a time.
	AtOnce int
	// Options go to sbatch as they are, such as "--partition=gpu" and "--time=10".
	Options []string
	// Motes is the path of the motes command, which the nodes must see too. The default is the one on $PATH.
	Motes string
}

// The script is the same for every job. Names and paths reach it only as arguments.
//
//go:embed task.sh
var taskScript string

// reserved matches the options of sbatch, and their abbreviations, that would undo the job array or hide it from squeue.
var reserved = regexp.MustCompile(`^(-[aDM]|--(ar(r|ra|ray)?|wr(a|ap)?|ch(d|di|dir)?|clusters?|test-only)(=|$))`)

func (s Slurm) check() (motes string, err error) {
	if s.GPUs < 0 || s.AtOnce < 0 {
		return "", fmt.Errorf("GPUs = %d and AtOnce = %d, want 0 or more", s.GPUs, s.AtOnce)
	}
	for i, option := range s.Options {
		isValue := i > 0 && strings.HasPrefix(s.Options[i-1], "-") && !strings.Contains(s.Options[i-1], "=")
		if reserved.MatchString(option) {
			return "", fmt.Errorf("the sbatch option %q cannot be used, since the array and its folder are the sweep's; choose a cluster with $SLURM_CLUSTERS", option)
		} else if option == "--" || !strings.HasPrefix(option, "-") && !isValue {
			return "", fmt.Errorf(`%q is not an sbatch option; give each on its own, such as "--time=10"`, option)
		}
	}
	if motes, err = exec.LookPath(cmp.Or(s.Motes, "motes")); err != nil {
		return "", fmt.Errorf("the tasks need the motes command: %w; install it where the nodes see it, with go install github.com/motes/motes/cmd/motes, or give its path", err)
	}
	return filepath.Abs(motes)
}

// Submit hands Slurm the shards that have neither landed nor are still in its queue, and returns how many those were.
func (d *Dataset) Submit(ctx context.Context, slurm Slurm) (submitted int, err error) {
	motes, err := slurm.check()
	if err = cmp.Or(err, d.held()); err != nil {
		return 0, err
	}
	status, err := d.status(ctx)
	if err != nil || len(status.absent) == 0 {
		return 0, err
	}
	size, err := maxArraySize(ctx)
	if err != nil {
		return 0, err
	}
	script := filepath.Join(d.folder, slurmFolder, "task.sh")
	if err := atomicfile.WriteBytes(script, []byte(taskScript)); err != nil {
		return 0, err
	}
	for shards := status.absent; len(shards) > 0; {
		first, tasks := shards[0]/size*size, []int(nil)
		for ; len(shards) > 0 && shards[0] < first+size; shards = shards[1:] {
			tasks = append(tasks, shards[0]-first)
		}
		answer, err := call(ctx, "sbatch", append(d.options(slurm, tasks), script, motes, d.folder, strconv.Itoa(first))...)
		if err != nil {
			return submitted, err
		}
		job := jobID.FindStringSubmatch(answer)
		if job == nil {
			return submitted, fmt.Errorf("sbatch answered %q, want the number of a job", answer)
		}
		if err := atomicfile.WriteBytes(filepath.Join(d.folder, slurmFolder, job[1]+".job"), []byte(strconv.Itoa(first))); err != nil {
			return submitted, err
		}
		submitted += len(tasks)
	}
	return submitted, nil
}

var (
	jobID     = regexp.MustCompile(`(?m)^(\d+)(;.*)?$`)
	arraySize = regexp.MustCompile(`(?m)^MaxArraySize\s*=\s*([1-9]\d*)`)
)

// options puts the user's after the defaults, which they override.
func (d *Dataset) options(slurm Slurm, tasks []int) []string {
	// In the pattern of a log's name % is special, and a backslash turns all patterns off.
	log := strings.ReplaceAll(filepath.Join(d.folder, slurmFolder), "%", "%%") + "/%A_%a.log"
	if strings.Contains(log, `\`) {
		log = strings.ReplaceAll(filepath.Join(d.folder, slurmFolder, "tasks.log"), `\`, `\\`)
	}
	options := []string{"--job-name=" + cmp.Or(d.scenario.Name, "motes"), "--output=" + log, "--open-mode=append", "--requeue"}
	if slurm.GPUs > 0 {
		options = append(options, fmt.Sprintf("--gres=gpu:%d", slurm.GPUs))
	}
	array := "--array=" + ranges(tasks)
	if slurm.AtOnce > 0 {
		array += "%" + strconv.Itoa(slurm.AtOnce)
	}
	return slices.Concat(options, slurm.Options, []string{array, "--chdir=" + d.folder, "--parsable"})
}

func maxArraySize(ctx context.Context) (int, error) {
	config, err := call(ctx, "scontrol", "show", "config")
	if err != nil {
		return 0, err
	}
	match := arraySize.FindStringSubmatch(config)
	if match == nil {
		return 0, errors.New("this Slurm allows no job arrays; ask for a MaxArraySize above 0")
	}
	return strconv.Atoi(match[1])
}

// call runs one of Slurm's commands, with no shell between.
func call(ctx context.Context, name string, args ...string) (string, error) {
	if ctx == nil {
		return "", errors.New("the context is nil; pass context.Background()")
	}
	command := exec.CommandContext(ctx, name, args...)
	// A user's SQUEUE_ variables would filter the queue, and the GPUs of an enclosing job are not the task's.
	command.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "SQUEUE_") || strings.HasPrefix(v, "SLURM_JOB_GPUS=")
	})
	out, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", cmp.Or(ctx.Err(), fmt.Errorf("%s: %w: %s", name, err, strings.TrimSpace(string(exit.Stderr))))
	} else if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%w; submit from a machine that has Slurm, or run the sweep here", err)
	}
	return string(out), err
}

// status is where the shards stand.
type status struct {
	done, running, queued, absent []int
	jobs                          []string // with tasks in the queue
}

// status asks Slurm first, so that a shard which lands meanwhile is not taken for lost.
func (d *Dataset) status(ctx context.Context) (s status, err error) {
	states, firsts := map[int]string{}, map[string]int{}
	entries, _ := os.ReadDir(filepath.Join(d.folder, slurmFolder)) // There is none before the first job.
	for _, entry := range entries {
		if job, ok := strings.CutSuffix(entry.Name(), ".job"); ok {
			text, err := os.ReadFile(filepath.Join(d.folder, slurmFolder, entry.Name()))
			if err != nil {
				return s, err
			}
			firsts[job], _ = strconv.Atoi(string(text))
		}
	}
	if len(firsts) > 0 {
		queue, err := call(ctx, "squeue", "--all", "--array", "--noheader", "--user="+strconv.Itoa(os.Getuid()), "--format=%F %K %T")
		if err != nil && !errors.Is(err, exec.ErrNotFound) { // A dataset may have been copied home.
			return s, err
		}
		for line := range strings.Lines(queue) {
			var job, state string
			var task int
			if _, err := fmt.Sscan(line, &job, &task, &state); err != nil {
				continue // Not an array.
			}
			if first, ours := firsts[job]; ours {
				if states[first+task] = state; !slices.Contains(s.jobs, job) {
					s.jobs = append(s.jobs, job)
				}
			}
		}
	}
	missing, err := d.Missing()
	for shard := range d.shards {
		list := &s.queued
		if _, lacking := slices.BinarySearch(missing, shard); !lacking {
			list = &s.done
		} else if states[shard] == "" {
			list = &s.absent
		} else if states[shard] == "RUNNING" {
			list = &s.running
		}
		*list = append(*list, shard)
	}
	return s, err
}

// Table says how many shards are done, running, queued and missing, and which, for plots.Show.
func (d *Dataset) Table() (tables.Table, error) {
	s, err := d.status(context.Background())
	if err != nil {
		return nil, err
	}
	var counts []int64
	var which []string
	for _, shards := range [][]int{s.done, s.running, s.queued, s.absent} {
		counts, which = append(counts, int64(len(shards))), append(which, ranges(shards))
	}
	return table.New(table.String("state", []string{"done", "running", "queued", "missing"}), table.Int64("count", counts), table.String("shards", which)), nil
}

// Wait shows the shards' progress until all have landed. It is an error if Slurm is through with the
// job and some have not. Stop, Ctrl-C and the end of ctx end the waiting, and leave the job running.
func (d *Dataset) Wait(ctx context.Context) error {
	if ctx == nil {
		return errors.New("the context is nil; pass context.Background()")
	}
	waiting, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	var live display.Live
	defer live.Clear()
	suspect := false
	for pause := 250 * time.Millisecond; ; pause = min(pause*5/4, 30*time.Second) { // Slurm is shared: ask seldom.
		s, err := d.status(waiting)
		switch {
		case waiting.Err() != nil:
			return fmt.Errorf("the job goes on, but the waiting has ended: %w", cmp.Or(ctx.Err(), toolkit.ErrStopped))
		case err != nil || len(s.done) == d.shards:
			return err
		case len(s.running)+len(s.queued) > 0:
			suspect = false
		case !suspect: // Look once more: a network file system may show the last shard late.
			suspect = true
		default:
			return fmt.Errorf("%d of %d shards are neither done nor queued (%.60s); see the logs in %s, and submit again",
				len(s.absent), d.shards, ranges(s.absent), filepath.Join(d.folder, slurmFolder))
		}
		text := fmt.Sprintf("%d of %d shards done, %d running, %d queued", len(s.done), d.shards, len(s.running), len(s.queued))
		live.Update(fmt.Sprintf(`<div><progress value="%d" max="%d"></progress> %s</div>`, len(s.done), d.shards, html.EscapeString(text)), text)
		select {
		case <-waiting.Done():
		case <-time.After(pause):
		}
	}
}

// Cancel takes the dataset's jobs out of Slurm's queue. The shards that have landed stay.
func (d *Dataset) Cancel(ctx context.Context) error {
	s, err := d.status(ctx)
	if err == nil && len(s.jobs) > 0 {
		_, err = call(ctx, "scancel", s.jobs...)
	}
	return err
}
