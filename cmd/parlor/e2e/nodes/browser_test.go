package nodes_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

// newBalancer takes the nodes in turn, and checks nobody's health.
func newBalancer(t *testing.T, nodes []*apptest.Process) *apptest.Client {
	var turn atomic.Int64
	server := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(&url.URL{Scheme: "http", Host: nodes[int(turn.Add(1))%len(nodes)].Addr})
			r.Out.Host = r.In.Host
			r.SetXForwarded()
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	})
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return apptest.NewClient(t, server.URL)
}

func TestDucksIsPlayedToItsWinnerWhileTheLeaderIsKilled(t *testing.T) {
	t.Parallel()
	nodes := apptest.NewNodes(t, "--trusted-proxies", "127.0.0.1")
	for _, n := range nodes {
		n.AwaitHealth()
	}
	site := newBalancer(t, nodes)
	m := site.NewMatch(obj{"name": "Keynote", "roundSeconds": 120})
	ada := browser.NewPhone(t).JoinAs(m.JoinAll, "Ada")
	bob := browser.NewPhone(t).JoinAs(m.JoinAll, "Bob")
	ada.See("#detail", "2 players")
	site.Post(m.API("/start"), m.Token, nil).OK()
	ada.Choose("paper")
	apptest.Eventually(t, "Ada's move", func() bool { return apptest.Decode[struct{ Chosen int }](site.Get(m.API(""), "")).Chosen == 1 })

	leader := site.Leader()
	nodes[leader].Kill()
	bob.Choose("rock").See("#headline", "2nd")
	ada.See("#headline", "You win!")

	survivor := nodes[(leader+1)%len(nodes)]
	desk := browser.NewPhone(t).Open(survivor.URL + "/signin?token=" + apptest.AdminToken)
	desk.See("#cluster", "Away").See("#cluster", "Leads").Inspect("admin-cluster")
}
