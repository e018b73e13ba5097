package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/eventstore/engine"
)

func TestAFullServerRefusesTicketsAndPlaysOn(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, func(o *app.Options) { o.Bounds = engine.Bounds{Open: 100_000} })
	playing := s.NewMatch(obj{"name": "Playing"})
	hoard := s.NewMatch(obj{"name": "Hoard"})
	seats := s.Join(playing, "Ann", "Bob")
	s.Post(hoard.API("/links"), hoard.Token, obj{"count": 100}).OK()
	s.Post(hoard.API("/links"), hoard.Token, obj{"count": 100}).Is(http.StatusServiceUnavailable, "one network")
	s.Post(hoard.API("/links"), apptest.AdminToken, obj{"count": 300}).OK()
	s.Restart()
	s.Post(hoard.API("/links"), hoard.Token, obj{"count": 1}).Is(http.StatusServiceUnavailable, "as many seats and tickets")
	s.Post(playing.API("/start"), playing.Token, nil).OK()
	s.PlayRound(playing, 1, seats, "rock", "rock")
	s.Post(hoard.API("/cancel"), hoard.Token, nil).OK()
}

// from sends a request through the test's trusted proxy.
func from(s *apptest.Server, address, path, token string, body any) apptest.Response {
	s.T.Helper()
	return s.Post(path, token, body, "X-Forwarded-For", address)
}

func TestLobbiesAYearAheadKeepNobodyElseOut(t *testing.T) {
	t.Parallel()
	const hoarder, venue = "203.0.113.7", "198.51.100.9"
	s := apptest.NewServer(t, apptest.TrustLoopback, func(o *app.Options) { o.Bounds = engine.Bounds{Open: 1 << 20, Daily: 4 << 20} })
	var list strings.Builder
	for i := range 500 {
		fmt.Fprintf(&list, "guest%d@example.org\n", i)
	}
	farAhead := obj{"name": "Later", "startingTime": "2028-01-01T12:00:00Z"}
	var lobby apptest.Match
	imported := 0
	for ; imported < 30; imported++ {
		lobby = apptest.Decode[apptest.Match](from(s, hoarder, "/api/newMatch", "", farAhead).OK())
		if from(s, hoarder, lobby.API("/guests"), lobby.Token, list.String()).Status != http.StatusOK {
			break
		}
	}
	if imported < 8 {
		t.Errorf("only %d lists were parked, which is about what fits in memory", imported)
	}
	for range 2 {
		// A room's creator pays, whoever sends.
		from(s, venue, lobby.API("/guests"), lobby.Token, list.String()).Is(http.StatusServiceUnavailable, "one network")
		from(s, hoarder, lobby.JoinAll, "", obj{"name": "Guest"}).OK()
		other := apptest.Decode[apptest.Match](from(s, venue, "/api/newMatch", "", obj{"name": "Today"}).OK())
		for i := range 50 {
			from(s, hoarder, other.JoinAll, "", obj{"name": fmt.Sprint("Player ", i)}).OK()
		}
		from(s, venue, other.API("/guests"), other.Token, list.String()).OK()
		s.Restart()
	}
	if held := s.App.Engine.Usage().Open; held != 0 {
		t.Errorf("parked lobbies count %d bytes of memory", held)
	}

	hash := s.App.Store.OwnerOf(hoarder)
	backup := t.TempDir()
	runInProcess(t, 0, "backup", "--data", s.Options.Data, "--to", backup)
	if len(apptest.TextsOnDisk(t, s.Options.Data, hash)) == 0 {
		t.Error("the hash is not stored")
	}
	if found := append(apptest.TextsOnDisk(t, s.Options.Data, hoarder), apptest.TextsOnDisk(t, backup, hash)...); len(found) > 0 {
		t.Errorf("the address is stored, or its hash is in the backup: %v", found)
	}
}

func TestOneNetworkCannotTakeEveryPlace(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, apptest.TrustLoopback, func(o *app.Options) { o.MaxOpenMatches = 20 })
	create := func(address string) apptest.Response {
		return from(s, address, "/api/newMatch", "", obj{"name": "Party"})
	}
	var last apptest.Match
	for subnet := range 10 {
		last = apptest.Decode[apptest.Match](create(fmt.Sprintf("2001:db8:1:%d::1", subnet)).OK())
	}
	for range 2 {
		create("2001:db8:1:ffff::1").Is(http.StatusServiceUnavailable, "one network")
		s.Restart()
	}
	s.Post(last.API("/cancel"), last.Token, nil).OK()
	create("2001:db8:1::2").OK()
	create("2001:db8:2::1").OK()
}

func TestARoomCannotStoreForEver(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, func(o *app.Options) { o.Bounds = engine.Bounds{Room: 500_000} })
	m := s.NewMatch(obj{"name": "Rehearsals"})
	seat := s.Join(m, "Ann")[0]
	s.Post(m.API("/links"), m.Token, obj{"count": 1200}).OK()
	s.Post(m.API("/cancel"), m.Token, nil).OK()
	first := m
	m.ID = apptest.Decode[struct{ Next string }](s.Post(m.API("/rematch"), m.Token, nil).OK()).Next
	denyList := func(turn int) obj {
		words := make([]string, 1000)
		for i := range words {
			words[i] = fmt.Sprint("a long denied word ", turn, "x", i)
		}
		return obj{"denyList": words}
	}
	saves := 0
	for saves < 10 && s.Post(m.API("/names"), m.Token, denyList(saves%2)).Status == http.StatusOK {
		saves++
	}
	s.Post(m.API("/names"), m.Token, denyList(2)).Is(http.StatusConflict, "for one room")
	if saves == 0 {
		t.Error("the room was full too soon")
	}
	// A rematch stores little, so the room must be full to the brim.
	for range 200 {
		if s.Post(m.API("/links"), m.Token, obj{"count": 1}).Status != http.StatusOK {
			break
		}
	}
	s.Post(m.API("/cancel"), m.Token, nil).OK()
	s.Post(m.API("/rematch"), m.Token, nil).Is(http.StatusConflict, "for one room")
	s.Restart()
	moved := apptest.Decode[apptest.Seat](s.Post(m.API("/recover"), "", obj{"code": seat.RecoveryCode}).OK())
	s.Get(first.API(""), moved.Token).OK(seat.PlayerID)
}

func TestVerifyAndBackupReadAReleasedReadOnlyFolder(t *testing.T) {
	t.Parallel()
	dir := apptest.CopyFolder(t, filepath.Join("e2e", "golden", "testdata", "format-1"))
	if err := os.Chmod(dir, 0o500); err != nil {
		t.Fatal(err)
	}
	defer os.Chmod(dir, 0o700) //nolint:errcheck // Removing the folder would report it.
	var out strings.Builder
	con := console{out: &out, err: &out}
	if err := verifyFolder(t.Context(), dir, con); err != nil || !strings.Contains(out.String(), "The log agrees") {
		t.Fatal(err, out.String())
	}
	if err := backup(t.Context(), dir, t.TempDir(), con); err != nil {
		t.Fatal(err)
	}
}
