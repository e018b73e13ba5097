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
)

const (
	maxLogoUpload = 12 << 20
	// How many logos one address may upload at once, and how soon one more.
	logoBurst = 30
	logoEvery = 10 * time.Second
	// logoCaching is short enough for an erased logo to leave caches within the hour.
	logoCaching = "public, max-age=3600, immutable"
)

func (s *Lobby) logoRoutes() []web.Route {
	receiver := upload.NewReceiver(s.Site, upload.Rules{
		Burst:   logoBurst,
		Every:   logoEvery,
		TooFast: domain.SlowDown(logoEvery, "refusal.logoRate"),
		Packed:  true,
		Read:    readLogo,
	})
	replace := func(c echo.Context) (lookReply, error) { return s.replaceLogo(c, receiver) }
	remove := func(c echo.Context) (lookReply, error) { return s.changeLook(c, room.SetLogo{}) }
	pictures := []web.Content{{Media: "image/png"}, {Media: "image/jpeg"}, {Media: "image/webp"}}
	return []web.Route{
		{
			Pattern: "POST " + MatchPath + "/logo",
			Access:  web.Host | web.Admin,
			Summary: "Replaces the logo",
			Description: "The body is the file, or a multipart form with it: at most 12 MiB, 8,192 pixels on a side and 17 million in all (8 in CMYK). " +
				"It is shrunk to fit 600 by 240 pixels and encoded again.",
			Params:  web.RoomID,
			Guard:   s.guardHost,
			Handler: web.Read(replace).Takes(pictures...),
		},
		{
			Pattern: "POST " + MatchPath + "/logo/remove",
			Access:  web.Host | web.Admin,
			Summary: "Takes the logo away",
			Params:  web.RoomID,
			Handler: web.Read(remove),
		},
		{
			Pattern: "GET /logo/:id/:logo",
			Access:  web.Anyone,
			Handler: web.Raw(s.showLogo),
		},
	}
}

func (s *Lobby) showLogo(c echo.Context) error {
	picture, err := readBase(s, c, Ref(c), func(m *match.Match, _ time.Time) ([]byte, error) {
		id := c.Param("logo")
		if m.Erased() {
			id = "" // The room may go on, but this match shows nothing of it.
		}
		return m.Room.Logo(id)
	})
	if err != nil {
		return err
	}
	c.Response().Header().Set("Cache-Control", logoCaching)
	return c.Blob(http.StatusOK, http.DetectContentType(picture), picture)
}

func readLogo(c echo.Context) ([]byte, error) {
	file, err := upload.ReadFile(c, maxLogoUpload)
	switch {
	case domain.CodeOf(err) == domain.TooLarge:
		return nil, domain.Refuse(domain.TooLarge, "refusal.logoTooLarge", "Most", maxLogoUpload>>20)
	case err != nil:
		return nil, logo.ErrNotAPicture
	}
	return file, nil
}

func (s *Lobby) replaceLogo(c echo.Context, receiver *upload.Receiver) (lookReply, error) {
	setLogo, err := upload.Receive(receiver, c, logo.Encode)
	if err != nil {
		return lookReply{}, err
	}
	reply, err := s.changeLook(c, setLogo)
	receiver.RefundIfBusy(c, err)
	return reply, err
}
