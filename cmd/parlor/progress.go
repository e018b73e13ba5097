package main

import (
	"fmt"
	"time"

	"github.com/schollz/progressbar/v3"
)

// progress is a bar on standard error. It appears once the total is known.
type progress struct {
	con   console
	label string
	bar   *progressbar.ProgressBar
}

func newProgress(con console, label string) *progress { return &progress{con: con, label: label} }

func (p *progress) set(done, total int64) {
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(p.con.err),
			progressbar.OptionSetDescription(p.label),
			progressbar.OptionShowCount(),
			progressbar.OptionSetWidth(20),
			progressbar.OptionThrottle(200*time.Millisecond),
		)
	}
	_ = p.bar.Set64(done) // The work goes on without a terminal.
}

// end leaves the bar's line, so that what follows starts on its own.
func (p *progress) end() {
	if p.bar != nil {
		_, _ = fmt.Fprintln(p.con.err)
	}
}
