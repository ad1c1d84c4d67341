package lifecycle

import (
	"fmt"
	"html"
	"strings"
	"sync/atomic"
	"time"

	"github.com/motes/motes/internal/display"
)

const (
	redrawTime  = 250 * time.Millisecond
	figureTime  = time.Second // the least time between figures
	figureShare = 10          // computing takes at least this many times as long as drawing figures
	quickShown  = 4           // A loop of runs too quick for a bar reports only its first few.
)

var quickRuns atomic.Int64

// progress shows how far a job has come.
type progress struct {
	job                  Job
	start                time.Time
	nextDraw, nextFigure time.Time
	bar, figure          display.Live
	drawn                bool
	picture              string // the latest figure
	meter                *meter
}

func newProgress(job Job, now time.Time) *progress {
	p := &progress{job: job, start: now, nextDraw: now.Add(redrawTime)}
	if !display.InNotebook() {
		p.job.Figure = nil
	}
	return p
}

func (p *progress) update(done int64, now time.Time) {
	if now.Before(p.nextDraw) || done == p.job.Steps || !display.Watched() {
		return
	}
	if !p.drawn {
		p.drawn, p.meter = true, startMeter(p.job.Device) // Not earlier: NVML is slow to start.
	}
	p.nextDraw = now.Add(redrawTime)
	p.bar.Update(p.render(done, "", now))
	if p.job.Figure != nil && !now.Before(p.nextFigure) {
		p.draw()
		p.figure.Update(p.picture, "")
		p.nextFigure = time.Now().Add(max(figureTime, figureShare*time.Since(now)))
	}
}

func (p *progress) draw() {
	var err error
	if p.picture, err = p.job.Figure(); err != nil {
		p.picture = "<div>No figure: " + html.EscapeString(err.Error()) + "</div>"
	}
}

// finish leaves a lasting display of the outcome: "done", "stopped" or "failed".
func (p *progress) finish(done int64, outcome string, now time.Time) {
	if !display.Watched() || !p.drawn && outcome == "done" && quickRuns.Add(1) > quickShown {
		return
	}
	if p.job.Figure != nil && outcome == "done" { // After Stop, the time left is for saving.
		p.draw()
	}
	markup, text := p.render(done, outcome, now)
	p.figure.Clear()
	p.bar.Finish(markup+p.picture, text)
}

// render returns the bar as HTML and as a line of text. The outcome is empty while the job runs.
func (p *progress) render(done int64, outcome string, now time.Time) (markup, text string) {
	elapsed, share := now.Sub(p.start).Seconds(), float64(done)/float64(p.job.Steps)
	steps := display.Count(done) + " of " + display.Count(p.job.Steps) + " steps"
	var facts []string
	switch outcome {
	case "":
		facts = append(facts, steps, duration(elapsed*(1-share)/share)+" left")
	case "done":
		facts = append(facts, steps+" in "+duration(elapsed))
	default:
		facts = append(facts, outcome+" after "+steps+" in "+duration(elapsed))
	}
	if rate := float64(done) / elapsed; done > 0 && elapsed > 0 {
		unit := "steps"
		if p.job.Work > 0 {
			rate, unit = rate*p.job.Work, p.job.Unit
		}
		facts = append(facts, prefixed(rate)+" "+unit+"/s")
	}
	if p.job.Device != "" {
		facts = append(facts, p.job.Device+p.meter.describe(elapsed))
	}
	const width = 12
	line, filled, percent := strings.Join(facts, " · "), int(width*share), int(100*share)
	markup = fmt.Sprintf(`<div class="motes-progress" style="font-variant-numeric:tabular-nums"><b>%s</b> `+
		`<progress value="%d" max="%d" style="width:12em;vertical-align:middle"></progress> %d%% · %s</div>`,
		html.EscapeString(p.job.Label), done, p.job.Steps, percent, html.EscapeString(line))
	text = fmt.Sprintf("%s [%-*s] %d%% · %s", p.job.Label, width, strings.Repeat("=", filled), percent, line)
	return markup, strings.TrimSpace(text)
}

// duration writes a time in the two largest units that matter.
func duration(seconds float64) string {
	switch s := int64(seconds + 0.5); {
	case seconds < 0.9995:
		return fmt.Sprintf("%.3g ms", 1000*seconds)
	case s < 60:
		return fmt.Sprintf("%.1f s", seconds)
	case s < 3600:
		return fmt.Sprintf("%d min %d s", s/60, s%60)
	default:
		return fmt.Sprintf("%d h %d min", s/3600, s/60%60)
	}
}

// prefixed writes a number to three digits with an SI prefix: 5.12G.
func prefixed(x float64) string {
	prefixes := []string{"", "k", "M", "G", "T"}
	for x >= 999.5 && len(prefixes) > 1 {
		x, prefixes = x/1000, prefixes[1:]
	}
	return fmt.Sprintf("%.3g%s", x, prefixes[0])
}
