// Package logo turns an uploaded picture into the small one that a room keeps.
package logo

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"time"

	"github.com/disintegration/imaging"
	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // image.Decode reads WebP through it.

	"parlor/domain"
)

const (
	// The limits of an upload, which let a camera's 16 megapixels through.
	maxSide   = 8192
	maxPixels = 17_000_000
	// maxCMYKPixels is lower, because each takes up to twice the memory to decode.
	maxCMYKPixels = 8_000_000
	// maxDecodeTime is needed because a small JPEG can have any number of scans, each over all its pixels.
	maxDecodeTime = 20 * time.Second
	// stepBytes is how much of a file is decoded between two looks at the time.
	stepBytes = 256
	// The box that a logo is shrunk to fit. As a JPEG, even noise of this size
	// stays within room.MaxLogoBytes.
	boxWidth  = 600
	boxHeight = 240
	// largestPNG is the size above which a logo is taken for a photograph.
	largestPNG = 48 << 10
)

// ErrNotAPicture refuses a file that cannot be decoded.
var ErrNotAPicture = domain.Refuse(domain.Invalid, "refusal.badLogo")

// Encode draws an upload anew, so that nothing but its pixels is kept.
func Encode(file []byte) ([]byte, error) {
	deadline, cancel := context.WithTimeout(context.Background(), maxDecodeTime)
	defer cancel()
	return encodeBefore(deadline, file)
}

// timedReader fails once its deadline has passed, which stops a decoder.
type timedReader struct {
	deadline context.Context
	file     io.Reader
}

func (r timedReader) Read(p []byte) (int, error) {
	if err := r.deadline.Err(); err != nil {
		return 0, err
	}
	return r.file.Read(p[:min(len(p), stepBytes)])
}

func encodeBefore(deadline context.Context, file []byte) ([]byte, error) {
	if err := checkHeader(file); err != nil {
		return nil, err
	}
	source, err := imaging.Decode(timedReader{deadline: deadline, file: bytes.NewReader(file)}, imaging.AutoOrientation(true))
	if err != nil {
		return nil, ErrNotAPicture
	}
	picture := flatten(shrink(source))

	var out bytes.Buffer
	if err := png.Encode(&out, picture); err != nil {
		return nil, err
	}
	if out.Len() <= largestPNG {
		return out.Bytes(), nil
	}
	out.Reset()
	if err := jpeg.Encode(&out, picture, &jpeg.Options{Quality: 80}); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

// checkHeader refuses a picture before its pixels take any memory.
func checkHeader(file []byte) error {
	size, format, err := image.DecodeConfig(bytes.NewReader(file))
	if err != nil || !slices.Contains([]string{"png", "jpeg", "webp"}, format) || size.Width < 1 || size.Height < 1 {
		return ErrNotAPicture
	}
	mostPixels := maxPixels
	if size.ColorModel == color.CMYKModel {
		mostPixels = maxCMYKPixels
	}
	if max(size.Width, size.Height) > maxSide || size.Width*size.Height > mostPixels {
		return domain.Refuse(domain.TooLarge, "refusal.logoTooManyPixels", "Width", size.Width, "Height", size.Height, "Most", maxSide, "Millions", mostPixels/1_000_000)
	}
	return nil
}

// shrink fits a picture into the box, and never enlarges it.
func shrink(source image.Image) *image.RGBA {
	width := float64(source.Bounds().Dx())
	height := float64(source.Bounds().Dy())
	scale := min(1, boxWidth/width, boxHeight/height)
	small := image.NewRGBA(image.Rect(0, 0, max(1, int(scale*width+0.5)), max(1, int(scale*height+0.5))))
	draw.CatmullRom.Scale(small, small.Bounds(), source, source.Bounds(), draw.Src, nil)
	return small
}

// flatten puts a picture on its backdrop.
func flatten(picture *image.RGBA) *image.RGBA {
	flat := image.NewRGBA(picture.Bounds())
	draw.Draw(flat, flat.Bounds(), image.NewUniform(backdrop(picture)), image.Point{}, draw.Src)
	draw.Draw(flat, flat.Bounds(), picture, image.Point{}, draw.Over)
	return flat
}

// backdrop is the colour behind a logo's transparent parts: white, unless the logo
// is nearly white itself. It then shows on any accent and in either theme.
func backdrop(picture *image.RGBA) color.Color {
	var lightness, opacity int
	for pixel := range slices.Chunk(picture.Pix, 4) {
		lightness += int(min(pixel[0], pixel[1], pixel[2]))
		opacity += int(pixel[3])
	}
	if lightness*10 > opacity*7 {
		return color.Black
	}
	return color.White
}
