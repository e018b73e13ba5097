package child

import (
	"context"
	"net/http"
	"os"
	"slices"

	"parlor/cmd/internal/wire"
)

// Parlor runs `parlor serve` or `parlor edge`, and returns once it is ready.
// An empty address means any free one.
func Parlor(ctx context.Context, name, address, program string, args ...string) (p *Process, err error) {
	if address == "" {
		address, err = FreeAddress()
		if err != nil {
			return nil, err
		}
	}
	p, err = Serve(ctx, name, address, program, append(args, "--addr", address)...)
	if err != nil {
		return nil, err
	}
	var access wire.Access
	if i := slices.Index(args, "--tls-cert"); i >= 0 {
		p.Site.Scheme = "https"
		access.Authority, _ = os.ReadFile(args[i+1]) // The server has just read it.
	}
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true, TLSClientConfig: access.Dialer().TLS}}
	return p, p.await(ctx, func(ctx context.Context) bool {
		req, _ := http.NewRequestWithContext(ctx, http.MethodGet, p.Site.String()+"/healthz", nil) // The URL is well formed.
		res, err := client.Do(req)
		return err == nil && res.Body.Close() == nil && res.StatusCode == http.StatusOK
	})
}
