package table

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func tokensOf(document string) (string, error) {
	var all strings.Builder
	err := visitTokens(strings.NewReader(document), func(t *token) error {
		switch t.kind {
		case openingTag:
			fmt.Fprintf(&all, "(%s %s|", t.name, t.attribute("id"))
		case closingTag:
			fmt.Fprintf(&all, "|%s)", t.name)
		case characters:
			all.Write(t.text)
		}
		return nil
	})
	return all.String(), err
}

func TestXMLReadsTheSameWhereverAWindowEnds(t *testing.T) {
	const document = `<?xml version="1.0"?><x:t r:id = 'a>&quot;b'> José &amp;lt; &#x1F986;` + "\r\n" +
		`<!-- <t> --><![CDATA[<v>&amp;]]><v id="1" /></x:t >`
	const want = "(t a>\"b| José &lt; 🦆\n<v>&amp;(v 1||v)|t)"
	for before := range len(document) + 2 {
		filler := "<!--" + strings.Repeat(".", maxTokenBytes-len("<!---->")-1-before) + "-->"
		if got, err := tokensOf(filler + document); err != nil || got != want {
			t.Fatalf("with %d bytes in the first window: %q, %v", before+1, got, err)
		}
	}
}

func TestBrokenXMLIsRefused(t *testing.T) {
	for document, want := range map[string]error{
		"<a><b></b>":       errDamaged,
		`<a id="1`:         errDamaged,
		"<a>\xe9</a>":      errDamaged,
		"<\x00a\x00/\x00>": errDamaged,
		"<a>" + strings.Repeat(".", maxTokenBytes) + "</a>": errTooComplex,
	} {
		if _, err := tokensOf(document); !errors.Is(err, want) {
			t.Errorf("%.20q gives %v", document, err)
		}
	}
}
