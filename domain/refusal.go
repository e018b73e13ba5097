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
	// ID names the refusal's sentence in refusals/ and in the catalogs. It is empty
	// if the message came from elsewhere, as the database's complaint about a query does.
	ID string `json:"-"`
	// Values fill the sentence in. They are pairs of a name and a value.
	Values []any `json:"-"`
}

func (r *Refusal) Error() string { return r.Message }

// NewRefusal returns the refusal whose sentence has an id. The field may be empty.
func NewRefusal(code Code, field, id string, values ...any) *Refusal {
	return &Refusal{
		Code:    code,
		Message: fillSentence(id, field, values),
		Field:   field,
		ID:      id,
		Values:  values,
	}
}

// Refuse returns a refusal that blames no field:
//
//	Refuse(Conflict, "refusal.gameFull", "Most", 12)
func Refuse(code Code, id string, values ...any) error {
	return NewRefusal(code, "", id, values...)
}

// BadField refuses one input as invalid. Its sentence has the field's name as {{.Field}}.
func BadField(field, id string, values ...any) error {
	return NewRefusal(Invalid, field, id, values...)
}

// SlowDown refuses what is past a limit that eases after a wait.
func SlowDown(wait time.Duration, id string, values ...any) error {
	refusal := NewRefusal(TooMany, "", id, values...)
	refusal.Wait = wait
	return refusal
}

// Quote puts the start of what someone typed in quotation marks, for a refusal to show.
func Quote[T ~string](text T) string { return fmt.Sprintf("%.40q", text) }

// CodeOf returns the code of a refusal, and "" for any other error or none.
func CodeOf(err error) Code {
	if r, ok := errors.AsType[*Refusal](err); ok {
		return r.Code
	}
	return ""
}

// ErrMoved refuses a command because a successor has taken over the stream.
// The engine tries again there if the command was addressed to an alias.
var ErrMoved = Refuse(Gone, "refusal.moved")

// ErrWrongGame refuses a command that belongs to another kind of game.
var ErrWrongGame = Refuse(Conflict, "api.wrongGame")

// CheckShown refuses to replace something that changed at a later version than the one that
// the sender was shown. A sender who names no version gives 0, and replaces whatever is there.
func CheckShown(shown, changedAt int64) error {
	if shown != 0 && shown < changedAt {
		return Refuse(Conflict, "refusal.changedMeanwhile")
	}
	return nil
}
