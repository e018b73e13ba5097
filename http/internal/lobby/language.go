package lobby

import (
	"parlor/domain"
	"parlor/domain/room"
	"parlor/templates/locale"
)

func (s *Lobby) languageRoutes() {
	type languageBody struct {
		Language string `json:"language"`
	}
	s.Echo.POST(MatchPath+"/language", Command(s, func(b languageBody) domain.Command { return room.SetLanguage{Language: b.Language} }))
}

type languageChoice struct {
	Tag, Name string
	Chosen    bool
}

// languageChoices lists the pages' languages, and marks the one that suits a match's.
func languageChoices(tag string) []languageChoice {
	var choices []languageChoice
	for _, l := range locale.All() {
		choices = append(choices, languageChoice{l.Tag, l.Name(), l == locale.Match(tag)})
	}
	return choices
}
