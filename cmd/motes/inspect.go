package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

	"github.com/motes/motes/internal/checkpoint"
	"github.com/motes/motes/internal/display"
	"github.com/motes/motes/internal/table"
	"github.com/motes/motes/plots"
	"github.com/motes/motes/tables"
	"github.com/motes/motes/toolkit"
	"github.com/motes/motes/toolkit/flow"
)

func init() {
	register(command{
		name: "inspect", args: "[CHECKPOINT [OTHER]]", setup: setupInspect,
		summary: "List the saved checkpoints, summarise one or compare two, by name or path; needs no device",
	})
}

func setupInspect(flags *flag.FlagSet) runner {
	var (
		file = flags.String("plot", "", "also draw a figure to this `file` (.png, .svg or .pdf)")
		of   = flags.String("of", "", "`what` to plot. Aerosols: sizes (the default), heatmap, or a column of the totals such as number_m3.\n"+
			"A flow: speed (the default), or a column of its fields such as vorticity")
	)
	return func(_ context.Context, args []string, out io.Writer) error {
		switch {
		case len(args) > 2:
			return errUsage
		case *of != "" && *file == "":
			return fmt.Errorf("%w: --of needs --plot FILE", errUsage)
		case *file != "" && len(args) == 0:
			return fmt.Errorf("%w: --plot needs a checkpoint", errUsage)
		}
		all := make([]inspected, len(args))
		for i, arg := range args {
			var err error
			if all[i], err = inspect(arg); err != nil {
				return err
			}
		}
		text, err := describeCheckpoints(all)
		if err == nil {
			_, err = io.WriteString(out, text)
		}
		if err != nil || *file == "" {
			return err
		}
		figure, err := drawCheckpoints(all, *of)
		if err != nil {
			return err
		}
		return figure.Save(*file)
	}
}

// inspected is a checkpoint of any kind.
type inspected struct {
	label   string
	summary arrow.Record
	aerosol *toolkit.Checkpoint
	flow    *flow.Checkpoint
	tables  map[string]arrow.Record // of any kind but an aerosol
}

// inspect loads a checkpoint by name or, if the argument has a folder or is a file here, by path.
func inspect(arg string) (c inspected, err error) {
	folder, name := filepath.Split(arg)
	if _, missing := os.Stat(arg); folder != "" || missing == nil && strings.HasSuffix(arg, checkpoint.Extension) {
		if !strings.HasSuffix(name, checkpoint.Extension) {
			return c, fmt.Errorf("path %q: want a file whose name ends in %s", arg, checkpoint.Extension)
		}
		const variable = "MOTES_CHECKPOINTS"
		defer func(old string) { err = cmp.Or(err, os.Setenv(variable, old)) }(os.Getenv(variable))
		if err := os.Setenv(variable, cmp.Or(folder, ".")); err != nil {
			return c, err
		}
	}
	c.label = strings.TrimSuffix(arg, checkpoint.Extension)
	if checkpoint.KindOf(name) == "aerosol" {
		if c.aerosol, err = toolkit.Load(name); err == nil {
			c.summary = c.aerosol.Table()
		}
		return c, err
	}
	f, err := checkpoint.Load(name)
	if err != nil {
		return c, err
	}
	c.tables = f.Tables
	if c.summary, err = summariseFile(f); err == nil && f.Kind == "flow" {
		c.flow, err = flow.Load(name)
	}
	return c, cmp.Or(err, f.Close())
}

func (c inspected) compare(other inspected) arrow.Record {
	if c.aerosol != nil && other.aerosol != nil {
		return c.aerosol.Compare(other.aerosol)
	}
	return checkpoint.Compare(c.summary, other.summary, c.tables != nil && maps.EqualFunc(c.tables, other.tables, array.RecordEqual))
}

// summariseFile lists what the file holds, and then its configuration.
func summariseFile(f *checkpoint.File) (arrow.Record, error) {
	var config map[string]json.RawMessage
	if err := json.Unmarshal(f.Config, &config); err != nil && len(f.Config) > 0 {
		return nil, err
	}
	keys := slices.Sorted(maps.Keys(config))
	values := make([]string, len(keys))
	for i, key := range keys {
		values[i] = string(bytes.Trim(config[key], `"`))
	}
	unit := "s"
	if f.Kind == "flow" && config["cell_size"] == nil {
		unit = "steps"
	}
	return tables.Stack(checkpoint.Summary(f, unit), table.New(table.String("item", keys), table.String("value", values)))
}

// describeCheckpoints returns the list of those saved, the summary of one, or what differs between two.
func describeCheckpoints(all []inspected) (string, error) {
	switch len(all) {
	case 1:
		return display.WholeText(all[0].summary), nil
	case 2:
		a, b := all[0], all[1]
		differences, err := tables.Where(a.compare(b), "same", false)
		if err == nil {
			differences, err = tables.Select(differences, "item", "this", "other")
		}
		if err != nil {
			return "", err
		}
		if differences.NumRows() == 0 {
			return "No differences, to the last bit of the state.\n", nil
		}
		return fmt.Sprintf("Where %s (this) and %s (other) differ:\n%s", a.label, b.label, display.WholeText(differences)), nil
	}
	list, err := checkpoint.List()
	if err != nil {
		return "", err
	}
	if list.NumRows() == 0 {
		return fmt.Sprintf("No checkpoints in %q. Give a file's path, or set MOTES_CHECKPOINTS to another folder.\n", checkpoint.Folder()), nil
	}
	return display.WholeText(list), nil
}

// drawCheckpoints plots a field of one flow, or one or two aerosols on the same axes.
func drawCheckpoints(all []inspected, of string) (*plots.Figure, error) {
	if slices.ContainsFunc(all, func(c inspected) bool { return c.aerosol == nil && c.flow == nil }) {
		return nil, errors.New("only an aerosol or a flow can be plotted here; load this kind in a notebook")
	}
	if len(all) == 2 && (all[0].flow != nil || all[1].flow != nil || of == "heatmap") {
		return nil, errors.New("a flow's field or a heat map fills the figure; plot one checkpoint at a time")
	}
	if all[0].flow != nil {
		return plots.Field(all[0].flow.Fields(), cmp.Or(of, "speed")), nil
	}
	if of == "heatmap" {
		sizes, err := all[0].aerosol.Distribution()
		return plots.HeatMap(sizes), err
	}
	sizes := of == "" || of == "sizes"
	data, labels := make([]arrow.Record, len(all)), make([]string, len(all))
	for i, c := range all {
		var err error
		if labels[i] = c.label; sizes {
			data[i] = c.aerosol.Particles()
		} else if data[i], err = c.aerosol.Totals(); err != nil {
			return nil, err
		}
	}
	figure := plots.TimeSeries(data[0], of).With(data[1:]...)
	if sizes {
		figure = plots.SizeDistribution(data...)
	}
	if len(all) == 1 && !sizes { // The title of sizes says whether they are a mean of boxes.
		return figure.Title(labels[0]), nil
	}
	return figure.Labels(labels...), nil
}
