package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/motes/motes/arrowio"
	"github.com/motes/motes/tables"
)

func init() {
	register(command{
		name: "convert", args: "FILE OUT.parquet", setup: setupConvert,
		summary: "Write a particle sizer's export as a table with a row per scan and bin (.parquet, .arrow or .csv)",
	})
}

func setupConvert(flags *flag.FlagSet) runner {
	var (
		order    = flags.String("date-order", "", "`dmy` or mdy, for dates such as 05/02/2026")
		decimal  = flags.String("decimal", "", "`point` or comma, for numbers such as 1,234")
		diameter = flags.String("diameter-unit", "", "`unit` of the diameters where the file gives none: m, um or nm")
		values   = flags.String("values", "", "`meaning` of the values where the file gives none, such as \"dN/dlogDp m-3\" or \"N cm-3\"")
		every    = flags.Duration("every", 0, "time between the scans of a table without times, such as 420s")
		from     = flags.String("from", "", "first `time` to keep: \"2023-09-25 15:35\", or elapsed, such as 10m")
		to       = flags.String("to", "", "last `time` to keep")
		scale    = flags.Float64("scale", 1, "multiply concentrations by this `factor`, for a diluted sample")
		lenient  = flags.Bool("lenient", false, "keep scans that fail a check, with the reason in their flags")
	)
	return func(ctx context.Context, args []string, out io.Writer) error {
		if len(args) != 2 {
			return errUsage
		}
		options := []arrowio.Option{arrowio.Units(*diameter, *values), arrowio.Every(*every), arrowio.Between(*from, *to), arrowio.Scale(*scale)}
		if *lenient {
			options = append(options, arrowio.Lenient())
		}
		switch *order {
		case "dmy":
			options = append(options, arrowio.DayFirst())
		case "mdy":
			options = append(options, arrowio.MonthFirst())
		case "":
		default:
			return fmt.Errorf("%w: --date-order is %q, want dmy or mdy", errUsage, *order)
		}
		switch *decimal {
		case "point":
			options = append(options, arrowio.Decimal('.'))
		case "comma":
			options = append(options, arrowio.Decimal(','))
		case "":
		default:
			return fmt.Errorf("%w: --decimal is %q, want point or comma", errUsage, *decimal)
		}
		return convert(ctx, args[0], args[1], options, out)
	}
}

func convert(ctx context.Context, from, to string, options []arrowio.Option, out io.Writer) error {
	source, err := os.Stat(from)
	if err != nil {
		return err
	}
	if target, err := os.Stat(to); err == nil && os.SameFile(source, target) {
		return fmt.Errorf("%s is the file being read; name another for the output", to)
	}
	scans, err := arrowio.ReadSMPS(from, options...)
	if err != nil {
		return err
	}
	totals, err := tables.Totals(scans)
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := arrowio.Write(to, scans); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "%s: %d scans, %d rows\n", to, totals.NumRows(), scans.NumRows())
	return err
}
