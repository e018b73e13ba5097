package undercover

import (
	"encoding/json"
	"net/http"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
	"parlor/http/internal/web"
)

type warningsReply struct {
	Warnings json.RawMessage `json:"warnings"`
}

// warningsFor returns nil without words, and an empty list for good ones.
func warningsFor(given *undercover.Words) (json.RawMessage, error) {
	if given == nil {
		return nil, nil
	}
	w, err := given.Clean()
	if err != nil {
		return nil, err
	}
	return web.Encode(append([]words.Warning{}, words.Check(w.Normal, w.Undercover)...)), nil
}

func checkWords(c echo.Context) error {
	given, _, err := web.ReadJSON[undercover.Words](c)
	if err != nil {
		return err
	}
	warnings, err := warningsFor(&given)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, warningsReply{warnings})
}

// doWithWords answers a command that may carry a judge's words with their warnings.
func (s *server) doWithWords(c echo.Context, cmd domain.Command, given *undercover.Words) error {
	result := s.Do(c, cmd)
	if result.Err != nil || given == nil {
		return web.SendResult(c, result)
	}
	warnings, err := warningsFor(given)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, warningsReply{warnings})
}
