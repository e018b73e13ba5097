package lobby

import (
	"encoding/json"

	"parlor/domain"
)

// optional is a field whose absence asks for something broad. It tells that
// absence from null, which is what a script sends for a value that it failed to find.
type optional[T any] struct {
	value T
	given bool
	null  bool
}

// UnmarshalJSON implements json.Unmarshaler.
func (o *optional[T]) UnmarshalJSON(data []byte) error {
	o.given = true
	o.null = o.null || string(data) == "null"
	return json.Unmarshal(data, &o.value)
}

// notNull refuses a field that was sent as null.
func (o *optional[T]) notNull(field string) error {
	if o.null {
		return domain.BadField(field, "api.null")
	}
	return nil
}

// JSONSchemaAlias describes the field as a plain T.
func (optional[T]) JSONSchemaAlias() any { return new(T) }
