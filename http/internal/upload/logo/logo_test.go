package logo

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/binary"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"

	"parlor/domain"
	"parlor/domain/room"
)

func asPNG(picture image.Image) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, picture)
	return file.Bytes()
}

func TestLogosAreShrunkAndDrawnAnew(t *testing.T) {
	noise, random := image.NewRGBA(image.Rect(0, 0, boxWidth, boxHeight)), rand.New(rand.NewPCG(1, 2))
	for i := range noise.Pix {
		if noise.Pix[i] = 255; i%4 != 3 && random.IntN(2) == 0 {
			noise.Pix[i] = 0
		}
	}
	var photo bytes.Buffer
	_ = jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 300, 480)), nil)
	// An EXIF segment whose one tag says that the phone was held upright.
	const turned = "\xff\xd8\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08" +
		"\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	webp, _ := base64.StdEncoding.DecodeString("UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==")
	for name, c := range map[string]struct {
		file          []byte
		width, height int
	}{
		"a wide PNG with a tail": {append(asPNG(image.NewGray(image.Rect(0, 0, 1200, 1))), "<script>"...), 600, 1},
		"a tall JPEG":            {photo.Bytes(), 150, 240},
		"a phone's JPEG":         {append([]byte(turned), photo.Bytes()[2:]...), 384, 240},
		"a WebP":                 {webp, 1, 1},
		"noise":                  {asPNG(noise), 600, 240},
	} {
		logo, err := Encode(c.file)
		size, _, _ := image.DecodeConfig(bytes.NewReader(logo))
		if err != nil || size.Width != c.width || size.Height != c.height || len(logo) > room.MaxLogoBytes || bytes.Contains(logo, []byte("<script>")) {
			t.Errorf("%s becomes %d by %d pixels in %d bytes: %v", name, size.Width, size.Height, len(logo), err)
		}
	}
}

func TestACamerasPixelsAreWithinTheLimit(t *testing.T) {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, 1, 1)), nil)
	frame := bytes.Index(file.Bytes(), []byte("\xff\xc0"))
	// Decoding so many pixels is slow, so the file only claims them: within the limit, it is found to be cut short.
	for size, want := range map[image.Point]domain.Code{{4032, 3024}: domain.Invalid, {4624, 3472}: domain.Invalid, {8064, 6048}: domain.TooLarge} {
		binary.BigEndian.PutUint32(file.Bytes()[frame+5:], uint32(size.Y<<16|size.X))
		if _, err := Encode(file.Bytes()); domain.CodeOf(err) != want {
			t.Errorf("%v: %v", size, err)
		}
	}
}

func TestATransparentLogoGetsABackdropThatShowsIt(t *testing.T) {
	for ink, want := range map[color.Gray16]color.Gray16{color.White: color.Black, color.Black: color.White} {
		picture := image.NewNRGBA(image.Rect(0, 0, 8, 8))
		picture.Set(4, 4, ink)
		logo, _ := Encode(asPNG(picture))
		drawn, err := png.Decode(bytes.NewReader(logo))
		if err != nil || color.Gray16Model.Convert(drawn.At(0, 0)) != want {
			t.Errorf("a logo in %v is not on %v: %v", ink, want, err)
		}
	}
}

func TestFilesThatAreNoLogo(t *testing.T) {
	var animation bytes.Buffer
	_ = gif.Encode(&animation, image.NewGray(image.Rect(0, 0, 2, 2)), nil)
	whole := asPNG(image.NewGray(image.Rect(0, 0, 50, 50)))
	for name, file := range map[string][]byte{"nothing": nil, "SVG": []byte("<svg/>"), "GIF": animation.Bytes(), "half a PNG": whole[:len(whole)/2]} {
		if _, err := Encode(file); domain.CodeOf(err) != domain.Invalid {
			t.Errorf("%s: %v", name, err)
		}
	}
	_, err := Encode(asPNG(image.NewGray(image.Rect(0, 0, maxSide+1, 1))))
	if domain.CodeOf(err) != domain.TooLarge || !strings.Contains(err.Error(), "8193 by 1") {
		t.Errorf("a picture that is too wide: %v", err)
	}
}

func TestDecodingEndsAtTheDeadline(t *testing.T) {
	passed, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := encodeBefore(passed, asPNG(image.NewGray(image.Rect(0, 0, 50, 50)))); domain.CodeOf(err) != domain.Invalid {
		t.Errorf("got %v", err)
	}
}
