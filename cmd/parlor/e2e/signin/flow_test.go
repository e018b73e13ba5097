package signin_test

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/http/config"
)

var providers = []string{"oidc", "twitch", "discord"}

func withParameter(link, name, value string) string {
	parsed, _ := url.Parse(link)
	query := parsed.Query()
	query.Set(name, value)
	parsed.RawQuery = query.Encode()
	return parsed.String()
}

func TestWithoutFlagsThereIsNoProvider(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	for _, p := range providers {
		s.Get("/auth/"+p, "").Is(http.StatusNotFound)
		s.Get("/auth/"+p+"/callback", "").Is(http.StatusNotFound)
	}
	s.Get("/democracy/login", "").OK().Lacks("/auth/")
}

func TestAWrongTokenIsRefused(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for _, p := range []string{"oidc", "twitch"} {
		for _, changed := range []obj{
			{"nonce": "another"}, {"nonce": nil}, {"aud": "another-client"}, {"aud": []string{clientID, "other"}, "azp": "other"},
			{"iss": "https://elsewhere.example.org"}, {"exp": s.Clock.Now().Unix() - 1}, {"sub": ""}, {"forged": true},
		} {
			v := s.visitor("1", "Ada")
			v.refused(v.approve(p, "/", changed), http.StatusForbidden, "not confirmed")
		}
		s.visitor("1", "Ada").signIn(p)
	}
	if logs := s.Logs.String(); !strings.Contains(logs, "another nonce") || strings.Contains(logs, accessToken) || strings.Contains(logs, clientSecret) {
		t.Errorf("the log must have the cause, and no secret:\n%s", logs)
	}
}

func TestEveryRequiredClaimMustBeThere(t *testing.T) {
	t.Parallel()
	s := newSite(t, func(o *app.Options) {
		o.SignIn.Claims = []config.Claim{{Name: "hd", Value: "example.org"}, {Name: "email_verified", Value: "true"}}
	})
	v := s.visitor("1", "Ada")
	for _, changed := range []obj{
		nil, {"hd": "example.org"}, {"hd": "example.org", "email_verified": false},
		{"hd": "example.org.test", "email_verified": true}, {"email": "ada@example.org", "email_verified": true},
	} {
		v.refused(v.approve("oidc", "/", changed), http.StatusForbidden, "not among those")
	}
	v.arrives(v.approve("oidc", "/", obj{"hd": "example.org", "email_verified": true}), "/")
	v.arrives(v.approve("oidc", "/", obj{"hd": []string{"other", "example.org"}, "email_verified": "true"}), "/")
	if at := v.Get("/auth/oidc", "").Header.Get("Location"); !strings.Contains(at, "scope=openid+profile+email&") {
		t.Errorf("these claims need the scope email: %s", at)
	}
}

func TestACallbackCountsOnceAndInItsOwnBrowser(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.mock.lenient.Store(true)
	for i, p := range providers {
		v := s.visitor("1", "Ada")
		other := s.visitor("2", "Eve")
		callback := v.approve(p, "/rules", nil)
		cookies := v.cookies(callback)
		name, _, _ := strings.Cut(cookies, "=")
		v.refused(withParameter(callback, "state", "wrong"), http.StatusBadRequest, "did not start on this server")
		v.refused(withParameter(callback, "state", ""), http.StatusBadRequest, "did not start on this server")
		v.refused(strings.Replace(callback, p, providers[(i+1)%3], 1), http.StatusBadRequest, "did not start on this server")
		other.refused(callback, http.StatusBadRequest, "another browser")
		other.refused(callback, http.StatusBadRequest, "another browser", "Cookie", name+"=guess")
		v.arrives(callback, "/rules")
		v.refused(callback, http.StatusBadRequest, "used already")
		other.refused(callback, http.StatusBadRequest, "used already", "Cookie", cookies)

		v.refused(withParameter(v.approve(p, "/", nil), "code", "wrong"), http.StatusForbidden, "not confirmed")
		v.refused(withParameter(v.approve(p, "/", nil), "error", "access_denied"), http.StatusForbidden, "did not sign you in")
		late := v.approve(p, "/rules", nil)
		s.Advance(30 * time.Minute)
		v.Get(late, "").Is(http.StatusBadRequest, "took too long", `href="/auth/`+p+`?to=%2Frules"`)
	}
}

