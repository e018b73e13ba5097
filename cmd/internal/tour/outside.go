package tour

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

// ClientID is the server's id at Outside, which takes any secret.
const ClientID = "tour"

const hookPath = "/hook"

// Outside stands for all that a server calls: a webhook's receiver, and an
// OpenID provider that takes the nonce as the code and vouches for a new person each time.
type Outside struct {
	*httptest.Server
	key *ecdsa.PrivateKey
	now func() time.Time
}

// NewOutside listens on loopback. It is given the server's clock.
func NewOutside(now func() time.Time) (*Outside, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	o := &Outside{key: key, now: now}
	routes := http.NewServeMux()
	routes.HandleFunc(hookPath, func(http.ResponseWriter, *http.Request) {})
	routes.HandleFunc("/.well-known/openid-configuration", o.describe)
	routes.HandleFunc("/keys", o.listKeys)
	routes.HandleFunc("/token", o.vouch)
	o.Server = httptest.NewServer(routes)
	return o, nil
}

func sendJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // The case fails without it.
}

func (o *Outside) describe(w http.ResponseWriter, _ *http.Request) {
	sendJSON(w, map[string]any{
		"issuer":                                o.URL,
		"authorization_endpoint":                o.URL + "/authorize",
		"token_endpoint":                        o.URL + "/token",
		"jwks_uri":                              o.URL + "/keys",
		"id_token_signing_alg_values_supported": []jose.SignatureAlgorithm{jose.ES256},
	})
}

func (o *Outside) listKeys(w http.ResponseWriter, _ *http.Request) {
	sendJSON(w, jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: o.key.Public()}}})
}

func (o *Outside) vouch(w http.ResponseWriter, r *http.Request) {
	token, err := o.sign(r.FormValue("code")) //nolint:gosec // Only the measured server calls.
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	sendJSON(w, map[string]string{"access_token": "unused", "token_type": "Bearer", "id_token": token})
}

func (o *Outside) sign(nonce string) (string, error) {
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: o.key}, nil)
	if err != nil {
		return "", err
	}
	return jwt.Signed(signer).Claims(map[string]any{
		"iss":   o.URL,
		"aud":   ClientID,
		"sub":   nonce,
		"nonce": nonce,
		"name":  "Visitor",
		"exp":   o.now().Add(time.Hour).Unix(),
	}).Serialize()
}
