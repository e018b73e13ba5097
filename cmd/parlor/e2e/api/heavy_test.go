package api_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/domain"
	"parlor/projections/replay"
)

// sendHead sends the head of a request, and reports the status of the first answer. It reads no further.
func sendHead(t *testing.T, s *apptest.Server, request, token, headers string, statuses chan<- int) {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(apptest.Patience))
	_, _ = fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\n%s\r\n", request, token, headers)
	go func() {
		var status int
		_, _ = fmt.Fscanf(bufio.NewReader(conn), "HTTP/1.1 %d", &status)
		statuses <- status
	}()
}

func TestOneHostsUploadsAreAdmittedUnreadAndKeepNobodyOut(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	flood := s.NewMatch(obj{"name": "Flood"})
	const sent, admitted, waiting = 30, 2, 14
	statuses := make(chan int, sent)
	for i := range sent {
		route := []string{"/guests/preview", "/logo", "/links"}[i%3]
		// The server says Continue when it begins to read.
		sendHead(t, s, "POST "+flood.API(route), flood.Token, "Content-Length: 4000000\r\nExpect: 100-continue\r\n", statuses)
	}
	got := map[int]int{}
	for range sent - waiting {
		got[<-statuses]++
	}
	if got[http.StatusContinue] != admitted || got[http.StatusServiceUnavailable] != sent-admitted-waiting {
		t.Fatalf("the answers are %v", got)
	}

	other := s.NewMatch(obj{"name": "Other"})
	s.Post(other.API("/guests"), other.Token, "A-1\nA-2\nA-3").OK(`"added":3`)
	s.Post(other.API("/guests/preview"), other.Token, strings.Repeat("someone@example.org\n", 4000)).OK()
	s.Post(other.API("/logo"), other.Token, string(apptest.Logo())).OK()
	s.Get("/replay/"+other.ID, other.Token).OK()
	if len(statuses) > 0 {
		t.Errorf("a waiting upload got %d", <-statuses)
	}
}

func TestLongDownloadsAreWholeAndUnreadOnesHoldNoTurn(t *testing.T) {
	t.Parallel()
	apptest.SkipIfShort(t, "its downloads are long")
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	references := make([]string, 2499) // With the link for everybody, the last page is full.
	for i := range references {
		references[i] = fmt.Sprintf("seat-%0190d", i)
	}
	s.Post(m.API("/links"), m.Token, obj{"references": references}).OK()
	statuses := make(chan int)
	for range 20 {
		sendHead(t, s, "GET "+m.API("/links.csv"), m.Token, "", statuses)
		if status := <-statuses; status != http.StatusOK {
			t.Fatalf("a download got %d", status)
		}
	}

	type reply struct{ Links []struct{ ID string } }
	for query, want := range map[string]int{"": 2500, "?search=seat-": 2499, "?search=nobody": 0} {
		links := apptest.Decode[reply](s.Get(m.API("/links"+query), m.Token).OK()).Links
		distinct := map[string]bool{}
		for _, link := range links {
			distinct[link.ID] = true
		}
		if len(links) != want || len(distinct) != want {
			t.Errorf("%q lists %d links, %d of them distinct; want %d", query, len(links), len(distinct), want)
		}
	}
	s.Get(m.API("/links.csv"), m.Token).OK(references[0], references[500], references[2498])
	s.Get("/replay/"+m.ID, m.Token).OK()
}

func TestOneHostsLargeReplaysHoldUpNobodyElses(t *testing.T) {
	t.Parallel()
	apptest.SkipIfShort(t, "its replays are large")
	s := apptest.NewServer(t, apptest.TrustLoopback)
	flood := s.NewMatch(obj{"name": "Flood"})
	s.Post(flood.API("/links"), flood.Token, obj{"count": 2100}).OK()
	other := s.NewMatch(obj{"name": "Other"})

	// While the test reads this history, every replay of it that has a turn keeps that turn.
	const sent, admitted = 20, 16
	statuses := make(chan int, sent)
	err := s.App.Site.Replays.Read(t.Context(), flood.ID, domain.Viewer{Admin: true}, func(*replay.History) error {
		for range sent {
			sendHead(t, s, "GET /replay/"+flood.ID, flood.Token, "", statuses)
		}
		for range sent - admitted {
			if status := <-statuses; status != http.StatusServiceUnavailable {
				t.Errorf("a replay past the room's queue got %d", status)
			}
		}
		s.Get("/replay/"+other.ID, other.Token).OK()
		s.Post(other.API("/logo"), other.Token, string(apptest.Logo()), "X-Forwarded-For", "203.0.113.7").OK()
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for range admitted {
		if status := <-statuses; status != http.StatusOK {
			t.Errorf("a replay that waited got %d", status)
		}
	}
}
