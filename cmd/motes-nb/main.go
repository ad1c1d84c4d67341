// Command motes-nb runs notebooks under the kernel that gonb-setup installs, and uses the
// outputs stored in them as a regression test. It needs neither Python nor Jupyter.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/motes/motes/internal/notebook"
)

const usage = `Usage: motes-nb run|check|update [flags] NOTEBOOK.ipynb...

  run     executes each notebook in out/NAME, and leaves the executed copy there
  check   executes it in an empty folder, and compares its outputs with those stored in it
  update  executes it in an empty folder, and stores the outputs in it

`

type job struct {
	verb, out, inputs string
	timeout           time.Duration
}

func main() {
	var j job
	flag.StringVar(&j.out, "out", "", "work in `FOLDER`/NAME and keep it")
	flag.StringVar(&j.inputs, "inputs", "data", "comma-separated `names` of files and folders, beside the notebook, that it reads")
	flag.DurationVar(&j.timeout, "timeout", 0, "fail a notebook that runs longer than this, such as 10m")
	parallel := flag.Uint("j", 1, "notebooks to run at once")
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, usage)
		flag.PrintDefaults()
	}
	if len(os.Args) > 1 {
		j.verb = os.Args[1]
		_ = flag.CommandLine.Parse(os.Args[2:]) // Exits on an error.
	}
	if !slices.Contains([]string{"run", "check", "update"}, j.verb) || flag.NArg() == 0 || *parallel == 0 {
		flag.Usage()
		os.Exit(2)
	}
	if j.verb == "run" {
		j.out = cmp.Or(j.out, "out")
	}

	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	var failed atomic.Int32
	var group errgroup.Group
	group.SetLimit(int(*parallel))
	for _, path := range flag.Args() {
		group.Go(func() error {
			start := time.Now()
			err := j.do(ctx, path)
			if err != nil {
				failed.Add(1)
				fmt.Printf("FAIL %s: %v\n", path, err)
			} else {
				fmt.Printf("ok   %s  %.1fs\n", path, time.Since(start).Seconds())
			}
			return err
		})
	}
	err := group.Wait()
	fmt.Printf("notebooks: %d passed, %d failed\n", flag.NArg()-int(failed.Load()), failed.Load())
	if err != nil {
		os.Exit(1)
	}
}

func (j job) do(ctx context.Context, path string) error {
	stored, err := notebook.Read(path)
	if err != nil {
		return err
	}
	if j.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, j.timeout, fmt.Errorf("still running after %v", j.timeout))
		defer cancel()
	}
	dir, err := j.workDir(path)
	if err != nil {
		return err
	}
	ran, err := stored.Run(ctx, dir)
	if err == nil && j.verb == "update" {
		err = ran.Write(path)
	}
	if err == nil && j.verb == "check" {
		if err = notebook.Compare(stored, ran); err != nil {
			err = fmt.Errorf("%w\nIf the new outputs are right, store them with `motes-nb update` (in a checkout, `make update`)", err)
		}
	}
	if err == nil && j.out == "" {
		return os.RemoveAll(dir)
	}
	if err != nil {
		err = fmt.Errorf("%w\nThis run is kept in %s", err, dir)
	}
	return errors.Join(err, ran.Write(filepath.Join(dir, filepath.Base(path))))
}

// workDir makes the folder in which the notebook runs, with links to its inputs.
func (j job) workDir(path string) (dir string, err error) {
	name := strings.TrimSuffix(filepath.Base(path), ".ipynb")
	if j.out == "" {
		dir, err = os.MkdirTemp("", "motes-"+name+"-")
	} else {
		dir = filepath.Join(j.out, name)
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return "", err
	}
	home, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	own, _ := os.Stat(home)
	if work, _ := os.Stat(dir); os.SameFile(own, work) {
		return "", fmt.Errorf("the executed copy would replace the notebook in %s; choose another -out", dir)
	}
	for input := range strings.SplitSeq(j.inputs, ",") {
		target, link := filepath.Join(home, input), filepath.Join(dir, input)
		if !filepath.IsLocal(input) || link == dir {
			return "", fmt.Errorf("-inputs has %q, want the name of a file or folder beside the notebook", input)
		}
		if _, err := os.Stat(target); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if _, err := os.Readlink(link); err == nil { // From an earlier run.
			_ = os.Remove(link)
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o777), os.Symlink(target, link)); err != nil {
			return "", err
		}
	}
	return dir, nil
}
