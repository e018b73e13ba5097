package domain

import (
	"errors"
	"fmt"
	"time"
)

// Code says what kind of refusal this is. The API sends it as error.code.
type Code string

// The kinds of refusal.
const (
	Invalid      Code = "invalid"      // bad input
	Unauthorized Code = "unauthorized" // no token, or one that means nothing here
	Forbidden    Code = "forbidden"    // known, but not allowed to do this
	NotFound     Code = "not_found"
	Conflict     Code = "conflict" // the wrong moment, or already done differently
	Gone         Code = "gone"     // finished or spent
	TooLarge     Code = "too_large"
	TooMany      Code = "too_many"
	Unavailable  Code = "unavailable" // try again shortly
)

// Refusal is an error whose message is safe to show to whoever caused it.
type Refusal struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Field names the input at fault, if there is one.
	Field string `json:"field,omitempty"`
	// Wait is the longest that it can take before trying again is of use, if known.
	Wait time.Duration `json:"-"`
	// Cause is what Message was made from, or nil if it was written as it stands.
	Cause *Cause `json:"-"`
}

// Cause keeps a refusal's values, so that the edge of the program can word it
// in any language. Format names the refusal, and leaves out the field's name.
type Cause struct {
	Format string
	Values []any
}

func (r *Refusal) Error() string { return r.Message }

// Refuse returns a Refusal with a formatted message.
func Refuse(code Code, format string, args ...any) error {
	return &Refusal{Code: code, Message: fmt.Sprintf(format, args...), Cause: &Cause{format, args}}
}

// SlowDown refuses what is past a limit that eases after a wait.
func SlowDown(wait time.Duration, format string, args ...any) error {
	return &Refusal{Code: TooMany, Message: fmt.Sprintf(format, args...), Wait: wait, Cause: &Cause{format, args}}
}

// BadField refuses one input. The message continues the field's name:
// BadField("name", "is empty") reads "name is empty".
func BadField(field, format string, args ...any) error {
	return &Refusal{Code: Invalid, Field: field, Message: field + " " + fmt.Sprintf(format, args...), Cause: &Cause{format, args}}
}

// CodeOf returns the code of a refusal, and "" for any other error or none.
func CodeOf(err error) Code {
	if r, ok := errors.AsType[*Refusal](err); ok {
		return r.Code
	}
	return ""
}

// ErrMoved refuses a command because a successor has taken over the stream.
// The engine tries again there if the command was addressed to an alias.
var ErrMoved = Refuse(Gone, "this game is over, and the next one has begun")

// ErrWrongGame refuses a command that belongs to another kind of game.
var ErrWrongGame = Refuse(Conflict, "that is not a move in this game")
