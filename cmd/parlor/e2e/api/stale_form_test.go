package api_test

import (
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

func TestChangesToTheRulesForNamesKeepAnothers(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	s.Post(m.API("/names"), m.Token, obj{"denyList": []string{"goose", "swan"}}).OK()
	s.Post(m.API("/names"), m.Token, obj{"onlyChanges": true, "denyList": []string{"heron"}, "generatedNames": true}).OK()

	stale := obj{"onlyChanges": true, "denyListWas": []string{"goose", "swan"}, "denyList": []string{"goose, stork"}}
	s.Post(m.API("/names"), m.Token, stale).OK()
	s.Get(m.API(""), m.Token).OK(`"denyList":["goose","heron","stork"]`, `"generatedNames":true`)
}

func TestPrizesAreNotReplacedUnseen(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	shown := apptest.Decode[struct{ Version int64 }](s.Get(m.API(""), m.Token).OK())
	offer := func(name string) obj { return obj{"version": shown.Version, "prizes": obj{"1": obj{"name": name}}} }
	s.Join(m, "Ada")

	s.Post(m.API("/prizes"), m.Token, offer("Mug")).OK()
	s.Post(m.API("/prizes"), m.Token, offer("Mug")).OK()
	s.Post(m.API("/prizes"), m.Token, offer("Hat")).Is(409, "changed elsewhere")
	s.Post(m.API("/prizes"), m.Token, obj{"prizes": obj{"": obj{"name": "Hat"}}}).Is(400, `The prize \"Hat\" needs a rank`)
	s.Get(m.API(""), m.Token).OK("Mug")
}
