package lobby

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
)

// trialCookie and a game's kind name the seat of a browser's latest trial. It is read as any seat's
// cookie, but takes none of their places, so that trying never costs a real seat.
const trialCookie = seatCookie + "try_"

func trialPath(game *Game) string { return "/try/" + game.Kind }

func (s *Lobby) trialRoutes() []web.Route {
	var routes []web.Route
	for _, game := range s.games {
		if game.Trial != nil {
			try := func(c echo.Context) error { return s.try(c, game) }
			routes = append(routes, web.Route{Pattern: "POST " + trialPath(game), Access: web.Anyone, Handler: web.Raw(try)})
		}
	}
	return routes
}

// try sends a browser to its seat among bots. A second press returns to a trial
// that is still on, unless the form names that one as the trial to leave.
func (s *Lobby) try(c echo.Context, game *Game) error {
	if s.HostingKey != "" {
		return domain.Refuse(domain.NotFound, "api.noTrial")
	}
	form, err := web.ReadForm(c)
	if err != nil {
		return err
	}
	if id := s.runningTrial(c, game); id != "" && id != form.Get("again") {
		return c.Redirect(http.StatusSeeOther, "/play/"+id)
	}
	seat, err := throttleCreation(s.Matches, c, func() (seatReply, error) { return s.openTrial(c, game, form) })
	if err != nil {
		return err
	}
	s.SetCookie(c, trialCookie+game.Kind, seat.Token)
	return c.Redirect(http.StatusSeeOther, "/play/"+seat.MatchID)
}

// runningTrial is the id of a trial in which the browser has a seat, or "".
func (s *Lobby) runningTrial(c echo.Context, game *Game) string {
	cookie, err := c.Cookie(trialCookie + game.Kind)
	if err != nil {
		return ""
	}
	running := func(played match.Game, _ time.Time) (string, error) {
		m := played.Base()
		if _, err := m.AsPlayer(domain.Holder(cookie.Value)); err != nil {
			return "", err
		}
		if err := m.CheckNotOver(); err != nil {
			return "", err
		}
		return m.ID, nil
	}
	id, err := engine.Read(web.Context(c), s.Engine, engine.Latest(roomOf(cookie.Value)), running)
	if err != nil {
		return "" // Whatever is wrong with the old trial, a new one is the answer.
	}
	return id
}

// openTrial creates the room, the match and every seat in one commit. Nobody is given the host's token.
func (s *Lobby) openTrial(c echo.Context, game *Game, form url.Values) (seatReply, error) {
	key, err := formKey(c, form, "try")
	if err != nil {
		return seatReply{}, err
	}
	id := s.newMatchID()
	hostToken := rand.Text()
	token := drawToken()
	cmd, _, err := game.Trial().Command(match.Setup{
		Name: web.Say(c, "try.name"),
		Room: room.Setup{
			HostKey:  domain.KeyOf(hostToken),
			Language: web.Language(c).Tag,
			Trial:    &room.Trial{Visitor: seatKeys(token.in(id)), Bots: game.TrialBots},
		},
	})
	if err != nil {
		return seatReply{}, err
	}
	listed, err := s.Listed.Named(game.Kind)
	if err != nil {
		return seatReply{}, err
	}
	creator := domain.Holder(hostToken)
	creator.Address = s.QuotaAddress(c)
	creation := engine.Request{To: engine.OrNew(listed.Kind, id), Command: cmd, By: creator, IdempotencyKey: key}
	return engine.Send(web.Context(c), s.Engine, creation, answerSeat(token, ""))
}
