package logo

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"slices"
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
	noise := image.NewRGBA(image.Rect(0, 0, boxWidth, boxHeight))
	random := rand.New(rand.NewPCG(1, 2))
	for i := range noise.Pix {
		noise.Pix[i] = 255
		if i%4 != 3 && random.IntN(2) == 0 {
			noise.Pix[i] = 0
		}
	}
	clearNoise := image.NewNRGBA(noise.Bounds())
	for i := range clearNoise.Pix {
		clearNoise.Pix[i] = byte(random.Uint32())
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
		"a turned PNG":           {withEXIF(asPNG(image.NewGray(image.Rect(0, 0, 200, 80))), turned[12:]), 80, 200},
		"a turned WebP":          {riffChunk("RIFF", slices.Concat(lossyWebP()[8:], riffChunk("EXIF", []byte(turned[12:])))), 8, 16},
		"an animation":           {animated(lossyWebP(), 16, 8), 16, 8},
		"transparent noise":      {asPNG(clearNoise), 252, 101},
		"a WebP":                 {webp, 1, 1},
		"noise":                  {asPNG(noise), 600, 240},
	} {
		set, err := Encode(c.file)
		logo := set.Picture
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

// lossyWebP is 16 by 8 pixels, white on the left and black on the right.
func lossyWebP() []byte {
	file, _ := base64.StdEncoding.DecodeString("UklGRioAAABXRUJQVlA4IB4AAABQAQCdASoQAAgAAAAAJaQABHQAAP7Yn///3zb4AAA=")
	return file
}

func animated(still []byte, width, height byte) []byte {
	size := []byte{width - 1, 0, 0, height - 1, 0, 0}
	frame := riffChunk("ANMF", slices.Concat(make([]byte, 6), size, make([]byte, 4), still[riffHeaderBytes:]))
	header := riffChunk("VP8X", append([]byte{2, 0, 0, 0}, size...))
	return riffChunk("RIFF", slices.Concat([]byte("WEBP"), header, riffChunk("ANIM", make([]byte, 6)), frame, frame))
}

func withEXIF(png []byte, tiff string) []byte {
	const headerBytes = 33
	named := []byte("eXIf" + tiff)
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(tiff))), named...)
	return slices.Concat(png[:headerBytes], binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(named)), png[headerBytes:])
}

func TestAWebPKeepsItsWhiteAndBlack(t *testing.T) {
	set, _ := Encode(lossyWebP())
	drawn, err := png.Decode(bytes.NewReader(set.Picture))
	if err != nil {
		t.Fatal(err)
	}
	white, _, _, _ := drawn.At(1, 1).RGBA()
	black, _, _, _ := drawn.At(14, 1).RGBA()
	if white>>8 < 253 || black>>8 > 2 {
		t.Errorf("white is %d, and black is %d", white>>8, black>>8)
	}
}

func TestEachOrientationPutsTheFirstPixelInItsCorner(t *testing.T) {
	stored := image.NewRGBA(image.Rect(0, 0, 3, 2))
	stored.Set(0, 0, color.White)
	for o, corner := range map[orientation]image.Point{1: {0, 0}, 2: {2, 0}, 3: {2, 1}, 4: {0, 1}, 5: {0, 0}, 6: {1, 0}, 7: {1, 2}, 8: {0, 2}} {
		if o.apply(stored).RGBAAt(corner.X, corner.Y).A == 0 {
			t.Errorf("orientation %d does not put it at %v", o, corner)
		}
	}
}

func TestATransparentLogoGetsAGroundThatShowsIt(t *testing.T) {
	orange := color.RGBA{R: 240, G: 120, A: 255}
	for _, c := range []struct {
		mark    color.Color
		letters color.Color
		want    string
	}{
		{orange, color.Black, room.LightGround},
		{orange, color.White, room.DarkGround},
		{color.Black, color.White, room.GreyGround},
	} {
		picture := image.NewNRGBA(image.Rect(0, 0, 60, 30))
		draw.Draw(picture, image.Rect(2, 2, 28, 28), image.NewUniform(c.mark), image.Point{}, draw.Src)
		draw.Draw(picture, image.Rect(32, 14, 58, 16), image.NewUniform(c.letters), image.Point{}, draw.Src)
		set, _ := Encode(asPNG(picture))
		drawn, err := png.Decode(bytes.NewReader(set.Picture))
		if err != nil {
			t.Fatal(err)
		}
		if _, _, _, alpha := drawn.At(0, 0).RGBA(); alpha != 0 || set.Ground != c.want {
			t.Errorf("%+v is on %q, with a corner of opacity %d", c, set.Ground, alpha)
		}
	}
}

func TestARareJPEGIsNotCalledBroken(t *testing.T) {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, 1, 1)), nil)
	file.Bytes()[bytes.Index(file.Bytes(), []byte("\xff\xc0"))+4] = 12 // Bits to a sample.
	if _, err := Encode(file.Bytes()); err == nil || !strings.Contains(err.Error(), "rare kind of JPEG") {
		t.Errorf("got %v", err)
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
