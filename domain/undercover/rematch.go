package undercover

import (
	"maps"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

func (g *Game) rematch(c Rematch, env domain.Env) (domain.Decision, error) {
	actor, err := g.actor(env.By)
	if err != nil {
		return domain.Decision{}, err
	}
	supplied, err := g.cleanJudgeWords(c.Words, actor.By)
	if err != nil {
		return domain.Decision{}, err
	}
	hasOptions := supplied != nil || c.Lobby
	if g.rematchBy == room.ByPlayer && actor.By != room.ByPlayer && hasOptions {
		// Treating this as a repeat would silently drop the host's words or lobby.
		return domain.Decision{}, domain.Refuse(domain.Conflict, "refusal.rematchAlreadyOpen")
	}
	decision, err := g.Rematch(actor.By, c.Plan, true, env)
	if err != nil {
		return domain.Decision{}, err
	}
	if decision.Next == nil {
		return decision, nil
	}
	if actor.By == room.ByPlayer {
		if err := g.checkPlayersRematch(c, env); err != nil {
			return domain.Decision{}, err
		}
	}
	if g.deck.size > 0 {
		decision.Events = append(decision.Events, &DeckPassedOn{})
	}
	successor := decision.Next
	successor.Events = append(successor.Events, g.carriedEvents(supplied)...)
	away := g.awaySeats(env.By)
	if c.WithoutAway && len(away) > 0 {
		successor.Events = append(successor.Events, &PlayersLeftOut{Players: away})
	}

	// Try the rematch out, to see whether it can be dealt at once.
	next := newGame(g.Preview(decision))
	for _, e := range successor.Events {
		next.Apply(e, env.Now)
	}
	playerAsksToWait := c.AwaitJudge && g.settings.Judge && actor.By == room.ByPlayer
	awaitsJudge := supplied == nil && (g.dealtByJudge || playerAsksToWait)
	held := c.Lobby || !c.Plan.StartingTime.IsZero()
	lacksPhones := next.checkAllHavePhones(env.Now) != nil
	lacksPlayers := len(next.available(env.Now)) < next.settings.fewestPlayers()
	if held || awaitsJudge || lacksPhones || lacksPlayers {
		return decision, nil //nolint:nilerr // What keeps it from being dealt leaves it in its lobby.
	}
	events, err := next.begin(actor, env)
	if err != nil {
		return domain.Decision{}, err
	}
	successor.Events = append(successor.Events, next.table.withConsequences(events...)...)
	return decision, nil
}

// checkPlayersRematch keeps players from reopening a room that has closed.
func (g *Game) checkPlayersRematch(c Rematch, env domain.Env) error {
	switch {
	case c.Lobby:
		return domain.Refuse(domain.Forbidden, "api.hostOnlyHoldsDeal")
	case !c.Plan.IsZero():
		return domain.Refuse(domain.Forbidden, "refusal.hostOnly")
	case g.Ending() != match.Finished:
		return g.CheckNotOver()
	case g.podium, env.Now.Sub(g.EndedAt) >= match.Lifetime:
		return domain.Refuse(domain.Gone, "refusal.roomClosed")
	}
	return nil
}

// carriedEvents is what a rematch takes over from this match, so that it need not read it.
func (g *Game) carriedEvents(supplied *Words) []domain.Event {
	carried := &RoomCarried{Scores: maps.Clone(g.scores), Used: maps.Clone(g.used)}
	events := []domain.Event{carried}
	if g.deck.size > 0 {
		events = append(events, &DeckSupplied{Size: g.deck.size, Pairs: g.deck.lines})
	}
	events = append(events, settingsEvents(Settings{}, SettingsChosen{Settings: g.settings})...)
	if host := g.Room.Person(g.hostPlayer); host != nil && host.Status() != room.Left {
		events = append(events, &HostSeated{Player: g.hostPlayer})
	}
	if supplied != nil {
		events = append(events, &WordsSupplied{Normal: supplied.Normal, Undercover: supplied.Undercover})
	}
	return events
}
