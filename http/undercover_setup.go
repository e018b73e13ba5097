package http

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
	"parlor/eventstore/engine"
	"parlor/templates"
)

// settingsForm fills in the fields that the setup form and the lobby share.
type settingsForm struct {
	undercover.Settings
	// HostDeck is the size of the host's own deck, if it is in use.
	HostDeck int
}

// Decks lists the built-in decks.
func (settingsForm) Decks() []words.Deck { return words.Decks() }

// Counts lists the numbers of undercovers to choose from.
func (settingsForm) Counts() []int {
	counts := make([]int, undercover.MaxUndercovers)
	for i := range counts {
		counts[i] = i + 1
	}
	return counts
}

// Timers lists the usual lengths of a timer, and the present one.
func (settingsForm) Timers(present int) []int {
	seconds := []int{0, 15, 30, 45, 60, 90, 120, 180, present}
	slices.Sort(seconds)
	return slices.Compact(seconds)
}

// setupForm is the form that creates a game of Undercover, as it was last sent.
type setupForm struct {
	Settings       settingsForm
	Words          undercover.Words
	Name, HostName string
	Key            string
	MayHost        bool
	Refusal        *domain.Refusal
}

// undercoverSetup is the data of a blank "undercover-setup" template.
func (s *Server) undercoverSetup(c echo.Context) setupForm {
	return setupForm{Key: rand.Text(), MayHost: s.mayHost(c)}
}

func (f setupForm) page(refusal *domain.Refusal) templates.Page {
	f.Refusal = refusal
	return templates.Page{
		Title: "Host Undercover", Body: templates.Part{Name: "undercover-new", Data: f},
		Styles: []string{"undercover.css"}, Scripts: []string{"undercover-host.js"},
	}
}

func (s *Server) showSetup(c echo.Context) error { return s.render(c, s.undercoverSetup(c).page(nil)) }

func (s *Server) createFromSetup(c echo.Context) error {
	form, err := readForm(c)
	if err != nil {
		return err
	}
	setup := s.undercoverSetup(c)
	var id string
	if err = setup.fill(form); err == nil {
		id, err = s.openRoom(c, setup, form)
	}
	if err != nil {
		return s.renderRefused(c, err, setup.page)
	}
	return c.Redirect(http.StatusSeeOther, "/control/"+id)
}

func (f *setupForm) fill(form url.Values) error {
	f.Name, f.HostName = form.Get("name"), form.Get("yourName")
	f.Words = undercover.Words{Normal: form.Get("normal"), Undercover: form.Get("undercover")}
	count, badCount := number("undercovers", strings.TrimPrefix(form.Get("undercovers"), "null"), 0)
	turn, badTurn := number("turnSeconds", form.Get("turnSeconds"), 0)
	vote, badVote := number("voteSeconds", form.Get("voteSeconds"), 0)
	f.Settings.Settings = undercover.Settings{
		Judge: form.Get("judge") == "true", Spoken: form.Get("spoken") == "true", Undercovers: count,
		TurnSeconds: turn, VoteSeconds: vote, Deck: form.Get("deck"), Difficulty: form.Get("difficulty"),
	}
	return cmp.Or(badCount, badTurn, badVote)
}

// openRoom creates the match, seats a playing host, and gives the browser both cookies.
func (s *Server) openRoom(c echo.Context, f setupForm, form url.Values) (id string, err error) {
	chosen := f.Settings.Settings
	request := &undercoverRequest{
		matchFields: matchFields{Name: cmp.Or(strings.TrimSpace(f.Name), "Game night")},
		settingsFields: settingsFields{
			Judge: &chosen.Judge, Spoken: &chosen.Spoken, Undercovers: undercoverCount{given: true, count: chosen.Undercovers},
			TurnSeconds: &chosen.TurnSeconds, VoteSeconds: &chosen.VoteSeconds, Deck: &chosen.Deck, Difficulty: &chosen.Difficulty,
		},
	}
	var name string
	if !chosen.Judge {
		if name, err = domain.CleanLine("yourName", f.HostName, domain.MaxNameLength); err != nil {
			return "", err
		}
	} else if strings.TrimSpace(f.Words.Normal+f.Words.Undercover) != "" {
		request.Words = &f.Words
	}
	// A second press finds the first one's match and seat, unless a field has changed.
	var createKey, seatKey *engine.Once
	if key := form.Get("key"); key != "" {
		key += string(domain.KeyOf(form.Encode()))
		if createKey, err = onceWith(c, key, domain.Viewer{}, nil); err != nil {
			return "", err
		}
		seatKey = engine.NewOnce(key+"seat", "the host's seat", nil)
	}
	made, err := s.createMatch(c, undercoverGame, request, createKey)
	if err != nil {
		return "", err
	}
	s.setRoomCookie(c, hostCookie, made.Token)
	if name != "" {
		s.seatHost(c, made, name, seatKey)
	}
	return made.ID, nil
}

// seatHost may fail in silence: the control page then offers the seat again.
func (s *Server) seatHost(c echo.Context, made newMatchReply, name string, key *engine.Once) {
	token := newRoomToken(made.ID)
	result := s.Engine.Do(contextOf(c), engine.Request{
		To: engine.ID(made.ID), Command: match.Join{Secret: made.Code, Name: name, Keys: seatKeys(token)},
		By: domain.Holder(made.Token), Once: key, Answer: answerSeat(token),
	})
	var seat seatReply
	if result.Err == nil && json.Unmarshal(result.Reply, &seat) == nil {
		s.setRoomCookie(c, seatCookie, seat.Token)
	}
}
