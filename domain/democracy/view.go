package democracy

import (
	"fmt"
	"slices"
	"time"

	"parlor/domain"
)

// View is a season as one viewer sees it.
type View struct {
	_ struct{} `schema:"DemocracyView"`

	Version     int64      `json:"version" doc:"Never falls, across seasons too"`
	Season      int        `json:"season"`
	Day         int        `json:"day" doc:"From 1, across seasons"`
	Date        string     `json:"date" jsonschema:"format=date"`
	Zone        string     `json:"zone"`
	EndsAt      time.Time  `json:"endsAt"`
	RemainingMs int64      `json:"remainingMs" doc:"Until opensAt at a weekend, and otherwise until endsAt"`
	Target      int        `json:"target"`
	Votes       Tally      `json:"votes"`
	Forecast    Tally      `json:"forecast" doc:"The points for each shape if the day closed now"`
	Prospect    Tally      `json:"prospect" doc:"The points for one more vote for each shape, if the day closed after it"`
	Teams       [2]Team    `json:"teams"`
	Yesterday   *Yesterday `json:"yesterday,omitempty" doc:"The day that closed last"`
	LastSeason  *Victory   `json:"lastSeason,omitempty"`
	Simulated   bool       `json:"simulated" doc:"The data folder was filled by parlor demo"`
	You         *You       `json:"you,omitempty"`
	Weekdays    bool       `json:"weekdays,omitempty" doc:"There is no vote at the weekend"`
	RestDays    string     `json:"weekend,omitempty" doc:"With weekdays, the days without a vote, such as sat,sun"`
	DayEnds     string     `json:"dayEnds" doc:"The closing hour in zone, such as 16:30"`
	OpensAt     time.Time  `json:"opensAt,omitzero" doc:"Set at such a weekend, when day is the first after it"`

	// Calendar and Current say the same to the program's own pages.
	Calendar Calendar `json:"-"`
	Current  Day      `json:"-"`
}

// You is what only a member sees.
type You struct {
	_ struct{} `schema:"DemocracyYou"`

	Team   string        `json:"team"`
	Points int           `json:"points"`
	Vote   *domain.Shape `json:"vote" jsonschema:"nullable" doc:"Today's shape"`
	Streak int           `json:"streak" doc:"Days in a row with a vote, today's included"`
	// Yesterday is the member's shape on the day that closed last, if any.
	Yesterday domain.Shape `json:"yesterday,omitempty" jsonschema:"enum=rock,enum=paper,enum=scissors"`
	Record    Record       `json:"record" doc:"Totals over all seasons, without today's vote. Zeros are left out."`
	// Today lists the open day's spends and switches, oldest first.
	Today        []Move     `json:"today"`
	Accolades    []Progress `json:"accolades" doc:"Those with a tier held"`
	Unearned     []Progress `json:"unearned" doc:"All the others"`
	Acknowledged int        `json:"acknowledged,omitempty" doc:"The latest season whose end the member has seen"`
}

// Progress is how far a member has come with one accolade.
type Progress struct {
	ID    Accolade `json:"id"`
	Name  string   `json:"name"`
	About string   `json:"about"`
	Tier  int      `json:"tier"`
	Tiers int      `json:"tiers"`
	Count int      `json:"count"`
	Next  int      `json:"next" doc:"The count that the next tier needs, and 0 at the top"`
	New   bool     `json:"new" doc:"A tier was gained at the last close or since"`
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
		Prospect:    prospect(g.counts),
		Teams:       s.Teams,
		Simulated:   s.Simulated,
		Weekdays:    s.Weekdays,
		RestDays:    g.calendar().Weekend.String(),
		DayEnds:     s.DayEnds.String(),
		Calendar:    g.calendar(),
		Current:     s.Day,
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
		p := m.progress(rule, you.Vote != nil)
		if p.Tier > 0 {
			you.Accolades = append(you.Accolades, p)
		} else {
			you.Unearned = append(you.Unearned, p)
		}
	}
	return you
}

func (m Member) progress(rule accoladeRule, votedToday bool) Progress {
	p := Progress{
		ID:    rule.accolade,
		Name:  rule.name,
		About: rule.about,
		Count: rule.count(m.Record),
		Tier:  m.Tiers[rule.accolade],
		Tiers: len(rule.tiers),
		New:   slices.Contains(m.Fresh, rule.accolade),
	}
	if rule.accolade == FirstVote && votedToday {
		// AccoladeEarned comes only at the day's close, but the voter sees it at once.
		p.Tier = 1
		p.New = p.Count == 0
		p.Count++
	}
	if p.Tier < p.Tiers {
		p.Next = rule.tiers[p.Tier]
	}
	return p
}
