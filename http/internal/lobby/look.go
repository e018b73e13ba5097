package lobby

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/http/internal/web"
	"parlor/templates"
)

func (s *Lobby) lookRoutes() []web.Route {
	return []web.Route{
		{
			Pattern:     "GET " + MatchPath + "/branding",
			Access:      web.Anyone,
			Summary:     "The match's logo, accent colour and sponsor",
			Description: "Ask again when the view's `lookChanges` grows.",
			Params:      web.MatchID,
			Handler:     web.Read(s.showLook),
		},
		{
			Pattern:     "POST " + MatchPath + "/branding",
			Access:      web.Host | web.Admin,
			Summary:     "Sets the accent colour and the sponsor's line",
			Description: "A field that is left out stays as it is, and an empty one is taken away.",
			Params:      web.RoomID,
			Handler:     web.Command(s.setLook),
		},
		{Pattern: "GET /accent/:colour", Access: web.Anyone, Handler: web.Raw(showAccent)},
	}
}

type lookReply struct {
	_           struct{} `schema:"Look"`
	Accent      string   `json:"accent,omitempty" doc:"As #rrggbb"`
	Sponsor     string   `json:"sponsor,omitempty"`
	SponsorLink string   `json:"sponsorLink,omitempty"`
	Logo        string   `json:"logo,omitempty" doc:"The picture's URL"`
}

func newLookReply(base, id string, look room.Look) lookReply {
	return lookReply{
		Accent:      look.Accent,
		Sponsor:     look.Sponsor,
		SponsorLink: look.SponsorLink,
		Logo:        logoURL(base, id, look),
	}
}

func logoURL(base, id string, look room.Look) string {
	if look.Logo == "" {
		return ""
	}
	return base + "/logo/" + id + "/" + look.Logo
}

func (s *Lobby) showLook(c echo.Context) (lookReply, error) {
	return readShown(s, c, func(v Visit) (lookReply, error) {
		head := v.View.Head()
		return newLookReply(s.Base(c), head.ID, head.Look), nil
	})
}

type lookBody struct {
	Accent      *string `json:"accent" doc:"Three or six hex digits, such as #ff6600"`
	Sponsor     *string `json:"sponsor" jsonschema:"maxLength=100"`
	SponsorLink *string `json:"sponsorLink" jsonschema:"maxLength=500" doc:"A web address. It needs a sponsor."`
}

func (s *Lobby) setLook(c echo.Context, body lookBody) (lookReply, error) {
	return s.changeLook(c, room.SetLook{Accent: body.Accent, Sponsor: body.Sponsor, SponsorLink: body.SponsorLink})
}

// changeLook replies with the look that a command leads to.
func (s *Lobby) changeLook(c echo.Context, cmd room.Command) (lookReply, error) {
	base := s.Base(c)
	return changeRoom(s, c, cmd, func(game match.Game, _ []domain.Event) lookReply {
		return newLookReply(base, game.Base().ID, game.Base().Look())
	})
}

// showAccent is the stylesheet of one colour. Pages may hold no style of their own.
func showAccent(c echo.Context) error {
	accent, err := room.CleanAccent(strings.TrimSuffix(c.Param("colour"), ".css"))
	if err != nil || accent == "" {
		return echo.ErrNotFound
	}
	c.Response().Header().Set("Cache-Control", "public, max-age=86400")
	sheet := fmt.Appendf(nil, ":root { --accent: %s; --on-accent: %s; }\n", accent, inkOn(accent))
	return c.Blob(http.StatusOK, "text/css; charset=utf-8", sheet)
}

// inkOn picks black or white for text on a colour written as #rrggbb. By WCAG's
// measure the better of the two has a contrast of at least 4.58 on any colour.
func inkOn(colour string) string {
	var luminance float64
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		value, _ := strconv.ParseUint(colour[1+2*i:3+2*i], 16, 8)
		if channel := float64(value) / 255; channel <= 0.04045 {
			luminance += weight * channel / 12.92
		} else {
			luminance += weight * math.Pow((channel+0.055)/1.055, 2.4)
		}
	}
	if (luminance+0.05)/0.05 >= 1.05/(luminance+0.05) {
		return "#000000"
	}
	return "#ffffff"
}

type lookPage struct {
	Head match.Header
	Body templates.Part
}

// withLook puts the match's look above a page.
func withLook(page templates.Page, head match.Header) templates.Page {
	page.Body = templates.Part{Name: "with-look", Data: lookPage{head, page.Body}}
	return page
}

// preview is what a chat app shows of a link to the match.
func (s *Lobby) preview(c echo.Context, head match.Header) templates.Preview {
	game := web.Say(c, "game."+head.Game+".fullTitle")
	return templates.Preview{
		Title:       head.Name,
		Description: cmp.Or(head.Intro, head.Look.Sponsor, game),
		Image:       logoURL(s.Base(c), head.ID, head.Look),
	}
}
