package democracy

import (
	"fmt"
	"slices"
	"time"

	"parlor/domain"
)

// View is a season as one viewer sees it.
type View struct {
	Version     int64     `json:"version"`
	Season      int       `json:"season"`
	Day         int       `json:"day"`
	Date        string    `json:"date"`
	Zone        string    `json:"zone"`
	EndsAt      time.Time `json:"endsAt"`
	RemainingMs int64     `json:"remainingMs"`
	Target      int       `json:"target"`
	Votes       Tally     `json:"votes"`
	// Forecast is what each shape would earn if the day closed now.
	Forecast   Tally      `json:"forecast"`
	Teams      [2]Team    `json:"teams"`
	Yesterday  *Yesterday `json:"yesterday,omitempty"`
	LastSeason *Victory   `json:"lastSeason,omitempty"`
	Simulated  bool       `json:"simulated"`
	You        *You       `json:"you,omitempty"`
	// Weekdays is the calendar. OpensAt is set at its weekends, when RemainingMs counts down to it.
	Weekdays bool      `json:"weekdays,omitempty"`
	OpensAt  time.Time `json:"opensAt,omitzero"`
}

// You is what only a member sees.
type You struct {
	Team   string `json:"team"`
	Points int    `json:"points"`
	// Vote is today's, and null before it is cast.
	Vote *domain.Shape `json:"vote"`
	// Streak counts the days in a row with a vote, today's included.
	Streak int `json:"streak"`
	// Yesterday is the member's shape on the day that closed last, if any.
	Yesterday domain.Shape `json:"yesterday,omitempty"`
	Record    Record       `json:"record"`
	// Today lists the open day's spends and switches, oldest first.
	Today []Move `json:"today"`
	// Accolades are those with a tier held, and Unearned all the others.
	Accolades []Progress `json:"accolades"`
	Unearned  []Progress `json:"unearned"`
	// Acknowledged is the latest season whose end the member has been told of.
	Acknowledged int `json:"acknowledged,omitempty"`
}

// Progress is how far a member has come with one accolade.
type Progress struct {
	ID    Accolade `json:"id"`
	Name  string   `json:"name"`
	About string   `json:"about"`
	Tier  int      `json:"tier"`
	Tiers int      `json:"tiers"`
	Count int      `json:"count"`
	// Next is the count that the next tier needs, and 0 at the top.
	Next int `json:"next"`
	// New says that a tier was gained at the last close or since.
	New bool `json:"new"`
}

// Mark implements domain.View.
func (v View) Mark() domain.Mark {
	return domain.Mark{Topic: Alias, Version: v.Version, Beat: fmt.Sprintf("%d/%d/%t", v.Season, v.Day, v.Weekend())}
}

// Weekend reports whether the day has yet to open.
func (v View) Weekend() bool { return !v.OpensAt.IsZero() }

// View implements domain.Aggregate. The result is a View.
func (g *Game) View(viewer domain.Viewer, now time.Time) domain.View {
	s := g.state
	v := View{
		Version:     s.Version,
		Season:      s.Season,
		Day:         s.Day.Number,
		Date:        s.Day.Date,
		Zone:        s.Day.Zone,
		EndsAt:      s.Day.EndsAt,
		RemainingMs: domain.RemainingMs(g.Deadline(), now),
		Target:      s.Target,
		Votes:       g.counts,
		Forecast:    Judge(g.counts).Points,
		Teams:       s.Teams,
		Simulated:   s.Simulated,
		Weekdays:    s.Weekdays,
	}
	if s.Weekend {
		v.OpensAt = s.Day.StartsAt
	}
	if s.Yesterday.Day != 0 {
		v.Yesterday = &s.Yesterday
	}
	if s.LastSeason.Season != 0 {
		v.LastSeason = &s.LastSeason
	}
	if m := g.members[viewer.Account]; m != nil {
		v.You = g.you(m)
	}
	return v
}

func (g *Game) you(m *Member) *You {
	you := &You{
		Team:         m.Team,
		Points:       m.Points,
		Streak:       m.Record.Streak,
		Record:       m.Record,
		Acknowledged: m.Acknowledged,
		Today:        append([]Move{}, m.Today...),
		Accolades:    []Progress{},
		Unearned:     []Progress{},
	}
	if shape, ok := g.voted[m.Account]; ok {
		you.Vote = &shape
		you.Streak++
	}
	if m.Record.LastDay == g.state.Yesterday.Day {
		you.Yesterday = m.Record.LastShape
	}
	for _, rule := range accoladeRules {
		p := Progress{
			ID:    rule.accolade,
			Name:  rule.name,
			About: rule.about,
			Count: rule.count(m.Record),
			Tier:  m.Tiers[rule.accolade],
			Tiers: len(rule.tiers),
			New:   slices.Contains(m.Fresh, rule.accolade),
		}
		if rule.accolade == FirstVote && you.Vote != nil {
			// AccoladeEarned comes only at the day's close, but the voter sees it at once.
			p.Tier = 1
			p.New = p.Count == 0
			p.Count++
		}
		if p.Tier < p.Tiers {
			p.Next = rule.tiers[p.Tier]
		}
		if p.Tier > 0 {
			you.Accolades = append(you.Accolades, p)
		} else {
			you.Unearned = append(you.Unearned, p)
		}
	}
	return you
}

// Disclose returns an event as a listing may show it, given the stream's latest
// state. An open day's vote loses its voter and keeps its shape, which the live
// counts give away anyway. A season never learns that its last day closed, so
// those voters are named only by the next season's DayClosed.
func (g *Game) Disclose(e domain.Event) (shown domain.Event, ok bool) {
	switch e := e.(type) {
	case *VoteCast:
		if e.Day >= g.state.Day.Number {
			return &VoteCast{Day: e.Day, Shape: e.Shape}, true
		}
		return e, true
	case *SeasonOpened:
		return &SeasonOpened{e.public()}, true
	case *SeasonRestated:
		return &SeasonRestated{e.public()}, true
	case *SimulationMarked, *MemberJoined, *MemberLeft, *DayClosed, *DayMoved, *PointsSpent, *TeamSwitched, *AccoladeEarned, *SeasonWon,
		*CalendarSet, *DayOpened, *SeasonAcknowledged:
		return e, true
	}
	return nil, false
}

func (s Standing) public() Standing {
	s.Votes = slices.Clone(s.Votes)
	for i := range s.Votes {
		s.Votes[i].Account = ""
	}
	return s
}
