package prose

import "testing"

func TestProse(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Number(0), "0"}, {Number(999), "999"}, {Number(1000), "1,000"}, {Number(123456789), "123,456,789"},
		{Number(-100), "-100"}, {Number(-1000), "-1,000"}, {Number(-100000), "-100,000"},
		{Count(0, "duck"), "0 ducks"}, {Count(1, "duck"), "1 duck"}, {Count(2500, "duck"), "2,500 ducks"},
		{Capital(""), ""}, {Capital("round 2"), "Round 2"}, {Capital("élan"), "Élan"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
