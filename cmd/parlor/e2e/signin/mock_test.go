package signin_test

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"golang.org/x/oauth2"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/http/config"
)

const (
	clientID     = "parlor-client"
	clientSecret = "the-clients-secret"
	accessToken  = "access-token-for-"
	openIDIssuer = "https://id.example.org"
	twitchIssuer = "https://id.twitch.tv/oauth2"
)

var signingKey, strangersKey = sync.OnceValue(newKey), sync.OnceValue(newKey)

func newKey() *rsa.PrivateKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		panic(err)
	}
	return key
}

// mock is an OpenID provider, Twitch and Discord on one loopback port. It is also
// the transport that takes every call for their hosts there.
type mock struct {
	*httptest.Server
	now func() time.Time
	// grants holds each unspent code's authorization request.
	grants sync.Map
	// down makes every reply 502. lenient takes a code any number of times.
	down, lenient atomic.Bool
	calls         atomic.Int64
	// failing has the paths that answer 503.
	failing sync.Map
	// secretInForm makes the OpenID provider refuse a secret in the header.
	secretInForm atomic.Bool
	// duringExchange, if set, runs in every call to a token endpoint.
	duringExchange func()
}

// site is a server that is set up for all three.
type site struct {
	*apptest.Server
	mock *mock
}

func newSite(t *testing.T, changes ...func(*app.Options)) site {
	m := &mock{}
	mux := http.NewServeMux()
	m.openIDRoutes(mux)
	m.twitchRoutes(mux)
	m.discordRoutes(mux)
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.calls.Add(1)
		if m.down.Load() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		if _, fails := m.failing.Load(r.URL.Path); fails {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(m.Close)
	own := config.OAuthClient{ID: clientID, Secret: clientSecret}
	return site{mock: m, Server: apptest.NewServer(t, slices.Insert(changes, 0, func(o *app.Options) {
		m.now = o.Now
		o.SignIn = config.SignIn{OIDC: own, Twitch: own, Discord: own, Issuer: openIDIssuer, Title: "Example", Transport: m}
	})...)}
}

func (m *mock) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Host = r.URL.Host
	r.URL.Scheme = "http"
	r.URL.Host = m.Listener.Addr().String()
	return m.Client().Transport.RoundTrip(r)
}

func send(w http.ResponseWriter, status int, body obj) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

// authorize approves a request whose scopes are all offered. The test adds "user"
// and "name" to the query, and in "claims-changed" a JSON object to lay over the token.
// That object's "userinfo" is what the userinfo endpoint says.
func (m *mock) authorize(offered ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		q := r.URL.Query()
		unknown := slices.ContainsFunc(strings.Split(q.Get("scope"), " "), func(scope string) bool { return !slices.Contains(offered, scope) })
		if unknown || q.Get("client_id") != clientID || q.Get("response_type") != "code" {
			send(w, http.StatusBadRequest, obj{"status": 400, "message": "invalid request"})
			return
		}
		code := rand.Text()
		m.grants.Store(code, q)
		http.Redirect(w, r, q.Get("redirect_uri")+"?"+url.Values{"code": {code}, "state": {q.Get("state")}}.Encode(), http.StatusFound)
	}
}

// redeem returns the request that a code was given for, if the client has a right to it.
func (m *mock) redeem(r *http.Request, id, secret string) (url.Values, bool) {
	if m.duringExchange != nil {
		m.duringExchange()
	}
	take := m.grants.LoadAndDelete
	if m.lenient.Load() {
		take = m.grants.Load
	}
	grant, _ := take(r.PostFormValue("code"))
	q, ok := grant.(url.Values)
	return q, ok && id == clientID && secret == clientSecret &&
		r.PostFormValue("grant_type") == "authorization_code" && r.PostFormValue("redirect_uri") == q.Get("redirect_uri")
}

func (m *mock) idToken(issuer string, q url.Values, more obj) string {
	claims := obj{"iss": issuer, "aud": clientID, "sub": q.Get("user"), "nonce": q.Get("nonce"), "iat": m.now().Unix(), "exp": m.now().Unix() + 900}
	maps.Copy(claims, more)
	_ = json.Unmarshal([]byte(q.Get("claims-changed")), &claims)
	key := signingKey
	if claims["forged"] == true {
		key = strangersKey
	}
	signer, _ := jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: jose.JSONWebKey{Key: key(), KeyID: "1"}}, nil)
	payload, _ := json.Marshal(claims)
	signed, _ := signer.Sign(payload)
	token, _ := signed.CompactSerialize()
	return token
}

