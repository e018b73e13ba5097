package demo

import (
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/eventstore/engine"
	"parlor/eventstore/engine/sim"
)

var (
	season = engine.Alias(democracy.Alias)
	people = engine.OrNew(accounts.Kind, accounts.StreamID)
)

// openSeason opens the accounts and the first season, and marks the play as simulated.
func (s *simulation) openSeason() {
	s.Step(
		engine.Request{To: people, Command: accounts.Open{}},
		engine.Request{To: engine.OrNew(democracy.Kind, democracy.StreamID(1)), Command: democracy.Open{}},
	)
	s.Step(engine.Request{To: season, By: admin, Command: democracy.MarkSimulated{}})
}

// voter is a simulated player of Democracy. Three quirks are planted, for the
// statistics to find: whoever likes pineapple on pizza leans to scissors,
// winter people look at the running counts, and everyone tends to repeat a win.
type voter struct {
	by      domain.Viewer
	profile accounts.Profile
	zone    *time.Location
	// turnout is the chance of voting on a working day.
	turnout float64
	taste   [3]float64
}

var zones = []string{
	"Europe/London", "Europe/Berlin", "Europe/Madrid", "America/New_York", "America/Chicago",
	"Asia/Tokyo", "Asia/Kolkata", "Australia/Sydney",
}

// signUp brings the number of voters up to total. They have no password, so
// nobody can log in as one of them.
func (s *simulation) signUp(total int) {
	var signUps, profiles []engine.Request
	for n := len(s.voters); n < total; n++ {
		signUps = append(signUps, engine.Request{To: people, Command: accounts.SignUp{Username: nickname(n)}})
	}
	for _, result := range s.Step(signUps...) {
		v := s.newVoter(result.Events[0].(*accounts.AccountCreated).Account)
		s.voters = append(s.voters, v)
		profiles = append(profiles,
			engine.Request{To: season, By: v.by, Command: democracy.Enrol{}},
			engine.Request{To: people, By: v.by, Command: accounts.SaveProfile{Profile: v.profile}})
	}
	s.Step(profiles...)
}

func (s *simulation) newVoter(account string) *voter {
	answer := func(choices ...string) string {
		if s.chance(0.1) {
			return ""
		}
		return pick(s, choices)
	}
	born := s.Time.AddDate(-17, 0, -s.random.IntN(50*365)).Format(time.DateOnly)
	v := &voter{
		by:      domain.Viewer{Account: account},
		zone:    s.Zone,
		turnout: min(1, 0.6+0.5*s.random.Float64()),
		profile: accounts.Profile{
			BirthDate: answer(born),
			TimeZone:  answer(zones...),
			Colour:    answer(accounts.Colours[:7]...),
			Season:    answer(accounts.Seasons...),
			Spicy:     answer(accounts.YesNo...),
			Pineapple: answer(accounts.YesNo...),
		},
	}
	if zone, err := time.LoadLocation(v.profile.TimeZone); err == nil && v.profile.TimeZone != "" {
		v.zone = zone
	}
	for i := range v.taste {
		v.taste[i] = 0.5 + s.random.Float64()
	}
	switch v.profile.Pineapple {
	case "yes":
		v.taste[2] *= 1.5
	case "no":
		v.taste[2] /= 1.5
	}
	return v
}

// hourWeights are by local hour, with peaks in the morning, at lunch and in the evening.
var hourWeights = []float64{1, 0.5, 0.2, 0.1, 0.1, 0.3, 1.5, 4, 8, 10, 6, 4, 8, 7, 3, 3, 3, 4, 4, 5, 6, 6, 4, 2}

// planVotes lists who votes in each hour from start.
func (s *simulation) planVotes(start, end time.Time) [][]*voter {
	hours := make([][]*voter, int(end.Sub(start).Hours()+0.99))
	weights := make([]float64, len(hours))
	for _, v := range s.voters {
		for i := range weights {
			weights[i] = hourWeights[start.Add(time.Duration(i)*time.Hour).In(v.zone).Hour()]
		}
		turnout := v.turnout
		if day := start.In(s.Zone).Weekday(); day == time.Saturday || day == time.Sunday {
			turnout *= turnout
		}
		if s.chance(turnout) {
			hour := s.weighted(weights...)
			hours[hour] = append(hours[hour], v)
		}
	}
	return hours
}

// playDay commits once an hour, which keeps the simulation quick on a slow disk.
func (s *simulation) playDay(day int) {
	start := s.Time
	end := sim.View[democracy.View](s.Harness, season, admin).EndsAt
	if s.Err() != nil {
		return
	}
	var trend [3]float64
	for i := range trend {
		trend[i] = 0.6 + s.random.Float64()
	}
	hours := s.planVotes(start, end)
	for hour, voters := range hours {
		at := start.Add(time.Duration(hour)*time.Hour + s.between(0, 50*time.Minute))
		if at.After(s.Now) {
			return
		}
		if at.After(s.Time) {
			s.Time = at
		}
		s.castVotes(voters, trend)
		for hour == len(hours)/2 && day < s.Days && s.matches < s.Matches*(day+1)/s.Days {
			s.playMatches()
		}
	}
	if day < s.Days {
		s.Time = end
		s.Step()
	}
}

// castVotes has some voters vote, and perhaps spend or switch. trend weighs the shapes for the day.
func (s *simulation) castVotes(voters []*voter, trend [3]float64) {
	var votes, moves []engine.Request
	for _, v := range voters {
		today := sim.View[democracy.View](s.Harness, season, v.by)
		if today.You == nil {
			return
		}
		votes = append(votes, engine.Request{
			To:      season,
			By:      v.by,
			Command: democracy.CastVote{Shape: s.chooseShape(v, today, trend)},
		})
		if move := s.usePoints(today); move != nil {
			moves = append(moves, engine.Request{To: season, By: v.by, Command: move})
		}
	}
	for i, result := range s.Try(append(votes, moves...)...) {
		// Another's spend may have ended the season, or left too little to sabotage.
		if code := domain.CodeOf(result.Err); i < len(votes) || code != domain.Conflict && code != domain.Gone {
			s.Fail(result.Err)
		}
	}
}

func (s *simulation) chooseShape(v *voter, today democracy.View, trend [3]float64) domain.Shape {
	if v.profile.Season == "winter" && s.chance(0.35) {
		return slices.MaxFunc(domain.Shapes[:], func(a, b domain.Shape) int { return today.Forecast.Of(a) - today.Forecast.Of(b) })
	}
	if last := today.You.Yesterday; last != "" && last == today.Yesterday.Winner && s.chance(0.2) {
		return last
	}
	return domain.Shapes[s.weighted(v.taste[0]*trend[0], v.taste[1]*trend[1], v.taste[2]*trend[2])]
}

// usePoints is a spend, a switch of teams, or nil.
func (s *simulation) usePoints(today democracy.View) domain.Command {
	own := today.Teams[0]
	rival := today.Teams[1]
	if own.ID != today.You.Team {
		own, rival = rival, own
	}
	points := today.You.Points
	switch {
	case rival.Score > own.Score && s.chance(0.004):
		return democracy.Switch{Team: rival.ID}
	case points == 0 || !s.chance(0.3):
		return nil
	case rival.Score >= points && s.chance(0.04):
		return democracy.Spend{Points: points, Action: democracy.Sabotage}
	default:
		return democracy.Spend{Points: points, Action: democracy.Boost}
	}
}
