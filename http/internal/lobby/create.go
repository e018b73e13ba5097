package lobby

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/oklog/ulid/v2"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/http/internal/lobby/starttime"
	"parlor/http/internal/web"
)

// MatchFields are the fields of POST /api/newMatch that every game has.
type MatchFields struct {
	Game         string `json:"game" doc:"Without it, ducks"`
	Name         string `json:"name" jsonschema:"required,maxLength=100"`
	Intro        string `json:"intro" jsonschema:"maxLength=2000"`
	Language     string `json:"language" jsonschema:"maxLength=35" doc:"A BCP 47 tag; without it, en"`
	CleanNames   bool   `json:"cleanNames" doc:"Refuses names with offensive words"`
	OnePrizeEach bool   `json:"onePrizeEach" doc:"Prizes pass over whoever holds one of the room. The room keeps it."`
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

// FormRequest is a Request that has fields of its own in the hosting form.
type FormRequest interface {
	Request
	Fill(url.Values) error
}

// Created is the reply to POST /api/newMatch.
type Created struct {
	tokenReply
	JoinAll  string          `json:"joinAll" doc:"A link with unlimited uses"`
	ID       string          `json:"id"`
	Code     string          `json:"code" doc:"A short alias of joinAll"`
	Screen   string          `json:"screen" doc:"The projector page"`
	Warnings json.RawMessage `json:"warnings,omitzero" doc:"What may be wrong with a judge's words"`
}

func screenURL(base, id string, host room.Host) string {
	return base + "/screen/" + id + "?token=" + host.ScreenToken()
}

func (s *Lobby) newMatch(c echo.Context) (Created, error) {
	body, err := web.ReadBody(c, web.MaxBodyBytes)
	if err != nil {
		return Created{}, err
	}
	var peek struct {
		Game string `json:"game"`
	}
	_ = json.Unmarshal(web.TrimBody(body), &peek) // The game's own decoding explains a bad body.
	game, err := s.requested(peek.Game)
	if err != nil {
		return Created{}, err
	}
	request := game.Request()
	if err := web.DecodeJSON(body, request); err != nil {
		return Created{}, err
	}
	key, err := web.IdempotencyKey(c, domain.Holder(web.Bearer(c)), body)
	if err != nil {
		return Created{}, err
	}
	return s.create(c, game.Kind, request, key)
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
func (s *Matches) CreateAsHost(c echo.Context, kind string, request Request, form url.Values) (Created, error) {
	key, err := formKey(c, form, "")
	if err != nil {
		return Created{}, err
	}
	fields := request.Shared()
	fields.CleanNames = true
	fields.Language = cmp.Or(fields.Language, web.Language(c).Tag)
	made, err := s.create(c, kind, request, key)
	if err != nil {
		return Created{}, err
	}
	s.setRoomCookie(c, hostCookie, made.Token)
	return made, nil
}

// formKey makes a second press of a form find what the first did in one step.
// It covers the fields too: going back and changing them makes a new game.
func formKey(c echo.Context, form url.Values, step string) (*engine.IdempotencyKey, error) {
	key := form.Get("key")
	if key != "" {
		key += string(domain.KeyOf(form.Encode())) + step
	}
	return web.IdempotencyKeyFrom(c, key, domain.Viewer{}, nil)
}

// create opens a match for whoever may host, within their address's allowance.
func (s *Matches) create(c echo.Context, kind string, request Request, key *engine.IdempotencyKey) (Created, error) {
	if !s.MayHost(c) {
		return Created{}, domain.Refuse(domain.Unauthorized, "refusal.hostingTokenNeeded")
	}
	return throttleCreation(s, c, func() (Created, error) { return s.open(c, kind, request, key) })
}

// throttleCreation opens a match unless the address has opened too many.
func throttleCreation[T any](s *Matches, c echo.Context, open func() (T, error)) (T, error) {
	var none T
	if !s.creations.Charge(s.Address(c), s.Engine.Now()) {
		return none, errTooManyGames
	}
	made, err := open()
	if err != nil {
		s.creations.RefundIfBusy(s.Address(c), s.Engine.Now(), err)
		return none, err
	}
	return made, nil
}

func (s *Matches) newMatchID() string {
	return ulid.MustNew(ulid.Timestamp(s.Engine.Now()), rand.Reader).String()
}

func (s *Matches) open(c echo.Context, kind string, request Request, key *engine.IdempotencyKey) (Created, error) {
	game, err := s.Listed.Named(kind)
	if err != nil {
		return Created{}, err
	}
	fields := request.Shared()
	startingTime, err := starttime.Parse(fields.StartingTime, fields.TimeZone)
	if err != nil {
		return Created{}, err
	}
	base := s.Base(c)
	id := s.newMatchID()
	token := drawToken().in(id)
	trusted := s.IsAdmin(c)
	cmd, warnings, err := request.Command(match.Setup{
		Room: room.Setup{
			HostKey:      domain.KeyOf(token),
			Language:     fields.Language,
			CleanNames:   fields.CleanNames,
			OnePrizeEach: fields.OnePrizeEach,
			Trusted:      trusted,
		},
		Name:         fields.Name,
		Intro:        fields.Intro,
		StartingTime: startingTime,
	})
	if err != nil {
		return Created{}, err
	}
	creator := domain.Holder(token)
	creator.Address = s.QuotaAddress(c)
	creation := engine.Request{
		To:             engine.OrNew(game.Kind, id),
		Command:        cmd,
		By:             creator,
		IdempotencyKey: key,
		Trusted:        trusted,
	}
	return engine.Send(web.Context(c), s.Engine, creation, func(created match.Game, _ []domain.Event) Created {
		opened := created.Base().Room
		host, _ := opened.AsHost(creation.By) // The room has just been given this token.
		joinAll := opened.JoinAll(room.Who{Host: true})
		return Created{
			tokenReply: tokenReply{Token: token, Control: controlURL(base, id, token)},
			JoinAll:    linkURL(base, id, joinAll.Secret),
			ID:         id,
			Code:       joinAll.Code,
			Screen:     screenURL(base, id, host),
			Warnings:   warnings,
		}
	})
}
