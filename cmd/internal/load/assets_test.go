package load

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"parlor/templates"
)

func TestPhonesFollowARematchAsTheServedScriptDoes(t *testing.T) {
	s := scripts{imports: map[string][]string{}}
	if _, err := s.followSpread(); err == nil {
		t.Error("a spread is known before any script is read")
	}
	path := templates.AssetURL("ducks/play.js")
	served := httptest.NewRecorder()
	templates.Assets().ServeHTTP(served, httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil))
	if len(s.importsOf(path, served.Body.Bytes())) == 0 {
		t.Error("the script imports nothing")
	}
	if spread, err := s.followSpread(); err != nil || spread != 0.2 {
		t.Errorf("the spread is %v, %v", spread, err)
	}
}
