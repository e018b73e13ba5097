package undercover

import (
	"cmp"
	"slices"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/domain/undercover/words"
)

func (g *Game) clue(c Clue, env domain.Env) ([]domain.Event, error) {
	seat, err := g.AsPlayer(env.By)
	if err != nil {
		return nil, err
	}
	text, err := domain.CleanLine("text", c.Text, MaxClueLength)
	if err != nil {
		return nil, err
	}
	t := &g.table
	hasThisClue := func(past turn) bool { return past.given && past.player == seat.ID && past.text == text }
	if g.repeats(c.Round, c.Turn, t.speaker == seat.ID, hasThisClue) {
		return nil, nil
	}
	if err := g.checkMove(seat.ID, describing, c.Round, c.Turn); err != nil {
		return nil, err
	}
	switch {
	case t.speaker != seat.ID:
		return nil, domain.Refuse(domain.Conflict, "refusal.notYourTurn")
	case text == "" && !g.settings.Spoken:
		return nil, domain.BadField("text", "refusal.clueEmpty")
	case g.usesOwnWord(seat.ID, text, env.By.Language):
		return nil, domain.NewRefusal(domain.Invalid, "text", "refusal.clueHasOwnWord")
	}
	return []domain.Event{&ClueGiven{
		Round:    t.round,
		Turn:     t.turn,
		Player:   seat.ID,
		Spoken:   text == "",
		Text:     text,
		Language: g.translationFor(env.By),
	}}, nil
}

// usesOwnWord is the one place where a clue is compared with a word. It is only ever
// the speaker's own, and none for Mr. White: a refusal would give another away.
func (g *Game) usesOwnWord(player, text, language string) bool {
	return slices.ContainsFunc(g.readingsIn(language), func(r reading) bool {
		return words.Uses(text, r.of(g.table.roles[player]), r.language)
	})
}

func (g *Game) openVote(c OpenVote, env domain.Env) ([]domain.Event, error) {
	actor, err := g.actor(env.By)
	if err != nil {
		return nil, err
	}
	named := g.turnAt(c.Turn)
	if named != nil && named.deal == g.table.deal && named.player != "" {
		if slices.ContainsFunc(g.turns[c.Turn:], func(later turn) bool { return later.ballot }) {
			return nil, nil // Several people press at once.
		}
		c.Turn = 0 // Any clue's turn since the last vote stands for the current one.
	}
	if err := cmp.Or(g.checkStep(describing, c.Turn), g.checkMayEndClues(actor)); err != nil {
		return nil, err
	}
	return []domain.Event{g.table.endClues(actor)}, nil
}

func (g *Game) checkMayEndClues(actor Actor) error {
	switch {
	case !g.settings.Spoken:
		return domain.Refuse(domain.Conflict, "refusal.cluesAreTyped")
	case actor.By == room.ByPlayer && !slices.Contains(g.table.order, actor.ByPlayer):
		return g.checkAlive(actor.ByPlayer)
	}
	return nil
}

// refuseOnOnePhone refuses the moves that one phone has no use for.
func (g *Game) refuseOnOnePhone() error {
	if g.settings.OnePhone {
		return errOnePhone
	}
	return nil
}

func (g *Game) vote(c Vote, env domain.Env) ([]domain.Event, error) {
	seat, err := g.AsPlayer(env.By)
	if err != nil {
		return nil, err
	}
	t := &g.table
	vote := VoteView{PlayerID: seat.ID, Target: c.Target}
	hasThisVote := func(past turn) bool { return slices.Contains(past.votes, vote) }
	if g.repeats(c.Round, c.Turn, t.step == voting, hasThisVote) {
		return nil, nil
	}
	if err := cmp.Or(g.checkMove(seat.ID, voting, c.Round, c.Turn), t.checkVote(seat.ID, c.Target)); err != nil {
		return nil, err
	}
	cast := &VoteCast{Round: t.round, Turn: t.turn, Player: seat.ID, Target: c.Target, Language: g.translationFor(env.By)}
	return []domain.Event{cast}, nil
}

func (t *table) checkVote(player, target string) error {
	switch {
	case target == player:
		return domain.BadField("target", "refusal.voteForSelf")
	case !slices.Contains(t.candidates(), target):
		return domain.BadField("target", "refusal.notACandidate")
	case t.votes[player] != "":
		return domain.Refuse(domain.Conflict, "refusal.alreadyVoted")
	}
	return nil
}

// repeats reports whether a move was made before, in the turn with this number. With the number 0
// that is the current turn if the move could be made now, and otherwise any turn of its round.
// made reports whether a turn has the move.
func (g *Game) repeats(round, number int, couldMoveNow bool, made func(turn) bool) bool {
	if number == 0 && couldMoveNow && round == g.table.round {
		number = g.table.turn
	}
	if number != 0 {
		named := g.turnAt(number)
		return named != nil && named.round == round && made(*named)
	}
	return slices.ContainsFunc(g.turns, func(past turn) bool {
		return past.deal == g.table.deal && past.round == round && made(past)
	})
}

