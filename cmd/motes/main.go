// Command motes does the work of a notebook from a terminal. Run "motes help" for its commands.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
)

// A runner carries out a command. Its context ends on SIGINT or SIGTERM.
type runner func(ctx context.Context, args []string, out io.Writer) error

// A command lives in a file of its own, whose init function registers it.
type command struct {
	name, args, summary string
	setup               func(flags *flag.FlagSet) runner
}

var commands = map[string]command{}

func register(c command) { commands[c.name] = c }

// errUsage is what a runner returns for the wrong number of arguments.
var errUsage = errors.New("wrong arguments")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	os.Exit(dispatch(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// dispatch runs a command line and returns the exit status: 1 for a failure, 2 for wrong usage.
func dispatch(ctx context.Context, args []string, out, errOut io.Writer) int {
	say := func(status int, text string) int {
		w := errOut
		if status == 0 {
			w = out
		}
		_, _ = io.WriteString(w, text)
		return status
	}
	if len(args) == 0 {
		return say(2, overview())
	}
	if slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		if len(args) == 1 {
			return say(0, overview())
		}
		args = []string{args[1], "-h"}
	}
	c, ok := commands[args[0]]
	if !ok {
		return say(2, fmt.Sprintf("motes: no command %q\n\n%s", args[0], overview()))
	}
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	run := c.setup(flags)
	args, err := parseAnywhere(flags, args[1:])
	if errors.Is(err, flag.ErrHelp) {
		return say(0, c.usage(flags))
	}
	if err == nil {
		if err = run(ctx, args, out); err == nil {
			return 0
		} else if !errors.Is(err, errUsage) {
			return say(1, fmt.Sprintf("motes %s: %v\n", c.name, err))
		}
	}
	return say(2, fmt.Sprintf("motes %s: %v\n\n%s", c.name, err, c.usage(flags)))
}

// parseAnywhere parses flags before and after the arguments, up to "--", and returns the arguments.
func parseAnywhere(flags *flag.FlagSet, words []string) (args []string, err error) {
	for len(words) > 0 {
		if err := flags.Parse(words); err != nil {
			return nil, err
		}
		rest := flags.Args()
		if used := len(words) - len(rest); len(rest) == 0 || used > 0 && words[used-1] == "--" {
			return append(args, rest...), nil
		}
		args, words = append(args, rest[0]), rest[1:]
	}
	return args, nil
}

func (c command) usage(flags *flag.FlagSet) string {
	var options strings.Builder
	flags.SetOutput(&options)
	flags.PrintDefaults()
	return fmt.Sprintf("Usage: motes %s [flags] %s\n\n%s\n\n%s", c.name, c.args, c.summary, options.String())
}

func overview() string {
	var text strings.Builder
	text.WriteString("Usage: motes COMMAND [flags] [arguments]\n\n")
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		fmt.Fprintf(&text, "  %-8s %s\n", name, commands[name].summary)
	}
	return text.String() + "\nRun \"motes help COMMAND\" for its flags.\n"
}