func sendKeys(w http.ResponseWriter, _ *http.Request) {
	send(w, http.StatusOK, obj{"keys": []jose.JSONWebKey{{Key: signingKey().Public(), KeyID: "1", Algorithm: "RS256", Use: "sig"}}})
}

// openIDRoutes insist on PKCE, and redirect discovery as Nextcloud does.
func (m *mock) openIDRoutes(mux *http.ServeMux) {
	scopes := []string{"openid", "profile", "email", "groups"}
	var userInfos sync.Map
	mux.Handle("GET id.example.org/.well-known/openid-configuration", http.RedirectHandler("/apps/oidc", http.StatusMovedPermanently))
	mux.HandleFunc("GET id.example.org/userinfo", func(w http.ResponseWriter, r *http.Request) {
		info, _ := userInfos.Load(r.Header.Get("Authorization"))
		send(w, http.StatusOK, info.(obj))
	})
	mux.HandleFunc("GET id.example.org/apps/oidc", func(w http.ResponseWriter, _ *http.Request) {
		send(w, http.StatusOK, obj{
			"issuer": openIDIssuer, "authorization_endpoint": openIDIssuer + "/authorize", "token_endpoint": openIDIssuer + "/token",
			"jwks_uri": openIDIssuer + "/keys", "userinfo_endpoint": openIDIssuer + "/userinfo", "scopes_supported": scopes,
		})
	})
	mux.HandleFunc("GET id.example.org/keys", sendKeys)
	mux.HandleFunc("GET id.example.org/authorize", m.authorize(scopes...))
	mux.HandleFunc("POST id.example.org/token", func(w http.ResponseWriter, r *http.Request) {
		id, secret, _ := r.BasicAuth()
		if m.secretInForm.Load() {
			id = r.PostFormValue("client_id")
			secret = r.PostFormValue("client_secret")
		}
		if secret != clientSecret {
			send(w, http.StatusUnauthorized, obj{"error": "invalid_client", "error_description": fmt.Sprint("a secret of length ", len(secret))})
			return
		}
		q, ok := m.redeem(r, id, secret)
		if !ok || q.Get("code_challenge") != oauth2.S256ChallengeFromVerifier(r.PostFormValue("code_verifier")) {
			send(w, http.StatusBadRequest, obj{"error": "invalid_grant"})
			return
		}
		changed := struct{ UserInfo obj }{obj{"sub": q.Get("user")}}
		_ = json.Unmarshal([]byte(q.Get("claims-changed")), &changed)
		token := accessToken + rand.Text()
		userInfos.Store("Bearer "+token, changed.UserInfo)
		send(w, http.StatusOK, obj{"access_token": token, "token_type": "Bearer", "id_token": m.idToken(openIDIssuer, q, obj{"name": q.Get("name")})})
	})
}

// twitchRoutes follow dev.twitch.tv/docs/authentication/getting-tokens-oidc.
func (m *mock) twitchRoutes(mux *http.ServeMux) {
	mux.HandleFunc("GET id.twitch.tv/oauth2/keys", sendKeys)
	mux.HandleFunc("GET id.twitch.tv/oauth2/authorize", m.authorize("openid"))
	mux.HandleFunc("POST id.twitch.tv/oauth2/token", func(w http.ResponseWriter, r *http.Request) {
		q, ok := m.redeem(r, r.PostFormValue("client_id"), r.PostFormValue("client_secret"))
		if !ok {
			send(w, http.StatusBadRequest, obj{"status": 400, "message": "Invalid authorization code"})
			return
		}
		var asked map[string]obj
		_ = json.Unmarshal([]byte(q.Get("claims")), &asked)
		more := obj{"azp": clientID}
		if _, wanted := asked["id_token"]["preferred_username"]; wanted {
			more["preferred_username"] = q.Get("name")
		}
		send(w, http.StatusOK, obj{
			"access_token": accessToken, "refresh_token": accessToken + "later", "expires_in": 14124, "token_type": "bearer",
			"scope": []string{"openid"}, "id_token": m.idToken(twitchIssuer, q, more),
		})
	})
}

