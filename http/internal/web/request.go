package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/eventstore/engine"
)

const (
	// MaxBodyBytes bounds a body, unless its route says otherwise.
	MaxBodyBytes = 256 << 10
	smallBody    = 4 << 10
	minKeyLength = 22
	maxKeyLength = 255
)

// ReadBody reads a body of at most limit bytes.
func ReadBody(c echo.Context, limit int64) ([]byte, error) {
	r := c.Request()
	var body []byte
	var err error
	if r.ContentLength >= 0 && r.ContentLength <= min(limit, smallBody) {
		body = make([]byte, r.ContentLength)
		_, err = io.ReadFull(r.Body, body)
	} else if r.ContentLength <= limit {
		body, err = io.ReadAll(io.LimitReader(r.Body, limit+1))
	}
	if r.ContentLength > limit || int64(len(body)) > limit {
		return nil, domain.Refuse(domain.TooLarge, "api.bodyTooLarge", "Most", limit>>10)
	}
	if err != nil {
		return nil, domain.Refuse(domain.Invalid, "api.bodyCutShort")
	}
	return body, nil
}

// ReadJSON reads a request's body into a T, and returns the body too.
func ReadJSON[T any](c echo.Context) (T, []byte, error) {
	var value, none T
	body, err := ReadBody(c, MaxBodyBytes)
	if err != nil {
		return none, nil, err
	}
	if err := DecodeJSON(body, &value); err != nil {
		return none, nil, err
	}
	return value, body, nil
}

// TrimBody drops a byte order mark and the space around a body.
func TrimBody(body []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff"))) }

// DecodeJSON takes no notice of the content type, which curl gets wrong unless
// told. It refuses unknown fields, because a misspelt one would be lost in silence.
func DecodeJSON[T any](body []byte, into T) error {
	body = TrimBody(body)
	if len(body) == 0 {
		return nil
	}
	if !utf8.Valid(body) {
		return domain.Refuse(domain.Invalid, "api.bodyNotUTF8")
	}
	d := decoders.Get().(*strictDecoder)
	d.source.Reset(body)
	start := d.InputOffset()
	if err := d.Decode(into); err != nil {
		return explainJSON(err)
	}
	if d.InputOffset()-start < int64(len(body)) {
		return domain.Refuse(domain.Invalid, "api.bodyHasTrailingText")
	}
	// Reuse the decoder only after a complete object; otherwise it holds stale input.
	if len(body) <= smallBody && body[0] == '{' {
		decoders.Put(d)
	}
	return nil
}

// strictDecoder is kept between requests: making one costs more than decoding
// a move, as BenchmarkDecodeJSON shows.
type strictDecoder struct {
	*json.Decoder
	source bytes.Reader
}

var decoders = sync.Pool{New: func() any {
	d := &strictDecoder{}
	d.Decoder = json.NewDecoder(&d.source)
	d.DisallowUnknownFields()
	return d
}}

// MapEntry is a map's value that explains JSON of the wrong type by itself,
// because the decoder's error names the map and not the entry.
type MapEntry interface{ WrongType() error }

func explainJSON(err error) error {
	if err == nil || domain.CodeOf(err) != "" {
		return err
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return domain.Refuse(domain.Invalid, "api.bodyNotObject")
		}
		if entry, ok := reflect.Zero(wrong.Type).Interface().(MapEntry); ok {
			return entry.WrongType()
		}
		return domain.BadField(jsonPath(wrong.Field), "api.wrongType", "Text", describeType(wrong.Type))
	}
	if name, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		return domain.Refuse(domain.Invalid, "api.unknownField", "Text", fmt.Sprintf("%.80s", name))
	}
	return domain.Refuse(domain.Invalid, "api.bodyNotJSON", "Cause", fmt.Sprintf("%.120s", err.Error()))
}

// jsonPath drops the names of embedded Go structs, which mean nothing to a client.
func jsonPath(field string) string {
	var path []string
	for part := range strings.SplitSeq(field, ".") {
		if part != "" && !strings.HasSuffix(part, "Fields") && (part[0] < 'A' || part[0] > 'Z') {
			path = append(path, part)
		}
	}
	return strings.Join(path, ".")
}

func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "an object"
	default:
		return "a whole number"
	}
}

// ReadForm reads the fields of an HTML form.
func ReadForm(c echo.Context) (url.Values, error) {
	body, err := ReadBody(c, MaxBodyBytes)
	if err != nil {
		return nil, err
	}
	return ParseForm(body)
}

// ParseForm reads the fields of a form whose body has been read.
func ParseForm(body []byte) (url.Values, error) {
	form, err := url.ParseQuery(string(body))
	if err != nil {
		return nil, domain.Refuse(domain.Invalid, "api.badBodyType")
	}
	return form, nil
}

// Number reads a whole number from a form or a query, where empty means fallback.
func Number(field, text string, fallback int) (int, error) {
	text = domain.Fold(strings.TrimSpace(text))
	if text == "" {
		return fallback, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return 0, domain.BadField(field, "refusal.notWholeNumber")
	}
	return n, nil
}

// IdempotencyKey reads a request's Idempotency-Key. It returns nil if there is none.
func IdempotencyKey(c echo.Context, by domain.Viewer, body []byte) (*engine.IdempotencyKey, error) {
	return IdempotencyKeyFrom(c, c.Request().Header.Get("Idempotency-Key"), by, body)
}

// IdempotencyKeyFrom is IdempotencyKey for a key that came some other way, as in a form.
func IdempotencyKeyFrom(c echo.Context, key string, by domain.Viewer, body []byte) (*engine.IdempotencyKey, error) {
	if key == "" {
		return nil, nil //nolint:nilnil // A request without a key is an ordinary one.
	}
	if len(key) < minKeyLength || len(key) > maxKeyLength {
		return nil, domain.BadField("Idempotency-Key", "api.idempotencyKeyLength", "Least", minKeyLength, "Most", maxKeyLength)
	}
	scope := []string{c.Request().URL.Path, strconv.FormatBool(by.Admin), by.Account}
	for _, k := range by.Keys {
		scope = append(scope, string(k))
	}
	return engine.NewIdempotencyKey(key, strings.Join(scope, " "), body), nil
}

// Encode is for values whose types always encode.
func Encode[T any](reply T) []byte {
	data, err := json.Marshal(reply)
	if err != nil {
		panic(err)
	}
	return data
}

var okReply = []byte(`{"ok":true}`)
