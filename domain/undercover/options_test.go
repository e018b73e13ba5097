package undercover

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
	"parlor/domain/undercover/words"
)

var withWhite = Choices{Settings: Settings{MrWhite: true, TurnSeconds: 30}, Words: &Words{Normal: "Café crème", Undercover: "tea"}}

// onePhone is a dealt game in which nobody has seen their word.
func onePhone(t *testing.T, seed uint64, players int, settings Settings) *party {
	t.Helper()
	r := blankParty(t, seed)
	create := CreateOnePhone{Create: Create{Setup: setup, Choices: Choices{Settings: settings}}}
	for i := range players {
		create.Names = append(create.Names, fmt.Sprint("P", i))
	}
	r.do(host, create)
	return r
}

// passRound hands the phone to each player in turn, and returns their cards.
func (r *party) passRound() map[string]Card {
	r.Helper()
	cards := map[string]Card{}
	for id := r.view(public).PassTo; id != ""; id = r.view(public).PassTo {
		r.do(host, Look{Player: id})
		cards[id] = r.game.Card(host, id)
		r.do(host, Pass{Player: id})
	}
	return cards
}

// everyOption returns logs that hold the events of Mr. White, one phone, categories, absences, suspects and the podium.
func everyOption(t *testing.T) [][]matchtest.Record {
	phone := onePhone(t, 1, 5, Settings{MrWhite: true, Categories: Categories{"Drinks"}})
	phone.passRound()
	phone.do(host, CallVote{Player: phone.living(White)[0]})
	phone.do(host, Guess{Text: "nonsense"})

	r := started(t, 5, withWhite)
	r.voteOut(r.living(White)[0])
	r.do(host, Skip{})
	away := r.view(public).Speaker
	r.do(host, Skip{})
	r.describe()
	r.do(host, CloseVote{})
	r.do(host, match.Cancel{})
	r.do(host, Rematch{WithoutAway: true})
	r.do(r.tokens[away], match.Here{})

	evening := whiteGuessedWrong(t)
	evening.describe()
	evening.do(evening.tokens[evening.game.guess.PlayerID], Suspect{Target: evening.living(Undercover)[0]})
	evening.finish()
	evening.do(host, AcceptGuess{})
	evening.do(host, EndEvening{})
	return [][]matchtest.Record{phone.Log, r.Log, evening.Log}
}

func TestAuditCatchesTamperingWithOptions(t *testing.T) {
	logs := everyOption(t)
	for _, c := range []struct {
		log             int
		event, old, new string
	}{
		{0, "DealOpened", `"white":true,`, ``},
		{0, "WordDealt", `"white"`, `"normal"`},
		{0, "WordShown", `"}`, `","again":true}`},
		{0, "PhonePassed", `"player":"`, `"player":"X`},
		{0, "CluesEnded", `"turn":`, `"turn":9`},
		{0, "VoteCalled", `"out":"`, `"out":"X`},
		{0, "GuessAsked", `"player":"`, `"player":"X`},
		{0, "GuessMade", `"}`, `","right":true}`},
		{1, "GuessMissed", `,"by":"host"`, ``},
		{1, "PlayersLeftOut", `["`, `["X`},
		{1, "PlayerReturned", `"player":"`, `"player":"X`},
		{2, "SuspectNamed", `"player":"`, `"player":"X`},
		{2, "SuspectNamed", `"target":"`, `"target":"X`},
		{2, "GuessAccepted", `"points":3`, `"points":9`},
	} {
		log := slices.Clone(logs[c.log])
		i := slices.IndexFunc(log, func(s matchtest.Record) bool { return s.Type == c.event && strings.Contains(s.Data, c.old) })
		log[i].Data = strings.Replace(log[i].Data, c.old, c.new, 1)
		if _, err := blankParty(t, 1).Refold(log); err == nil {
			t.Errorf("the audit accepts %s with %s for %s", c.event, c.new, c.old)
		}
	}
}

func TestMrWhiteNeedsRoomAndIsNeverFirst(t *testing.T) {
	newParty(t, 1, 4, withWhite).refuses(host, match.Start{}, domain.Conflict, "at least 5 players")
	newParty(t, 1, 6, Choices{Settings: Settings{MrWhite: true, Undercovers: 2}}).refuses(host, match.Start{}, domain.Conflict, "at least 7 players")
	places := make([]int, 5)
	for seed := range uint64(200) {
		r := newParty(t, seed, 5, withWhite)
		r.do(host, match.Start{})
		places[slices.Index(r.view(public).Order, r.living(White)[0])]++
	}
	if places[0] != 0 || slices.Min(places[1:]) < 30 {
		t.Errorf("Mr. White's places in 200 deals: %v", places)
	}
}

