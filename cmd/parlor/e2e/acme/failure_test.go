package acme_test

import (
	"crypto/tls"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
)

type obj = apptest.Obj

// failingAuthority fails every challenge without dialling. Like Let's Encrypt, it takes no order after five failures.
type failingAuthority struct {
	failures atomic.Int64
	orders   atomic.Int64
	// failed is the type of the current order's challenge that was tried.
	failed atomic.Value
}

func (a *failingAuthority) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	base := "http://" + r.Host
	w.Header().Set("Replay-Nonce", "nonce")
	w.Header().Set("Location", base+r.URL.Path)
	send := func(status int, body obj) {
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body)
	}
	switch r.URL.Path {
	case "/directory":
		send(http.StatusOK, obj{"newNonce": base + "/nonce", "newAccount": base + "/account", "newOrder": base + "/order"})
	case "/nonce":
	case "/account":
		send(http.StatusCreated, obj{"status": "valid"})
	case "/order":
		a.orders.Add(1)
		if a.failures.Load() >= 5 {
			w.Header().Set("Retry-After", "3600")
			send(http.StatusTooManyRequests, obj{"type": "urn:ietf:params:acme:error:rateLimited", "detail": "too many failed authorizations"})
			return
		}
		a.failed.Store("")
		send(http.StatusCreated, obj{"status": "pending", "authorizations": []string{base + "/authorization"}})
	case "/authorization":
		send(http.StatusOK, a.authorization(base))
	default:
		a.failures.Add(1)
		a.failed.Store(strings.TrimPrefix(r.URL.Path, "/"))
		send(http.StatusOK, obj{"status": "processing"})
	}
}

func (a *failingAuthority) authorization(base string) obj {
	status := "pending"
	var challenges []obj
	for _, kind := range []string{"tls-alpn-01", "http-01"} {
		challenge := obj{"type": kind, "url": base + "/" + kind, "token": "token"}
		if a.failed.Load() == kind {
			status = "invalid"
			challenge["error"] = obj{"type": "urn:ietf:params:acme:error:dns", "detail": "no valid A records found"}
		}
		challenges = append(challenges, challenge)
	}
	return obj{"status": status, "identifier": obj{"type": "dns", "value": domain}, "challenges": challenges}
}

func TestTheAuthoritysReasonIsLoggedAndHandshakesOrderNothing(t *testing.T) {
	t.Parallel()
	for spent, reason := range map[int64]string{0: "tls-alpn-01: no valid A records found", 5: "too many failed authorizations"} {
		ca := &failingAuthority{}
		ca.failures.Store(spent)
		server := httptest.NewServer(ca)
		t.Cleanup(server.Close)
		s := apptest.NewServer(t, func(o *app.Options) {
			o.ACME = app.ACME{Domains: []string{domain}, Directory: server.URL + "/directory", RedirectAddr: "127.0.0.1:0"}
		})
		apptest.Eventually(t, reason, func() bool { return strings.Contains(s.Logs.String(), reason) })
		orders := ca.orders.Load()
		// autocert would order at once for the second kind of key.
		for _, suite := range []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256, tls.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256} {
			config := &tls.Config{ServerName: domain, MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{suite}}
			if _, err := handshake(t.Context(), s.Options.Addr, config); err == nil {
				t.Error("there is a certificate")
			}
		}
		if ca.orders.Load() != orders || strings.Contains(s.Logs.String(), "no viable challenge") {
			t.Errorf("%d orders became %d, and the log is:\n%s", orders, ca.orders.Load(), s.Logs)
		}
	}
}
