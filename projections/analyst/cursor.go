package analyst

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	"parlor/domain"
)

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
	if err != nil || json.Unmarshal(encoded, &parts) != nil {
		return bad
	}
	if len(parts) != 1+len(s.table.Key) || parts[0] != s.table.Name {
		return bad
	}
	for i, name := range s.table.Key {
		column := s.table.Columns[s.table.ColumnIndex(name)]
		value, ok := parseValue(column.Type, parts[1+i])
		if !ok {
			return bad
		}
		s.after = append(s.after, value)
	}
	return nil
}
