package golden_test

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/eventstore"
	"parlor/http/games"
)

// fill gives every field that JSON can reach a random value.
func fill(v reflect.Value, random *rand.Rand) {
	texts := []string{"", "rock", "a \"b\" \\ <c>\n", "é 鴨 🦆 \u2028"}
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.UnixMilli(random.Int64N(1 << 42)).UTC()))
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() && field.Tag.Get("json") != "-" {
				fill(v.Field(i), random)
			}
		}
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), random)
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		if v.Kind() == reflect.Slice {
			length := random.IntN(3)
			v.Set(reflect.MakeSlice(v.Type(), length, length))
		}
		for i := range v.Len() {
			fill(v.Index(i), random)
		}
	case v.Kind() == reflect.Map:
		key := reflect.New(v.Type().Key()).Elem()
		value := reflect.New(v.Type().Elem()).Elem()
		fill(key, random)
		fill(value, random)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case v.Kind() == reflect.String:
		v.SetString(texts[random.IntN(len(texts))])
	case v.Kind() == reflect.Bool:
		v.SetBool(random.IntN(2) == 0)
	case v.CanInt():
		v.SetInt(random.Int64N(100))
	case v.CanUint():
		v.SetUint(random.Uint64N(100))
	}
}

// The catalog decodes with a faster library than the one that wrote the log.
func TestEveryEventDecodesAsTheStandardLibraryHasIt(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	blanks := map[string][]func() domain.Event{}
	for _, kind := range games.All.Kinds() {
		blanks[kind.Name] = kind.Events
		if kind.Parent != nil {
			blanks[kind.Parent.Name] = kind.Parent.Events
		}
	}
	for kind, events := range blanks {
		for _, blank := range slices.Repeat(events, 20) {
			event := blank()
			fill(reflect.ValueOf(event).Elem(), random)
			entry, err := app.Catalog.Encode(kind, event)
			check(t, err)
			entry.Texts = nil
			want := blank()
			refused := json.Unmarshal(entry.Data, want) != nil
			got, err := app.Catalog.Decode(kind, entry.Record)
			if refused != (err != nil) || !refused && !reflect.DeepEqual(got, want) {
				t.Fatalf("%s of %s decodes as %+v (%v), and not %+v", entry.Data, kind, got, err, want)
			}
		}
	}
}

func BenchmarkDecode(b *testing.B) {
	rec := eventstore.Record{Type: "ChoiceMade", Schema: 1, Data: []byte(`{"player":"01MBTJQ1G0Y7TE41VMA0WHECS5","round":12,"choice":"paper","ghost":true}`)}
	b.Run("catalog", func(b *testing.B) {
		for b.Loop() {
			if _, err := app.Catalog.Decode(ducks.Kind.Name, rec); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("standard library", func(b *testing.B) {
		for b.Loop() {
			if err := json.Unmarshal(rec.Data, new(ducks.ChoiceMade)); err != nil {
				b.Fatal(err)
			}
		}
	})
}
