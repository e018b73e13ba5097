package democracy

import (
	"math/rand/v2"
	"strconv"
)

// Team is one of a season's two sides.
type Team struct {
	// ID holds the season's number, as in "3a" and "3b", so that a move meant
	// for an earlier season cannot land in this one.
	ID      string `json:"id" doc:"New in each season"`
	Name    string `json:"name"`
	Score   int    `json:"score"`
	Members int    `json:"members"`
}

// Team names are drawn from these model-written lists.
var (
	teamMoods = []string{
		"Baffled", "Bashful", "Bouncy", "Brazen", "Caffeinated", "Cosmic", "Crafty", "Dapper",
		"Daring", "Dramatic", "Drowsy", "Electric", "Fearless", "Fizzy", "Fluffy", "Gallant",
		"Giddy", "Glorious", "Grumpy", "Jolly", "Majestic", "Mighty", "Nimble", "Peckish",
		"Plucky", "Polite", "Punctual", "Rowdy", "Sneaky", "Thrifty", "Velvet", "Wobbly",
	}
	teamMascots = []string{
		"Alpacas", "Axolotls", "Badgers", "Bagels", "Beavers", "Capybaras", "Comets", "Crumpets",
		"Dumplings", "Ferrets", "Flamingos", "Geckos", "Hedgehogs", "Kazoos", "Lemurs", "Llamas",
		"Lobsters", "Marmots", "Narwhals", "Noodles", "Otters", "Pelicans", "Penguins", "Pretzels",
		"Puffins", "Raccoons", "Staplers", "Teapots", "Turnips", "Waffles", "Walruses", "Wombats",
	}
)

// newTeams draws two names that share no word.
func newTeams(season int, random *rand.Rand) (teams [2]Team) {
	moods := random.Perm(len(teamMoods))
	mascots := random.Perm(len(teamMascots))
	for i, side := range []string{"a", "b"} {
		teams[i] = Team{ID: strconv.Itoa(season) + side, Name: teamMoods[moods[i]] + " " + teamMascots[mascots[i]]}
	}
	return teams
}

// winningTeam is the team that has won with these scores, if one has.
func winningTeam(teams [2]Team, target int) (Team, bool) {
	for i, team := range teams {
		if team.Score >= target && team.Score > teams[1-i].Score {
			return team, true
		}
	}
	return Team{}, false
}
