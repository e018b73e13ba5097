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
	s := apptest.NewServer(t, func(o *app.Options) { o.Bounds = engine.Bounds{Open: 50_000} })
	playing, hoard := s.NewMatch(obj{"name": "Playing"}), s.NewMatch(obj{"name": "Hoard"})
	seats := s.Join(playing, "Ann", "Bob")
	s.Post(hoard.API("/links"), hoard.Token, obj{"count": 100}).OK()
	s.Post(hoard.API("/links"), hoard.Token, obj{"count": 100}).Is(http.StatusServiceUnavailable, "as many seats and tickets")
	s.Post(hoard.API("/links"), apptest.AdminToken, obj{"count": 100}).OK()
	s.Restart()
	s.Post("/api/newMatch", "", obj{"name": "One more"}).Is(http.StatusServiceUnavailable)
	s.Post(playing.API("/start"), playing.Token, nil).OK()
	s.PlayRound(playing, 1, seats, "rock", "rock")
	s.Post(hoard.API("/cancel"), hoard.Token, nil).OK()
	s.NewMatch(obj{"name": "One more"})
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
	if s.Post(m.API("/names"), m.Token, denyList(2)).Is(http.StatusConflict, "for one room"); saves == 0 {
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
