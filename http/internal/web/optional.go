package web

import (
	"encoding/json"

	"parlor/domain"
)

// Optional is a field whose absence asks for something broad. It tells that
// absence from null, which is what a script sends for a value that it failed to find.
type Optional[T any] struct {
	Value T
	Given bool
	Null  bool
}

// UnmarshalJSON implements json.Unmarshaler.
func (o *Optional[T]) UnmarshalJSON(data []byte) error {
	o.Given = true
	o.Null = o.Null || string(data) == "null"
	return json.Unmarshal(data, &o.Value)
}

// NotNull refuses a field that was sent as null.
func (o *Optional[T]) NotNull(field string) error {
	if o.Null {
		return domain.BadField(field, "api.null")
	}
	return nil
}

// JSONSchemaAlias describes the field as a plain T.
func (Optional[T]) JSONSchemaAlias() any { return new(T) }