// discordRoutes follow docs.discord.com/developers/topics/oauth2.
func (m *mock) discordRoutes(mux *http.ServeMux) {
	var users sync.Map
	mux.HandleFunc("GET discord.com/oauth2/authorize", m.authorize("identify"))
	mux.HandleFunc("POST discord.com/api/oauth2/token", func(w http.ResponseWriter, r *http.Request) {
		id, secret, _ := r.BasicAuth()
		q, ok := m.redeem(r, id, secret)
		if !ok {
			send(w, http.StatusBadRequest, obj{"error": "invalid_grant", "error_description": `Invalid "code" in request.`})
			return
		}
		user := obj{"id": q.Get("user"), "username": "user." + q.Get("user"), "discriminator": "0", "global_name": nil}
		if q.Get("name") != "" {
			user["global_name"] = q.Get("name")
		}
		token := accessToken + rand.Text()
		users.Store("Bearer "+token, user)
		send(w, http.StatusOK, obj{"access_token": token, "refresh_token": token, "token_type": "Bearer", "expires_in": 604800, "scope": "identify"})
	})
	mux.HandleFunc("GET discord.com/api/v10/users/@me", func(w http.ResponseWriter, r *http.Request) {
		if user, ok := users.Load(r.Header.Get("Authorization")); ok && strings.HasPrefix(r.UserAgent(), "DiscordBot (") {
			send(w, http.StatusOK, user.(obj))
			return
		}
		send(w, http.StatusUnauthorized, obj{"message": "401: Unauthorized", "code": 0})
	})
}

// visitor is a client with cookies, and with an account at each provider.
type visitor struct {
	*apptest.Client
	mock       *mock
	user, name string
}

func (s site) visitor(user, name string) *visitor {
	v := &visitor{Client: apptest.NewClient(s.T, s.URL), mock: s.mock, user: user, name: name}
	v.HTTP.Jar, _ = cookiejar.New(nil)
	return v
}

// approve starts a sign-in, and returns the callback that the provider sends the visitor to.
func (v *visitor) approve(provider, to string, changedClaims obj) string {
	v.T.Helper()
	at := v.Get("/auth/"+provider+"?to="+url.QueryEscape(to), "").Is(http.StatusSeeOther).Header.Get("Location")
	changed, _ := json.Marshal(changedClaims)
	if changedClaims == nil {
		changed = nil
	}
	at = fmt.Sprint(at, "&", url.Values{"user": {v.user}, "name": {v.name}, "claims-changed": {string(changed)}}.Encode())
	there := apptest.Client{T: v.T, HTTP: &http.Client{Transport: v.mock, CheckRedirect: v.HTTP.CheckRedirect}}
	return there.Get(at, "").Is(http.StatusFound).Header.Get("Location")
}

// arrives requires that a callback signs the visitor in, and leads to a path.
func (v *visitor) arrives(callback, to string) {
	v.T.Helper()
	r := v.Get(callback, "").Is(http.StatusSeeOther)
	if got := r.Header.Get("Location"); got != to || !signsIn(r) {
		v.T.Fatalf("the callback leads to %q, want %q, with the cookies %q", got, to, r.Header.Values("Set-Cookie"))
	}
}

func (v *visitor) signIn(provider string) *visitor {
	v.T.Helper()
	v.arrives(v.approve(provider, "/", nil), "/")
	return v
}

// refused requires that a callback signs nobody in.
func (v *visitor) refused(callback string, status int, text string, headers ...string) {
	v.T.Helper()
	if signsIn(v.Get(callback, "", headers...).Is(status, text)) {
		v.T.Fatalf("a callback that says %q signs in", text)
	}
}

func signsIn(r apptest.Response) bool {
	return strings.Contains(strings.Join(r.Header.Values("Set-Cookie"), "\n"), "parlor_identity=")
}

// cookies is the Cookie header that the visitor would send to a URL.
func (v *visitor) cookies(to string) string {
	parsed, _ := url.Parse(to)
	var pairs []string
	for _, cookie := range v.HTTP.Jar.Cookies(parsed) {
		pairs = append(pairs, cookie.String())
	}
	return strings.Join(pairs, "; ")
}
