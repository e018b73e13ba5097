package undercover

import (
	"bytes"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/undercover"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
)

// choiceFields are the host's choices, in a new match or in a change of settings.
type choiceFields struct {
	undercover.Settings
	Words *undercover.Words `json:"words" doc:"Words make the host a judge."`
}

// settingsBody is a change of settings. Decoding checks its fields, and the game applies the patch.
type settingsBody struct {
	choiceFields
	patch undercover.Patch
}

// UnmarshalJSON implements json.Unmarshaler.
func (b *settingsBody) UnmarshalJSON(data []byte) error {
	b.patch = bytes.Clone(data)
	return web.DecodeJSON(data, &b.choiceFields)
}

// describedSettingsBody is settingsBody as the API's description was released. The route refuses
// the fields of a new match, but a generated client that names them must still compile.
type describedSettingsBody struct {
	choiceFields
	creationFields
}

// guardSettings refuses a caller who could not change the settings, before a large body is read for them.
func (s *server) guardSettings(c echo.Context) error {
	_, err := lobby.ReadGame(s.Matches, c, func(game *undercover.Game, viewer domain.Viewer) (struct{}, error) {
		if _, err := game.Room.AsHost(viewer); err != nil {
			return struct{}{}, err
		}
		return struct{}{}, game.CheckInLobby()
	})
	return err
}

func (s *server) changeSettings(c echo.Context, b settingsBody) (wordsReply, error) {
	return s.doWithWords(c, undercover.Configure{Patch: b.patch, Words: b.Words}, b.Words)
}
