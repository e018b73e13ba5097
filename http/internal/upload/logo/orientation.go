package logo

import "image"

// orientation is EXIF's number for how a picture is stored. One that is not named here is upright.
type orientation int

// Each is named by what makes its picture upright.
const (
	flipAcross orientation = iota + 2
	turnHalf
	flipDown
	transpose
	turnRight
	transverse
	turnLeft
)

func (o orientation) sideways() bool { return o >= transpose && o <= turnLeft }

func (o orientation) flipsX() bool {
	return o == flipAcross || o == turnHalf || o == turnRight || o == transverse
}

func (o orientation) flipsY() bool {
	return o == flipDown || o == turnHalf || o == turnLeft || o == transverse
}

// apply turns a picture upright.
func (o orientation) apply(stored *image.RGBA) *image.RGBA {
	size := stored.Bounds().Size()
	if o.sideways() {
		size = image.Pt(size.Y, size.X)
	}
	upright := image.NewRGBA(image.Rectangle{Max: size})
	for y := range stored.Bounds().Dy() {
		for x := range stored.Bounds().Dx() {
			to := image.Pt(x, y)
			if o.sideways() {
				to = image.Pt(y, x)
			}
			if o.flipsX() {
				to.X = size.X - 1 - to.X
			}
			if o.flipsY() {
				to.Y = size.Y - 1 - to.Y
			}
			upright.SetRGBA(to.X, to.Y, stored.RGBAAt(x, y))
		}
	}
	return upright
}
