// Package logo turns an uploaded picture into the small one that a room keeps.
package logo

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"time"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // image.Decode reads WebP through it.

	"parlor/domain"
	"parlor/domain/room"
)

const (
	// maxMemory bounds the decoding of any picture, by way of its pixels.
	maxMemory = 320 << 20
	// The limits of an upload, which let a camera's 16 megapixels through.
	maxSide   = 8192
	maxPixels = maxMemory / bytesPerPixel / million * million
	// bytesPerPixel is what the costliest kind takes. A progressive JPEG in RGB has 12 of coefficients,
	// 3 decoded and 4 converted. A lossless WebP has 8, beside up to 140 MB of code tables.
	bytesPerPixel = 19
	million       = 1_000_000
	// maxCMYKPixels is lower, because each takes up to twice the memory to decode.
	maxCMYKPixels = 8 * million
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
func Encode(file []byte) (room.SetLogo, error) {
	ctx, cancel := context.WithTimeout(context.Background(), maxDecodeTime)
	defer cancel()
	return encodeBefore(ctx, file)
}

// timedReader fails once its context has ended, which stops a decoder.
type timedReader struct {
	ctx  context.Context
	file io.Reader
}

func (r timedReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.file.Read(p[:min(len(p), stepBytes)])
}

func encodeBefore(ctx context.Context, file []byte) (room.SetLogo, error) {
	turn := orientationOf(file)
	source, err := decode(ctx, file)
	if err != nil {
		return room.SetLogo{}, err
	}
	box := image.Pt(boxWidth, boxHeight)
	if turn.sideways() {
		box = image.Pt(boxHeight, boxWidth)
	}
	picture := turn.apply(shrink(source, box))
	encoded, err := compress(picture)
	if err != nil {
		return room.SetLogo{}, err
	}
	return room.SetLogo{Picture: encoded, Ground: groundFor(picture)}, nil
}

func decode(ctx context.Context, file []byte) (image.Image, error) {
	isWebP := bytes.HasPrefix(file, []byte("RIFF"))
	if isWebP {
		file = stillWebP(file)
	}
	if err := checkHeader(file); err != nil {
		return nil, err
	}
	source, _, err := image.Decode(timedReader{ctx: ctx, file: bytes.NewReader(file)})
	switch {
	case ctx.Err() != nil:
		return nil, domain.Refuse(domain.Invalid, "refusal.logoTooSlow")
	case err != nil:
		return nil, refuseDecoding(err)
	case isWebP:
		widenRange(source)
	}
	return source, nil
}

// refuseDecoding tells a broken file from a whole one of a kind that the decoder lacks.
func refuseDecoding(err error) error {
	if kind, ok := errors.AsType[jpeg.UnsupportedError](err); ok {
		return domain.Refuse(domain.Invalid, "refusal.unusualJPEG", "Text", string(kind))
	}
	return ErrNotAPicture
}

// compress makes a PNG, or a JPEG of a photograph. A JPEG has no transparency,
// so a transparent picture is made smaller until it can be stored.
func compress(picture *image.RGBA) ([]byte, error) {
	var out bytes.Buffer
	if err := png.Encode(&out, picture); err != nil {
		return nil, err
	}
	opaque := picture.Opaque()
	switch {
	case out.Len() <= largestPNG, !opaque && out.Len() <= room.MaxLogoBytes:
		return out.Bytes(), nil
	case !opaque:
		return compress(shrink(picture, picture.Bounds().Size().Mul(3).Div(4)))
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
	if err != nil {
		return refuseDecoding(err)
	}
	if !slices.Contains([]string{"png", "jpeg", "webp"}, format) || size.Width < 1 || size.Height < 1 {
		return ErrNotAPicture
	}
	mostPixels := maxPixels
	if size.ColorModel == color.CMYKModel {
		mostPixels = maxCMYKPixels
	}
	if max(size.Width, size.Height) > maxSide || size.Width*size.Height > mostPixels {
		return domain.Refuse(domain.TooLarge, "refusal.logoTooManyPixels",
			"Width", size.Width, "Height", size.Height, "Most", maxSide, "Millions", mostPixels/million)
	}
	return nil
}

// shrink fits a picture into a box, and never enlarges it.
func shrink(source image.Image, box image.Point) *image.RGBA {
	width := float64(source.Bounds().Dx())
	height := float64(source.Bounds().Dy())
	scale := min(1, float64(box.X)/width, float64(max(1, box.Y))/height)
	small := image.NewRGBA(image.Rect(0, 0, max(1, int(scale*width+0.5)), max(1, int(scale*height+0.5))))
	draw.CatmullRom.Scale(small, small.Bounds(), source, source.Bounds(), draw.Src, nil)
	return small
}
