package insight

import (
	"fmt"
	"time"

	"parlor/domain/democracy"
)

// CloseHour is the Hour of the mark at a day's close.
const CloseHour = 24

// Mark is how a day stood at one of its four-hour marks.
type Mark struct {
	// Hour is on the server's clock, and CloseHour for the close. Midnight within a day is 0.
	Hour   int
	At     time.Time
	Season int
	Votes  democracy.Tally
	Scores [2]int
}

// Label names the mark for people.
func (m Mark) Label() string {
	if m.Hour == CloseHour {
		return "Close"
	}
	return fmt.Sprintf("%02d:00", m.Hour)
}
