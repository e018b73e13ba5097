package web

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

// Content describes a body.
type Content struct {
	Media string
	// Type is a value of the body's type, or Variants. Nil is text or bytes.
	Type any
}

// JSONBody describes JSON of a value's type.
func JSONBody(value any) Content { return Content{Media: echo.MIMEApplicationJSON, Type: value} }

// Response describes an answer. Without Media it has no body, and without Status it is another form of refusal.
type Response struct {
	Status      int
	Description string
	Media       string
	// Type is as in Content.
	Type any
}

// JSON describes a success with JSON of a value's type.
func JSON(value any) Response {
	return Response{Status: http.StatusOK, Media: echo.MIMEApplicationJSON, Type: value}
}

// File describes a success with text or bytes.
func File(media, description string) Response {
	return Response{Status: http.StatusOK, Media: media, Description: description}
}

// Redirect describes a 303.
func Redirect(description string) Response {
	return Response{Status: http.StatusSeeOther, Description: description}
}

// CSV describes what Export.SendCSV sends.
var CSV = File("text/csv", "UTF-8 with a byte order mark. No cell runs as a formula.")

var eventStream = File("text/event-stream",
	"Server-Sent Events. Each event's data is the whole public view and its id is the view's version; the current one comes first. "+
		"A new phase is sent at once and other changes are merged. The heartbeat, every 10 seconds, is the current view again. "+
		"A standard EventSource stops for good at a 502 or 503, so open a new one after an error.")

var unchanged = Response{Status: http.StatusNotModified, Description: "The view still has the version in If-None-Match"}
