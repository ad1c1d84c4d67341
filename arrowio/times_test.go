package arrowio

import (
	"slices"
	"strings"
	"testing"

	"github.com/janpfeifer/must"
)

// logOf saves rows that are separated by "|", with a column of temperatures.
func logOf(t *testing.T, rows string) string {
	t.Helper()
	headings, body, _ := strings.Cut(rows, "|")
	return saved(t, headings+",T (K)\n"+strings.ReplaceAll(body+"|", "|", ",290\n"))
}

func wantTimes(t *testing.T, cases map[string][]float64) {
	t.Helper()
	for rows, want := range cases {
		if series, err := ReadSeries(logOf(t, rows)); err != nil {
			t.Errorf("%s: %v", rows, err)
		} else if got := column(series, "time_s"); !slices.Equal(got, want) {
			t.Errorf("%s: times %v, want %v", rows, got, want)
		}
	}
}

func TestOtherTimeColumnsLeaveTheClockAlone(t *testing.T) {
	wantTimes(t, map[string][]float64{
		"Timestamp,Run time|2026-02-13 23:55:00,0:05:00|2026-02-14 00:00:00,0:10:00":    {0, 300},
		"Timestamp UTC,Local time|2026-02-13 22:30,23:30|2026-02-13 23:30,00:30":        {0, 3600},
		"Local time,Timestamp|10:00,2026-02-13 09:00|10:00,2026-02-15 09:00":            {0, 172800},
		"Timestamp,Sample time|2026-02-13 10:00,00:02:00|2026-02-13 10:05,00:02:00":     {0, 300},
		"Timestamp,Run time (s)|2026-02-13 10:00,120|2026-02-13 10:05,120":              {0, 300},
		"Date,Sample time,Time|2026-02-13,00:02:00,10:00|2026-02-13,00:03:00,10:05":     {0, 300},
		"Date,Run time|2026-02-13,0:00:00|2026-02-13,0:05:00|2026-02-14,0:10:00":        {0, 300, 600},
		"Calibrated,Timestamp|2026-01-05,2026-02-13 10:00|2026-01-05,2026-02-13 10:05":  {0, 300},
		"Serviced,Timestamp|2026-01-05 09:00,2026-02-13 10:00|,2026-02-13 10:05":        {0, 300},
		"Calibrated,Date,Time|2026-01-05,2026-02-13,23:55|2026-01-05,2026-02-14,00:00":  {0, 300},
		"Calibrated,Time|2026-01-05,23:55|2026-01-05,00:00":                             {0, 300},
		"Date,Logged|2026-02-13,2026-02-13 10:00|2026-02-13,2026-02-13 10:05":           {0, 300},
		"End,Start|2026-02-13 10:05,2026-02-13 10:00|2026-02-13 10:20,2026-02-13 10:05": {0, 300},
		"Datum,Uhrzeit|13.02.2026,23:50|13.02.2026,23:55|14.02.2026,00:00":              {0, 300, 600},
		"Date,Time zone|2026-02-13,UTC|2026-02-14,UTC":                                  {0, 86400},
		"Date,Time|2026-02-13T00:00+01:00,23:55|2026-02-14T00:00+01:00,00:00":           {0, 300},
		"time_s,Calibrated,Serviced|0,2026-01-05,2026-01-01|60,2026-01-06,2026-01-09":   {0, 60},
	})
	scans := must.M1(ReadSMPS(saved(t, "Run time,Logged,10,100\n0:00:00,2026-02-13 10:00,1,2\n0:05:00,2026-02-13 10:05,1,2\n"), Units("nm", "N cm-3")))
	if got := cell(scans, "time"); !strings.HasPrefix(got, "2026-02-13 10:00") {
		t.Errorf("first scan at %s", got)
	}
}

func TestWaysToWriteTimes(t *testing.T) {
	wantTimes(t, map[string][]float64{
		"Elapsed time (mm:ss)|00:00|00:30|01:00": {0, 30, 60},
		"Time [min:sec]|0:30.5|75:00":            {30.5, 4500},
		"Elapsed (hh:mm)|00:30|25:00":            {1800, 90000},
		"Time (hh:mm:ss)|10:00:00|10:00:30":      {0, 30},
		"Time|20:00|08:00|20:00|08:00":           {0, 43200, 86400, 129600},
		"Time|00:05|00:00|23:55":                 {600, 300, 0},
		"Time|00:00|24:00":                       {0, 86400},

		"Date,Time,AM/PM|2026-02-13,11:00:00,AM|2026-02-13,12:00:00,PM|2026-02-13,01:00:00,PM": {0, 3600, 7200},
		"Timestamp,|2026-02-13 11:30,p.m.|2026-02-14 12:30,a.m.":                               {0, 3600},
		"AM/PM,Time|PM,11:30|AM,12:30|AM,1:30":                                                 {0, 3600, 7200},
		"Time,Measured|11:00,PM|13:00,PM":                                                      {0, 7200},
	})
}

func TestDoubtfulTimesAreErrors(t *testing.T) {
	for rows, part := range map[string]string{
		"Elapsed time|00:00|00:30":                          "(mm:ss)",
		"Time (min)|00:00|00:30":                            "(mm:ss)",
		"Time (mm:ss)|00:00:00|00:30:00":                    `"Time (s)"`,
		"Time (mm:ss)|59:30|00:00":                          "goes back in row 2",
		"Date|26-02-13 23:00|26-02-14 01:00":                "year may come first",
		"Date|26.02.13|26.02.14":                            "year may come first",
		"Time|12:55|01:00":                                  "24-hour",
		"Date,Start time|2026-02-13,|2026-02-13,10:05":      `"Start time"`,
		"Time|20:00|09:00":                                  "give dates",
		"Time,AM/PM|11:00,AM|01:00,":                        "neither AM nor PM in row 2",
		"Date,Time|2026-02-13,10:00|2026-02-13,":            "row 2",
		"Date,Time|2026-02-13,10h00|2026-02-13,10h05":       `"Time"`,
		"Calibrated,Time|2026-01-05,10:00|2026-02-13,10:05": `name it "Date"`,

		"Sent,Received|2026-02-13 10:00,2026-02-13 10:01|2026-02-13 10:05,2026-02-13 10:09": "different times",
	} {
		_, err := ReadSeries(logOf(t, rows))
		wantError(t, rows, err, part)
	}
}
