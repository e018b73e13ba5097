package logo

import (
	"image"
	"image/color"

	"parlor/domain/room"
)

// grounds are what look.css can put behind a logo, with their brightness. An earlier one is preferred.
var grounds = []struct {
	name       string
	brightness int
}{
	{room.LightGround, 255},
	{room.DarkGround, 26},
	{room.GreyGround, 140},
}

// groundFor picks the ground on which the least of a picture is lost. Only its outline counts:
// white letters on a dark badge do not touch the ground. An opaque picture needs none.
func groundFor(picture *image.RGBA) string {
	const (
		// A pixel is lost if its brightness is within this of the ground's.
		tooClose = 56
		// A ground will do if it loses at most one in so many of the outline's pixels.
		tolerance = 25
	)
	if picture.Opaque() {
		return ""
	}
	outline := outlineOf(picture)
	best := grounds[0].name
	fewestLost := len(outline) + 1
	for _, ground := range grounds {
		lost := 0
		for _, brightness := range outline {
			if max(brightness-ground.brightness, ground.brightness-brightness) < tooClose {
				lost++
			}
		}
		if lost*tolerance <= len(outline) {
			return ground.name
		}
		if lost < fewestLost {
			best = ground.name
			fewestLost = lost
		}
	}
	return best
}

// outlineOf returns the brightness of each pixel that is next to a transparent one.
func outlineOf(picture *image.RGBA) []int {
	const faint = 96
	bounds := picture.Bounds()
	isClear := func(x, y int) bool { return image.Pt(x, y).In(bounds) && picture.RGBAAt(x, y).A < faint }
	var outline []int
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			touches := isClear(x-1, y) || isClear(x+1, y) || isClear(x, y-1) || isClear(x, y+1)
			if isClear(x, y) || !touches {
				continue
			}
			pixel := picture.RGBAAt(x, y)
			premultiplied, _, _ := color.RGBToYCbCr(pixel.R, pixel.G, pixel.B)
			outline = append(outline, int(premultiplied)*255/int(pixel.A))
		}
	}
	return outline
}
