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
	accolade Accolade
	name     string
	about    string
	tiers    []int
	count    func(Record) int
}

var accoladeRules = []accoladeRule{
	{
		accolade: FirstVote,
		name:     "Citizen",
		about:    "Cast your first vote",
		tiers:    []int{1},
		count:    func(r Record) int { return r.Votes },
	},
	{
		accolade: VotingStreak,
		name:     "Regular",
		about:    "Vote day after day",
		tiers:    []int{3, 7, 30, 100, 365},
		count:    func(r Record) int { return r.Streak },
	},
	{
		accolade: ShapeStreak,
		name:     "Creature of Habit",
		about:    "Pick the same shape day after day",
		tiers:    []int{3, 7, 14, 30},
		count:    func(r Record) int { return r.ShapeStreak },
	},
	{
		accolade: RockWins,
		name:     "Rock Star",
		about:    "Win with rock",
		tiers:    []int{1, 5, 20, 50},
		count:    func(r Record) int { return r.Wins.Rock },
	},
	{
		accolade: PaperWins,
		name:     "Paper Tiger",
		about:    "Win with paper",
		tiers:    []int{1, 5, 20, 50},
		count:    func(r Record) int { return r.Wins.Paper },
	},
	{
		accolade: ScissorsWins,
		name:     "Cutting Edge",
		about:    "Win with scissors",
		tiers:    []int{1, 5, 20, 50},
		count:    func(r Record) int { return r.Wins.Scissors },
	},
	{
		accolade: LoneWins,
		name:     "Party of One",
		about:    "Be the only voter for the winning shape",
		tiers:    []int{1, 3, 10},
		count:    func(r Record) int { return r.LoneWins },
	},
	{
		accolade: SeasonWins,
		name:     "Landslide",
		about:    "Be on the team that wins a season",
		tiers:    []int{1, 3, 10},
		count:    func(r Record) int { return r.SeasonWins },
	},
	{
		accolade: Spending,
		name:     "Campaign Donor",
		about:    "Spend points",
		tiers:    []int{1, 25, 100, 500},
		count:    func(r Record) int { return r.Spent },
	},
	{
		accolade: Switching,
		name:     "Turncoat",
		about:    "Switch teams",
		tiers:    []int{1, 3, 10},
		count:    func(r Record) int { return r.Switches },
	},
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
		for tier := m.Tiers[rule.accolade] + 1; tier <= len(rule.tiers); tier++ {
			if rule.count(m.Record) < rule.tiers[tier-1] {
				break
			}
			events = append(events, &AccoladeEarned{Account: m.Account, Accolade: rule.accolade, Tier: tier})
		}
	}
	return events
}
