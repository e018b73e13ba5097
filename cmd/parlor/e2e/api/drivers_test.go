package api_test

import (
	"slices"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/http/games"
)

func TestEveryGameHasADriver(t *testing.T) {
	t.Parallel()
	for _, game := range games.All {
		if !slices.ContainsFunc(apptest.Drivers, func(d apptest.Driver) bool { return d.Game == game.Name }) {
			t.Errorf("apptest.Drivers lacks %s", game.Name)
		}
	}
}

func TestEachDriverPlaysToTheEndAndNoViewHasASecret(t *testing.T) {
	t.Parallel()
	for _, driver := range apptest.Drivers {
		t.Run(driver.Game, func(t *testing.T) {
			t.Parallel()
			s := apptest.NewServer(t)
			game := driver.Open(s.Client, nil).Start()
			viewers := []string{"", game.Token}
			for _, seat := range game.Seats {
				viewers = append(viewers, seat.Token)
			}
			for _, secret := range game.Secrets() {
				for _, token := range viewers {
					if !slices.Contains(secret.KnownTo, token) {
						s.Get(game.ViewPath, token).OK().Lacks(secret.Text)
					}
				}
			}
			s.Get("/api/matches?state=finished", apptest.AdminToken).OK().Lacks(game.ID)
			game.PlayToEnd()
			s.Get("/api/matches?state=finished", apptest.AdminToken).OK(game.ID)
			s.Verify()
		})
	}
}
