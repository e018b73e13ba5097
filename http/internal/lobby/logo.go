package lobby

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"net/http"
	"slices"
	"time"

	"github.com/disintegration/imaging"
	"github.com/labstack/echo/v4"
	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // image.Decode reads WebP through it.

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/http/internal/web"
	"parlor/projections/admission"
)

const (
	// The limits of an upload, which let a camera's 16 megapixels through.
	maxLogoUpload = 12 << 20
	maxLogoSide   = 8192
	maxLogoPixels = 17_000_000
	// maxCMYKPixels is lower, because each takes up to twice the memory to decode.
	maxCMYKPixels = 8_000_000
	// How many logos one address may upload at once, and how soon one more.
	logoBurst = 30
	logoEvery = 10 * time.Second
	// One upload at a time takes the memory that its pixels need, and so many wait.
	maxLogosWaiting = 4
	// The box that a logo is shrunk to fit. As a JPEG, even noise of this size
	// stays within room.MaxLogoBytes.
	logoWidth, logoHeight = 600, 240
	// largestPNG is the size above which a logo is taken for a photograph.
	largestPNG = 48 << 10
	// logoCaching is short enough for an erased logo to leave caches within the hour.
	logoCaching = "public, max-age=3600, immutable"
)

var errNotAPicture = domain.Refuse(domain.Invalid, "the logo must be a whole PNG, JPEG or WebP file")

type logoUploads struct {
	*Lobby
	rate     *web.Throttle
	decoding *admission.Queue
}

func (s *Lobby) logoRoutes() {
	busy := domain.Refuse(domain.Unavailable, "the server is busy; please try again in a moment")
	uploads := logoUploads{s, web.NewThrottle(logoBurst, logoEvery), admission.New(admission.Limits{Running: 1, Waiting: maxLogosWaiting}, busy)}
	s.Echo.POST(MatchPath+"/logo", uploads.receive)
	s.Echo.POST(MatchPath+"/logo/remove", func(c echo.Context) error { return s.changeLook(c, room.SetLogo{}) })
	s.Echo.GET("/logo/:id/:logo", s.showLogo)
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
		return domain.SlowDown(logoEvery, "too many logos were uploaded from your address; wait a moment")
	}
	defer func() { u.rate.RefundIfBusy(u.Address(c), u.Engine.Now(), err) }()
	file, _, err := web.ReadUpload(c, maxLogoUpload)
	switch {
	case domain.CodeOf(err) == domain.TooLarge:
		return domain.Refuse(domain.TooLarge, "the logo is larger than %d MiB", maxLogoUpload>>20)
	case err != nil:
		return errNotAPicture
	}
	if err := u.decoding.Enter(web.Context(c)); err != nil {
		return err
	}
	defer u.decoding.Leave()
	picture, err := encodeLogo(file)
	if err != nil {
		return err
	}
	return u.changeLook(c, room.SetLogo{Picture: picture})
}

// encodeLogo draws an upload anew, so that nothing but its pixels is kept.
func encodeLogo(file []byte) ([]byte, error) {
	size, format, err := image.DecodeConfig(bytes.NewReader(file))
	mostPixels := maxLogoPixels
	if size.ColorModel == color.CMYKModel {
		mostPixels = maxCMYKPixels
	}
	switch {
	case err != nil || !slices.Contains([]string{"png", "jpeg", "webp"}, format) || size.Width < 1 || size.Height < 1:
		return nil, errNotAPicture
	case max(size.Width, size.Height) > maxLogoSide || size.Width*size.Height > mostPixels:
		return nil, domain.Refuse(domain.TooLarge, "the logo is %d by %d pixels; the most is %d on a side and %d million in all",
			size.Width, size.Height, maxLogoSide, mostPixels/1_000_000)
	}
	source, err := imaging.Decode(bytes.NewReader(file), imaging.AutoOrientation(true))
	if err != nil {
		return nil, errNotAPicture
	}
	width, height := float64(source.Bounds().Dx()), float64(source.Bounds().Dy())
	scale := min(1, logoWidth/width, logoHeight/height)
	box := image.Rect(0, 0, max(1, int(scale*width+0.5)), max(1, int(scale*height+0.5)))
	small, flat := image.NewRGBA(box), image.NewRGBA(box)
	draw.CatmullRom.Scale(small, box, source, source.Bounds(), draw.Src, nil)
	draw.Draw(flat, box, image.NewUniform(backdrop(small)), image.Point{}, draw.Src)
	draw.Draw(flat, box, small, image.Point{}, draw.Over)

	var out bytes.Buffer
	if err = png.Encode(&out, flat); err == nil && out.Len() > largestPNG {
		out.Reset()
		err = jpeg.Encode(&out, flat, &jpeg.Options{Quality: 80})
	}
	return out.Bytes(), err
}

// backdrop is the colour behind a logo's transparent parts: white, unless the logo
// is nearly white itself. It then shows on any accent and in either theme.
func backdrop(logo *image.RGBA) color.Color {
	var light, ink int
	for pixel := range slices.Chunk(logo.Pix, 4) {
		light, ink = light+int(min(pixel[0], pixel[1], pixel[2])), ink+int(pixel[3])
	}
	if light*10 > ink*7 {
		return color.Black
	}
	return color.White
}
