package web

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestABodyIsReadAlikeWhateverCameBefore(t *testing.T) {
	type move struct {
		Round int `json:"round"`
	}
	bodies := map[string]string{
		`{"round":1}`:               "{1} <nil>",
		"\ufeff {\"round\": 2}\r\n": "{2} <nil>",
		`{"round":3}{"round":4}`:    "more text after",
		`{"round":5`:                "not valid JSON",
		`{"round":"6"}`:             "must be a whole number",
		`{"rounds":7}`:              "is not a field",
		`8`:                         "must be a JSON object",
		`null`:                      "{0} <nil>",
		`{"round":9` + strings.Repeat(" ", 900) + `}`: "{9} <nil>",
	}
	for before := range bodies {
		for body, want := range bodies {
			_ = DecodeJSON([]byte(before), &move{})
			var m move
			err := DecodeJSON([]byte(body), &m)
			if got := fmt.Sprint(m, err); !strings.Contains(got, want) {
				t.Errorf("after %.30q, %.30q gives %s, want %s", before, body, got, want)
			}
		}
	}
}

func BenchmarkDecodeJSON(b *testing.B) {
	body := []byte(`{"round":1,"choice":"rock"}`)
	var move struct {
		Round  int    `json:"round"`
		Choice string `json:"choice"`
	}
	b.Run("pooled", func(b *testing.B) {
		for b.Loop() {
			_ = DecodeJSON(body, &move)
		}
	})
	b.Run("fresh", func(b *testing.B) {
		for b.Loop() {
			d := json.NewDecoder(bytes.NewReader(body))
			d.DisallowUnknownFields()
			_ = d.Decode(&move)
		}
	})
}
