package lobby

import (
	"parlor/domain"
	"parlor/domain/match"
)

func (s *Lobby) languageRoutes() {
	type languageBody struct {
		Language string `json:"language"`
	}
	s.Echo.POST(MatchPath+"/language", Command(s, func(b languageBody) domain.Command { return match.SetLanguage{Language: b.Language} }))
}
