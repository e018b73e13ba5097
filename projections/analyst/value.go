package analyst

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"

	"parlor/projections/stats"
)

// Value is one cell: NULL, an integer, a real, a text or a blob.
type Value struct{ cell any }

// JSONSchema describes a cell in the API's document.
func (Value) JSONSchema() *jsonschema.Schema {
	return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Type: "string"}, {Type: "number"}, {Type: "null"}}}
}

// Scan implements sql.Scanner. The driver hands over a fresh copy of a blob.
func (v *Value) Scan(cell any) error {
	v.cell = cell
	return nil
}

func scanRow(rows *sql.Rows, columns int) ([]Value, error) {
	row := make([]Value, columns)
	targets := make([]any, columns)
	for i := range row {
		targets[i] = &row[i]
	}
	if err := rows.Scan(targets...); err != nil {
		return nil, err
	}
	return row, nil
}

// IsNull reports whether the value is NULL.
func (v Value) IsNull() bool { return v.cell == nil }

// Number returns the value of an integer or a finite real.
func (v Value) Number() (float64, bool) {
	switch cell := v.cell.(type) {
	case int64:
		return float64(cell), true
	case float64:
		return cell, !math.IsInf(cell, 0)
	}
	return 0, false
}

// String is empty for NULL, and writes a blob as SQL does: x'00ff'.
func (v Value) String() string {
	switch cell := v.cell.(type) {
	case nil:
		return ""
	case string:
		return cell
	case int64:
		return strconv.FormatInt(cell, 10)
	case float64:
		return formatReal(cell)
	}
	return fmt.Sprintf("x'%x'", v.cell)
}

func formatReal(v float64) string {
	switch {
	case math.IsInf(v, 1):
		return "Infinity"
	case math.IsInf(v, -1):
		return "-Infinity"
	}
	number, _ := json.Marshal(v) // Only NaN would fail, which SQLite turns into NULL.
	return string(number)
}

// MarshalJSON implements json.Marshaler. Blobs and infinities, which JSON
// lacks, become their String.
func (v Value) MarshalJSON() ([]byte, error) {
	if v.IsNull() {
		return []byte("null"), nil
	}
	if _, ok := v.Number(); ok {
		return []byte(v.String()), nil
	}
	return json.Marshal(v.String())
}

// size is the value's length as JSON, where an escape can take six bytes.
func (v Value) size() int {
	encoded, _ := v.MarshalJSON() // Strings always encode.
	return len(encoded)
}

func parseValue(t stats.Type, text string) (Value, bool) {
	if t == stats.Text {
		return Value{text}, true
	}
	text = strings.ToLower(strings.TrimSpace(text))
	switch text {
	case "false":
		return Value{int64(0)}, true
	case "true":
		return Value{int64(1)}, true
	}
	if integer, err := strconv.ParseInt(text, 10, 64); err == nil {
		return Value{integer}, true
	}
	number, err := strconv.ParseFloat(text, 64)
	return Value{number}, err == nil && !math.IsNaN(number)
}
