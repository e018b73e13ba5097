package undercover

import (
	"encoding/json"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
	"parlor/http/internal/web"
)

type warningsReply struct {
	Warnings []words.Warning `json:"warnings"`
}

// wordsReply answers a command that may carry a judge's words: with their warnings if it does, and otherwise with OK.
type wordsReply struct {
	OK       bool            `json:"ok,omitempty"`
	Warnings []words.Warning `json:"warnings,omitzero"`
}

// warningsFor returns an empty list for good words, never nil, so that JSON shows it.
func warningsFor(given undercover.Words) ([]words.Warning, error) {
	cleaned, err := given.Clean()
	if err != nil {
		return nil, err
	}
	return append([]words.Warning{}, words.Check(cleaned.Normal, cleaned.Undercover)...), nil
}

// encodedWarnings is warningsFor for the lobby's replies, which know no game's types. It is nil without words.
func encodedWarnings(given *undercover.Words) (json.RawMessage, error) {
	if given == nil {
		return nil, nil
	}
	warnings, err := warningsFor(*given)
	if err != nil {
		return nil, err
	}
	return web.Encode(warnings), nil
}

func checkWords(_ echo.Context, given undercover.Words) (warningsReply, error) {
	warnings, err := warningsFor(given)
	if err != nil {
		return warningsReply{}, err
	}
	return warningsReply{Warnings: warnings}, nil
}

// doWithWords sends a command that may carry a judge's words.
func (s *server) doWithWords(c echo.Context, cmd domain.Command, given *undercover.Words) (wordsReply, error) {
	if err := s.Do(c, cmd).Err; err != nil {
		return wordsReply{}, err
	}
	if given == nil {
		return wordsReply{OK: true}, nil
	}
	warnings, err := warningsFor(*given)
	if err != nil {
		return wordsReply{}, err
	}
	return wordsReply{Warnings: warnings}, nil
}
