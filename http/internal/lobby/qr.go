package lobby

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
	"rsc.io/qr"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/http/internal/web"
)

// qrScale is the side of one square in pixels, which makes a picture of over 1,000 for a slide.
const qrScale = 40

// ShortLink is the shortest way in. A QR code of it has few and large squares, which scan from the back of a hall.
func ShortLink(base, code string) string { return base + "/join/" + code }

func (s *Lobby) qrRoutes() []web.Route {
	return []web.Route{{
		Pattern:     "GET " + MatchPath + "/qr.png",
		Access:      web.Host | web.Admin,
		Summary:     "The QR code of the join code, for a slide",
		Description: "It holds for every match of the room, until the code is replaced.",
		Params:      web.RoomID,
		Handler:     web.Raw(s.downloadQR, web.File("image/png", "OK")),
	}}
}

func (s *Lobby) downloadQR(c echo.Context) error {
	viewer := s.Viewer(c)
	code, err := readBase(s, c, roomRef(c), func(m *match.Match, _ time.Time) (string, error) {
		if _, err := m.Room.AsHost(viewer); err != nil {
			return "", err
		}
		return m.Room.JoinAll(m.Room.Identify(viewer)).Code, nil
	})
	if err != nil {
		return err
	}
	if code == "" {
		return domain.Refuse(domain.Gone, "refusal.linkRevoked")
	}
	picture, err := qr.Encode(ShortLink(s.Base(c), code), qr.M)
	if err != nil {
		return err
	}
	picture.Scale = qrScale
	web.Download(c, "image/png", "join-"+code+".png")
	return c.Blob(http.StatusOK, "image/png", picture.PNG())
}
