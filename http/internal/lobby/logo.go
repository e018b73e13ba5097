package lobby

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/http/internal/upload"
	"parlor/http/internal/upload/logo"
	"parlor/http/internal/web"
	"parlor/projections/admission"
)

const (
	maxLogoUpload = 12 << 20
	// How many logos one address may upload at once, and how soon one more.
	logoBurst = 30
	logoEvery = 10 * time.Second
	// One upload at a time takes the memory that its pixels need, and so many wait.
	maxLogosWaiting = 4
	// logoCaching is short enough for an erased logo to leave caches within the hour.
	logoCaching = "public, max-age=3600, immutable"
)

type logoUploads struct {
	*Lobby
	rate     *web.Throttle
	decoding *admission.Queue
}

func (s *Lobby) logoRoutes() []web.Route {
	busy := domain.Refuse(domain.Unavailable, "refusal.busy")
	uploads := logoUploads{s, web.NewThrottle(logoBurst, logoEvery), admission.New(admission.Limits{Running: 1, Waiting: maxLogosWaiting}, busy)}
	s.Echo.POST(MatchPath+"/logo", uploads.receive)
	s.Echo.POST(MatchPath+"/logo/remove", func(c echo.Context) error { return s.sendLook(c, room.SetLogo{}) })
	s.Echo.GET("/logo/:id/:logo", s.showLogo)
	return nil
}

func (s *Lobby) showLogo(c echo.Context) error {
	var picture []byte
	err := ReadGame(s, c, func(game match.Game, _ domain.Viewer) (err error) {
		id := c.Param("logo")
		if game.Base().Erased() {
			id = "" // The room may go on, but this match shows nothing of it.
		}
		picture, err = game.Base().Room.Logo(id)
		return err
	})
	if err != nil {
		return err
	}
	c.Response().Header().Set("Cache-Control", logoCaching)
	return c.Blob(http.StatusOK, http.DetectContentType(picture), picture)
}

func (u logoUploads) receive(c echo.Context) (err error) {
	// Decoding is costly, so the sender is checked first.
	if err := u.requireHost(c, roomRef(c)); err != nil {
		return err
	}
	if !u.rate.Charge(u.Address(c), u.Engine.Now()) {
		return domain.SlowDown(logoEvery, "refusal.logoRate")
	}
	defer func() { u.rate.RefundIfBusy(u.Address(c), u.Engine.Now(), err) }()
	file, _, err := upload.ReadFile(c, maxLogoUpload)
	switch {
	case domain.CodeOf(err) == domain.TooLarge:
		return domain.Refuse(domain.TooLarge, "refusal.logoTooLarge", "Most", maxLogoUpload>>20)
	case err != nil:
		return logo.ErrNotAPicture
	}
	if err := u.decoding.Enter(web.Context(c)); err != nil {
		return err
	}
	defer u.decoding.Leave()
	picture, err := logo.Encode(file)
	if err != nil {
		return err
	}
	return u.sendLook(c, room.SetLogo{Picture: picture})
}

func (s *Lobby) sendLook(c echo.Context, cmd room.Command) error {
	reply, err := s.changeLook(c, cmd)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, reply)
}
