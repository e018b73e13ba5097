package signin_test

import (
	"net/http"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/app"
	"parlor/http/config"
)

func (s site) requireLogged(text string) {
	s.T.Helper()
	if !strings.Contains(s.Logs.String(), text) {
		s.T.Errorf("the log lacks %q:\n%s", text, s.Logs)
	}
}

func TestAClaimMayBeOnlyAtUserInfo(t *testing.T) {
	t.Parallel()
	s := newSite(t, func(o *app.Options) { o.SignIn.Claims = []config.Claim{{Name: "groups", Value: "players"}} })
	v := s.visitor("1", "Ada")
	with := func(info obj) string { return v.approve("oidc", "/", obj{"userinfo": info}) }
	v.arrives(with(obj{"groups": []string{"staff", "players"}}), "/")
	v.refused(with(obj{}), http.StatusForbidden, "not among those")
	s.requireLogged("neither the ID token nor userinfo has groups")
	v.refused(with(obj{"groups": []string{"/players"}}), http.StatusForbidden, "not among those")
	s.requireLogged("groups is there, but without")
	v.refused(with(obj{"sub": "2", "groups": "players"}), http.StatusForbidden, "not confirmed")

	s.mock.failing.Store("/userinfo", true)
	v.refused(with(obj{"groups": "players"}), http.StatusServiceUnavailable, "no answer from Example")
	v.arrives(v.approve("oidc", "/", obj{"groups": "players", "name": nil}), "/")
}

func TestANameMayComeInParts(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for want, claims := range map[string]obj{
		"Ada King": {"given_name": "Ada", "family_name": "King", "preferred_username": "ak@example.org"},
		"Bo":       {"preferred_username": "b123", "userinfo": obj{"given_name": "Bo"}},
		"cy":       {"userinfo": obj{"preferred_username": "cy@example.org"}},
	} {
		v := s.visitor("1", "")
		v.arrives(v.approve("oidc", "/", claims), "/")
		v.Get("/democracy/continue", "").OK(`value="` + want + `"`)
	}
}

func TestAFailureIsPutDownToItsCause(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	v := s.visitor("1", "Ada")
	s.mock.failing.Store("/keys", true)
	v.refused(v.approve("oidc", "/", nil), http.StatusServiceUnavailable, "no answer from Example")
	s.requireLogged("503 Service Unavailable")
	s.mock.failing.Clear()

	denied := withParameter(v.approve("oidc", "/", nil), "error", "access_denied")
	v.refused(withParameter(denied, "error_description", "User is not assigned"), http.StatusForbidden, "Example did not sign you in")
	s.requireLogged("access_denied User is not assigned")
	v.refused(withParameter(v.approve("oidc", "/", nil), "error", "invalid_scope"), http.StatusServiceUnavailable, "not set up correctly")

	spent := withParameter(v.approve("oidc", "/", nil), "code", "wrong")
	s.mock.calls.Store(0)
	v.refused(spent, http.StatusForbidden, "not confirmed")
	if calls := s.mock.calls.Load(); calls != 1 {
		t.Errorf("a refused code was sent %d times", calls)
	}

	s.Options.SignIn.OIDC.Secret = "mistyped"
	s.Restart()
	v.refused(v.approve("oidc", "/", nil), http.StatusServiceUnavailable, "not set up correctly")
	s.requireLogged("a secret of length 8")

	s.Options.SignIn.Issuer += "/"
	s.Restart()
	for range 2 {
		v.Get("/auth/oidc", "").Is(http.StatusServiceUnavailable, "not set up correctly")
	}
	s.requireLogged("did not match the issuer")
}

func TestAProviderMayWantTheSecretInTheForm(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.mock.secretInForm.Store(true)
	v := s.visitor("1", "Ada").signIn("oidc")
	v.refused(withParameter(v.approve("oidc", "/", nil), "code", "wrong"), http.StatusForbidden, "not confirmed")
}
