package lobby

import (
	"parlor/domain"
	"parlor/domain/room"
	"parlor/http/internal/web"
	"parlor/templates/locale"
)

func (s *Lobby) languageRoutes() []web.Route {
	return []web.Route{
		{
			Pattern: "POST " + MatchPath + "/language",
			Access:  web.Host | web.Admin,
			Summary: "Sets the language of what the whole room shares, such as the projector",
			Params:  web.RoomID,
			Handler: Send(s.Matches, languageBody.command),
		},
	}
}

type languageBody struct {
	Language string `json:"language" jsonschema:"maxLength=35" doc:"A BCP 47 tag; without it, en"`
}

func (b languageBody) command() domain.Command { return room.SetLanguage{Language: b.Language} }

type languageChoice struct {
	Tag    string
	Name   string
	Chosen bool
}

// languageChoices lists the pages' languages, and marks the one that suits a match's.
func languageChoices(tag string) []languageChoice {
	var choices []languageChoice
	for _, l := range locale.All() {
		choices = append(choices, languageChoice{Tag: l.Tag, Name: l.Name(), Chosen: l == locale.Match(tag)})
	}
	return choices
}