func TestMrWhitesGuess(t *testing.T) {
	for name, c := range map[string]struct {
		act  func(r *party, white string)
		want GuessResult
	}{
		"as typed on a phone": {func(r *party, id string) { r.do(r.tokens[id], Guess{Text: " CAFE  cremes"}) }, Right},
		"a part of the word":  {func(r *party, id string) { r.do(r.tokens[id], Guess{Text: "café"}) }, Wrong},
		"a list of words":     {func(r *party, id string) { r.do(r.tokens[id], Guess{Text: "milk, café crème"}) }, Wrong},
		"the other word":      {func(r *party, id string) { r.do(r.tokens[id], Guess{Text: "tea"}) }, Wrong},
		"skipped":             {func(r *party, _ string) { r.do(host, Skip{}) }, Missed},
		"late":                {func(r *party, _ string) { r.Wait(30 * time.Second) }, Missed},
		"removed":             {func(r *party, id string) { r.do(host, room.Remove{Player: id}) }, Missed},
	} {
		t.Run(name, func(t *testing.T) {
			r := started(t, 6, withWhite)
			white := r.living(White)[0]
			equal(r, "his card", *r.view(r.tokens[white]).You, You{PlayerID: white, Name: r.seat(white).Name, Status: Alive, White: true})
			r.refuses(r.tokens[white], Guess{Text: "early"}, domain.Conflict, "one guess")
			r.do(r.tokens[r.view(public).Speaker], Clue{Round: 1, Text: "qq"})
			for r.view(public).Speaker != white {
				r.do(host, Skip{})
			}
			r.do(r.tokens[white], Clue{Round: 1, Text: "café crème or tea"})
			r.voteOut(white)
			v := r.view(public)
			equal(r, "meanwhile", []any{v.Phase, v.Rounds[0].Out, r.seat(white).Role, v.Words}, []any{PhaseGuessing, white, White, (*Words)(nil)})
			r.refuses(r.tokens[r.living(Normal)[0]], Guess{Text: "x"}, domain.Forbidden, "only Mr. White")
			c.act(r, white)
			v = r.view(public)
			equal(r, "result", v.Guess.Result, c.want)
			if c.want == Right {
				equal(r, "the end", []any{v.Winner, r.seat(white).Score, r.game.finish.Winners}, []any{White, 3, []string{white}})
			} else {
				equal(r, "going on", []any{v.Phase, v.Round, v.Guess.Text}, []any{PhaseDescribing, 2, ""})
				if _, err := r.try(r.tokens[white], Guess{Text: "café crème"}); err == nil {
					t.Error("he gets a second guess")
				}
			}
			r.do(host, room.ErasePerson{Player: white})
			r.replaysAlike()
		})
	}
}

func TestABotGuessesToo(t *testing.T) {
	r := newParty(t, 1, 0, withWhite)
	r.do(host, room.FillWithBots{Count: 9})
	guessed := false
	for range 10 {
		r.do(host, match.Start{})
		r.Wait(time.Hour)
		v := r.view(public)
		equal(r, "phase", v.Phase, match.PhaseFinished)
		guessed = guessed || v.Guess != nil && v.Guess.Result == Wrong
		r.do(host, Rematch{Words: coffee, Lobby: true})
	}
	equal(r, "a bot has guessed", guessed, true)
}

// model states the endings again, from counts alone.
type model struct {
	alive map[Role]int
	empty int
}

func (m *model) after(out Role, guessedRight bool) (Outcome, []Role) {
	m.empty++
	if out != "" {
		m.empty = 0
		m.alive[out]--
	}
	hidden := m.alive[Undercover] + m.alive[White]
	switch {
	case guessedRight:
		return WhiteGuessed, []Role{White}
	case m.empty == 3:
		return Stalemate, nil
	case hidden == 0:
		return NoUndercoverLeft, []Role{Normal}
	case out != "" && hidden+m.alive[Normal] <= 3:
		return FinalThree, []Role{Undercover, White}
	case m.alive[Normal] == 0:
		return NoNormalLeft, []Role{Undercover, White}
	}
	return "", nil
}

