package table

import (
	"bufio"
	"bytes"
	"errors"
	"html"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"
)

// maxTokenBytes bounds one tag or one run of text. A cell has up to 32,767 characters.
const maxTokenBytes = 256 << 10

type tokenKind int

const (
	openingTag tokenKind = iota
	closingTag
	characters
)

// token is a piece of XML, which is overwritten by the next. Its names have no prefix.
type token struct {
	kind       tokenKind
	name       []byte
	attributes []attribute
	text       []byte
}

type attribute struct {
	name  []byte
	value []byte
}

func (t *token) is(name string) bool { return string(t.name) == name }

// attribute is empty if the tag lacks it.
func (t *token) attribute(name string) string {
	for _, a := range t.attributes {
		if string(a.name) == name {
			return html.UnescapeString(string(a.value))
		}
	}
	return ""
}

// tokenizer reads XML a window at a time, since the lexer wants all its input in memory.
// encoding/xml would be half of what a workbook costs: see BenchmarkImport in e2e/api.
type tokenizer struct {
	visit func(*token) error
	token token
	// depth counts the open elements.
	depth int
}

// visitTokens visits each token of a document, in order. One that is cut short is an error.
func visitTokens(document io.Reader, visit func(*token) error) error {
	t := tokenizer{visit: visit}
	buffered := bufio.NewReaderSize(document, maxTokenBytes)
	for {
		window, err := buffered.Peek(maxTokenBytes)
		isLast := errors.Is(err, io.EOF)
		if err != nil && !isLast {
			return err
		}
		used, err := t.read(window, isLast)
		switch {
		case err != nil:
			return err
		case isLast && (used < len(window) || t.depth != 0):
			return errDamaged
		case isLast:
			return nil
		case used == 0:
			return errTooComplex
		}
		if _, err := buffered.Discard(used); err != nil {
			return err
		}
	}
}

// read visits the tokens that lie whole in a window, and returns where they end.
func (t *tokenizer) read(window []byte, isLast bool) (used int, _ error) {
	input := parse.NewInputBytes(window)
	lexer := xml.NewLexer(input)
	for {
		kind, written := lexer.Next()
		mayGoOn := !isLast && input.Offset() >= len(window)
		switch {
		case mayGoOn, kind == xml.ErrorToken && errors.Is(lexer.Err(), io.EOF):
			return used, nil
		case kind == xml.ErrorToken, !utf8.Valid(written):
			return 0, errDamaged
		case kind == xml.StartTagToken, kind == xml.StartTagPIToken:
			t.token.name = withoutPrefix(lexer.Text())
			t.token.attributes = t.token.attributes[:0]
		case kind == xml.AttributeToken:
			t.token.attributes = append(t.token.attributes, attribute{withoutPrefix(lexer.Text()), unquote(lexer.AttrVal())})
		default:
			if err := t.finish(kind, lexer.Text()); err != nil {
				return 0, err
			}
			used = input.Offset()
		}
	}
}

// finish visits the token that a piece of this kind completes.
func (t *tokenizer) finish(kind xml.TokenType, text []byte) error {
	switch kind {
	case xml.StartTagCloseToken:
		t.depth++
		return t.emit(openingTag)
	case xml.StartTagCloseVoidToken:
		if err := t.emit(openingTag); err != nil {
			return err
		}
		return t.emit(closingTag)
	case xml.EndTagToken:
		t.depth--
		t.token.name = withoutPrefix(text)
		return t.emit(closingTag)
	case xml.TextToken:
		t.token.text = unescape(text)
		return t.emit(characters)
	case xml.CDATAToken:
		t.token.text = text
		return t.emit(characters)
	default:
		return nil // Comments and declarations say nothing.
	}
}

func (t *tokenizer) emit(kind tokenKind) error {
	t.token.kind = kind
	return t.visit(&t.token)
}

func withoutPrefix(name []byte) []byte { return name[bytes.IndexByte(name, ':')+1:] }

func unquote(value []byte) []byte {
	if len(value) < 2 || value[0] != '"' && value[0] != '\'' {
		return value
	}
	return value[1 : len(value)-1]
}

// unescape resolves entities, of which XML's are among HTML's, and Windows' line breaks.
func unescape(text []byte) []byte {
	if bytes.IndexByte(text, '&') < 0 && bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	return []byte(html.UnescapeString(strings.ReplaceAll(string(text), "\r\n", "\n")))
}
