package apptest

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
)

// Crew is a link for a moderator or a stage hand.
type Crew struct{ ID, Token, URL string }

// NewCrew makes a crew link.
func (c *Client) NewCrew(m Match, role string) Crew {
	c.T.Helper()
	return Decode[Crew](c.Post(m.API("/crew"), m.Token, Obj{"role": role}))
}

// Logo is a PNG of three rings on a transparent ground.
func Logo() []byte {
	picture := image.NewNRGBA(image.Rect(0, 0, 300, 120))
	for i, ink := range []color.NRGBA{{200, 30, 60, 255}, {20, 110, 200, 255}, {10, 130, 80, 255}} {
		for x := -50; x <= 50; x++ {
			for y := -50; y <= 50; y++ {
				if d := x*x + y*y; d >= 36*36 && d <= 50*50 {
					picture.Set(70+80*i+x, 60+y, ink)
				}
			}
		}
	}
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // A buffer takes everything.
	return file.Bytes()
}
