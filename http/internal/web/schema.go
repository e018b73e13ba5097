package web

import (
	"reflect"

	"github.com/invopop/jsonschema"
)

// Schemas come from Go types. On a field, the tag doc is its description and the
// tag jsonschema has its limits, as in `jsonschema:"required,maxLength=100"`.
// A struct is written out wherever it is used, unless a blank field names it:
//
//	_ struct{} `schema:"Webhook" doc:"An optional description"`

const schemaPath = "#/components/schemas/"

// Enum is a string type with a fixed set of values.
type Enum interface{ Enum() []string }

// Values describes a string that is one of these.
type Values []string

// ListOf describes a list whose items no Go type describes.
type ListOf struct{ Item any }

// Variants describes a value that is one of several types.
type Variants struct {
	Name        string
	Description string
	// Shared, if set, has the fields that every variant has besides its own.
	Shared any
	Of     []any
	// Fields describes anew, by their names in JSON, the shared fields whose types say too little.
	Fields map[string]any
}

// JSONSchema describes the reply.
func (Done) JSONSchema() *jsonschema.Schema {
	properties := jsonschema.NewProperties()
	properties.Set("ok", &jsonschema.Schema{Const: true})
	return &jsonschema.Schema{Type: "object", Properties: properties}
}

// OK is the field "ok" of a reply that says more than Done does.
type OK bool

// JSONSchema describes the field.
func (OK) JSONSchema() *jsonschema.Schema { return &jsonschema.Schema{Const: true} }

// schemas makes the schemas of one document, and collects those that have names.
type schemas struct {
	reflector jsonschema.Reflector
	named     map[string]*jsonschema.Schema
}

func newSchemas() *schemas {
	s := &schemas{named: map[string]*jsonschema.Schema{}}
	s.reflector = jsonschema.Reflector{
		Anonymous:                  true,
		DoNotReference:             true,
		AllowAdditionalProperties:  true,
		RequiredFromJSONSchemaTags: true,
		Lookup:                     s.reference,
		Mapper:                     enumSchema,
		LookupComment:              docTag,
	}
	return s
}

// of describes a value's type. It also takes a reflect.Type, Values, ListOf, Variants or a finished schema.
func (s *schemas) of(value any) *jsonschema.Schema {
	switch value := value.(type) {
	case *jsonschema.Schema:
		return value
	case Values:
		return &jsonschema.Schema{Type: "string", Enum: anys(value)}
	case ListOf:
		return &jsonschema.Schema{Type: "array", Items: s.of(value.Item)}
	case Variants:
		return s.ofVariants(value)
	case reflect.Type:
		if id := s.reference(value); id != jsonschema.EmptyID {
			return &jsonschema.Schema{Ref: id.String()}
		}
		return s.inline(value)
	default:
		return s.of(reflect.TypeOf(value))
	}
}

func (s *schemas) inline(t reflect.Type) *jsonschema.Schema {
	schema := s.reflector.ReflectFromType(t)
	schema.Version = ""
	schema.ID = jsonschema.EmptyID
	schema.Definitions = nil
	listNullInEnums(schema)
	return schema
}

// listNullInEnums writes a nullable enum as one list of values, as the released API has it.
func listNullInEnums(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if either := schema.OneOf; len(either) == 2 && either[0].Enum != nil && either[1].Type == "null" {
		schema.OneOf = nil
		schema.Description = either[0].Description
		schema.Enum = either[0].Enum
		schema.Enum = append(schema.Enum, nil)
	}
	listNullInEnums(schema.Items)
	if schema.Properties != nil {
		for field := range schema.Properties.ValuesFromOldest() {
			listNullInEnums(field)
		}
	}
}

// reference returns the address of a named struct's schema, which it makes at first use.
func (s *schemas) reference(t reflect.Type) jsonschema.ID {
	name := blankTag(t).Get("schema")
	if name == "" {
		return jsonschema.EmptyID
	}
	if _, begun := s.named[name]; !begun {
		s.named[name] = nil // Without this, a type that holds itself would be described for ever.
		s.named[name] = s.inline(t)
	}
	return jsonschema.ID(schemaPath + name)
}

// ofVariants keeps shared fields and variants apart under allOf, because
// generators of clients misread a schema that has both properties and anyOf.
func (s *schemas) ofVariants(v Variants) *jsonschema.Schema {
	schema := &jsonschema.Schema{}
	for _, variant := range v.Of {
		schema.AnyOf = append(schema.AnyOf, s.of(variant))
	}
	if v.Shared != nil {
		shared := s.inline(reflect.TypeOf(v.Shared))
		for name, value := range v.Fields {
			field := s.of(value)
			field.Description = shared.Properties.Value(name).Description
			shared.Properties.Set(name, field)
		}
		if len(v.Of) == 0 {
			schema = shared
		} else {
			schema = &jsonschema.Schema{AllOf: []*jsonschema.Schema{shared, schema}}
		}
	}
	schema.Description = v.Description
	if v.Name == "" {
		return schema
	}
	s.named[v.Name] = schema
	return &jsonschema.Schema{Ref: schemaPath + v.Name}
}

func enumSchema(t reflect.Type) *jsonschema.Schema {
	enum, ok := reflect.Zero(t).Interface().(Enum)
	if !ok || t.Kind() == reflect.Struct {
		return nil
	}
	return &jsonschema.Schema{Type: "string", Enum: anys(enum.Enum())}
}

func anys(values []string) []any {
	list := make([]any, len(values))
	for i, value := range values {
		list[i] = value
	}
	return list
}

// docTag is the description of a field or, without a name, of its struct.
func docTag(t reflect.Type, name string) string {
	if name == "" {
		return blankTag(t).Get("doc")
	}
	field, _ := t.FieldByName(name)
	return field.Tag.Get("doc")
}

// blankTag is the tag of a struct's own blank field, and never that of an embedded struct.
func blankTag(t reflect.Type) reflect.StructTag {
	if t.Kind() != reflect.Struct {
		return ""
	}
	for field := range t.Fields() {
		if field.Name == "_" {
			return field.Tag
		}
	}
	return ""
}
