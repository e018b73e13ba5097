package lobby

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/oklog/ulid/v2"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
)

// MatchFields are the fields of POST /api/newMatch that every game has.
type MatchFields struct {
	Game       string `json:"game"`
	Name       string `json:"name"`
	Intro      string `json:"intro"`
	Language   string `json:"language"`
	CleanNames bool   `json:"cleanNames"`
	timeFields
}

// Shared implements Request.
func (f *MatchFields) Shared() *MatchFields { return f }

// Request is one game's body of POST /api/newMatch. It embeds MatchFields.
type Request interface {
	Shared() *MatchFields
	// Command returns the game's Create. Warnings that are not nil go into the reply.
	Command(match.Setup) (cmd domain.Command, warnings json.RawMessage, err error)
}

// FormRequest is a Request that has fields of its own in the main page's form.
type FormRequest interface {
	Request
	Fill(url.Values) error
}

// Created is the reply to POST /api/newMatch.
type Created struct {
	tokenReply
	JoinAll  string          `json:"joinAll"`
	ID       string          `json:"id"`
	Code     string          `json:"code"`
	Screen   string          `json:"screen"`
	Warnings json.RawMessage `json:"warnings,omitzero"`
}

func screenURL(base, id string, host room.Host) string {
	return base + "/screen/" + id + "?token=" + host.ScreenToken()
}

func (s *Lobby) newMatch(c echo.Context) error {
	body, err := web.ReadBody(c, web.MaxBodyBytes)
	if err != nil {
		return err
	}
	var peek struct {
		Game string `json:"game"`
	}
	_ = json.Unmarshal(web.TrimBody(body), &peek) // The game's own decoding explains a bad body.
	game, err := s.requested(peek.Game)
	if err != nil {
		return err
	}
	request := game.Request()
	if err := web.DecodeJSON(body, request); err != nil {
		return err
	}
	key, err := web.Once(c, domain.Holder(web.Bearer(c)), body)
	if err != nil {
		return err
	}
	reply, err := s.create(c, game.Kind, request, key)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, reply)
}

// requested finds the game that a request to create a match names.
func (s *Lobby) requested(name string) (*Game, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	var known []string
	for _, game := range s.games {
		if game.Kind == name || name == "" && game.Implied {
			return game, nil
		}
		known = append(known, strconv.Quote(game.Kind))
	}
	return nil, domain.BadField("game", "api.badGame", "Choices", strings.Join(known, " or "), "Text", domain.Quote(name))
}

var errTooManyGames = domain.SlowDown(creationEvery, "refusal.creationRate")

// CreateAsHost creates a match from a page, and makes the browser its host.
func (s *Lobby) CreateAsHost(c echo.Context, kind string, request Request, form url.Values) (Created, error) {
	key, err := formKey(c, form, "")
	if err != nil {
		return Created{}, err
	}
	fields := request.Shared()
	fields.CleanNames = true
	fields.Language = cmp.Or(fields.Language, web.Language(c).Tag)
	made, err := s.create(c, kind, request, key)
	if err == nil {
		s.setRoomCookie(c, hostCookie, made.Token)
	}
	return made, err
}

// formKey makes a second press of a form find what the first did in one step.
// It covers the fields too: going back and changing them makes a new game.
func formKey(c echo.Context, form url.Values, step string) (*engine.Once, error) {
	key := form.Get("key")
	if key != "" {
		key += string(domain.KeyOf(form.Encode())) + step
	}
	return web.OnceWith(c, key, domain.Viewer{}, nil)
}

func (s *Lobby) create(c echo.Context, kind string, request Request, key *engine.Once) (reply Created, err error) {
	game, err := s.Listed.Named(kind)
	if err != nil {
		return reply, err
	}
	if !s.MayHost(c) {
		return reply, domain.Refuse(domain.Unauthorized, "refusal.hostingTokenNeeded")
	}
	if !s.creations.Charge(s.Address(c), s.Engine.Now()) {
		return reply, errTooManyGames
	}
	defer func() { s.creations.RefundIfBusy(s.Address(c), s.Engine.Now(), err) }()
	fields := request.Shared()
	startingTime, err := parseStartingTime(fields.StartingTime, fields.TimeZone)
	if err != nil {
		return reply, err
	}
	base, id := s.Base(c), ulid.MustNew(ulid.Timestamp(s.Engine.Now()), rand.Reader).String()
	token := newRoomToken(id)
	cmd, warnings, err := request.Command(match.Setup{
		Room:         room.Setup{HostKey: domain.KeyOf(token), Language: fields.Language, CleanNames: fields.CleanNames},
		Name:         fields.Name,
		Intro:        fields.Intro,
		StartingTime: startingTime,
	})
	if err != nil {
		return reply, err
	}
	result := s.Engine.Do(web.Context(c), engine.Request{
		To: engine.OrNew(game.Kind, id), Command: cmd, By: domain.Holder(token), Once: key, Trusted: s.IsAdmin(c),
		Answer: func(created domain.Aggregate, _ []domain.Event) []byte {
			opened := baseOf(created).Room
			host, _ := opened.AsHost(domain.Holder(token)) // The room has just been given this token.
			joinAll := opened.JoinAll(room.Who{Host: true})
			return web.Encode(Created{
				tokenReply: tokenReply{Token: token, Control: controlURL(base, id, token)},
				JoinAll:    linkURL(base, id, joinAll.Secret),
				ID:         id,
				Code:       joinAll.Code,
				Screen:     screenURL(base, id, host),
				Warnings:   warnings,
			})
		},
	})
	if result.Err != nil {
		return reply, result.Err
	}
	err = json.Unmarshal(result.Reply, &reply)
	return reply, err
}