func TestASignInNeverLeadsOffTheSite(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for _, to := range []string{"https://example.org/", "//example.org", `/\example.org`, "/\t/example.org", "javascript:1", "/" + strings.Repeat("a", 1000)} {
		s.Get("/auth/oidc?to="+url.QueryEscape(to), "").Is(http.StatusBadRequest, "a path on this site")
	}
	v := s.visitor("1", "Ada")
	v.arrives(v.approve("oidc", "", nil)+"&to=//example.org", "/")
}

func TestTabsAndARestartDoNotUndoASignIn(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	v := s.visitor("1", "Ada")
	var callbacks []string
	for i := range 11 {
		callbacks = append(callbacks, v.approve("oidc", "/rules?tab="+strconv.Itoa(i), nil))
	}
	v.HTTP.CloseIdleConnections()
	s.Restart()
	v.arrives(callbacks[10], "/rules?tab=10")
	v.arrives(callbacks[1], "/rules?tab=1")
	v.refused(callbacks[0], http.StatusBadRequest, "used already")
}

func TestASignInBegunUnderAnotherNameMovesToTheBaseURL(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Options.BaseURL, _ = url.Parse(s.URL)
	s.Restart()
	v := s.visitor("1", "Ada")
	v.URL = strings.Replace(s.URL, "127.0.0.1", "localhost", 1)
	if again := v.Get(v.approve("oidc", "/rules", nil), "").Is(http.StatusSeeOther).Header.Get("Location"); again != "/auth/oidc?to=%2Frules" {
		t.Fatalf("it leads to %s", again)
	}
	v.URL = s.URL
	v.signIn("oidc")
}

func TestAProviderThatIsDownIsAskedRarely(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	if calls := s.mock.calls.Load(); calls != 0 {
		t.Fatalf("start-up made %d calls", calls)
	}
	v := s.visitor("1", "Ada")
	callback := v.approve("discord", "/", nil)
	s.mock.calls.Store(0)
	s.mock.down.Store(true)
	for range 20 {
		v.Get("/auth/oidc", "").Is(http.StatusServiceUnavailable, "no answer from Example")
	}
	v.refused(callback, http.StatusServiceUnavailable, "no answer from Discord")
	if calls := s.mock.calls.Load(); calls != 2 {
		t.Errorf("%d calls, want one discovery and one exchange", calls)
	}
	s.mock.down.Store(false)
	s.Advance(5 * time.Second)
	v.signIn("oidc")
}

func TestACrowdBehindOneAddressGetsInWithFewCallsAtOnce(t *testing.T) {
	t.Parallel()
	const crowd, atOnce, mostCalls = 1000, 100, 32
	s := newSite(t)
	var inFlight, admitted atomic.Int64
	release := make(chan struct{})
	s.mock.duringExchange = func() {
		defer inFlight.Add(-1)
		if n := inFlight.Add(1); n > mostCalls {
			t.Errorf("%d calls at once", n)
		}
		<-release
	}
	var running sync.WaitGroup
	for first := range atOnce {
		v := s.visitor("", "Ada")
		running.Go(func() {
			for i := first; i < crowd; i += atOnce {
				v.user = strconv.Itoa(i)
				v.signIn("discord")
				admitted.Add(1)
			}
		})
	}
	apptest.Eventually(t, "every turn to be taken", func() bool { return inFlight.Load() >= mostCalls })
	close(release)
	running.Wait()

	neighbour := s.visitor("1", "Eve")
	for range 110 {
		neighbour.refused(withParameter(neighbour.approve("discord", "/", nil), "code", "wrong"), http.StatusForbidden, "not confirmed")
	}
	s.visitor("2", "Ada").signIn("discord")
	if admitted.Load() != crowd {
		t.Errorf("%d of %d got in", admitted.Load(), crowd)
	}
}

func TestSigningInAgainAsksWhichAccount(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for p, asks := range map[string]string{"oidc": "prompt=login", "twitch": "force_verify=true", "discord": "prompt=consent"} {
		v := s.visitor("1", "Ada")
		first := v.Get("/auth/"+p, "").Header.Get("Location")
		if again := v.signIn(p).Get("/auth/"+p, "").Header.Get("Location"); strings.Contains(first, asks) || !strings.Contains(again, asks) {
			t.Errorf("only the second should have %s:\n%s\n%s", asks, first, again)
		}
	}
}
