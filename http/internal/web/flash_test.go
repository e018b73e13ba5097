package web

import "testing"

func TestOnlyAPathOnThisSiteIsReturnedTo(t *testing.T) {
	for to, want := range map[string]string{
		"/replay/1?version=2": "/replay/1?version=2",
		"":                    "/home",
		"replay":              "/home",
		"//example.org":       "/home",
		`/\example.org`:       "/home",
		"/\t/example.org":     "/home",
		"https://example.org": "/home",
	} {
		if got := LocalPath(to, "/home"); got != want {
			t.Errorf("%q leads to %q, want %q", to, got, want)
		}
	}
}
