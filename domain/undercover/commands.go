package undercover

import (
	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// A command's Turn must be the current one, unless the command repeats what was done
// in that turn. 0 means the current one.
type (
	// Create opens a match.
	Create struct {
		domain.IsCommand
		match.Setup
		Choices
	}
	// Configure changes some of the host's choices, in the lobby. Words and Deck are as in Choices.
	Configure struct {
		domain.IsCommand
		Patch Patch
		Words *Words
		Deck  *Deck
	}
	// Clue ends the speaker's turn. Where clues are spoken it needs no text.
	Clue struct {
		domain.IsCommand
		Round int
		Turn  int
		Text  string
	}
	// Vote is final.
	Vote struct {
		domain.IsCommand
		Round  int
		Turn   int
		Target string
	}
	// OpenVote ends the clues of a spoken game, for the host or anyone who was dealt in.
	// Its Turn may be any since the last vote.
	OpenVote struct {
		domain.IsCommand
		Turn int
	}
	// Skip passes over the speaker or Mr. White's guess. The host may always, a living player after IdleLimit.
	Skip struct {
		domain.IsCommand
		Turn int
	}
	// CloseVote counts the votes cast so far. It is allowed as Skip is.
	CloseVote struct {
		domain.IsCommand
		Turn int
	}
	// Strike takes back the clue of a turn, or the latest clue.
	Strike struct {
		domain.IsCommand
		Turn int
	}
	// Redeal begins the match again with new roles and a new pair: a judge's, or the deck's.
	Redeal struct {
		domain.IsCommand
		Turn  int
		Words *Words
	}
	// Retriable wraps a command that may be sent twice, as any may over a network. It is
	// refused if it lacks a turn without which its retry would act again.
	Retriable struct {
		domain.IsCommand
		Move domain.Command
	}
	// Rematch is match.Rematch with the host's options.
	Rematch struct {
		domain.IsCommand
		// Plan is the host's. With a starting time the deal waits for it.
		Plan match.Plan
		// Words are a judge's for the new match.
		Words *Words
		// Lobby holds the deal back, so that the host can change the settings.
		Lobby bool
		// WithoutAway keeps those who are away out of the deal. Players may ask for it too.
		WithoutAway bool
		// AwaitJudge holds a player's rematch of a judged game in the lobby, since the judge may be typing words.
		AwaitJudge bool
	}
)

// Decide implements domain.Aggregate.
func (g *Game) Decide(cmd domain.Command, env domain.Env) (domain.Decision, error) {
	switch c := cmd.(type) {
	case domain.Interrupted:
		return g.interrupt(env.Now), nil
	case match.Rematch:
		return g.rematch(Rematch{Plan: c.Plan}, env)
	case Rematch:
		return g.rematch(c, env)
	}
	events, err := g.decide(cmd, env)
	if err != nil {
		return domain.Decision{}, err
	}
	return domain.Emit(g.table.withConsequences(events...)...), nil
}

// lacksTurn reports whether a command has no turn, although its retry could not be told from a second command without one.
func lacksTurn(cmd domain.Command) bool {
	switch c := cmd.(type) {
	case Skip:
		return c.Turn == 0
	case OpenVote:
		return c.Turn == 0
	case CloseVote:
		return c.Turn == 0
	case CallVote:
		return c.Turn == 0
	case Redeal:
		return c.Turn == 0 && c.Words == nil // A retry with words is known by them.
	}
	return false
}

func (g *Game) decide(cmd domain.Command, env domain.Env) ([]domain.Event, error) {
	switch c := cmd.(type) {
	case Retriable:
		// A stranger, or anyone before the first turn, gets the command's own refusal, which is of more use.
		if lacksTurn(c.Move) && g.Started() && g.Identify(env.By).Known() {
			return nil, domain.BadField("turn", "api.turnMissing")
		}
		return g.decide(c.Move, env)
	case Create:
		return g.create(c, env)
	case CreateOnePhone:
		return g.createOnePhone(c, env)
	case AddPlayer:
		return g.addPlayer(c, env)
	case Look:
		return g.look(c, env)
	case Pass:
		return g.pass(c, env)
	case CallVote:
		return g.callVote(c, env)
	case OpenVote:
		return g.openVote(c, env)
	case Guess:
		return g.makeGuess(c, env)
	case match.Here:
		return g.comeBack(c, env)
	case Configure:
		return g.configure(c, env)
	case match.Start:
		return g.start(env)
	case Clue:
		return g.clue(c, env)
	case Vote:
		return g.vote(c, env)
	case Suspect:
		return g.suspect(c, env)
	case AcceptGuess:
		return g.acceptGuess(env)
	case EndEvening:
		return g.endEvening(env)
	case Skip:
		return g.skip(c, env)
	case CloseVote:
		return g.closeVote(c, env)
	case Strike:
		return g.strike(c, env)
	case Redeal:
		return g.redeal(c, env)
	case match.Resume:
		return g.resume(env)
	case room.Join, room.Recover:
		return g.takeSeat(cmd, env)
	case room.Restore:
		_, err := g.Room.AsModerator(env.By)
		seatsTheJudge := g.settings.Judge && c.Player != "" && c.Player == g.hostPlayer
		if err == nil && seatsTheJudge {
			return nil, domain.Refuse(domain.Conflict, "refusal.judgeCannotBeRestored")
		}
	case room.FillWithBots:
		if g.settings.OnePhone && g.Identify(env.By).Runs() {
			return nil, errPhoneBots
		}
	case room.RotateToken:
		if err := g.checkRotation(g.Identify(env.By)); err != nil {
			return nil, err
		}
	}
	decision, err := g.Match.Decide(cmd, env)
	if err != nil {
		return nil, err
	}
	return decision.Events, nil
}

// checkRotation keeps the admin from taking a token that shows words.
func (g *Game) checkRotation(who match.Who) error {
	switch {
	case !who.Admin || who.Host || g.Ending() != "":
		return nil
	case g.settings.Judge:
		return domain.Refuse(domain.Forbidden, "refusal.judgeTokenShowsWords")
	case g.settings.OnePhone:
		return domain.Refuse(domain.Forbidden, "refusal.phoneTokenShowsWords")
	}
	return nil
}

func (g *Game) create(c Create, env domain.Env) ([]domain.Event, error) {
	events, err := g.Create(c.Setup, env)
	if err != nil {
		return nil, err
	}
	chosen, err := g.changeChoices(c.Choices, room.ByHost)
	if err != nil {
		return nil, err
	}
	return append(events, chosen...), nil
}

// takeSeat answers a join or a recovery, and notes a seat that the host takes.
func (g *Game) takeSeat(cmd domain.Command, env domain.Env) ([]domain.Event, error) {
	decision, err := g.Match.Decide(cmd, env)
	if err != nil {
		return nil, err
	}
	if !g.Identify(env.By).Host {
		return decision.Events, nil
	}
	if g.settings.Judge {
		return nil, domain.Refuse(domain.Forbidden, "refusal.judgeCannotSit")
	}
	events := decision.Events
	for _, event := range decision.Events {
		if player := arrivalOf(event); player != "" && !seated(g.Seat(g.hostPlayer)) {
			events = append(events, &HostSeated{Player: player})
		}
	}
	return events, nil
}

// arrivalOf is the player whom an event brings in by a link, or "".
func arrivalOf(event domain.Event) string {
	switch e := event.(type) {
	case *room.PlayerJoined:
		return e.Player
	case *room.PlayerRejoined:
		return e.Player
	case *room.SeatMoved:
		if e.Tapped {
			return e.Player
		}
	}
	return ""
}
