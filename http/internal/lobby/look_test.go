package lobby

import "testing"

func TestInkOnAnAccent(t *testing.T) {
	// The greys stand on either side of the point where black and white read equally well.
	for accent, want := range map[string]string{
		"#000000": "#ffffff", "#ffffff": "#000000", "#757575": "#ffffff", "#767676": "#000000",
		"#ff0000": "#000000", "#00ff00": "#000000", "#0000ff": "#ffffff", "#5135d6": "#ffffff",
	} {
		if got := inkOn(accent); got != want {
			t.Errorf("text on %s is %s, want %s", accent, got, want)
		}
	}
}
