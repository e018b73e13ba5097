package app

import (
	"cmp"

	"parlor/domain/democracy"
)

// Calendar is Democracy's closing hour and weekend.
type Calendar = democracy.Calendar

func (a *App) calendar() Calendar {
	calendar := a.Options.Calendar
	if a.Options.Weekdays {
		calendar.Weekend = cmp.Or(calendar.Weekend, democracy.UsualWeekend)
	}
	return calendar
}
