package games

import "slices"

// IsTopic reports whether a name is that of a game that is not played in
// matches. Such a game has one running stream, and its name is that stream's
// alias, its live topic and its path under /api. A match's topic is its id.
func IsTopic(name string) bool {
	return slices.ContainsFunc(all, func(g Game) bool { return g.Name == name && !g.InMatches() })
}