func TestEveryEndingFollowsTheModel(t *testing.T) {
	outcomes := map[Outcome]int{}
	for seed := range uint64(300) {
		players := 3 + int(seed%10)
		settings := Settings{MrWhite: players >= 5 && seed%3 > 0}
		if players >= 9 && seed%4 == 0 {
			settings.Undercovers = Count(players-3) / 2
		}
		r := onePhone(t, seed, players, settings)
		// The roles come from the cards, as the players could work them out.
		cards := r.passRound()
		holders := map[Card]int{}
		for _, card := range cards {
			holders[card]++
		}
		roles := map[string]Role{}
		m := model{alive: map[Role]int{}}
		for id, card := range cards {
			roles[id] = Undercover
			switch {
			case card.White:
				roles[id] = White
			case 2*holders[card] > players:
				roles[id] = Normal
			}
			m.alive[roles[id]]++
		}
		var outcome Outcome
		var winners []Role
		removed := map[string]bool{}
		for outcome == "" {
			v := r.view(public)
			equal(r, fmt.Sprint("seed ", seed, ": phase"), v.Phase, PhaseDescribing)
			suspects := v.Candidates
			if seed%8 == 0 { // A table that suspects only the innocent.
				suspects = filter(suspects, func(id string) bool { return roles[id] == Normal })
			}
			out := suspects[r.Rand.IntN(len(suspects))]
			right := false
			switch n := r.Rand.IntN(10); {
			case n < 3:
				out = ""
				r.do(host, CallVote{Turn: v.Turn, Nobody: true})
			case n == 3:
				r.do(host, room.Remove{Player: out})
				removed[out] = true
			default:
				r.do(host, CallVote{Turn: v.Turn, Player: out})
				r.repeats(host, CallVote{Turn: v.Turn, Player: out})
				right = roles[out] == White && n%2 == 0
				if roles[out] == White {
					r.do(host, Guess{Text: map[bool]string{true: r.game.words().Normal, false: "nonsense"}[right]})
				}
			}
			empty := m.empty
			outcome, winners = m.after(roles[out], right)
			if removed[out] {
				m.empty = empty // A removal is not a round.
			}
		}
		v := r.view(public)
		equal(r, fmt.Sprint("seed ", seed, ": outcome"), v.Outcome, outcome)
		for _, seat := range v.Seats {
			points := 0
			if slices.Contains(winners, roles[seat.PlayerID]) && !removed[seat.PlayerID] {
				points = map[Role]int{Normal: 1, Undercover: 3, White: 3}[winners[0]]
			}
			equal(r, fmt.Sprint("seed ", seed, ": role and score"), []any{seat.Role, seat.Score}, []any{roles[seat.PlayerID], points})
		}
		outcomes[outcome]++
	}
	if len(outcomes) != 5 {
		t.Errorf("some ending never came: %v", outcomes)
	}
}

func TestOnePhoneGoesRound(t *testing.T) {
	r := onePhone(t, 1, 3, Settings{TurnSeconds: 5})
	seats := r.view(public).Seats
	first := seats[0].PlayerID
	second := seats[1].PlayerID
	r.refuses(host, CallVote{Player: first}, domain.Conflict, "everyone must see")
	r.refuses(host, Pass{Player: first}, domain.Conflict, "not seen")
	r.refuses(admin, Look{Player: first}, domain.Forbidden, "host's phone")
	r.refuses(admin, room.RotateToken{HostKey: "other"}, domain.Forbidden, "shows the words")
	r.do(host, Look{Player: first})
	r.repeats(host, Look{Player: first})
	r.refuses(host, Look{Player: second}, domain.Conflict, "another player has the phone")
	equal(r, "other cards", []Card{r.game.Card(admin, first), r.game.Card(host, second)}, []Card{{}, {}})
	r.passRound()
	r.do(host, Look{Player: second})
	equal(r, "next after a second look", r.view(public).PassNext, "")
	equal(r, "looked again", []any{r.view(public).PassTo, r.seat(first).LookedAgain, r.seat(second).LookedAgain}, []any{second, 0, 1})
	r.passRound()
	r.Wait(time.Hour)
	equal(r, "no timer runs", r.view(public).Turn, 1)
	r.refuses(host, CallVote{}, domain.Invalid, "must name who is out")
	r.replaysAlike()

	r.do(host, CallVote{Player: first})
	r.do(host, Rematch{Lobby: true})
	r.refuses(host, room.FillWithBots{Count: 1}, domain.Conflict, "bots cannot")
	r.do(host, AddPlayer{Name: "Dee"})
	r.refuses(host, AddPlayer{Name: " dee "}, domain.Conflict, "“dee” has a seat already")
	r.do(host, match.Start{})
	equal(r, "cards in the rematch", len(r.passRound()), 4)
}

func TestTheOtherWordIsAWrongGuessHoweverAlike(t *testing.T) {
	r := started(t, 5, Choices{Settings: Settings{MrWhite: true}, Words: &Words{Normal: "glass", Undercover: "glasses"}})
	white := r.living(White)[0]
	r.voteOut(white)
	r.do(r.tokens[white], Guess{Text: "Glasses"})
	equal(r, "result", r.view(public).Guess.Result, Wrong)
}

