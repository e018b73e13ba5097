package released_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// document is the part of OpenAPI that says what is sent and answered.
type document struct {
	Paths      map[string]map[string]operation
	Components struct {
		Schemas                              map[string]*schema
		Parameters, RequestBodies, Responses map[string]message
	}
}

type operation struct {
	Parameters  []message
	RequestBody message
	Responses   map[string]message
}

// message is a parameter, a request's body or a reply.
type message struct {
	Ref      string `json:"$ref"`
	Name, In string
	Required bool
	Schema   *schema
	Content  map[string]struct{ Schema *schema }
}

type schema struct {
	Ref                         string `json:"$ref"`
	Type                        typeList
	Enum                        []json.RawMessage
	Const                       json.RawMessage
	Required                    []string
	Properties                  map[string]*schema
	Items, AdditionalProperties *schema
	AllOf, AnyOf, OneOf         []*schema
}

// UnmarshalJSON reads the schemas true and false, which name no fields, as empty.
func (s *schema) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return nil
	}
	type plain schema
	return json.Unmarshal(data, (*plain)(s))
}

// typeList is written as one name or as a list of names.
type typeList []string

func (l *typeList) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	return json.Unmarshal(data, (*[]string)(l))
}

var pathParameter = regexp.MustCompile(`\{\w+\}`)

// routes returns the fields of each "METHOD /path". Their names start with
// "request", or with "reply" and a status.
func (d *document) routes() map[string]fields {
	routes := map[string]fields{}
	for address, methods := range d.Paths {
		for method, op := range methods {
			routes[strings.ToUpper(method)+" "+pathParameter.ReplaceAllString(address, "{}")] = d.operationFields(op)
		}
	}
	return routes
}

func (d *document) operationFields(op operation) fields {
	all := fields{}
	var required []string
	for _, parameter := range op.Parameters {
		if parameter = resolve(parameter, d.Components.Parameters); parameter.In == "path" {
			continue
		}
		name := parameter.In + "." + parameter.Name
		all.add(d.flatten("request."+name, parameter.Schema, nil))
		if parameter.Required {
			required = append(required, name)
		}
	}
	body := resolve(op.RequestBody, d.Components.RequestBodies)
	if body.Required {
		required = append(required, "body")
	}
	all.add(fields{"request": {required: required}})
	all.add(d.contentFields("request", body))
	for status, reply := range op.Responses {
		all.add(fields{"reply." + status: {}})
		all.add(d.contentFields("reply."+status, resolve(reply, d.Components.Responses)))
	}
	return all
}

func resolve(m message, components map[string]message) message {
	if m.Ref != "" {
		return components[path.Base(m.Ref)]
	}
	return m
}

func (d *document) contentFields(name string, m message) fields {
	all := fields{}
	for mediaType, content := range m.Content {
		all.add(d.flatten(name+"."+path.Base(mediaType), content.Schema, nil))
	}
	return all
}

// flatten returns a field and all the fields inside it, however the document
// arranges them. It stops at a reference that it is already following.
func (d *document) flatten(name string, s *schema, following []string) fields {
	if s == nil {
		return fields{name: {}}
	}
	all := fields{}
	all.add(fields{name: s.field()})
	for property, inner := range s.Properties {
		all.add(d.flatten(name+"."+property, inner, following))
	}
	for suffix, inner := range map[string]*schema{"[]": s.Items, ".*": s.AdditionalProperties} {
		if inner != nil {
			all.add(d.flatten(name+suffix, inner, following))
		}
	}
	if s.Ref != "" && !slices.Contains(following, s.Ref) {
		all.add(d.flatten(name, d.Components.Schemas[path.Base(s.Ref)], append(following, s.Ref)))
	}
	for _, part := range s.AllOf {
		all.add(d.flatten(name, part, following))
	}
	for _, alternatives := range [][]*schema{s.AnyOf, s.OneOf} {
		either := fields{}
		for _, alternative := range alternatives {
			either.addAlternative(d.flatten(name, alternative, following))
		}
		all.add(either)
	}
	return all
}

// field returns what a schema says of its own value. Without a type, its values or properties imply one.
func (s *schema) field() field {
	f := field{types: s.Type, required: s.Required}
	values := s.Enum
	if s.Const != nil {
		values = []json.RawMessage{s.Const}
	}
	typeByFirstByte := map[byte]string{'"': "string", 't': "boolean", 'f': "boolean", 'n': "null"}
	for _, value := range values {
		f.values = append(f.values, string(value))
		if s.Type == nil {
			f.types = append(f.types, cmp.Or(typeByFirstByte[value[0]], "integer"))
		}
	}
	if s.Type == nil && (s.Properties != nil || s.Required != nil) {
		f.types = append(f.types, "object")
	}
	return f
}