func (g *Game) checkMove(player string, want step, round, number int) error {
	if round < 1 {
		return domain.BadField("round", "api.roundMissing")
	}
	if err := cmp.Or(g.CheckInPlay(), g.refuseOnOnePhone(), g.checkAlive(player)); err != nil {
		return err
	}
	if round != g.table.round {
		return domain.Refuse(domain.Conflict, "refusal.wrongRound", "Round", round, "Current", g.table.round)
	}
	return g.checkStep(want, number)
}

func (g *Game) checkAlive(player string) error {
	switch {
	case g.table.isAlive(player):
		return nil
	case slices.Contains(g.table.order, player):
		return domain.Refuse(domain.Forbidden, "refusal.youAreOut")
	case slices.Contains(g.leftOut, player):
		return domain.Refuse(domain.Forbidden, "refusal.awayAtDeal")
	}
	return domain.Refuse(domain.Forbidden, "refusal.joinedAfterDeal")
}

func (g *Game) checkTurn(number int) error {
	if number != 0 && number != g.table.turn {
		return domain.Refuse(domain.Conflict, "refusal.wrongTurn", "Number", number, "Current", g.table.turn)
	}
	return nil
}

// checkStep refuses unless play is waiting at this step of this turn.
func (g *Game) checkStep(want step, number int) error {
	if err := cmp.Or(g.CheckInPlay(), g.checkTurn(number)); err != nil {
		return err
	}
	switch {
	case g.Paused:
		return domain.Refuse(domain.Conflict, "refusal.paused")
	case g.table.step == want:
		return nil
	case want == guessing:
		return domain.Refuse(domain.Conflict, "refusal.notGuessTime")
	case g.table.step == guessing:
		return domain.Refuse(domain.Conflict, "refusal.awaitingGuess")
	case want == voting:
		return domain.Refuse(domain.Conflict, "refusal.voteNotOpen")
	}
	return domain.Refuse(domain.Conflict, "refusal.cluesOver")
}

func (g *Game) skip(c Skip, env domain.Env) ([]domain.Event, error) {
	actor, err := g.actor(env.By)
	if err != nil {
		return nil, err
	}
	named := g.turnAt(c.Turn)
	skippedClue := named != nil && named.skipped
	skippedGuess := c.Turn == g.guess.Turn && g.guess.Result == Missed
	if skippedClue || skippedGuess {
		return nil, nil
	}
	if err := cmp.Or(g.checkSkip(c.Turn), g.checkIntervention(actor, env.Now)); err != nil {
		return nil, err
	}
	return []domain.Event{g.table.skip(actor)}, nil
}

func (g *Game) checkSkip(number int) error {
	if g.table.step == guessing {
		return g.checkStep(guessing, number)
	}
	return cmp.Or(g.checkStep(describing, number), g.refuseOnOnePhone())
}

func (g *Game) closeVote(c CloseVote, env domain.Env) ([]domain.Event, error) {
	actor, err := g.actor(env.By)
	if err != nil {
		return nil, err
	}
	named := g.turnAt(c.Turn)
	if named != nil && named.closed != nil {
		return nil, nil
	}
	if err := cmp.Or(g.checkStep(voting, c.Turn), g.refuseOnOnePhone(), g.checkIntervention(actor, env.Now)); err != nil {
		return nil, err
	}
	return []domain.Event{g.table.closeBallot(actor)}, nil
}

func (g *Game) resume(env domain.Env) ([]domain.Event, error) {
	actor, err := g.starter(env.By)
	if err != nil {
		return nil, err
	}
	if err := g.CheckInPlay(); err != nil {
		return nil, err
	}
	if !g.Paused {
		return nil, nil
	}
	if err := g.checkIntervention(actor, env.Now); err != nil {
		return nil, err
	}
	return []domain.Event{&match.MatchResumed{By: actor.By}}, nil
}

func (g *Game) strike(c Strike, env domain.Env) ([]domain.Event, error) {
	host, err := g.Room.AsHost(env.By)
	if err != nil {
		return nil, err
	}
	number := cmp.Or(c.Turn, g.latestClue())
	named := g.turnAt(number)
	if named != nil && named.struck {
		return nil, nil
	}
	if err := g.CheckInPlay(); err != nil {
		return nil, err
	}
	struck, err := g.clueStruck(number, host.Role)
	if err != nil {
		return nil, err
	}
	return []domain.Event{struck}, nil
}

// latestClue is the last turn in which a clue was given, or 0.
func (g *Game) latestClue() int {
	for i, past := range slices.Backward(g.turns) {
		if past.given {
			return i + 1
		}
	}
	return 0
}

func (g *Game) clueStruck(number int, by room.Role) (*ClueStruck, error) {
	clue := g.turnAt(number)
	if clue == nil || !clue.given || clue.struck || clue.deal != g.table.deal {
		return nil, domain.Refuse(domain.Conflict, "refusal.noClueToStrike")
	}
	if g.strikes >= MaxStrikes {
		return nil, domain.Refuse(domain.Conflict, "refusal.tooManyStrikes", "Most", MaxStrikes)
	}
	again := clue.round == g.table.round && g.table.isAlive(clue.player) && g.table.step != guessing
	return &ClueStruck{Turn: number, Player: clue.player, Again: again, By: by}, nil
}
