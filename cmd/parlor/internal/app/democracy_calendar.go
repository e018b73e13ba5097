package app

import (
	"cmp"

	"parlor/domain/democracy"
)

// Calendar is Democracy's closing hour and weekend.
type Calendar = democracy.Calendar

func (a *App) calendar() Calendar {
	calendar := a.Options.Calendar
	switch {
	case a.Options.Weekdays:
		calendar.Weekend = cmp.Or(calendar.Weekend, democracy.UsualWeekend)
	case calendar.Weekend != 0:
		a.Log.Warn("--weekend does nothing without --weekdays, so Democracy has a vote on every day")
		calendar.Weekend = 0
	}
	return calendar
}
