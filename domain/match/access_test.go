package match_test

import (
	"testing"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

func TestOnlyTheHostAndTheAdminRunAMatch(t *testing.T) {
	f := newFixture(t)
	ada := f.Join("Ada")
	screen := domain.Holder(f.AsHost().ScreenToken())
	for _, cmd := range []domain.Command{
		room.MakeLinks{}, room.RevokeLink{}, room.ReplaceCode{}, room.Rename{Player: new("other")}, room.Remove{}, room.Lock{},
		room.RuleNames{}, room.FillWithBots{}, room.RotateToken{}, match.Schedule{}, match.Start{}, match.Pause{},
		match.Resume{}, match.Cancel{}, match.Rematch{}, room.EraseMatches{},
		room.ErasePerson{}, room.EraseGuest{}, room.Restore{}, room.FreeGuest{}, room.AddGuests{}, room.ReplaceGuests{}, room.ReissueLinks{},
		room.SetEntry{}, room.SetLanguage{}, room.SetLook{}, room.SetLogo{}, room.ShareReport{}, room.RevokeReport{}, room.AddCrew{}, room.RevokeCrew{},
	} {
		f.Refused(ada.Viewer, cmd, domain.Forbidden, "only the host")
		f.Refused(screen, cmd, domain.Forbidden, "only the host")
		f.Refused(stranger, cmd, domain.Unauthorized, "host's token")
		f.Refused(public, cmd, domain.Unauthorized, "host's token")
	}
	matchtest.Equal(t, "who locked", f.Do(admin, room.Lock{Locked: true}).Events[0].(*room.LobbyLocked).By, room.ByAdmin)
	f.Refused(host, matchtest.Press{}, domain.Forbidden, "only a player")
	f.Refused(stranger, matchtest.Press{}, domain.Unauthorized, "player's token")

	next := domain.Holder("next-token")
	f.Do(host, room.RotateToken{HostKey: next.Keys[0]})
	f.Repeat(next, room.RotateToken{HostKey: next.Keys[0]})
	f.Refused(host, match.Cancel{}, domain.Unauthorized, "host's token")
}

func TestAnotherGamesCommand(t *testing.T) {
	f := newFixture(t)
	for _, known := range []domain.Viewer{host, admin, f.Join("Ada").Viewer, domain.Holder(f.AsHost().ScreenToken())} {
		f.Refused(known, domain.IsCommand{}, domain.Conflict, domain.ErrWrongGame.Error())
	}
	f.Refused(stranger, domain.IsCommand{}, domain.Unauthorized, "token")
	f.Refused(public, domain.IsCommand{}, domain.Unauthorized, "token")
}