func TestAnyoneOpensTheVoteOfASpokenGame(t *testing.T) {
	typed := started(t, 3, Choices{})
	typed.refuses(host, OpenVote{Turn: 1}, domain.Conflict, "typed")
	r := started(t, 5, Choices{Settings: Settings{Spoken: true}})
	r.refuses(r.tokens[r.join(public)], OpenVote{Turn: 1}, domain.Forbidden, "after the deal")
	r.do(r.tokens[r.view(public).Speaker], Clue{Round: 1})
	r.do(r.tokens[r.ids[0]], OpenVote{Turn: 1})
	r.repeats(r.tokens[r.ids[1]], OpenVote{Turn: 2})
	equal(r, "phase", r.view(public).Phase, PhaseVoting)
	r.voteOut(r.living(Normal)[0])
	r.repeats(r.tokens[r.ids[1]], OpenVote{Turn: 1})
}

func TestCategoriesAreDealtFirst(t *testing.T) {
	own, err := NewDeck([]words.Pair{{A: "a", B: "b", Category: "Ours"}, {A: "c", B: "d"}, {A: "e", B: "f", Category: "Ours"}, {A: "g", B: "h"}})
	if err != nil {
		t.Fatal(err)
	}
	r := newParty(t, 1, 3, Choices{Settings: Settings{Categories: Categories{"food", " Drinks", "Food"}}})
	equal(r, "categories", r.view(public).Settings.Categories, Categories{"Drinks", "Food"})
	r.refuses(host, Configure{Patch: Patch(`{"categories": ["Planets"]}`)}, domain.Invalid, "Planets")
	r.do(host, Configure{Deck: own})
	equal(r, "another deck's categories", r.view(public).Settings.Categories, nil)

	r.do(host, Configure{Patch: Patch(`{"deck": "english"}`)})
	equal(r, "the list that is not in use", []int{r.view(host).OwnDeck, r.view(host).HostDeck, r.view(public).OwnDeck}, []int{4, 0, 0})
	r.do(host, Configure{Patch: Patch(`{"deck": "custom", "categories": ["ours"]}`)})
	r.do(host, match.Start{})
	var ours []bool
	for range 4 {
		ours = append(ours, strings.ContainsAny(r.game.words().Normal, "abef"))
		r.finish()
		r.do(host, match.Rematch{})
	}
	equal(r, "from the category", ours, []bool{true, true, false, false})
	r.finish()
	r.do(host, room.EraseMatches{})
	r.replaysAlike()
	equal(r, "the name is matchtest.Record", strings.Contains(matchtest.Encode(r.Log), "Ours"), false)
}

func TestAnAbsentPlayerCostsTwoMinutesOnce(t *testing.T) {
	r := started(t, 5, Choices{})
	order := r.view(public).Order
	absent := order[0]
	friend := r.tokens[order[1]]
	r.Wait(IdleLimit)
	r.do(friend, Skip{})
	equal(r, "the wait for someone present", r.view(public).IdleAt, r.Now.Add(IdleLimit))
	r.describe()
	for _, id := range order[1:] {
		r.vote(id, absent)
	}
	r.refuses(friend, CloseVote{}, domain.Forbidden, "ten seconds")
	r.Wait(AwayLimit)
	r.do(friend, CloseVote{})
	r.do(host, match.Cancel{})

	for range 2 {
		r.do(host, Rematch{WithoutAway: true})
		v := r.view(r.tokens[absent])
		equal(r, "left out", []any{len(v.Order), v.You.Status, v.Waiting[0].Away}, []any{4, Waiting, true})
		r.finish()
	}
	r.replaysAlike()
	r.do(r.tokens[absent], match.Here{})
	r.do(friend, Rematch{WithoutAway: true})
	equal(r, "back in", len(r.view(public).Order), 5)
}

func TestAPlayersRematchWaitsForAJudge(t *testing.T) {
	r := started(t, 3, Choices{Settings: Settings{Judge: true}})
	r.finish()
	r.do(r.tokens[r.ids[0]], Rematch{AwaitJudge: true})
	equal(r, "phase", r.view(public).Phase, match.PhaseLobby)
}

func TestAJudgesOldSeatIsNotRestored(t *testing.T) {
	r := newParty(t, 1, 0, Choices{})
	seat := r.join(host)
	r.do(host, room.Remove{Player: seat})
	r.do(host, Configure{Words: coffee})
	r.refuses(host, room.Restore{Player: seat}, domain.Conflict, "a judge does not play")
	r.do(host, Configure{Patch: Patch(`{"judge": false}`)})
	r.do(host, room.Restore{Player: seat})
	equal(r, "the host's seat", r.seat(seat).Host, true)
	r.join(public)
	r.join(public)
	r.do(host, match.Start{})
	equal(r, "seats", len(r.view(public).Seats), 3)
}
