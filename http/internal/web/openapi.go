package web

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"

	"parlor/domain/prose"
)

const apiDescription = "JSON in and out. Programs send `Authorization: Bearer TOKEN`; browsers use cookies.\n" +
	"Success is 200, and is sent only after the command is on disk. Unknown fields are refused.\n" +
	"Repeating a command changes nothing and succeeds again, except where a route takes an `Idempotency-Key`.\n\n" +
	"Each operation's `x-access` lists who may call it: anyone, host, moderator, stage, player, account, analyst or admin.\n"

// refused is what every operation may answer.
var refused = Response{
	Description: "400 invalid, 401 unauthorized, 403 forbidden, 404 not_found, 405 wrong_method, " +
		"409 conflict (the wrong moment, or already done), 410 gone (finished or spent), 413 too_large, " +
		"429 too_many, 503 unavailable. The last two carry Retry-After.",
	Media: "application/json",
	Type:  refusalReply{},
}

var idempotencyKey = parameter{
	Name: "Idempotency-Key",
	In:   "header",
	Description: "Chosen at random. For ten minutes, the same key from the same caller " +
		"with the same route and body gets the first reply again.",
	Schema: &jsonschema.Schema{Type: "string", MinLength: new(uint64(minKeyLength)), MaxLength: new(uint64(maxKeyLength))},
}

type object = map[string]any

type operation struct {
	ID          string              `json:"operationId"`
	Summary     string              `json:"summary"`
	Description string              `json:"description,omitempty"`
	Access      []string            `json:"x-access"` //nolint:tagliatelle // OpenAPI's extensions are spelt so.
	Parameters  []parameter         `json:"parameters,omitempty"`
	RequestBody *message            `json:"requestBody,omitempty"`
	Responses   map[string]*message `json:"responses"`
}

type parameter struct {
	Name        string             `json:"name"`
	In          string             `json:"in"`
	Required    bool               `json:"required,omitempty"`
	Description string             `json:"description,omitempty"`
	Schema      *jsonschema.Schema `json:"schema"`
}

// message is a request's body or a response.
type message struct {
	Ref         string            `json:"$ref,omitempty"`
	Description string            `json:"description,omitempty"`
	Content     map[string]object `json:"content,omitempty"`
}

var (
	pathParameter = regexp.MustCompile(`:(\w+)`)
	pathWord      = regexp.MustCompile(`\{?[a-zA-Z]+`)
)

// OpenAPI describes the mounted routes that have a summary.
func (r *Router) OpenAPI() ([]byte, error) {
	types := newSchemas()
	paths := map[string]map[string]operation{}
	for _, route := range r.routes {
		if route.Summary == "" {
			continue
		}
		method, path := route.methodAndPath()
		method = strings.ToLower(method)
		path = pathParameter.ReplaceAllString(path, "{$1}")
		if paths[path] == nil {
			paths[path] = map[string]operation{}
		}
		paths[path][method] = operation{
			ID:          operationID(method, path),
			Summary:     route.Summary,
			Description: route.Description,
			Access:      route.Access.names(),
			Parameters:  types.parameters(route),
			RequestBody: types.requestBody(route.Handler.bodies),
			Responses:   types.responses(route.Handler.responses),
		}
	}
	refusal := &message{}
	types.addResponse(refusal, refused)
	return json.MarshalIndent(object{
		"openapi":  "3.1.0",
		"info":     object{"title": "Parlor", "version": "1", "description": apiDescription},
		"servers":  []object{{"url": "/"}},
		"security": []object{{"token": []string{}}, {}},
		"paths":    paths,
		"components": object{
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
			"responses":       object{"Refused": refusal},
			"schemas":         types.named,
		},
	}, "", " ")
}

// operationID names POST /api/matches/{id}/close-vote postMatchesByIdCloseVote.
func operationID(method, path string) string {
	var id strings.Builder
	id.WriteString(method)
	for _, word := range pathWord.FindAllString(strings.TrimPrefix(path, "/api"), -1) {
		name, isParameter := strings.CutPrefix(word, "{")
		if isParameter {
			id.WriteString("By")
		}
		id.WriteString(prose.Capital(name))
	}
	return id.String()
}

func (s *schemas) parameters(route Route) []parameter {
	var list []parameter
	for _, found := range pathParameter.FindAllStringSubmatch(route.Pattern, -1) {
		list = append(list, parameter{
			Name:        found[1],
			In:          "path",
			Required:    true,
			Description: route.Params[found[1]],
			Schema:      &jsonschema.Schema{Type: "string"},
		})
	}
	if route.Query != nil {
		list = append(list, s.queryParameters(route.Query)...)
	}
	if route.Handler.keyed {
		list = append(list, idempotencyKey)
	}
	return list
}

func (s *schemas) queryParameters(query any) []parameter {
	fields := s.of(query)
	var list []parameter
	for name, field := range fields.Properties.FromOldest() {
		schema := *field
		schema.Description = ""
		list = append(list, parameter{
			Name:        name,
			In:          "query",
			Required:    slices.Contains(fields.Required, name),
			Description: field.Description,
			Schema:      &schema,
		})
	}
	return list
}

func (s *schemas) requestBody(bodies []Content) *message {
	if len(bodies) == 0 {
		return nil
	}
	body := &message{}
	for _, content := range bodies {
		s.addContent(body, content)
	}
	return body
}

func (s *schemas) responses(responses []Response) map[string]*message {
	byStatus := map[string]*message{"default": {Ref: "#/components/responses/Refused"}}
	for _, response := range responses {
		if response.Status == 0 {
			refusal := &message{}
			s.addResponse(refusal, refused)
			s.addResponse(refusal, response)
			byStatus["default"] = refusal
			continue
		}
		status := strconv.Itoa(response.Status)
		if byStatus[status] == nil {
			byStatus[status] = &message{Description: http.StatusText(response.Status)}
		}
		s.addResponse(byStatus[status], response)
	}
	return byStatus
}

func (s *schemas) addResponse(m *message, response Response) {
	m.Description = cmp.Or(response.Description, m.Description)
	if response.Media != "" {
		s.addContent(m, Content{Media: response.Media, Type: response.Type})
	}
}

func (s *schemas) addContent(m *message, content Content) {
	schema := &jsonschema.Schema{Type: "string"}
	if content.Type != nil {
		schema = s.of(content.Type)
	}
	if m.Content == nil {
		m.Content = map[string]object{}
	}
	m.Content[content.Media] = object{"schema": schema}
}
