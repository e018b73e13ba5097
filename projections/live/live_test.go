package live_test

import (
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"parlor/domain"
	"parlor/projections/live"
)

func TestAFrameAgesItsCountdownAndNothingElse(t *testing.T) {
	at := time.Unix(1000, 0)
	f := live.Frame{At: at, Data: []byte(`{"name":"\"remainingMs\":7","remainingMs":10000,"round":1}`)}
	for age, want := range map[time.Duration]int{-time.Hour: 10000, 0: 10000, 2500 * time.Millisecond: 7500, time.Hour: 0} {
		if got := string(f.DataAt(at.Add(age))); got != fmt.Sprintf(`{"name":"\"remainingMs\":7","remainingMs":%d,"round":1}`, want) {
			t.Errorf("after %v: %s", age, got)
		}
	}
}

func TestPacerSendsBeatsAtOnceMergesTheRestAndRepeats(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		var sent []string
		began, refusals := time.Now(), 1
		p := live.NewPacer(10*time.Second, func() time.Duration { return time.Second }, func(f live.Frame) bool {
			mu.Lock()
			defer mu.Unlock()
			if f.Version == 7 && refusals > 0 {
				refusals--
				return false
			}
			sent = append(sent, fmt.Sprint(f.Version, "@", time.Since(began)))
			return true
		})
		frame := func(version int64, beat string) live.Frame {
			return live.Frame{Mark: domain.Mark{Version: version, Beat: beat}, Data: []byte("{}")}
		}
		p.Prime(frame(1, "lobby"))
		for version := range int64(3) {
			p.Offer(frame(2+version, "lobby"))
			time.Sleep(100 * time.Millisecond)
		}
		time.Sleep(time.Second)
		p.Offer(frame(6, "choosing"))
		p.Offer(frame(5, "lobby"))
		p.Offer(frame(7, "results"))
		time.Sleep(11 * time.Second)
		p.Close()
		time.Sleep(time.Hour)
		mu.Lock()
		defer mu.Unlock()
		if got, want := fmt.Sprint(sent), "[2@0s 4@1s 6@1.3s 7@1.32s 7@11.32s]"; got != want {
			t.Errorf("sent %s, want %s", got, want)
		}
	})
}
