package http

import (
	"log/slog"
	"net/http"

	"parlor/domain"
	"parlor/http/internal/web"
)

// An edge uses what is in this file to behave as its origin does.

// Proxies are the peers whose X-Forwarded headers count.
type Proxies = web.Proxies

// ProxyWarning tells the operator of a proxy or an edge that is not trusted.
type ProxyWarning = web.ProxyWarning

// NewProxyWarning warns at most once in ten minutes, since anyone can send the headers.
func NewProxyWarning(trusted Proxies, log *slog.Logger) *ProxyWarning {
	return web.NewProxyWarning(trusted, log)
}

// SetSafetyHeaders adds the headers that every response starts with.
func SetSafetyHeaders(h http.Header) { web.SetSafetyHeaders(h) }

// Refuse sends a refusal in the form that a server would, where there is none to ask.
func Refuse(w http.ResponseWriter, r *http.Request, refusal *domain.Refusal) {
	web.Refuse(w, r, refusal)
}
