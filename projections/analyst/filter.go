package analyst

import (
	"maps"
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

// condition is a part of a WHERE clause. Its SQL is made of names from the schema alone.
type condition struct {
	sql    string
	values []Value
}

var comparisons = map[string]string{"gt": ">", "gte": ">=", "lt": "<", "lte": "<=", "not": "IS NOT"}

// Select reads a table's name and the parameters of a request for it: limit,
// cursor, and filters such as game=ducks or players__gte=10.
func (svc *Service) Select(table string, parameters url.Values) (Selection, error) {
	t, ok := svc.stats.Schema().TableNamed(strings.ToLower(table))
	if !ok {
		return Selection{}, domain.Refuse(domain.NotFound, "api.noSuchTable", "Choices", strings.Join(svc.stats.Schema().TableNames(), ", "))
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
	at := s.table.ColumnIndex(name)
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
	s.filters = append(s.filters, conditionsFor(name, operator, values)...)
	if name == s.table.Key[0] && len(values) > 0 {
		s.narrow(operator, values)
	}
	return nil
}

// conditionsFor is the SQL of one filter. Without an operator any of the values will do, and with one a row must pass each.
func conditionsFor(column, operator string, values []Value) []condition {
	// A unary plus stops SQLite from using an index for a filter. It must seek
	// by the cursor instead, or every page would scan from the same row.
	column = "+" + column
	if operator == "" {
		return []condition{{sql: column + " IN " + placeholders(len(values)), values: values}}
	}
	test := column + " " + comparisons[operator] + " ?"
	if operator == "null" {
		test = "(" + column + " IS NULL) = (? <> 0)"
	}
	var conditions []condition
	for _, value := range values {
		conditions = append(conditions, condition{sql: test, values: []Value{value}})
	}
	return conditions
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
