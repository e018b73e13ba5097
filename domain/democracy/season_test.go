package democracy

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"parlor/domain"
)

// playYear plays from March to November in New York, over both clock changes
// and with the server down for three days in June.
func playYear(t *testing.T, seed uint64) *table {
	t.Helper()
	players, random := crowd(6), rand.New(rand.NewPCG(seed, 2))
	tb := newTable(t, "America/New_York", "2027-03-10 12:00", seed, players...)
	var version int64
	for noon := tb.env.Now; noon.Month() < time.November || noon.Day() < 10; noon = noon.AddDate(0, 0, 1) {
		if noon.Month() == time.June && noon.Day() <= 3 {
			continue
		}
		tb.advanceTo(noon)
		for _, p := range players {
			you := tb.view(p).You
			switch roll := random.IntN(100); {
			case you == nil:
				tb.must(as(p), Enrol{})
			case roll < 1:
				tb.must(as(p), Leave{})
			case roll < 3:
				tb.must(as(p), Switch{Team: tb.rival(p).ID})
			case roll < 30 && you.Points > 0:
				tb.must(as(p), Spend{Points: you.Points, Action: Boost})
			case roll < 35 && min(you.Points, tb.rival(p).Score) > 0:
				tb.must(as(p), Spend{Points: min(you.Points, tb.rival(p).Score), Action: Sabotage})
			case roll < 90:
				tb.must(as(p), CastVote{Shape: domain.Shapes[random.IntN(3)]})
			}
			now := tb.view("").Version
			if now < version {
				t.Fatalf("the version fell from %d to %d", version, now)
			}
			version = now
		}
	}
	return tb
}

func TestAYearOfSeasons(t *testing.T) {
	tb := playYear(t, 1)
	if seasons := tb.view("").Season; seasons < 4 {
		t.Fatalf("only %d seasons", seasons)
	}

	t.Run("every date closes once, by the calendar", func(t *testing.T) {
		date, odd, missed := tb.local("2027-03-10 12:00"), map[string]float64{}, []string{}
		for i, e := range eventsOf[*DayClosed](tb) {
			equal(t, "number", e.Day.Number, i+1)
			equal(t, "date", e.Day.Date, date.AddDate(0, 0, i).Format(time.DateOnly))
			if hours := e.Day.EndsAt.Sub(e.Day.StartsAt).Hours(); hours != 24 {
				odd[e.Day.Date] = hours
			}
			if e.Day.Missed {
				missed = append(missed, e.Day.Date)
			}
		}
		equal(t, "odd days", odd, map[string]float64{"2027-03-10": 12, "2027-03-14": 23, "2027-11-07": 25})
		equal(t, "missed days", missed, []string{"2027-06-01", "2027-06-02", "2027-06-03"})
	})

	t.Run("points are conserved", func(t *testing.T) {
		var earned, held, spent, lost int
		for _, en := range tb.log {
			switch e := en.event.(type) {
			case *DayClosed:
				for _, b := range e.Ballots {
					earned += b.Points
				}
			case *PointsSpent:
				spent += e.Points
			case *TeamSwitched:
				lost += e.Forfeited
			case *MemberLeft:
				lost += e.Forfeited
			case *SeasonWon:
				lost += e.Reset
			}
		}
		for _, p := range crowd(6) {
			if you := tb.view(p).You; you != nil {
				held += you.Points
			}
		}
		if spent == 0 || lost == 0 || earned != held+spent+lost {
			t.Errorf("earned %d, held %d, spent %d, forfeited or reset %d", earned, held, spent, lost)
		}
	})

	t.Run("the target follows the last ten days", func(t *testing.T) {
		var voters [][]string
		closed := 0
		want := func() int {
			recent := slices.Concat(voters[max(0, len(voters)-10):]...)
			slices.Sort(recent)
			return max(3, 21*max(1, len(slices.Compact(recent)))-3*closed)
		}
		var today []string
		for _, en := range tb.log {
			switch e := en.event.(type) {
			case *VoteCast:
				today = append(today, e.Account)
			case *DayClosed:
				voters, today, closed = append(voters, today), nil, closed+1
				equal(t, "target at a close", e.Target, want())
			case *SeasonOpened:
				closed = 0
				equal(t, "target at an opening", e.Target, want())
			}
		}
	})

	t.Run("a replay of the stored log equals live state", func(t *testing.T) {
		replayed := map[string]*Game{}
		for _, en := range tb.log {
			if replayed[en.stream] == nil {
				replayed[en.stream] = Kind.New(en.stream).(*Game)
			}
			replayed[en.stream].Apply(decode(t, en.event.EventType(), encode(en.event)), en.at.UTC())
		}
		equal(t, "states", replayed, tb.games)
	})
}

func TestALongSeasonLoadsFromItsRestatement(t *testing.T) {
	players := crowd(20)
	tb := newTable(t, "UTC", "2027-01-08 09:00", 1, players...)
	for range 110 {
		for i, p := range players {
			d, _ := tb.game.Decide(CastVote{Shape: domain.Shapes[i%3]}, domain.Env{Now: tb.env.Now, By: as(p)})
			tb.commit(d)
		}
		tb.midnight()
	}
	equal(t, "restatements", len(eventsOf[*SeasonRestated](tb)), 1)
	from := slices.IndexFunc(tb.log, func(en entry) bool { _, ok := en.event.(domain.Restatement); return ok })
	loaded := new(Game)
	for _, en := range tb.log[from:] {
		loaded.Apply(decode(t, en.event.EventType(), encode(en.event)), en.at)
	}
	equal(t, "state", loaded, tb.game)
	equal(t, "version", tb.view("").Version, int64(len(tb.log)))
}

// Two games that differ only in who cast which of the open day's votes must
// look the same to the admin and to the public, across a change of season too.
func TestTheOpenDaysVotersStayHidden(t *testing.T) {
	seen := func(first, second int) string {
		players := crowd(4)
		tb := newTable(t, "UTC", "2027-01-08 09:00", 1, players...)
		for range 30 {
			tb.day(players, "r")
		}
		tb.must(as(players[first]), CastVote{Shape: domain.Paper})
		tb.must(as(players[second]), CastVote{Shape: domain.Scissors})
		tb.must(as(players[0]), Spend{Points: 3, Action: Boost})
		equal(t, "season", tb.view("").Season, 2)

		var all strings.Builder
		replay := new(Game)
		for _, en := range tb.log {
			shown, ok := tb.games[en.stream].Disclose(en.event)
			replay.Apply(en.event, en.at)
			all.WriteString(encode([]any{shown, ok, replay.View(admin, en.at)}) + "\n")
		}
		tb.midnight()
		closes := eventsOf[*DayClosed](tb)
		shown, _ := tb.game.Disclose(closes[len(closes)-1])
		equal(t, "the voter after the close", shown.(*DayClosed).Ballots[0].Account, players[first])
		return all.String()
	}
	a, b := seen(0, 1), seen(2, 3)
	if a != b {
		t.Error("listings or replays depend on who voted")
	}
	if !strings.Contains(a, `{"account":"p000","day":30,"shape":"rock"}`) {
		t.Error("a closed day's vote is not shown")
	}
}
