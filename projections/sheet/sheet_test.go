package sheet_test

import (
	"encoding/csv"
	"io"
	"slices"
	"strings"
	"testing"

	"parlor/projections/sheet"
)

func write(t *testing.T, rows ...[]string) string {
	t.Helper()
	var file strings.Builder
	w := sheet.NewWriter(&file)
	for _, row := range rows {
		if err := w.Write(row); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestFileHasMarkAndLineEnds(t *testing.T) {
	got := write(t, []string{"name", "rank"}, []string{`Zoë "鸭", Jr`, "1"}, []string{""})
	if want := "\ufeffname,rank\r\n\"Zoë \"\"鸭\"\", Jr\",1\r\n\"\"\r\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFormulasAreDefusedAndNumbersKept(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "@SUM(A1)": "'@SUM(A1)", "-1+2": "'-1+2", "-": "'-", "-Inf": "'-Inf",
		" =1": "' =1", "\u200b=1": "'\u200b=1", "＝1": "'＝1", `"=1`: `'"=1`,
		"\t=1": "\t'=1", "a;=1": "a;'=1", "a\n@b": "a\n'@b", "-1;=2": "'-1;'=2",
		"-3": "-3", "-0.25": "-0.25", "-1e-07": "-1e-07", "42": "42",
		"a=b": "a=b", "a; b": "a; b", "2026-01-02": "2026-01-02", "": "", "a\xffb": "a\ufffdb",
	} {
		got, err := csv.NewReader(strings.NewReader(write(t, []string{"x", cell}))).Read()
		if err != nil || !slices.Equal(got[1:], []string{want}) {
			t.Errorf("%q reads back as %q (%v), want %q", cell, got, err, want)
		}
	}
}

func TestFailedWriteIsReported(t *testing.T) {
	reader, pipe := io.Pipe()
	reader.Close()
	w := sheet.NewWriter(pipe)
	if w.Write([]string{strings.Repeat("x", 10_000), "y"}) == nil || w.Flush() == nil {
		t.Error("writing to a closed pipe succeeded")
	}
}
