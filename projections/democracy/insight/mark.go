package insight

import (
	"fmt"
	"time"

	"parlor/domain/democracy"
)

// Mark is how a day stood at one of its four-hour marks.
type Mark struct {
	// Hour is on the server's clock, and 24 for the close. Midnight within a day is 0.
	Hour   int
	At     time.Time
	Season int
	Votes  democracy.Tally
	Scores [2]int
}

// Label names the mark for people.
func (m Mark) Label() string {
	if m.Hour == 24 {
		return "Close"
	}
	return fmt.Sprintf("%02d:00", m.Hour)
}
