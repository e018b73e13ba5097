package analyst

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"parlor/domain"
	"parlor/projections/stats"
)

// Limits on a selection.
const (
	// DefaultPageRows is how many rows a page has unless it is told.
	DefaultPageRows = 100
	// MaxFilterValues is the most values in all of a selection's filters.
	MaxFilterValues = 200
)

// Selection is some rows of one table, in the order of its key.
type Selection struct {
	table   stats.Table
	filters []condition
	// floor and ceiling repeat filters on the key's first column in a form
	// that lets SQLite skip what lies outside.
	floor   []condition
	ceiling []condition
	// after is the key of the last row that has been seen.
	after []Value
	// limit is 0 if none was given.
	limit int
}

// condition is a part of a WHERE clause. Its SQL is made of names from the catalogue alone.
type condition struct {
	sql    string
	values []Value
}

var comparisons = map[string]string{"gt": ">", "gte": ">=", "lt": "<", "lte": "<=", "not": "IS NOT"}

// Select reads a table's name and the parameters of a request for it: limit,
// cursor, and filters such as game=ducks or players__gte=10.
func (d *Desk) Select(table string, parameters url.Values) (Selection, error) {
	t, ok := d.stats.Schema().TableNamed(strings.ToLower(table))
	if !ok {
		return Selection{}, domain.Refuse(domain.NotFound, "api.noSuchTable", "Choices", strings.Join(d.stats.Schema().TableNames(), ", "))
	}
	s := Selection{table: t}
	count := 0
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		texts := parameters[name]
		var err error
		switch {
		case len(texts) > 1 && (name == "limit" || name == "cursor"):
			err = domain.BadField(name, "api.repeatedParameter")
		case name == "limit":
			s.limit, err = strconv.Atoi(strings.TrimSpace(parameters.Get(name)))
			if err != nil || s.limit < 1 {
				err = domain.BadField(name, "api.notWholeFromOne")
			}
		case name == "cursor":
			err = s.resume(parameters.Get(name))
		default:
			count += len(texts)
			if count > MaxFilterValues {
				return Selection{}, domain.Refuse(domain.Invalid, "api.tooManyFilterValues", "Most", MaxFilterValues)
			}
			err = s.filter(name, texts)
		}
		if err != nil {
			return Selection{}, err
		}
	}
	return s, nil
}

// Table is the name of the selection's table.
func (s Selection) Table() string { return s.table.Name }

func (s *Selection) filter(parameter string, texts []string) error {
	name, operator, _ := strings.Cut(strings.ToLower(parameter), "__")
	at := slices.Index(s.table.ColumnNames(), name)
	if at < 0 {
		return domain.BadField(parameter, "api.noSuchColumn", "Text", s.table.Name, "Choices", strings.Join(s.table.ColumnNames(), ", "))
	}
	column := s.table.Columns[at]
	if operator == "null" {
		column.Type = stats.Integer
	} else if operator != "" && comparisons[operator] == "" {
		return domain.BadField(parameter, "api.badFilterEnding")
	}
	values := make([]Value, len(texts))
	for i, text := range texts {
		var ok bool
		values[i], ok = parseValue(column.Type, text)
		if !ok {
			return domain.BadField(parameter, "api.badFilterValue")
		}
	}
	// A unary plus stops SQLite from using an index for a filter. It must seek
	// by the cursor instead, or every page would scan from the same row.
	if operator == "" {
		s.filters = append(s.filters, condition{"+" + name + " IN " + placeholders(len(values)), values})
	}
	for _, value := range values {
		if operator == "null" {
			s.filters = append(s.filters, condition{"(+" + name + " IS NULL) = (? <> 0)", []Value{value}})
		} else if operator != "" {
			s.filters = append(s.filters, condition{"+" + name + " " + comparisons[operator] + " ?", []Value{value}})
		}
	}
	if name == s.table.Key[0] && len(values) > 0 {
		s.narrow(operator, values)
	}
	return nil
}

// narrow sets floor and ceiling from a filter on the key's first column.
func (s *Selection) narrow(operator string, values []Value) {
	// With one argument, min and max would be aggregates.
	values = append(slices.Clone(values), values[0])
	if operator == "" || strings.HasPrefix(operator, "gt") {
		s.floor = append(s.floor, condition{s.table.Key[0] + " >= min" + placeholders(len(values)), values})
	}
	if operator == "" || strings.HasPrefix(operator, "lt") {
		s.ceiling = append(s.ceiling, condition{s.table.Key[0] + " <= max" + placeholders(len(values)), values})
	}
}

func placeholders(n int) string { return "(" + strings.TrimSuffix(strings.Repeat("?,", n), ",") + ")" }

func parseValue(t stats.Type, text string) (Value, bool) {
	if t == stats.Text {
		return Value{text}, true
	}
	text = strings.ToLower(strings.TrimSpace(text))
	if flag, ok := map[string]int64{"false": 0, "true": 1}[text]; ok {
		return Value{flag}, true
	}
	if integer, err := strconv.ParseInt(text, 10, 64); err == nil {
		return Value{integer}, true
	}
	number, err := strconv.ParseFloat(text, 64)
	return Value{number}, err == nil && !math.IsNaN(number)
}

// cursor encodes the table's name and the key of the last row seen.
func (s Selection) cursor(key []Value) string {
	parts := []string{s.table.Name}
	for _, value := range key {
		parts = append(parts, value.String())
	}
	encoded, _ := json.Marshal(parts) // Strings always encode.
	return base64.RawURLEncoding.EncodeToString(encoded)
}

// resume makes the selection start after a cursor. An empty one means the first row.
func (s *Selection) resume(cursor string) error {
	cursor = strings.TrimSpace(cursor)
	if cursor == "" {
		return nil
	}
	bad := domain.BadField("cursor", "api.badTableCursor", "Text", s.table.Name)
	var parts []string
	encoded, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || json.Unmarshal(encoded, &parts) != nil || len(parts) != 1+len(s.table.Key) || parts[0] != s.table.Name {
		return bad
	}
	for i, name := range s.table.Key {
		value, ok := parseValue(s.table.Columns[slices.Index(s.table.ColumnNames(), name)].Type, parts[1+i])
		if !ok {
			return bad
		}
		s.after = append(s.after, value)
	}
	return nil
}
