package cluster_test

import (
	"crypto/tls"
	"strings"
	"testing"

	"golang.org/x/net/http2"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
)

func TestAMatchOverTLS(t *testing.T) {
	t.Parallel()
	cert := apptest.NewCertificate(t)
	origin := apptest.NewServer(t, cert.Serve, func(o *app.Options) { o.MetricsAddr = "127.0.0.1:0" })
	edge := newEdge(apptest.NewServer(t, viaNATS(newBroker(t).addr), apptest.TrustLoopback), cert.Serve)
	for _, url := range []string{origin.URL, edge.URL} {
		for major, c := range map[int]*apptest.Client{1: cert.Client(t, url, false), 2: cert.Client(t, url, true)} {
			res, err := c.HTTP.Get(url + "/healthz")
			if err != nil || res.Body.Close() != nil || res.ProtoMajor != major {
				t.Fatalf("HTTP/%d: %v, %v", major, res, err)
			}
			m := apptest.Ducks.Open(c, nil)
			if cookie := c.Get(m.Control, "").Header.Get("Set-Cookie"); !strings.HasPrefix(m.JoinAll, "https://") || !strings.Contains(cookie, "Secure") {
				t.Errorf("the link is %s and the cookie %s", m.JoinAll, cookie)
			}
			watching := newOrderedStream(c, m.API("/stream"))
			m.Start()
			watching.until(`"choosing"`)
			m.PlayToEnd()
			watching.until(`"finished"`)
			watching.Close()
		}
	}
	apptest.Eventually(t, "the streams to end", func() bool { return metric(origin, "parlor_streams")+edge.metric("parlor_streams") == 0 })
}

// A proxy or a browser may send several uploads on one connection, and only some are read at once.
func TestUploadsThatWaitCannotFillAConnectionOfHTTP2(t *testing.T) {
	t.Parallel()
	cert := apptest.NewCertificate(t)
	s := apptest.NewServer(t, cert.Serve)
	dialer := tls.Dialer{Config: &tls.Config{RootCAs: cert.Pool, NextProtos: []string{http2.NextProtoTLS}}}
	conn, err := dialer.DialContext(t.Context(), "tcp", strings.TrimPrefix(s.URL, "https://"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	frame, err := http2.NewFramer(conn, conn).ReadFrame()
	if err != nil {
		t.Fatal(err)
	}
	for id, want := range map[http2.SettingID]uint32{
		http2.SettingInitialWindowSize: 128 << 10,
		http2.SettingMaxFrameSize:      16 << 10,
	} {
		if got, _ := frame.(*http2.SettingsFrame).Value(id); got != want {
			t.Errorf("%v is %d, not %d", id, got, want)
		}
	}
}
