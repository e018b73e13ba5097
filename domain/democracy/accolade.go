package democracy

import "parlor/domain"

// Accolade is the stored name of something to collect.
type Accolade string

// The accolades.
const (
	FirstVote    Accolade = "firstVote"
	VotingStreak Accolade = "votingStreak"
	ShapeStreak  Accolade = "shapeStreak"
	RockWins     Accolade = "rockWins"
	PaperWins    Accolade = "paperWins"
	ScissorsWins Accolade = "scissorsWins"
	LoneWins     Accolade = "loneWins"
	SeasonWins   Accolade = "seasonWins"
	Spending     Accolade = "spending"
	Switching    Accolade = "switching"
)

// Record is what a member has done over all seasons. The open day's vote is
// not in it.
type Record struct {
	Votes       int   `json:"votes,omitempty"`
	Streak      int   `json:"streak,omitempty"`
	ShapeStreak int   `json:"shapeStreak,omitempty"`
	Wins        Tally `json:"wins,omitzero"`
	LoneWins    int   `json:"loneWins,omitempty"`
	SeasonWins  int   `json:"seasonWins,omitempty"`
	Earned      int   `json:"earned,omitempty"`
	Spent       int   `json:"spent,omitempty"`
	Switches    int   `json:"switches,omitempty"`
	// LastDay and LastShape are those of the latest vote.
	LastDay   int          `json:"lastDay,omitempty"`
	LastShape domain.Shape `json:"lastShape,omitempty"`
}

// accoladeRule is an accolade with the count that each of its tiers needs.
type accoladeRule struct {
	accolade    Accolade
	name, about string
	tiers       []int
	count       func(Record) int
}

var accoladeRules = []accoladeRule{
	{FirstVote, "Citizen", "Cast your first vote", []int{1}, func(r Record) int { return r.Votes }},
	{VotingStreak, "Regular", "Vote day after day", []int{3, 7, 30, 100, 365}, func(r Record) int { return r.Streak }},
	{ShapeStreak, "Creature of Habit", "Pick the same shape day after day", []int{3, 7, 14, 30}, func(r Record) int { return r.ShapeStreak }},
	{RockWins, "Rock Star", "Win with rock", []int{1, 5, 20, 50}, func(r Record) int { return r.Wins.Rock }},
	{PaperWins, "Paper Tiger", "Win with paper", []int{1, 5, 20, 50}, func(r Record) int { return r.Wins.Paper }},
	{ScissorsWins, "Cutting Edge", "Win with scissors", []int{1, 5, 20, 50}, func(r Record) int { return r.Wins.Scissors }},
	{LoneWins, "Party of One", "Be the only voter for the winning shape", []int{1, 3, 10}, func(r Record) int { return r.LoneWins }},
	{SeasonWins, "Landslide", "Be on the team that wins a season", []int{1, 3, 10}, func(r Record) int { return r.SeasonWins }},
	{Spending, "Campaign Donor", "Spend points", []int{1, 25, 100, 500}, func(r Record) int { return r.Spent }},
	{Switching, "Turncoat", "Switch teams", []int{1, 3, 10}, func(r Record) int { return r.Switches }},
}

// Title is the name that players see, or "" for an unknown accolade.
func (a Accolade) Title() string {
	for _, rule := range accoladeRules {
		if rule.accolade == a {
			return rule.name
		}
	}
	return ""
}

// earnedAccolades lists the tiers that a member has reached and does not hold yet.
func (m Member) earnedAccolades() (events []domain.Event) {
	for _, rule := range accoladeRules {
		for held := m.Tiers[rule.accolade]; held < len(rule.tiers) && rule.count(m.Record) >= rule.tiers[held]; held++ {
			events = append(events, &AccoladeEarned{Account: m.Account, Accolade: rule.accolade, Tier: held + 1})
		}
	}
	return events
}
