package http

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/oklog/ulid/v2"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/undercover/words"
	"parlor/eventstore/engine"
)

// matchFields are the fields of POST /api/newMatch that every game has.
type matchFields struct {
	Game  string `json:"game"`
	Name  string `json:"name"`
	Intro string `json:"intro"`
	timeFields
}

func (f *matchFields) shared() *matchFields { return f }

// matchRequest is one game's body of POST /api/newMatch. It embeds matchFields.
type matchRequest interface {
	shared() *matchFields
	// command returns the game's Create. Warnings that are not nil go into the reply.
	command(match.Setup) (domain.Command, []words.Warning, error)
}

type newMatchReply struct {
	tokenReply
	JoinAll  string          `json:"joinAll"`
	ID       string          `json:"id"`
	Code     string          `json:"code"`
	Screen   string          `json:"screen"`
	Warnings []words.Warning `json:"warnings,omitzero"`
}

func screenURL(base string, m *match.Match) string {
	return base + "/screen/" + m.ID + "?token=" + m.ScreenToken()
}

func (s *Server) newMatch(c echo.Context) error {
	body, err := readBody(c, maxBodyBytes)
	if err != nil {
		return err
	}
	var peek struct {
		Game string `json:"game"`
	}
	_ = json.Unmarshal(trimBody(body), &peek) // The game's own decoding explains a bad body.
	game := matchGames[cmp.Or(strings.ToLower(strings.TrimSpace(peek.Game)), ducksGame.kind.Name)]
	if game == nil {
		return domain.BadField("game", `must be "ducks" or "undercover"`)
	}
	request := game.request()
	if err := decodeJSON(body, request); err != nil {
		return err
	}
	key, err := once(c, domain.Holder(bearer(c)), body)
	if err != nil {
		return err
	}
	reply, err := s.createMatch(c, game, request, key)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, reply)
}

var errTooManyGames = domain.SlowDown(creationEvery, "too many games were created from your address; wait a moment")

func (s *Server) createMatch(c echo.Context, game *matchGame, request matchRequest, key *engine.Once) (reply newMatchReply, _ error) {
	if !s.mayHost(c) {
		return reply, domain.Refuse(domain.Unauthorized, "creating a game on this server needs the operator's hosting token")
	}
	if !s.creations.charge(s.address(c), s.Engine.Now()) {
		return reply, errTooManyGames
	}
	fields := request.shared()
	startingTime, err := parseStartingTime(fields.StartingTime, fields.TimeZone)
	if err != nil {
		return reply, err
	}
	base, id := s.base(c), ulid.MustNew(ulid.Timestamp(s.Engine.Now()), rand.Reader).String()
	token := newRoomToken(id)
	cmd, warnings, err := request.command(match.Setup{
		Name: fields.Name, Intro: fields.Intro, StartingTime: startingTime, HostKey: domain.KeyOf(token),
	})
	if err != nil {
		return reply, err
	}
	result := s.Engine.Do(contextOf(c), engine.Request{
		To: engine.OrNew(game.kind, id), Command: cmd, By: domain.Holder(token), Once: key,
		Answer: func(created domain.Game, events []domain.Event) []byte {
			made := newMatchReply{
				tokenReply: tokenReply{Token: token, Control: controlURL(base, id, token)},
				ID:         id, Screen: screenURL(base, created.(match.Game).Base()), Warnings: warnings,
			}
			for _, event := range events {
				if link, ok := event.(*match.LinkMade); ok {
					made.JoinAll, made.Code = linkURL(base, id, link.Secret), link.Code
				}
			}
			return encode(made)
		},
	})
	if result.Err != nil {
		return reply, result.Err
	}
	err = json.Unmarshal(result.Reply, &reply)
	return reply, err
}
